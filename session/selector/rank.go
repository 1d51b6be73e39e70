package selector

import (
	"iter"
	"maps"
	"net/url"
	"slices"
	"strconv"
	"strings"
)

// Subject is what a page tells of an element that selectors are wanted for.
// No field's value is in it.
type Subject struct {
	// Ancestry is the element and then each one above it, out of shadow roots, up to html.
	Ancestry []Node `json:"ancestry"`
	// Icons are the first few elements inside it that have no text. They have only a tag and attributes.
	Icons []Node `json:"icons"`
	// Text is empty if some of it is hidden.
	Text  string `json:"text"`
	Label string `json:"label"`
}

// Node is the subject or one of its ancestors.
type Node struct {
	Tag string `json:"tag"`
	// Foreign is set for SVG and MathML.
	Foreign    bool              `json:"foreign"`
	Attributes map[string]string `json:"attributes"`
	// Role and Name are as getByRole sees them.
	Role string `json:"role"`
	Name string `json:"name"`
	// Position counts from 1 among the siblings of its tag; it is 0 if there are none.
	Position int `json:"position"`
	// Repeats is set if the element next to it has the same tag.
	Repeats bool `json:"repeats"`
	// Row is set if that element is also of the same kind, as rows and cards are.
	Row         bool `json:"row"`
	TopOfShadow bool `json:"topOfShadow"`
	// Texts are the first few that can be seen inside it, less the subject's.
	Texts []NodeText `json:"texts"`
}

// NodeText is a run of text inside a [Node].
type NodeText struct {
	Text string `json:"text"`
	// Whole is set if the run is all of its element's text.
	Whole   bool `json:"whole"`
	Heading bool `json:"heading"`
	// Path is the tags from the node's child down to the text's element.
	Path []string `json:"path"`
}

// Proposal is a selector that may match a subject alone. Only the page can tell.
type Proposal struct {
	*Selector
	// Within and Tail allow a quick check: the last Tail parts must find the
	// subject alone inside the ancestor that is Within levels up.
	Within, Tail int
	// Basis and ByOwnText are as in [Ranked].
	Basis     string
	ByOwnText bool
}

// The bases that rest on where an element is, and so may fall on another once rows move.
const (
	byPositionInScope = "scoped position"
	byPosition        = "position"
	byCSSPath         = "CSS path"
	byXPath           = "XPath"
)

// onlyVisible is the basis of a selector that has hidden twins, and rules them out.
const onlyVisible = "only visible"

// IsLastResort reports whether a basis is worth its checks only where nothing else tells twins apart.
func IsLastResort(basis string) bool {
	return basis == onlyVisible || basis == byPositionInScope || basis == byPosition
}

// Positional reports whether the selector may rest on where its element is.
func (r Ranked) Positional() bool {
	return slices.Contains([]string{byPositionInScope, byPosition, byCSSPath, byXPath}, r.Basis)
}

// longestQuote is the most characters of a page's text that go into a selector.
const longestQuote = 80

// Proposals yields each basis for a selector, the best first, with its
// proposals. Of each basis only the first that passes the page's check counts.
func (s *Subject) Proposals() iter.Seq2[string, []Proposal] {
	type basis struct {
		name    string
		propose func() []Proposal
	}
	bases := []basis{
		{"test id", s.byTestID},
		{"role and name", s.byRole},
		{"label", s.byLabel},
		{"placeholder", func() []Proposal { return s.byAttribute("placeholder") }},
		{"text", s.byText},
		{"id", s.byID},
		{"attribute", s.byOtherAttribute},
		{"scoped", s.byScope},
		{"class", s.byClass},
		{"tag and text", s.byTagAndText},
		{onlyVisible, s.byVisibility},
		{byPositionInScope, s.byPositionInScope},
		{byPosition, s.byPosition},
		{byCSSPath, s.byPath},
		{byXPath, s.byXPath},
	}
	if !s.hasWords() {
		// With no words of its own, an element is better known by its class than by its neighbours' words, as in Node-RED's sidebar.
		i := slices.IndexFunc(bases, func(b basis) bool { return b.name == "scoped" })
		bases[i], bases[i+1] = bases[i+1], bases[i]
	}
	return func(yield func(string, []Proposal) bool) {
		for _, b := range bases {
			if proposals := b.propose(); len(proposals) > 0 && !yield(b.name, proposals) {
				return
			}
		}
	}
}

func (s *Subject) hasWords() bool {
	return patternFor(s.Ancestry[0].Name) != nil || patternFor(s.Text) != nil || patternFor(s.Label) != nil || len(s.Ancestry[0].identifyingTexts()) > 0
}

// propose parses each text, so that what the page checks is what the user is given.
func propose(texts ...string) []Proposal {
	var proposals []Proposal
	for _, text := range texts {
		if sel, err := Parse(text); err == nil {
			proposals = append(proposals, Proposal{Selector: sel})
		}
	}
	return proposals
}

func ownText(proposals []Proposal) []Proposal {
	for i := range proposals {
		proposals[i].ByOwnText = true
	}
	return proposals
}

// patternFor returns a pattern for a page's text: all of it if it is short and
// free of an icon font's characters and of random ids, else its first plain stretch. It may be nil.
func patternFor(text string) *Pattern {
	const icon = "\ue000"
	for stretch := range strings.FieldsFuncSeq(randomID.ReplaceAllLiteralString(text, icon), isIcon) {
		runes := []rune(strings.TrimSpace(stretch))
		switch {
		case stretch == text && len(runes) <= longestQuote:
			return exact(text)
		case hasLetters(stretch) || numberRun.MatchString(stretch):
			return loose(strings.TrimSpace(string(runes[:min(len(runes), longestQuote/2)])))
		}
	}
	return nil
}

func proposeText(part Part, text string) []Proposal {
	if part.Text = patternFor(text); part.Text == nil {
		return nil
	}
	return propose(part.call())
}

// testIDs returns the selectors for a node's test attributes.
func (s *Subject) testIDs(level int) []string {
	var selectors []string
	for attr := range strings.FieldsSeq(testAttributes) {
		value := s.Ancestry[level].Attributes[attr]
		words := strings.TrimRightFunc(value, isDigit) // a record's key often ends in a long number
		switch {
		case value == "" || hasHash(value) && hasHash(words) || s.isRowPosition(value, level):
		case attr == testID:
			selectors = append(selectors, Part{Kind: KindAttr, Attr: attr, Text: exact(value)}.call())
		default:
			selectors = append(selectors, attributePart(attr, value).Source)
		}
	}
	return selectors
}

// isRowPosition reports whether a number in a value is the place of a row that
// the node is in. Such a value stays behind when the rows move.
func (s *Subject) isRowPosition(value string, level int) bool {
	return slices.ContainsFunc(numberRun.FindAllString(value, -1), func(digits string) bool {
		n, _ := strconv.Atoi(digits) // one that overflows is no place
		return slices.ContainsFunc(s.Ancestry[level:], func(row Node) bool {
			const slack = 2 // a header row may come first, and the count may start at 0
			return row.Repeats && n <= row.Position && n >= row.Position-slack
		})
	})
}

func (s *Subject) byTestID() []Proposal { return propose(s.testIDs(0)...) }

func (s *Subject) byRole() []Proposal {
	node := s.Ancestry[0]
	// A row's name is all of its cells, any of which may change.
	if !node.hasRole() || node.Role == "row" {
		return nil
	}
	proposals := proposeText(Part{Kind: KindRole, Role: node.Role}, node.Name)
	if node.Name != s.Label {
		return ownText(proposals)
	}
	return proposals
}

func (n Node) hasRole() bool {
	return !slices.Contains([]string{"", "none", "presentation", "generic", "document"}, n.Role)
}

func (s *Subject) byLabel() []Proposal { return proposeText(Part{Kind: KindLabel}, s.Label) }

func (s *Subject) byAttribute(attr string) []Proposal {
	return proposeText(Part{Kind: KindAttr, Attr: attr}, s.Ancestry[0].Attributes[attr])
}

func (s *Subject) byText() []Proposal { return ownText(proposeText(Part{Kind: KindText}, s.Text)) }

// stableID returns the CSS for a node's id if that has no number and does not look generated.
func (n Node) stableID() string {
	if id := n.Attributes["id"]; !looksGenerated(id) && !numberRun.MatchString(id) {
		return idCSS(id)
	}
	return ""
}

func idCSS(id string) string {
	switch {
	case id == "":
		return ""
	case plainName.MatchString(id):
		return "#" + id
	}
	return attributePart("id", id).Source
}

func (s *Subject) byID() []Proposal { return propose(s.Ancestry[0].stableID()) }

func (s *Subject) byOtherAttribute() []Proposal {
	return append(s.byAttribute("alt"), propose(s.attributeCSS(0)...)...)
}

// attributeCSS returns CSS for a node by each attribute that seems to last.
func (s *Subject) attributeCSS(level int) []string {
	node := s.Ancestry[level]
	lasting := func(attr string) string {
		value := node.Attributes[attr]
		if value == "" || len(value) > longestQuote || looksGenerated(value) || s.isRowPosition(value, level) || attr == "for" && isCounted(value) {
			return ""
		}
		return attributePart(attr, value).Source
	}
	conditions := []string{lasting("name"), lasting("aria-label"), lasting("title"), lasting("for"), urlCSS("href", node), urlCSS("src", node)}
	if value := lasting("value"); value != "" {
		conditions[0] += value
	}
	for _, attr := range slices.Sorted(maps.Keys(node.Attributes)) {
		if name, ok := strings.CutPrefix(attr, "data-"); ok && isKeyAttribute(name) {
			conditions = append(conditions, lasting(attr))
		}
	}
	var selectors []string
	for _, condition := range conditions {
		if condition != "" {
			selectors = append(selectors, node.tagCSS()+condition)
		}
	}
	return selectors
}

// isKeyAttribute reports whether a data attribute's name says that it identifies its element.
func isKeyAttribute(name string) bool {
	last := name[strings.LastIndexByte(name, '-')+1:]
	return slices.Contains([]string{"id", "key", "name", "sku", "action", "slug", "column", "col"}, last)
}

// urlCSS goes by a URL's path alone: the origin may change, and the query may hold a token.
func urlCSS(attr string, node Node) string {
	value := node.Attributes[attr]
	address, err := url.Parse(value)
	if err != nil || address.Opaque != "" || len(value) <= len("/") || hasHash(address.Path+"#"+address.Fragment) {
		return ""
	}
	switch path := address.EscapedPath(); {
	case address.Host == "" && address.RawQuery == "" && !strings.Contains(address.Fragment, "="):
		return attributePart(attr, value).Source
	case len(path) <= len("/"):
		return ""
	case strings.HasSuffix(value, path):
		return "[" + attr + "$=" + cssString(path) + "]"
	default:
		return "[" + attr + "*=" + cssString(path) + "]"
	}
}

func (n Node) tagCSS() string { return cssName(n.Tag) }

// cssName escapes a tag, which may hold a colon or a dot.
func cssName(tag string) string {
	var out strings.Builder
	for _, r := range tag {
		if !isNameChar(r) {
			out.WriteByte('\\')
		}
		out.WriteRune(r)
	}
	return out.String()
}

// classCSS returns CSS for a node by each of its stable classes, the last first: that is most often the particular one.
func (n Node) classCSS() []string {
	var selectors []string
	for _, class := range slices.Backward(stableClasses(n.Attributes["class"])) {
		selectors = append(selectors, n.tagCSS()+"."+class)
	}
	return selectors[:min(len(selectors), classesPerNode)]
}

// kindCSS returns CSS for a node and its like: by its first stable class, which is most often the general one.
func (n Node) kindCSS() string {
	if classes := stableClasses(n.Attributes["class"]); len(classes) > 0 {
		return n.tagCSS() + "." + classes[0]
	}
	return n.tagCSS()
}

func (s *Subject) byClass() []Proposal {
	node := s.Ancestry[0]
	selectors := node.classCSS()
	if kind := node.Attributes["type"]; kind != "" && kind != "password" && kind != "text" {
		selectors = append(selectors, node.tagCSS()+attributePart("type", kind).Source)
	}
	return propose(append(selectors, s.iconCSS()...)...)
}

// iconCSS returns CSS for the subject by the icon that it shows: all that tells Node-RED's nameless buttons apart.
func (s *Subject) iconCSS() []string {
	var selectors []string
	for _, icon := range s.Icons {
		marks := icon.classCSS()
		if name := icon.Attributes["data-icon"]; name != "" && !hasHash(name) {
			marks = []string{attributePart("data-icon", name).Source}
		}
		if len(marks) > 0 {
			selectors = append(selectors, s.Ancestry[0].tagCSS()+":has("+marks[0]+")")
		}
	}
	return selectors[:min(len(selectors), iconsPerSubject)]
}

// byTagAndText is for SeleniumBase, whose :contains does not enter shadow roots.
func (s *Subject) byTagAndText() []Proposal {
	pattern := patternFor(s.Text)
	if pattern == nil || s.inShadow() {
		return nil
	}
	return ownText(propose(s.Ancestry[0].tagCSS() + ":contains(" + cssString(pattern.Text) + ")"))
}

func (s *Subject) inShadow() bool {
	return slices.ContainsFunc(s.Ancestry, func(n Node) bool { return n.TopOfShadow })
}

// Rooted puts :root before the selector, which keeps it out of frames that have a match too.
func (s *Selector) Rooted() *Selector {
	text := ":root " + s.source
	if s.call {
		text = locatorCall(":root") + "." + s.source
	} else if s.Dialect == XPath {
		text = "//html" + s.source
	}
	return reparsed(text, s)
}

// Inside returns the selector as reached through a frame element, which is given by its own selector.
func (s *Selector) Inside(frame *Selector) *Selector {
	joined := fromParts(frame.Parts, append([]Part{{Kind: KindFrame}}, s.Parts...)...)
	return reparsed(joined.Locator(), joined)
}

// reparsed parses a text that was put together from valid selectors. Only its length can fail it.
func reparsed(text string, otherwise *Selector) *Selector {
	if sel, err := Parse(text); err == nil {
		return sel
	}
	return otherwise
}

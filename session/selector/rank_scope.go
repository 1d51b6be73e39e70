package selector

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
	"unicode"
)

// How many choices are tried at each point, so that proposals stay in the low hundreds.
const (
	textsPerScope   = 3
	innerPerScope   = 3
	classesPerNode  = 3
	iconsPerSubject = 2
	mostScopeLevels = 24
)

// deepestRowText is how far below a row its text may lie. Further down, it is that of something else in a large container.
const deepestRowText = 6

// container is a locator for the subject's row, card or landmark, or for the subject itself at level 0.
type container struct {
	locator string
	level   int
	byText  bool
}

// containers lists the ways to find the subject's ancestors: by a name of their own, as a row by its
// text, and then by a class or the like, as WordPress's two Apply buttons need; each kind the nearest first.
func (s *Subject) containers() []container {
	var names, containers, unsure []container
	named := &names
	if !s.hasWords() {
		named = &containers // for a subject without words, its row says more than a far landmark
	}
	for level, node := range s.Ancestry[:min(len(s.Ancestry), mostScopeLevels)] {
		add := func(to *[]container, byText bool, locators []string) {
			for _, locator := range locators {
				*to = append(*to, container{locator, level, byText})
			}
		}
		if level > 0 {
			add(named, false, s.ownLocators(level))
			add(&unsure, false, asLocators(slices.Concat(s.attributeCSS(level), []string{s.numberedID(level)}, node.classCSS())))
		}
		for _, text := range node.identifyingTexts() {
			if level == 0 && text.Text == s.Text {
				continue // byText has proposed the subject's whole text
			}
			// A wrapper that does not repeat is seldom the row, and a bare number may be the row's place.
			if (node.Row || text.Heading || level == 0) && hasLetters(text.Text) && len(text.Path) <= deepestRowText {
				add(&containers, true, s.locatorsByText(level, text))
			} else {
				add(&unsure, true, s.locatorsByText(level, text))
			}
		}
	}
	return slices.Concat(names, containers, unsure)
}

func hasLetters(text string) bool { return strings.ContainsFunc(text, unicode.IsLetter) }

// asLocators wraps the CSS among some selectors in locator().
func asLocators(selectors []string) []string {
	var locators []string
	for _, text := range selectors {
		if atCall(text) {
			locators = append(locators, text)
		} else if text != "" {
			locators = append(locators, locatorCall(text))
		}
	}
	return locators
}

// ownLocators finds an ancestor by what it says of itself.
func (s *Subject) ownLocators(level int) []string {
	node := s.Ancestry[level]
	selectors := s.testIDs(level)
	role := Part{Kind: KindRole, Role: node.Role, Text: patternFor(node.Name)}
	landmarks := []string{"dialog", "alertdialog", "menu", "navigation", "banner", "contentinfo", "main", "search", "complementary", "toolbar", "tabpanel"}
	if node.hasRole() && (role.Text != nil || slices.Contains(landmarks, node.Role)) {
		selectors = append(selectors, role.call())
	}
	return asLocators(append(selectors, node.stableID()))
}

// identifyingTexts picks the texts most likely to name a row: headings, then words, then words with numbers, then numbers.
func (n Node) identifyingTexts() []NodeText {
	const heading, words, wordsAfterNumber, number = 0, 1, 2, 3
	score := func(t NodeText) int {
		switch {
		case !hasLetters(t.Text):
			return number
		case t.Heading:
			return heading
		case isDigit(rune(t.Text[0])):
			return wordsAfterNumber
		}
		return words
	}
	texts := slices.DeleteFunc(slices.Clone(n.Texts), func(t NodeText) bool { return patternFor(t.Text) == nil })
	slices.SortStableFunc(texts, func(a, b NodeText) int { return cmp.Compare(score(a), score(b)) })
	return texts[:min(len(texts), textsPerScope)]
}

// locatorsByText finds a row by a text in it. The whole text is asked for where
// it can be, so that "Teapot" never falls on the row of "Teapot lid".
func (s *Subject) locatorsByText(level int, text NodeText) []string {
	node, pattern := s.Ancestry[level], patternFor(text.Text)
	kinds := s.testIDs(level)
	if slices.Contains([]string{"row", "listitem", "article", "group", "treeitem", "option", "region", "form"}, node.Role) {
		kinds = append(kinds, Part{Kind: KindRole, Role: node.Role}.call())
	}
	kinds = append(kinds, node.classCSS()...)
	if node.Tag != "div" && node.Tag != "span" {
		kinds = append(kinds, node.tagCSS())
	}
	filter, pseudo := Part{Kind: KindHasText, Text: pattern}, ":text("
	if pattern.isExact() {
		own := &Pattern{Mode: OwnText, Text: pattern.Text}
		if text.Whole {
			own = pattern
		}
		filter, pseudo = Part{Kind: KindHas, Inner: fromParts(nil, Part{Kind: KindText, Text: own})}, ":text-is("
	}
	var locators []string
	for _, kind := range asLocators(kinds[:min(len(kinds), 1)]) {
		locators = append(locators, kind+"."+filter.call())
	}
	if len(text.Path) > deepestRowText {
		return locators
	}
	// Rows without a role or a class, and rows within rows, are told by the path down to their text.
	pseudo += cssString(pattern.Text) + ")"
	css := node.tagCSS() + pseudo
	if len(text.Path) > 0 {
		css = node.tagCSS() + ":has("
		for _, tag := range text.Path {
			css += "> " + cssName(tag) + " "
		}
		css = strings.TrimSpace(css) + pseudo + ")"
	}
	return append(locators, locatorCall(css))
}

// innerProposals lists the ways to find the subject inside a scope.
func (s *Subject) innerProposals() []Proposal {
	node := s.Ancestry[0]
	inner := slices.Concat(s.byTestID(), s.byRole(), s.byLabel(), s.byAttribute("placeholder"), s.byText(), s.byOtherAttribute(), s.byClass())
	inner = inner[:min(len(inner), innerPerScope)]
	// Twins in one row may differ only in their wrappers, as the ports of a node in Node-RED do.
	if len(s.Ancestry) > 1 && !node.TopOfShadow {
		if wrappers := s.Ancestry[1].classCSS(); wrappers != nil {
			inner = append(inner, propose(wrappers[0]+" > "+node.kindCSS())...)
		}
	}
	if node.hasRole() {
		return append(inner, propose(Part{Kind: KindRole, Role: node.Role}.call())...)
	}
	return append(inner, propose(node.tagCSS())...)
}

func (s *Subject) byScope() []Proposal {
	inner := s.innerProposals()
	var proposals []Proposal
	for _, c := range s.containers() {
		if c.level == 0 {
			proposals = append(proposals, ownText(propose(c.locator))...)
		} else {
			proposals = append(proposals, c.join(inner)...)
		}
	}
	return proposals
}

// byVisibility is for a subject whose twins are all hidden, as in the panels of other tabs.
func (s *Subject) byVisibility() []Proposal {
	var proposals []Proposal
	for _, subject := range s.innerProposals() {
		for _, p := range propose(subject.Locator() + "." + Part{Kind: KindVisible}.call()) {
			p.ByOwnText = subject.ByOwnText
			proposals = append(proposals, p)
		}
	}
	return proposals
}

// byPositionInScope is for twins within one row, such as a grid's cells: the row is found by its text, and the cell by its place.
func (s *Subject) byPositionInScope() []Proposal {
	var proposals []Proposal
	for _, c := range s.containers() {
		if c.level == 0 || !c.byText || !s.Ancestry[c.level].Row {
			continue
		}
		for level, cell := range slices.Backward(s.Ancestry[:c.level]) {
			if cell.Position == 0 {
				continue
			}
			// One count is enough where the cell holds nothing else like the subject.
			css := fmt.Sprintf("%s:nth-of-type(%d)", cell.kindCSS(), cell.Position)
			if level > 0 {
				css += " " + s.Ancestry[0].kindCSS()
			}
			proposals = append(proposals, c.join(propose(css))...)
		}
	}
	return proposals
}

// join puts the container's locator before each proposal.
func (c container) join(inner []Proposal) []Proposal {
	var proposals []Proposal
	for _, subject := range inner {
		for _, p := range propose(c.locator + "." + subject.Locator()) {
			p.Within, p.Tail, p.ByOwnText = c.level, len(subject.Parts), subject.ByOwnText
			proposals = append(proposals, p)
		}
	}
	return proposals
}

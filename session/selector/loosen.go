package selector

import (
	"cmp"
	"fmt"
	"regexp"
	"slices"
	"strings"

	"dowser/session/page"
)

// Difference is how a near miss differs from what a selector asks for.
type Difference int

// The differences.
const (
	// InText is a text or an attribute that is nearly the one asked for.
	InText Difference = iota
	// InGeneratedName is a class or an id whose generated part is another.
	InGeneratedName
	// InRole is the right name on another role, or on an element with none.
	InRole
	// InState is the right role and name in another state.
	InState
	// InVisibility is a hidden element, which a role does not find.
	InVisibility
	// InPlace is a match for the rest of the selector, outside what its start finds.
	InPlace
	// InTag is a match for all but the tag.
	InTag
	// InAttribute is the value that was asked for, in another attribute.
	InAttribute
	// InDialect is a text that was written without text=, and so was read as CSS.
	InDialect
)

// kindAnyAttr is [KindAttr] for several attributes, with spaces between. The page reports the name of the one that fits.
const kindAnyAttr Kind = "any-attr"

// Variant is a selector loosened at one segment, to find near misses.
type Variant struct {
	*Selector
	Difference Difference
	// What names the thing that was loosened ("class", "name"), and Wanted is its value.
	What, Wanted string
}

// Variants loosens the selector at the segment, in the likeliest ways first.
func (seg Segment) Variants() []Variant {
	before, p, after := seg.split()
	var variants []Variant
	switch p.Kind {
	case KindCSS:
		return seg.cssVariants()
	case KindXPath:
		return seg.xpathVariants()
	case KindRole:
		variants = roleVariants(p)
	case KindHas:
		if segments := p.Inner.Segments(); !p.Not {
			variants = textAndAttributeOnly(segments[len(segments)-1].Variants())
		}
		for i, v := range variants {
			variants[i].Selector = fromParts(nil, Part{Kind: KindHas, Inner: v.Selector})
		}
	default:
		variants = textVariants(p)
	}
	for i, v := range variants {
		variants[i].Selector = fromParts(before, slices.Concat(v.Parts, after)...)
	}
	if seg.part > 0 && p.searches() {
		variants = append(elsewhere(before, seg.of.Parts[seg.part:]), variants...)
	}
	return variants
}

// elsewhere looks for the rest of a selector in the frame that its start may be, and then anywhere.
func elsewhere(start, rest []Part) []Variant {
	return []Variant{
		{Selector: fromParts(start, append([]Part{{Kind: KindFrame}}, rest...)...), Difference: InPlace},
		{Selector: fromParts(rest), Difference: InPlace},
	}
}

// inOtherAttributes looks for an attribute's value in those that are often mistaken for it.
func inOtherAttributes(attr string, value *Pattern) []Variant {
	for _, alike := range [][]string{
		strings.Fields("id name " + testAttributes),
		{"aria-label", "placeholder", "title", "alt"},
	} {
		if slices.Contains(alike, attr) {
			others := slices.DeleteFunc(alike, func(name string) bool { return name == attr })
			return []Variant{{Selector: fromParts(nil, Part{Kind: kindAnyAttr, Attr: strings.Join(others, " "), Text: value}), Difference: InAttribute}}
		}
	}
	return nil
}

// textVariants loosens a part's pattern.
func textVariants(p Part) []Variant {
	if p.Text == nil || p.Not {
		return nil
	}
	what := cmp.Or(map[Kind]string{KindRole: "name", KindLabel: "label", KindAttr: p.Attr}[p.Kind], "text")
	var variants []Variant
	for _, pattern := range loosePatterns(p.Text) {
		loosened := p
		loosened.Text = pattern
		variants = append(variants, Variant{Selector: fromParts(nil, loosened), What: what, Wanted: p.Text.Text})
	}
	if p.Kind != KindRole && p.Kind != KindHasText && p.Attr != "id" && p.Attr != "class" && p.Attr != testID {
		// The words may be there, but as another kind of text: a placeholder, an aria-label, a button's and not a link's.
		variants = slices.Insert(variants, min(1, len(variants)),
			Variant{Selector: fromParts(nil, Part{Kind: KindRole, Role: "*", Text: p.Text}), Difference: InRole, What: what})
	}
	if p.Kind == KindLabel {
		p.Attr = "aria-label"
	}
	return append(variants, inOtherAttributes(p.Attr, p.Text)...)
}

func roleVariants(p Part) []Variant {
	hidden, stateless, anyRole := p, p, p
	hidden.States = append(slices.Clone(p.States), State{Name: "includeHidden", Value: "true"})
	stateless.States, anyRole.Role = nil, "*"
	variants := []Variant{{Selector: fromParts(nil, hidden), Difference: InVisibility}}
	if p.States != nil {
		variants = append(variants, Variant{Selector: fromParts(nil, stateless), Difference: InState})
	}
	if p.Text == nil {
		return variants
	}
	texts := textVariants(p)
	return append(variants, slices.Insert(texts, min(1, len(texts)),
		Variant{Selector: fromParts(nil, anyRole), Difference: InRole, What: "role", Wanted: p.Role},
		Variant{Selector: fromParts(nil, Part{Kind: KindText, Text: p.Text}), Difference: InRole, What: "role", Wanted: p.Role})...)
}

// The lengths between which a text is searched for with a typing error in it.
const (
	shortestWithTypo = 5
	longestWithTypo  = 40
)

// loosePatterns returns patterns for a text in any case and spacing, and then with one typing error.
func loosePatterns(p *Pattern) []*Pattern {
	if p.Mode == Regexp {
		if strings.Contains(p.Flags, "i") {
			return nil
		}
		return []*Pattern{{Mode: Regexp, Text: p.Text, Flags: p.Flags + "i", Report: true}}
	}
	var letters []string
	for _, r := range withoutSpaces(p.Text) {
		letter := regexp.QuoteMeta(string(r))
		if strings.ContainsRune(`'"‘’“”`, r) {
			letter = `['"‘’“”]` // WordPress curls the quotes in what it shows
		}
		letters = append(letters, letter)
	}
	if len(letters) == 0 {
		return nil
	}
	spaced := func(letters ...[]string) string { return strings.Join(slices.Concat(letters...), `\s*`) }
	patterns := []*Pattern{reported(spaced(letters))}
	if n := len(letters); n >= shortestWithTypo && n <= longestWithTypo {
		var typos []string
		for i := 1; i < n-1; i++ {
			typos = append(typos,
				spaced(letters[1:i], []string{`\S{0,2}`}, letters[i+1:]),
				spaced(letters[1:i], letters[i+1:i+2], letters[i:i+1], letters[i+2:]))
		}
		typos = append(typos, spaced(letters[1:n-1]))
		patterns = append(patterns, reported(letters[0]+`\s*(?:`+strings.Join(typos, "|")+")"))
	}
	return patterns
}

func reported(source string) *Pattern {
	return &Pattern{Mode: Regexp, Text: source, Flags: "i", Report: true}
}

var (
	bareWords      = regexp.MustCompile(`^\pL[\pL\d ]*$`)
	attributeValue = regexp.MustCompile(`^\[\s*([\w-]+)\s*[~|^$*]?=\s*["']?(.*?)["']?(?:\s+i)?\s*\]$`)
	xpathLiteral   = regexp.MustCompile(`(?:@([\w-]+)\s*[=,]\s*)?(?:"([^"]+)"|'([^']+)')`)
)

const combinators = " \t\r\n>+~"

// cssVariants swaps the segment's piece of CSS for a looser filter, and goes on from there with :scope.
func (seg Segment) cssVariants() []Variant {
	before, p, after := seg.split()
	if len(p.CSS) > 1 {
		return nil
	}
	piece := strings.TrimLeft(p.Source[seg.from:seg.to], combinators)
	head, tail := p.Source[:seg.to-len(piece)], p.Source[seg.to:]
	startsCompound := seg.from == 0 || len(head) > seg.from
	if startsCompound {
		head += "*"
	}
	var variants []Variant
	if len(seg.of.Parts) == 1 && bareWords.MatchString(p.Source) {
		variants = append(variants, Variant{Selector: fromParts(nil, Part{Kind: KindText, Text: loose(p.Source)}), Difference: InDialect})
	}
	for _, v := range pieceVariants(piece) {
		middle := []Part{cssPart(newScanner(head)), {Kind: KindAnd, Inner: v.Selector}}
		if v.Parts[0].Kind == KindHasText {
			middle[1] = v.Parts[0]
		}
		if tail != "" {
			middle = append(middle, cssPart(newScanner(":scope"+tail)))
		}
		v.Selector = fromParts(before, slices.Concat(middle, after)...)
		variants = append(variants, v)
	}
	// The compound that holds the piece may match elsewhere, or with another tag.
	start := p.levelStart(seg.to, combinators)
	rest := p.Source[start:]
	if start > 0 {
		before := append(slices.Clip(before), cssPart(newScanner(strings.TrimRight(p.Source[:start], combinators))))
		variants = append(variants, elsewhere(before, append([]Part{cssPart(newScanner(rest))}, after...))...)
	} else if seg.part > 0 {
		variants = append(variants, elsewhere(before, seg.of.Parts[seg.part:])...)
	}
	tag := newScanner(rest).while(isNameChar)
	if others := rest[len(tag):]; tag != "" && strings.IndexAny(others, "#.[:") == 0 {
		untagged := strings.Replace(others, ":contains(", ":text(", 1)
		s := newScanner(p.Source[:start] + strings.Replace(untagged, ":has-text(", ":text(", 1))
		if part := cssPart(s); !s.failed() {
			variants = append(variants, Variant{Selector: fromParts(before, append([]Part{part}, after...)...), Difference: InTag, Wanted: tag})
		}
	}
	return variants
}

// levelStart returns the offset in Source of the CSS compound, or the XPath level, in which a piece ends.
func (p Part) levelStart(end int, separators string) int {
	start := 0
	for _, cut := range p.cuts {
		if rest := strings.TrimLeft(p.Source[cut:], separators); cut < end && len(rest) < len(p.Source)-cut {
			start = len(p.Source) - len(rest)
		}
	}
	return start
}

// pieceVariants loosens one simple selector, each time to a single part.
func pieceVariants(piece string) []Variant {
	name := strings.ReplaceAll(piece[1:], `\`, "")
	switch piece[0] {
	case '#':
		return attributeVariants("id", name)
	case '.':
		return attributeVariants("class", name)
	case '[':
		if m := attributeValue.FindStringSubmatch(piece); m != nil {
			return attributeVariants(m[1], m[2])
		}
	case ':':
		pseudos := cssPart(newScanner(piece)).CSS[0][0].Pseudos
		if len(pseudos) == 1 && pseudos[0].Text != nil {
			kind := KindText
			if pseudos[0].Name == "has-text" || pseudos[0].Name == "contains" {
				kind = KindHasText
			}
			return textAndAttributeOnly(textVariants(Part{Kind: kind, Text: pseudos[0].Text}))
		}
	}
	return nil
}

func textAndAttributeOnly(variants []Variant) []Variant {
	return slices.DeleteFunc(variants, func(v Variant) bool { return v.Difference != InText && v.Difference != InAttribute })
}

func attributeVariants(attr, value string) []Variant {
	if attr == "value" {
		return nil // a field's value may be a secret, and a near miss would show it
	}
	variants := textAndAttributeOnly(textVariants(Part{Kind: KindAttr, Attr: attr, Text: exact(value)}))
	if shape := generatedPattern(value); shape != "" && (attr == "id" || attr == "class") {
		pattern := &Pattern{Mode: Regexp, Text: `(?:^|\s)` + shape + `(?:\s|$)`, Report: true}
		variants = slices.Insert(variants, 0, Variant{
			Selector:   fromParts(nil, Part{Kind: KindAttr, Attr: attr, Text: pattern}),
			Difference: InGeneratedName, What: attr, Wanted: value,
		})
	}
	return variants
}

// xpathVariants swaps the segment's predicate for a looser filter on the last string in it.
func (seg Segment) xpathVariants() []Variant {
	before, p, after := seg.split()
	piece := strings.TrimSpace(p.Source[seg.from:seg.to])
	literals := xpathLiteral.FindAllStringSubmatch(piece, -1)
	// A level of the path that is in the wrong place fails at its name, or at a predicate that its neighbours there lack.
	var moved []Variant
	if start := p.levelStart(seg.to, "/"); start > 0 && p.Source[0] == '/' {
		rest := Part{Kind: KindXPath, Source: "//" + p.Source[start:]}
		moved = []Variant{{Selector: fromParts([]Part{rest}, after...), Difference: InPlace}}
	}
	if seg.from == 0 || piece[0] != '[' || literals == nil {
		return moved
	}
	m := literals[len(literals)-1]
	variants := textVariants(Part{Kind: KindHasText, Text: exact(m[2] + m[3])})
	if m[1] != "" {
		variants = attributeVariants(m[1], m[2]+m[3])
	}
	for i, v := range variants {
		middle := []Part{{Kind: KindXPath, Source: p.Source[:seg.from]}, {Kind: KindAnd, Inner: v.Selector}}
		if m[1] == "" && !strings.HasSuffix(middle[0].Source, "*") {
			middle[1] = v.Parts[0]
		} else if m[1] == "" {
			middle[1].Inner = fromParts(nil, Part{Kind: KindText, Text: v.Parts[0].Text})
		}
		if tail := p.Source[seg.to:]; strings.HasPrefix(tail, "/") {
			middle = append(middle, Part{Kind: KindXPath, Source: tail})
		}
		variants[i].Selector = fromParts(before, slices.Concat(middle, after)...)
	}
	return append(variants, moved...)
}

// Compare says how the text that a variant found in the page differs from the one that was wanted.
func (v Variant) Compare(seen string) string {
	shown := strings.Join(strings.Fields(seen), " ")
	how := "nearly the same"
	switch {
	case v.Difference == InGeneratedName:
		how = "the generated part has changed"
	case shown == v.Wanted && seen != shown:
		how, shown = "the white space differs", seen
	case shown == v.Wanted:
		how = "it is drawn in another case, or split between elements"
	case strings.Contains(shown, v.Wanted):
		how = "that is only part of it"
	case strings.Contains(strings.ToLower(shown), strings.ToLower(v.Wanted)):
		how = "the case differs"
	case strings.Contains(strings.ToLower(withoutSpaces(shown)), strings.ToLower(withoutSpaces(v.Wanted))):
		how = "the white space differs"
	}
	return fmt.Sprintf("%s: the %s is %q", how, v.What, page.Shorten(shown, longestQuote))
}

func withoutSpaces(text string) string { return strings.Join(strings.Fields(text), "") }

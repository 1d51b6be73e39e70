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
	targetsPerScope = 5
	mostScopeLevels = 24
)

// deepestRowText is how far below a row its text may lie. Further down, it is that of something else in a large container.
const deepestRowText = 6

// anchor is a locator for the subject's row, card or landmark, or for the subject itself at level 0.
type anchor struct {
	locator string
	level   int
	byText  bool
}

// anchors lists the ways to find the subject's ancestors: by a name of their own, as a row by its
// text, and then by what is less sure; each kind the nearest first.
func (s *Subject) anchors() []anchor {
	var names, anchors, unsure []anchor
	named := &names
	if !s.hasWords() {
		named = &anchors // its row says more of such a subject than a far landmark does
	}
	for level, node := range s.Lineage[:min(len(s.Lineage), mostScopeLevels)] {
		add := func(to *[]anchor, byText bool, locators []string) {
			for _, locator := range locators {
				*to = append(*to, anchor{locator, level, byText})
			}
		}
		if level > 0 {
			add(named, false, s.ownLocators(level))
			add(&unsure, false, asLocators(slices.Concat(s.attributeCSS(level), []string{s.numberedID(level)}, node.classCSS())))
		}
		for _, text := range node.tellingTexts() {
			if level == 0 && text.Text == s.Text {
				continue // all of the subject's text is no scope: it is byText
			}
			// A wrapper that does not repeat is seldom the row, and a bare number may be the row's place.
			if (node.Row || text.Heading || level == 0) && hasLetters(text.Text) && len(text.Path) <= deepestRowText {
				add(&anchors, true, s.locatorsByText(level, text))
			} else {
				add(&unsure, true, s.locatorsByText(level, text))
			}
		}
	}
	return slices.Concat(names, anchors, unsure)
}

func hasLetters(text string) bool { return strings.ContainsFunc(text, unicode.IsLetter) }

// asLocators wraps the CSS among some selectors in locator().
func asLocators(selectors []string) []string {
	var locators []string
	for _, text := range selectors {
		if text != "" && !atCall(text) {
			text = locatorCall(text)
		}
		if text != "" {
			locators = append(locators, text)
		}
	}
	return locators
}

// ownLocators finds an ancestor by what it says of itself.
func (s *Subject) ownLocators(level int) []string {
	node := s.Lineage[level]
	selectors := s.testIDs(level)
	role := Part{Kind: KindRole, Role: node.Role, Text: quotable(node.Name)}
	landmarks := []string{"dialog", "alertdialog", "menu", "navigation", "banner", "contentinfo", "main", "search", "complementary", "toolbar", "tabpanel"}
	if node.hasRole() && (role.Text != nil || slices.Contains(landmarks, node.Role)) {
		selectors = append(selectors, role.call())
	}
	return asLocators(append(selectors, node.stableID()))
}

// tellingTexts picks the texts most likely to name a row: headings, then words, then words with numbers, then numbers.
func (n Node) tellingTexts() []NodeText {
	score := func(t NodeText) int {
		switch {
		case t.Heading && hasLetters(t.Text):
			return 0
		case hasLetters(t.Text) && !isDigit(rune(t.Text[0])):
			return 1
		case hasLetters(t.Text):
			return 2
		}
		return 3
	}
	texts := slices.DeleteFunc(slices.Clone(n.Texts), func(t NodeText) bool { return quotable(t.Text) == nil })
	slices.SortStableFunc(texts, func(a, b NodeText) int { return cmp.Compare(score(a), score(b)) })
	return texts[:min(len(texts), textsPerScope)]
}

// locatorsByText finds a row by a text in it. The whole text is asked for where
// it can be, so that "Teapot" never falls on the row of "Teapot lid".
func (s *Subject) locatorsByText(level int, text NodeText) []string {
	node, pattern := s.Lineage[level], quotable(text.Text)
	kinds := s.testIDs(level)
	if slices.Contains([]string{"row", "listitem", "article", "group", "treeitem", "option", "region", "form"}, node.Role) {
		kinds = append(kinds, Part{Kind: KindRole, Role: node.Role}.call())
	}
	kinds = append(kinds, node.classCSS()...)
	if node.Tag != "div" && node.Tag != "span" {
		kinds = append(kinds, node.tagCSS())
	}
	filter, pseudo := Part{Kind: KindHasText, Text: pattern}, Pseudo{Name: "text", Text: pattern}
	if pattern.isExact() {
		own := &Pattern{Mode: OwnText, Text: pattern.Text}
		if text.Whole {
			own = pattern
		}
		filter, pseudo.Name = Part{Kind: KindHas, Inner: built(nil, Part{Kind: KindText, Text: own})}, "text-is"
	}
	var locators []string
	for _, kind := range asLocators(kinds[:min(len(kinds), 1)]) {
		locators = append(locators, kind+"."+filter.call())
	}
	if len(text.Path) > deepestRowText {
		return locators
	}
	// Rows without a role or a class, and rows within rows, are told by the path down to their text.
	css := node.tagCSS() + pseudo.print()
	if len(text.Path) > 0 {
		css = node.tagCSS() + ":has("
		for _, tag := range text.Path {
			css += "> " + cssName(tag) + " "
		}
		css = strings.TrimSpace(css) + pseudo.print() + ")"
	}
	return append(locators, locatorCall(css))
}

// targets lists the ways to find the subject inside a scope.
func (s *Subject) targets() []Proposal {
	node := s.Lineage[0]
	targets := slices.Concat(s.byTestID(), s.byRole(), s.byLabel(), s.byAttribute("placeholder"), s.byText(), s.byOtherAttribute(), s.byClass())
	targets = targets[:min(len(targets), targetsPerScope-2)]
	// Twins in one row may differ only in their wrappers, as a diagram's input and output do.
	if len(s.Lineage) > 1 && !node.TopOfShadow {
		for _, wrapper := range s.Lineage[1].classCSS() {
			targets = append(targets, propose(wrapper+" > "+node.kindCSS())...)
			break
		}
	}
	if node.hasRole() {
		return append(targets, propose(Part{Kind: KindRole, Role: node.Role}.call())...)
	}
	return append(targets, propose(node.tagCSS())...)
}

func (s *Subject) byScope() []Proposal {
	targets := s.targets()
	var proposals []Proposal
	for _, a := range s.anchors() {
		if a.level == 0 {
			proposals = append(proposals, ownText(propose(a.locator))...)
			continue
		}
		proposals = append(proposals, a.join(targets)...)
	}
	return proposals
}

// byVisibility is for a subject whose twins are all hidden, as in the panels of other tabs.
func (s *Subject) byVisibility() []Proposal {
	var proposals []Proposal
	for _, target := range s.targets() {
		for _, p := range propose(target.Locator() + "." + Part{Kind: KindVisible}.call()) {
			p.ByOwnText = target.ByOwnText
			proposals = append(proposals, p)
		}
	}
	return proposals
}

// byPlaceInScope is for twins within one row, such as a grid's cells: the row is found by its text, and the cell by its place.
func (s *Subject) byPlaceInScope() []Proposal {
	var proposals []Proposal
	for _, a := range s.anchors() {
		if a.level == 0 || !a.byText || !s.Lineage[a.level].Row {
			continue
		}
		for level, cell := range slices.Backward(s.Lineage[:a.level]) {
			if cell.Place == 0 {
				continue
			}
			// One count is enough where the cell holds nothing else like the subject.
			css := fmt.Sprintf("%s:nth-of-type(%d)", cell.kindCSS(), cell.Place)
			if level > 0 {
				css += " " + s.Lineage[0].kindCSS()
			}
			proposals = append(proposals, a.join(propose(css))...)
		}
	}
	return proposals
}

// join finds each target inside the anchor.
func (a anchor) join(targets []Proposal) []Proposal {
	var proposals []Proposal
	for _, target := range targets {
		for _, p := range propose(a.locator + "." + target.Locator()) {
			p.Within, p.Tail, p.ByOwnText = a.level, len(target.Parts), target.ByOwnText
			proposals = append(proposals, p)
		}
	}
	return proposals
}

package selector

import (
	"cmp"
	"slices"
	"strings"
	"unicode"
)

// How many choices are tried at each point, so that proposals stay in the low hundreds.
const (
	textsPerScope   = 3
	targetsPerScope = 4
	mostScopeLevels = 24
)

// anchor is a locator for the subject's row, card or landmark, or for the subject itself at level 0.
type anchor struct {
	locator string
	level   int
	byText  bool
}

// anchors lists the ways to find the subject's ancestors, the nearest first.
// Those that are told apart by a text come after those with a name of their own at each level.
func (s *Subject) anchors() []anchor {
	var anchors, unsure []anchor
	for level, node := range s.Lineage[:min(len(s.Lineage), mostScopeLevels)] {
		add := func(to *[]anchor, byText bool, locators []string) {
			for _, locator := range locators {
				*to = append(*to, anchor{locator, level, byText})
			}
		}
		if level > 0 {
			add(&anchors, false, s.ownLocators(level))
		}
		for _, text := range node.tellingTexts() {
			if level == 0 && text.Text == s.Text {
				continue // all of the subject's text is no scope: it is byText
			}
			// A wrapper that does not repeat is seldom the row, and a bare number may be the row's place.
			if (node.Repeats || text.Heading || level == 0) && hasLetters(text.Text) {
				add(&anchors, true, s.locatorsByText(level, text))
			} else {
				add(&unsure, true, s.locatorsByText(level, text))
			}
		}
		if level > 0 {
			add(&unsure, false, asLocators(slices.Concat(s.attributeCSS(level), node.classCSS())))
		}
	}
	return append(anchors, unsure...)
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
	targets = targets[:min(len(targets), targetsPerScope-1)]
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
		for _, target := range targets {
			proposals = append(proposals, a.join(target)...)
		}
	}
	return proposals
}

// byPlaceInScope is for twins within one row, such as a grid's cells: the row is found by its text, and the cell by its place.
func (s *Subject) byPlaceInScope() []Proposal {
	var proposals []Proposal
	for _, a := range s.anchors() {
		if a.level == 0 || !a.byText || !s.Lineage[a.level].Repeats || !s.countsBelow(a.level) {
			continue
		}
		for _, target := range propose(":scope > " + s.pathBelow(a.level, " > ")) {
			proposals = append(proposals, a.join(target)...)
		}
	}
	return proposals
}

func (s *Subject) countsBelow(level int) bool {
	return slices.ContainsFunc(s.Lineage[:level], func(n Node) bool { return n.Place > 0 })
}

func (a anchor) join(target Proposal) []Proposal {
	proposals := propose(a.locator + "." + target.Locator())
	for i := range proposals {
		proposals[i].Within, proposals[i].Tail, proposals[i].ByOwnText = a.level, len(target.Parts), target.ByOwnText
	}
	return proposals
}

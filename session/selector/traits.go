package selector

import (
	"slices"
	"strings"
)

// Start says which of a tab's documents a selector starts in.
type Start int

// The places to start.
const (
	// EveryDocument takes the matches of the page and of all its frames.
	EveryDocument Start = iota
	// FirstDocument takes those of the first document that has any, the page
	// first. A selector that counts or spells out a path means one document.
	FirstDocument
	// TopDocument is for a selector that starts with :root.
	TopDocument
)

// Start says where the selector starts.
func (s *Selector) Start() Start {
	first := s.Parts[0]
	tag := ""
	if len(first.CSS) == 1 {
		plain := first.CSS[0][0].Plain
		if plain == ":root" {
			return TopDocument
		}
		if first.CSS[0][0].has("scope") {
			return FirstDocument
		}
		tag = strings.ToLower(newScanner(plain).while(isNameChar))
	}
	path, descends := strings.CutPrefix(strings.TrimPrefix(first.Source, "."), "//")
	anchored := first.Kind == KindXPath && (!descends || strings.HasPrefix(path, "html/"))
	if anchored || tag == "html" || tag == "body" || s.Has(KindFrame) || slices.ContainsFunc(s.Parts, Part.counts) {
		return FirstDocument
	}
	return EveryDocument
}

// counts reports whether the part picks a match by its number.
func (p Part) counts() bool {
	return p.Kind == KindNth || slices.ContainsFunc(slices.Concat(p.CSS...), func(c Compound) bool { return c.has("nth-match") })
}

func (c Compound) has(name string) bool {
	return slices.ContainsFunc(c.Pseudos, func(p Pseudo) bool { return p.Name == name })
}

// SplitAtFrames splits the parts at each frame that they enter.
func (s *Selector) SplitAtFrames() [][]Part {
	chains := [][]Part{nil}
	for _, p := range s.Parts {
		if p.Kind == KindFrame {
			chains = append(chains, nil)
		} else {
			chains[len(chains)-1] = append(chains[len(chains)-1], p)
		}
	}
	return chains
}

// FindsText reports whether the selector ends on whatever element holds a text.
// That is often a span inside the control that is meant.
func (s *Selector) FindsText() bool {
	for _, p := range slices.Backward(s.Parts) {
		if p.Kind == KindCSS && len(p.CSS) == 1 {
			last := p.CSS[0][len(p.CSS[0])-1]
			return last.Plain == "" && (last.has("text") || last.has("text-is") || last.has("text-matches"))
		}
		if p.searches() {
			return p.Kind == KindText
		}
	}
	return false
}

// Refusal says why the tool of a dialect, Playwright or SeleniumBase, would not
// read the selector as dowser does. speaks is false if it cannot run it at all;
// the reason is then empty for a pasted call, which plainly belongs to the other tool.
func (s *Selector) Refusal(tool Dialect) (reason string, speaks bool) {
	first := s.Parts[0]
	switch {
	case s.call:
		return "", s.Dialect == tool
	case tool == Playwright && s.Dialect == SeleniumBase:
		return "does not read SeleniumBase's syntax; write " + s.Locator(), false
	case tool == Playwright && first.Kind == KindXPath && needsEngineName(s.source):
		return "reads this as CSS; put xpath= before it", false
	case tool == SeleniumBase && s.Dialect == Playwright && len(s.Parts) == 1 && strings.HasPrefix(s.source, "text="):
		return "reads text= as a link's whole text; use :contains(\"…\") for other elements", false
	case tool == SeleniumBase && s.Dialect == Playwright:
		return "does not read Playwright's syntax", false
	}
	return "", true
}

// needsEngineName reports whether Playwright fails to see that a text is XPath.
func needsEngineName(text string) bool {
	return !strings.HasPrefix(strings.TrimLeft(text, "("), "//") && !strings.HasPrefix(text, "..") && !strings.HasPrefix(text, "xpath")
}

package actions

import (
	"context"
	"slices"
	"strings"

	"dowser/session/page"
	"dowser/session/selector"
)

// aimed is a target of the running step. It has no selector if it needs none, or none was found.
type aimed struct {
	element  page.Element
	selector string
}

// selectorFor picks the selector that stands for a number in a script, or returns "".
func (r *recorder) selectorFor(ctx context.Context, aim Aim) string {
	best, err := aim.Tab.BestSelector(ctx, aim.Element)
	if err != nil {
		if aim.Step.Mode != ModeHidden {
			return ""
		}
		best = selectorByWords(aim.Element)
	}
	// A check that finds its element by the very words it expects could only say
	// "not found", and never what was there in their place.
	checksText := aim.Step.Mode == ModeText && aim.Element.Kind != page.Control
	if !r.isSafe(best) {
		best = ""
	}
	if best != "" && !checksText {
		return best
	}
	others, _ := aim.Tab.Selectors(ctx, aim.Element) // with none, best is all there is
	for _, other := range others {
		// Rows move, so a position is worse than circular words, and only better than nothing.
		positional := slices.Contains([]string{"scoped position", "CSS path", "XPath"}, other.Basis)
		if r.isSafe(other.Selector) && (best == "" || !other.ByOwnText && !positional) {
			return other.Selector
		}
	}
	return best
}

// isSafe reports whether a selector is free of secrets and tokens, which a page may put in names and links.
func (r *recorder) isSafe(text string) bool {
	return r.x.Scrub(text) == text && RedactURLs(text) == text && (!strings.Contains(text, "href") || Redact(text) == text)
}

// selectorByWords describes an element that has left the page, and so can only be expected to be hidden.
func selectorByWords(e page.Element) string {
	words := &selector.Pattern{Mode: selector.Whole, Text: e.Name}
	part := selector.Part{Kind: selector.KindText, Text: words}
	if e.Kind == page.Control && e.Role != "clickable" {
		part = selector.Part{Kind: selector.KindRole, Role: e.Role, Text: words}
	}
	// A twin's or a shortened name would match the wrong elements, or none, and the check would prove nothing.
	if e.Name == "" || e.Context != "" || strings.HasSuffix(e.Name, "…") {
		return ""
	}
	return (&selector.Selector{Parts: []selector.Part{part}}).Locator()
}

package record

import (
	"context"
	"slices"
	"strings"

	"dowser/actions"
	"dowser/actions/secret"
	"dowser/session"
	"dowser/session/page"
	"dowser/session/query"
	"dowser/session/selector"
)

// resolved is a target of the running step. It has no selector if it needs none, or none was found.
type resolved struct {
	element  page.Element
	selector string
}

// selectorFor picks the selector that stands for a number in a script, or returns "".
func (r *recorder) selectorFor(ctx context.Context, aim actions.Aim) string {
	best, err := aim.Tab.Finder.BestSelector(ctx, aim.Element)
	if err != nil {
		if !aim.Step.Verb().WantsAbsence {
			return ""
		}
		best = selectorByWords(aim.Element)
	}
	// If `expect text` found its element by the words that it expects, a failure could
	// only say "not found", and never which words were there.
	expect, expects := aim.Step.Args.(*actions.Expect)
	checksText := expects && expect.Check == actions.ModeText && aim.Element.Kind != page.Control
	if !r.isSafe(best) {
		best = ""
	}
	if best != "" && !checksText {
		return r.clickable(ctx, aim, best)
	}
	others, _ := aim.Tab.Finder.Selectors(ctx, aim.Element) // with none, best is all there is
	for _, other := range others {
		// Rows move, so a selector by position is the last resort.
		if r.isSafe(other.Selector) && (best == "" || !other.ByOwnText && !other.Positional()) {
			return other.Selector
		}
	}
	return best
}

// failsInExports reports whether a selector works in dowser and would not in an
// exported test: its match is in a frame, say, or has a hidden twin.
func failsInExports(ctx context.Context, tab *session.Tab, text string) bool {
	parsed, err := selector.Parse(text)
	if err != nil {
		return false
	}
	stops, err := tab.Finder.Caveats(ctx, parsed)
	return err == nil && len(stops) > 0
}

// clickable returns best, or the element's label if it is a checkbox or a radio
// button that the page hides behind one. dowser would find the label by itself, but an exported test would not.
func (r *recorder) clickable(ctx context.Context, aim actions.Aim, best string) string {
	if aim.Step.Is[*actions.Expect]() || !slices.Contains([]string{"checkbox", "radio", "switch"}, aim.Element.Role) {
		return best
	}
	input, err := selector.Parse(best)
	if err != nil || !failsInExports(ctx, aim.Tab, best) {
		return best
	}
	// Words stand for the control that they label. Those in a frame would need the frame's selector too.
	words := exactly(selector.Part{Kind: selector.KindText}, aim.Element.Name)
	if isNamed(aim.Element) && !input.Has(selector.KindFrame) && r.isSafe(words) && hasOneVisible(ctx, aim.Tab, words) {
		parsed, _ := selector.Parse(words) // it has just matched
		if found, others, err := aim.Tab.Finder.Resolve(ctx, parsed, query.Want{}); err == nil && others == 0 && found.Ref == aim.Element.Ref {
			return words
		}
	}
	for _, path := range []string{"ancestor::label[1]", "following-sibling::label[1][@for = preceding-sibling::input[1]/@id]"} {
		if label := input.Locator() + ".locator('xpath=" + path + "')"; hasOneVisible(ctx, aim.Tab, label) {
			return label
		}
	}
	return best
}

// isSafe reports whether a selector is free of secrets and tokens, which a page may put in names and links.
func (r *recorder) isSafe(text string) bool {
	return r.x.Scrub(text) == text && secret.RedactURLs(text) == text && (!strings.Contains(text, "href") || secret.Redact(text) == text)
}

// selectorByWords describes an element that has left the page, and so can only be expected to be hidden.
func selectorByWords(e page.Element) string {
	// A twin's or a shortened name would match the wrong elements, or none, and the check would prove nothing.
	if !isNamed(e) || e.Context != "" || strings.HasSuffix(e.Name, "…") {
		return ""
	}
	if e.Kind == page.Control && e.Role != "clickable" {
		return exactly(selector.Part{Kind: selector.KindRole, Role: e.Role}, e.Name)
	}
	return exactly(selector.Part{Kind: selector.KindText}, e.Name)
}

// isNamed reports whether an element's name is the page's own, and so one that a selector can find.
func isNamed(e page.Element) bool { return e.Name != "" && !e.States.Has(page.Guessed) }

// exactly writes a search for the whole of some words.
func exactly(search selector.Part, words string) string {
	search.Text = &selector.Pattern{Mode: selector.Whole, Text: words}
	return (&selector.Selector{Parts: []selector.Part{search}}).Locator()
}

// hasOneVisible reports whether a selector has exactly one match that is visible.
func hasOneVisible(ctx context.Context, tab *session.Tab, text string) bool {
	parsed, err := selector.Parse(text)
	if err != nil {
		return false
	}
	found, err := tab.Finder.Query(ctx, parsed)
	return err == nil && len(slices.DeleteFunc(found, func(e page.Element) bool { return e.States.Has(page.Hidden) })) == 1
}

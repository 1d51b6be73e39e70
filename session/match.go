package session

import (
	"context"
	"fmt"

	"dowser/session/page"
	"dowser/session/selector"
)

// Finder runs selectors in a tab.
type Finder struct{ *Tab }

func newFinder(t *Tab) *Finder { return &Finder{t} }

// Want says which of a selector's matches will do.
type Want struct {
	// First takes the first match, hidden or not, as SeleniumBase does, where several would be ambiguous.
	First bool
	// Hidden takes a hidden match if none is visible.
	Hidden bool
	// Around is an element under the pointer. Visible matches in it, or in its row or card, put all others aside.
	Around page.Ref
}

// listedInAmbiguous is how many matches the message of an ambiguous selector names.
const listedInAmbiguous = 10

// Query returns a selector's matches as the page is now, hidden ones flagged.
// Of more than [MaxMatches], it returns the first, and the first visible ones.
func (t *Finder) Query(ctx context.Context, sel *selector.Selector) ([]page.Element, error) {
	f, err := t.finder(ctx)
	if err != nil {
		return nil, err
	}
	set, err := f.find(ctx, sel, searchRequest{Limit: MaxMatches, Census: true})
	if err != nil {
		return nil, err
	}
	return elementsOf(ctx, set.Hits)
}

// Resolve waits for a selector to match one visible element, and returns it with
// the number of other matches. Text inside a control stands for that control.
func (t *Finder) Resolve(ctx context.Context, sel *selector.Selector, want Want) (e page.Element, others int, err error) {
	err = t.Retry(ctx, func(ctx context.Context) (err error) {
		e, others, err = t.resolveNow(ctx, sel, want)
		return err
	})
	if page.IsKind(err, page.NotFound) {
		err = t.explainMiss(ctx, sel)
	}
	return e, others, err
}

// FieldOf returns the field that a label or a wrapper stands for in [Tab.Type], or else e.
func (t *Finder) FieldOf(ctx context.Context, e page.Element) page.Element {
	// Whatever keeps the field from being found also stops the typing, which says so.
	if f, err := t.Keyboard.inspect(ctx, e); err == nil {
		if rows, _ := elementsOf(ctx, []hit{{world: f.world, ID: f.Node, Visible: true}}); len(rows) == 1 {
			return rows[0]
		}
	}
	return e
}

func notFound(sel *selector.Selector) *page.Error {
	return page.Errorf(page.NotFound, "nothing matches %s", shownSelector(sel))
}

// shownSelector is a selector as a message quotes it.
func shownSelector(sel *selector.Selector) string { return page.Clean(page.Shorten(sel.String(), 200)) }

func (t *Finder) resolveNow(ctx context.Context, sel *selector.Selector, want Want) (page.Element, int, error) {
	f, err := t.finder(ctx)
	if err != nil {
		return page.Element{}, 0, err
	}
	request := searchRequest{Limit: listedInAmbiguous, Census: true, ToControls: sel.FindsText()}
	set, err := f.find(ctx, sel, request)
	if err != nil {
		return page.Element{}, 0, err
	}
	others := set.Total - 1
	if others > 0 && want.Around != (page.Ref{}) {
		request.Around, request.aroundDoc = want.Around.Node, want.Around.Doc
		if near, err := f.find(ctx, sel, request); err == nil && near.Visible > 0 {
			set = near
		}
	}
	chosen, count := set.visibleHits(), set.Visible
	switch {
	case set.Total == 0:
		return page.Element{}, 0, notFound(sel)
	case want.First:
		chosen, count = set.Hits[:1], 1
	case count == 0:
		chosen, count = set.Hits, set.Total
	}
	if !chosen[0].Visible && !want.Hidden {
		return page.Element{}, 0, hiddenError(ctx, sel, set)
	}
	elements, err := elementsOf(ctx, chosen[:min(len(chosen), listedInAmbiguous)])
	switch {
	case err != nil:
		return page.Element{}, 0, err
	case len(elements) == 0:
		return page.Element{}, 0, notFound(sel)
	case count > 1:
		return page.Element{}, 0, ambiguous(sel, count, elements)
	}
	return elements[0], others, nil
}

func ambiguous(sel *selector.Selector, count int, elements []page.Element) error {
	more := ""
	if count > len(elements) {
		more = fmt.Sprintf(", and %d more", count-len(elements))
	}
	return page.Errorf(page.Ambiguous, "%s matches %d elements: %s%s", shownSelector(sel), count, elements, more).
		Advise("use a number").Or("%s for a selector that matches one alone", page.Step("selectors NUMBER"))
}

// hiddenError says what hides a selector's first match.
func hiddenError(ctx context.Context, sel *selector.Selector, set *matchSet) error {
	described, err := explainHits(ctx, set.Hits[:1], false)
	if err != nil {
		return err
	}
	if len(described) == 0 {
		return notFound(sel)
	}
	first := described[0]
	failure := page.Errorf(page.NotVisible, "%s matches %s, which is %s", shownSelector(sel), first.Element, first.Verdict)
	switch {
	case set.Visible > 0:
		failure = failure.Note("it is the first of %d matches, and a later one is visible: make the selector narrower", set.Total)
	case set.Total > 1:
		failure = failure.Note("all %d matches are hidden", set.Total)
	case first.Role == "option":
		failure = failure.Advise("choose it with %s", page.Step("select"))
	case first.facts.Trigger != "":
		failure = failure.Advise("hover that first")
	default:
		failure = failure.Advise("do first what shows it")
	}
	return failure
}

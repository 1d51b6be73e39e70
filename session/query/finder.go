// Package query runs selectors in a tab: it finds their matches, explains why one fails, and ranks
// those for an element. Package selector has the syntax, and inpage/src/query searches one document.
package query

import (
	"cmp"
	"context"
	"fmt"
	"math"
	"sync"

	"dowser/session/inpage"
	"dowser/session/page"
	"dowser/session/selector"
)

// Finder runs selectors in one tab. It owns the best selectors that have been
// worked out since the page last changed, which mu guards. It is safe for concurrent use.
type Finder struct {
	tab Tab

	mu sync.Mutex
	// version is the page's when best was begun.
	version uint64
	best    map[page.Ref]string
}

// NewFinder makes the finder of a tab.
func NewFinder(tab Tab) *Finder { return &Finder{tab: tab, best: map[page.Ref]string{}} }

// Want says which of a selector's matches will do.
type Want struct {
	// First takes the first match, hidden or not, as SeleniumBase does, where several would be ambiguous.
	First bool
	// Hidden takes a hidden match if none is visible.
	Hidden bool
	// Around is an element under the pointer. Visible matches in it, or in its row or card, are preferred to all others.
	Around page.Ref
}

const (
	// listedInAmbiguous is how many matches the message of an ambiguous selector names.
	listedInAmbiguous = 10
	// longestShown is the most characters of a selector that a message quotes.
	longestShown = 200
)

// Query returns a selector's matches as the page is now, hidden ones flagged.
// Of more than [MaxMatches], it returns the first, and the first visible ones.
func (f *Finder) Query(ctx context.Context, sel *selector.Selector) ([]page.Element, error) {
	_, set, err := f.find(ctx, sel, inpage.Search{Limit: MaxMatches, Rows: true, VisibleAmong: math.MaxInt32})
	if err != nil {
		return nil, err
	}
	return elementsOf(set.Hits), nil
}

func elementsOf(hits []hit) (elements []page.Element) {
	for _, h := range hits {
		elements = append(elements, h.Element)
	}
	return elements
}

// Resolve waits for a selector to match one visible element, and returns it with
// the number of other matches. Text inside a control stands for that control.
func (f *Finder) Resolve(ctx context.Context, sel *selector.Selector, want Want) (e page.Element, others int, err error) {
	err = f.tab.Retry(ctx, func(ctx context.Context) (err error) {
		e, others, err = f.resolveNow(ctx, sel, want)
		return err
	})
	if page.IsKind(err, page.NotFound) {
		err = f.explainMiss(ctx, sel)
	}
	return e, others, err
}

func notFound(sel *selector.Selector) *page.Error {
	return page.Errorf(page.NotFound, "nothing matches %s", shownSelector(sel))
}

// shownSelector is a selector as a message quotes it.
func shownSelector(sel *selector.Selector) string {
	return page.Clean(page.Shorten(sel.String(), longestShown))
}

func (f *Finder) resolveNow(ctx context.Context, sel *selector.Selector, want Want) (page.Element, int, error) {
	req := inpage.Search{Limit: listedInAmbiguous, Rows: true, VisibleAmong: math.MaxInt32, ToControls: sel.FindsText()}
	s, set, err := f.find(ctx, sel, req)
	if err != nil {
		return page.Element{}, 0, err
	}
	others := set.Total - 1
	if others > 0 && want.Around != (page.Ref{}) {
		req.Around, req.AroundDoc = want.Around.Node, want.Around.Doc
		if around, err := s.find(ctx, sel, req); err == nil && around.Visible > 0 {
			set = around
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
	switch {
	case !chosen[0].Visible && !want.Hidden:
		return page.Element{}, 0, s.hiddenError(ctx, sel, set)
	case count > 1:
		return page.Element{}, 0, ambiguous(sel, count, elementsOf(chosen[:min(len(chosen), listedInAmbiguous)]))
	}
	return chosen[0].Element, others, nil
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
func (s searcher) hiddenError(ctx context.Context, sel *selector.Selector, set *matchSet) error {
	again, err := s.find(ctx, sel, inpage.Search{Limit: 1, Explained: 1, ToControls: sel.FindsText()})
	if err != nil || again.Total == 0 {
		return cmp.Or(err, error(notFound(sel)))
	}
	first := again.Hits[0]
	failure := page.Errorf(page.NotVisible, "%s matches %s, which is %s", shownSelector(sel), first.Element, first.Verdict)
	switch {
	case set.Visible > 0:
		failure = failure.Note("it is the first of %d matches, and a later one is visible", set.Total).Advise("make the selector narrower")
	case set.Total > 1:
		failure = failure.Note("all %d matches are hidden", set.Total)
	case first.Role == "option":
		failure = failure.Advise("choose it with %s", page.Step("select"))
	case first.Facts.Trigger != "":
		failure = failure.Advise("hover that first")
	default:
		failure = failure.Advise("do first what shows it")
	}
	return failure
}

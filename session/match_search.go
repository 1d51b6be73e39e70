package session

import (
	"cmp"
	"context"
	"errors"
	"math/rand/v2"
	"slices"

	"dowser/session/page"
	"dowser/session/selector"
)

// piercing says which shadow roots a search enters: see inpage/query-search.js.
type piercing string

const (
	allShadows  piercing = "all"
	openShadows piercing = "open"
	noShadows   piercing = "light"
)

// searchRequest is the Request of inpage/query.js.
type searchRequest struct {
	Round        uint32          `json:"round"`
	Enough       int             `json:"enough"`
	Parts        []selector.Part `json:"parts"`
	Piercing     piercing        `json:"piercing"`
	Pinned       bool            `json:"pinned"`
	ToControls   bool            `json:"toControls"`
	Limit        int             `json:"limit"`
	Census       bool            `json:"census"`
	CountsHidden bool            `json:"countsHidden"`
	// Around is a node of the document aroundDoc: see [Want].
	Around    int32 `json:"around"`
	aroundDoc int32
}

// hit is one match, as the page reports it.
type hit struct {
	world   *world
	ID      int32 `json:"id"`
	Visible bool  `json:"visible"`
	// Seen is the text that a near miss's pattern fitted.
	Seen string `json:"seen"`
	// frameHidden is the document whose frame element hides the match, if one does.
	frameHidden *world
}

// matchSet is a selector's matches: the count of all, and the first few with the first few visible ones.
type matchSet struct {
	Total   int   `json:"total"`
	Visible int   `json:"visible"`
	Hits    []hit `json:"hits"`
}

func (m *matchSet) visibleHits() []hit {
	return slices.DeleteFunc(slices.Clone(m.Hits), func(h hit) bool { return !h.Visible })
}

// finder runs selectors over a tab's documents as they were when it was made.
type finder struct {
	// worlds has the top document first.
	worlds []*world
	// round lets the page reuse, from one of this finder's searches to the next, what it has worked out.
	round uint32
}

func (t *Finder) finder(ctx context.Context) (finder, error) {
	worlds, err := t.worlds(ctx)
	return finder{worlds: worlds, round: rand.Uint32()}, err
}

// find runs a selector as dowser does.
func (f finder) find(ctx context.Context, sel *selector.Selector, request searchRequest) (*matchSet, error) {
	request.Piercing = allShadows
	switch sel.Reach() {
	case selector.TopDocument:
		return f.findFrom(ctx, f.worlds[:1], sel, request)
	case selector.EveryDocument:
		return f.findFrom(ctx, f.worlds, sel, request)
	}
	for i := range f.worlds {
		if set, err := f.findFrom(ctx, f.worlds[i:i+1], sel, request); err != nil || set.Total > 0 {
			return set, err
		}
	}
	return &matchSet{}, nil
}

// findFrom starts a selector in the given documents, and follows it into the frames that it names.
func (f finder) findFrom(ctx context.Context, worlds []*world, sel *selector.Selector, request searchRequest) (*matchSet, error) {
	request.Pinned = sel.Reach() == selector.FirstDocument
	legs := sel.Legs()
	for _, leg := range legs[:len(legs)-1] {
		frames, err := f.searchAll(ctx, worlds, searchRequest{Parts: leg, Piercing: request.Piercing, Pinned: true, Limit: len(f.worlds) + MaxMatches})
		if err != nil {
			return nil, err
		}
		worlds = nil
		for _, h := range frames.Hits {
			if inner := f.frameOf(h); inner != nil {
				worlds = append(worlds, inner)
			}
		}
	}
	request.Parts = legs[len(legs)-1]
	return f.searchAll(ctx, worlds, request)
}

// frameOf returns the document inside a match that is a frame element, or nil.
func (f finder) frameOf(h hit) *world {
	for _, w := range f.worlds {
		if w.parent != nil && w.parent.doc == h.world.doc && w.owner == h.ID {
			return w
		}
	}
	return nil
}

// searchAll runs one request in several documents at once, and joins the answers in their order.
func (f finder) searchAll(ctx context.Context, worlds []*world, request searchRequest) (*matchSet, error) {
	request.Round = f.round
	sets := make([]matchSet, len(worlds))
	errs := make([]error, len(worlds))
	each(worlds, func(i int, w *world) {
		if request.Around != 0 && w.doc != request.aroundDoc {
			return
		}
		// A frame that has gone takes its matches with it.
		if sets[i], errs[i] = w.search(ctx, request); w.parent != nil && errors.Is(errs[i], errGone) {
			errs[i] = nil
		}
	})
	if err := cmp.Or(errs...); err != nil {
		return nil, err
	}
	all := &matchSet{}
	for _, set := range sets {
		all.Total += set.Total
		all.Visible += set.Visible
		all.Hits = append(all.Hits, set.Hits...)
	}
	return all, nil
}

func (w *world) search(ctx context.Context, request searchRequest) (matchSet, error) {
	var reply struct {
		matchSet
		Fault *page.Failure `json:"fault"`
	}
	if err := w.call(ctx, &reply, "queryDocument", request); err != nil {
		return matchSet{}, err
	}
	if reply.Fault != nil {
		return matchSet{}, selector.Fault(reply.Fault.Column, reply.Fault.Message)
	}
	var hider *world
	for inner := w; inner.parent != nil && reply.Total > 0; inner = inner.parent {
		var visible bool
		if err := inner.parent.call(ctx, &visible, "isNodeVisible", inner.owner); err != nil {
			return matchSet{}, err
		}
		if !visible {
			hider, reply.Visible = inner, 0
		}
	}
	for i := range reply.Hits {
		h := &reply.Hits[i]
		h.world, h.frameHidden, h.Visible = w, hider, h.Visible && hider == nil
	}
	return reply.matchSet, nil
}

// byWorld works on each run of hits that share a document, all at once, and joins the results in order.
func byWorld[T any](hits []hit, work func(w *world, run []hit, ids []int32) ([]T, error)) ([]T, error) {
	var runs [][]hit
	for i, h := range hits {
		if i == 0 || h.world != hits[i-1].world {
			runs = append(runs, nil)
		}
		runs[len(runs)-1] = append(runs[len(runs)-1], h)
	}
	results, errs := make([][]T, len(runs)), make([]error, len(runs))
	each(runs, func(i int, run []hit) {
		w, ids := run[0].world, make([]int32, len(run))
		for j, h := range run {
			ids[j] = h.ID
		}
		// A frame that has gone takes its matches with it.
		if results[i], errs[i] = work(w, run, ids); w.parent != nil && errors.Is(errs[i], errGone) {
			errs[i] = nil
		}
	})
	return slices.Concat(results...), cmp.Or(errs...)
}

// elementsOf makes a row of each hit that is still in the page.
func elementsOf(ctx context.Context, hits []hit) ([]page.Element, error) {
	return byWorld(hits, func(w *world, run []hit, ids []int32) ([]page.Element, error) {
		rows, err := w.elements(ctx, ids)
		for i := range rows {
			if rows[i].Index = page.Unlisted; !run[i].Visible {
				rows[i].States |= page.Hidden
			}
		}
		return slices.DeleteFunc(rows, func(row page.Element) bool { return row.Ref.Node == 0 }), err
	})
}

package query

import (
	"cmp"
	"context"
	"math/rand/v2"
	"slices"

	"dowser/session/inpage"
	"dowser/session/internal/parallel"
	"dowser/session/page"
	"dowser/session/selector"
)

// hit is one match with what the page says of it. Its Match is as complete as the search has asked for.
type hit struct {
	inpage.Hit
	Match
	doc *Document
	// frame describes the frame element around it, if there is one.
	frame string
}

// matchSet is [inpage.Matches] for several documents.
type matchSet struct {
	Total, Visible int
	Hits           []hit
}

func (m *matchSet) visibleHits() []hit {
	return slices.DeleteFunc(slices.Clone(m.Hits), func(h hit) bool { return !h.Visible })
}

// searcher runs the searches that answer one question, over a tab's documents as they were when it was made.
type searcher struct {
	documents []*Document
	// cache lets the page reuse, from one of these searches to the next, what it has worked out.
	cache uint32
}

func (f *Finder) searcher(ctx context.Context) (searcher, error) {
	documents, err := f.tab.Documents(ctx)
	return searcher{documents, rand.Uint32()}, err
}

// find begins the answer to a question with its first search.
func (f *Finder) find(ctx context.Context, sel *selector.Selector, req inpage.Search) (searcher, *matchSet, error) {
	s, err := f.searcher(ctx)
	if err != nil {
		return s, nil, err
	}
	set, err := s.find(ctx, sel, req)
	return s, set, err
}

// find runs a selector as dowser does.
func (s searcher) find(ctx context.Context, sel *selector.Selector, req inpage.Search) (*matchSet, error) {
	req.Piercing = inpage.AllShadows
	switch sel.Start() {
	case selector.TopDocument:
		return s.findFrom(ctx, s.documents[:1], sel, req)
	case selector.EveryDocument:
		return s.findFrom(ctx, s.documents, sel, req)
	}
	for i := range s.documents {
		if set, err := s.findFrom(ctx, s.documents[i:i+1], sel, req); err != nil || set.Total > 0 {
			return set, err
		}
	}
	return &matchSet{}, nil
}

// findFrom starts a selector in the given documents, and follows it into the frames that it names.
func (s searcher) findFrom(ctx context.Context, documents []*Document, sel *selector.Selector, req inpage.Search) (*matchSet, error) {
	chains := sel.SplitAtFrames()
	for _, parts := range chains[:len(chains)-1] {
		frames, err := s.searchAll(ctx, documents, inpage.Search{Parts: parts, Piercing: req.Piercing, PrefersOpen: true, Limit: len(s.documents) + MaxMatches})
		if err != nil {
			return nil, err
		}
		documents = nil
		for _, h := range frames.Hits {
			if i := slices.IndexFunc(s.documents, func(d *Document) bool { return d.Parent == h.doc && d.Owner == h.Node }); i >= 0 {
				documents = append(documents, s.documents[i])
			}
		}
	}
	req.Parts, req.PrefersOpen = chains[len(chains)-1], sel.Start() == selector.FirstDocument
	return s.searchAll(ctx, documents, req)
}

// searchAll runs one request in several documents, and joins the answers in their order.
func (s searcher) searchAll(ctx context.Context, documents []*Document, req inpage.Search) (*matchSet, error) {
	sets, errs := make([]matchSet, len(documents)), make([]error, len(documents))
	parallel.Each(documents, func(i int, d *Document) {
		if req.Around != 0 && d.ID != req.AroundDoc {
			return
		}
		// A frame that has gone takes its matches with it.
		if sets[i], errs[i] = s.search(ctx, d, req); d.Parent != nil && page.IsKind(errs[i], page.Stale) {
			errs[i] = nil
		}
	})
	all := &matchSet{}
	for _, set := range sets {
		all.Total, all.Visible, all.Hits = all.Total+set.Total, all.Visible+set.Visible, append(all.Hits, set.Hits...)
	}
	return all, cmp.Or(errs...)
}

func (s searcher) search(ctx context.Context, d *Document, req inpage.Search) (matchSet, error) {
	found, err := d.ask(ctx, inpage.QueryDocument(s.cache, req))
	if fault := found.Fault; fault != nil {
		err = selector.Fault(fault.Column, fault.Message, fault.Advice)
	}
	if err != nil || found.Total == 0 {
		return matchSet{}, err
	}
	set := matchSet{Total: found.Total, Visible: found.Visible}
	for _, h := range found.Hits {
		set.Hits = append(set.Hits, hit{Hit: h, doc: d})
	}
	if err := set.addFrames(ctx, d); err != nil {
		return matchSet{}, err
	}
	for i := range set.Hits {
		h := &set.Hits[i]
		if h.Element = d.DecodeRow(h.Facts.Row); !h.Visible {
			h.States |= page.Hidden
		}
		if i < req.Explained {
			h.setVerdict()
		}
	}
	return set, nil
}

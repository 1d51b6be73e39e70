package query

import (
	"context"
	"math/rand/v2"
	"slices"

	"dowser/session/inpage"
	"dowser/session/page"
	"dowser/session/selector"
)

// hit is one match with its document.
type hit struct {
	inpage.Hit
	doc *Document
	// hiddenFrame explains the frame element that hides the match, if one does.
	hiddenFrame *inpage.Explanation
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
	sets, err := inEach(documents, func(d *Document) ([]matchSet, error) {
		if req.Around != 0 && d.ID != req.AroundDoc {
			return nil, nil
		}
		set, err := s.search(ctx, d, req)
		return []matchSet{set}, err
	})
	all := &matchSet{}
	for _, set := range sets {
		all.Total, all.Visible, all.Hits = all.Total+set.Total, all.Visible+set.Visible, append(all.Hits, set.Hits...)
	}
	return all, err
}

func (s searcher) search(ctx context.Context, d *Document, search inpage.Search) (matchSet, error) {
	found, err := d.ask(ctx, inpage.QueryDocument(s.cache, search))
	if fault := found.Fault; fault != nil {
		return matchSet{}, selector.Fault(fault.Column, fault.Message, fault.Advice)
	}
	set := matchSet{Total: found.Total, Visible: found.Visible}
	var hiddenFrame *inpage.Explanation
	for inner := d; inner.Parent != nil && set.Total > 0; inner = inner.Parent {
		frame, err := inner.frameFacts(ctx)
		if err != nil {
			return matchSet{}, err
		}
		if frame.Problem == inpage.Hidden || frame.Row == "" {
			hiddenFrame, set.Visible = &frame, 0
		}
	}
	for _, h := range found.Hits {
		h.Visible = h.Visible && hiddenFrame == nil
		set.Hits = append(set.Hits, hit{h, d, hiddenFrame})
	}
	return set, err
}

// byDocument works on the hits of each document, and joins the results.
func byDocument[T any](hits []hit, work func(d *Document, own []hit, nodes []int32) ([]T, error)) ([]T, error) {
	var documents []*Document
	own, nodes := map[*Document][]hit{}, map[*Document][]int32{}
	for _, h := range hits {
		if own[h.doc] == nil {
			documents = append(documents, h.doc)
		}
		own[h.doc], nodes[h.doc] = append(own[h.doc], h), append(nodes[h.doc], h.Node)
	}
	return inEach(documents, func(d *Document) ([]T, error) { return work(d, own[d], nodes[d]) })
}

// element decodes the hit's row.
func (h hit) element(row string) page.Element {
	e := h.doc.DecodeRow(row)
	if !h.Visible {
		e.States |= page.Hidden
	}
	return e
}

// elementsOf makes a row of each hit that is still in the page.
func elementsOf(ctx context.Context, hits []hit) ([]page.Element, error) {
	return byDocument(hits, func(d *Document, own []hit, nodes []int32) (elements []page.Element, err error) {
		rows, err := d.ask(ctx, inpage.DescribeNodes(nodes))
		for i, row := range rows {
			if row != "" {
				elements = append(elements, own[i].element(row))
			}
		}
		return elements, err
	})
}

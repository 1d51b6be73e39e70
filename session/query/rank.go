package query

import (
	"context"
	"math"
	"slices"

	"dowser/session/inpage"
	"dowser/session/page"
	"dowser/session/selector"
)

// Selectors returns the ways to select an element, the one likeliest to last
// first. Each has been checked to match that element alone, hidden ones counted.
func (f *Finder) Selectors(ctx context.Context, e page.Element) ([]selector.Ranked, error) {
	version, watched := f.tab.Version()
	ranked, err := f.rankElement(ctx, e, math.MaxInt)
	if err == nil && watched {
		f.mu.Lock()
		defer f.mu.Unlock()
		if f.version != version {
			f.version, f.best = version, map[page.Ref]string{}
		}
		f.best[e.Ref] = ranked[0].Selector
	}
	return ranked, err
}

// BestSelector returns the first of [Finder.Selectors] without working out the rest.
func (f *Finder) BestSelector(ctx context.Context, e page.Element) (string, error) {
	version, watched := f.tab.Version()
	f.mu.Lock()
	known, current := f.best[e.Ref], watched && f.version == version
	f.mu.Unlock()
	if current && known != "" {
		return known, nil
	}
	ranked, err := f.rankElement(ctx, e, 1)
	if err != nil {
		return "", err
	}
	return ranked[0].Selector, nil
}

// rankElement returns at least one selector, or an error.
func (f *Finder) rankElement(ctx context.Context, e page.Element, most int) ([]selector.Ranked, error) {
	s, err := f.searcher(ctx)
	if err != nil {
		return nil, err
	}
	i := slices.IndexFunc(s.documents, func(d *Document) bool { return d.ID == e.Ref.Doc })
	if i < 0 {
		return nil, e.Gone()
	}
	ranked, err := s.rank(ctx, s.documents[i], e.Ref.Node, most)
	switch {
	case page.IsKind(err, page.Stale):
		return nil, e.Gone()
	case err != nil:
		return nil, err
	case len(ranked) == 0:
		return nil, page.Errorf(page.NotFound, "no selector of up to %d bytes matches %s alone", selector.MaxLength, e).
			Advise("use its number")
	}
	return ranked, nil
}

// rank returns up to most selectors for a node.
func (s searcher) rank(ctx context.Context, d *Document, node int32, most int) ([]selector.Ranked, error) {
	choices, err := s.uniqueSelectors(ctx, d, node, most)
	if err != nil {
		return nil, err
	}
	// Other tools do not enter frames by themselves, so the selectors name each frame on the way.
	for inner := d; inner.Parent != nil; inner = inner.Parent {
		frame, err := s.uniqueSelectors(ctx, inner.Parent, inner.Owner, 1)
		if err != nil || len(frame) == 0 {
			return nil, err
		}
		for i := range choices {
			choices[i].Selector = choices[i].Inside(frame[0].Selector)
		}
	}
	ranked := make([]selector.Ranked, len(choices))
	for i, c := range choices {
		if len(s.documents) > 1 && c.Start() == selector.EveryDocument {
			twins, err := s.findFrom(ctx, s.documents[1:], c.Selector, inpage.Search{Piercing: inpage.AllShadows, CountsHidden: true, Enough: 1})
			if err != nil {
				return nil, err
			}
			if twins.Total > 0 {
				c.Selector = c.Rooted()
			}
		}
		ranked[i] = selector.Ranked{Selector: c.String(), Dialect: string(c.Dialect), Basis: c.Basis, ByOwnText: c.ByOwnText}
	}
	return ranked, nil
}

// uniqueSelectors returns up to most selectors that match a node alone in its own document.
func (s searcher) uniqueSelectors(ctx context.Context, d *Document, node int32, most int) ([]selector.Proposal, error) {
	subject, err := d.ask(ctx, inpage.DescribeSubject(s.cache, node))
	if err != nil {
		return nil, err
	}
	if subject == nil {
		return nil, page.Element{}.Gone()
	}
	var choices []selector.Proposal
	for basis, proposals := range subject.Proposals() {
		if selector.IsLastResort(basis) && len(choices) > 0 {
			continue
		}
		passed, err := s.firstUnique(ctx, d, node, proposals)
		if err != nil {
			return nil, err
		}
		if passed < 0 || slices.ContainsFunc(choices, func(c selector.Proposal) bool { return c.String() == proposals[passed].String() }) {
			continue
		}
		proposals[passed].Basis = basis
		if choices = append(choices, proposals[passed]); len(choices) == most {
			break
		}
	}
	return choices, nil
}

// firstUnique returns the index of the first proposal that matches a node alone, or -1.
func (s searcher) firstUnique(ctx context.Context, d *Document, node int32, proposals []selector.Proposal) (int, error) {
	// One of the first few nearly always passes, so the rest are only sent if none has.
	const batch = 12
	for start := 0; start < len(proposals); start += batch {
		var checks []inpage.Proposal
		for _, p := range proposals[start:min(start+batch, len(proposals))] {
			// Inside a frame, the finished selector starts with frameLocator, and so means the first document with a match.
			first := d.Parent != nil || p.Start() == selector.FirstDocument
			checks = append(checks, inpage.Proposal{Parts: p.Parts, PrefersOpen: first, ToControls: p.FindsText(), Within: p.Within, Tail: p.Tail})
		}
		if passed, err := d.ask(ctx, inpage.FirstUnique(s.cache, node, checks)); err != nil || passed >= 0 {
			return start + passed, err
		}
	}
	return -1, nil
}

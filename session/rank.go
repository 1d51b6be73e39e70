package session

import (
	"context"
	"slices"

	"dowser/session/page"
	"dowser/session/selector"
)

// Selectors returns the ways to select an element, the one likeliest to last
// first. Each has been checked to match that element alone, hidden ones counted.
func (t *Finder) Selectors(ctx context.Context, e page.Element) ([]selector.Ranked, error) {
	era, still := t.s.stillSince()
	ranked, err := t.rankElement(ctx, e, -1)
	if err == nil && still {
		t.s.update(func() {
			if t.s.rankings.era != era || t.s.rankings.best == nil {
				t.s.rankings = rankings{era, map[page.Ref]string{}}
			}
			t.s.rankings.best[e.Ref] = ranked[0].Selector
		})
	}
	return ranked, err
}

// rankings are the best selectors that have been worked out since the page last changed.
type rankings struct {
	era  uint64
	best map[page.Ref]string
}

// BestSelector returns the first of [Tab.Selectors] without working out the rest.
func (t *Finder) BestSelector(ctx context.Context, e page.Element) (string, error) {
	era, still := t.s.stillSince()
	known := t.s.locked(func() string {
		if !still || t.s.rankings.era != era {
			return ""
		}
		return t.s.rankings.best[e.Ref]
	})
	if known != "" {
		return known, nil
	}
	ranked, err := t.rankElement(ctx, e, 1)
	if err != nil {
		return "", err
	}
	return ranked[0].Selector, nil
}

// rankElement returns at least one selector, or an error.
func (t *Finder) rankElement(ctx context.Context, e page.Element, most int) ([]selector.Ranked, error) {
	f, err := t.finder(ctx)
	if err != nil {
		return nil, err
	}
	var ranked []selector.Ranked
	w, err := t.worldOf(e.Ref)
	if err == nil {
		ranked, err = f.rank(ctx, w, e.Ref.Node, most)
	}
	switch {
	case err != nil:
		return nil, orGone(err, e)
	case len(ranked) == 0:
		return nil, page.Errorf(page.NotFound, "no selector of up to %d bytes matches %s alone", selector.MaxLength, e).
			Advise("use its number")
	}
	return ranked, nil
}

// rank returns up to most selectors for a node; a negative most is no limit.
func (f finder) rank(ctx context.Context, w *world, node int32, most int) ([]selector.Ranked, error) {
	choices, err := f.uniqueSelectors(ctx, w, node, most)
	if err != nil {
		return nil, err
	}
	// Other tools do not enter frames by themselves, so the selectors name each frame on the way.
	for inner := w; inner.parent != nil; inner = inner.parent {
		frame, err := f.uniqueSelectors(ctx, inner.parent, inner.owner, 1)
		if err != nil || len(frame) == 0 {
			return nil, err
		}
		for i := range choices {
			choices[i].Selector = choices[i].Inside(frame[0].Selector)
		}
	}
	ranked := make([]selector.Ranked, len(choices))
	for i, c := range choices {
		if len(f.worlds) > 1 && c.Reach() == selector.EveryDocument {
			twins, err := f.findFrom(ctx, f.worlds[1:], c.Selector, searchRequest{Piercing: allShadows, CountsHidden: true, Enough: 1})
			if err != nil {
				return nil, err
			}
			if twins.Total > 0 {
				c.Selector = c.Rooted()
			}
		}
		ranked[i] = selector.Ranked{Selector: c.String(), Dialect: string(c.Dialect), Basis: c.basis, ByOwnText: c.ByOwnText}
	}
	return ranked, nil
}

// choice is a proposal that has passed its check.
type choice struct {
	selector.Proposal
	basis string
}

// uniqueSelectors returns up to most selectors that match a node alone in its own document.
func (f finder) uniqueSelectors(ctx context.Context, w *world, node int32, most int) ([]choice, error) {
	var subject *selector.Subject
	if err := w.call(ctx, &subject, "describeLineage", f.round, node); err != nil {
		return nil, err
	}
	if subject == nil {
		return nil, errGone
	}
	var choices []choice
	for basis, proposals := range subject.Proposals() {
		if selector.IsLastResort(basis) && len(choices) > 0 {
			continue
		}
		passed, err := f.firstUnique(ctx, w, node, proposals)
		if err != nil {
			return nil, err
		}
		if passed < 0 || slices.ContainsFunc(choices, func(c choice) bool { return c.String() == proposals[passed].String() }) {
			continue
		}
		if choices = append(choices, choice{proposals[passed], basis}); len(choices) == most {
			break
		}
	}
	return choices, nil
}

// firstUnique returns the index of the first proposal that matches a node alone, or -1.
func (f finder) firstUnique(ctx context.Context, w *world, node int32, proposals []selector.Proposal) (int, error) {
	type check struct {
		searchRequest
		Within int `json:"within"`
		Tail   int `json:"tail"`
	}
	// One of the first few nearly always passes, so the rest are only sent if none has.
	const batch = 12
	for start := 0; start < len(proposals); start += batch {
		var checks []check
		for _, p := range proposals[start:min(start+batch, len(proposals))] {
			// Inside a frame, the finished selector starts with frameLocator, which pins it.
			pinned := w.parent != nil || p.Reach() == selector.FirstDocument
			checks = append(checks, check{searchRequest{Parts: p.Parts, Pinned: pinned, ToControls: p.FindsText()}, p.Within, p.Tail})
		}
		var passed int
		if err := w.call(ctx, &passed, "firstUnique", f.round, node, checks); err != nil || passed >= 0 {
			return start + passed, err
		}
	}
	return -1, nil
}

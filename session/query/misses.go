package query

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"dowser/session/inpage"
	"dowser/session/page"
	"dowser/session/selector"
)

// Each near miss that is given a better selector costs several searches of the page.
const (
	mostNearMisses    = 5
	nearMissesWithTry = 2
)

// nearMisses finds the segment at which a selector stops matching, and what it
// nearly matches there. The selector must have no match.
func (s searcher) nearMisses(ctx context.Context, sel *selector.Selector) (*Partial, []NearMiss, error) {
	segments := sel.Segments()
	var partial *Partial
	// A segment only narrows what the segments before it found, so the failing one can be found by halving.
	low, high := 0, len(segments)-1
	for low < high {
		middle := (low + high) / 2
		prefix := segments[middle].Prefix()
		set, err := s.findLoosely(ctx, prefix, 0)
		if err != nil {
			return nil, nil, err
		}
		if set.Total == 0 {
			high = middle
		} else {
			low, partial = middle+1, &Partial{Selector: page.Clean(prefix.String()), Total: set.Total}
		}
	}
	// The first way to loosen it that finds anything is the likeliest, and the later ones mostly repeat it.
	for _, variant := range segments[low].Variants() {
		set, err := s.findLoosely(ctx, variant.Selector, mostNearMisses)
		if err != nil {
			return nil, nil, err
		}
		if set.Total > 0 {
			hits := slices.Concat(set.visibleHits(), slices.DeleteFunc(set.Hits, func(h hit) bool { return h.Visible }))
			near, err := s.describeNear(ctx, variant, hits[:min(len(hits), mostNearMisses)], partial)
			return partial, near, err
		}
	}
	return partial, nil, nil
}

// findLoosely runs a selector that dowser made, for its first few matches or, with a limit of 0, their count.
// One that the browser refuses has no matches.
func (s searcher) findLoosely(ctx context.Context, sel *selector.Selector, limit int) (*matchSet, error) {
	set, err := s.find(ctx, sel, inpage.Search{Limit: limit, Explained: limit, Enough: limit, ToControls: limit > 0 && sel.FindsText()})
	if page.IsKind(err, page.InvalidSelector) {
		return &matchSet{}, nil
	}
	return set, err
}

func (s searcher) describeNear(ctx context.Context, variant selector.Variant, hits []hit, partial *Partial) ([]NearMiss, error) {
	near := make([]NearMiss, len(hits))
	for i, h := range hits {
		near[i] = NearMiss{Match: h.Match, Reason: page.Clean(h.difference(variant, partial))}
		if i >= nearMissesWithTry {
			continue
		}
		ranked, err := s.rank(ctx, h.doc, h.Node, 1)
		if err != nil && !page.IsKind(err, page.Stale) {
			return nil, err
		}
		if len(ranked) > 0 {
			near[i].Try = ranked[0].Selector
		}
	}
	return near, nil
}

// difference says how a near miss differs from what the selector asked for.
func (h *hit) difference(v selector.Variant, partial *Partial) string {
	switch v.Difference {
	case selector.InText, selector.InGeneratedName:
		return v.Compare(h.Seen)
	case selector.InRole:
		return h.roleDifference(v)
	case selector.InState:
		states := slices.DeleteFunc(h.States.Names(), func(name string) bool { return name == "off screen" })
		if len(states) == 0 {
			return "it is not in that state, or at that level"
		}
		return "its state differs: it is " + strings.Join(states, ", ")
	case selector.InVisibility:
		if h.Visible && h.Facts.AriaHiddenBy != "" {
			return "a role does not find it under aria-hidden on " + h.Facts.AriaHiddenBy
		}
		return "a role does not find hidden elements"
	case selector.InTag:
		return "another tag: it is " + h.Tag + ", not " + v.Wanted
	case selector.InAttribute:
		return "another attribute: that is its " + h.Seen
	case selector.InDialect:
		return "it has these words, but without text= they are read as CSS tags"
	}
	if h.frame != "" {
		return "the rest of the selector matches in frame " + h.frame + ", which only frameLocator() enters"
	}
	if partial == nil {
		return "the rest of the selector matches it"
	}
	return "the rest of the selector matches it, but not at that place from " + partial.Selector
}

func (h *hit) roleDifference(v selector.Variant) string {
	switch {
	case v.What != "role":
		return fmt.Sprintf("these words are the name of a %s, but not its %s", h.Role, v.What)
	case h.Role == v.Wanted:
		return "Playwright gives " + h.Tag + " another role or name than the list shows"
	case h.Role == "clickable" || h.Role == "text":
		return "another role: " + h.Tag + " has the text, but is no " + v.Wanted
	}
	return "another role: it is a " + h.Role + ", not a " + v.Wanted
}

// explainMiss makes the error for a selector that has been waited for in vain.
func (f *Finder) explainMiss(ctx context.Context, sel *selector.Selector) error {
	failure := notFound(sel)
	if _, cause := selector.FindMistake(sel.String()); cause != "" {
		failure = failure.Advise("%s", cause)
	}
	// If the page cannot give hints, the plain failure stands.
	if m, err := f.Match(ctx, sel); err == nil {
		if m.Partial != nil {
			failure = failure.Note("its start, %s, matches %d", m.Partial.Selector, m.Partial.Total)
		}
		if len(m.Near) > 0 {
			near := m.Near[0]
			failure = failure.Note("nearest is %s (%s)", near.Element, near.Reason)
			if near.Try != "" {
				failure = failure.Advise("try %s", near.Try)
			}
			return failure
		}
	}
	if sel.IsWords() {
		failure = failure.Advise("without text=, words are read as CSS tags")
	}
	return failure.Advise("%s shows what the page has", page.Step("list"))
}

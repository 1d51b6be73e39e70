package query

import (
	"cmp"
	"context"
	"strings"

	"dowser/session/inpage"
	"dowser/session/page"
	"dowser/session/selector"
)

// testedThroughFrames is how many matches in a frame are also tested against
// what lies over that frame. Each costs a call for every frame around it.
const testedThroughFrames = 20

// Match says what a selector hits as the page is now, and why it or another tool would fail.
func (f *Finder) Match(ctx context.Context, sel *selector.Selector) (*Matching, error) {
	m, err := f.matchOnce(ctx, sel)
	if page.IsKind(err, page.Stale) {
		return f.matchOnce(ctx, sel) // the page went on to another document under the search
	}
	return m, err
}

func (f *Finder) matchOnce(ctx context.Context, sel *selector.Selector) (*Matching, error) {
	s, set, err := f.find(ctx, sel, inpage.Search{Limit: MaxMatches, Explained: MaxMatches, VisibleAmong: mostTestedForVisible, ToControls: sel.FindsText()})
	if err != nil {
		return nil, err
	}
	if set.Total > mostTestedForVisible {
		set.Visible = set.Total
	}
	m := &Matching{Dialect: sel.Dialect, Total: set.Total, Visible: set.Visible, Matches: []Match{}}
	for _, h := range set.Hits[:min(len(set.Hits), MaxMatches)] {
		m.Matches = append(m.Matches, h.Match)
	}
	if m.Stops, err = s.stops(ctx, sel, set.Hits); err == nil && set.Total == 0 {
		m.Partial, m.Near, err = s.nearMisses(ctx, sel)
	}
	if err != nil {
		return nil, err
	}
	return m, nil
}

// addFrames corrects what a document says of its matches by the frames around it, which may hide or cover them.
func (m *matchSet) addFrames(ctx context.Context, d *Document) error {
	for ; d.Parent != nil; d = d.Parent {
		frame, err := d.Parent.ask(ctx, inpage.ExplainNode(d.Owner))
		if err != nil {
			return err
		}
		hidden := frame.Problem == inpage.Hidden || frame.Row == ""
		if hidden {
			m.Visible = 0
		}
		for i := range m.Hits {
			h := &m.Hits[i]
			if h.frame = cmp.Or(h.frame, frame.Tag); hidden {
				h.Visible, h.Facts.Point = false, nil
				h.Facts.Problem, h.Facts.By, h.Facts.BySelf, h.Facts.Rule = inpage.Hidden, frame.By, false, frame.Rule
			} else if h.Facts.Point != nil && i < testedThroughFrames {
				if err := h.passFrame(ctx, d); err != nil {
					return err
				}
			}
		}
	}
	return nil
}

// passFrame moves the match's point out of a document into the one around it, and notes what it meets there.
func (h *hit) passFrame(ctx context.Context, d *Document) error {
	opening, err := d.Parent.ask(ctx, inpage.AimThroughFrame(d.Owner, []page.Point{*h.Facts.Point}))
	switch h.Facts.Point = nil; {
	case opening == nil:
	case len(opening.Points) > 0:
		h.Facts.Point = &opening.Points[0]
	case opening.Problem == inpage.Covered && opening.Culprit != nil:
		h.Facts.Problem, h.Facts.By = inpage.Covered, opening.Culprit.Tag
	case opening.Problem == inpage.OutOfView:
		h.Facts.Problem = inpage.OutOfView
	}
	return err
}

// setVerdict puts the facts into words.
func (h *hit) setVerdict() {
	clauses := h.obstacles()
	h.Tag, h.Reachable = page.Clean(h.Facts.Tag), len(clauses) == 0
	switch {
	case h.Reachable && h.Facts.Problem == inpage.OutOfView:
		clauses = []string{"off screen: a click scrolls to it"}
		h.States |= page.Offscreen
	case h.Reachable:
		clauses = []string{"a click reaches it"}
	case h.Facts.Problem == inpage.Covered:
		h.States, h.Cover = h.States|page.Covered, page.Clean(h.Facts.By)
	}
	if h.Facts.Trigger != "" {
		clauses = append(clauses, "shown only on hover over "+h.doc.DecodeRow(h.Facts.Trigger).String())
	}
	if h.Facts.Shadow != "" {
		clauses = append(clauses, "in the "+h.Facts.Shadow+" shadow root of "+h.Facts.Host)
	}
	if h.frame != "" {
		clauses = append(clauses, "in frame "+h.frame)
	}
	h.Verdict = page.Defuse(strings.Join(clauses, "; "))
}

// obstacles lists what keeps dowser's click from an element.
func (h *hit) obstacles() (obstacles []string) {
	switch f := h.Facts; {
	case f.Problem == inpage.Hidden && f.BySelf:
		obstacles = []string{"hidden (" + f.Rule + ")"}
	case f.Problem == inpage.Hidden:
		obstacles = []string{"hidden by " + f.By + " (" + f.Rule + ")"}
	case f.Problem == inpage.Covered, f.Problem == inpage.Clipped:
		obstacles = []string{string(f.Problem) + " by " + f.By}
	case f.Problem == inpage.Inert:
		obstacles = []string{"made inert by " + f.By}
	case f.Problem == inpage.NoPointerEvents:
		obstacles = []string{"deaf to the pointer (pointer-events: none)"}
	case f.Problem == inpage.Outside:
		obstacles = []string{"placed outside the page, where no scroll reaches it"}
	}
	if h.Facts.Disabled {
		obstacles = append(obstacles, "disabled")
	}
	return obstacles
}

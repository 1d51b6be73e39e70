package query

import (
	"context"
	"strings"

	"dowser/session/inpage"
	"dowser/session/page"
	"dowser/session/selector"
)

// testedThroughFrames is how many matches in a frame are also tested against
// what lies over that frame. Each costs a call for every frame around it.
const testedThroughFrames = 20

// explained is a match with the facts behind its verdict.
type explained struct {
	Match
	hit   hit
	facts inpage.Explanation
	// frame describes the frame element around it, if there is one.
	frame string
}

// Match says what a selector hits as the page is now, and why it or another tool would fail.
func (f *Finder) Match(ctx context.Context, sel *selector.Selector) (*Matching, error) {
	m, err := f.matchOnce(ctx, sel)
	if page.IsKind(err, page.Stale) {
		return f.matchOnce(ctx, sel) // the page went on to another document under the search
	}
	return m, err
}

func (f *Finder) matchOnce(ctx context.Context, sel *selector.Selector) (*Matching, error) {
	s, set, err := f.find(ctx, sel, inpage.Search{Limit: MaxMatches, VisibleAmong: mostTestedForVisible, ToControls: sel.FindsText()})
	if err != nil {
		return nil, err
	}
	if set.Total > mostTestedForVisible {
		set.Visible = set.Total
	}
	matches, err := explainHits(ctx, set.Hits[:min(len(set.Hits), MaxMatches)], false)
	if err != nil {
		return nil, err
	}
	m := &Matching{Dialect: sel.Dialect, Total: set.Total, Visible: set.Visible, Matches: make([]Match, len(matches))}
	for i := range matches {
		m.Matches[i] = matches[i].Match
	}
	if m.Stops, err = s.stops(ctx, sel, matches); err == nil && set.Total == 0 {
		m.Partial, m.Near, err = s.nearMisses(ctx, sel)
	}
	if err != nil {
		return nil, err
	}
	return m, nil
}

// explainHits gives a verdict on each hit that is still in the page.
func explainHits(ctx context.Context, hits []hit, forTools bool) ([]explained, error) {
	return byDocument(hits, func(d *Document, own []hit, nodes []int32) (all []explained, err error) {
		facts, err := d.explain(ctx, nodes, forTools)
		if err != nil {
			return nil, err
		}
		frame, err := d.frameFacts(ctx)
		if err != nil {
			return nil, err
		}
		for i, h := range own {
			if facts[i].Row == "" {
				continue
			}
			x := explained{Element: h.element(facts[i].Row), hit: h, facts: facts[i], frame: frame.Tag}
			if err := x.setVerdict(ctx, i < testedThroughFrames); err != nil {
				return nil, err
			}
			all = append(all, x)
		}
		return all, nil
	})
}

// explain returns the facts of each node, safe to print.
func (d *Document) explain(ctx context.Context, nodes []int32, forTools bool) ([]inpage.Explanation, error) {
	facts, err := d.ask(ctx, inpage.ExplainNodes(nodes, forTools))
	for i := range facts {
		f := &facts[i]
		for _, text := range []*string{&f.Tag, &f.By, &f.Rule, &f.Host, &f.AriaHiddenBy, &f.CentreCover} {
			*text = page.Clean(*text)
		}
	}
	return facts, err
}

// frameFacts returns the facts of a document's frame element; they are empty for the top document.
func (d *Document) frameFacts(ctx context.Context) (inpage.Explanation, error) {
	if d.Parent == nil {
		return inpage.Explanation{}, nil
	}
	facts, err := d.Parent.explain(ctx, []int32{d.Owner}, false)
	if err != nil {
		return inpage.Explanation{}, err
	}
	return facts[0], nil
}

// setVerdict puts the facts into words, with those of the frames around the match.
func (x *explained) setVerdict(ctx context.Context, throughFrames bool) error {
	if frame := x.hit.hiddenFrame; frame != nil {
		x.facts.Problem, x.facts.By, x.facts.BySelf, x.facts.Rule = inpage.Hidden, frame.By, false, frame.Rule
	} else if x.facts.Point != nil && throughFrames {
		if err := x.passFrames(ctx); err != nil {
			return err
		}
	}
	clauses := x.obstacles()
	x.Tag, x.Reachable = x.facts.Tag, len(clauses) == 0
	switch {
	case x.Reachable && x.facts.Problem == inpage.OutOfView:
		clauses = []string{"off screen: a click scrolls to it"}
		x.States |= page.Offscreen
	case x.Reachable:
		clauses = []string{"a click reaches it"}
	case x.facts.Problem == inpage.Covered:
		x.States, x.Cover = x.States|page.Covered, x.facts.By
	}
	if x.facts.Trigger != "" {
		clauses = append(clauses, "shown only on hover over "+x.hit.doc.DecodeRow(x.facts.Trigger).String())
	}
	if x.facts.Shadow != "" {
		clauses = append(clauses, "in the "+x.facts.Shadow+" shadow root of "+x.facts.Host)
	}
	if x.frame != "" {
		clauses = append(clauses, "in frame "+x.frame)
	}
	x.Verdict = strings.Join(clauses, "; ")
	return nil
}

// passFrames follows the match's point out through its frames, and notes what it meets.
func (x *explained) passFrames(ctx context.Context) error {
	points := []page.Point{*x.facts.Point}
	for d := x.hit.doc; d.Parent != nil && len(points) > 0; d = d.Parent {
		opening, err := d.Parent.ask(ctx, inpage.AimThroughFrame(d.Owner, points))
		if opening == nil {
			return err
		}
		if points = opening.Points; opening.Problem == inpage.Covered && opening.Culprit != nil {
			x.facts.Problem, x.facts.By = inpage.Covered, page.Clean(opening.Culprit.Tag)
		} else if opening.Problem == inpage.OutOfView {
			x.facts.Problem = inpage.OutOfView
		}
	}
	return nil
}

// obstacles lists what keeps dowser's click from an element.
func (x *explained) obstacles() (obstacles []string) {
	switch f := x.facts; {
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
	if x.facts.Disabled {
		obstacles = append(obstacles, "disabled")
	}
	return obstacles
}

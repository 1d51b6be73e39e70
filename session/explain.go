package session

import (
	"context"
	"errors"
	"slices"
	"strings"

	"dowser/session/page"
	"dowser/session/selector"
)

// testedThroughFrames is how many matches in a frame are also tested against
// what lies over that frame. Each costs a call for every frame around it.
const testedThroughFrames = 20

// matchFacts is what inpage/explain.js says of an element.
type matchFacts struct {
	Tag string `json:"tag"`
	// Problem is "" for an element that can be pressed as it stands. By is to blame for any other.
	Problem string `json:"problem"`
	By      string `json:"by"`
	BySelf  bool   `json:"bySelf"`
	// Rule says how a hidden element is hidden.
	Rule     string      `json:"rule"`
	Point    *page.Point `json:"point"`
	Disabled bool        `json:"disabled"`
	// Trigger is the encoded row of what must be hovered to show it.
	Trigger string `json:"trigger"`
	// Shadow is "open" or "closed" inside a shadow root, and Host is that root's.
	Shadow    string `json:"shadow"`
	Host      string `json:"host"`
	AriaHider string `json:"ariaHider"`

	Boxless     bool   `json:"boxless"`
	Transparent bool   `json:"transparent"`
	CentreCover string `json:"centreCover"`
}

// explained is a match with the facts behind its verdict.
type explained struct {
	Match
	hit   hit
	facts matchFacts
	// frame describes the frame element around it, if there is one.
	frame string
}

// Match says what a selector hits as the page is now, and why it or another tool would fail.
func (t *Finder) Match(ctx context.Context, sel *selector.Selector) (*Matching, error) {
	m, err := t.matchOnce(ctx, sel)
	if errors.Is(err, errGone) {
		return t.matchOnce(ctx, sel) // the page went on to another document under the search
	}
	return m, err
}

func (t *Finder) matchOnce(ctx context.Context, sel *selector.Selector) (*Matching, error) {
	f, err := t.finder(ctx)
	if err != nil {
		return nil, err
	}
	set, err := f.findCounted(ctx, sel)
	if err != nil {
		return nil, err
	}
	matches, err := explainHits(ctx, set.Hits[:min(len(set.Hits), MaxMatches)], false)
	if err != nil {
		return nil, err
	}
	m := &Matching{Dialect: sel.Dialect, Total: set.Total, Visible: set.Visible, Matches: make([]Match, len(matches))}
	for i := range matches {
		m.Matches[i] = matches[i].Match
	}
	if m.Stops, err = f.stops(ctx, sel, matches); err == nil && set.Total == 0 {
		m.Partial, m.Near, err = f.nearMisses(ctx, sel)
	}
	if err != nil {
		return nil, err
	}
	return m, nil
}

// findCounted finds a selector's first matches, and counts the visible ones unless there are too many matches.
func (f finder) findCounted(ctx context.Context, sel *selector.Selector) (*matchSet, error) {
	request := searchRequest{Limit: MaxMatches, ToControls: sel.FindsText()}
	set, err := f.find(ctx, sel, request)
	switch {
	case err != nil || set.Total <= MaxMatches:
		return set, err
	case set.Total > maxCensus:
		set.Visible = set.Total
		return set, nil
	}
	request.Census = true
	return f.find(ctx, sel, request)
}

// explainHits gives a verdict on each hit that is still in the page.
func explainHits(ctx context.Context, hits []hit, forTools bool) ([]explained, error) {
	return byWorld(hits, func(w *world, run []hit, ids []int32) ([]explained, error) {
		rows, err := elementsOf(ctx, run)
		if err != nil {
			return nil, err
		}
		facts, err := w.explain(ctx, ids, forTools)
		if err != nil {
			return nil, err
		}
		frame, err := w.frameFacts(ctx)
		if err != nil {
			return nil, err
		}
		all := make([]explained, len(rows))
		for n, row := range rows {
			i := slices.Index(ids, row.Ref.Node)
			all[n] = explained{Element: row, hit: run[i], facts: facts[i], frame: frame.Tag}
			if err := all[n].judge(ctx, n < testedThroughFrames); err != nil {
				return nil, err
			}
		}
		return all, nil
	})
}

// explain returns the facts of each node; they are empty for one that has left the page.
func (w *world) explain(ctx context.Context, ids []int32, forTools bool) ([]matchFacts, error) {
	var facts []matchFacts
	if err := w.call(ctx, &facts, "explainNodes", ids, forTools); err != nil {
		return nil, err
	}
	for i := range facts {
		f := &facts[i]
		for _, text := range []*string{&f.Tag, &f.By, &f.Rule, &f.Host, &f.AriaHider, &f.CentreCover} {
			*text = page.Clean(*text)
		}
	}
	return facts, nil
}

// frameFacts returns the facts of a document's frame element; they are empty for the top document.
func (w *world) frameFacts(ctx context.Context) (matchFacts, error) {
	if w.parent == nil {
		return matchFacts{}, nil
	}
	facts, err := w.parent.explain(ctx, []int32{w.owner}, false)
	if err != nil {
		return matchFacts{}, err
	}
	return facts[0], nil
}

// judge sets the verdict.
func (x *explained) judge(ctx context.Context, throughFrames bool) error {
	if hider := x.hit.frameHidden; hider != nil {
		frame, err := hider.frameFacts(ctx)
		if err != nil {
			return err
		}
		x.facts.Problem, x.facts.By, x.facts.BySelf, x.facts.Rule = "hidden", frame.By, false, frame.Rule
	} else if x.facts.Point != nil && throughFrames {
		if err := x.passFrames(ctx); err != nil {
			return err
		}
	}
	obstacles := x.facts.obstacles()
	x.Tag, x.Reachable = x.facts.Tag, len(obstacles) == 0
	switch {
	case x.Reachable && x.facts.Problem == "off screen":
		obstacles = []string{"off screen: a click scrolls to it"}
		x.States |= page.Offscreen
	case x.Reachable:
		obstacles = []string{"a click reaches it"}
	case x.facts.Problem == "covered":
		x.States, x.Cover = x.States|page.Covered, x.facts.By
	}
	if x.facts.Trigger != "" {
		trigger := x.hit.world.decodeRow(x.facts.Trigger).Element
		trigger.Index = page.Unlisted
		obstacles = append(obstacles, "shown only on hover over "+trigger.String())
	}
	x.Verdict = strings.Join(append(obstacles, x.whereabouts()...), "; ")
	return nil
}

// passFrames follows the match's point out through its frames, and notes what it meets.
func (x *explained) passFrames(ctx context.Context) error {
	points := []page.Point{*x.facts.Point}
	for w := x.hit.world; w.parent != nil && len(points) > 0; w = w.parent {
		var reply struct {
			Points  []page.Point
			Problem string
			Culprit struct{ Tag string }
		}
		if err := w.parent.call(ctx, &reply, "aimThroughFrame", w.owner, points); err != nil {
			return err
		}
		switch points = reply.Points; reply.Problem {
		case "covered":
			x.facts.Problem, x.facts.By = "covered", page.Clean(reply.Culprit.Tag)
		case "out of view":
			x.facts.Problem = "off screen"
		}
	}
	return nil
}

// obstacles lists what keeps dowser's click from an element.
func (f *matchFacts) obstacles() []string {
	var obstacles []string
	switch f.Problem {
	case "hidden":
		obstacles = append(obstacles, f.hiding())
	case "covered", "clipped":
		obstacles = append(obstacles, f.Problem+" by "+f.By)
	case "inert":
		obstacles = append(obstacles, "made inert by "+f.By)
	case "no pointer events":
		obstacles = append(obstacles, "deaf to the pointer (pointer-events: none)")
	case "outside":
		obstacles = append(obstacles, "placed outside the page, where no scroll reaches it")
	}
	if f.Disabled {
		obstacles = append(obstacles, "disabled")
	}
	return obstacles
}

func (f *matchFacts) hiding() string {
	if f.BySelf {
		return "hidden (" + f.Rule + ")"
	}
	return "hidden by " + f.By + " (" + f.Rule + ")"
}

func (x *explained) whereabouts() []string {
	var places []string
	if x.facts.Shadow != "" {
		places = append(places, "in the "+x.facts.Shadow+" shadow root of "+x.facts.Host)
	}
	if x.frame != "" {
		places = append(places, "in frame "+x.frame)
	}
	return places
}

package session

import (
	"context"
	"slices"

	"dowser/session/page"
)

// byOrder is the least Reach of a row that no text tells from its twins, as in inpage/rows.js.
const byOrder = 65534

// aiming says what an element is being aimed at for.
type aiming struct {
	// guard is the event that the page checks when it comes: "press", "grip" (a drag's press), "move", or none.
	guard string
	// enabled refuses a disabled element.
	enabled bool
	// throughControls accepts a point on a control inside the element, if there is no other.
	throughControls bool
	// force takes the element's centre, whatever is over it.
	force bool
}

// aimAnswer is what inpage/aim.js makes of one attempt.
type aimAnswer struct {
	Row string
	// Contexts are the texts around it, or nil if its row was not told by one.
	Contexts []string
	Points   []page.Point
	Problem  string
	// ByPointer is set for a cover that may only be there because of where the pointer is.
	ByPointer bool
	Culprit   *struct{ Tag, Row string }
}

// aimer aims at one element, over as many attempts as that takes.
type aimer struct {
	tab     *Tab
	element page.Element
	aiming
	// scrolledFor is the obstacle that scrolling was last tried against.
	scrolledFor string
	// scrolled is set from a scroll of dowser's own until the element has been looked for anew.
	scrolled bool
	// hovered is set once the pointer has been moved onto the element. Until then
	// each attempt checks it against its row; afterwards that would be wrong, as a
	// hover may rightly change a label.
	hovered bool
	// steppedAside is set once the pointer has been moved off what it was hovering, and retraced once it has been back.
	steppedAside, retraced bool
	// culprit is what a forced press will hit instead of the element.
	culprit page.Phrase
}

// look asks the page about an element, and fails if it is no longer what its row showed.
func (t *Mouse) look(ctx context.Context, e page.Element, how aiming) (*world, *aimAnswer, error) {
	w, answer, err := t.glance(ctx, e, how)
	if err != nil {
		return nil, nil, err
	}
	return w, answer, answer.staleness(w, e)
}

func (t *Mouse) glance(ctx context.Context, e page.Element, how aiming) (*world, *aimAnswer, error) {
	w, err := t.worldOf(e.Ref)
	answer := &aimAnswer{}
	if err == nil {
		count := 1
		if w.parent != nil {
			count = 9 // the documents around it may cover some
		}
		err = w.call(ctx, answer, "aim", map[string]any{
			"node": e.Ref.Node, "kind": e.Kind, "reach": e.Reach, "hasContext": e.Identity() != "", "count": count,
			"guard": how.guard, "throughControls": how.throughControls, "force": how.force,
		})
	}
	if err != nil || answer.Problem == "gone" {
		return nil, nil, orGone(err, e)
	}
	return w, answer, nil
}

// staleness compares an element with the row that showed it. Lists recycle their nodes.
func (a *aimAnswer) staleness(w *world, shown page.Element) error {
	now := w.decodeRow(a.Row).Element
	if now.States.Has(page.Hidden) {
		return nil // what is hidden has no name to compare, and takes no input
	}
	for i := range a.Contexts {
		a.Contexts[i] = page.Defuse(a.Contexts[i])
	}
	shown.Context = shown.Identity()
	if now.Context = shown.Context; a.Contexts != nil && !slices.Contains(a.Contexts, shown.Context) {
		now.Context = ""
		if len(a.Contexts) > 0 {
			now.Context = a.Contexts[0]
		}
	}
	if now.Role == shown.Role && now.Name == shown.Name && now.Context == shown.Context {
		return nil
	}
	return page.Errorf(page.Stale, "%s has become %s", shown, now).Advise("choose again from the new list")
}

// point makes one attempt to find where the element can be reached, in the tab's viewport, scrolling if it must.
func (a *aimer) point(ctx context.Context) (page.Point, error) {
	for scrolls := 0; ; scrolls++ {
		w, answer, err := a.tab.Mouse.glance(ctx, a.element, a.aiming)
		if err == nil && !a.hovered {
			err = answer.staleness(w, a.element)
		}
		if page.IsKind(err, page.Stale) && a.scrolled && a.findRedrawn(ctx) {
			return a.point(ctx)
		}
		if err != nil {
			return page.Point{}, err
		}
		if a.enabled && !a.force && answer.Problem != "hidden" && w.decodeRow(answer.Row).States.Has(page.Disabled) {
			return page.Point{}, errDisabled(a.element)
		}
		a.culprit = answer.culprit(w)
		at, answer, err := a.throughFrames(ctx, w, answer)
		if err != nil {
			return page.Point{}, orGone(err, a.element)
		}
		if len(answer.Points) > 0 {
			return answer.Points[0], nil
		}
		failure := answer.failure(at, a.element)
		if answer.ByPointer && !a.steppedAside {
			a.steppedAside = true
			if err := a.tab.Mouse.stepAside(ctx); err != nil {
				return page.Point{}, orGone(err, a.element)
			}
			return a.point(ctx)
		}
		if again, err := a.scroll(ctx, w, answer, failure.Error(), scrolls); err != nil {
			return page.Point{}, orGone(err, a.element)
		} else if !again {
			return page.Point{}, failure
		}
	}
}

// findRedrawn looks for the element in a list that has drawn its rows anew, or reused them, because dowser scrolled
// it. It reports whether exactly one row now reads as the chosen one did.
func (a *aimer) findRedrawn(ctx context.Context) bool {
	a.scrolled = false
	if a.tab.Mouse.catchBreath(ctx) != nil {
		return false
	}
	shown := a.element
	same := slices.DeleteFunc(slices.Clone(a.tab.Reader.List(ctx, shown.Kind != page.Control).Elements), func(e page.Element) bool {
		if e.Ref.Doc != shown.Ref.Doc || e.Kind != shown.Kind || e.Role != shown.Role || e.Name != shown.Name {
			return true
		}
		if shown.Reach >= byOrder || e.Reach >= byOrder {
			return true // a place among twins is no longer the same place
		}
		e.Context, e.Item = shown.Context, shown.Item
		_, _, err := a.tab.Mouse.look(ctx, e, aiming{throughControls: true})
		return err != nil
	})
	if len(same) != 1 {
		return false
	}
	a.element.Ref, a.element.Reach = same[0].Ref, same[0].Reach
	return true
}

func errDisabled(e page.Element) error {
	return e.Errorf(page.IsDisabled, "is disabled").
		Advise("do what the page needs first, such as filling in its form")
}

// throughFrames maps an answer's points out through the documents around w. It
// returns the answer of the outermost, or of the one that is in the way.
func (a *aimer) throughFrames(ctx context.Context, w *world, answer *aimAnswer) (*world, *aimAnswer, error) {
	if a.force && len(answer.Points) > 0 {
		points, err := w.pointsToTab(ctx, answer.Points)
		if err != nil {
			return nil, nil, err
		}
		unforced := *a
		unforced.force = false
		at, outer, err := unforced.throughFrames(ctx, w, answer)
		if err == nil && outer.Problem == "covered" {
			a.culprit, outer = outer.culprit(at), &aimAnswer{Points: points}
		}
		return at, outer, err
	}
	for ; w.parent != nil && len(answer.Points) > 0; w = w.parent {
		outer := &aimAnswer{}
		if err := w.parent.call(ctx, outer, "aimThroughFrame", w.owner, answer.Points); err != nil {
			return nil, nil, err
		}
		if answer = outer; answer.Problem == "gone" {
			return nil, nil, errGone
		}
	}
	return w, answer, nil
}

// scroll tries to get the element out from where it cannot be reached, and reports whether to look again.
func (a *aimer) scroll(ctx context.Context, w *world, answer *aimAnswer, obstacle string, scrolls int) (bool, error) {
	const alignments = 4 // as in inpage/aim.js
	t, node := a.tab, a.element.Ref.Node
	trail := t.s.locked(func() []page.Element { return t.trail })
	switch {
	case answer.Problem == "hidden" && (scrolls > 0 || a.steppedAside) && !a.retraced && len(trail) > 0:
		a.retraced = true
		return true, t.Mouse.retrace(ctx, trail) // the scroll, or the step aside, closed the hover menu that it is in
	case !slices.Contains([]string{"out of view", "covered", "clipped"}, answer.Problem):
		return false, nil
	case scrolls == 0 && obstacle == a.scrolledFor, scrolls > alignments, scrolls > 0 && w.parent == nil:
		a.scrolledFor = obstacle
		return false, nil
	}
	t.report(ctx, page.PhaseScroll, "")
	a.scrolled = true
	t.noteRedrawn()
	if scrolls > 0 {
		return true, w.call(ctx, nil, "align", node, scrolls-1)
	}
	if len(trail) > 0 {
		var stones []page.Point
		err := w.call(ctx, &stones, "steppingStones", node)
		if err == nil && len(stones) > 0 {
			if stones, err = w.pointsToTab(ctx, stones); err == nil {
				err = t.Mouse.moveTo(ctx, stones[0], released)
			}
		}
		if err != nil {
			return false, err
		}
	}
	return true, w.call(ctx, nil, "reveal", node, len(trail) > 0)
}

// catchBreath waits, in the middle of an action, for what it has caused so far.
func (t *Mouse) catchBreath(ctx context.Context) error {
	_, err := t.s.rest(ctx, t.s.locked(func() *action { return t.s.action }))
	return err
}

// culprit names the element to blame, if there is one.
func (a *aimAnswer) culprit(w *world) page.Phrase {
	if a.Culprit == nil {
		return page.Phrase{}
	}
	culprit, tag := w.decodeRow(a.Culprit.Row).Element, page.Clean(a.Culprit.Tag)
	if culprit.Kind == page.Container && culprit.Name == "" {
		return page.Phrasef("%s", tag)
	}
	culprit.Context = ""
	return page.Phrasef("%s (%s)", tag, culprit)
}

// failure words why an element cannot be reached. w is the world that gave the answer.
func (a *aimAnswer) failure(w *world, e page.Element) error {
	culprit := a.culprit(w)
	var err *page.Error
	switch a.Problem {
	case "covered":
		err = e.Errorf(page.Intercepted, "is covered by %s", culprit).
			Advise("close or move that first").Or("press there anyway with %s", page.Step("click --force"))
	case "inert":
		err = e.Errorf(page.Intercepted, "takes no input while %s is inert", culprit).
			Advise("close what is open over it first")
	case "no pointer events":
		err = e.Errorf(page.Intercepted, "has pointer-events: none, so a press would go to what is behind it").
			Advise("the page may mean it to be disabled")
	case "hidden":
		err = e.Errorf(page.NotVisible, "is hidden").Advise("open the menu or section that it is in first")
		if !culprit.IsZero() {
			err = e.Errorf(page.NotVisible, "shows only while %s is hovered", culprit).Advise("use %s", page.Step("hover-click"))
		}
	case "moving":
		err = e.Errorf(page.NotVisible, "keeps moving").Advise("wait for its animation to end")
	case "no size":
		err = e.Errorf(page.NotVisible, "has no size, so there is nowhere to press").
			Advise("try what it labels or wraps")
	case "clipped":
		err = e.Errorf(page.NotVisible, "is clipped away or lies behind %s", culprit).
			Advise("open or expand what it is in first")
	default:
		err = e.Errorf(page.NotVisible, "is out of view, and no scrolling brings it in").
			Advise("open the panel that it is in first")
	}
	return err
}

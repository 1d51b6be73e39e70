package session

import (
	"cmp"
	"context"
	"slices"

	"dowser/session/inpage"
	"dowser/session/page"
)

const (
	// mostAlignments is how many scroll positions are tried, to get an element out from under the page around its frame.
	mostAlignments = 4
	// pointsInAFrame is how many points of an element in a frame are tried: the documents around it may cover some.
	pointsInAFrame = 9
)

// aimer aims at one element, over as many attempts as that takes. It belongs to one action's goroutine.
type aimer struct {
	inpage.Aiming

	mouse   *Mouse
	element page.Element
	// needsEnabled refuses a disabled element.
	needsEnabled bool
	// mayDiffer is set once the element need no longer read as its row did: a hover may rightly change a label.
	mayDiffer bool
	// scrolled is set from a scroll of dowser's own until the element has been looked for anew.
	scrolled bool
	// scrolledFor is the obstacle that scrolling was last tried against.
	scrolledFor string
	// movedAway is set once the pointer has been moved off what it was hovering, and reopened once it has been back.
	movedAway, reopened bool
	// problem is the last attempt's, and culprit what a forced press will hit instead of the element.
	problem inpage.Problem
	culprit page.Phrase
}

// aimAt returns an aimer for which any part of an element will do, also a control inside it.
func (m *Mouse) aimAt(e page.Element) *aimer {
	return &aimer{mouse: m, element: e, ThroughControls: true}
}

// locate asks the page where the element is, without scrolling, and fails if it is no longer what its row showed.
func (a *aimer) locate(ctx context.Context) (*world, *inpage.Aimed, error) {
	w, err := a.mouse.tab.worldOf(a.element.Ref)
	if err != nil {
		return nil, nil, orGone(err, a.element)
	}
	count := 1
	if w.parent != nil {
		count = pointsInAFrame
	}
	answer, err := w.ask(ctx, inpage.Aim(a.element, a.Aiming, count))
	if err != nil || answer == nil {
		return nil, nil, orGone(err, a.element)
	}
	if !a.mayDiffer {
		err = checkRow(a.element, w.decodeRow(answer.Row).Element, answer.Contexts)
	}
	return w, answer, err
}

// checkRow compares an element with the row that showed it, since lists reuse their nodes for other rows.
func checkRow(shown, now page.Element, contexts []string) error {
	if now.States.Has(page.Hidden) {
		return nil // what is hidden has no name to compare, and takes no input
	}
	for i := range contexts {
		contexts[i] = page.Defuse(contexts[i])
	}
	shown.Context = shown.Identity()
	now.Context = shown.Context
	if contexts != nil && !slices.Contains(contexts, shown.Context) {
		now.Context = append(contexts, "")[0] // the first, if there is any
	}
	if now.Role == shown.Role && now.Name == shown.Name && now.Context == shown.Context {
		return nil
	}
	return page.Errorf(page.Stale, "%s has become %s", shown, now).Advise("choose again from the new list")
}

// point makes one attempt to find where the element can be reached, in the tab's viewport, scrolling if it must.
func (a *aimer) point(ctx context.Context) (page.Point, error) {
	for scrolls := 0; ; scrolls++ {
		w, answer, err := a.locate(ctx)
		if page.IsKind(err, page.Stale) && a.scrolled && a.findRedrawn(ctx) {
			return a.point(ctx)
		}
		if err != nil {
			return page.Point{}, err
		}
		if a.needsEnabled && answer.Problem != inpage.Hidden && w.decodeRow(answer.Row).States.Has(page.Disabled) {
			return page.Point{}, errDisabled(a.element)
		}
		a.problem, a.culprit = answer.Problem, nameCulprit(w, answer.Culprit, answer.Pseudo)
		at, outer, err := throughFrames(ctx, w, &answer.Opening)
		if err == nil && a.Force && outer.Problem == inpage.Covered {
			a.culprit = nameCulprit(at, outer.Culprit, "")
			outer.Points, err = w.pointsToTab(ctx, answer.Points)
		}
		if err != nil {
			return page.Point{}, orGone(err, a.element)
		}
		if len(outer.Points) > 0 {
			return outer.Points[0], nil
		}
		if outer.ByPointer && !a.movedAway {
			a.movedAway = true
			if err := a.mouse.moveAway(ctx); err != nil {
				return page.Point{}, orGone(err, a.element)
			}
			return a.point(ctx)
		}
		failure := errUnreachable(at, outer, a.element)
		if again, err := a.scroll(ctx, w, outer.Problem, failure.Error(), scrolls); err != nil {
			return page.Point{}, orGone(err, a.element)
		} else if !again {
			return page.Point{}, failure
		}
	}
}

// approach is point, and then shows the pointer on its way there.
func (a *aimer) approach(ctx context.Context) (page.Point, error) {
	at, err := a.point(ctx)
	if err != nil {
		return at, err
	}
	return at, a.mouse.glide(ctx, at)
}

// findRedrawn looks for the element in a list that has drawn its rows anew, or reused them, because dowser scrolled
// it. It reports whether exactly one row now reads as the chosen one did.
func (a *aimer) findRedrawn(ctx context.Context) bool {
	a.scrolled = false
	if a.mouse.settle(ctx) != nil {
		return false
	}
	shown := a.element
	same := slices.DeleteFunc(slices.Clone(a.mouse.tab.Reader.List(ctx, shown.Kind != page.Control).Elements), func(e page.Element) bool {
		if e.Ref.Doc != shown.Ref.Doc || e.Kind != shown.Kind || e.Role != shown.Role || e.Name != shown.Name {
			return true
		}
		if shown.Reach >= page.ByOrder || e.Reach >= page.ByOrder {
			return true // "the third such row" is another row after a scroll
		}
		e.Context, e.Item = shown.Context, shown.Item
		_, _, err := a.mouse.aimAt(e).locate(ctx)
		return err != nil
	})
	if len(same) != 1 {
		return false
	}
	a.element.Ref, a.element.Reach = same[0].Ref, same[0].Reach
	return true
}

// throughFrames maps an opening's points out through the documents around w. It
// returns the answer of the outermost, or of the one that is in the way.
func throughFrames(ctx context.Context, w *world, opening *inpage.Opening) (_ *world, _ *inpage.Opening, err error) {
	for ; w.parent != nil && len(opening.Points) > 0; w = w.parent {
		if opening, err = w.parent.ask(ctx, inpage.AimThroughFrame(w.owner, opening.Points)); opening == nil {
			return nil, nil, cmp.Or(err, error(errGone))
		}
	}
	return w, opening, nil
}

// scroll tries to get the element out from where it cannot be reached, and reports whether to look again.
func (a *aimer) scroll(ctx context.Context, w *world, problem inpage.Problem, obstacle string, scrolls int) (bool, error) {
	m, node := a.mouse, a.element.Ref.Node
	inMenu := len(m.hovers()) > 0
	switch {
	case problem == inpage.Hidden && (scrolls > 0 || a.movedAway) && !a.reopened && inMenu:
		a.reopened = true
		return true, m.reopenMenus(ctx) // the scroll, or the pointer's leaving, closed the hover menu that it is in
	case problem != inpage.OutOfView && problem != inpage.Covered && problem != inpage.Clipped:
		return false, nil
	case scrolls == 0 && obstacle == a.scrolledFor, scrolls > mostAlignments, scrolls > 0 && w.parent == nil:
		a.scrolledFor = obstacle
		return false, nil
	}
	m.tab.report(ctx, page.PhaseScroll, "")
	a.scrolled = true
	m.tab.noteRedrawn()
	if scrolls > 0 {
		_, err := w.ask(ctx, inpage.Align(node, scrolls-1))
		return true, err
	}
	return true, w.run(ctx, inpage.Reveal(node, inMenu))
}

// nameCulprit words the element to blame, if there is one.
func nameCulprit(w *world, c *inpage.Culprit, pseudo string) page.Phrase {
	if c == nil {
		return page.Phrase{}
	}
	culprit, tag := w.decodeRow(c.Row).Element, page.Clean(c.Tag+pseudo)
	if culprit.Kind == page.Container && culprit.Name == "" {
		return page.Phrasef("%s", tag)
	}
	culprit.Context = ""
	return page.Phrasef("%s (%s)", tag, culprit)
}

func errDisabled(e page.Element) error {
	return e.Errorf(page.IsDisabled, "is disabled").Advise("do what the page needs first, such as filling in its form")
}

// errUnreachable words why an element has no opening. w is the world that said so.
func errUnreachable(w *world, opening *inpage.Opening, e page.Element) error {
	culprit := nameCulprit(w, opening.Culprit, opening.Pseudo)
	switch opening.Problem {
	case inpage.Covered:
		return e.Errorf(page.Intercepted, "is covered by %s", culprit).
			Advise("close or move that first").Or("press there anyway with %s", page.Step("click --force"))
	case inpage.Inert:
		return e.Errorf(page.Intercepted, "takes no input while %s is inert", culprit).Advise("close what is open over it first")
	case inpage.NoPointerEvents:
		return e.Errorf(page.Intercepted, "has pointer-events: none, so a press would go to what is behind it").
			Note("the page may mean it to be disabled")
	case inpage.Hidden:
		if !culprit.IsZero() {
			return e.Errorf(page.NotVisible, "shows only while %s is hovered", culprit).Advise("use %s", page.Step("hover-click"))
		}
		return e.Errorf(page.NotVisible, "is hidden").Advise("open the menu or section that it is in first")
	case inpage.Moving:
		return e.Errorf(page.NotVisible, "keeps moving").Advise("wait for its animation to end")
	case inpage.NoSize:
		return e.Errorf(page.NotVisible, "has no size, so there is nowhere to press").Advise("try what it labels or wraps")
	case inpage.Clipped:
		return e.Errorf(page.NotVisible, "is clipped away or lies behind %s", culprit).Advise("open or expand what it is in first")
	default:
		return e.Errorf(page.NotVisible, "is out of view, and no scrolling brings it in").Advise("open the panel that it is in first")
	}
}

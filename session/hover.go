package session

import (
	"context"
	"slices"

	"dowser/session/page"
)

// longestTrail is how many levels of hover menu are remembered.
const longestTrail = 8

// Hover moves the pointer onto an element, where it stays.
func (t *Mouse) Hover(ctx context.Context, e page.Element) error {
	if _, err := t.begin(ctx); err != nil {
		return err
	}
	return t.hover(ctx, e)
}

func (t *Mouse) hover(ctx context.Context, e page.Element) error {
	act := t.s.locked(func() *action { return t.s.action })
	a := &aimer{tab: t.Tab, element: e, guard: "move", throughControls: true}
	err := t.Retry(ctx, func(ctx context.Context) error {
		t.s.update(func() { act.guard = guardReport{} })
		at, err := a.point(ctx)
		if err == nil {
			err = t.glide(ctx, at)
		}
		if err != nil {
			return err
		}
		if err := t.moveTo(ctx, at, released); err != nil {
			return delivered(err)
		}
		a.hovered = true
		if report, err := t.verdict(ctx, act, a); err != nil {
			return err
		} else if report.reached {
			return t.nudge(ctx, a.element, at)
		}
		return e.Errorf(page.Intercepted, "moves away, or is covered, as soon as the pointer comes")
	})
	if err == nil {
		t.s.update(func() {
			trail := slices.DeleteFunc(slices.Clone(t.trail), func(old page.Element) bool { return old.Ref == e.Ref })
			trail = append(trail, a.element)
			t.trail = trail[max(0, len(trail)-longestTrail):]
		})
	}
	return err
}

// nudge moves the pointer by a pixel, if the page listens for that: some take a pointer that has not moved for a scroll under it.
func (t *Mouse) nudge(ctx context.Context, e page.Element, at page.Point) error {
	var wanted bool
	w, err := t.worldOf(e.Ref)
	if err == nil {
		err = w.call(ctx, &wanted, "wantsNudge")
	}
	if err == nil && wanted {
		err = t.moveTo(ctx, page.Point{X: at.X + 1, Y: at.Y}, released)
	}
	return delivered(err)
}

// stepAside takes the pointer to where it hovers nothing, so that what it was keeping open can close.
func (t *Mouse) stepAside(ctx context.Context) error {
	var at page.Point
	top, err := t.topWorld(ctx)
	if err == nil {
		err = top.call(ctx, &at, "restingPoint")
	}
	if err == nil {
		err = t.moveTo(ctx, at, released)
	}
	return err
}

// retrace hovers again what was hovered on the way into a menu.
func (t *Mouse) retrace(ctx context.Context, trail []page.Element) error {
	t.s.update(func() { t.trail = nil })
	defer t.s.update(func() { t.trail = trail })
	if err := t.stepAside(ctx); err != nil {
		return err
	}
	for _, e := range trail {
		a := aimer{tab: t.Tab, element: e, hovered: true, throughControls: true}
		at, err := a.point(ctx)
		if err != nil {
			continue // it may be no part of this menu
		}
		if err := t.moveTo(ctx, at, released); err != nil {
			return err
		}
		if err := t.catchBreath(ctx); err != nil {
			return err
		}
	}
	return nil
}

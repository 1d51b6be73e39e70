package session

import (
	"context"
	"slices"

	"dowser/session/inpage"
	"dowser/session/page"
)

// mostHovers is how many levels of hover menu are remembered.
const mostHovers = 8

func (m *Mouse) hovers() []page.Element {
	return m.tab.s.locked(func() []page.Element { return m.hovered })
}

// forgetHovers is for a press or a new page, which end any hover menu. It needs the lock.
func (m *Mouse) forgetHovers() { m.hovered = nil }

// Hover moves the pointer onto an element, where it stays.
func (m *Mouse) Hover(ctx context.Context, e page.Element) error {
	t, a := m.tab, m.aimAt(e)
	if _, err := t.begin(ctx); err != nil {
		return err
	}
	a.Purpose = inpage.ToMove
	err := t.Retry(ctx, func(ctx context.Context) error {
		t.s.update(func() { m.guard = guardReport{} })
		at, err := a.approach(ctx)
		if err != nil {
			return err
		}
		if err := m.moveTo(ctx, at); err != nil {
			return delivered(err)
		}
		a.mayDiffer = true
		switch report, err := m.awaitGuard(ctx, a); {
		case err == nil && !report.reached:
			return e.Errorf(page.Intercepted, "moves away, or is covered, as soon as the pointer comes")
		case err == nil && report.listening:
			// Some pages ignore the first move, since a scroll under a still pointer also makes one.
			return delivered(m.moveTo(ctx, page.Point{X: at.X + 1, Y: at.Y}))
		default:
			return err
		}
	})
	if err == nil {
		hovers := append(slices.DeleteFunc(slices.Clone(m.hovers()), func(old page.Element) bool { return old.Ref == e.Ref }), a.element)
		t.s.update(func() { m.hovered = hovers[max(0, len(hovers)-mostHovers):] })
	}
	return err
}

// moveAway takes the pointer to where it hovers nothing, so that what it was keeping open can close.
func (m *Mouse) moveAway(ctx context.Context) error {
	top, err := m.tab.topWorld(ctx)
	if err != nil {
		return err
	}
	at, err := top.ask(ctx, inpage.RestingPoint())
	if err != nil {
		return err
	}
	return m.moveTo(ctx, at)
}

// moveOnto makes one attempt to put the pointer on an element, whatever that now reads as.
func (m *Mouse) moveOnto(ctx context.Context, e page.Element) error {
	at, err := (&aimer{mouse: m, element: e, ThroughControls: true, mayDiffer: true}).point(ctx)
	if err != nil {
		return err
	}
	return m.moveTo(ctx, at)
}

// reopenMenus hovers again what was hovered on the way into a menu.
func (m *Mouse) reopenMenus(ctx context.Context) error {
	hovers := m.hovers()
	m.tab.s.update(m.forgetHovers) // so that aiming at them does not come back here
	defer m.tab.s.update(func() { m.hovered = hovers })
	if err := m.moveAway(ctx); err != nil {
		return err
	}
	for _, e := range hovers {
		if m.moveOnto(ctx, e) != nil {
			continue // it may be no part of this menu; a page that has stopped answering fails the next aim
		}
		if err := m.settle(ctx); err != nil {
			return err
		}
	}
	return nil
}

package session

import (
	"cmp"
	"context"
	"time"

	"github.com/go-rod/rod/lib/proto"

	"dowser/session/inpage"
	"dowser/session/page"
)

// Mouse is a tab's pointer.
type Mouse struct{ *Tab }

func newMouse(t *Tab) *Mouse { return &Mouse{t} }

// button is a mouse button, or none.
type button proto.InputMouseButton

const (
	released = button(proto.InputMouseButtonNone)
	left     = button(proto.InputMouseButtonLeft)
	right    = button(proto.InputMouseButtonRight)
)

func mouseEvent(kind proto.InputDispatchMouseEventType, at page.Point, b button, count int) proto.InputDispatchMouseEvent {
	event := proto.InputDispatchMouseEvent{Type: kind, X: at.X, Y: at.Y, Button: proto.InputMouseButton(b), ClickCount: count}
	if b != released && kind != proto.InputDispatchMouseEventTypeMouseReleased {
		held := map[button]int{left: 1, right: 2}[b]
		event.Buttons, event.Force = &held, 0.5
	}
	return event
}

// travel notes that the pointer goes to a point, and returns the move that takes it there.
func (t *Mouse) travel(to page.Point, held button) proto.Request {
	t.s.mu.Lock()
	defer t.s.mu.Unlock()
	t.pointer = to
	return mouseEvent(proto.InputDispatchMouseEventTypeMouseMoved, to, held, 0)
}

// moveTo moves the pointer, and waits until the page has had the move.
func (t *Mouse) moveTo(ctx context.Context, to page.Point, held button) error {
	return t.top().call(ctx, t.travel(to, held), nil)
}

// glide shows the pointer on its way, if the action is being watched. The page
// gets none of it: the straight way to a menu's item often leads out of the menu.
func (t *Mouse) glide(ctx context.Context, to page.Point) error {
	const frame = 30 * time.Millisecond
	manner, from := MannerOf(ctx), t.Pointer()
	if manner.Progress == nil {
		return nil
	}
	top, err := t.topWorld(ctx)
	for elapsed := time.Duration(0); elapsed < manner.Glide && err == nil; elapsed += frame {
		at := between(from, to, float64(elapsed)/float64(manner.Glide))
		manner.Progress(page.Progress{Phase: page.PhaseMove, Pointer: at})
		if t.s.opts.Headed {
			top.post("showPointer", at)
		}
		err = pause(ctx, frame)
	}
	manner.Progress(page.Progress{Phase: page.PhaseMove, Pointer: to})
	return err
}

func between(from, to page.Point, share float64) page.Point {
	return page.Point{X: from.X + (to.X-from.X)*share, Y: from.Y + (to.Y-from.Y)*share}
}

// Click says how to click.
type Click struct {
	Right, Double bool
	// Force presses at the element's centre, whatever covers it and even if it is disabled.
	Force bool
	// adds holds the key with which a click adds to a selection.
	adds bool
}

// Click clicks an element. The remark says what a forced click hit, if that was something else.
func (t *Mouse) Click(ctx context.Context, e page.Element, how Click) (remark string, err error) {
	if _, err := t.begin(ctx); err != nil {
		return "", err
	}
	return t.click(ctx, e, how)
}

func (t *Mouse) click(ctx context.Context, e page.Element, how Click) (remark string, err error) {
	b, clicks := left, 1
	if how.Right {
		b = right
	}
	if how.Double {
		clicks = 2
	}
	a := &aimer{tab: t.Tab, element: e, enabled: true, force: how.Force}
	missed, err := t.press(ctx, a, func(at page.Point) []proto.Request {
		var events []proto.Request
		for count := 1; count <= clicks; count++ {
			down := mouseEvent(proto.InputDispatchMouseEventTypeMousePressed, at, b, count)
			up := mouseEvent(proto.InputDispatchMouseEventTypeMouseReleased, at, b, count)
			if key, _ := namedKey("ControlOrMeta"); how.adds {
				down.Modifiers, up.Modifiers = key.Modifier(), key.Modifier()
			}
			events = append(events, down, up)
		}
		return events
	})
	switch {
	case err != nil:
		return "", err
	case how.Force && !a.culprit.IsZero():
		return "the press went to " + a.culprit.String(), nil
	case missed != "":
		return "", e.Errorf(page.Intercepted, "took the first click, but then %s was in its place, so the second was held back", missed)
	}
	return "", nil
}

// press aims, moves the pointer and sends events that start with a press, until
// that press reaches the element. The page's guard swallows one that does not
// (see inpage/guard.js). If a later press was swallowed, missed says what it hit.
func (t *Mouse) press(ctx context.Context, a *aimer, events func(page.Point) []proto.Request) (missed string, err error) {
	s := t.s
	act := s.locked(func() *action { return s.action })
	if !a.force {
		a.guard = cmp.Or(a.guard, "press")
	}
	defer s.update(func() { act.pressDue = false })
	err = t.Retry(ctx, func(ctx context.Context) error {
		s.update(func() { act.pressDue, act.guard = !a.force, guardReport{} })
		if worlds := t.knownWorlds(); len(worlds) > 1 && !a.force {
			tell(ctx, worlds, inpage.RefusePresses())
		}
		at, err := a.point(ctx)
		if err == nil {
			err = t.glide(ctx, at)
		}
		if err != nil {
			return err
		}
		t.report(ctx, page.PhasePress, "")
		// Waiting for the move's answer would cost up to a frame; the guard covers what it can change.
		sequence := append([]proto.Request{t.travel(at, released)}, events(at)...)
		missed = ""
		if err := t.send(ctx, sequence); page.IsKind(err, page.DialogOpen) && !a.force && !t.heardPress(ctx, act) {
			return a.element.Errorf(page.DialogOpen, "was not pressed: %s", err)
		} else if err != nil || a.force {
			return delivered(err)
		}
		a.hovered = true
		report, err := t.verdict(ctx, act, a)
		switch missed = report.missed; {
		case report.slipped && !report.released:
			return a.element.Errorf(page.Intercepted, "moves away between the press and the release, so it was not clicked")
		case err != nil || report.reached:
			return err
		case missed == "":
			return lasting{page.Errorf(page.Intercepted, "the page never saw the press on %s: something that dowser cannot see into took it", a.element).
				Advise("look at the page before you try again")}
		}
		// A drag's press is still held.
		t.top().post(mouseEvent(proto.InputDispatchMouseEventTypeMouseReleased, at, left, 0))
		return a.element.Errorf(page.Intercepted, "is covered by %s as soon as the pointer comes", missed).
			Advise("nothing was pressed")
	})
	if err == nil {
		s.update(func() { t.trail = nil })
	}
	return missed, err
}

// send sends input events in order, and waits for the last only. Once begun they
// are all sent, so that a cancellation cannot leave a button or a key held.
func (t *Mouse) send(ctx context.Context, events []proto.Request) error {
	rd := t.top()
	if ctx.Err() != nil {
		return cancelled(ctx)
	}
	if err := t.s.locked(rd.obstacle); err != nil {
		return lasting{err}
	}
	last := len(events) - 1
	for _, event := range events[:last] {
		rd.post(event)
	}
	limit := t.s.opts.answerTimeout() + time.Duration(last)*10*time.Millisecond
	done := make(chan error, 1)
	rd.conn.spawn(func() { done <- rd.callWithin(context.WithoutCancel(ctx), limit, events[last], nil) })
	select {
	case <-rd.conn.lost:
		return rd.conn.lostError()
	case err := <-done:
		return err
	case <-ctx.Done():
		return cancelled(ctx)
	}
}

// heardPress reports whether a press came before the dialog that is open, or was shut out by it.
func (t *Mouse) heardPress(ctx context.Context, act *action) bool {
	reached, _ := t.s.await(ctx, time.Now().Add(announcementDelay/2), func() bool { return act.guard.reached }) // cancelled is not heard
	return reached
}

// guardReport is what the page's guard has said of one attempt.
type guardReport struct {
	reached, released, slipped bool
	// missed names what a swallowed press hit.
	missed string
}

// verdict waits for the guard's word on the input that was just acknowledged.
func (t *Mouse) verdict(ctx context.Context, act *action, a *aimer) (report guardReport, err error) {
	s := t.s
	heard := func() bool {
		report = act.guard
		return report.missed != "" || report.slipped || report.released || (report.reached && a.guard != "press")
	}
	// The word comes by another way than the acknowledgement, and may be a little later.
	if ok, err := s.await(ctx, time.Now().Add(50*time.Millisecond), heard); ok || err != nil {
		return report, err
	}
	w, err := t.worldOf(a.element.Ref)
	if err == nil {
		err = w.renderer.call(ctx, ping(), nil)
	}
	s.connection().catchUp()
	if !s.locked(heard) && err != nil {
		return guardReport{reached: true}, delivered(err) // the input took the document away, and the word with it
	}
	return report, nil
}

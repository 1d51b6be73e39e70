package session

import (
	"context"
	"time"

	"github.com/go-rod/rod/lib/proto"

	"dowser/session/inpage"
	"dowser/session/page"
)

const (
	// glideFrame is how often a watched pointer is drawn on its way.
	glideFrame = 30 * time.Millisecond
	// guardDelay is how long after the browser's acknowledgement the page's guard is expected: its report takes another way.
	guardDelay = 50 * time.Millisecond
	// heldPressure is what the Pointer Events standard gives a mouse with a button down.
	heldPressure = 0.5
)

// Mouse is a tab's pointer. The session's lock guards its state, which the browser's events also write.
type Mouse struct {
	device

	at page.Point
	// hovered is what has been hovered since the last press, oldest first: the way into an open hover menu.
	hovered []page.Element
	// pressDue is set while a press is on its way, and guard is what the page has said of the last press or move.
	pressDue bool
	guard    guardReport
	// intercepted is an HTML5 drag that the browser has handed over, so that no native drag loop runs.
	intercepted *proto.InputDragData
}

func newMouse(t *Tab) *Mouse { return &Mouse{tab: t} }

// guardReport is what the page's guard has said of one attempt: see inpage/src/input/guard.js.
type guardReport struct {
	reached, released, slipped bool
	// listening is set if a hovered element has a handler for moves, and a move of one pixel would stay on it.
	listening bool
	// missed names what a swallowed press hit.
	missed string
}

// onGuardReport takes a message from the page's guard. It needs the lock.
func (m *Mouse) onGuardReport(word, rest string) {
	switch word {
	case "reached":
		m.guard.reached, m.guard.listening = true, rest == "listening"
	case "released":
		m.guard.released = true
	case "slipped":
		m.guard.slipped = true
	case "missed":
		m.guard.missed = page.Clean(rest)
	}
}

// onNewDocument keeps a frame that appears under the pointer from taking a press. It needs the lock.
func (m *Mouse) onNewDocument(w *world) {
	if m.pressDue && w.frame != m.tab.renderer.frame {
		w.send(inpage.RefusePresses())
	}
}

// Position returns where the pointer is in the tab's viewport.
func (m *Mouse) Position() page.Point { return m.tab.s.locked(func() page.Point { return m.at }) }

const (
	noButton    = proto.InputMouseButtonNone
	leftButton  = proto.InputMouseButtonLeft
	rightButton = proto.InputMouseButtonRight

	mouseDown = proto.InputDispatchMouseEventTypeMousePressed
	mouseUp   = proto.InputDispatchMouseEventTypeMouseReleased
)

func mouseEvent(kind proto.InputDispatchMouseEventType, at page.Point, b proto.InputMouseButton, count int) proto.InputDispatchMouseEvent {
	event := proto.InputDispatchMouseEvent{Type: kind, X: at.X, Y: at.Y, Button: b, ClickCount: count}
	if b != noButton && kind != mouseUp {
		event.Buttons, event.Force = new(map[proto.InputMouseButton]int{leftButton: 1, rightButton: 2}[b]), heldPressure
	}
	return event
}

// moveEvent notes that the pointer goes to a point, and returns the event that takes it there.
func (m *Mouse) moveEvent(to page.Point, held proto.InputMouseButton) proto.Request {
	m.tab.s.update(func() { m.at = to })
	return mouseEvent(proto.InputDispatchMouseEventTypeMouseMoved, to, held, 0)
}

// moveTo moves the pointer with no button held, and waits until the page has had the move.
func (m *Mouse) moveTo(ctx context.Context, to page.Point) error {
	return m.tab.top().call(ctx, m.moveEvent(to, noButton), nil)
}

// glide shows the pointer on its way, if the action is being watched. The page
// gets none of it: the straight way to a menu's item often leads out of the menu.
func (m *Mouse) glide(ctx context.Context, to page.Point) error {
	opts, from := ActionOptionsOf(ctx), m.Position()
	if opts.Progress == nil {
		return nil
	}
	top, err := m.tab.topWorld(ctx)
	for elapsed := time.Duration(0); elapsed < opts.Glide && err == nil; elapsed += glideFrame {
		at := shifted(from, shifted(to, from, -1), float64(elapsed)/float64(opts.Glide))
		opts.Progress(page.Progress{Phase: page.PhaseMove, Pointer: at})
		if m.tab.s.opts.Headed {
			top.send(inpage.ShowPointer(at))
		}
		err = pause(ctx, glideFrame)
	}
	opts.Progress(page.Progress{Phase: page.PhaseMove, Pointer: to})
	return err
}

// shifted is a point moved some times along a way.
func shifted(at, way page.Point, times float64) page.Point {
	return page.Point{X: at.X + way.X*times, Y: at.Y + way.Y*times}
}

// Click says how to click.
type Click struct {
	Right, Double bool
	// Force presses at the element's centre, whatever covers it and even if it is disabled.
	Force bool
	// adds holds the key with which a click adds to a selection.
	adds bool
}

func (c Click) events(at page.Point) (events []proto.Request) {
	button, clicks := leftButton, 1
	if c.Right {
		button = rightButton
	}
	if c.Double {
		clicks = 2
	}
	for count := 1; count <= clicks; count++ {
		down, up := mouseEvent(mouseDown, at, button, count), mouseEvent(mouseUp, at, button, count)
		if key, _ := namedKey("ControlOrMeta"); c.adds {
			down.Modifiers, up.Modifiers = key.Modifier(), key.Modifier()
		}
		events = append(events, down, up)
	}
	return events
}

// Click clicks an element. The remark says what a forced click hit, if that was something else.
func (m *Mouse) Click(ctx context.Context, e page.Element, how Click) (remark string, err error) {
	if _, err := m.tab.begin(ctx); err != nil {
		return "", err
	}
	return m.click(ctx, e, how)
}

func (m *Mouse) click(ctx context.Context, e page.Element, how Click) (remark string, err error) {
	a := &aimer{mouse: m, element: e, Purpose: inpage.ToPress, needsEnabled: true}
	if how.Force {
		a = &aimer{mouse: m, element: e, Force: true}
	}
	missed, err := m.press(ctx, a, how.events)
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

// press aims, moves the pointer and sends events that start with a press, until that press reaches the element.
// The page's guard swallows one that does not. If a later press was swallowed, missed says what it hit.
func (m *Mouse) press(ctx context.Context, a *aimer, events func(page.Point) []proto.Request) (missed string, err error) {
	t := m.tab
	defer t.s.update(func() { m.pressDue = false })
	err = t.Retry(ctx, func(ctx context.Context) error {
		t.s.update(func() { m.pressDue, m.guard = !a.Force, guardReport{} })
		if worlds := t.knownWorlds(); len(worlds) > 1 && !a.Force {
			tell(ctx, worlds, inpage.RefusePresses())
		}
		at, err := a.approach(ctx)
		if err != nil {
			return err
		}
		t.report(ctx, page.PhasePress, "")
		// Waiting for the move's answer would cost up to a frame; the guard covers what it can change.
		err = m.send(ctx, append([]proto.Request{m.moveEvent(at, noButton)}, events(at)...)...)
		missed = "" // an earlier attempt's
		if page.IsKind(err, page.DialogOpen) && !a.Force && !m.pressedBeforeDialog(ctx) {
			return causedBy(err, a.element, "was not pressed")
		} else if err != nil || a.Force {
			return delivered(err)
		}
		a.mayDiffer = true
		report, err := m.awaitGuard(ctx, a)
		switch missed = report.missed; {
		case report.slipped && !report.released:
			return a.element.Errorf(page.Intercepted, "moves away between the press and the release, so it was not clicked")
		case err != nil || report.reached:
			return err
		case missed == "":
			return permanent{page.Errorf(page.Intercepted, "the page never saw the press on %s: something that dowser cannot see into took it", a.element).
				Advise("look at the page before you try again")}
		}
		t.top().post(mouseEvent(mouseUp, at, leftButton, 0)) // a drag's press is still held
		return a.element.Errorf(page.Intercepted, "is covered by %s as soon as the pointer comes", missed).Note("nothing was pressed")
	})
	if err == nil {
		t.s.update(m.forgetHovers)
	}
	return missed, err
}

// pressedBeforeDialog reports whether a press came before the dialog that is open, and was not shut out by it.
func (m *Mouse) pressedBeforeDialog(ctx context.Context) bool {
	reached, _ := m.tab.s.waitFor(ctx, "the report of a press before a dialog", announcementDelay/2, func() bool { return m.guard.reached }) // false if cancelled
	return reached
}

// awaitGuard waits for the guard's report on the input that the browser has just acknowledged.
func (m *Mouse) awaitGuard(ctx context.Context, a *aimer) (report guardReport, err error) {
	s := m.tab.s
	complete := func() bool {
		report = m.guard
		return report.missed != "" || report.slipped || report.released || (report.reached && a.Purpose != inpage.ToPress)
	}
	if ok, err := s.waitFor(ctx, "the guard's report", guardDelay, complete); ok || err != nil {
		return report, err
	}
	w, err := m.tab.worldOf(a.element.Ref)
	if err == nil {
		err = w.renderer.call(ctx, ping(), nil)
	}
	s.connection().CatchUp()
	if !s.locked(complete) && err != nil {
		return guardReport{reached: true}, delivered(err) // the input took the document away, and the report with it
	}
	return report, nil
}

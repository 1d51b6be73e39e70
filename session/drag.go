package session

import (
	"cmp"
	"context"
	"math"
	"time"

	"github.com/go-rod/rod/lib/proto"

	"dowser/session/inpage"
	"dowser/session/page"
)

// Place is where a dragged element goes, relative to its destination.
type Place int

// The places. Dropped On a neighbour in a sortable list, an item takes that neighbour's place.
const (
	On Place = iota
	Before
	After
)

func (p Place) String() string { return [...]string{"on", "before", "after"}[p] }

// Drop says where a drag ends: at a destination or, with none, at an offset from where it began.
type Drop struct {
	Destination *page.Element
	// Late finds a destination that is not there before the drag, such as a bin that shows only then.
	Late  func(context.Context) (page.Element, error)
	Place Place
	By    page.Point
}

const (
	// mostDrags is how often one step drags an item whose list shows its place only after the drop.
	mostDrags = 3
	// A lift that has had no effect by stillAfter pixels stays still for stillHold: a page may start a drag after a
	// delay without setting a timer for it. One that has had an effect ends at shortestLift, past libraries' thresholds.
	stillAfter, shortestLift = 12, 18
	stillHold                = 300 * time.Millisecond
	// These cap the waits in mid-drag, as a page may animate for as long as the button is held: for a
	// long press, for the item to lift, and for a destination to respond to it.
	longestHold, longestLift, longestDwell = 1100 * time.Millisecond, 300 * time.Millisecond, 600 * time.Millisecond
)

func (rd *renderer) onDragIntercepted(e *proto.InputDragIntercepted) {
	rd.tab.Mouse.intercepted = e.Data
}

// drag is one drag in progress. It belongs to one action's goroutine.
type drag struct {
	Drop

	mouse  *Mouse
	source page.Element
	// from and to are the documents of the source and the destination.
	from, to *world
	start    page.Point
	// way leads from the source to where it is going, as far as that is known before the press.
	way page.Point
	// pictureChanged is set if there is a canvas.
	pictureChanged func() bool
	// data is set in an HTML5 drag, and entered once that has been over an element.
	data    *proto.InputDragData
	entered bool
	// correction is set for a further drag, whose ends need not be the rows that were chosen.
	correction *inpage.Correction
}

// Drag drags an element. The remark says what came of it. However it ends, the button is not left held.
func (m *Mouse) Drag(ctx context.Context, e page.Element, drop Drop) (remark string, err error) {
	if _, err := m.tab.begin(ctx); err != nil {
		return "", err
	}
	if _, _, err = m.aimAt(e).locate(ctx); err != nil {
		return "", err
	}
	d := &drag{mouse: m, source: e, Drop: drop, way: drop.By}
	result, err := d.run(ctx)
	moved := false
	for drags := 2; err == nil && result.sorted != nil && result.sorted.Again != nil && drags <= mostDrags; drags++ {
		moved = moved || result.sorted.Moved
		if result, err = d.corrected(result.sorted.Again).run(ctx); result.sorted != nil && moved {
			result.drags, result.sorted.Moved = drags, true
		}
	}
	if err != nil {
		return "", err
	}
	return d.judge(result)
}

// corrected is the further drag for an item that a list has sorted into the wrong place.
func (d *drag) corrected(c *inpage.Correction) *drag {
	next := &drag{mouse: d.mouse, source: d.source, Destination: new(*d.Destination), Place: Before, correction: c}
	next.source.Ref.Node, next.Destination.Ref.Node = c.Source, c.Destination
	if c.After {
		next.Place = After
	}
	return next
}

func (d *drag) run(ctx context.Context) (dragResult, error) {
	m, rd := d.mouse, d.mouse.tab.top()
	grip, err := d.prepare(ctx)
	if err != nil {
		return dragResult{}, err
	}
	m.tab.s.update(func() { m.intercepted = nil })
	rd.post(proto.InputSetInterceptDrags{Enabled: true})
	defer rd.post(proto.InputSetInterceptDrags{Enabled: false})
	_, err = m.press(ctx, grip, func(at page.Point) []proto.Request {
		d.start = at
		return []proto.Request{mouseEvent(mouseDown, at, leftButton, 1)}
	})
	if err == nil {
		err = d.lift(ctx)
	}
	if err == nil {
		err = d.carry(ctx)
	}
	if err != nil {
		d.giveUp()
		return dragResult{}, err
	}
	return d.release(ctx)
}

// prepare checks both ends before anything is pressed, and returns the aim for the press.
func (d *drag) prepare(ctx context.Context) (grip *aimer, err error) {
	m, source := d.mouse, d.source
	if d.from, err = m.tab.worldOf(source.Ref); err != nil {
		return nil, orGone(err, source)
	}
	d.to = d.from
	if d.Destination != nil {
		if err := d.reachDestination(ctx); err != nil {
			return nil, err
		}
		if d.way, err = d.from.ask(ctx, inpage.ClearEndsOfEdges(source.Ref.Node, nodeIn(d.from, d.Destination))); err != nil {
			return nil, orGone(err, source)
		}
	}
	grip = m.aimAt(source)
	if grip.element.Ref.Node, err = d.from.ask(ctx, inpage.HandleOf(source.Ref.Node)); grip.element.Ref.Node == 0 {
		return nil, orGone(err, source)
	}
	hasHandle := grip.element.Ref != source.Ref
	grip.mayDiffer = hasHandle || d.correction != nil // neither need read as the chosen row did
	if hasHandle {
		if _, answer, err := grip.locate(ctx); err == nil && len(answer.Points) == 0 {
			// The handle may show only while the source is hovered.
			if err := m.tab.Retry(ctx, func(ctx context.Context) error { return m.moveOnto(ctx, source) }); err != nil {
				return nil, err
			}
		}
	}
	grip.Purpose, grip.needsEnabled = inpage.ToGrip, true
	if err := d.watch(ctx, d.from); err != nil || d.Destination == nil {
		return grip, err
	}
	return grip, d.plan(ctx)
}

// nodeIn is the number that a document knows an element by, or 0 if there is none in that document.
func nodeIn(w *world, e *page.Element) int32 {
	if e == nil || e.Ref.Doc != w.doc {
		return 0
	}
	return e.Ref.Node
}

// reachDestination fails if something covers the destination. One that does not show yet, or takes no pointer events,
// may once the drag has begun.
func (d *drag) reachDestination(ctx context.Context) error {
	if d.Destination.Ref == d.source.Ref {
		return d.source.Errorf(page.InvalidArgument, "cannot be dragged onto itself").Advise("choose another target")
	}
	a := d.mouse.aimAt(*d.Destination)
	a.mayDiffer = d.correction != nil
	d.Destination = &a.element // a long list may draw it anew for the scroll
	return d.mouse.tab.Retry(ctx, func(ctx context.Context) error {
		_, err := a.point(ctx)
		if page.IsKind(err, page.NotVisible) || (page.IsKind(err, page.Intercepted) && a.problem == inpage.NoPointerEvents) {
			return nil
		}
		return err
	})
}

// watch has a document record what the drag changes in it.
func (d *drag) watch(ctx context.Context, w *world) error {
	canvas, err := w.ask(ctx, inpage.WatchDrag(nodeIn(w, &d.source)))
	if err != nil {
		return orGone(err, d.source)
	}
	if canvas && d.pictureChanged == nil {
		d.pictureChanged = d.mouse.tab.Reader.watchPicture(ctx)
	}
	return nil
}

// plan tells the destination's document where the drag is to end.
func (d *drag) plan(ctx context.Context) (err error) {
	if d.to, err = d.mouse.tab.worldOf(d.Destination.Ref); err != nil {
		return orGone(err, *d.Destination)
	}
	if d.to != d.from {
		err = d.watch(ctx, d.to)
	}
	d.to.send(inpage.PlanDrop(d.Destination.Ref.Node, nodeIn(d.to, &d.source), d.Place.String(), d.correction))
	return err
}

// lift starts the drag: it holds still for as long as the press set a timer for, then moves further and further.
func (d *drag) lift(ctx context.Context) error {
	m := d.mouse
	m.tab.report(ctx, page.PhasePress, "lifting "+d.source.String())
	if err := d.settleIn(ctx, d.from, longestHold); err != nil {
		return err
	}
	way := cmp.Or(d.way, page.Point{X: 3, Y: 4}) // down and to the right, if it is not known
	for _, distance := range []float64{6, stillAfter, shortestLift, 32, 56} {
		if d.Destination == nil && d.Late == nil && distance > length(d.way) {
			break // in a drawing program, going too far would draw too far
		}
		if err := d.move(ctx, shifted(d.start, way, distance/length(way))); err != nil {
			return err
		}
		state, err := d.from.ask(ctx, inpage.CheckDrag())
		if err != nil {
			return orGone(err, d.source)
		}
		if state.Native {
			if err := d.awaitInterception(ctx, state); err != nil {
				return err
			}
		}
		if state.Native || (distance >= shortestLift && state.Reacted) {
			break
		}
		if distance == stillAfter && !state.Reacted {
			if err := pause(ctx, stillHold); err != nil {
				return err
			}
		}
	}
	return d.settleIn(ctx, d.from, longestLift)
}

func length(way page.Point) float64 { return math.Hypot(way.X, way.Y) }

// awaitInterception takes over the HTML5 drag that the page has begun.
func (d *drag) awaitInterception(ctx context.Context, state inpage.DragState) error {
	_, err := d.mouse.tab.s.waitFor(ctx, "the browser's drag", announcementDelay, func() bool {
		d.data = d.mouse.intercepted
		return d.data != nil
	})
	if err == nil && state.Stray {
		return d.source.Errorf(page.DropRejected, "moved away as it was pressed, and something else lifted, so the drag was given up").
			Advise("try again")
	}
	return err
}

// settleIn lets a document do what the drag has caused so far. What outlasts the timeout is not waited for again.
func (d *drag) settleIn(ctx context.Context, w *world, timeout time.Duration) error {
	rest, err := w.askWithin(ctx, d.mouse.tab.s.opts.answerTimeout()+timeout, inpage.Settle(timeout, false))
	if err != nil {
		return orGone(err, d.source)
	}
	if len(rest.Pending) > 0 {
		w.send(inpage.BeginAction())
	}
	return nil
}

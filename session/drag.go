package session

import (
	"cmp"
	"context"
	"math"
	"time"

	"github.com/go-rod/rod/lib/proto"

	"dowser/session/page"
)

// Place is where a dragged element goes, relative to its target.
type Place int

// The places. Dropped On a neighbour in a sortable list, an item takes that neighbour's place.
const (
	On Place = iota
	Before
	After
)

// Drop says where a drag ends: at a target or, with none, at an offset from where it began.
type Drop struct {
	Target *page.Element
	Place  Place
	By     page.Point
}

const (
	// mostCorrections is how often the pointer follows a target that the drag itself has moved.
	mostCorrections = 6
	// stillHold is for pages that start a drag after a delay without setting a timer for it.
	stillHold = 300 * time.Millisecond
	// These cap the waits in mid-drag, as a page may animate for as long as the button is held: for a
	// long press, for the item to lift, and for a target to respond to it.
	longestHold, longestLift, longestDwell = 1100 * time.Millisecond, 300 * time.Millisecond, 600 * time.Millisecond
)

// interceptedDrag is an HTML5 drag that the browser has handed over, so that no native drag loop runs.
type interceptedDrag struct{ data *proto.InputDragData }

func (tg *target) onDragIntercepted(e *proto.InputDragIntercepted) {
	if st := tg.tab.s.step; st != nil {
		st.drag = &interceptedDrag{data: e.Data}
	}
}

// dragState is what inpage/drag.js has seen of a drag in one document.
type dragState struct{ Native, Refused, Dropped, Moved, Reacted, Selected bool }

// drag is one drag in progress.
type drag struct {
	tab    *Tab
	step   *step
	source page.Element
	drop   Drop
	// from and to are the documents of the source and the target.
	from, to *world
	start    page.Point
	// data is set in an HTML5 drag, and entered once that has been over a target.
	data    *proto.InputDragData
	entered bool
}

// Drag drags an element. The remark says whether the page took the drop. However it ends, the button is not left held.
func (t *Tab) Drag(ctx context.Context, e page.Element, drop Drop) (remark string, err error) {
	st, err := t.begin(ctx)
	if err != nil {
		return "", err
	}
	d := &drag{tab: t, step: st, source: e, drop: drop}
	grip, err := d.prepare(ctx)
	if err != nil {
		return "", err
	}
	tg := t.top()
	tg.post(proto.InputSetInterceptDrags{Enabled: true})
	defer tg.post(proto.InputSetInterceptDrags{Enabled: false})
	_, err = t.press(ctx, grip, func(at page.Point) []proto.Request {
		d.start = at
		return []proto.Request{mouseEvent(proto.InputDispatchMouseEventTypeMousePressed, at, left, 1)}
	})
	if err == nil {
		err = d.lift(ctx)
	}
	if err == nil {
		err = d.carry(ctx)
	}
	if err != nil {
		d.giveUp()
		return "", err
	}
	return d.release(ctx)
}

// prepare checks both ends before anything is pressed, and returns the aim for the press.
func (d *drag) prepare(ctx context.Context) (*aimer, error) {
	t, source := d.tab, d.source
	var err error
	if d.from, _, err = t.look(ctx, source, aiming{throughControls: true}); err != nil {
		return nil, err
	}
	d.to = d.from
	if target := d.drop.Target; target != nil {
		if target.Ref == source.Ref {
			return nil, page.Errorf(page.InvalidArgument, "%s cannot be dragged onto itself; choose another target", source)
		}
		a := &aimer{tab: t, element: *target, aiming: aiming{throughControls: true}}
		if err := t.Retry(ctx, func(ctx context.Context) error { _, err := a.point(ctx); return err }); err != nil {
			return nil, err
		}
		if d.to, err = t.worldOf(target.Ref); err != nil {
			return nil, orGone(err, *target)
		}
		// A document knows the other end only if that is its own.
		sourceThere, targetHere := source.Ref.Node, target.Ref.Node
		if d.to != d.from {
			sourceThere, targetHere = 0, 0
			d.from.post("watchDrag", source.Ref.Node)
		}
		d.to.post("planDrop", target.Ref.Node, sourceThere, [...]string{"on", "before", "after"}[d.drop.Place])
		d.from.post("clearEndsOfEdges", source.Ref.Node, targetHere)
	} else {
		d.from.post("watchDrag", source.Ref.Node)
	}
	grip := &aimer{tab: t, element: source, aiming: aiming{enabled: true, throughControls: true, guard: "grip"}}
	var handle int32
	if err := d.from.call(ctx, &handle, "handleOf", source.Ref.Node); err != nil {
		return nil, orGone(err, source)
	}
	if handle != source.Ref.Node {
		grip.element.Ref.Node, grip.hovered = handle, true
		err = t.hover(ctx, source) // a handle may show only then
	}
	return grip, err
}

// lift starts the drag: it holds still for as long as the press set a timer for, then moves a little.
func (d *drag) lift(ctx context.Context) error {
	t := d.tab
	t.report(ctx, page.PhasePress, "lifting "+d.source.String())
	if err := d.breathe(ctx, d.from, longestHold); err != nil {
		return err
	}
	heading := page.Point{X: 0.6, Y: 0.8}
	if length := math.Hypot(d.drop.By.X, d.drop.By.Y); d.drop.Target == nil && length > 0 {
		heading = page.Point{X: d.drop.By.X / length, Y: d.drop.By.Y / length}
	}
	for _, distance := range []float64{6, 12, 18, 32, 56} {
		at := page.Point{X: d.start.X + heading.X*distance, Y: d.start.Y + heading.Y*distance}
		var state dragState
		if err := t.moveTo(ctx, at, left); err != nil {
			return err
		}
		if err := d.from.call(ctx, &state, "dragState"); err != nil {
			return orGone(err, d.source)
		}
		if state.Native {
			if err := d.awaitInterception(ctx); err != nil {
				return err
			}
			break
		}
		if distance >= 18 && state.Reacted {
			break
		}
		if distance == 12 && !state.Reacted {
			if err := pause(ctx, stillHold); err != nil {
				return err
			}
		}
	}
	return d.breathe(ctx, d.from, longestLift)
}

func (d *drag) awaitInterception(ctx context.Context) error {
	s := d.tab.s
	_, err := s.await(ctx, time.Now().Add(announcementDelay), func() bool {
		if d.step.drag != nil {
			d.data = d.step.drag.data
		}
		return d.data != nil
	})
	return err
}

// breathe lets a document do what the drag has caused so far. What outlasts the limit is not waited for again.
func (d *drag) breathe(ctx context.Context, w *world, limit time.Duration) error {
	var rest struct{ Pending []string }
	if err := w.callWithin(ctx, d.tab.s.opts.patience()+limit, &rest, "settle", limit.Milliseconds(), false); err != nil {
		return orGone(err, d.source)
	}
	if len(rest.Pending) > 0 {
		w.post("beginStep")
	}
	return nil
}

// carry takes the pointer to where it is to be let go. It goes straight there,
// because a sortable list would reorder itself under a pointer that is only passing.
func (d *drag) carry(ctx context.Context) error {
	if d.drop.Target == nil {
		to := page.Point{X: d.start.X + d.drop.By.X, Y: d.start.Y + d.drop.By.Y}
		return d.arrive(ctx, to, page.Point{X: to.X - d.tab.Pointer().X, Y: to.Y - d.tab.Pointer().Y}, false)
	}
	var aim dropAim
	for arrived, turn := false, 0; turn < mostCorrections; turn++ {
		var err error
		if aim, err = d.nextAim(ctx, arrived); err != nil || len(aim.Points) == 0 {
			return err
		}
		to, from := aim.Points[0], d.tab.Pointer()
		if arrived && math.Hypot(to.X-from.X, to.Y-from.Y) < 3 {
			return nil
		}
		if aim.Scrolled {
			_ = d.to.call(ctx, nil, "nextFrame") // the page hears of the scroll then; if it has gone, the moves say so
		}
		overshot := turn > 0 && (aim.Drifted || !arrived)
		// A page that measures its items once only measures again when it scrolls a pane itself.
		if arrived = aim.Edge == nil || d.data != nil || turn > 0; arrived {
			err = d.arrive(ctx, to, aim.Heading, overshot)
		} else {
			err = d.move(ctx, *aim.Edge)
		}
		if err != nil {
			return err
		}
	}
	if aim.Drifted {
		return page.Errorf(page.NotVisible, "the page keeps scrolling %s away, so nothing was dropped; try `drag T by X Y`", *d.drop.Target)
	}
	return nil
}

// dropAim is what inpage/drop.js makes of the target. With no points, the pointer is where it is to be let go.
type dropAim struct {
	aimAnswer
	Node    int32
	Heading page.Point
	// Edge is where the target came into its pane, if that had to be scrolled.
	Edge *page.Point
	// Scrolled is set when a pane was scrolled for it, and Drifted when the page had scrolled the last aim away.
	Scrolled, Drifted bool
}

// nextAim asks where to go, in the tab's viewport, scrolling that into view.
func (d *drag) nextAim(ctx context.Context, arrived bool) (dropAim, error) {
	target := *d.drop.Target
	for alignment := 0; ; alignment++ {
		var aim dropAim
		if err := d.to.call(ctx, &aim, "dropPoint", arrived); err != nil || aim.Problem == "gone" {
			return aim, orGone(err, target)
		}
		if len(aim.Points) == 0 && aim.Problem == "" {
			return aim, nil
		}
		if len(aim.Points) > 0 && (d.to.parent == nil || d.showsThroughFrames(ctx, aim.Points)) {
			points, err := d.to.pointsToTab(ctx, append(aim.Points, *cmp.Or(aim.Edge, &page.Point{})))
			if err != nil {
				return aim, orGone(err, target)
			}
			if aim.Points = points[:1]; aim.Edge != nil {
				aim.Edge = &points[1]
			}
			return aim, nil
		}
		if aim.Problem == "hidden" || alignment == 4 {
			return aim, aim.failure(d.to, target)
		}
		d.tab.report(ctx, page.PhaseScroll, "")
		if err := d.to.call(ctx, nil, "align", aim.Node, alignment); err != nil {
			return aim, orGone(err, target)
		}
		arrived = false
	}
}

// showsThroughFrames ignores covers: what is being dragged is one, and so are the shields that pages put over frames.
func (d *drag) showsThroughFrames(ctx context.Context, points []page.Point) bool {
	_, answer, err := (&aimer{}).throughFrames(ctx, d.to, &aimAnswer{Points: points})
	return err == nil && (len(answer.Points) > 0 || answer.Problem == "covered")
}

// arrive comes up to a point in a few small moves, and lets the page react. After
// an overshoot it takes a run-up: where a list puts the item can depend on the way it came.
func (d *drag) arrive(ctx context.Context, to, heading page.Point, overshot bool) error {
	if err := d.tab.glide(ctx, to); err != nil {
		return err
	}
	if heading == (page.Point{}) {
		heading = page.Point{X: to.X - d.tab.Pointer().X, Y: to.Y - d.tab.Pointer().Y}
	}
	length := max(math.Hypot(heading.X, heading.Y), 1)
	short := func(distance float64) page.Point {
		return page.Point{X: to.X - heading.X/length*distance, Y: to.Y - heading.Y/length*distance}
	}
	approach := []float64{5, 4, 3, 2, 1}
	if d.data != nil {
		approach = approach[3:] // the browser's own drag counts no moves
	} else if overshot {
		approach[0] = 40
	}
	for _, distance := range approach {
		if err := d.move(ctx, short(distance)); err != nil {
			return err
		}
	}
	if err := d.breathe(ctx, d.to, longestDwell); err != nil {
		return err
	}
	if err := d.move(ctx, to); err != nil {
		return err
	}
	return d.breathe(ctx, d.to, longestDwell)
}

func (d *drag) move(ctx context.Context, to page.Point) error {
	kind := proto.InputDispatchDragEventTypeDragOver
	if !d.entered {
		kind, d.entered = proto.InputDispatchDragEventTypeDragEnter, true
	}
	move := d.tab.travel(to, left)
	if d.data != nil {
		move = d.dragEvent(kind)
	}
	return d.tab.top().call(ctx, move, nil)
}

func (d *drag) dragEvent(kind proto.InputDispatchDragEventType) proto.Request {
	at := d.tab.Pointer()
	return proto.InputDispatchDragEvent{Type: kind, X: at.X, Y: at.Y, Data: d.data}
}

package session

import (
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
	mostCorrections = 4
	// stillHold is for pages that start a drag after a delay without setting a timer for it.
	stillHold = 300 * time.Millisecond
	// longestDragPause caps each wait in mid-drag: a page may scroll or animate for as long as the button is held.
	longestDragPause = 1100 * time.Millisecond
)

// interceptedDrag is an HTML5 drag that the browser has handed over, so that no native drag loop runs.
type interceptedDrag struct{ data *proto.InputDragData }

func (tg *target) onDragIntercepted(e *proto.InputDragIntercepted) {
	if st := tg.tab.s.step; st != nil {
		st.drag = &interceptedDrag{data: e.Data}
	}
}

// dragState is what inpage/drag.js has seen of a drag in one document.
type dragState struct{ Native, Dropped, Moved, Reacted, Selected bool }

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
		place, neighbour := [...]string{"on", "before", "after"}[d.drop.Place], source.Ref.Node
		if d.to != d.from {
			neighbour = 0
			d.from.post("watchDrag", source.Ref.Node)
		}
		d.to.post("planDrop", target.Ref.Node, neighbour, place)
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
	}
	return grip, nil
}

// lift starts the drag: it holds still for as long as the press set a timer for, then moves a little.
func (d *drag) lift(ctx context.Context) error {
	t := d.tab
	t.report(ctx, page.PhasePress, "lifting "+d.source.String())
	if err := d.breathe(ctx, d.from); err != nil {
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
	return d.breathe(ctx, d.from)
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

// breathe lets a document do what the drag has caused so far.
func (d *drag) breathe(ctx context.Context, w *world) error {
	err := w.callWithin(ctx, d.tab.s.opts.patience()+longestDragPause, nil, "settle", longestDragPause.Milliseconds(), false)
	if err != nil {
		return orGone(err, d.source)
	}
	return nil
}

// carry takes the pointer to where it is to be let go. It goes straight there,
// because a sortable list would reorder itself under a pointer that is only passing.
func (d *drag) carry(ctx context.Context) error {
	if d.drop.Target == nil {
		to := page.Point{X: d.start.X + d.drop.By.X, Y: d.start.Y + d.drop.By.Y}
		return d.arrive(ctx, to, page.Point{X: to.X - d.tab.Pointer().X, Y: to.Y - d.tab.Pointer().Y})
	}
	for range mostCorrections {
		to, heading, err := d.nextPoint(ctx)
		if err != nil || to == nil || math.Hypot(to.X-d.tab.Pointer().X, to.Y-d.tab.Pointer().Y) < 3 && d.entered {
			return err
		}
		if err := d.arrive(ctx, *to, heading); err != nil {
			return err
		}
	}
	return nil
}

// nextPoint asks where to go, scrolling that into view. It is nil if the pointer is there.
func (d *drag) nextPoint(ctx context.Context) (to *page.Point, heading page.Point, err error) {
	target := *d.drop.Target
	for alignment := 0; ; alignment++ {
		var answer struct {
			aimAnswer
			Node    int32
			Heading page.Point
		}
		if err := d.to.call(ctx, &answer, "dropPoint"); err != nil || answer.Problem == "gone" {
			return nil, heading, orGone(err, target)
		}
		if len(answer.Points) == 0 && answer.Problem == "" {
			return nil, heading, nil
		}
		points, err := d.to.pointsToTab(ctx, append([]page.Point{}, answer.Points...))
		if err != nil {
			return nil, heading, orGone(err, target)
		}
		if len(points) > 0 && (d.to.parent == nil || d.showsThroughFrames(ctx, answer.Points)) {
			return &points[0], answer.Heading, nil
		}
		if answer.Problem == "hidden" || alignment == 4 {
			return nil, heading, answer.failure(d.to, target)
		}
		d.tab.report(ctx, page.PhaseScroll, "")
		if err := d.to.call(ctx, nil, "align", answer.Node, alignment); err != nil {
			return nil, heading, orGone(err, target)
		}
	}
}

// showsThroughFrames ignores covers: what is being dragged is one, and so are the shields that pages put over frames.
func (d *drag) showsThroughFrames(ctx context.Context, points []page.Point) bool {
	_, answer, err := (&aimer{}).throughFrames(ctx, d.to, &aimAnswer{Points: points})
	return err == nil && (len(answer.Points) > 0 || answer.Problem == "covered")
}

// arrive comes up to a point in a few small moves, and lets the page react.
func (d *drag) arrive(ctx context.Context, to, heading page.Point) error {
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
	}
	for _, distance := range approach {
		if err := d.move(ctx, short(distance)); err != nil {
			return err
		}
	}
	if err := d.breathe(ctx, d.to); err != nil {
		return err
	}
	if err := d.move(ctx, to); err != nil {
		return err
	}
	return d.breathe(ctx, d.to)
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

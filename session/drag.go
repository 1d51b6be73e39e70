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

func (p Place) String() string { return [...]string{"on", "before", "after"}[p] }

// Drop says where a drag ends: at a target or, with none, at an offset from where it began.
type Drop struct {
	Target *page.Element
	// Late finds a target that is not there before the drag, such as a bin that shows only then.
	Late  func(context.Context) (page.Element, error)
	Place Place
	By    page.Point
}

const (
	// mostDrifts is how often the pointer follows a target that the page scrolls, and mostAims how often it is aimed in all.
	mostDrifts, mostAims = 6, 24
	// mostDrags is how often one step drags an item whose list shows its place only after the drop.
	mostDrags = 3
	// stillHold is for pages that start a drag after a delay without setting a timer for it.
	stillHold = 300 * time.Millisecond
	// These cap the waits in mid-drag, as a page may animate for as long as the button is held: for a
	// long press, for the item to lift, and for a target to respond to it.
	longestHold, longestLift, longestDwell = 1100 * time.Millisecond, 300 * time.Millisecond, 600 * time.Millisecond
)

// interceptedDrag is an HTML5 drag that the browser has handed over, so that no native drag loop runs.
type interceptedDrag struct{ data *proto.InputDragData }

func (rd *renderer) onDragIntercepted(e *proto.InputDragIntercepted) {
	if act := rd.tab.s.action; act != nil {
		act.drag = &interceptedDrag{data: e.Data}
	}
}

// dragState is what inpage/drag.js has seen of a drag in one document.
type dragState struct {
	Native, Refused, Reacted bool
	// Stray is set if the browser has lifted something other than what was pressed.
	Stray bool
}

// drag is one drag in progress.
type drag struct {
	tab    *Tab
	action *action
	source page.Element
	drop   Drop
	// from and to are the documents of the source and the target.
	from, to *world
	start    page.Point
	// way leads from the source to where it is going, as far as that is known before the press.
	way page.Point
	// redrawn is set if there is a canvas, and says whether the picture has changed.
	redrawn func() bool
	// data is set in an HTML5 drag, and entered once that has been over a target.
	data    *proto.InputDragData
	entered bool
	// correction is set for a further drag, whose ends need not be the rows that were chosen.
	correction *correction
}

// Drag drags an element. The remark says what came of it. However it ends, the button is not left held.
func (t *Mouse) Drag(ctx context.Context, e page.Element, drop Drop) (remark string, err error) {
	act, err := t.begin(ctx)
	if err != nil {
		return "", err
	}
	d := &drag{tab: t.Tab, action: act, source: e, drop: drop, way: drop.By}
	if _, _, err = t.look(ctx, e, aiming{throughControls: true}); err != nil {
		return "", err
	}
	result, err := d.run(ctx)
	moved := false
	for drags := 2; err == nil && result.sorted != nil && result.sorted.Again != nil && drags <= mostDrags; drags++ {
		moved = moved || result.sorted.Moved
		if result, err = d.correct(ctx, result.sorted.Again); result.sorted != nil && moved {
			result.sorted.drags, result.sorted.Moved = drags, true
		}
	}
	if err != nil {
		return "", err
	}
	return d.judge(result)
}

// correct drags once more an item that a list has sorted into the wrong place.
func (d *drag) correct(ctx context.Context, c *correction) (dragResult, error) {
	source, target := d.source, *d.drop.Target
	source.Ref.Node, target.Ref.Node = c.Source, c.Target
	drop := Drop{Target: &target, Place: Before}
	if c.After {
		drop.Place = After
	}
	d.tab.s.update(func() { d.action.drag = nil })
	return (&drag{tab: d.tab, action: d.action, source: source, drop: drop, correction: c}).run(ctx)
}

func (d *drag) run(ctx context.Context) (dragResult, error) {
	t := d.tab
	grip, err := d.prepare(ctx)
	if err != nil {
		return dragResult{}, err
	}
	rd := t.top()
	rd.post(proto.InputSetInterceptDrags{Enabled: true})
	defer rd.post(proto.InputSetInterceptDrags{Enabled: false})
	_, err = t.Mouse.press(ctx, grip, func(at page.Point) []proto.Request {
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
		return dragResult{}, err
	}
	return d.release(ctx)
}

// prepare checks both ends before anything is pressed, and returns the aim for the press.
func (d *drag) prepare(ctx context.Context) (*aimer, error) {
	t, source := d.tab, d.source
	var err error
	if d.from, err = t.worldOf(source.Ref); err != nil {
		return nil, orGone(err, source)
	}
	d.to = d.from
	if d.drop.Target != nil {
		if err := d.reachTarget(ctx); err != nil {
			return nil, err
		}
		if err := d.from.call(ctx, &d.way, "clearEndsOfEdges", source.Ref.Node, d.from.own(*d.drop.Target)); err != nil {
			return nil, orGone(err, source)
		}
	}
	grip := &aimer{tab: t, element: source, hovered: d.correction != nil, enabled: true, throughControls: true, guard: "grip"}
	if err := d.from.call(ctx, &grip.element.Ref.Node, "handleOf", source.Ref.Node); err != nil {
		return nil, orGone(err, source)
	}
	if grip.element.Ref != source.Ref {
		grip.hovered = true
		if _, answer, err := t.Mouse.glance(ctx, grip.element, aiming{throughControls: true}); err == nil && len(answer.Points) == 0 {
			if err := (&aimer{tab: t, element: source, hovered: true, throughControls: true}).moveOnto(ctx); err != nil {
				return nil, err
			}
		}
	}
	if err := d.watch(ctx, d.from); err != nil || d.drop.Target == nil {
		return grip, err
	}
	return grip, d.plan(ctx)
}

// moveOnto takes the pointer to an element whose handle may show only then.
func (a *aimer) moveOnto(ctx context.Context) error {
	return a.tab.Retry(ctx, func(ctx context.Context) error {
		at, err := a.point(ctx)
		if err != nil {
			return err
		}
		return a.tab.Mouse.moveTo(ctx, at, released)
	})
}

// own is the number that a document knows an element by, or 0 if that is another's.
func (w *world) own(e page.Element) int32 {
	if e.Ref.Doc != w.doc {
		return 0
	}
	return e.Ref.Node
}

// reachTarget fails if something is in the way of the target. One that does not show yet may once the drag has begun.
func (d *drag) reachTarget(ctx context.Context) error {
	target := *d.drop.Target
	if target.Ref == d.source.Ref {
		return d.source.Errorf(page.InvalidArgument, "cannot be dragged onto itself").Advise("choose another target")
	}
	a := &aimer{tab: d.tab, element: target, hovered: d.correction != nil, throughControls: true}
	return d.tab.Retry(ctx, func(ctx context.Context) error {
		_, err := a.point(ctx)
		d.drop.Target = &a.element // a long list may have drawn it anew for the scroll
		if page.IsKind(err, page.Intercepted) {
			if _, answer, gone := d.tab.Mouse.glance(ctx, a.element, a.aiming); gone == nil && answer.Problem == "no pointer events" {
				return nil
			}
		}
		if page.IsKind(err, page.NotVisible) {
			return nil
		}
		return err
	})
}

// watch has a document note what the drag changes in it.
func (d *drag) watch(ctx context.Context, w *world) error {
	var canvas bool
	if err := w.call(ctx, &canvas, "watchDrag", w.own(d.source)); err != nil {
		return orGone(err, d.source)
	}
	if canvas && d.redrawn == nil {
		d.redrawn = d.tab.Reader.watchPicture(ctx)
	}
	return nil
}

// plan tells the target's document where the drag is to end.
func (d *drag) plan(ctx context.Context) (err error) {
	target := *d.drop.Target
	if d.to, err = d.tab.worldOf(target.Ref); err != nil {
		return orGone(err, target)
	}
	if d.to != d.from {
		err = d.watch(ctx, d.to)
	}
	d.to.post("planDrop", target.Ref.Node, d.to.own(d.source), d.drop.Place.String(), d.correction)
	return err
}

// lift starts the drag: it holds still for as long as the press set a timer for, then moves a little.
func (d *drag) lift(ctx context.Context) error {
	t := d.tab
	t.report(ctx, page.PhasePress, "lifting "+d.source.String())
	if err := d.breathe(ctx, d.from, longestHold); err != nil {
		return err
	}
	heading, length := page.Point{X: 0.6, Y: 0.8}, math.Hypot(d.way.X, d.way.Y)
	if length > 0 {
		heading = page.Point{X: d.way.X / length, Y: d.way.Y / length}
	}
	for _, distance := range []float64{6, 12, 18, 32, 56} {
		if d.drop.Target == nil && d.drop.Late == nil && distance > length {
			break // a pen would draw the overshoot
		}
		at := page.Point{X: d.start.X + heading.X*distance, Y: d.start.Y + heading.Y*distance}
		var state dragState
		if err := t.Mouse.moveTo(ctx, at, left); err != nil {
			return err
		}
		if err := d.from.call(ctx, &state, "dragState"); err != nil {
			return orGone(err, d.source)
		}
		if state.Native {
			if err := d.awaitInterception(ctx); err != nil {
				return err
			}
			if state.Stray {
				return d.source.Errorf(page.DropRejected, "moved away as it was pressed, and something else lifted, so the drag was given up").
					Advise("try again")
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
		if d.action.drag != nil {
			d.data = d.action.drag.data
		}
		return d.data != nil
	})
	return err
}

// breathe lets a document do what the drag has caused so far. What outlasts the limit is not waited for again.
func (d *drag) breathe(ctx context.Context, w *world, limit time.Duration) error {
	var rest struct{ Pending []string }
	if err := w.callWithin(ctx, d.tab.s.opts.answerTimeout()+limit, &rest, "settle", limit.Milliseconds(), false); err != nil {
		return orGone(err, d.source)
	}
	if len(rest.Pending) > 0 {
		w.post("beginAction")
	}
	return nil
}

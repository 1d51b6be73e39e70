package session

import (
	"cmp"
	"context"
	"math"

	"github.com/go-rod/rod/lib/proto"

	"dowser/session/page"
)

// carry takes the pointer to where it is to be let go. It goes straight there,
// because a sortable list would reorder itself under a pointer that is only passing.
func (d *drag) carry(ctx context.Context) error {
	if d.drop.Late != nil {
		target, err := d.drop.Late(ctx)
		if err != nil {
			return err
		}
		d.drop.Target = &target
		if err := d.plan(ctx); err != nil {
			return err
		}
	}
	if d.drop.Target == nil {
		return d.arrive(ctx, page.Point{X: d.start.X + d.drop.By.X, Y: d.start.Y + d.drop.By.Y}, d.drop.By)
	}
	arrived := false
	for turn, drifts := 0, 0; turn < mostAims && drifts <= mostDrifts; turn++ {
		var aim dropAim
		err := d.tab.Retry(ctx, func(ctx context.Context) (err error) {
			aim, err = d.nextAim(ctx, arrived)
			return err
		})
		if err != nil || len(aim.Points) == 0 {
			return err
		}
		if aim.Drifted {
			drifts++
		}
		if aim.Scrolled {
			_ = d.to.call(ctx, nil, "nextFrame") // the page hears of the scroll then; if it has gone, the moves say so
		}
		// A page that measures its items once only measures again when it scrolls a pane itself.
		if arrived = aim.Edge == nil || d.data != nil || turn > 0; arrived {
			err = d.arrive(ctx, aim.Points[0], aim.Heading)
		} else {
			err = d.move(ctx, *aim.Edge)
		}
		if err != nil {
			return err
		}
	}
	return page.Errorf(page.NotVisible, "the page keeps moving %s away, so nothing was dropped", *d.drop.Target).
		Advise("try %s", page.Step("drag T by X Y"))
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
		if aim.Problem == "stuck" {
			return aim, page.Errorf(page.DropRejected, "the list does not let %s go %s %s, so the drag was given up", d.source, d.drop.Place, target).
				Advise("look where the list has left it")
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

// arrive comes up to a point in a few small moves, and lets the page react.
// Where a list puts the item can depend on the way that it came.
func (d *drag) arrive(ctx context.Context, to, heading page.Point) error {
	if err := d.tab.Mouse.glide(ctx, to); err != nil {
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
	if err := d.breathe(ctx, d.to, longestDwell); err != nil {
		return err
	}
	if err := d.move(ctx, to); err != nil {
		return err
	}
	if d.data == nil {
		if err := d.to.call(ctx, nil, "awaitPolling"); err != nil {
			return orGone(err, d.source)
		}
	}
	return d.breathe(ctx, d.to, longestDwell)
}

func (d *drag) move(ctx context.Context, to page.Point) error {
	kind := proto.InputDispatchDragEventTypeDragOver
	if !d.entered {
		kind, d.entered = proto.InputDispatchDragEventTypeDragEnter, true
	}
	move := d.tab.Mouse.travel(to, left)
	if d.data != nil {
		move = d.dragEvent(kind)
	}
	return d.tab.top().call(ctx, move, nil)
}

func (d *drag) dragEvent(kind proto.InputDispatchDragEventType) proto.Request {
	at := d.tab.Pointer()
	return proto.InputDispatchDragEvent{Type: kind, X: at.X, Y: at.Y, Data: d.data}
}

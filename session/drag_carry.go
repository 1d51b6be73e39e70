package session

import (
	"cmp"
	"context"

	"github.com/go-rod/rod/lib/proto"

	"dowser/session/inpage"
	"dowser/session/page"
)

// mostDrifts is how often the pointer follows a destination that the page scrolls, and mostAims how often it is aimed in all.
const mostDrifts, mostAims = 6, 24

// carry takes the pointer to where it is to be let go. It goes straight there,
// because a sortable list would reorder itself under a pointer that is only passing.
func (d *drag) carry(ctx context.Context) error {
	if d.Late != nil {
		destination, err := d.Late(ctx)
		if err != nil {
			return err
		}
		d.Destination = &destination
		if err := d.plan(ctx); err != nil {
			return err
		}
	}
	if d.Destination == nil {
		return d.arrive(ctx, shifted(d.start, d.By, 1), d.By)
	}
	arrived := false
	for turn, drifts := 0, 0; turn < mostAims && drifts <= mostDrifts; turn++ {
		var aim *inpage.DropAim
		err := d.mouse.tab.Retry(ctx, func(ctx context.Context) (err error) {
			aim, err = d.nextAim(ctx, arrived)
			return err
		})
		if err != nil || len(aim.Points) == 0 {
			return err
		}
		if aim.Drifted {
			drifts++
		}
		// dnd-kit measures its items again only when it scrolls a pane itself, so the pointer first goes to the pane's edge.
		if arrived = aim.Edge == nil || d.data != nil || turn > 0; arrived {
			err = d.arrive(ctx, aim.Points[0], aim.Heading)
		} else {
			err = d.move(ctx, aim.Points[1])
		}
		if err != nil {
			return err
		}
	}
	return page.Errorf(page.NotVisible, "the page keeps moving %s away, so nothing was dropped", *d.Destination).
		Advise("try %s", page.Step("drag T by X Y"))
}

// nextAim asks where to go, scrolling that into view. The points are in the tab's viewport: the aim, and then any edge.
func (d *drag) nextAim(ctx context.Context, arrived bool) (*inpage.DropAim, error) {
	destination := *d.Destination
	for alignment := 0; ; alignment++ {
		aim, err := d.to.ask(ctx, inpage.NextAim(arrived && alignment == 0))
		switch {
		case aim == nil || aim.Problem == inpage.Gone:
			return nil, orGone(err, destination)
		case aim.Problem == inpage.Stuck:
			return nil, page.Errorf(page.DropRejected, "the list does not let %s go %s %s, so the drag was given up", d.source, d.Place, destination).
				Advise("look where the list has left it")
		case len(aim.Points) == 0 && aim.Problem == "":
			return aim, nil
		case len(aim.Points) > 0 && d.showsThroughFrames(ctx, &aim.Opening):
			if aim.Edge != nil {
				aim.Points = append(aim.Points, *aim.Edge)
			}
			if aim.Points, err = d.to.pointsToTab(ctx, aim.Points); err != nil {
				return nil, orGone(err, destination)
			}
			return aim, nil
		case aim.Problem == inpage.Hidden || alignment == mostAlignments:
			return nil, errUnreachable(d.to, &aim.Opening, destination)
		}
		d.mouse.tab.report(ctx, page.PhaseScroll, "")
		if _, err := d.to.ask(ctx, inpage.Align(aim.Node, alignment)); err != nil {
			return nil, orGone(err, destination)
		}
	}
}

// showsThroughFrames ignores covers: what is being dragged is one, and so are the shields that pages put over frames.
func (d *drag) showsThroughFrames(ctx context.Context, opening *inpage.Opening) bool {
	_, answer, err := throughFrames(ctx, d.to, opening)
	return err == nil && (len(answer.Points) > 0 || answer.Problem == inpage.Covered)
}

// arrive comes up to a point in a few small moves, and lets the page react.
// Where a list puts the item can depend on the way that it came.
func (d *drag) arrive(ctx context.Context, to, heading page.Point) error {
	if err := d.mouse.glide(ctx, to); err != nil {
		return err
	}
	heading = cmp.Or(heading, shifted(to, d.mouse.Position(), -1))
	moves := 5 // of a pixel each: libraries count moves, but the browser's own drag needs only two
	if d.data != nil {
		moves = 2
	}
	for short := moves; short >= 0; short-- {
		if err := d.move(ctx, shifted(to, heading, -float64(short)/max(length(heading), 1))); err != nil {
			return err
		}
		if short == 1 { // the last move shows the pointer to whatever the page has drawn for it by then
			if err := d.settleIn(ctx, d.to, longestDwell); err != nil {
				return err
			}
		}
	}
	if d.data == nil {
		if err := d.to.run(ctx, inpage.AwaitPolling()); err != nil {
			return orGone(err, d.source)
		}
	}
	return d.settleIn(ctx, d.to, longestDwell)
}

func (d *drag) move(ctx context.Context, to page.Point) error {
	move := d.mouse.moveEvent(to, leftButton)
	if d.entered {
		move = d.dragEvent(proto.InputDispatchDragEventTypeDragOver, to)
	} else if d.data != nil {
		move, d.entered = d.dragEvent(proto.InputDispatchDragEventTypeDragEnter, to), true
	}
	return d.mouse.tab.top().call(ctx, move, nil)
}

func (d *drag) dragEvent(kind proto.InputDispatchDragEventType, at page.Point) proto.Request {
	return proto.InputDispatchDragEvent{Type: kind, X: at.X, Y: at.Y, Data: d.data}
}

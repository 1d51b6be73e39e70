package session

import (
	"cmp"
	"context"
	"slices"

	"github.com/go-rod/rod/lib/proto"

	"dowser/session/inpage"
	"dowser/session/page"
)

// ScrollTo brings an element to the middle of the viewport.
func (m *Mouse) ScrollTo(ctx context.Context, e page.Element) error {
	t := m.tab
	act, err := t.begin(ctx)
	if err != nil {
		return err
	}
	act.scrolled = true
	return t.Retry(ctx, func(ctx context.Context) error {
		w, answer, err := m.aimAt(e).locate(ctx)
		if err != nil {
			return err
		}
		if answer.Problem == inpage.Hidden {
			return errUnreachable(w, &answer.Opening, e)
		}
		t.report(ctx, page.PhaseScroll, "")
		moved, err := w.ask(ctx, inpage.Align(e.Ref.Node, 0))
		if moved || w.parent != nil {
			t.noteRedrawn()
		}
		return err
	})
}

// Scrolled is what a scroll did.
type Scrolled struct {
	// Pixels is how far a pane or the page went.
	Pixels float64
	// ByWheel is set if nothing scrolls as such, but the picture followed the wheel, as a map's or a canvas's does.
	ByWheel bool
}

// Scroll scrolls the page's main content down, or up if pixels is negative.
func (m *Mouse) Scroll(ctx context.Context, pixels float64) (Scrolled, error) {
	t := m.tab
	act, err := t.begin(ctx)
	if err != nil {
		return Scrolled{}, err
	}
	act.scrolled = true
	t.report(ctx, page.PhaseScroll, "")
	worlds, err := t.worlds(ctx)
	if err != nil {
		return Scrolled{}, err
	}
	for _, w := range worlds {
		moved, err := w.ask(ctx, inpage.ScrollMain(pixels))
		if err != nil {
			return Scrolled{}, err
		}
		if moved != nil {
			if *moved != 0 {
				t.noteRedrawn()
			}
			return Scrolled{Pixels: *moved}, nil
		}
	}
	middle, err := worlds[0].ask(ctx, inpage.WheelPoint())
	if err != nil {
		return Scrolled{}, err
	}
	changed := t.Reader.watchPicture(ctx)
	for _, at := range slices.Compact([]page.Point{middle, cmp.Or(m.Position(), middle)}) {
		wheel := proto.InputDispatchMouseEvent{Type: proto.InputDispatchMouseEventTypeMouseWheel, X: at.X, Y: at.Y, DeltaY: pixels}
		err := t.top().call(ctx, wheel, nil)
		if err == nil {
			act.scrolled = true
			err = m.settle(ctx)
		}
		if err != nil {
			return Scrolled{ByWheel: true}, delivered(err) // the wheel took the page away, or opened a dialog
		}
		if changed() {
			t.noteRedrawn()
			return Scrolled{ByWheel: true}, nil
		}
	}
	return Scrolled{}, nil
}

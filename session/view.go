package session

import (
	"context"
	"image/color"
	"maps"
	"slices"

	"golang.org/x/sync/errgroup"

	"dowser/session/page"
)

// View reads what the viewport shows, frames included, without disturbing the
// page. It works in short slices that a step can get between, and stops as soon
// as ctx is cancelled.
func (t *Reader) View(ctx context.Context) (*View, error) {
	top, err := t.topWorld(ctx)
	if err != nil {
		return nil, err
	}
	var view *View
	var shot []byte
	both, ctx := errgroup.WithContext(ctx)
	both.Go(func() (err error) {
		view, err = top.view(ctx, false)
		return err
	})
	both.Go(func() (err error) {
		// The browser could scale it down, but it does so by resizing the page's view.
		shot, err = t.Screenshot(ctx)
		return err
	})
	if err = both.Wait(); err == nil {
		err = view.setBackdrop(shot)
	}
	if err != nil {
		return nil, page.AsError(err)
	}
	return view, nil
}

// AllRuns returns all the words in the viewport, even those under something, which
// may show through it. A field's are one run as large as the field.
func (t *Reader) AllRuns(ctx context.Context) ([]Run, error) {
	top, err := t.topWorld(ctx)
	if err != nil {
		return nil, err
	}
	view, err := top.view(ctx, true)
	if err != nil {
		return nil, page.AsError(err)
	}
	return view.Runs, nil
}

// scene is one document's part of a view, as view.js gives it.
type scene struct {
	Width, Height float64
	Runs          []struct {
		Text   string
		Rect   page.Rect
		Ink    [3]uint8
		Bold   bool
		Secret bool
		Within int32
	}
	Boxes []struct {
		Node, Within int32
		Rect         page.Rect
	}
	Frames []int32
}

// view returns what w's document and its frames show, in w's coordinates. With all set, nothing counts as covered.
func (w *world) view(ctx context.Context, all bool) (*View, error) {
	var read *scene
	for fresh := true; read == nil; fresh = false {
		if err := w.call(ctx, &read, "viewSlice", fresh, all); err != nil {
			return nil, err
		}
	}
	ref := func(node int32) page.Ref {
		if node == 0 {
			return page.Ref{}
		}
		return page.Ref{Doc: w.doc, Node: node}
	}
	view := &View{Width: read.Width, Height: read.Height, Boxes: make(map[page.Ref]Box, len(read.Boxes))}
	for _, run := range read.Runs {
		ink := color.RGBA{R: run.Ink[0], G: run.Ink[1], B: run.Ink[2], A: 0xff}
		view.Runs = append(view.Runs, Run{Text: page.Clean(run.Text), Rect: run.Rect, Ink: ink, Bold: run.Bold, Secret: run.Secret, Within: ref(run.Within)})
	}
	for _, box := range read.Boxes {
		view.Boxes[ref(box.Node)] = Box{Rect: box.Rect, Within: ref(box.Within)}
	}
	for _, frame := range read.Frames {
		// A frame that does not answer shows only in the backdrop.
		if child, _ := w.child(ctx, frame); child != nil {
			if inner, err := child.view(ctx, all); err == nil {
				w.addFrame(ctx, view, inner, frame, all)
			}
		}
	}
	if ctx.Err() != nil {
		return nil, cancelled(ctx)
	}
	return view, nil
}

// addFrame adds to w's view what can be seen, from w, of the view inside one of its frames.
func (w *world) addFrame(ctx context.Context, view, inner *View, frame int32, all bool) {
	refs := slices.Collect(maps.Keys(inner.Boxes))
	var corners []page.Point
	add := func(r page.Rect) {
		corners = append(corners, page.Point{X: r.X, Y: r.Y}, page.Point{X: r.X + r.W, Y: r.Y + r.H})
	}
	for _, ref := range refs {
		add(inner.Boxes[ref].Rect)
	}
	for _, run := range inner.Runs {
		add(run.Rect)
	}
	var places []*page.Rect
	if err := w.call(ctx, &places, "placeInView", frame, corners, all); err != nil || 2*len(places) != len(corners) {
		return
	}
	for i, ref := range refs {
		if places[i] != nil {
			view.Boxes[ref] = Box{Rect: *places[i], Within: inner.Boxes[ref].Within}
		}
	}
	for i, run := range inner.Runs {
		if place := places[len(refs)+i]; place != nil {
			run.Rect = *place
			view.Runs = append(view.Runs, run)
		}
	}
}

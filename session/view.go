package session

import (
	"context"
	"image"
	"image/color"
	"maps"
	"slices"

	"golang.org/x/sync/errgroup"

	"dowser/session/inpage"
	"dowser/session/page"
)

// View is what a tab's viewport shows at one moment. Positions are in its CSS
// pixels. It is never changed once made, so goroutines may share it.
type View struct {
	Width, Height float64
	// Backdrop is a small screenshot with the words painted out.
	Backdrop *image.RGBA
	// Runs are the words that a person can see. A secret field's are a mask.
	Runs []Run
	// Boxes are the nodes in sight that a list has held.
	Boxes map[page.Ref]Box
}

// Run is a stretch of text on one line and in one style.
type Run struct {
	Text string
	Rect page.Rect
	// Ink is the colour of the letters, and Paper the colour behind them.
	Ink, Paper color.RGBA
	Bold       bool
	// Secret marks the mask of a secret field.
	Secret bool
	// Within is the nearest of the view's Boxes that holds the text, if any.
	Within page.Ref
}

// Box is the part of a node that is in the viewport.
type Box struct {
	Rect page.Rect
	// Within is the nearest of the view's Boxes that holds this one, if any.
	Within page.Ref
}

// View reads what the viewport shows, frames included, without disturbing the
// page. It works in short slices that a step can get between, and stops as soon
// as ctx is cancelled.
func (r *Reader) View(ctx context.Context) (*View, error) {
	top, err := r.topWorld(ctx)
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
		shot, err = r.Screenshot(ctx)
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
// may show through it. A field gives one run, as large as the field.
func (r *Reader) AllRuns(ctx context.Context) ([]Run, error) {
	top, err := r.topWorld(ctx)
	if err != nil {
		return nil, err
	}
	view, err := top.view(ctx, true)
	if err != nil {
		return nil, page.AsError(err)
	}
	return view.Runs, nil
}

// view returns what w's document and its frames show, in w's coordinates. With covered set, it includes what lies under other things.
func (w *world) view(ctx context.Context, covered bool) (*View, error) {
	read, err := w.ask(ctx, inpage.ViewSlice(true, covered))
	for read == nil && err == nil {
		read, err = w.ask(ctx, inpage.ViewSlice(false, covered))
	}
	if err != nil {
		return nil, err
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
			if inner, err := child.view(ctx, covered); err == nil {
				w.addFrame(ctx, view, inner, frame, covered)
			}
		}
	}
	if ctx.Err() != nil {
		return nil, cancelled(ctx)
	}
	return view, nil
}

// addFrame adds to w's view what can be seen, from w, of the view inside one of its frames.
func (w *world) addFrame(ctx context.Context, view, inner *View, frame int32, covered bool) {
	refs := slices.Collect(maps.Keys(inner.Boxes))
	var areas []page.Rect
	for _, ref := range refs {
		areas = append(areas, inner.Boxes[ref].Rect)
	}
	for _, run := range inner.Runs {
		areas = append(areas, run.Rect)
	}
	places, err := w.ask(ctx, inpage.PlaceInView(frame, areas, covered))
	if err != nil || len(places) != len(areas) {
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

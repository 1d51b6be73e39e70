package ui

import (
	"context"
	"strings"
	"time"

	"dowser/session/page"
	"dowser/ui/draw"
	"dowser/ui/list"
	"dowser/ui/picture"
)

const (
	// Beside the side panes, the main one takes this share of the width, within limits.
	mainPercent, leastMainWidth, mostMainWidth = 46, 56, 90
	// burstDelay keeps reads for the panes out of the way of a number and its action key.
	burstDelay = 40 * time.Millisecond
)

// sidePane is a pane beside the main one. It takes no keys.
type sidePane interface {
	// rows is how many the pane wants of the room that is left, or 0 to stay hidden.
	rows(left draw.Size) int
	// refresh starts any read of the page that the pane needs.
	refresh()
	render(outer draw.Size) []string
}

// side owns the side panes, and which of them are shown.
type side struct {
	app *app
	// panes are in order from the top. The first two are also shown alone.
	panes   []sidePane
	picture *picturePane
	detail  *detailPane
	// toggled turns the default round: a wide terminal shows the panes, a narrow one does not.
	toggled bool
	// full gives the picture the whole screen.
	full bool
}

func newSide(a *app) side {
	picture, detail := &picturePane{app: a}, &detailPane{app: a}
	return side{app: a, picture: picture, detail: detail, panes: []sidePane{picture, detail, logTail{a}}}
}

func (s *side) toggle() { s.toggled, s.full = !s.toggled, false }

func (s *side) toggleFull() {
	s.full = !s.full
	s.app.layers.close(labLevel)
}

// divide shares the body of the screen between the main pane and the others.
func (s *side) divide(body area, noSide bool) (main area, placed map[sidePane]area) {
	a, main, wide := s.app, body, body.W >= wideEnough
	switch {
	case s.full && a.layers.find[pane]() == &a.elements && a.page.Blocked == nil:
		return area{}, map[sidePane]area{s.picture: body}
	case noSide || wide == s.toggled:
		return main, nil
	case !wide:
		main.H -= min(detailRows, body.H/2)
		return main, map[sidePane]area{s.detail: {y: body.y + main.H, W: body.W, H: body.H - main.H}}
	}
	main.W = min(max(body.W*mainPercent/100, leastMainWidth), mostMainWidth)
	placed = map[sidePane]area{}
	left, last := area{x: main.W, y: body.y, W: body.W - main.W, H: body.H}, sidePane(s.detail)
	for _, p := range s.panes {
		if rows := min(p.rows(left.Size), left.H); rows > 0 {
			placed[p], last = area{x: left.x, y: left.y, W: left.W, H: rows}, p
			left.y, left.H = left.y+rows, left.H-rows
		}
	}
	stretched := placed[last]
	stretched.H += left.H
	placed[last] = stretched
	return main, placed
}

func (s *side) render(placed map[sidePane]area) (lines []string) {
	for _, p := range s.panes {
		if placed[p].shown() {
			lines = append(lines, p.render(placed[p].Size)...)
		}
	}
	return lines
}

// refresh starts the reads of the panes that are shown, and numbers the elements in the browser's window if it has one.
func (s *side) refresh() {
	a, rows := s.app, s.app.elements.Snapshot()
	for p := range a.layout.side {
		p.refresh()
	}
	if a.browser.Session().Options().Headed {
		e, _ := a.target()
		a.loads.start("overlay", burstDelay, e.Ref, rows.Seq, func(ctx context.Context) callback {
			_ = a.browser.tab().Reader.Overlay(ctx, rows, e.Ref) // it is only decoration, and the next change draws it again
			return func() {}
		})
	}
}

// leastPictureRows is the least height at which a picture shows anything.
const leastPictureRows = 4

// picturePane is the side pane that shows the viewport. It owns the latest picture.
type picturePane struct {
	app     *app
	picture picture.Picture
	// drawn is the last drawing, which was of drawnFrom at drawnSize.
	drawn     []string
	drawnFrom picture.Picture
	drawnSize draw.Size
}

// rows goes by the screen's height, so that the picture keeps its size when the status takes another line.
// It has at most five eighths of what the header, one line of status and the footer leave.
func (p *picturePane) rows(left draw.Size) int {
	if rows := min(p.picture.RowsFor(left.Inner().W)+2, (p.app.screen.H-3)*5/8, left.H-leastDetailRows); rows >= leastPictureRows {
		return rows
	}
	return 0
}

func (p *picturePane) refresh() {
	a, b := p.app, p.app.browser
	// A step's phases scroll the page without changing its list.
	subject := [2]any{a.page.Tab, a.jobs.results}
	if job := a.jobs.job; job != nil {
		progress, _ := job.state()
		subject[1] = progress.Phase
	}
	a.loads.start("picture", burstDelay, subject, a.page.Seq, func(ctx context.Context) callback {
		view, err := b.tab().Reader.View(ctx)
		if err != nil {
			return func() {} // the last picture stays; the list says what is wrong with the page
		}
		view.Runs = b.ScrubRuns(view.Runs)
		return func() { p.picture.View = view }
	})
}

// render draws anew only if something in the picture has changed.
func (p *picturePane) render(outer draw.Size) []string {
	a, in := p.app, outer.Inner()
	e, selected := a.target()
	if a.page.Blocked != nil && a.page.Dialog == nil {
		p.picture.View = nil // it may be of another page
	}
	p.picture.List, p.picture.Selected, p.picture.Profile = a.elements.Snapshot(), e.Ref, a.theme.Profile
	if a.jobs.job != nil {
		p.notePointer(a.jobs.job)
	}
	if p.picture != p.drawnFrom || in != p.drawnSize {
		p.drawnFrom, p.drawnSize, p.drawn = p.picture, in, strings.Split(p.picture.Draw(in.W, in.H), "\n")
	}
	f := draw.Frame{Title: draw.Strong.Line("Page")}
	if a.side.full && selected {
		f.Corner = append(list.ElementLine(&e, 0), draw.Plain.Span(" "))
	}
	return a.theme.Around(f, outer, p.drawn)
}

// notePointer keeps the place where a job has put the pointer.
func (p *picturePane) notePointer(j *job) {
	if progress, _ := j.state(); progress.Pointer != (page.Point{}) {
		p.picture.Pointer = progress.Pointer
	}
}

package ui

import (
	"context"
	"strings"

	tea "charm.land/bubbletea/v2"

	"dowser/session/page"
	"dowser/ui/draw"
	"dowser/ui/list"
	"dowser/ui/picture"
)

// leastPictureRows is the least height at which a picture shows anything.
const leastPictureRows = 4

// picturePane is the side pane that shows the viewport. It owns the latest picture.
type picturePane struct {
	app *app
	loader
	picture picture.Picture
	// drawn is the last drawing, which was of drawnFrom at drawnSize.
	drawn     []string
	drawnFrom picture.Picture
	drawnSize draw.Size
}

func newPicturePane(a *app) *picturePane { return &picturePane{app: a, loader: pageLoader(burstDelay)} }

// rows goes by the screen's height, so that the picture keeps its size when the status takes another line.
// It has at most five eighths of what the header, one line of status and the footer leave.
func (p *picturePane) rows(left draw.Size) int {
	if rows := min(p.picture.RowsFor(left.Inner().W)+2, (p.app.screen.H-3)*5/8, left.H-leastDetailRows); rows >= leastPictureRows {
		return rows
	}
	return 0
}

func (p *picturePane) refresh() tea.Cmd {
	a, b := p.app, p.app.browser
	// A step's phases scroll the page without changing its list.
	subject := [2]any{a.page.Tab, a.jobs.results}
	if job := a.jobs.job; job != nil {
		progress, _ := job.state()
		subject[1] = progress.Phase
	}
	return p.load(a.ctx, subject, a.page.Seq, func(ctx context.Context) func() {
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

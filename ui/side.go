package ui

import (
	"context"
	"time"

	tea "charm.land/bubbletea/v2"

	"dowser/ui/draw"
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
	// refresh starts any read of the page that the pane needs, and stop drops it.
	refresh() tea.Cmd
	stop()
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
	// overlay draws the numbers in the browser's window.
	overlay loader
}

func newSide(a *app) side {
	picture, detail := newPicturePane(a), newDetailPane(a)
	return side{app: a, picture: picture, detail: detail, overlay: pageLoader(burstDelay), panes: []sidePane{picture, detail, &logTail{app: a}}}
}

func (s *side) toggle() tea.Cmd {
	s.toggled, s.full = !s.toggled, false
	return nil
}

func (s *side) toggleFull() tea.Cmd {
	s.full = !s.full
	s.app.layers.close(labLevel)
	return nil
}

// divide shares the body of the screen between the main pane and the others.
func (s *side) divide(body area, noSide bool) (main area, placed map[sidePane]area) {
	a, main, wide := s.app, body, body.W >= wideEnough
	switch {
	case s.full && a.layers.pane() == &a.elements && a.page.Blocked == nil:
		return area{}, map[sidePane]area{s.picture: body}
	case noSide || wide == s.toggled:
		return main, nil
	case !wide:
		main.H -= min(detailRows, body.H/2)
		return main, map[sidePane]area{s.detail: {y: body.y + main.H, W: body.W, H: body.H - main.H}}
	}
	main.W = min(max(body.W*mainPercent/100, leastMainWidth), mostMainWidth)
	placed = map[sidePane]area{}
	left, last := area{x: main.W, y: body.y, W: body.W - main.W, H: body.H}, sidePane(nil)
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

func (s *side) refresh() tea.Cmd {
	cmds := []tea.Cmd{s.refreshOverlay()}
	for _, p := range s.panes {
		if s.app.layout.side[p].shown() {
			cmds = append(cmds, p.refresh())
		}
	}
	return tea.Batch(cmds...)
}

// stop drops the panes' reads, since a job needs the page.
func (s *side) stop() {
	s.overlay.stop()
	for _, p := range s.panes {
		p.stop()
	}
}

func (s *side) refreshOverlay() tea.Cmd {
	b, rows := s.app.browser, s.app.elements.Snapshot()
	if !b.Session().Options().Headed {
		return nil
	}
	e, _ := s.app.target()
	return s.overlay.load(s.app.ctx, e.Ref, rows.Seq, func(ctx context.Context) func() {
		_ = b.tab().Reader.Overlay(ctx, rows, e.Ref) // it is only decoration, and the next change draws it again
		return func() {}
	})
}

package ui

import (
	"fmt"
	"slices"
	"strings"

	tea "charm.land/bubbletea/v2"

	"dowser/keymap"
	"dowser/session/page"
	"dowser/ui/draw"
)

const (
	// wideEnough is the width from which the side panes are open at first.
	wideEnough = 100
	// The least that a screen can be used at.
	leastWidth, leastHeight = 30, 8
	// notPaged is the rows of the main pane that a page key does not move by: its frame, and two that stay in sight.
	notPaged = 4
)

// scene is what the layers show around the panes. Each fills it in, from the bottom of the stack up.
type scene struct {
	theme *draw.Theme
	draw.Size
	// These stand under the panes, in this order.
	panels, choices []string
	status, banner  []draw.Line
	prompt          draw.Line
	// caret is the column of the prompt's cursor.
	caret int
	// tags go on rows of the list, and listTone on its frame.
	tags     map[page.Ref]string
	listTone draw.Tone
	// noSide gives the main pane all the room.
	noSide bool
}

// addPanel puts a box under the panes, above those of lower layers.
func (s *scene) addPanel(f draw.Frame, lines []draw.Line) {
	s.panels = append(s.theme.Box(f, draw.Size{W: s.W, H: len(lines) + 2}, draw.Inset(lines), draw.NoSelection), s.panels...)
}

func (s *scene) wrapForPanel(text draw.Line, mostLines int) []draw.Line {
	return draw.AtMost(s.theme.Wrap(s.Inner().W-textMargin-1, text), mostLines)
}

// area is a pane's place on the screen. A pane that is not shown has none.
type area struct {
	x, y int
	draw.Size
}

func (r area) holds(x, y int) bool { return r.x <= x && x < r.x+r.W && r.y <= y && y < r.y+r.H }

func (r area) shown() bool { return r.H > 0 }

// layout is where everything goes in the next frame.
type layout struct {
	scene
	main area
	side map[sidePane]area
	// below is all that is under the panes, rendered: its height decides theirs.
	below []string
}

func (l *layout) pageRows() int { return max(l.main.H-notPaged, 1) }

// arrange lays the screen out after each message, so that View has only to draw.
func (a *app) arrange() {
	a.layout = layout{theme: a.theme, Size: a.screen, tags: map[page.Ref]string{}}
	if a.screen.W < leastWidth || a.screen.H < leastHeight {
		return
	}
	l := &a.layout
	l.status = a.status.noticeLines(l.theme, l.W)
	var footer keymap.Footer
	for at, layer := range a.layers.levels {
		if level(at) == dialogLevel && a.page.Blocked != nil { // no key of the layers so far would work
			footer = keymap.Show("stop", "reload", "open", "back", "log", "quit", "help")
		}
		if layer != nil {
			layer.view(&l.scene)
			footer = layer.footer(footer)
		}
	}
	lines := slices.Concat(a.warnings(), l.status, l.banner)
	if l.prompt != nil || len(lines) == 0 {
		lines = append(lines, l.prompt)
	}
	l.below = slices.Concat(l.panels, l.choices)
	for _, line := range append(lines, footerLine(a.keys.Fit(footer, l.W))) {
		l.below = append(l.below, l.theme.Render(line, l.W, false))
	}
	l.below = l.below[max(len(l.below)-(l.H-1), 0):]
	l.main, l.side = a.side.divide(area{y: 1, W: l.W, H: l.H - 1 - len(l.below)}, l.noSide)
	if l.main.shown() {
		a.layers.find[pane]().arrange(l.main.Inner())
	}
}

func footerLine(entries []keymap.Entry) (line draw.Line) {
	for _, e := range entries {
		line = append(line, draw.Accent.Span(" "+e.Key), draw.Dim.Span(" "+e.Label), draw.Plain.Span(" "))
	}
	return line[:max(len(line)-1, 0)]
}

// View draws the frame.
func (a *app) View() tea.View {
	v, l := tea.View{AltScreen: true, MouseMode: tea.MouseModeCellMotion}, &a.layout
	if l.below == nil {
		if l.W > 0 {
			v.Content = a.theme.Render(draw.Plain.Line(fmt.Sprintf("Too small: %dx%d is needed", leastWidth, leastHeight)), l.W, false)
		}
		return v
	}
	if l.prompt != nil {
		v.Cursor = tea.NewCursor(l.caret, l.H-2)
	}
	var body []string
	if l.main.shown() {
		body = a.layers.find[pane]().render(l.main.Size)
	}
	if side := a.side.render(l.side); l.main.W < l.W && l.main.shown() {
		for i := range body {
			body[i] += side[i]
		}
	} else {
		body = append(body, side...)
	}
	v.Content = strings.Join(slices.Concat([]string{a.theme.Render(a.header.line(), l.W, false)}, body, l.below), "\n")
	return v
}

package ui

import (
	"fmt"
	"slices"
	"strings"

	tea "charm.land/bubbletea/v2"

	"dowser/keymap"
)

const (
	// wideEnough is the width from which the side panes are open at first.
	wideEnough = 100
	// The least that a screen can be used at.
	leastWidth, leastHeight = 30, 8
	// The detail pane's height, where there is room for more or only for less.
	detailRows, leastDetailRows = 12, 6
)

// area is a pane's place on the screen. A pane that is not shown has none.
type area struct {
	x, y int
	size
}

func (r area) holds(x, y int) bool { return r.x <= x && x < r.x+r.w && r.y <= y && y < r.y+r.h }

func (r area) shown() bool { return r.h > 0 }

// layout is where everything goes in the next frame.
type layout struct {
	main, picture, detail, log area
	// below is all that is under the panes, drawn: its height decides theirs.
	below []string
	caret *tea.Cursor
}

// arrange lays the screen out after each message, so that View has only to draw.
func (a *app) arrange() {
	a.layout = layout{}
	if a.screen.w < leastWidth || a.screen.h < leastHeight {
		return
	}
	if a.reader == nil || a.reader != a.log.reader {
		a.log.reader = nil
	}
	a.arrangeBelow()
	a.arrangePanes(area{0, 1, size{a.screen.w, a.screen.h - 1 - len(a.layout.below)}})
	in := a.layout.main.inner()
	switch {
	case !a.layout.main.shown():
	case a.reader != nil:
		a.reader.arrange(a.theme, in)
	case a.lab != nil:
		a.lab.arrange(a.theme, in, a.browser.Scrub)
	default:
		a.list.resize(in.h, a.list.cursor, len(a.list.rows))
	}
}

func (a *app) arrangeBelow() {
	t, width := a.theme, a.screen.w
	below := a.agent.draw(t, width)
	if p := a.player; p != nil {
		below = append(below, p.draw(t, width, a.playing(), a.browser.Scrub)...)
	}
	if a.dialog != nil {
		below = append(below, a.dialog.draw(t, a.screen)...)
	}
	lines := a.statusLines()
	if a.prompt != nil {
		below = append(below, a.prompt.drawChoices(t, width)...)
		text, column := a.prompt.line(t, width)
		lines, a.layout.caret = append(lines, text), tea.NewCursor(column, a.screen.h-2)
	}
	if len(lines) == 0 {
		lines = []line{nil}
	}
	below = append(below, t.drawAll(append(lines, a.footer()), width, -1)...)
	a.layout.below = below[max(len(below)-(a.screen.h-1), 0):]
}

func (a *app) arrangePanes(body area) {
	l, wide := &a.layout, a.screen.w >= wideEnough
	l.main = body
	switch {
	case a.side.full && a.reader == nil && a.lab == nil && a.page.Blocked == nil:
		l.main, l.picture = area{}, body
	case wide == a.side.toggled, a.reader != nil && (!wide || a.reader.kind == keymap.Help):
	case !wide:
		rows := min(detailRows, body.h/2)
		l.main.h -= rows
		l.detail = area{0, body.y + l.main.h, size{body.w, rows}}
	default:
		l.main.w = min(max(body.w*46/100, 56), 90)
		// The picture goes by the screen's height, so that it keeps its size when the status takes another line.
		width := body.w - l.main.w
		rows := min(a.side.picture.RowsFor(width-2)+2, (a.screen.h-3)*5/8, body.h-leastDetailRows)
		if rows < 4 {
			rows = 0
		}
		l.picture = area{l.main.w, body.y, size{width, rows}}
		l.detail = area{l.main.w, body.y + rows, size{width, body.h - rows}}
		if spare := l.detail.h - detailRows; spare >= 3 && a.log.reader == nil {
			l.detail.h = detailRows
			l.log = area{l.main.w, l.detail.y + detailRows, size{width, spare}}
		}
	}
}

// View draws the frame.
func (a *app) View() tea.View {
	v := tea.View{AltScreen: true, MouseMode: tea.MouseModeCellMotion, Cursor: a.layout.caret}
	if a.layout.below == nil {
		if a.screen.w > 0 {
			v.Content = a.theme.draw(line{{plain, fmt.Sprintf("Too small: %dx%d is needed", leastWidth, leastHeight)}}, a.screen.w, false)
		}
		return v
	}
	l, t := a.layout, a.theme
	var side []string
	if l.picture.shown() {
		side = a.drawPicture(l.picture.size)
	}
	if l.detail.shown() {
		side = append(side, a.drawDetail(l.detail.size)...)
	}
	if l.log.shown() {
		side = append(side, a.log.drawTail(t, l.log.size)...)
	}
	body := a.drawMain(l.main.size)
	if l.main.shown() && l.main.w < a.screen.w {
		for i := range body {
			body[i] += side[i]
		}
	} else {
		body = append(body, side...)
	}
	v.Content = strings.Join(slices.Concat([]string{t.draw(a.header(), a.screen.w, false)}, body, l.below), "\n")
	return v
}

func (a *app) drawMain(outer size) []string {
	t, in := a.theme, outer.inner()
	switch {
	case outer.h <= 0:
		return nil
	case a.reader != nil:
		return a.reader.draw(t, outer)
	case a.lab != nil:
		return a.lab.draw(t, outer)
	}
	f := frame{title: a.list.title(), corner: a.listCorner(), view: a.list.window, total: len(a.list.rows)}
	if a.mode.kind != choosing {
		f.tone = accent
	}
	if instead := a.insteadOfRows(); instead != nil {
		if f.total = 0; a.page.Blocked != nil || a.page.Seq == 0 {
			f.title = line{{strong, "Elements"}}
		}
		return t.box(f, outer, t.drawAll(inset(inset(t.wrap(in.w-4, instead...))), in.w, -1))
	}
	look := rowLook{tags: a.agent.tags(), faded: a.page.Blocked != nil}
	if a.mode.kind != choosing {
		look.tags[a.mode.first.Element.Ref] = map[modeKind]string{hovering: "◆ hovering", dragging: "◆ dragging"}[a.mode.kind]
	}
	return t.box(f, outer, a.list.draw(t, in.w, look))
}

// listCorner is the note on the list's frame.
func (a *app) listCorner() line {
	switch unseen := a.list.marksOutOfSight(); {
	case len(a.list.rows) == 0 || a.page.Blocked != nil:
		return nil
	case unseen > 0:
		return line{{dim, count(unseen, "change", "changes") + " out of sight · "}, {accent, a.keys.Key(keymap.NextChange)}, {dim, " next"}}
	case a.browser.all.Load():
		return line{{dim, "with text"}}
	case a.side.steps <= 1 && !a.list.filter.active():
		return line{{dim, "type a number, then a key"}}
	default:
		return nil
	}
}

// insteadOfRows says why the list has nothing to show, and how to go on.
func (a *app) insteadOfRows() []paragraph {
	way := func(command keymap.Command, does string) paragraph {
		return paragraph{line{{accent, a.keys.Key(command) + "  "}}, span{plain, does}}
	}
	gap := say(plain, "")
	switch blocked := a.page.Blocked; {
	case blocked != nil && a.page.Dialog == nil:
		return []paragraph{
			gap, say(bad, "The page cannot be read: "+string(blocked.Kind)), say(plain, blocked.Error()), gap,
			way(keymap.Stop, "stop the load or the script"),
			way(keymap.Reload, "reload the page, and relaunch the browser if it is gone"),
			way(keymap.Open, "open another URL"),
		}
	case len(a.list.rows) > 0:
		return nil
	case a.page.Seq == 0 || blocked != nil:
		return []paragraph{gap, say(dim, "Waiting for the page…")}
	case a.list.filter.active() && len(a.list.snap.Elements) > 0:
		return []paragraph{gap, say(dim, "No row matches the filter.")}
	case a.player == nil && len(a.options.Scripts) > 0:
		return []paragraph{gap, say(plain, "A lesson drives the practice site a step at a time, and says what happens.")}
	case a.player != nil && a.player.next == 0:
		return []paragraph{gap, way(keymap.PlayStep, "run the first step"), way(keymap.PlayAuto, "play it all at a set pace")}
	default:
		return []paragraph{
			gap, say(dim, "There is nothing to act on here."), gap,
			way(keymap.Text, "read the page's text"), way(keymap.Open, "open a URL"), way(keymap.Back, "go back"),
		}
	}
}

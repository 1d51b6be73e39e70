package ui

import (
	tea "charm.land/bubbletea/v2"

	"dowser/actions"
)

const (
	wheelRows   = 3
	wheelPixels = 120
)

// mouseClick selects a row, an element in the picture or a tab. It never acts on an element.
func (a *app) mouseClick(m tea.Mouse) tea.Cmd {
	l := a.layout
	if m.Button != tea.MouseLeft || len(a.input.queue) > 0 || a.prompt != nil {
		return nil
	}
	a.input.number = nil
	a.player.yield()
	switch {
	case m.Y == 0 && a.job == nil:
		return a.clickTab(m.X)
	case l.picture.holds(m.X, m.Y) && a.lab == nil:
		in := l.picture.inner()
		if e, ok := a.side.picture.ElementAt(in.w, in.h, m.X-l.picture.x-1, m.Y-l.picture.y-1); ok {
			a.list.choose(e.Ref)
		}
	case l.main.holds(m.X, m.Y) && m.Y > l.main.y && m.Y < l.main.y+l.main.h-1:
		a.clickLine(m.Y - l.main.y - 1)
	}
	return nil
}

func (a *app) clickTab(x int) tea.Cmd {
	for _, label := range a.tabLabels() {
		if x -= a.theme.width(label.text); x < 0 {
			if label.number == 0 || label.number == a.page.Tab {
				return nil
			}
			return a.goToTab(label.number)
		}
	}
	return nil
}

func (a *app) clickLine(n int) {
	switch {
	case a.reader != nil:
		if r := a.reader; r.selects && r.top+n < len(r.lines) {
			r.cursor = r.top + n
			a.log.toggle(r)
		}
	case a.lab != nil:
		a.lab.click(n)
	case a.list.top+n < len(a.list.rows) && !a.list.rows[a.list.top+n].heading:
		a.list.cursor, a.list.selected = a.list.top+n, true // without scrolling the row from under the mouse
	}
}

// mouseWheel scrolls the pane under the mouse; over the picture, the page itself.
func (a *app) mouseWheel(m tea.Mouse) tea.Cmd {
	by, keyword := wheelRows, actions.ModeDown
	if m.Button == tea.MouseWheelUp {
		by, keyword = -wheelRows, actions.ModeUp
	} else if m.Button != tea.MouseWheelDown {
		return nil
	}
	switch {
	case a.layout.picture.holds(m.X, m.Y):
		if a.job == nil && a.prompt == nil && a.dialog == nil {
			return a.do(actions.Step{Verb: "scroll", Mode: keyword, Numbers: []float64{wheelPixels}})
		}
	case a.reader != nil:
		a.reader.scroll(by, len(a.reader.lines))
	case a.lab != nil:
		a.lab.scroll(by, len(a.lab.lines))
	default:
		a.list.scroll(by, len(a.list.rows))
	}
	return nil
}

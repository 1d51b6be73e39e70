package ui

import (
	tea "charm.land/bubbletea/v2"

	"dowser/actions"
)

// One notch of the wheel scrolls a pane by so many rows, or the page by so many pixels.
const wheelRows, wheelPixels = 3, 120

// mouseClick selects a row, an element in the picture or a tab. It never acts on an element.
func (a *app) mouseClick(m tea.Mouse) tea.Cmd {
	main, picture := a.layout.main, a.layout.side[a.side.picture]
	if m.Button != tea.MouseLeft || len(a.input.queue) > 0 || a.layers.scope() == inPrompt {
		return nil
	}
	a.layers.close(numberLevel)
	a.player.releaseCursor()
	switch {
	case m.Y == 0 && a.jobs.job == nil:
		return a.header.click(m.X)
	case picture.holds(m.X, m.Y) && !a.layers.has(labLevel):
		in := picture.Inner()
		if e, ok := a.side.picture.picture.ElementAt(in.W, in.H, m.X-picture.x-1, m.Y-picture.y-1); ok {
			a.elements.Choose(e.Ref)
		}
	case main.holds(m.X, m.Y) && m.Y > main.y && m.Y < main.y+main.H-1:
		a.layers.pane().click(m.Y - main.y - 1)
	}
	return nil
}

// mouseWheel scrolls the pane under the mouse; over the picture, the page itself.
func (a *app) mouseWheel(m tea.Mouse) tea.Cmd {
	by, direction := wheelRows, actions.ModeDown
	if m.Button == tea.MouseWheelUp {
		by, direction = -wheelRows, actions.ModeUp
	} else if m.Button != tea.MouseWheelDown {
		return nil
	}
	if !a.layout.side[a.side.picture].holds(m.X, m.Y) {
		a.layers.pane().Scroll(by)
	} else if a.jobs.job == nil && !a.layers.has(promptLevel, dialogLevel) {
		return a.jobs.do(&actions.Scroll{Direction: direction, Pixels: new(float64(wheelPixels))})
	}
	return nil
}

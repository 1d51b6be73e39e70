package ui

import (
	"time"

	tea "charm.land/bubbletea/v2"

	"dowser/ui/draw"
	"dowser/ui/list"
)

// numberPause ends a number: a digit after it starts a new one.
const numberPause = 2500 * time.Millisecond

// number is the layer of an element's number as it is being typed. Each digit makes a new one.
type number struct {
	baseLayer
	digits string
	// seen is that of the first digit: it fixes what the number means.
	seen list.Seen
	// objection says why an action key must not act on the number, if it must not.
	objection string
}

func enterNumber(a *app, digits string, seen list.Seen) tea.Cmd {
	a.layers.close(labLevel, numberLevel)
	if a.player.releaseCursor(); digits == "" {
		return nil
	}
	n := &number{app: a, digits: digits, seen: seen, objection: a.elements.ChooseNumber(digits, seen)}
	a.layers.open(n)
	return after(numberPause, func() tea.Cmd {
		if latest, _ := a.layers.find[*number](); latest == n && len(a.input.queue) == 0 {
			a.layers.close(numberLevel)
		}
		return nil
	})
}

func (*number) level() level { return numberLevel }

func (n *number) take(k keystroke) (tea.Cmd, bool) {
	switch {
	case k.isDigit():
		return enterNumber(n.app, n.digits+k.key, n.seen), true
	case k.key == "backspace":
		return enterNumber(n.app, n.digits[:len(n.digits)-1], n.seen), true
	}
	if n.app.layers.close(numberLevel); n.objection != "" && k.command.act != nil {
		return n.app.input.refuseCommand(k.command, n.objection), true
	}
	return nil, k.is("cancel")
}

func (n *number) view(s *scene) {
	s.status = []draw.Line{{draw.Accent.Span(" Number " + n.digits), draw.Dim.Span("  another digit, or a key to act")}}
	if _, selected := n.app.elements.Current(); n.objection != "" && !selected {
		s.status = notice{tone: draw.Warn, text: n.objection}.lines(s.theme, s.W)
	}
}

package ui

import (
	"slices"

	tea "charm.land/bubbletea/v2"

	"dowser/keymap"
	"dowser/ui/draw"
)

// level is a layer's place in the stack, from the bottom up. A level holds one
// layer at a time, so the help takes the log's place, and a drag a hover's.
type level uint8

const (
	listLevel level = iota
	gestureLevel
	labLevel
	dialogLevel
	playerLevel
	agentLevel
	numberLevel
	jobLevel
	readerLevel
	promptLevel
)

// layer is a part of the screen with its own keys, footer and view. Embed [baseLayer] for what it leaves to others.
type layer interface {
	level() level
	// scope says which rows of the command table apply. A layer that has one keeps keys from those below it.
	scope() keymap.Scope
	// take is offered each key before the key's command runs, and reports whether it has used it up.
	take(keystroke) (tea.Cmd, bool)
	// cancel undoes one thing, and reports whether there was one.
	cancel() (tea.Cmd, bool)
	// footer and view add to what the layers below show, or replace it.
	footer(below keymap.Footer) keymap.Footer
	view(*scene)
	// closed is called once the layer has left the stack.
	closed()
}

// pane is a layer that fills the main area. Only the topmost is shown.
type pane interface {
	layer
	move(by int)
	// Scroll and click are for the mouse. Lines count from the pane's top.
	Scroll(by int)
	click(line int)
	askFilter() tea.Cmd
	// arrange fits the pane to its inner size after each message, so that render has only to draw.
	arrange(inner draw.Size)
	render(outer draw.Size) []string
	// refresh starts any read of the page that the pane needs.
	refresh() tea.Cmd
}

// baseLayer takes no key and shows nothing.
type baseLayer struct{ app *app }

func (baseLayer) scope() keymap.Scope                      { return 0 }
func (baseLayer) take(keystroke) (tea.Cmd, bool)           { return nil, false }
func (baseLayer) cancel() (tea.Cmd, bool)                  { return nil, false }
func (baseLayer) footer(below keymap.Footer) keymap.Footer { return below }
func (baseLayer) view(*scene)                              {}
func (baseLayer) closed()                                  {}

// stack owns the open layers, and alone decides who gets a key. It belongs to the UI's goroutine.
type stack struct {
	// layers are in order of level. A change makes a new slice, so that a layer can close while it is being asked.
	layers []layer
}

// open puts a layer at its level, in place of any that is there.
func (s *stack) open(l layer) {
	s.close(l.level())
	s.layers = append(slices.Clip(s.layers), l)
	slices.SortFunc(s.layers, func(a, b layer) int { return int(a.level()) - int(b.level()) })
}

func (s *stack) close(levels ...level) {
	for _, l := range s.layers {
		if slices.Contains(levels, l.level()) {
			s.layers = slices.DeleteFunc(slices.Clone(s.layers), func(other layer) bool { return other == l })
			l.closed()
		}
	}
}

// has reports whether any of the levels holds a layer.
func (s *stack) has(levels ...level) bool {
	return slices.ContainsFunc(s.layers, func(l layer) bool { return slices.Contains(levels, l.level()) })
}

func (s *stack) top() layer { return s.layers[len(s.layers)-1] }

// find returns the topmost layer that is an L.
func (s *stack) find[L any]() (found L, ok bool) {
	for _, l := range slices.Backward(s.layers) {
		if found, ok = l.(L); ok {
			break
		}
	}
	return found, ok
}

// pane returns the one that is shown. There is always the list.
func (s *stack) pane() pane {
	p, _ := s.find[pane]()
	return p
}

// focused returns the layers that get keys: from the topmost that has a scope upwards.
func (s *stack) focused() []layer {
	from := len(s.layers) - 1
	for s.layers[from].scope() == 0 {
		from--
	}
	return s.layers[from:]
}

func (s *stack) scope() keymap.Scope { return s.focused()[0].scope() }

func (s *stack) take(k keystroke) (tea.Cmd, bool) {
	for _, l := range slices.Backward(s.focused()) {
		if cmd, taken := l.take(k); taken {
			return cmd, true
		}
	}
	return nil, false
}

// cancel undoes one thing, the topmost.
func (s *stack) cancel() tea.Cmd {
	for _, l := range slices.Backward(s.layers) {
		if cmd, undone := l.cancel(); undone {
			return cmd
		}
	}
	return nil
}

// on makes a command's handler of a layer's method. It does nothing while no such layer is open.
func (s *stack) on[L any](method func(L) tea.Cmd) func() tea.Cmd {
	return func() tea.Cmd {
		if l, open := s.find[L](); open {
			return method(l)
		}
		return nil
	}
}

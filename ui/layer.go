package ui

import (
	"cmp"
	"slices"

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
	levelCount
)

// layer is a part of the screen with its own keys, footer and view. Embed [baseLayer] for what it leaves to others.
type layer interface {
	// scope says which rows of the command table apply. A layer that has one keeps keys from those below it.
	scope() keymap.Scope
	// take is offered each key before the key's command runs, and reports whether it has used it up.
	take(keystroke) bool
	// cancel undoes one thing, and reports whether there was one.
	cancel() bool
	// footer and view add to what the layers below show, or replace it.
	footer(below keymap.Footer) keymap.Footer
	view(*scene)
}

// pane is a layer that fills the main area. Only the topmost is shown.
type pane interface {
	layer
	move(by int)
	// Scroll and click are for the mouse. Lines count from the pane's top.
	Scroll(by int)
	click(line int)
	askFilter()
	// arrange fits the pane to its inner size after each message, so that render has only to draw.
	arrange(inner draw.Size)
	render(outer draw.Size) []string
	// refresh starts any read of the page that the pane needs.
	refresh()
}

// baseLayer takes no key and shows nothing.
type baseLayer struct{ app *app }

func (baseLayer) scope() keymap.Scope                      { return 0 }
func (baseLayer) take(keystroke) bool                      { return false }
func (baseLayer) cancel() bool                             { return false }
func (baseLayer) footer(below keymap.Footer) keymap.Footer { return below }
func (baseLayer) view(*scene)                              {}

// stack owns the open layers, and alone decides who gets a key. It belongs to the UI's goroutine.
type stack struct{ levels [levelCount]layer }

// open puts a layer at a level, in place of any that is there.
func (s *stack) open(at level, l layer) { s.levels[at] = l }

func (s *stack) close(levels ...level) {
	for _, at := range levels {
		s.levels[at] = nil
	}
}

// has reports whether any of the levels holds a layer.
func (s *stack) has(levels ...level) bool {
	return slices.ContainsFunc(levels, func(at level) bool { return s.levels[at] != nil })
}

// topDown returns the open layers, the topmost first.
func (s *stack) topDown() []layer {
	open := slices.DeleteFunc(slices.Clone(s.levels[:]), func(l layer) bool { return l == nil })
	slices.Reverse(open)
	return open
}

func (s *stack) top() layer { return s.topDown()[0] }

// find returns the topmost layer that is an L, or else the zero L.
func (s *stack) find[L any]() (found L) {
	for _, l := range s.topDown() {
		if found, ok := l.(L); ok {
			return found
		}
	}
	return found
}

// scope is that of the topmost layer that has one.
func (s *stack) scope() (scope keymap.Scope) {
	for _, l := range s.topDown() {
		scope = cmp.Or(scope, l.scope())
	}
	return scope
}

// take offers a key to the layers from the top, down to the first that has a scope.
func (s *stack) take(k keystroke) bool {
	for _, l := range s.topDown() {
		if taken := l.take(k); taken || l.scope() != 0 {
			return taken
		}
	}
	return false
}

// cancel undoes one thing, the topmost.
func (s *stack) cancel() {
	for _, l := range s.topDown() {
		if l.cancel() {
			return
		}
	}
}

// on makes a command's handler of a layer's method. It does nothing while no such layer is open.
func (s *stack) on[L comparable](method func(L)) func() {
	return func() {
		if l := s.find[L](); l != *new(L) {
			method(l)
		}
	}
}

// Package keymap maps keys to the names of commands. It takes the defaults from the
// TUI's table, applies a user's overrides, and gives the footer, the help and the key reference.
package keymap

import (
	"cmp"
	"slices"

	"github.com/charmbracelet/x/ansi"
)

// Command names something that a key does. Users rebind by these names.
type Command string

// Scope is a set of places on the screen. One key may serve two commands whose scopes do not meet.
type Scope uint8

// The places.
const (
	// InList is the element list, and the matches of the selector lab.
	InList Scope = 1 << iota
	// InReader is the page's text, the log and the help.
	InReader
	// InPrompt is any line of input.
	InPrompt
	// InDialog is a question from the page that takes no text.
	InDialog
)

// Binding ties a command to its keys.
type Binding struct {
	Command Command
	Keys    []string
	// Label is the command's word in the footer, and Section its heading in the help.
	Label, Section string
	Summary        string
	Scope          Scope
}

// Map is a complete set of bindings, in the order of the help. It does not change once loaded.
type Map struct{ Bindings []Binding }

// Lookup returns the command of a key in a place, or "" if it has none. The key
// is spelled as Bubble Tea spells it: "H", "enter", "ctrl+d".
func (m *Map) Lookup(place Scope, key string) Command {
	return cmp.Or(m.holders(place, key)...)
}

// Key returns the first key of a command, or "" if the user has unbound it.
func (m *Map) Key(command Command) string { return cmp.Or(m.binding(command).Keys...) }

// binding returns nil for an unknown command.
func (m *Map) binding(command Command) *Binding {
	if i := slices.IndexFunc(m.Bindings, func(b Binding) bool { return b.Command == command }); i >= 0 {
		return &m.Bindings[i]
	}
	return nil
}

// holders lists the commands that a key runs anywhere in scope, in the table's order.
func (m *Map) holders(scope Scope, key string) []Command {
	var found []Command
	for _, binding := range m.Bindings {
		if binding.Scope&scope != 0 && slices.Contains(binding.Keys, key) {
			found = append(found, binding.Command)
		}
	}
	return found
}

// Footer is the commands to show at the foot of the screen, the most useful first.
type Footer []hint

// hint is a command in a footer. An empty label takes the command's own.
type hint struct {
	command Command
	label   string
}

// Show starts a footer.
func Show(commands ...Command) Footer { return Footer{}.And(commands...) }

// ShowAs starts a footer with a command under another label than its own.
func ShowAs(command Command, label string) Footer { return Footer{{command, label}} }

// And adds commands.
func (f Footer) And(commands ...Command) Footer {
	for _, command := range commands {
		f = f.AndAs(command, "")
	}
	return f
}

// AndAs adds a command under another label, unless the footer has it already.
func (f Footer) AndAs(command Command, label string) Footer {
	if slices.ContainsFunc(f, func(h hint) bool { return h.command == command }) {
		return f
	}
	return append(f, hint{command, label})
}

// Entry is a key and its label, as the footer shows them.
type Entry struct{ Key, Label string }

func (e Entry) width() int { return ansi.StringWidth(" " + e.Key + " " + e.Label + " ") }

// Fit returns as many entries as fit in width cells. The last, which is the way out or the help, always stays.
func (m *Map) Fit(f Footer, width int) (entries []Entry) {
	for _, h := range f {
		if e := (Entry{m.Key(h.command), cmp.Or(h.label, m.binding(h.command).Label, string(h.command))}); e.Key != "" {
			entries, width = append(entries, e), width-e.width()
		}
	}
	// The space after the last entry may fall off the screen.
	for at := len(entries) - 2; at >= 0 && width < -1; at-- {
		width += entries[at].width()
		entries = slices.Delete(entries, at, at+1)
	}
	return entries
}

package keymap

import (
	"cmp"
	"slices"

	"github.com/charmbracelet/x/ansi"
)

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

// Package keymap maps keys to the names of commands. One table gives the
// defaults, the footer, the help and the key reference; a config file overrides it.
package keymap

// Map is a complete set of bindings. It does not change once loaded.
type Map struct {
	sections  []Section
	byCommand map[Command]*Binding
}

// Default returns the built-in bindings.
func Default() *Map {
	m := &Map{sections: defaults(), byCommand: map[Command]*Binding{}}
	for _, section := range m.sections {
		for i := range section.Bindings {
			m.byCommand[section.Bindings[i].Command] = &section.Bindings[i]
		}
	}
	return m
}

// Lookup returns the command of a key in a place, or "" if it has none. The key
// is spelled as Bubble Tea spells it: "H", "enter", "ctrl+d".
func (m *Map) Lookup(place Scope, key string) Command {
	if found := m.holders(place, key); len(found) > 0 {
		return found[0]
	}
	return ""
}

// Key returns the first key of a command, or "" if the user has unbound it.
func (m *Map) Key(command Command) string {
	if keys := m.byCommand[command].Keys; len(keys) > 0 {
		return keys[0]
	}
	return ""
}

// Label returns the command's word for the footer.
func (m *Map) Label(command Command) string { return m.byCommand[command].Label }

// Sections returns the bindings in the order of the help.
func (m *Map) Sections() []Section { return m.sections }

// holders lists the commands that a key runs anywhere in scope, in the table's order.
func (m *Map) holders(scope Scope, key string) []Command {
	var found []Command
	for _, section := range m.sections {
		for _, binding := range section.Bindings {
			for _, bound := range binding.Keys {
				if bound == key && binding.Scope&scope != 0 {
					found = append(found, binding.Command)
				}
			}
		}
	}
	return found
}

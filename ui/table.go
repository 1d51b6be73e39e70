package ui

import (
	"maps"
	"slices"
	"strings"

	tea "charm.land/bubbletea/v2"

	"dowser/actions"
	"dowser/keymap"
	"dowser/session/page"
)

// command is a row of [commandTable].
type command struct {
	// name is what users rebind, and keys are its defaults, with spaces between them.
	name keymap.Command
	keys string
	in   keymap.Scope
	// help is its line in the help, and label its word in a footer if that is not its name.
	help, label string
	// footer is its place in the list's footer, from 1, if it is always there.
	footer int

	// The handler is act if the command needs a selected element, and otherwise run.
	run func() tea.Cmd
	act func(actions.Target) tea.Cmd
	// step is what the command does, on the selected element if it has a target. It stands in
	// for a missing handler, and a failure that advises it names this command's key.
	step actions.Args
	// unless says why the command is unavailable, or nothing.
	unless func() notice
	// asks marks a command that opens a prompt: if it is refused, so is the text typed for that.
	asks  bool
	inJob jobRule
}

// jobRule says what a command does while a job runs.
type jobRule uint8

const (
	waits jobRule = iota
	// A command that interrupts is the way out of what a slow job is stuck on, and cancels it.
	interrupts
	// One that moves or looks runs once a slow job is on the screen. Moves still wait for a job that places the cursor.
	moves
	looks
	runsAtOnce
)

type section struct {
	title    string
	commands []command
}

// table is the commands by name, with the keys that the user has for them. It does not change.
type table struct {
	*keymap.Map
	commands map[keymap.Command]command
}

// newTable binds the default keys.
func newTable(a *app) table {
	t := table{&keymap.Map{}, map[keymap.Command]command{}}
	for _, s := range commandTable(a) {
		for _, c := range s.commands {
			switch {
			case c.run != nil || c.act != nil:
			case len(actions.Step{Args: c.step}.Targets()) > 0:
				c.act = a.jobs.doOn(c.step)
			default:
				c.run = func() tea.Cmd { return a.jobs.do(c.step) }
			}
			t.commands[c.name] = c
			t.Bindings = append(t.Bindings, keymap.Binding{
				Command: c.name, Keys: strings.Fields(c.keys), Label: c.label, Section: s.title, Summary: c.help, Scope: c.in,
			})
		}
	}
	return t
}

// DefaultKeys returns the built-in bindings.
func DefaultKeys() *keymap.Map { return newTable(&app{}).Map }

// LoadKeys returns the built-in bindings with the overrides of a config file.
func LoadKeys(path string) (*keymap.Map, error) { return DefaultKeys().Load(path) }

// alwaysInFooter lists the commands that end the list's footer.
func (t table) alwaysInFooter() []keymap.Command {
	names := slices.DeleteFunc(slices.Collect(maps.Keys(t.commands)), func(name keymap.Command) bool { return t.commands[name].footer == 0 })
	slices.SortFunc(names, func(a, b keymap.Command) int { return t.commands[a].footer - t.commands[b].footer })
	return names
}

// nameStep words a step that a failure advises as its key. Any other can be typed at the step prompt.
func (t table) nameStep(step page.Step) string {
	for name, c := range t.commands {
		if c.step != nil && verbAndKeyword(actions.Step{Args: c.step}) == string(step) && t.Key(name) != "" {
			return "the " + t.Key(name) + " key"
		}
	}
	return step.String()
}

// explain words an error for someone at these keys.
func (t table) explain(err error) string {
	return page.AsError(err).For(page.Audience{Name: t.nameStep}).Message
}

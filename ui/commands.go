package ui

import (
	"math"
	"slices"
	"strconv"

	tea "charm.land/bubbletea/v2"

	"dowser/actions"
	"dowser/keymap"
	"dowser/session/page"
)

// command does what a key outside a prompt stands for.
func (a *app) command(command keymap.Command) tea.Cmd {
	if by := a.stride(command); by != 0 {
		a.move(by)
		return nil
	}
	if needsTarget(command) {
		return a.actOnTarget(command)
	}
	if step, ok := plainStep(command); ok {
		return a.do(step)
	}
	switch command {
	case keymap.NextChange:
		a.player.yield()
		if a.lab = nil; !a.list.nextChange() {
			a.status.set(dim, "No row is new or changed")
		}
	case keymap.DropBy:
		return a.askOffset()
	case keymap.Filter:
		a.askFilter()
	case keymap.Everything:
		return a.listAll(!a.browser.all.Load())
	case keymap.Open:
		a.askURL()
	case keymap.Press:
		a.askKey()
	case keymap.Step:
		a.askStep()
	case keymap.NextTab:
		return a.switchTab(1)
	case keymap.PrevTab:
		return a.switchTab(-1)
	case keymap.Lab:
		a.openLab()
	case keymap.Text, keymap.Log, keymap.Help:
		a.toggleReader(command)
	case keymap.Expand:
		a.log.toggle(a.reader)
	case keymap.Picture:
		a.side.full, a.lab = !a.side.full, nil
	case keymap.Panes:
		a.side.toggled, a.side.full = !a.side.toggled, false
	case keymap.Note, keymap.Bug, keymap.Expect, keymap.Save, keymap.Report:
		return a.keepEvidence(command)
	case keymap.Pause, keymap.Allow, keymap.Refuse:
		return a.steerAgent(command)
	case keymap.PlayStep, keymap.PlayAuto, keymap.PlaySkip, keymap.PlayRestart:
		return a.steerPlayer(command)
	case keymap.Submit, keymap.Accept:
		return a.acceptDialog()
	case keymap.Dismiss:
		return a.dismissDialog()
	case keymap.Cancel:
		return a.cancel()
	case keymap.Suspend:
		return tea.Suspend
	case keymap.Quit:
		return tea.Quit
	default:
	}
	return nil
}

// plainStep gives the step of a command that needs nothing chosen or typed.
func plainStep(command keymap.Command) (actions.Step, bool) {
	step, ok := map[keymap.Command]actions.Step{
		keymap.Back:       {Verb: "back"},
		keymap.Forward:    {Verb: "forward"},
		keymap.Reload:     {Verb: "reload"},
		keymap.Stop:       {Verb: "stop"},
		keymap.ScrollDown: {Verb: "scroll", Mode: actions.ModeDown},
		keymap.ScrollUp:   {Verb: "scroll", Mode: actions.ModeUp},
		keymap.NewTab:     {Verb: "tab", Mode: actions.ModeNew},
		keymap.CloseTab:   {Verb: "tab", Mode: actions.ModeClose},
	}[command]
	return step, ok
}

// stride is how many rows down a command moves, or 0 if it is no move.
func (a *app) stride(command keymap.Command) int {
	screenful := max(a.layout.main.h-4, 1)
	return map[keymap.Command]int{
		keymap.Down: 1, keymap.Up: -1, keymap.PageDown: screenful, keymap.PageUp: -screenful,
		keymap.Bottom: math.MaxInt32 / 2, keymap.Top: -math.MaxInt32 / 2,
	}[command]
}

func (a *app) move(by int) {
	switch {
	case a.reader != nil:
		a.reader.move(by)
	case a.lab != nil:
		a.lab.move(by)
	default:
		a.player.yield()
		a.list.move(by)
	}
}

// cancel undoes one thing, the innermost.
func (a *app) cancel() tea.Cmd {
	switch {
	case a.reader != nil && a.reader.filter != "":
		a.reader.setFilter("")
	case a.reader != nil:
		a.reader = nil
	case a.player != nil && a.player.auto:
		a.player.breakOff()
	case a.dialog != nil:
		return a.dismissDialog()
	case a.lab != nil:
		a.closeLab()
	case a.mode.kind != choosing:
		a.status.set(dim, "Cancelled")
		all := a.browser.all.Load()
		if a.leaveMode(); all != a.browser.all.Load() {
			return a.relist(func() {})
		}
	case a.list.filter.active():
		a.list.setFilter("")
	default:
		a.side.full = false
	}
	return nil
}

func (a *app) toggleReader(kind keymap.Command) {
	a.mainFeed.stop()
	switch {
	case a.reader != nil && a.reader.kind == kind:
		a.reader = nil
	case kind == keymap.Help:
		a.reader = newHelp(a.keys)
	case kind == keymap.Log:
		a.reader = a.log.open()
		a.status.problems = nil
	default:
		a.reader = &reader{kind: keymap.Text, title: "Page text", blank: "Reading the page…"}
	}
}

// listAll adds text and containers to the list, or takes them out.
func (a *app) listAll(all bool) tea.Cmd {
	if a.browser.all.Swap(all) == all {
		return nil
	}
	return a.relist(func() {})
}

func (a *app) switchTab(by int) tea.Cmd {
	if len(a.tabs) < 2 {
		a.status.set(dim, "There is no other tab")
		return nil
	}
	at := slices.IndexFunc(a.tabs, func(t page.Tab) bool { return t.Current })
	return a.goToTab(a.tabs[(at+by+len(a.tabs))%len(a.tabs)].Number)
}

func (a *app) goToTab(number int) tea.Cmd {
	return a.do(actions.Step{Verb: "tab", Numbers: []float64{float64(number)}})
}

// count writes a number with its noun: 1 key, 2 keys.
func count(n int, one, many string) string {
	if n == 1 {
		return "1 " + one
	}
	return strconv.Itoa(n) + " " + many
}

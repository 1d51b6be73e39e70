package ui

import (
	"slices"

	"dowser/keymap"
	"dowser/session/page"
)

// hint is a key for the footer. An empty label takes the command's own.
type hint struct {
	command keymap.Command
	label   string
}

func hints(commands ...keymap.Command) []hint {
	all := make([]hint, len(commands))
	for i, command := range commands {
		all[i].command = command
	}
	return all
}

// footer shows the keys that apply now, as many as fit. The last one always does.
func (a *app) footer() line {
	word := func(h hint) line {
		if a.keys.Key(h.command) == "" {
			return nil
		}
		if h.label == "" {
			h.label = a.keys.Label(h.command)
		}
		return line{{accent, " " + a.keys.Key(h.command)}, {dim, " " + h.label + " "}}
	}
	all := a.hints()
	var text line
	last := word(all[len(all)-1])
	room := a.screen.w - a.theme.width(last)
	for _, h := range all[:len(all)-1] {
		next := word(h)
		if room -= a.theme.width(next); room < -1 {
			break
		}
		text = append(text, next...)
	}
	return append(text, last...)
}

// hints lists the keys that apply now, the most useful first.
func (a *app) hints() []hint {
	switch {
	case a.prompt != nil:
		return a.prompt.hints()
	case a.reader != nil && a.reader.selects:
		return append(hints(keymap.Expand, keymap.Down, keymap.Up, keymap.Filter, keymap.Bug, keymap.Save, keymap.Report), hint{keymap.Cancel, "close"})
	case a.reader != nil:
		return append(hints(keymap.Down, keymap.Up, keymap.PageDown, keymap.Filter), hint{keymap.Cancel, "close"})
	case a.browser == nil:
		return hints(keymap.Quit)
	case a.job != nil && a.job.shown:
		return hints(keymap.Cancel, keymap.Stop, keymap.Log, keymap.Help)
	}
	return slices.Concat(a.showHints(), a.listHints())
}

// showHints are for an agent or a script that has the stage.
func (a *app) showHints() []hint {
	switch p := a.player; {
	case len(a.agent.held) > 0:
		return append(hints(keymap.Allow, keymap.Refuse), hint{keymap.Pause, "resume"})
	case a.agent.paused:
		return []hint{{keymap.Pause, "resume"}}
	case a.options.Agent:
		return hints(keymap.Pause)
	case len(a.options.Scripts) == 0:
		return nil
	case p == nil, p.finished() && len(a.options.Scripts) > 1:
		return []hint{{keymap.PlayStep, "lessons"}}
	case p.finished():
		return hints(keymap.PlayRestart)
	case p.auto:
		return []hint{{keymap.PlayAuto, "break off"}}
	case p.failed:
		return []hint{{keymap.PlayStep, "try again"}, {command: keymap.PlaySkip}, {command: keymap.PlayRestart}}
	default:
		return hints(keymap.PlayStep, keymap.PlayAuto, keymap.PlayRestart, keymap.Picture)
	}
}

func (a *app) listHints() []hint {
	e, selected := a.target()
	var first []hint
	switch {
	case a.dialog != nil && a.dialog.Type == "alert":
		return hints(keymap.Submit)
	case a.dialog != nil:
		return hints(keymap.Accept, keymap.Dismiss)
	case a.page.Blocked != nil:
		return hints(keymap.Stop, keymap.Reload, keymap.Open, keymap.Back, keymap.Log, keymap.Quit, keymap.Help)
	case a.mode.kind == dragging:
		return append([]hint{{keymap.Click, "drop on"}}, hints(keymap.DropBefore, keymap.DropAfter, keymap.Filter, keymap.Lab, keymap.Cancel)...)
	case a.mode.kind == hovering:
		return []hint{{command: keymap.Click}, {keymap.HoverClick, "go deeper"}, {command: keymap.Down}, {command: keymap.Up}, {command: keymap.Cancel}}
	case a.lab != nil:
		return slices.Concat([]hint{{keymap.Lab, "edit"}}, hints(keymap.Click, keymap.Hover, keymap.Drag, keymap.Type, keymap.Copy, keymap.Panes),
			[]hint{{keymap.Cancel, "close"}})
	case a.side.full:
		first = []hint{{keymap.Picture, "list"}}
	case a.list.filter.active():
		first = []hint{{keymap.Cancel, "unfilter"}}
	}
	rest := hints(keymap.Filter, keymap.Lab, keymap.Picture, keymap.Text, keymap.Log, keymap.Panes, keymap.Open, keymap.Back, keymap.Step, keymap.Quit, keymap.Help)
	switch {
	case !selected:
		return slices.Concat(first, hints(keymap.Down, keymap.Up), rest)
	case e.Takes != page.TakesNothing:
		return slices.Concat(first, hints(keymap.Type, keymap.Press, keymap.Click, keymap.Hover, keymap.Drag), rest)
	default:
		return slices.Concat(first, hints(keymap.Click, keymap.Hover, keymap.HoverClick, keymap.Drag, keymap.Type), rest)
	}
}

func (p *prompt) hints() []hint {
	all := []hint{{keymap.Submit, p.does}}
	switch {
	case p.picks || p.step != nil:
		all = append(all, hints(keymap.NextChoice, keymap.PrevChoice)...)
	case len(p.choices) > 0:
		all = append(all, hint{command: keymap.Complete})
	}
	if len(p.history) > 0 {
		all = append(all, hint{keymap.PrevChoice, "earlier"})
	}
	return append(all, hint{command: keymap.Cancel})
}

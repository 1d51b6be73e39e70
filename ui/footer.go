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
		return line{{accent, " " + a.keys.Key(h.command)}, {dim, " " + h.label}}
	}
	all := a.hints()
	var text line
	last := word(all[len(all)-1])
	room := a.screen.w - a.theme.width(last)
	for _, h := range all[:len(all)-1] {
		next := word(h)
		if room -= a.theme.width(next) + 1; room < 0 {
			break
		}
		if next != nil {
			text = slices.Concat(text, next, line{{plain, " "}})
		}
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
		return hints(keymap.PlayStep, keymap.PlayAuto, keymap.PlayRestart)
	}
}

func (a *app) listHints() []hint {
	var first []hint
	switch {
	case a.dialog != nil && a.dialog.Type == "alert":
		return hints(keymap.Submit, keymap.Help)
	case a.dialog != nil:
		return hints(keymap.Accept, keymap.Dismiss, keymap.Help)
	case a.page.Blocked != nil:
		return hints(keymap.Stop, keymap.Reload, keymap.Open, keymap.Back, keymap.Log, keymap.Quit, keymap.Help)
	case a.mode.kind == dragging:
		return append([]hint{{keymap.Click, "drop on"}}, hints(keymap.DropBefore, keymap.DropAfter, keymap.DropBy, keymap.Filter, keymap.Lab, keymap.Cancel)...)
	case a.mode.kind == hovering:
		return []hint{{command: keymap.Click}, {keymap.HoverClick, "go deeper"}, {command: keymap.Down}, {command: keymap.Up}, {command: keymap.Cancel}}
	case a.lab != nil:
		return slices.Concat([]hint{{keymap.Lab, "edit"}}, hints(keymap.Click, keymap.Hover, keymap.Drag, keymap.Type, keymap.Copy, keymap.Panes),
			[]hint{{keymap.Cancel, "close"}})
	case a.side.full:
		first = []hint{{keymap.Picture, "list"}}
	case a.list.filter.active():
		first = []hint{{keymap.Cancel, "unfilter"}}
	case a.player != nil:
		first = hints(keymap.Picture)
	}
	all := slices.Concat(first, elementHints(a.target()), hints(keymap.Filter, keymap.Lab, keymap.Picture, keymap.Text, keymap.Log,
		keymap.Panes, keymap.Open, keymap.Back, keymap.Step, keymap.Quit, keymap.Help))
	seen := map[keymap.Command]bool{}
	return slices.DeleteFunc(all, func(h hint) bool {
		repeated := seen[h.command]
		seen[h.command] = true
		return repeated
	})
}

// elementHints are for what can be done to the selected element.
func elementHints(e page.Element, selected bool) []hint {
	switch {
	case !selected:
		return hints(keymap.Down, keymap.Up)
	case e.Takes != page.TakesNothing:
		return hints(keymap.Type, keymap.Press, keymap.Click, keymap.Hover, keymap.Drag)
	case e.States.Has(page.Covered):
		return hints(keymap.Click, keymap.ForceClick, keymap.Hover, keymap.HoverClick, keymap.Drag)
	default:
		return hints(keymap.Click, keymap.Hover, keymap.HoverClick, keymap.Drag)
	}
}

func (p *prompt) hints() []hint {
	all := []hint{{keymap.Submit, p.does}}
	if len(p.choices) > 0 && !p.picks {
		all = append(all, hint{command: keymap.Complete})
	}
	if p.picks || p.step != nil {
		all = append(all, hints(keymap.NextChoice, keymap.PrevChoice)...)
	}
	if len(p.history) > 0 {
		all = append(all, hint{keymap.PrevChoice, "earlier"})
	}
	return append(all, hint{command: keymap.Cancel})
}

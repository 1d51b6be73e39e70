package ui

import (
	"time"

	tea "charm.land/bubbletea/v2"

	"dowser/keymap"
)

const (
	// burstGap is the most time between keys that were sent as one burst, and so
	// cannot be an answer to anything on the screen.
	burstGap = 8 * time.Millisecond
	// numberPause ends a number: a digit after it starts a new one.
	numberPause = 2500 * time.Millisecond
)

// input is the keys on their way to being obeyed.
type input struct {
	queue []keystroke
	// Keys that arrive before deafUntil belong to a burst that has failed, and
	// each of them puts it off by deafGap.
	deafUntil time.Time
	deafGap   time.Duration
	number    *number
}

// keystroke is a key or a paste, with what the screen showed when it came.
type keystroke struct {
	msg   tea.Msg
	at    time.Time
	sight sight
}

// name is the key as the keymap spells it, or "" for a paste.
func (k keystroke) name() string {
	if key, ok := k.msg.(tea.KeyPressMsg); ok {
		return key.String()
	}
	return ""
}

func (k keystroke) isDigit() bool {
	name := k.name()
	return len(name) == 1 && name[0] >= '0' && name[0] <= '9'
}

// receive queues a key. Those that must not wait their turn take effect here.
func (a *app) receive(msg tea.Msg, now time.Time) tea.Cmd {
	k := keystroke{msg, now, a.list.sight(now)}
	if a.page.Blocked != nil {
		k.sight = sight{snap: a.page}
	}
	command := a.keys.Lookup(a.scope(), k.name())
	if key, ok := msg.(tea.KeyPressMsg); ok && command == "" && a.isEscapeThenKey(key) {
		first := a.receive(tea.KeyPressMsg{Code: tea.KeyEscape}, now)
		return tea.Batch(first, a.drain(), a.receive(withoutAlt(key), now))
	}
	working := a.job != nil && (len(a.input.queue) > 0 || (a.reader == nil && a.prompt == nil))
	switch {
	case k.name() == "ctrl+c":
		return tea.Interrupt
	case working && command == keymap.Cancel:
		a.input.queue, a.input.number = nil, nil
		a.job.cancel()
		a.player.breakOff()
	case working && a.job.shown && (command == keymap.Stop || command == keymap.Reload) && len(a.input.queue) == 0:
		// They are the way out of the very thing that the job is stuck on.
		a.job.cancel()
		a.job.superseded = true
		a.input.queue = append(a.input.queue, k)
	case now.Before(a.input.deafUntil) && command != keymap.Cancel:
		a.input.deafUntil = now.Add(a.input.deafGap)
		a.status.dropped++
	default:
		a.input.deafUntil = time.Time{}
		a.input.queue = append(a.input.queue, k)
	}
	return nil
}

// isEscapeThenKey reports whether an unbound alt chord is really esc and a key
// typed fast: a terminal sends the same bytes for both.
func (a *app) isEscapeThenKey(key tea.KeyPressMsg) bool {
	if !key.Mod.Contains(tea.ModAlt) {
		return false
	}
	switch key.Code {
	case 'b', 'f', 'd', tea.KeyBackspace:
		return a.prompt == nil // there they edit by words
	default:
		return key.Code < tea.KeyExtended
	}
}

func withoutAlt(key tea.KeyPressMsg) tea.KeyPressMsg {
	key.Mod &^= tea.ModAlt
	switch {
	case key.Mod == tea.ModShift && key.ShiftedCode != 0:
		key.Text = string(key.ShiftedCode)
	case key.Mod == 0 && key.Code >= ' ' && key.Code != tea.KeyBackspace:
		key.Text = string(key.Code)
	}
	return key
}

// drain obeys the waiting keys, in order, as far as the running job allows.
func (a *app) drain() tea.Cmd {
	var cmds []tea.Cmd
	for len(a.input.queue) > 0 && !a.mustWait(a.input.queue[0]) {
		k := a.input.queue[0]
		a.input.queue = a.input.queue[1:]
		cmds = append(cmds, a.obey(k))
		a.followDialog(false)
	}
	return tea.Batch(cmds...)
}

// mustWait reports whether a key has to wait for the job. Once a slow job is on
// the screen the user can look around, but not act; keys from before then keep their turn.
func (a *app) mustWait(k keystroke) bool {
	if a.job == nil {
		return a.browser == nil // the launch has failed
	}
	early := !a.job.shown || k.at.Sub(a.job.started) < patience
	switch command := a.keys.Lookup(a.scope(), k.name()); command {
	case keymap.Pause, keymap.Allow, keymap.Refuse, keymap.PlayAuto, keymap.Suspend:
		return false
	case keymap.Help, keymap.Log, keymap.Text, keymap.Picture, keymap.Panes, keymap.Quit, keymap.Cancel, keymap.Expand:
		return early
	default:
		moves := k.isDigit() || a.stride(command) != 0
		return !moves || early || (a.job.decides && a.reader == nil)
	}
}

// dropTypedAhead forgets the keys that were typed in the belief that all would go well.
func (a *app) dropTypedAhead() {
	if a.job != nil && a.job.superseded {
		return
	}
	a.status.dropped = len(a.input.queue)
	a.input = input{deafUntil: time.Now().Add(burstGap), deafGap: burstGap}
}

// refuse says why a key cannot be obeyed. That is a failure like any other.
func (a *app) refuse(why string) tea.Cmd {
	a.status.set(bad, why)
	a.dropTypedAhead()
	return nil
}

// refuseKey refuses a command, which may be one that opens a prompt.
func (a *app) refuseKey(command keymap.Command, why string) tea.Cmd {
	if command == keymap.Type || command == keymap.DropBy || command == keymap.CopyOther {
		return a.refusePrompt(why)
	}
	return a.refuse(why)
}

// refusePrompt says why there is no prompt where the user expects one. What
// they go on to type for it must not run as keys.
func (a *app) refusePrompt(why string) tea.Cmd {
	a.refuse(why)
	a.input.deafUntil, a.input.deafGap = time.Now().Add(readingTime), readingTime
	return nil
}

func (a *app) scope() keymap.Scope {
	switch {
	case a.prompt != nil:
		return keymap.InPrompt
	case a.reader != nil:
		return keymap.InReader
	case a.dialog != nil:
		return keymap.InDialog
	default:
		return keymap.InList
	}
}

// obey gives a key to whatever has the keyboard.
func (a *app) obey(k keystroke) tea.Cmd {
	scope := a.scope()
	command := a.keys.Lookup(scope, k.name())
	switch {
	case a.dialog != nil && scope != keymap.InReader && a.tooEarlyForDialog(k, command):
		return nil
	case scope == keymap.InPrompt:
		return a.promptKey(command, k)
	case k.name() == "":
		a.status.set(warn, "Pasted text is not run as keys: paste a step after "+a.keys.Key(keymap.Step)+
			", or a selector after "+a.keys.Key(keymap.Lab))
		return nil
	case scope == keymap.InList && (k.isDigit() || (k.name() == "backspace" && a.input.number != nil)):
		return a.numberKey(k)
	}
	typed := a.input.number
	a.input.number = nil
	if typed != nil && typed.objection != "" && needsTarget(command) {
		return a.refuseKey(command, typed.objection)
	}
	if typed != nil && command == keymap.Cancel {
		return nil
	}
	return a.command(command)
}

// numberKey adds a digit to the number that is being typed, or takes one back.
func (a *app) numberKey(k keystroke) tea.Cmd {
	a.lab = nil
	a.player.yield()
	n := number{sight: k.sight}
	if a.input.number != nil {
		n = *a.input.number
	}
	if k.isDigit() {
		n.digits += k.name()
	} else if n.digits = n.digits[:len(n.digits)-1]; n.digits == "" {
		a.input.number = nil
		return nil
	}
	n.seek(a.list)
	a.input.number = &n
	return after(numberPause, func() tea.Cmd {
		if a.input.number == &n && len(a.input.queue) == 0 {
			a.input.number = nil
		}
		return nil
	})
}

func (a *app) promptKey(command keymap.Command, k keystroke) tea.Cmd {
	p := a.prompt
	switch command {
	case keymap.Submit:
		a.prompt = nil
		return p.submit(p.answer())
	case keymap.Cancel:
		if a.prompt = nil; p.cancelled != nil {
			return p.cancelled()
		}
	case keymap.Suspend:
		return tea.Suspend
	default:
		p.edit(command, k.msg)
	}
	return nil
}

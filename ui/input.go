package ui

import (
	"time"

	tea "charm.land/bubbletea/v2"

	"dowser/actions"
	"dowser/keymap"
	"dowser/ui/draw"
	"dowser/ui/list"
)

// burstGap is the most time between keys that were sent as one burst, and so
// cannot be an answer to anything on the screen.
const burstGap = 8 * time.Millisecond

// input owns the keys that wait their turn, and runs their commands in order. It belongs to the UI's goroutine.
type input struct {
	app   *app
	queue []keystroke
	// Keys that arrive before ignoreUntil belong to a burst that has failed, and
	// each of them puts it off by ignoreGap.
	ignoreUntil time.Time
	ignoreGap   time.Duration
}

// keystroke is a key or a paste, with what the screen showed when it came.
type keystroke struct {
	msg tea.Msg
	// key is spelled as in the keymap. It is empty for a paste.
	key  string
	at   time.Time
	seen list.Seen
	// command is the key's row, if it has one. It is looked up anew when the key's turn comes.
	command command
}

func (k keystroke) is(name keymap.Command) bool { return k.command.name == name }

func (k keystroke) isDigit() bool { return len(k.key) == 1 && k.key[0] >= '0' && k.key[0] <= '9' }

func (in *input) lookUp(k keystroke) keystroke {
	t := in.app.keys
	k.command = t.commands[t.Lookup(in.app.layers.scope(), k.key)]
	return k
}

// receive queues a key. Those that must not wait their turn take effect here.
func (in *input) receive(msg tea.Msg, now time.Time) {
	a := in.app
	k := keystroke{msg: msg, at: now, seen: a.elements.Seen(now)}
	if a.page.Blocked != nil {
		k.seen = list.Seen{List: a.page}
	}
	if key, ok := msg.(tea.KeyPressMsg); ok {
		k.key = key.String()
		if k = in.lookUp(k); k.is("") && isEscapeThenKey(key, a.layers.scope()) {
			in.receive(tea.KeyPressMsg{Code: tea.KeyEscape}, now)
			in.drain()
			in.receive(withoutAlt(key), now)
			return
		}
	}
	job := a.jobs.job
	forJob := job != nil && (len(in.queue) > 0 || a.jobs.onTop())
	switch {
	case k.key == "ctrl+c":
		a.emit(tea.Interrupt)
	case forJob && k.is("cancel"):
		in.queue = nil
		a.layers.close(numberLevel)
		job.cancel()
		a.player.stopAuto()
	case forJob && job.shown && k.command.inJob == interrupts && len(in.queue) == 0:
		job.cancel()
		job.superseded = true
		in.queue = append(in.queue, k)
	case now.Before(in.ignoreUntil) && !k.is("cancel"):
		in.ignoreUntil = now.Add(in.ignoreGap)
		a.status.dropped++
	default:
		in.ignoreUntil = time.Time{}
		in.queue = append(in.queue, k)
	}
}

// isEscapeThenKey reports whether an unbound alt chord is really esc and a key
// typed fast: a terminal sends the same bytes for both.
func isEscapeThenKey(key tea.KeyPressMsg, scope keymap.Scope) bool {
	if !key.Mod.Contains(tea.ModAlt) {
		return false
	}
	switch key.Code {
	case 'b', 'f', 'd', tea.KeyBackspace:
		return scope != inPrompt // there they edit by words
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
func (in *input) drain() {
	for len(in.queue) > 0 {
		k := in.lookUp(in.queue[0])
		if in.app.jobs.holdsUp(k) {
			break
		}
		in.queue = in.queue[1:]
		in.obey(k)
		in.app.followDialog(false)
	}
}

// obey offers a key to the layers, and then runs its command or says why not.
func (in *input) obey(k keystroke) {
	a, c := in.app, k.command
	if a.layers.take(k) {
		return
	}
	e, selected := a.target()
	var why notice
	switch {
	case k.key == "":
		why = notice{tone: draw.Warn, text: "Pasted text is not run as keys: paste a step after " + a.keys.Key("step") + ", or a selector after " + a.keys.Key("lab")}
	case c.act != nil && a.page.Blocked != nil:
		why = refusal(a.keys.explain(a.page.Blocked))
	case c.act != nil && !selected:
		why = refusal("Nothing is selected: type a number, or move with " + a.keys.Key("down") + " and " + a.keys.Key("up"))
	case c.unless != nil:
		why = c.unless()
	}
	switch {
	case why.tone == draw.Bad:
		in.refuseCommand(c, why.text)
	case why.text != "":
		a.status.set(why.tone, why.text)
	case c.act != nil:
		c.act(a.pin(e))
	case c.run != nil:
		c.run()
	}
}

// dropTypedAhead forgets the keys that were typed in the belief that all would go well.
func (in *input) dropTypedAhead() {
	if job := in.app.jobs.job; job != nil && job.superseded {
		return
	}
	in.app.status.dropped = len(in.queue)
	in.queue, in.ignoreUntil, in.ignoreGap = nil, time.Now().Add(burstGap), burstGap
	in.app.layers.close(numberLevel)
}

// refuse says why a key cannot be obeyed. That is a failure like any other.
func (in *input) refuse(why string) {
	in.app.status.set(draw.Bad, why)
	in.dropTypedAhead()
}

// refuseCommand refuses a command, and the text typed for its prompt if it has one.
func (in *input) refuseCommand(c command, why string) {
	if in.refuse(why); c.asks {
		in.ignoreUntil, in.ignoreGap = time.Now().Add(list.ReadingTime), list.ReadingTime
	}
}

// refusePrompt says why there is no prompt where the user expects one. What
// they go on to type for it must not run as keys.
func (in *input) refusePrompt(why string) { in.refuseCommand(command{asks: true}, why) }

// One notch of the wheel scrolls a pane by so many rows, or the page by so many pixels.
const wheelRows, wheelPixels = 3, 120

// mouseClick selects a row, an element in the picture or a tab. It never acts on an element.
func (a *app) mouseClick(m tea.Mouse) {
	main, picture := a.layout.main, a.layout.side[a.side.picture]
	if m.Button != tea.MouseLeft || len(a.input.queue) > 0 || a.layers.scope() == inPrompt {
		return
	}
	a.layers.close(numberLevel)
	a.player.releaseCursor()
	switch {
	case m.Y == 0 && a.jobs.job == nil:
		a.header.click(m.X)
	case picture.holds(m.X, m.Y) && !a.layers.has(labLevel):
		in := picture.Inner()
		if e, ok := a.side.picture.picture.ElementAt(in.W, in.H, m.X-picture.x-1, m.Y-picture.y-1); ok {
			a.elements.Choose(e.Ref)
		}
	case main.holds(m.X, m.Y) && m.Y > main.y && m.Y < main.y+main.H-1:
		a.layers.find[pane]().click(m.Y - main.y - 1)
	}
}

// mouseWheel scrolls the pane under the mouse; over the picture, the page itself.
func (a *app) mouseWheel(m tea.Mouse) {
	by, direction := wheelRows, actions.ModeDown
	if m.Button == tea.MouseWheelUp {
		by, direction = -wheelRows, actions.ModeUp
	} else if m.Button != tea.MouseWheelDown {
		return
	}
	if !a.layout.side[a.side.picture].holds(m.X, m.Y) {
		a.layers.find[pane]().Scroll(by)
	} else if a.jobs.job == nil && !a.layers.has(promptLevel, dialogLevel) {
		a.jobs.do(&actions.Scroll{Direction: direction, Pixels: new(float64(wheelPixels))})
	}
}

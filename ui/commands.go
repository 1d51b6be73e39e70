package ui

import (
	"maps"
	"math"
	"slices"
	"strings"

	tea "charm.land/bubbletea/v2"

	"dowser/actions"
	"dowser/keymap"
	"dowser/session/page"
)

const (
	inList, inReader, inPrompt, inDialog = keymap.InList, keymap.InReader, keymap.InPrompt, keymap.InDialog

	inPanes        = inList | inReader
	outsidePrompts = inPanes | inDialog
	// toTheEnd is more rows than any pane has.
	toTheEnd = math.MaxInt32 / 2
)

// commandTable is every command, in the order of the help. The keymap, the
// footer, the help and docs/keys.md all come from it.
func commandTable(a *app) []section {
	// These make handlers, and call nothing before a key is pressed.
	move := func(rows int) func() { return func() { a.layers.find[pane]().move(rows) } }
	turnPage := func(by int) func() { return func() { move(by * a.layout.pageRows())() } }
	layers, rows, drag, ask, player := &a.layers, &a.elements, &a.drag, &a.prompts, &a.player
	return []section{
		{"Act", []command{
			{name: "click", keys: "enter c", in: inList, help: "click; in a drag, drop on the destination", act: drag.dropOr(a.jobs.doOn(&actions.Click{})), unless: drag.onSource},
			{name: "hover", keys: "h", in: inList, help: "hover; the pointer stays there", act: a.hover.point},
			{name: "hover-click", keys: "H", in: inList, help: "hover, then choose among what appeared", label: "hover+click", act: a.hover.start, unless: drag.underWay, step: &actions.HoverClick{}},
			{name: "drag", keys: "d", in: inList, help: "drag: mark the source, choose a destination", act: drag.dropOr(drag.start), unless: drag.onSource},
			{name: "drop-before", keys: "<", in: inList, help: "in a drag, drop before the destination", label: "before", act: drag.drop(actions.ModeBefore), unless: drag.cannotDrop},
			{name: "drop-after", keys: ">", in: inList, help: "in a drag, drop after the destination", label: "after", act: drag.drop(actions.ModeAfter), unless: drag.cannotDrop},
			{name: "drop-by", keys: "+", in: inList, help: "in a drag, move by so many pixels", label: "by pixels", run: drag.askOffset, unless: drag.notUnderWay, asks: true},
			{name: "type", keys: "i", in: inList, help: "type; set an option, file or slider", act: ask.value, unless: drag.underWay, asks: true},
			{name: "press", keys: "p", in: inList, help: "send a key to the page", run: ask.key},
			{name: "double-click", keys: "C", in: inList, help: "double-click", step: &actions.DoubleClick{}, unless: drag.underWay},
			{name: "right-click", keys: "m", in: inList, help: "right-click, for a context menu", step: &actions.RightClick{}, unless: drag.underWay},
			{name: "force-click", keys: "!", in: inList, help: "click there, whatever lies on top", label: "force", step: &actions.Click{Force: true}, unless: drag.underWay},
			{name: "step", keys: ":", in: outsidePrompts, help: "run any step or tool call", footer: 9, run: ask.step},
		}},
		{"Move", []command{
			{name: "down", keys: "j down", in: inPanes, help: "next row", run: move(1), inJob: moves},
			{name: "up", keys: "k up", in: inPanes, help: "previous row", run: move(-1), inJob: moves},
			{name: "top", keys: "g home", in: inPanes, help: "first row", run: move(-toTheEnd), inJob: moves},
			{name: "bottom", keys: "G end", in: inPanes, help: "last row", run: move(toTheEnd), inJob: moves},
			{name: "page-down", keys: "pgdown ctrl+d", in: inPanes, help: "a screen down", label: "page down", run: turnPage(1), inJob: moves},
			{name: "page-up", keys: "pgup ctrl+u", in: inPanes, help: "a screen up", run: turnPage(-1), inJob: moves},
			{name: "next-change", keys: ".", in: inList, help: "next new or changed row", run: rows.nextChange},
			{name: "filter", keys: "/", in: inPanes, help: "filter the rows by words", footer: 1, run: layers.on(pane.askFilter)},
			{name: "everything", keys: "a", in: inList, help: "list text and containers too", run: rows.toggleAll, step: &actions.List{All: true}},
		}},
		{"Browse", []command{
			{name: "open", keys: "o", in: inPanes, help: "open a URL", footer: 7, run: ask.url},
			{name: "back", keys: "b", in: inPanes, help: "go back", footer: 8, step: &actions.Back{}},
			{name: "forward", keys: "f", in: inPanes, help: "go forward", step: &actions.Forward{}},
			{name: "reload", keys: "r", in: outsidePrompts, help: "reload; revives a crashed tab or browser", step: &actions.Reload{}, inJob: interrupts},
			{name: "stop", keys: "x", in: outsidePrompts, help: "stop a load or an endless script", step: &actions.Stop{}, inJob: interrupts},
			{name: "scroll-down", keys: "J", in: inList, help: "scroll the page down", step: &actions.Scroll{Direction: actions.ModeDown}},
			{name: "scroll-up", keys: "K", in: inList, help: "scroll the page up", step: &actions.Scroll{Direction: actions.ModeUp}},
			{name: "scroll-to", keys: "z", in: inList, help: "scroll the page to the element", step: &actions.Scroll{}},
			{name: "next-tab", keys: "]", in: outsidePrompts, help: "next tab", run: a.header.switchTab(1), unless: a.header.noOtherTab},
			{name: "previous-tab", keys: "[", in: outsidePrompts, help: "previous tab", run: a.header.switchTab(-1), unless: a.header.noOtherTab},
			{name: "new-tab", keys: "T", in: inPanes, help: "open a new tab", step: &actions.Tab{Action: actions.ModeNew}},
			{name: "close-tab", keys: "X", in: outsidePrompts, help: "close the tab", step: &actions.Tab{Action: actions.ModeClose}},
		}},
		{"Look", []command{
			{name: "lab", keys: "s", in: inPanes, help: "try a selector in the lab", label: "selector", footer: 2, run: a.openLab},
			{name: "copy", keys: "y", in: inList, help: "copy the element's best selector", act: ask.copyBest},
			{name: "copy-other", keys: "Y", in: inList, help: "choose which selector to copy", act: ask.copyOther, asks: true},
			{name: "text", keys: "t", in: inPanes, help: "read the page's text", footer: 4, run: a.toggles(newTextPane), inJob: looks},
			{name: "log", keys: "l", in: outsidePrompts, help: "see what each step set off", footer: 5, run: a.toggles(newLogPane), inJob: looks},
			{name: "expand", keys: "enter", in: inReader, help: "in the log, open or close a step", label: "open", run: layers.on((*logPane).expand), inJob: looks},
			{name: "picture", keys: "v", in: inList, help: "show the page on the whole screen", label: "page", footer: 3, run: a.side.toggleFull, inJob: looks},
			{name: "panes", keys: "tab", in: inList, help: "show or hide the side panes", label: "details", footer: 6, run: a.side.toggle, inJob: looks},
		}},
		{"Keep evidence", []command{
			{name: "note", keys: "n", in: inPanes, help: "add a note, with a screenshot", run: ask.note, unless: ask.noJournal, asks: true},
			{name: "bug", keys: "B", in: inPanes, help: "add a bug, with a screenshot", run: ask.bug, unless: ask.noJournal, asks: true},
			{name: "expect", keys: "e", in: inList, help: "add a check of the element or the URL", run: ask.expectation},
			{name: "save-script", keys: "w", in: inPanes, help: "save the run as a script", label: "save", run: ask.scriptFile, unless: ask.noJournal, asks: true},
			{name: "report", keys: "R", in: inPanes, help: "write a report of the run", run: ask.reportFile, unless: ask.noJournal, asks: true},
		}},
		{"Watch an agent", []command{
			{name: "pause-agent", keys: "P", in: outsidePrompts, help: "hold the agent's calls, or let it run again", label: "pause", run: a.agent.togglePause, unless: a.agent.absent, inJob: runsAtOnce},
			{name: "allow-call", keys: "A", in: outsidePrompts, help: "let the held call through", label: "allow", run: a.agent.allow, unless: a.agent.noneHeld, inJob: runsAtOnce},
			{name: "refuse-call", keys: "D", in: outsidePrompts, help: "refuse the held call", label: "refuse", run: a.agent.refuse, unless: a.agent.noneHeld, inJob: runsAtOnce},
		}},
		{"Play a script", []command{
			{name: "play-step", keys: "space", in: outsidePrompts, help: "run the next step", label: "next step", run: player.orChoose(player.playStep), unless: player.nothingLeft},
			{name: "play-auto", keys: "=", in: outsidePrompts, help: "run on at a set pace, or break off", label: "auto", run: player.orChoose(player.toggleAuto), unless: player.nothingLeft, inJob: runsAtOnce},
			{name: "play-skip", keys: "-", in: outsidePrompts, help: "skip the next step", label: "skip", run: player.orChoose(player.skip), unless: player.nothingLeft},
			{name: "play-restart", keys: "ctrl+r", in: outsidePrompts, help: "start again", label: "restart", run: player.restart, unless: player.noScript},
		}},
		{"Prompts and dialogs", []command{
			{name: "submit", keys: "enter", in: inPrompt | inDialog, help: "finish a prompt; accept a dialog", label: "ok", run: layers.on(question.accept)},
			{name: "complete", keys: "tab", in: inPrompt, help: "complete the word", run: layers.on((*promptLayer).Complete)},
			{name: "next-choice", keys: "down ctrl+n", in: inPrompt, help: "next choice, or later in the history", label: "next", run: layers.on(func(p *promptLayer) { p.Move(1) })},
			{name: "previous-choice", keys: "up ctrl+p", in: inPrompt, help: "previous choice, or earlier in the history", label: "previous", run: layers.on(func(p *promptLayer) { p.Move(-1) })},
			{name: "accept", keys: "y", in: inDialog, help: "accept a dialog", run: layers.on((*dialog).accept), step: &actions.Dialog{Answer: actions.ModeAccept}},
			{name: "dismiss", keys: "n", in: inDialog, help: "dismiss a dialog", run: layers.on((*dialog).dismiss), step: &actions.Dialog{Answer: actions.ModeDismiss}},
		}},
		{"General", []command{
			{name: "help", keys: "?", in: outsidePrompts, help: "show this help", footer: 11, run: a.toggles(newHelpPane), inJob: looks},
			{name: "cancel", keys: "esc", in: outsidePrompts | inPrompt, help: "cancel a prompt, a mode or a running action", run: layers.cancel, inJob: looks},
			{name: "suspend", keys: "ctrl+z", in: outsidePrompts | inPrompt, help: "go to the shell; fg returns", run: func() { a.emit(tea.Suspend) }, inJob: runsAtOnce},
			{name: "quit", keys: "q", in: outsidePrompts, help: "quit; ctrl+c quits from anywhere", footer: 10, run: func() { a.emit(tea.Quit) }, inJob: looks},
		}},
	}
}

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
	run func()
	act func(actions.Target)
	// step is what the command does, on the selected element if it has a target. It stands in
	// for a missing handler, and a failure that advises it names this command's key.
	step actions.Args
	// unless says why the command is unavailable, or nothing.
	unless func() notice
	// asks marks a command that opens a prompt: if it is refused, so is the text typed for that.
	asks  bool
	inJob jobRule
}

// jobRule says what a command does while a job runs. Without one, it waits for the job.
type jobRule uint8

const (
	// A command that interrupts is the way out of what a slow job is stuck on, and cancels it.
	interrupts jobRule = iota + 1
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
				c.run = func() { a.jobs.do(c.step) }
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

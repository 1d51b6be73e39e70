package ui

import (
	"math"

	tea "charm.land/bubbletea/v2"

	"dowser/actions"
	"dowser/keymap"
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
	move := func(rows int) func() tea.Cmd { return func() tea.Cmd { a.layers.pane().move(rows); return nil } }
	turnPage := func(by int) func() tea.Cmd { return func() tea.Cmd { return move(by * a.layout.pageRows())() } }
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
			{name: "complete", keys: "tab", in: inPrompt, help: "complete the word", run: layers.on((*promptLayer).complete)},
			{name: "next-choice", keys: "down ctrl+n", in: inPrompt, help: "next choice, or later in the history", label: "next", run: layers.on(moveInPrompt(1))},
			{name: "previous-choice", keys: "up ctrl+p", in: inPrompt, help: "previous choice, or earlier in the history", label: "previous", run: layers.on(moveInPrompt(-1))},
			{name: "accept", keys: "y", in: inDialog, help: "accept a dialog", run: layers.on((*dialog).accept), step: &actions.Dialog{Answer: actions.ModeAccept}},
			{name: "dismiss", keys: "n", in: inDialog, help: "dismiss a dialog", run: layers.on((*dialog).dismiss), step: &actions.Dialog{Answer: actions.ModeDismiss}},
		}},
		{"General", []command{
			{name: "help", keys: "?", in: outsidePrompts, help: "show this help", footer: 11, run: a.toggles(newHelpPane), inJob: looks},
			{name: "cancel", keys: "esc", in: outsidePrompts | inPrompt, help: "cancel a prompt, a mode or a running action", run: layers.cancel, inJob: looks},
			{name: "suspend", keys: "ctrl+z", in: outsidePrompts | inPrompt, help: "go to the shell; fg returns", run: func() tea.Cmd { return tea.Suspend }, inJob: runsAtOnce},
			{name: "quit", keys: "q", in: outsidePrompts, help: "quit; ctrl+c quits from anywhere", footer: 10, run: func() tea.Cmd { return tea.Quit }, inJob: looks},
		}},
	}
}

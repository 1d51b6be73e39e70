package ui

import (
	"time"

	tea "charm.land/bubbletea/v2"

	"dowser/actions"
	"dowser/actions/secret"
	"dowser/keymap"
	"dowser/session/page"
)

// reactionTime is the least time in which a key can be an answer to what has come on the screen.
const reactionTime = 400 * time.Millisecond

// dialog is a question from the page that is on the screen.
type dialog struct {
	page.Dialog
	tab   int
	shown time.Time
	// expected is set if the user's own action opened it.
	expected bool
	// unseen is set while the user types on, at keys that are no answer. Each puts shown later.
	unseen bool
	// prompt takes the answer, if that is text.
	prompt *prompt
}

// followDialog keeps the dialog on the screen in step with the page's.
func (a *app) followDialog(expected bool) {
	open := a.page.Dialog
	if a.dialog != nil && (open == nil || *open != a.dialog.Dialog || a.page.Tab != a.dialog.tab) {
		if a.prompt != nil && a.prompt == a.dialog.prompt {
			a.prompt = nil
			a.refusePrompt("The dialog has closed without your answer")
		}
		a.dialog = nil
	}
	// The dialog waits for a line that the user is in the middle of.
	if open == nil || a.dialog != nil || a.job != nil || a.prompt != nil {
		return
	}
	a.dialog, a.reader = &dialog{Dialog: *open, tab: a.page.Tab, shown: time.Now(), expected: expected}, nil
	if a.player == nil && !a.options.Agent { // else the answer may be theirs to give
		a.askDialog()
	}
}

// tooEarlyForDialog reports whether a key was meant for what was there before
// the dialog: any key if the page opened it by itself, else the second of a double enter.
func (a *app) tooEarlyForDialog(k keystroke, command keymap.Command) bool {
	d := a.dialog
	soon := k.at.Sub(d.shown) < reactionTime
	if d.unseen = (d.unseen && soon) || (command == "" && a.prompt == nil && !d.expected); d.unseen {
		if k.at.After(d.shown) {
			d.shown = k.at
		}
	} else if !soon || command == keymap.PlayStep || command == keymap.Quit {
		return false
	}
	if d.expected && (command != keymap.Submit || d.Type == "alert" || (d.prompt != nil && d.prompt.touched)) {
		return false
	}
	a.status.set(warn, "That key seems meant for what was here before the dialog, so it was ignored")
	a.dropTypedAhead()
	return true
}

// askDialog opens the prompt of a dialog that takes text, and reports whether it does.
func (a *app) askDialog() bool {
	p := &prompt{does: "accept", cancelled: a.dismissDialog}
	p.submit = func(text string) tea.Cmd {
		return a.answer(actions.Step{Verb: "dialog", Mode: actions.ModeAccept, Texts: texts(text)})
	}
	switch a.dialog.Type {
	case "prompt":
		if p.label = "Answer"; secret.AsksFor(a.dialog.Message) {
			p.hide = bullets
		}
	case "file":
		p.label, p.hint, p.offer = "File", "a file's path", completingFiles
	case "auth":
		p.label, p.does, p.submit = "User", "next", a.askPassword
	default:
		return false
	}
	a.prompt, a.dialog.prompt = p.start(a.dialog.Default), p
	return true
}

func (a *app) askPassword(user string) tea.Cmd {
	p := &prompt{label: "Password", does: "sign in", hide: bullets, touched: true, cancelled: a.dismissDialog}
	p.submit = func(password string) tea.Cmd {
		return a.answer(actions.Step{Verb: "auth", Texts: texts(user, password)})
	}
	a.prompt, a.dialog.prompt = p.start(""), p
	return nil
}

func (a *app) acceptDialog() tea.Cmd {
	if a.askDialog() {
		return nil
	}
	return a.answer(actions.Step{Verb: "dialog", Mode: actions.ModeAccept})
}

func (a *app) dismissDialog() tea.Cmd {
	return a.answer(actions.Step{Verb: "dialog", Mode: actions.ModeDismiss})
}

// answer forgets the dialog, so that a next one with the same words is a new one.
func (a *app) answer(step actions.Step) tea.Cmd {
	a.dialog = nil
	return a.do(step)
}

func (d *dialog) draw(t *theme, area size) []string {
	title := map[string]string{
		"alert": "The page says", "confirm": "The page asks you to confirm", "prompt": "The page asks",
		"beforeunload": "The page asks before you leave", "auth": "The server asks you to sign in", "file": "The page asks for a file",
	}[d.Type]
	lines := atMost(t.wrap(area.w-6, say(plain, d.Message)), area.h/3)
	return t.panel(frame{title: line{{warn, title}}, corner: line{{dim, d.Type + " dialog"}}, tone: warn}, area.w, lines)
}

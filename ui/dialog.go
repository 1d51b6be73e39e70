package ui

import (
	"time"

	"dowser/actions"
	"dowser/actions/secret"
	"dowser/keymap"
	"dowser/session/page"
	"dowser/ui/draw"
	"dowser/ui/prompt"
)

// reactionTime is the least time in which a key can be an answer to what has come on the screen.
const reactionTime = 400 * time.Millisecond

// dialog is the layer of a question from the page.
type dialog struct {
	baseLayer
	page.Dialog
	tab   int
	shown time.Time
	// expected is set if the user's own action opened it.
	expected bool
	// unseen is set while the user goes on typing keys that are no answer. Each puts shown later.
	unseen bool
	// prompt takes the answer, if that is text.
	prompt *promptLayer
}

// followDialog makes the dialog on the screen the one that the page has.
func (a *app) followDialog(expected bool) {
	open := a.page.Dialog
	if d := a.layers.find[*dialog](); d != nil && (open == nil || *open != d.Dialog || a.page.Tab != d.tab) {
		if a.layers.close(dialogLevel); a.layers.top() == d.prompt {
			a.layers.close(promptLevel)
			a.input.refusePrompt("The dialog has closed without your answer")
		}
	}
	// The dialog waits for a line that the user is in the middle of.
	if open == nil || a.jobs.job != nil || a.layers.has(dialogLevel, promptLevel) {
		return
	}
	d := &dialog{app: a, Dialog: *open, tab: a.page.Tab, shown: time.Now(), expected: expected}
	a.layers.close(numberLevel, readerLevel)
	a.layers.open(dialogLevel, d)
	if a.player.script == nil && !a.options.Agent { // else the answer may be theirs to give
		d.askText()
	}
}

func (*dialog) scope() keymap.Scope     { return inDialog }
func (d *dialog) take(k keystroke) bool { return d.tooEarly(k) }
func (d *dialog) cancel() bool          { d.dismiss(); return true }

// tooEarly reports whether a key was meant for what was there before the dialog:
// any key if the page opened it by itself, else the second of a double enter.
func (d *dialog) tooEarly(k keystroke) bool {
	soon := k.at.Sub(d.shown) < reactionTime
	if d.unseen = (d.unseen && soon) || (k.is("") && d.app.layers.scope() == inDialog && !d.expected); d.unseen {
		if k.at.After(d.shown) {
			d.shown = k.at
		}
	} else if !soon || k.is("play-step") || k.is("quit") {
		return false
	}
	if d.expected && (!k.is("submit") || d.Type == "alert" || (d.prompt != nil && d.prompt.Edited)) {
		return false
	}
	d.app.status.set(draw.Warn, "That key seems meant for what was here before the dialog, so it was ignored")
	d.app.input.dropTypedAhead()
	return true
}

// askText opens the prompt of a dialog that takes text, and reports whether it does.
func (d *dialog) askText() bool {
	p := &promptLayer{does: "accept"}
	p.submit = func(text string) {
		d.answer(&actions.Dialog{Answer: actions.ModeAccept, Text: &actions.Text{Value: text}})
	}
	switch d.Type {
	case "prompt":
		if p.Label = "Answer"; secret.AsksFor(d.Message) {
			p.Hide = prompt.Bullets
		}
	case "file":
		p.Label, p.Hint, p.Offer = "File", "a file's path", completingFiles
	case "auth":
		p.Label, p.does, p.submit = "User", "next", d.askPassword
	default:
		return false
	}
	d.ask(p, d.Default)
	return true
}

func (d *dialog) askPassword(user string) {
	p := &promptLayer{Label: "Password", Hide: prompt.Bullets, Edited: true, does: "sign in"}
	p.submit = func(password string) {
		d.answer(&actions.Auth{User: actions.Text{Value: user}, Password: actions.Text{Value: password}})
	}
	d.ask(p, "")
}

func (d *dialog) ask(p *promptLayer, text string) {
	d.prompt, p.cancelled, p.ignores = p, d.dismiss, d.tooEarly
	d.app.ask(p, text)
}

func (d *dialog) accept() {
	if !d.askText() {
		d.answer(&actions.Dialog{Answer: actions.ModeAccept})
	}
}

func (d *dialog) dismiss() {
	d.answer(&actions.Dialog{Answer: actions.ModeDismiss})
}

// answer closes the layer, so that a next dialog with the same words is a new one.
func (d *dialog) answer(step actions.Args) {
	d.app.layers.close(dialogLevel)
	d.app.jobs.do(step)
}

func (d *dialog) footer(keymap.Footer) keymap.Footer {
	if d.Type == "alert" {
		return keymap.Show("submit", "help")
	}
	return keymap.Show("accept", "dismiss", "help")
}

func (d *dialog) view(s *scene) {
	title := map[string]string{
		"alert": "The page says", "confirm": "The page asks you to confirm", "prompt": "The page asks",
		"beforeunload": "The page asks before you leave", "auth": "The server asks you to sign in", "file": "The page asks for a file",
	}[d.Type]
	f := draw.Frame{Title: draw.Warn.Line(title), Corner: draw.Dim.Line(d.Type + " dialog"), Tone: draw.Warn}
	s.addPanel(f, s.wrapForPanel(draw.Plain.Line(d.Message), s.H/3))
}

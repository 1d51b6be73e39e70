package ui

import (
	"strings"

	"dowser/keymap"
	"dowser/ui/prompt"
)

// question is a layer that enter answers: a prompt or a dialog.
type question interface{ accept() }

// promptLayer is a prompt that has the keyboard.
type promptLayer struct {
	baseLayer
	prompt.Prompt
	// does is the footer's word for submit.
	does      string
	submit    func(text string)
	cancelled func()
	// ignores, if set, keeps a key from the prompt.
	ignores func(keystroke) bool
}

// ask opens a prompt, with text on its line.
func (a *app) ask(p *promptLayer, text string) {
	p.app = a
	p.Start(text)
	a.layers.open(promptLevel, p)
}

// askFilter opens the prompt of a pane's filter, and calls done when that closes.
func (a *app) askFilter(set func(text string), done func()) {
	p := &promptLayer{Label: "/", Hint: "words to look for", Changed: set, does: "keep the filter", Moves: a.layers.find[pane]().move}
	p.submit = func(string) { done() }
	p.cancelled = func() { set(""); p.submit("") }
	a.ask(p, "")
}

// unlessBlank makes enter on an empty line do nothing.
func unlessBlank(submit func(string)) func(string) {
	return func(text string) {
		if text = strings.TrimSpace(text); text != "" {
			submit(text)
		}
	}
}

func (*promptLayer) scope() keymap.Scope { return inPrompt }

func (p *promptLayer) take(k keystroke) bool {
	if p.ignores != nil && p.ignores(k) {
		return true
	}
	if k.is("") {
		p.Edit(k.msg)
	}
	return k.is("")
}

func (p *promptLayer) accept() {
	p.app.layers.close(promptLevel)
	p.submit(p.Answer())
}

func (p *promptLayer) cancel() bool {
	if p.app.layers.close(promptLevel); p.cancelled != nil {
		p.cancelled()
	}
	return true
}

func (p *promptLayer) footer(keymap.Footer) keymap.Footer {
	f := keymap.ShowAs("submit", p.does)
	if p.Completes() {
		f = f.And("complete")
	}
	if p.Picks || p.Moves != nil {
		f = f.And("next-choice", "previous-choice")
	}
	if len(p.History) > 0 {
		f = f.AndAs("previous-choice", "earlier")
	}
	return f.And("cancel")
}

func (p *promptLayer) view(s *scene) {
	if !p.app.layers.has(dialogLevel) { // with a dialog, the status may say why a key was ignored
		s.status = nil
	}
	s.choices = p.RenderChoices(s.theme, s.W)
	s.prompt, s.caret = p.Line(s.theme, s.W)
}

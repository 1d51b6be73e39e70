package ui

import (
	"strings"

	tea "charm.land/bubbletea/v2"

	"dowser/keymap"
	"dowser/ui/prompt"
)

// question is a layer that enter answers: a prompt or a dialog.
type question interface{ accept() tea.Cmd }

// promptLayer is a prompt that has the keyboard.
type promptLayer struct {
	baseLayer
	prompt.Prompt
	// does is the footer's word for submit.
	does      string
	submit    func(text string) tea.Cmd
	cancelled func() tea.Cmd
	// moves, if set, takes up and down for the pane above the prompt.
	moves func(by int)
	// ignores, if set, keeps a key from the prompt.
	ignores func(keystroke) bool
}

// ask opens a prompt, with text on its line.
func (a *app) ask(p *promptLayer, text string) tea.Cmd {
	p.app = a
	p.Start(text)
	a.layers.open(p)
	return nil
}

// askFilter opens the prompt of a pane's filter, and calls done when that closes.
func (a *app) askFilter(set func(text string), done func()) tea.Cmd {
	p := &promptLayer{Label: "/", Hint: "words to look for", Changed: set, does: "keep the filter", moves: a.layers.pane().move}
	p.submit = func(string) tea.Cmd { done(); return nil }
	p.cancelled = func() tea.Cmd { set(""); return p.submit("") }
	return a.ask(p, "")
}

// unlessBlank makes enter on an empty line do nothing.
func unlessBlank(submit func(string) tea.Cmd) func(string) tea.Cmd {
	return func(text string) tea.Cmd {
		if text = strings.TrimSpace(text); text == "" {
			return nil
		}
		return submit(text)
	}
}

func (*promptLayer) level() level        { return promptLevel }
func (*promptLayer) scope() keymap.Scope { return inPrompt }

func (p *promptLayer) take(k keystroke) (tea.Cmd, bool) {
	if p.ignores != nil && p.ignores(k) {
		return nil, true
	}
	if k.is("") {
		p.Edit(k.msg)
	}
	return nil, k.is("")
}

func (p *promptLayer) accept() tea.Cmd {
	p.app.layers.close(promptLevel)
	return p.submit(p.Answer())
}

func (p *promptLayer) cancel() (tea.Cmd, bool) {
	if p.app.layers.close(promptLevel); p.cancelled != nil {
		return p.cancelled(), true
	}
	return nil, true
}

func (p *promptLayer) complete() tea.Cmd { p.Complete(); return nil }

func moveInPrompt(by int) func(*promptLayer) tea.Cmd {
	return func(p *promptLayer) tea.Cmd {
		if p.moves != nil {
			p.moves(by)
		} else {
			p.Move(by)
		}
		return nil
	}
}

func (p *promptLayer) footer(keymap.Footer) keymap.Footer {
	f := keymap.ShowAs("submit", p.does)
	if p.Completes() {
		f = f.And("complete")
	}
	if p.Picks || p.moves != nil {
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

package ui

import (
	"slices"
	"strings"
	"unicode/utf8"

	"charm.land/bubbles/v2/textinput"
	tea "charm.land/bubbletea/v2"

	"dowser/keymap"
)

// These stand for a line break and a tab on the prompt's one line.
const lineBreak, tabSign = "␤", "␉"

const (
	maxChoicesShown = 8
	maxHistory      = 500
)

// history is what was entered at a prompt, oldest first.
type history []string

func (h *history) add(entry string) {
	*h = append(slices.DeleteFunc(*h, func(earlier string) bool { return earlier == entry }), entry)
	*h = (*h)[max(len(*h)-maxHistory, 0):]
}

// scrubbed leaves out the entries that hold what has since become known as a secret. Masked, they would enter the mask.
func (h history) scrubbed(scrub func(string) string) history {
	return slices.DeleteFunc(slices.Clone(h), func(entry string) bool { return scrub(entry) != entry })
}

// bullets hides all of a text.
func bullets(text string) string { return strings.Repeat("•", utf8.RuneCountInString(text)) }

// prompt is a line of input, with the choices that go with it.
type prompt struct {
	label string
	// hint is shown while the line is empty.
	hint string
	// does is the footer's word for enter.
	does string

	// offer gives the choices for what has been typed. If picks is set, enter
	// takes the highlighted one; otherwise they only complete the line.
	offer func(text string) []choice
	picks bool
	// history is what up and down go through.
	history history
	// hide, if set, gives the text as it may be shown, character for character.
	hide func(text string) string
	// step, if set, takes up and down.
	step func(by int)

	changed   func(text string)
	submit    func(text string) tea.Cmd
	cancelled func() tea.Cmd

	input   textinput.Model
	shown   []rune
	choices []choice
	at      int // the highlighted choice, or -1
	window
	// back is how far up the history the line is; draft is what was typed before that.
	back  int
	draft string
	// touched is set once the user has edited the line.
	touched bool
}

type choice struct {
	// value is the line that the choice stands for.
	value       string
	label, note string
}

// start readies the prompt, with text on its line.
func (p *prompt) start(text string) *prompt {
	p.input = textinput.New()
	p.input.KeyMap.Paste.SetEnabled(false) // it would run a clipboard program; the terminal pastes
	p.input.SetVirtualCursor(false)
	p.input.Focus()
	p.setText(text)
	p.refresh()
	return p
}

func oneLine(text string) string {
	return strings.NewReplacer("\r\n", lineBreak, "\n", lineBreak, "\r", lineBreak, "\t", tabSign).Replace(text)
}

func (p *prompt) text() string {
	return strings.NewReplacer(lineBreak, "\n", tabSign, "\t").Replace(p.input.Value())
}

func (p *prompt) setText(text string) {
	p.input.SetValue(oneLine(text))
	p.input.CursorEnd()
	p.textChanged()
}

func (p *prompt) textChanged() {
	text := p.text()
	if p.changed != nil {
		p.changed(text)
	}
	if p.hide != nil {
		text = p.hide(text)
	}
	p.shown = []rune(oneLine(text))
}

func (p *prompt) refresh() {
	p.choices, p.at, p.top = nil, -1, 0
	if p.offer != nil {
		p.choices = p.offer(p.text())
	}
	p.height = min(len(p.choices), maxChoicesShown)
	if p.picks {
		p.highlight(0)
	}
}

func (p *prompt) highlight(at int) {
	if n := len(p.choices); n > 0 {
		p.at = (at + n) % n
		p.bring(p.at, p.at, n)
	}
}

// answer is what enter submits.
func (p *prompt) answer() string {
	if p.picks && p.at >= 0 {
		return p.choices[p.at].value
	}
	return p.text()
}

// edit takes a key or a paste that does not end the prompt.
func (p *prompt) edit(command keymap.Command, msg tea.Msg) {
	switch command {
	case keymap.Complete:
		p.complete()
	case keymap.NextChoice:
		p.move(1)
	case keymap.PrevChoice:
		p.move(-1)
	default:
		if paste, ok := msg.(tea.PasteMsg); ok {
			msg = tea.PasteMsg{Content: oneLine(strings.TrimRight(paste.Content, "\r\n"))}
		}
		before := p.input.Value()
		if p.input, _ = p.input.Update(msg); p.input.Value() == before {
			return
		}
		p.back = 0
		p.refresh()
		p.textChanged()
	}
	p.touched = true
}

// complete takes the only choice and offers what can follow it, or else goes round the choices.
func (p *prompt) complete() {
	if len(p.choices) == 0 {
		return
	}
	if p.highlight(p.at + 1); p.picks {
		return
	}
	if p.setText(p.choices[p.at].value); len(p.choices) == 1 {
		p.refresh()
	}
}

func (p *prompt) move(by int) {
	switch {
	case p.step != nil:
		p.step(by)
	case p.picks:
		p.highlight(p.at + by)
	case len(p.history) > 0 && p.at < 0:
		p.recall(p.back - by)
	case len(p.choices) > 0:
		p.highlight(max(p.at, min(-by, 0)) + by)
		p.setText(p.choices[p.at].value)
	}
}

func (p *prompt) recall(back int) {
	if p.back == 0 {
		p.draft = p.text()
	}
	p.back = max(0, min(back, len(p.history)))
	if p.back == 0 {
		p.setText(p.draft)
	} else {
		p.setText(p.history[len(p.history)-p.back])
	}
	p.refresh()
}

// line returns the prompt's line, scrolled so that the caret is in sight, and the caret's column.
func (p *prompt) line(t *theme, width int) (line, int) {
	label := t.cut(line{{accent, " " + p.label + " "}}, width/2)
	text, caret := p.shown, min(p.input.Position(), len(p.shown))
	if len(text) == 0 {
		return append(label, span{dim, p.hint}), t.width(label)
	}
	room := width - t.width(label) - 2
	from := max(caret-max(room, 0), 0)
	for from < caret && t.width(line{{plain, string(text[from:caret])}}) > room {
		from++
	}
	if from > 0 {
		label = append(label, span{dim, "…"})
	}
	label = append(label, span{plain, string(text[from:caret])})
	return append(label, span{plain, string(text[caret:min(len(text), caret+width)])}), t.width(label)
}

// drawChoices renders the choices as a panel, or nothing.
func (p *prompt) drawChoices(t *theme, width int) []string {
	if len(p.choices) == 0 {
		return nil
	}
	shown, column := p.choices[p.top:p.end(len(p.choices))], 0
	for _, c := range shown {
		column = max(column, min(t.width(line{{plain, c.label}}), width/2))
	}
	lines := make([]line, len(shown))
	for i, c := range shown {
		label := line{{plain, c.label}}
		lines[i] = line{cursorSign(p.top+i == p.at), {plain, " " + c.label + spaces(column-t.width(label))}}
		if c.note != "" {
			lines[i] = append(lines[i], span{dim, "  " + c.note})
		}
	}
	f := frame{tone: accent, view: p.window, total: len(p.choices)}
	return t.box(f, size{width, len(lines) + 2}, t.drawAll(lines, width-2, p.at-p.top))
}

// among offers the choices that hold the typed words, an exact match first.
func among(all []choice) func(string) []choice {
	return func(text string) []choice {
		var exact, others []choice
		search := wordsOf(text)
		for _, c := range all {
			if strings.EqualFold(c.label, text) {
				exact = append(exact, c)
			} else if search.within(strings.ToLower(c.label)) {
				others = append(others, c)
			}
		}
		return append(exact, others...)
	}
}

// Package prompt is a line of input, with its choices and its history. It knows no app.
package prompt

import (
	"slices"
	"strings"
	"unicode/utf8"

	"charm.land/bubbles/v2/textinput"
	tea "charm.land/bubbletea/v2"

	"dowser/ui/draw"
	"dowser/ui/list"
)

// These stand for a line break and a tab on the prompt's one line.
const lineBreak, tabSign = "␤", "␉"

const maxChoicesShown, maxHistory = 8, 500

// History is what was entered at a prompt, oldest first.
type History []string

// Add makes an entry the latest.
func (h *History) Add(entry string) {
	*h = append(slices.DeleteFunc(*h, func(earlier string) bool { return earlier == entry }), entry)
	*h = (*h)[max(len(*h)-maxHistory, 0):]
}

// WithoutSecrets leaves out the entries that hold what has since become known as a secret.
// If they were only masked, recalling one would type the mask.
func (h History) WithoutSecrets(scrub func(string) string) History {
	return slices.DeleteFunc(slices.Clone(h), func(entry string) bool { return scrub(entry) != entry })
}

// Bullets hides all of a text.
func Bullets(text string) string { return strings.Repeat("•", utf8.RuneCountInString(text)) }

// Prompt owns a line of input. Set its exported fields, then call Start. It belongs to one goroutine.
type Prompt struct {
	// Hint is shown after Label while the line is empty.
	Label, Hint string
	// Offer gives the choices for what has been typed. If Picks is set, the answer
	// is the highlighted one; otherwise they only complete the line.
	Offer func(text string) []Choice
	Picks bool
	// History is what Move goes through, unless Moves is set to take its place.
	History History
	Moves   func(by int)
	// Hide, if set, gives the text as it may be shown, character for character.
	Hide    func(text string) string
	Changed func(text string)
	// Edited is set once the user has changed the line.
	Edited bool

	input   textinput.Model
	shown   []rune
	choices []Choice
	at      int // the highlighted choice, or draw.NoSelection
	window  draw.Window
	// back is how far up the history the line is; draft is what was typed before that.
	back  int
	draft string
}

// Choice is offered by its Label and Note, and stands for the line Value.
type Choice struct{ Value, Label, Note string }

// Choices offers each value as it is.
func Choices(values ...string) []Choice {
	choices := make([]Choice, len(values))
	for i, value := range values {
		choices[i] = Choice{Value: value, Label: value}
	}
	return choices
}

// Start readies the prompt, with text on its line.
func (p *Prompt) Start(text string) {
	p.input = textinput.New()
	p.input.KeyMap.Paste.SetEnabled(false) // it would run a clipboard program; the terminal pastes
	p.input.SetVirtualCursor(false)
	p.input.Focus()
	p.setText(text)
	p.refresh()
}

func oneLine(text string) string {
	return strings.NewReplacer("\r\n", lineBreak, "\n", lineBreak, "\r", lineBreak, "\t", tabSign).Replace(text)
}

func (p *Prompt) text() string {
	return strings.NewReplacer(lineBreak, "\n", tabSign, "\t").Replace(p.input.Value())
}

func (p *Prompt) setText(text string) {
	p.input.SetValue(oneLine(text))
	p.input.CursorEnd()
	p.textChanged()
}

func (p *Prompt) textChanged() {
	text := p.text()
	if p.Changed != nil {
		p.Changed(text)
	}
	if p.Hide != nil {
		text = p.Hide(text)
	}
	p.shown = []rune(oneLine(text))
}

func (p *Prompt) refresh() {
	p.choices, p.at = nil, draw.NoSelection
	if p.Offer != nil {
		p.choices = p.Offer(p.text())
	}
	p.window = draw.Window{Height: min(len(p.choices), maxChoicesShown), Total: len(p.choices)}
	if p.Picks {
		p.Highlight(0)
	}
}

// Highlight marks a choice, going round at either end.
func (p *Prompt) Highlight(at int) {
	if n := len(p.choices); n > 0 {
		p.at = (at + n) % n
		p.window.Bring(p.at, p.at)
	}
}

// Answer is what enter submits.
func (p *Prompt) Answer() string {
	if p.Picks && p.at >= 0 {
		return p.choices[p.at].Value
	}
	return p.text()
}

// Edit takes a key or a paste.
func (p *Prompt) Edit(msg tea.Msg) {
	if paste, ok := msg.(tea.PasteMsg); ok {
		msg = tea.PasteMsg{Content: oneLine(strings.TrimRight(paste.Content, "\r\n"))}
	}
	before := p.input.Value()
	if p.input, _ = p.input.Update(msg); p.input.Value() != before {
		p.back, p.Edited = 0, true
		p.refresh()
		p.textChanged()
	}
}

// Completes reports whether there are choices that would complete the line.
func (p *Prompt) Completes() bool { return len(p.choices) > 0 && !p.Picks }

// Complete takes the only choice and offers what can follow it, or else goes round the choices.
func (p *Prompt) Complete() {
	if p.Edited = true; len(p.choices) == 0 {
		return
	}
	if p.Highlight(p.at + 1); p.Picks {
		return
	}
	if p.setText(p.choices[p.at].Value); len(p.choices) == 1 {
		p.refresh()
	}
}

// Move goes through the choices, or else the history.
func (p *Prompt) Move(by int) {
	switch p.Edited = true; {
	case p.Moves != nil:
		p.Moves(by)
	case p.Picks:
		p.Highlight(p.at + by)
	case len(p.History) > 0 && p.at < 0:
		p.recall(p.back - by)
	case len(p.choices) > 0:
		p.Highlight(max(p.at, min(-by, 0)) + by) // from no highlight, down goes to the first choice and up to the last
		p.setText(p.choices[p.at].Value)
	}
}

func (p *Prompt) recall(back int) {
	if p.back == 0 {
		p.draft = p.text()
	}
	p.back = max(0, min(back, len(p.History)))
	p.setText(append(slices.Clip(p.History), p.draft)[len(p.History)-p.back])
	p.refresh()
}

// Line returns the prompt's line, scrolled so that the caret is in sight, and the caret's column.
func (p *Prompt) Line(t *draw.Theme, width int) (draw.Line, int) {
	label := t.Cut(draw.Accent.Line(" "+p.Label+" "), width/2)
	text, caret := p.shown, min(p.input.Position(), len(p.shown))
	if len(text) == 0 {
		return append(label, draw.Dim.Span(p.Hint)), t.Width(label)
	}
	room := width - t.Width(label) - 2
	from := max(caret-max(room, 0), 0)
	for from < caret && t.Width(draw.Plain.Line(string(text[from:caret]))) > room {
		from++
	}
	if from > 0 {
		label = append(label, draw.Dim.Span("…"))
	}
	label = append(label, draw.Plain.Span(string(text[from:caret])))
	return append(label, draw.Plain.Span(string(text[caret:min(len(text), caret+width)]))), t.Width(label)
}

// RenderChoices draws the choices as a panel, or nothing.
func (p *Prompt) RenderChoices(t *draw.Theme, width int) []string {
	if len(p.choices) == 0 {
		return nil
	}
	shown, column := p.choices[p.window.Top:p.window.End()], 0
	for _, c := range shown {
		column = max(column, min(t.Width(draw.Plain.Line(c.Label)), width/2))
	}
	lines := make([]draw.Line, len(shown))
	for i, c := range shown {
		label := draw.Plain.Line(c.Label)
		lines[i] = draw.Line{draw.CursorSign(p.window.Top+i == p.at), draw.Plain.Span(" " + c.Label + draw.Spaces(column-t.Width(label)))}
		if c.Note != "" {
			lines[i] = append(lines[i], draw.Dim.Span("  "+c.Note))
		}
	}
	f := draw.Frame{Tone: draw.Accent, View: p.window}
	return t.Box(f, draw.Size{W: width, H: len(lines) + 2}, lines, p.at-p.window.Top)
}

// Among offers the choices that hold the typed words, an exact match first.
func Among(all []Choice) func(string) []Choice {
	return func(text string) []Choice {
		var exact, others []Choice
		search := list.WordsOf(text)
		for _, c := range all {
			if strings.EqualFold(c.Label, text) {
				exact = append(exact, c)
			} else if search.Within(strings.ToLower(c.Label)) {
				others = append(others, c)
			}
		}
		return append(exact, others...)
	}
}

// Package draw turns toned text into the lines and boxes of a terminal. It knows no app.
package draw

import (
	"slices"
	"strings"

	"github.com/charmbracelet/x/ansi"

	"dowser/session/page"
)

// leastWrapWidth keeps text readable under a lead that takes nearly all of the line.
const leastWrapWidth = 8

// Span is a run of text in one tone.
type Span struct {
	Tone Tone
	Text string
}

// Line is one line of the screen, not yet cut to size. Its text is only ever
// text: rendering defuses it, so nothing but the theme can emit an escape sequence.
type Line []Span

// Span gives text this tone.
func (t Tone) Span(text string) Span { return Span{t, text} }

// Line makes a whole line in this tone.
func (t Tone) Line(text string) Line { return Line{{t, text}} }

func (l Line) String() string {
	var b strings.Builder
	for _, s := range l {
		b.WriteString(s.Text)
	}
	return b.String()
}

// Unwrapped returns a line that [Theme.Wrap] leaves in one piece.
func (l Line) Unwrapped() Line { return append(slices.Clip(l), Span{}) }

// Spaces returns n of them, or none if n is negative.
func Spaces(n int) string { return strings.Repeat(" ", max(n, 0)) }

// CursorSign starts a row that can be selected.
func CursorSign(selected bool) Span {
	if selected {
		return Accent.Span(" ▸")
	}
	return Plain.Span("  ")
}

// Width counts a line's cells.
func (t *Theme) Width(l Line) int {
	total := 0
	for _, s := range l {
		total += t.Widths.StringWidth(page.Defuse(s.Text))
	}
	return total
}

// Cut shortens a line to at most width cells.
func (t *Theme) Cut(l Line, width int) Line {
	if t.Width(l) <= width {
		return l
	}
	var kept Line
	for _, s := range l {
		if width <= 0 {
			break
		}
		cells := t.Width(Line{s})
		if cells >= width {
			s.Text = t.Widths.Truncate(page.Defuse(s.Text), width-1, "") + "…"
		}
		kept, width = append(kept, s), width-cells
	}
	return kept
}

// Spread puts left and right at the two ends of width cells. Where they do not
// both fit, left keeps at least three fifths.
func (t *Theme) Spread(left, right Line, width int) Line {
	if len(right) == 0 {
		return left
	}
	right = t.Cut(right, max(width*2/5, width-t.Width(left)-2))
	left = t.Cut(left, width-t.Width(right)-2)
	return slices.Concat(left, Plain.Line(Spaces(width-t.Width(left)-t.Width(right))), right)
}

// Render gives a line its colours, and exactly width cells.
func (t *Theme) Render(l Line, width int, selected bool) string {
	styles := &t.normal
	if selected {
		styles = &t.selected
	}
	l = t.Cut(l, width)
	var b strings.Builder
	for _, s := range slices.Concat(l, Plain.Line(Spaces(width-t.Width(l)))) {
		switch {
		case s.Text == "":
		case s.Tone == Plain && !selected:
			b.WriteString(page.Defuse(s.Text))
		default:
			b.WriteString(styles[s.Tone] + page.Defuse(s.Text) + ansi.ResetStyle)
		}
	}
	return b.String()
}

// Wrap breaks paragraphs into lines of at most width cells. The last span of
// each wraps, under a lead made of the others, such as a sign or a key.
func (t *Theme) Wrap(width int, paragraphs ...Line) []Line {
	var lines []Line
	for _, p := range paragraphs {
		if len(p) == 0 {
			p = p.Unwrapped()
		}
		lead, body := p[:len(p)-1], p[len(p)-1]
		indent, text := t.Width(lead), page.Defuse(body.Text)
		if room := max(width-indent, leastWrapWidth); len(text) > room {
			text = ansi.Wrap(text, room, "")
		}
		for part := range strings.SplitSeq(text, "\n") {
			lines = append(lines, slices.Concat(lead, body.Tone.Line(part)))
			lead = Plain.Line(Spaces(indent))
		}
	}
	return lines
}

// AtMost keeps the first lines, one or more, and shows that there were more.
func AtMost(lines []Line, limit int) []Line {
	if len(lines) <= limit {
		return lines
	}
	lines[limit-1] = append(lines[limit-1], Dim.Span(" …"))
	return lines[:limit]
}

// Inset moves lines one cell to the right.
func Inset(lines []Line) []Line {
	moved := make([]Line, len(lines))
	for i, l := range lines {
		moved[i] = slices.Concat(Plain.Line(" "), l)
	}
	return moved
}

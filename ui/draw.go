package ui

import (
	"slices"
	"strings"

	"github.com/charmbracelet/x/ansi"

	"dowser/session/page"
)

// span is a run of text in one tone.
type span struct {
	tone tone
	text string
}

// line is one line of the screen, not yet cut to size. Its text is only ever
// text: drawing defuses it, so nothing but the theme can emit an escape sequence.
type line []span

func (l line) String() string {
	var b strings.Builder
	for _, s := range l {
		b.WriteString(s.text)
	}
	return b.String()
}

// paragraph is text that wraps under a lead, such as a sign or a key.
type paragraph struct {
	lead line
	span
}

func say(t tone, text string) paragraph { return paragraph{span: span{t, text}} }

func spaces(n int) string { return strings.Repeat(" ", max(n, 0)) }

func (t *theme) width(l line) int {
	total := 0
	for _, s := range l {
		total += t.widths.StringWidth(page.Defuse(s.text))
	}
	return total
}

// cut shortens a line to at most width cells.
func (t *theme) cut(l line, width int) line {
	if t.width(l) <= width {
		return l
	}
	var kept line
	for _, s := range l {
		if width <= 0 {
			break
		}
		cells := t.width(line{s})
		if cells >= width {
			s.text = t.widths.Truncate(page.Defuse(s.text), width-1, "") + "…"
		}
		kept, width = append(kept, s), width-cells
	}
	return kept
}

// spread puts left and right at the two ends of width cells. Where they do not
// both fit, left keeps at least three fifths.
func (t *theme) spread(left, right line, width int) line {
	if len(right) == 0 {
		return left
	}
	right = t.cut(right, max(width*2/5, width-t.width(left)-2))
	left = t.cut(left, width-t.width(right)-2)
	return slices.Concat(left, line{{plain, spaces(width - t.width(left) - t.width(right))}}, right)
}

// draw renders a line to exactly width cells.
func (t *theme) draw(l line, width int, selected bool) string {
	styles := &t.normal
	if selected {
		styles = &t.selected
	}
	l = t.cut(l, width)
	var b strings.Builder
	for _, s := range slices.Concat(l, line{{plain, spaces(width - t.width(l))}}) {
		switch {
		case s.text == "":
		case s.tone == plain && !selected:
			b.WriteString(page.Defuse(s.text))
		default:
			b.WriteString(styles[s.tone] + page.Defuse(s.text) + ansi.ResetStyle)
		}
	}
	return b.String()
}

// drawAll renders lines, with the one at selected highlighted.
func (t *theme) drawAll(lines []line, width, selected int) []string {
	drawn := make([]string, len(lines))
	for i, l := range lines {
		drawn[i] = t.draw(l, width, i == selected)
	}
	return drawn
}

// wrap breaks paragraphs into lines of at most width cells.
func (t *theme) wrap(width int, paragraphs ...paragraph) []line {
	var lines []line
	for _, p := range paragraphs {
		indent, lead, text := t.width(p.lead), p.lead, page.Defuse(p.text)
		if room := max(width-indent, 8); len(text) > room {
			text = ansi.Wrap(text, room, "")
		}
		for part := range strings.SplitSeq(text, "\n") {
			lines = append(lines, slices.Concat(lead, line{{p.tone, part}}))
			lead = line{{plain, spaces(indent)}}
		}
	}
	return lines
}

// atMost keeps the first lines, and shows that there were more.
func atMost(lines []line, limit int) []line {
	if len(lines) <= limit {
		return lines
	}
	lines = lines[:max(limit, 0)]
	if limit > 0 {
		lines[limit-1] = append(lines[limit-1], span{dim, " …"})
	}
	return lines
}

// size is an area in cells.
type size struct{ w, h int }

// inner is what a frame leaves of an area.
func (s size) inner() size { return size{max(s.w-2, 0), max(s.h-2, 0)} }

// frame is the border of a pane, with what is written on it.
type frame struct {
	title, corner line
	tone          tone
	// A scroll bar shows view's place among total lines.
	view  window
	total int
}

// box frames lines that were drawn to the inner width of area.
func (t *theme) box(f frame, area size, body []string) []string {
	if area.h < 2 {
		return slices.Repeat([]string{spaces(area.w)}, max(area.h, 0))
	}
	if f.tone == plain {
		f.tone = edge
	}
	in := area.inner()
	side, thumb := t.draw(line{{f.tone, "│"}}, 1, false), t.draw(line{{dim, "┃"}}, 1, false)
	from, to := 0, 0
	if f.total > in.h {
		length := max(1, in.h*in.h/f.total)
		from = f.view.top * (in.h - length) / (f.total - in.h)
		to = from + length
	}
	lines := []string{t.border(f.tone, "╭", f.title, f.corner, "╮", area.w)}
	for i := range in.h {
		content, right := spaces(in.w), side
		if i < len(body) {
			content = body[i]
		}
		if from <= i && i < to {
			right = thumb
		}
		lines = append(lines, side+content+right)
	}
	return append(lines, t.border(f.tone, "╰", nil, nil, "╯", area.w))
}

func (t *theme) border(colour tone, start string, title, corner line, end string, width int) string {
	pad := func(l line, room int) line {
		if len(l) == 0 || room < 4 {
			return nil
		}
		return slices.Concat(line{{plain, " "}}, t.cut(l, room-2), line{{plain, " "}})
	}
	title = pad(title, width-2)
	corner = pad(corner, width-3-t.width(title))
	rule := strings.Repeat("─", max(width-2-t.width(title)-t.width(corner), 0))
	return t.draw(slices.Concat(line{{colour, start}}, title, line{{colour, rule}}, corner, line{{colour, end}}), width, false)
}

// panel is a box as high as its lines, which get a margin.
func (t *theme) panel(f frame, width int, lines []line) []string {
	return t.box(f, size{width, len(lines) + 2}, t.drawAll(inset(lines), width-2, -1))
}

func inset(lines []line) []line {
	moved := make([]line, len(lines))
	for i, l := range lines {
		moved[i] = slices.Concat(line{{plain, " "}}, l)
	}
	return moved
}

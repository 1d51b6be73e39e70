package draw

import (
	"slices"
	"strings"
)

// Size is an area in cells.
type Size struct{ W, H int }

// Inner is what a frame leaves of an area.
func (s Size) Inner() Size { return Size{max(s.W-2, 0), max(s.H-2, 0)} }

// Frame is the border of a pane, with what is written on it.
type Frame struct {
	Title, Corner Line
	Tone          Tone
	// View gives the scroll bar, if there are more lines than fit.
	View Window
}

// NoSelection is the selected line of a box that has none.
const NoSelection = -1

// Box frames lines, with the one at selected highlighted.
func (t *Theme) Box(f Frame, area Size, lines []Line, selected int) []string {
	body := make([]string, len(lines))
	for i, l := range lines {
		body[i] = t.Render(l, area.Inner().W, i == selected)
	}
	return t.Around(f, area, body)
}

// Around frames lines that are rendered already, to the inner width of area.
func (t *Theme) Around(f Frame, area Size, body []string) []string {
	if area.H < 2 {
		return slices.Repeat([]string{Spaces(area.W)}, max(area.H, 0))
	}
	if f.Tone == Plain {
		f.Tone = Edge
	}
	in := area.Inner()
	side, thumb := t.Render(f.Tone.Line("│"), 1, false), t.Render(Dim.Line("┃"), 1, false)
	from, to := 0, 0
	if f.View.Total > in.H {
		length := max(1, in.H*in.H/f.View.Total)
		from = f.View.Top * (in.H - length) / (f.View.Total - in.H)
		to = from + length
	}
	lines := []string{t.border(f.Tone, "╭", f.Title, f.Corner, "╮", area.W)}
	for i := range in.H {
		content, right := Spaces(in.W), side
		if i < len(body) {
			content = body[i]
		}
		if from <= i && i < to {
			right = thumb
		}
		lines = append(lines, side+content+right)
	}
	return append(lines, t.border(f.Tone, "╰", nil, nil, "╯", area.W))
}

func (t *Theme) border(tone Tone, start string, title, corner Line, end string, width int) string {
	const leastRoom = 4 // a letter and an ellipsis, between two spaces
	pad := func(l Line, room int) Line {
		if len(l) == 0 || room < leastRoom {
			return nil
		}
		return slices.Concat(Plain.Line(" "), t.Cut(l, room-2), Plain.Line(" "))
	}
	title = pad(title, width-2)
	corner = pad(corner, width-3-t.Width(title))
	rule := strings.Repeat("─", max(width-2-t.Width(title)-t.Width(corner), 0))
	return t.Render(slices.Concat(tone.Line(start), title, tone.Line(rule), corner, tone.Line(end)), width, false)
}

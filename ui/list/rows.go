package list

import (
	"cmp"
	"fmt"
	"strconv"

	"dowser/session/page"
	"dowser/ui/draw"
)

// The cells for a role, and for the name of a heading's parent group.
const roleWidth, parentWidth = 9, 24

// Lines returns only the rows in sight, so it costs the same on any page, and which of them is selected.
// A tag goes before its row's states. A list that cannot be acted on just now is faded.
func (l *List) Lines(t *draw.Theme, width int, tags map[page.Ref]string, faded bool) (lines []draw.Line, selected int) {
	digits := max(len(strconv.Itoa(len(l.snap.Elements)-1)), 2)
	if selected = l.cursor - l.Top; !l.selected || faded {
		selected = draw.NoSelection
	}
	for i, r := range l.rows[l.Top:l.End()] {
		text := headingLine(r.element)
		if !r.heading {
			text = draw.Line{draw.CursorSign(i == selected), cmp.Or(l.marks[r.element.Ref], draw.Plain.Span("  "))}
			text = t.Spread(append(text, ElementLine(r.element, digits)...), NoteLine(r.element, tags[r.element.Ref]), width-1)
		}
		if faded {
			text = draw.Dim.Line(text.String())
		}
		lines = append(lines, text)
	}
	return lines, selected
}

func headingLine(e *page.Element) draw.Line {
	heading := draw.Plain.Line(" ")
	if e.Kind != page.Control {
		heading = append(heading, draw.Dim.Span("text and containers · "))
	}
	if e.Group == nil {
		return append(heading, draw.Dim.Span("page"))
	}
	if e.Group.Parent != nil {
		heading = append(heading, draw.Dim.Span(page.Shorten(e.Group.Parent.String(), parentWidth)+" › "))
	}
	role := draw.Dim
	if e.Group.Popup() {
		role = draw.Accent
	}
	return append(heading, role.Span(e.Group.Role+" "), draw.Strong.Span(e.Group.Name))
}

// ElementLine is an element's number, role, name, context and value.
func ElementLine(e *page.Element, digits int) draw.Line {
	index, name := "–", draw.Plain
	if e.Index != page.Unlisted {
		index = strconv.Itoa(e.Index)
	}
	if e.States.Has(page.Disabled | page.Hidden) {
		name = draw.Dim
	}
	text := draw.Line{draw.Strong.Span(fmt.Sprintf("%*s ", digits, index)), RoleTone(e).Span(fmt.Sprintf("%-*s ", roleWidth, e.Role)), name.Span(e.Name)}
	if context := e.Label()[len(e.Name):]; context != "" {
		text = append(text, draw.Dim.Span(context))
	}
	if e.Value != "" {
		text = append(text, draw.Dim.Span(" = "), draw.Field.Span(`"`+e.Value+`"`))
	}
	return text
}

// RoleTone tells fields, links and buttons apart.
func RoleTone(e *page.Element) draw.Tone {
	switch {
	case e.Kind != page.Control:
		return draw.Dim
	case e.Takes != page.TakesNothing, e.Role == "checkbox", e.Role == "radio", e.Role == "switch":
		return draw.Field
	case e.Role == "link":
		return draw.Link
	default:
		return draw.Button
	}
}

// NoteLine is an element's states, what stands in the way of a click first.
func NoteLine(e *page.Element, tag string) draw.Line {
	const (
		obstacles = page.Disabled | page.Invalid | page.Hidden
		on        = page.Checked | page.Mixed | page.Selected | page.Pressed | page.Expanded
		offers    = page.Draggable | page.HoverMenu
	)
	cover := stateNames(e.States & page.Covered)
	if e.Cover != "" {
		cover = "covered by " + e.Cover
	}
	var notes draw.Line
	for _, note := range [...]draw.Span{
		draw.Accent.Span(tag), draw.Warn.Span(cover), draw.Warn.Span(stateNames(e.States & obstacles)), draw.Good.Span(stateNames(e.States & on)),
		draw.Link.Span(stateNames(e.States & offers)), draw.Dim.Span(stateNames(e.States &^ (obstacles | on | offers | page.Covered))),
	} {
		if note.Text == "" {
			continue
		}
		if len(notes) > 0 {
			notes = append(notes, draw.Dim.Span(", "))
		}
		notes = append(notes, note)
	}
	return notes
}

// Title counts the elements, and those that pass the filter.
func (l *List) Title() draw.Line {
	title := draw.Line{draw.Strong.Span("Elements "), draw.Dim.Span(strconv.Itoa(len(l.snap.Elements)))}
	if l.filter.active() {
		title[1].Text = fmt.Sprintf("%d of %s", l.passing, title[1].Text)
		title = append(title, draw.Accent.Span("  /"+l.filter.text))
	}
	return title
}

// MarksOutOfSight counts the new and changed rows that are above or below the screen.
func (l *List) MarksOutOfSight() int {
	total := l.marked
	for _, r := range l.rows[l.Top:l.End()] {
		if !r.heading && l.marks[r.element.Ref].Text != "" {
			total--
		}
	}
	return total
}

package ui

import (
	"fmt"
	"strconv"

	"dowser/session/page"
)

const roleWidth = 9

// rowLook is what the rest of the app adds to the list's rows.
type rowLook struct {
	// tags go before a row's states: the source of a drag, an agent's target.
	tags map[page.Ref]string
	// faded is for a list that cannot be acted on just now.
	faded bool
}

// draw renders only the rows in sight, so it costs the same on any page.
func (l *list) draw(t *theme, width int, look rowLook) []string {
	digits := max(len(strconv.Itoa(len(l.snap.Elements)-1)), 2)
	var drawn []string
	for i := l.top; i < l.end(len(l.rows)); i++ {
		r, selected := l.rows[i], l.selected && i == l.cursor && !look.faded
		text := headingLine(r.element)
		if !r.heading {
			text = line{cursorSign(selected), l.marks[r.element.Ref].sign()}
			text = t.spread(append(text, elementLine(r.element, digits)...), noteLine(r.element, look.tags[r.element.Ref]), width-1)
		}
		if look.faded {
			text = line{{dim, text.String()}}
		}
		drawn = append(drawn, t.draw(text, width, selected))
	}
	return drawn
}

func cursorSign(selected bool) span {
	if selected {
		return span{accent, " ▸"}
	}
	return span{plain, "  "}
}

func (m mark) sign() span {
	switch m {
	case markAdded:
		return span{good, "+ "}
	case markChanged:
		return span{warn, "~ "}
	default:
		return span{plain, "  "}
	}
}

func headingLine(e *page.Element) line {
	heading := line{{plain, " "}}
	if e.Kind != page.Control {
		heading = append(heading, span{dim, "text and containers · "})
	}
	if e.Group == nil {
		return append(heading, span{dim, "page"})
	}
	if e.Group.Parent != nil {
		heading = append(heading, span{dim, page.Shorten(e.Group.Parent.String(), 24) + " › "})
	}
	role := dim
	if e.Group.Popup() {
		role = accent
	}
	return append(heading, span{role, e.Group.Role + " "}, span{strong, e.Group.Name})
}

// elementLine is an element's number, role, name, context and value.
func elementLine(e *page.Element, digits int) line {
	index, name := "–", plain
	if e.Index != page.Unlisted {
		index = strconv.Itoa(e.Index)
	}
	if e.States.Has(page.Disabled | page.Hidden) {
		name = dim
	}
	text := line{{strong, fmt.Sprintf("%*s ", digits, index)}, {roleTone(e), fmt.Sprintf("%-*s ", roleWidth, e.Role)}, {name, e.Name}}
	if context := e.Label()[len(e.Name):]; context != "" {
		text = append(text, span{dim, context})
	}
	if e.Value != "" {
		text = append(text, span{dim, " = "}, span{fieldTone, `"` + e.Value + `"`})
	}
	return text
}

func roleTone(e *page.Element) tone {
	switch {
	case e.Kind != page.Control:
		return dim
	case e.Takes != page.TakesNothing, e.Role == "checkbox", e.Role == "radio", e.Role == "switch":
		return fieldTone
	case e.Role == "link":
		return linkTone
	default:
		return buttonTone
	}
}

// noteLine is an element's states, what stands in the way of a click first.
func noteLine(e *page.Element, tag string) line {
	const (
		obstacles = page.Disabled | page.Invalid | page.Hidden
		on        = page.Checked | page.Mixed | page.Selected | page.Pressed | page.Expanded
		offers    = page.Draggable | page.HoverMenu
	)
	cover := stateNames(e.States & page.Covered)
	if e.Cover != "" {
		cover = "covered by " + e.Cover
	}
	var notes line
	for _, note := range [...]span{
		{accent, tag}, {warn, cover}, {warn, stateNames(e.States & obstacles)}, {good, stateNames(e.States & on)},
		{linkTone, stateNames(e.States & offers)}, {dim, stateNames(e.States &^ (obstacles | on | offers | page.Covered))},
	} {
		if note.text == "" {
			continue
		}
		if len(notes) > 0 {
			notes = append(notes, span{dim, ", "})
		}
		notes = append(notes, note)
	}
	return notes
}

// title counts the elements, and those that pass the filter.
func (l *list) title() line {
	title := line{{strong, "Elements "}, {dim, strconv.Itoa(len(l.snap.Elements))}}
	if l.filter.active() {
		title[1].text = fmt.Sprintf("%d of %s", l.passing, title[1].text)
		title = append(title, span{accent, "  /" + l.filter.text})
	}
	return title
}

// marksOutOfSight counts the new and changed rows that are above or below the screen.
func (l *list) marksOutOfSight() int {
	total := l.marked
	for _, r := range l.rows[l.top:l.end(len(l.rows))] {
		if !r.heading && l.marks[r.element.Ref] != 0 {
			total--
		}
	}
	return total
}

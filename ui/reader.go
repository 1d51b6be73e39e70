package ui

import (
	"slices"
	"strings"

	"dowser/keymap"
)

// reader is a pane of wrapped text that scrolls and can be filtered: the
// page's text, the log, the help.
type reader struct {
	// kind is the command that opens and closes the reader.
	kind  keymap.Command
	title string
	// blank is shown while there is nothing else.
	blank  string
	blocks []block
	filter string
	window

	// A reader that selects has a cursor on one of its lines.
	selects bool
	cursor  int

	// lines are the blocks that pass the filter, wrapped to width; owners are their ids.
	lines  []line
	owners []int
	width  int
}

// block is the unit that the filter keeps or drops.
type block struct {
	id         int
	paragraphs []paragraph
}

func (b block) holds(search words) bool {
	if len(search) == 0 {
		return true
	}
	var text strings.Builder
	for _, p := range b.paragraphs {
		text.WriteString(p.lead.String() + p.text + "\n")
	}
	return search.within(strings.ToLower(text.String()))
}

func (r *reader) fill(blocks []block) { r.blocks, r.width = blocks, 0 }

func (r *reader) setFilter(text string) { r.filter, r.width, r.top, r.cursor = text, 0, 0, 0 }

// arrange wraps the text again if it, the filter or the width has changed. A
// cursor on the last line stays on the last line.
func (r *reader) arrange(t *theme, in size) {
	r.resize(in.h, r.cursor, len(r.lines))
	if r.width == in.w {
		return
	}
	last := len(r.owners) - 1
	follows := r.selects && (last < 0 || r.owners[min(r.cursor, last)] == r.owners[last])
	before := r.owner()
	r.width, r.lines, r.owners = in.w, r.lines[:0], r.owners[:0]
	search := wordsOf(r.filter)
	for _, b := range r.blocks {
		if b.holds(search) {
			for _, l := range t.wrap(in.w-3, b.paragraphs...) {
				r.lines, r.owners = append(r.lines, l), append(r.owners, b.id)
			}
		}
	}
	if r.clamp(len(r.lines)); !r.selects || len(r.lines) == 0 {
		return
	}
	if follows {
		before = r.owners[len(r.owners)-1]
	}
	r.cursor = max(slices.Index(r.owners, before), 0)
	end := r.cursor
	for end+1 < len(r.owners) && r.owners[end+1] == before {
		end++
	}
	r.bring(r.cursor, end, len(r.lines))
}

// owner is the id of the block under the cursor.
func (r *reader) owner() int {
	if r.cursor >= len(r.owners) {
		return -1
	}
	return r.owners[r.cursor]
}

func (r *reader) move(by int) {
	if !r.selects {
		r.scroll(by, len(r.lines))
		return
	}
	r.cursor = max(0, min(r.cursor+by, len(r.lines)-1))
	r.bring(r.cursor, r.cursor, len(r.lines))
}

func (r *reader) draw(t *theme, area size) []string {
	title := line{{strong, r.title}}
	if r.filter != "" {
		title = append(title, span{accent, "  /" + r.filter})
	}
	lines, selected := inset(r.lines[r.top:r.end(len(r.lines))]), -1
	switch {
	case len(r.blocks) == 0:
		lines = []line{{{dim, " " + r.blank}}}
	case len(r.lines) == 0:
		lines = []line{{{dim, " Nothing matches the filter."}}}
	case r.selects:
		selected = r.cursor - r.top
	}
	f := frame{title: title, tone: accent, view: r.window, total: len(r.lines)}
	return t.box(f, area, t.drawAll(lines, area.inner().w, selected))
}

package ui

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"dowser/actions"
	"dowser/keymap"
	"dowser/ui/draw"
	"dowser/ui/list"
)

// textMargin is the cells that wrapped text leaves free: one on its left and two on its right.
const textMargin = 3

// reader is a pane of wrapped text that scrolls and can be filtered. The page's text, the log and the help embed it.
type reader struct {
	baseLayer
	title string
	// blank is shown while there is nothing else.
	blank  string
	blocks []block
	filter string
	draw.Window

	// A reader that selects has a cursor on one of its lines.
	selects bool
	cursor  int

	// lines are the blocks that pass the filter, wrapped to width; owners are their ids.
	lines  []draw.Line
	owners []any
	width  int
}

// block is the unit that the filter keeps or drops.
type block struct {
	// id lets the cursor stay on the block when the reader is filled anew.
	id         any
	paragraphs []draw.Line
}

func (b block) holds(search list.Words) bool {
	var text strings.Builder
	for _, p := range b.paragraphs {
		text.WriteString(p.String() + "\n")
	}
	return search.Within(strings.ToLower(text.String()))
}

// toggles makes the handler of a key that opens a reader, and closes it again.
func (a *app) toggles[R pane](open func(*app) R) func() {
	return func() {
		if _, shown := a.layers.top().(R); shown {
			a.layers.close(readerLevel)
		} else {
			a.layers.open(readerLevel, open(a))
		}
	}
}

func (*reader) scope() keymap.Scope { return inReader }
func (*reader) refresh()            {}
func (*reader) click(int)           {}
func (*reader) view(s *scene)       { s.noSide = s.W < wideEnough }

func (*reader) footer(keymap.Footer) keymap.Footer {
	return keymap.Show("down", "up", "page-down", "filter").AndAs("cancel", "close")
}

func (r *reader) cancel() bool {
	if r.filter != "" {
		r.setFilter("")
	} else {
		r.app.layers.close(readerLevel)
	}
	return true
}

func (r *reader) fill(blocks []block) { r.blocks, r.width = blocks, 0 }

func (r *reader) askFilter() { r.app.askFilter(r.setFilter, func() {}) }

func (r *reader) setFilter(text string) { r.filter, r.width, r.Top, r.cursor = text, 0, 0, 0 }

// arrange wraps the text again if it, the filter or the width has changed. A
// cursor on the last line stays on the last line.
func (r *reader) arrange(in draw.Size) {
	if r.Resize(in.H, r.cursor); r.width == in.W {
		return
	}
	last := len(r.owners) - 1
	follows := r.selects && (last < 0 || r.owners[min(r.cursor, last)] == r.owners[last])
	before := r.owner()
	r.width, r.lines, r.owners = in.W, r.lines[:0], r.owners[:0]
	search := list.WordsOf(r.filter)
	for _, b := range r.blocks {
		if len(search) == 0 || b.holds(search) {
			for _, l := range r.app.theme.Wrap(in.W-textMargin, b.paragraphs...) {
				r.lines, r.owners = append(r.lines, l), append(r.owners, b.id)
			}
		}
	}
	if r.SetTotal(len(r.lines)); !r.selects || len(r.lines) == 0 {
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
	r.Bring(r.cursor, end)
}

// owner is the id of the block under the cursor.
func (r *reader) owner() any {
	if r.cursor >= len(r.owners) {
		return nil
	}
	return r.owners[r.cursor]
}

func (r *reader) move(by int) {
	if !r.selects {
		r.Scroll(by)
		return
	}
	r.cursor = max(0, min(r.cursor+by, len(r.lines)-1))
	r.Bring(r.cursor, r.cursor)
}

func (r *reader) render(outer draw.Size) []string {
	title := draw.Strong.Line(r.title)
	if r.filter != "" {
		title = append(title, draw.Accent.Span("  /"+r.filter))
	}
	lines, selected := r.lines[r.Top:r.End()], draw.NoSelection
	switch {
	case len(r.blocks) == 0:
		lines = []draw.Line{draw.Dim.Line(r.blank)}
	case len(r.lines) == 0:
		lines = []draw.Line{draw.Dim.Line("Nothing matches the filter.")}
	case r.selects:
		selected = r.cursor - r.Top
	}
	return r.app.theme.Box(draw.Frame{Title: title, Tone: draw.Accent, View: r.Window}, outer, draw.Inset(lines), selected)
}

// textPane shows the page's text.
type textPane struct{ reader }

func newTextPane(a *app) *textPane {
	return &textPane{app: a, title: "Page text", blank: "Reading the page…"}
}

func (p *textPane) refresh() {
	a, b := p.app, p.app.browser
	a.loads.start("text", 0, p, a.page.Seq, func(ctx context.Context) callback {
		all, err := b.tab().Reader.Text(ctx)
		blank, blocks := "The page has no text.", make([]block, len(all))
		if err != nil {
			blank = a.keys.explain(err)
		}
		for i, text := range b.Secrets().Lines(all) {
			blocks[i].paragraphs = []draw.Line{draw.Plain.Line(text)}
		}
		return func() { p.blank = blank; p.fill(blocks) }
	})
}

// helpPane lists the keys as they are bound, the signs in the list, and the steps.
type helpPane struct{ reader }

func (*helpPane) view(s *scene) { s.noSide = true }

func newHelpPane(a *app) *helpPane {
	h := &helpPane{app: a, title: "Help"}
	add := func(paragraphs ...draw.Line) { h.blocks = append(h.blocks, block{paragraphs: paragraphs}) }

	add(draw.Plain.Line("Type a number, then a key: 12" + a.keys.Key("hover") + " hovers element 12. In the list, + marks a new row and ~ a changed one."))
	for i, b := range a.keys.Bindings {
		if i == 0 || b.Section != a.keys.Bindings[i-1].Section {
			add(nil, draw.Strong.Line(b.Section))
		}
		keys, name := fmt.Sprintf("  %-14s ", strings.Join(b.Keys, ", ")), fmt.Sprintf("%-16s", b.Command)
		add(draw.Line{draw.Accent.Span(keys), draw.Dim.Span(name), draw.Plain.Span(b.Summary)})
	}
	add(nil, draw.Strong.Line("Steps and tool calls, after "+a.keys.Key("step")+" (T is a number or a selector)"))
	for _, verb := range actions.Verbs() {
		var paragraphs []draw.Line
		for _, usage := range verb.Usage() {
			paragraphs = append(paragraphs, draw.Line{draw.Plain.Span("  "), draw.Link.Span(usage)})
		}
		add(append(paragraphs, draw.Line{draw.Plain.Span("      "), draw.Plain.Span(verb.Summary)})...)
	}
	return h
}

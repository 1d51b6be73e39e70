package ui

import (
	"context"
	"slices"
	"strings"

	tea "charm.land/bubbletea/v2"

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
	owners []int
	width  int
}

// block is the unit that the filter keeps or drops.
type block struct {
	id         int
	paragraphs []draw.Line
}

func (b block) holds(search list.Words) bool {
	return len(search) == 0 || search.Within(strings.ToLower(b.String()))
}

func (b block) String() string {
	var text strings.Builder
	for _, p := range b.paragraphs {
		text.WriteString(p.String() + "\n")
	}
	return text.String()
}

// toggles makes the handler of a key that opens a pane, and closes it again.
func (a *app) toggles[P pane](open func(*app) P) func() tea.Cmd {
	return func() tea.Cmd {
		if p, shown := a.layers.find[P](); shown {
			a.layers.close(p.level())
		} else {
			a.layers.open(open(a))
		}
		return nil
	}
}

func (*reader) level() level        { return readerLevel }
func (*reader) scope() keymap.Scope { return inReader }
func (*reader) refresh() tea.Cmd    { return nil }
func (*reader) click(int)           {}
func (*reader) view(s *scene)       { s.noSide = s.W < wideEnough }

func (*reader) footer(keymap.Footer) keymap.Footer {
	return keymap.Show("down", "up", "page-down", "filter").AndAs("cancel", "close")
}

func (r *reader) cancel() (tea.Cmd, bool) {
	if r.filter != "" {
		r.setFilter("")
	} else {
		r.app.layers.close(readerLevel)
	}
	return nil, true
}

func (r *reader) fill(blocks []block) { r.blocks, r.width = blocks, 0 }

func (r *reader) askFilter() tea.Cmd { return r.app.askFilter(r.setFilter, func() {}) }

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
		if b.holds(search) {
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
func (r *reader) owner() int {
	if r.cursor >= len(r.owners) {
		return -1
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
type textPane struct {
	reader
	text loader
}

func newTextPane(a *app) *textPane {
	return &textPane{app: a, title: "Page text", blank: "Reading the page…", text: pageLoader(0)}
}

func (p *textPane) closed() { p.text.stop() }

func (p *textPane) refresh() tea.Cmd {
	a, b := p.app, p.app.browser
	return p.text.load(a.ctx, p, a.page.Seq, func(ctx context.Context) func() {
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

package ui

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"

	"dowser/actions"
	"dowser/keymap"
	"dowser/session/page"
	"dowser/session/query"
	"dowser/session/selector"
	"dowser/ui/draw"
	"dowser/ui/list"
	"dowser/ui/prompt"
)

// lab is the pane that shows what a selector matches as it is typed. Its matches and near misses
// take the action keys, as the list's rows do.
type lab struct {
	baseLayer
	// text is what is typed; tried is the latest selector that has been matched.
	text  string
	tried trial

	elements []page.Element
	// cursor is the selected one of elements, or draw.NoSelection.
	cursor int

	// lines are the pane's, and starts says where each element's begin.
	lines  []draw.Line
	starts []int
	width  int
	draw.Window
}

// trial is a selector and how it fared.
type trial struct {
	text     string
	matching *query.Matching
	fault    *page.Error
}

// try matches a selector, or the first one in a pasted tool call.
func (b *browser) try(ctx context.Context, text string) trial {
	t := trial{text: strings.TrimSpace(text)}
	if selectors := actions.CallSelectors(t.text); len(selectors) > 0 {
		t.text = selectors[0]
	}
	if t.text == "" {
		return t
	}
	parsed, err := selector.Parse(t.text)
	if err == nil {
		t.matching, err = b.tab().Finder.Match(ctx, parsed)
	}
	t.fault = page.AsError(err)
	return t
}

// openLab opens the lab if it is not open, and its prompt.
func (a *app) openLab() {
	l := cmp.Or(a.layers.find[*lab](), &lab{app: a, cursor: draw.NoSelection})
	a.layers.open(labLevel, l)
	a.layers.close(readerLevel)
	p := &promptLayer{Label: "Selector", Hint: "type or paste one", does: "go to the matches", Moves: l.move}
	p.Offer = func(text string) []prompt.Choice { // the selectors of a pasted tool call, so that each can be tried
		return prompt.Choices(actions.CallSelectors(strings.TrimSpace(text))...)
	}
	p.Changed = func(text string) { l.text = text }
	p.cancelled = func() { l.cancel() }
	p.submit = func(text string) {
		// Keys typed ahead must find this selector's matches, not those of its first letters.
		a.jobs.attempt("Matching", func(ctx context.Context) (callback, error) {
			tried := a.browser.try(ctx, text)
			return func() {
				l.show(tried)
				if m := tried.matching; m != nil && m.Visible > 1 && len(a.input.queue) > 0 {
					a.input.refuse(fmt.Sprintf("The selector has %d visible matches: choose one", m.Visible))
				}
			}, nil
		})
	}
	a.ask(p, l.text)
}

// cancel leaves the list's cursor on the match that was selected.
func (l *lab) cancel() bool {
	if e, ok := l.Current(); ok && e.Index != page.Unlisted {
		l.app.elements.Choose(e.Ref)
	}
	l.app.layers.close(labLevel)
	return true
}

// askFilter goes back to the list, since a selector is the lab's own filter.
func (l *lab) askFilter() {
	l.app.layers.close(labLevel)
	l.app.elements.askFilter()
}

func (l *lab) footer(below keymap.Footer) keymap.Footer {
	if l.app.layers.has(gestureLevel) {
		return below
	}
	return keymap.ShowAs("lab", "edit").And("click", "hover", "drag", "type", "copy", "panes").AndAs("cancel", "close")
}

func (l *lab) refresh() {
	a, text := l.app, l.text
	a.loads.start("lab", 0, [3]any{l, text, a.jobs.results}, a.page.Seq, func(ctx context.Context) callback {
		tried := a.browser.try(ctx, text)
		return func() { l.show(tried) }
	})
}

// show takes in a trial. A new selector selects its first visible match; the same
// one on a changed page keeps to the element that was selected, or to none.
func (l *lab) show(tried trial) {
	was, _ := l.Current()
	again := tried.text == l.tried.text
	l.tried, l.elements, l.cursor, l.width = tried, nil, draw.NoSelection, 0
	m := tried.matching
	if m == nil {
		return
	}
	m.Number(l.app.elements.Snapshot())
	for _, match := range m.Matches {
		l.elements = append(l.elements, match.Element)
	}
	for _, near := range m.Near {
		l.elements = append(l.elements, near.Element)
	}
	if again {
		l.cursor = slices.IndexFunc(l.elements, func(e page.Element) bool { return e.Ref == was.Ref && list.SameLabel(e, was) })
	} else if l.Top = 0; len(m.Matches) > 0 {
		l.cursor = max(slices.IndexFunc(m.Matches, func(m query.Match) bool { return !m.States.Has(page.Hidden) }), 0)
	}
}

// Current returns the selected match.
func (l *lab) Current() (page.Element, bool) {
	if l.cursor < 0 {
		return page.Element{}, false
	}
	return l.elements[l.cursor], true
}

func (l *lab) move(by int) {
	if len(l.elements) == 0 {
		l.Scroll(by)
		return
	}
	l.cursor = max(0, min(l.cursor+by, len(l.elements)-1))
	if l.cursor == 0 {
		l.Top = 0
	} else if l.width > 0 {
		l.Bring(l.starts[l.cursor], l.starts[l.cursor]+2)
	}
}

func (l *lab) click(n int) {
	if at, _ := slices.BinarySearch(l.starts, l.Top+n+1); at > 0 && l.Top+n < len(l.lines) {
		l.cursor = at - 1
	}
}

// arrange words the trial, if it or the width has changed.
func (l *lab) arrange(in draw.Size) {
	t := l.app.theme
	if l.Height = in.H; l.width != in.W {
		l.width, l.starts = in.W, nil
		l.lines = draw.Inset(t.Wrap(in.W-textMargin, l.tried.findings(l.app.keys, in.W-textMargin)...))
		if m := l.tried.matching; m != nil {
			for _, match := range m.Matches {
				l.addMatch(t, match)
			}
			for _, near := range m.Near {
				l.addMatch(t, near.Match, draw.Warn.Line(near.Reason), draw.Line{draw.Dim.Span("try "), draw.Link.Span(near.Try)})
			}
		}
		for _, text := range l.lines {
			for i := range text {
				text[i].Text = l.app.browser.Scrub(text[i].Text)
			}
		}
	}
	l.SetTotal(len(l.lines))
}

func (l *lab) addMatch(t *draw.Theme, m query.Match, notes ...draw.Line) {
	const digits, noteIndent = 4, 7 // notes start under the role
	verdict := draw.Line{draw.Good.Span("✓ "), draw.Dim.Span(m.Verdict)}
	if !m.Reachable {
		verdict = draw.Line{draw.Bad.Span("✗ "), draw.Warn.Span(m.Verdict)}
	}
	l.starts = append(l.starts, len(l.lines))
	l.lines = append(l.lines, t.Spread(append(draw.Line{draw.CursorSign(false)}, list.ElementLine(&m.Element, digits)...), draw.Dim.Line(m.Tag), l.width-1))
	for _, note := range append(notes, verdict) {
		if note[len(note)-1].Text != "" {
			l.lines = append(l.lines, t.Wrap(l.width-2, append(draw.Plain.Line(draw.Spaces(noteIndent)), note...))...)
		}
	}
}

// findings are what there is to say above the matches.
func (t trial) findings(keys table, width int) []draw.Line {
	gap := draw.Plain.Line("")
	if t.fault != nil {
		found := []draw.Line{draw.Bad.Line(string(t.fault.Kind)), draw.Plain.Line(keys.explain(t.fault))}
		if text := []rune(t.text); t.fault.Column > 0 {
			at := min(t.fault.Column-1, len(text))
			before := string(text[max(at-width/2, 0):at])
			found = append(found, gap, draw.Line{draw.Dim.Span(before), draw.Bad.Span("▸"), draw.Plain.Span(string(text[at:]))}.Unwrapped())
		}
		return found
	}
	m := t.matching
	if m == nil {
		example := func(dialect, text string) draw.Line {
			return draw.Line{draw.Dim.Span(fmt.Sprintf("%-14s", dialect)), draw.Link.Span(text)}
		}
		return []draw.Line{
			draw.Plain.Line("See what a selector hits, and why it fails."), gap,
			example("CSS", "nav a.active"), example("XPath", "//button[text()='Save']"), example("Playwright", "text=Save"),
			example("", "getByRole('button', { name: /save/i })"), example("SeleniumBase", `a:contains("Laptops")`),
			example("A tool call", `hover_action(selector="#menu")`),
		}
	}
	var found []draw.Line
	for _, stop := range m.Stops {
		lead := draw.Warn.Span("! ")
		if stop.Syntax {
			lead = draw.Dim.Span("· ")
		}
		found = append(found, draw.Line{lead, lead.Tone.Span(stop.String())})
	}
	if m.Total == 0 {
		found = append(found, draw.Bad.Line("Nothing matches."))
	} else if m.Total > len(m.Matches) {
		found = append(found, draw.Dim.Line(fmt.Sprintf("The first %d are shown.", len(m.Matches))))
	}
	if p := m.Partial; p != nil {
		found = append(found, draw.Dim.Line("The longest part that does ("+page.CountAs(p.Total, "match", "matches")+"):"),
			draw.Line{draw.Plain.Span("  "), draw.Link.Span(p.Selector)})
	}
	if len(m.Near) > 0 {
		return append(found, gap, draw.Strong.Line("Near misses"))
	}
	if len(found) > 0 {
		found = append(found, gap)
	}
	return found
}

func (l *lab) render(outer draw.Size) []string {
	f := draw.Frame{Title: draw.Strong.Line("Selector lab"), Tone: draw.Accent, View: l.Window}
	if m := l.tried.matching; m != nil {
		tally := draw.Warn.Span(page.CountAs(m.Total, "match", "matches"))
		if m.Total == 1 && m.Visible == 1 {
			tally.Tone = draw.Good
		} else if m.Visible < m.Total {
			tally.Text += fmt.Sprintf(", %d hidden", m.Total-m.Visible)
		}
		f.Corner = draw.Line{draw.Dim.Span(string(m.Dialect) + " · "), tally}
	}
	lines, selected := slices.Clone(l.lines[l.Top:l.End()]), draw.NoSelection
	if l.cursor >= 0 {
		if selected = l.starts[l.cursor] - l.Top; selected >= 0 && selected < len(lines) {
			lines[selected] = slices.Concat(draw.Line{draw.CursorSign(true)}, lines[selected][1:])
		}
	}
	return l.app.theme.Box(f, outer, lines, selected)
}

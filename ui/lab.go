package ui

import (
	"context"
	"fmt"
	"slices"
	"strings"

	tea "charm.land/bubbletea/v2"

	"dowser/actions"
	"dowser/session"
	"dowser/session/page"
	"dowser/session/selector"
)

// lab shows what a selector matches as it is typed. Its matches and near misses
// take the action keys, as the list's rows do.
type lab struct {
	// text is what is typed; trial is the latest selector that has been tried.
	text  string
	trial trial

	elements []page.Element
	// cursor is the selected one of elements, or -1.
	cursor int

	// lines are the pane's, and starts says where each element's begin.
	lines  []line
	starts []int
	width  int
	window
}

// trial is a selector and how it fared.
type trial struct {
	text     string
	matching *session.Matching
	fault    *page.Error
}

// callSelectors offers the selectors of a pasted tool call, so that each can be tried.
func callSelectors(text string) []choice {
	var choices []choice
	for _, s := range actions.CallSelectors(strings.TrimSpace(text)) {
		choices = append(choices, choice{value: s, label: s})
	}
	return choices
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

func (a *app) openLab() {
	if a.lab == nil {
		a.lab = &lab{cursor: -1}
	}
	l := a.lab
	a.reader = nil
	a.mainFeed.stop()
	p := &prompt{label: "Selector", hint: "type or paste one", does: "go to the matches", step: l.move, offer: callSelectors}
	p.changed = func(text string) { l.text = text }
	p.cancelled = func() tea.Cmd { a.closeLab(); return nil }
	p.submit = func(text string) tea.Cmd {
		// Keys typed ahead must find this selector's matches, not those of its first letters.
		return a.attempt("Matching", func(ctx context.Context) (then, error) {
			tried := a.browser.try(ctx, text)
			return func() tea.Cmd {
				l.take(tried, a.list.snap)
				if m := tried.matching; m != nil && m.Visible > 1 && len(a.input.queue) > 0 {
					return a.refuse(fmt.Sprintf("The selector has %d visible matches: choose one", m.Visible))
				}
				return nil
			}, nil
		})
	}
	a.prompt = p.start(l.text)
}

// closeLab leaves the list's cursor on the match that was selected.
func (a *app) closeLab() {
	if e, ok := a.lab.current(); ok && e.Index != page.Unlisted {
		a.list.choose(e.Ref)
	}
	a.lab = nil
}

func (a *app) refreshLab() tea.Cmd {
	l, text := a.lab, a.lab.text
	return a.mainFeed.refresh(a.ctx, [2]any{text, a.side.steps}, a.page.Seq, func(ctx context.Context) func() {
		tried := a.browser.try(ctx, text)
		return func() { l.take(tried, a.list.snap) }
	})
}

// take shows a trial. A new selector selects its first visible match; the same
// one on a changed page keeps to the element that was selected, or to none.
func (l *lab) take(tried trial, list *page.Snapshot) {
	was, _ := l.current()
	again := tried.text == l.trial.text
	l.trial, l.elements, l.cursor, l.width = tried, nil, -1, 0
	m := tried.matching
	if m == nil {
		return
	}
	m.Number(list)
	for _, match := range m.Matches {
		l.elements = append(l.elements, match.Element)
	}
	for _, near := range m.Near {
		l.elements = append(l.elements, near.Element)
	}
	if again {
		l.cursor = slices.IndexFunc(l.elements, func(e page.Element) bool { return e.Ref == was.Ref && sameLabel(e, was) })
	} else if l.top = 0; len(m.Matches) > 0 {
		l.cursor = max(slices.IndexFunc(m.Matches, func(m session.Match) bool { return !m.States.Has(page.Hidden) }), 0)
	}
}

func (l *lab) current() (page.Element, bool) {
	if l.cursor < 0 {
		return page.Element{}, false
	}
	return l.elements[l.cursor], true
}

func (l *lab) move(by int) {
	if len(l.elements) == 0 {
		l.scroll(by, len(l.lines))
		return
	}
	l.cursor = max(0, min(l.cursor+by, len(l.elements)-1))
	if l.cursor == 0 {
		l.top = 0
	} else if l.width > 0 {
		l.bring(l.starts[l.cursor], l.starts[l.cursor]+2, len(l.lines))
	}
}

func (l *lab) click(n int) {
	if at, _ := slices.BinarySearch(l.starts, l.top+n+1); at > 0 && l.top+n < len(l.lines) {
		l.cursor = at - 1
	}
}

// arrange words the trial, if it or the width has changed.
func (l *lab) arrange(t *theme, in size, safe func(string) string) {
	if l.height = in.h; l.width != in.w {
		l.width, l.starts = in.w, nil
		l.lines = inset(t.wrap(in.w-3, l.trial.findings(in.w-3)...))
		if m := l.trial.matching; m != nil {
			for _, match := range m.Matches {
				l.addMatch(t, match)
			}
			for _, near := range m.Near {
				l.addMatch(t, near.Match, say(warn, near.Reason), paragraph{line{{dim, "try "}}, span{linkTone, near.Try}})
			}
		}
		for _, text := range l.lines {
			for i := range text {
				text[i].text = safe(text[i].text)
			}
		}
	}
	l.clamp(len(l.lines))
}

func (l *lab) addMatch(t *theme, m session.Match, notes ...paragraph) {
	verdict := paragraph{line{{good, "✓ "}}, span{dim, m.Verdict}}
	if !m.Reachable {
		verdict = paragraph{line{{bad, "✗ "}}, span{warn, m.Verdict}}
	}
	l.starts = append(l.starts, len(l.lines))
	l.lines = append(l.lines, t.spread(append(line{cursorSign(false)}, elementLine(&m.Element, 4)...), line{{dim, m.Tag}}, l.width-1))
	for _, note := range append(notes, verdict) {
		if note.text != "" {
			note.lead = slices.Concat(line{{plain, spaces(7)}}, note.lead)
			l.lines = append(l.lines, t.wrap(l.width-2, note)...)
		}
	}
}

// findings are what there is to say above the matches.
func (t trial) findings(width int) []paragraph {
	gap := say(plain, "")
	if t.fault != nil {
		found := []paragraph{say(bad, string(t.fault.Kind)), say(plain, t.fault.Error())}
		if text := []rune(t.text); t.fault.Column > 0 {
			at := min(t.fault.Column-1, len(text))
			before := string(text[max(at-width/2, 0):at])
			found = append(found, gap, paragraph{lead: line{{dim, before}, {bad, "▸"}, {plain, string(text[at:])}}})
		}
		return found
	}
	m := t.matching
	if m == nil {
		example := func(dialect, text string) paragraph {
			return paragraph{line{{dim, fmt.Sprintf("%-14s", dialect)}}, span{linkTone, text}}
		}
		return []paragraph{
			say(plain, "See what a selector hits, and why it fails."), gap,
			example("CSS", "nav a.active"), example("XPath", "//button[text()='Save']"), example("Playwright", "text=Save"),
			example("", "getByRole('button', { name: /save/i })"), example("SeleniumBase", `a:contains("Laptops")`),
			example("A tool call", `hover_action(selector="#menu")`),
		}
	}
	var found []paragraph
	for _, stop := range m.Stops {
		if stop.Syntax {
			found = append(found, paragraph{line{{dim, "· "}}, span{dim, stop.String()}})
		} else {
			found = append(found, paragraph{line{{warn, "! "}}, span{warn, stop.String()}})
		}
	}
	if m.Total == 0 {
		found = append(found, say(bad, "Nothing matches."))
	} else if m.Total > len(m.Matches) {
		found = append(found, say(dim, fmt.Sprintf("The first %d are shown.", len(m.Matches))))
	}
	if p := m.Partial; p != nil {
		found = append(found, say(dim, "The longest part that does ("+count(p.Total, "match", "matches")+"):"),
			paragraph{line{{plain, "  "}}, span{linkTone, p.Selector}})
	}
	if len(m.Near) > 0 {
		return append(found, gap, say(strong, "Near misses"))
	}
	if len(found) > 0 {
		found = append(found, gap)
	}
	return found
}

func (l *lab) draw(t *theme, area size) []string {
	f := frame{title: line{{strong, "Selector lab"}}, tone: accent, view: l.window, total: len(l.lines)}
	if m := l.trial.matching; m != nil {
		tally := span{warn, count(m.Total, "match", "matches")}
		if m.Total == 1 && m.Visible == 1 {
			tally.tone = good
		} else if m.Visible < m.Total {
			tally.text += fmt.Sprintf(", %d hidden", m.Total-m.Visible)
		}
		f.corner = line{{dim, string(m.Dialect) + " · "}, tally}
	}
	lines, selected := slices.Clone(l.lines[l.top:l.end(len(l.lines))]), -1
	if l.cursor >= 0 {
		if selected = l.starts[l.cursor] - l.top; selected >= 0 && selected < len(lines) {
			lines[selected] = slices.Concat(line{cursorSign(true)}, lines[selected][1:])
		}
	}
	return t.box(f, area, t.drawAll(lines, area.inner().w, selected))
}

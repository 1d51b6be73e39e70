package ui

import (
	"fmt"
	"slices"
	"strings"
	"time"

	"dowser/actions"
	"dowser/keymap"
	"dowser/session/page"
	"dowser/ui/draw"
)

// The log keeps this much on the screen. The journal keeps every step.
const (
	maxLogEntries   = 1000
	maxLogDetails   = 40
	maxDetailLength = 500
)

// stepLog owns a line for each step, which opens to show what the step set off.
type stepLog struct {
	entries []*logEntry
	// background is what has happened since the last step. The next step's result takes it over.
	background []page.Event
	lastEnd    time.Time
	// backgroundEntry is its line, which stays open or closed as the events change.
	backgroundEntry logEntry
	// changes tells the pane when to fill anew.
	changes int
}

// logEntry keeps words and no snapshot, so that a long run stays small.
type logEntry struct {
	// summary is its one line.
	summary draw.Line
	details []draw.Line
	end     time.Time
	open    bool
}

func newLogEntry(r *actions.Result) logEntry {
	n := noticeOf(r)
	lead, text := n.tone.Line(strings.TrimLeft(sign(n.tone).String(), " ")), n.text
	if r.Actor == "agent" {
		lead, text = append(lead, draw.Accent.Span("agent ")), r.Step+" → "+text
	}
	entry := logEntry{summary: summaryLine(lead, len(r.Problems()), draw.Plain.Span(text)), end: r.Started.Add(r.Duration)}
	entry.details = []draw.Line{detail(draw.Dim, "step", r.Step)}
	if n.detail != "" {
		entry.details = append(entry.details, detail(draw.Dim, "result", n.detail))
	}
	if r.Diff.URL != "" {
		entry.details = append(entry.details, detail(draw.Link, "now at", r.Diff.URL))
	}
	words := func(s string) string { return s }
	entry.details = slices.Concat(entry.details,
		details(draw.Dim, "", r.Details, words), eventDetails(r.Events),
		details(draw.Good, "+ row", r.Diff.Added, page.Element.String),
		details(draw.Bad, "− row", r.Diff.Removed, page.Element.String),
		details(draw.Warn, "~ row", r.Diff.Changed, actions.RowLine),
		details(draw.Good, "+ text", r.Diff.NewText, words),
		details(draw.Bad, "− text", r.Diff.GoneText, words))
	return entry
}

func summaryLine(lead draw.Line, problems int, text draw.Span) draw.Line {
	if problems > 0 {
		lead = append(lead, draw.Warn.Span("("+page.Count(problems, "problem")+") "))
	}
	return append(lead, text)
}

func detail(t draw.Tone, label, text string) draw.Line {
	return draw.Line{t.Span(fmt.Sprintf("    %-8s", label)), draw.Plain.Span(page.Shorten(text, maxDetailLength))}
}

func details[T any](t draw.Tone, label string, items []T, describe func(T) string) []draw.Line {
	var lines []draw.Line
	for _, item := range items[:min(len(items), maxLogDetails)] {
		lines = append(lines, detail(t, label, describe(item)))
	}
	if left := len(items) - maxLogDetails; left > 0 {
		lines = append(lines, detail(t, label, fmt.Sprintf("… and %d more", left)))
	}
	return lines
}

// eventDetails puts the problems first, so that a flood of requests cannot crowd them out.
func eventDetails(events []page.Event) []draw.Line {
	return slices.Concat(details(draw.Warn, "problem", only(events, true), actions.EventLine), details(draw.Link, "event", only(events, false), actions.EventLine))
}

func only(events []page.Event, problems bool) []page.Event {
	return slices.DeleteFunc(slices.Clone(events), func(e page.Event) bool { return e.Problem != problems })
}

func (l *stepLog) add(entry logEntry) {
	l.entries = append(l.entries[max(len(l.entries)+1-maxLogEntries, 0):], &entry)
	if entry.end.After(l.lastEnd) {
		l.lastEnd = entry.end
	}
	l.addBackground(nil)
	l.changes++
}

func (l *stepLog) addBackground(events []page.Event) {
	l.background = slices.DeleteFunc(append(l.background, events...), func(e page.Event) bool { return !e.Time.After(l.lastEnd) })
	if l.background = l.background[max(len(l.background)-maxLogEntries, 0):]; len(events) > 0 {
		l.changes++
	}
}

// logPane shows the whole log.
type logPane struct {
	reader
	// filled is the log's count of changes when the blocks were made.
	filled int
}

func newLogPane(a *app) *logPane {
	a.status.problems = 0
	return &logPane{app: a, title: "Log", blank: "No step has run yet.", selects: true, filled: -1}
}

func (*logPane) footer(keymap.Footer) keymap.Footer {
	return keymap.Show("expand", "down", "up", "filter", "bug", "save-script", "report").AndAs("cancel", "close")
}

func (p *logPane) arrange(in draw.Size) {
	if l := &p.app.log; p.filled != l.changes {
		p.filled = l.changes
		p.fill(l.blocks())
	}
	p.reader.arrange(in)
}

// blocks has one for each entry, and then one for the background. The line of an open entry wraps; that of a closed one is cut.
func (l *stepLog) blocks() (blocks []block) {
	entries := l.entries
	if len(l.background) > 0 {
		text := draw.Dim.Span("The page, since the last step: " + page.Count(len(l.background), "event"))
		l.backgroundEntry.summary = summaryLine(draw.Dim.Line("· "), len(only(l.background, true)), text)
		l.backgroundEntry.details = eventDetails(l.background)
		entries = append(slices.Clip(entries), &l.backgroundEntry)
	}
	for _, entry := range entries {
		paragraphs := []draw.Line{append(draw.Dim.Line("▸ "), entry.summary...).Unwrapped()}
		if entry.open {
			paragraphs = append([]draw.Line{append(draw.Dim.Line("▾ "), entry.summary...)}, entry.details...)
		}
		blocks = append(blocks, block{entry, paragraphs})
	}
	return blocks
}

func (p *logPane) click(line int) {
	if p.Top+line < len(p.lines) {
		p.cursor = p.Top + line
		p.expand()
	}
}

// expand opens or closes the entry under the cursor.
func (p *logPane) expand() {
	if entry, ok := p.owner().(*logEntry); ok {
		entry.open = !entry.open
		p.app.log.changes++
	}
}

// logTail is the side pane that shows the last steps, while the whole log is not open.
type logTail struct{ app *app }

func (logTail) refresh() {}

func (t logTail) rows(left draw.Size) int {
	if t.app.layers.find[*logPane]() != nil || left.Inner().H == 0 {
		return 0
	}
	return left.H
}

func (t logTail) render(outer draw.Size) []string {
	var lines []draw.Line
	entries := t.app.log.entries
	for _, entry := range entries[max(len(entries)-outer.Inner().H, 0):] {
		lines = append(lines, entry.summary)
	}
	return t.app.theme.Box(draw.Frame{Title: draw.Strong.Line("Log")}, outer, draw.Inset(lines), draw.NoSelection)
}

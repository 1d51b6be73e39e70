package ui

import (
	"fmt"
	"slices"
	"strings"
	"time"

	"dowser/actions"
	"dowser/keymap"
	"dowser/session/page"
)

// The log keeps this much on the screen. The journal keeps every step.
const (
	maxLogEntries = 1000
	maxLogDetails = 40
)

// stepLog has a line a step, which opens to show what the step set off.
type stepLog struct {
	entries []logEntry
	// forgotten counts the entries that were dropped from the front; ids count them in.
	forgotten int
	// background is what has happened since the last step. The next step's result takes it over.
	background []page.Event
	lastEnd    time.Time
	// backgroundOpen is whether its line is opened.
	backgroundOpen bool
	// reader shows the log, once it has been opened.
	reader *reader
}

// logEntry keeps words and no snapshot, so that a long run stays small.
type logEntry struct {
	head     paragraph
	details  []paragraph
	problems int
	end      time.Time
	open     bool
}

func newLogEntry(r *actions.Result) logEntry {
	n := noticeOf(r)
	entry := logEntry{
		head: paragraph{line{{n.tone, strings.TrimLeft(sign(n.tone).String(), " ")}}, span{plain, n.text}},
		end:  r.Started.Add(r.Duration), problems: len(r.Problems()),
	}
	if r.Actor == "agent" {
		entry.head = paragraph{append(entry.head.lead, span{accent, "agent "}), span{plain, r.Step + " → " + n.text}}
	}
	entry.details = []paragraph{detail(dim, "step", r.Step)}
	if n.detail != "" {
		entry.details = append(entry.details, detail(dim, "result", n.detail))
	}
	if r.Diff.URL != "" {
		entry.details = append(entry.details, detail(linkTone, "now at", r.Diff.URL))
	}
	words := func(s string) string { return s }
	entry.details = slices.Concat(entry.details,
		details(dim, "", r.Details, words), eventDetails(r.Events),
		details(good, "+ row", r.Diff.Added, page.Element.String),
		details(bad, "− row", r.Diff.Removed, page.Element.String),
		details(warn, "~ row", r.Diff.Changed, actions.RowLine),
		details(good, "+ text", r.Diff.NewText, words),
		details(bad, "− text", r.Diff.GoneText, words))
	return entry
}

func detail(t tone, label, text string) paragraph {
	return paragraph{line{{t, fmt.Sprintf("    %-8s", label)}}, span{plain, page.Shorten(text, 500)}}
}

func details[T any](t tone, label string, items []T, describe func(T) string) []paragraph {
	var lines []paragraph
	for _, item := range items[:min(len(items), maxLogDetails)] {
		lines = append(lines, detail(t, label, describe(item)))
	}
	if left := len(items) - maxLogDetails; left > 0 {
		lines = append(lines, detail(t, label, fmt.Sprintf("… and %d more", left)))
	}
	return lines
}

// eventDetails puts the problems first, so that a flood of requests cannot crowd them out.
func eventDetails(events []page.Event) []paragraph {
	var faults, others []page.Event
	for _, event := range events {
		if event.Problem {
			faults = append(faults, event)
		} else {
			others = append(others, event)
		}
	}
	return slices.Concat(details(warn, "problem", faults, actions.EventLine), details(linkTone, "event", others, actions.EventLine))
}

func (l *stepLog) add(entry logEntry) {
	if l.entries = append(l.entries, entry); len(l.entries) > maxLogEntries {
		l.entries, l.forgotten = l.entries[1:], l.forgotten+1
	}
	if entry.end.After(l.lastEnd) {
		l.lastEnd = entry.end
	}
	l.addBackground(nil)
	l.refill()
}

func (l *stepLog) addBackground(events []page.Event) {
	l.background = slices.DeleteFunc(append(l.background, events...), func(e page.Event) bool { return !e.Time.After(l.lastEnd) })
	if l.background = l.background[max(len(l.background)-maxLogEntries, 0):]; len(events) > 0 {
		l.refill()
	}
}

// all returns the entries, and after them one for the background.
func (l *stepLog) all() []logEntry {
	if len(l.background) == 0 {
		return l.entries
	}
	since := logEntry{
		head:    paragraph{line{{dim, "· "}}, span{dim, "The page, since the last step: " + count(len(l.background), "event", "events")}},
		details: eventDetails(l.background), open: l.backgroundOpen,
	}
	for _, event := range l.background {
		if event.Problem {
			since.problems++
		}
	}
	return append(slices.Clip(l.entries), since)
}

// summary is the entry's one line. Opened, it is whole; closed, it is cut to size.
func (e logEntry) summary() paragraph {
	head := e.head
	if e.problems > 0 {
		head.lead = slices.Concat(head.lead, line{{warn, "(" + count(e.problems, "problem", "problems") + ") "}})
	}
	if !e.open {
		head = paragraph{lead: slices.Concat(head.lead, line{head.span})}
	}
	return head
}

func (l *stepLog) open() *reader {
	l.reader = &reader{kind: keymap.Log, title: "Log", blank: "No step has run yet.", selects: true}
	l.refill()
	return l.reader
}

func (l *stepLog) refill() {
	if l.reader == nil {
		return
	}
	var blocks []block
	for i, entry := range l.all() {
		head, fold := entry.summary(), "▸ "
		if entry.open {
			fold = "▾ "
		}
		head.lead = slices.Concat(line{{dim, fold}}, head.lead)
		b := block{l.forgotten + i, []paragraph{head}}
		if entry.open {
			b.paragraphs = append(b.paragraphs, entry.details...)
		}
		blocks = append(blocks, b)
	}
	l.reader.fill(blocks)
}

// toggle opens or closes the entry under the cursor, if r shows the log.
func (l *stepLog) toggle(r *reader) {
	switch at := r.owner() - l.forgotten; {
	case r != l.reader || at < 0:
		return
	case at < len(l.entries):
		l.entries[at].open = !l.entries[at].open
	default:
		l.backgroundOpen = !l.backgroundOpen
	}
	l.refill()
}

// drawTail shows the last steps beside the list.
func (l *stepLog) drawTail(t *theme, area size) []string {
	var lines []line
	for _, entry := range l.entries[max(len(l.entries)-area.inner().h, 0):] {
		entry.open = false
		lines = append(lines, entry.summary().lead)
	}
	return t.box(frame{title: line{{strong, "Log"}}}, area, t.drawAll(inset(lines), area.inner().w, -1))
}

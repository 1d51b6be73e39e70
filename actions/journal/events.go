package journal

import (
	"slices"
	"strings"

	"dowser/actions"
	"dowser/actions/secret"
	"dowser/session/page"
)

// maxEvents is how many problems, and how many other events, are kept from the
// start of one step to the next. A page that polls would otherwise fill the disk.
const maxEvents = 100

// eventLog picks from the session's events what goes in the journal. The journal's lock guards it.
type eventLog struct {
	x      *actions.Executor
	cursor uint64
	// problems and others count the events kept since the last step; omitted, those
	// left out and not yet counted in an entry.
	problems, others, omitted int
	// inGap is set once a gap has been marked since the last step.
	inGap bool
	seen  map[string]bool
}

func newEventLog(x *actions.Executor) eventLog {
	_, cursor := x.Session().Events(0)
	return eventLog{x: x, cursor: cursor, seen: map[string]bool{}}
}

// isNew reports whether this is the first time that a fault has been seen.
func (l *eventLog) isNew(fault string) bool {
	known := l.seen[fault]
	l.seen[fault] = true
	return !known
}

// during gives a step's entry its events, and reports whether one is a new problem.
func (l *eventLog) during(entry *Entry) (fresh bool) {
	l.problems, l.others, l.inGap = 0, 0, false
	entry.Events, _ = l.take()
	entry.Omitted, l.omitted = l.omitted, 0
	for _, event := range entry.Events {
		path, _, _ := strings.Cut(event.URL, "?")
		fresh = event.Problem && l.isNew(path+" "+event.Text) || fresh
	}
	return fresh
}

// idle returns the entries for what has happened with no step running.
func (l *eventLog) idle() []Entry {
	events, byHand := l.take()
	options := l.x.Session().Options()
	// The address bar and the back button raise no event of their own.
	navigated := (options.Headed || options.Attach != "") &&
		slices.ContainsFunc(events, func(e page.Event) bool { return e.Kind == page.EventNavigation })
	var entries []Entry
	if !l.inGap && (byHand || navigated) {
		// It has no script: the recording marks the gap, ahead of the next step.
		l.inGap, entries = true, []Entry{{Kind: KindGap, Text: "something was done in the browser that dowser did not do"}}
	}
	if len(events) > 0 {
		entries = append(entries, Entry{Kind: KindEvents, Events: events, Omitted: l.omitted})
		l.omitted = 0
	}
	return entries
}

// take returns the new events that are within the limit, made safe to store.
func (l *eventLog) take() (kept []page.Event, byHand bool) {
	var events []page.Event
	events, l.cursor = l.x.Session().Events(l.cursor)
	for _, event := range events {
		count := &l.others
		if event.Problem {
			count = &l.problems
		}
		switch {
		case event.Kind == page.EventManual:
			byHand = true
		case *count >= maxEvents:
			l.omitted++
		default:
			*count++
			event = l.x.Secrets().Event(event)
			event.URL, event.Text = safeURL(l.x, event.URL), secret.Redact(event.Text)
			kept = append(kept, event)
		}
	}
	return kept, byHand
}

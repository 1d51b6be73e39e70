package session

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/go-rod/rod/lib/proto"

	"dowser/session/page"
)

// keptEvents is how many events the log holds at least.
const keptEvents = 2000

type eventLog struct {
	events []page.Event
	total  uint64
}

// record adds an event to the log. It needs the lock.
func (s *Session) record(t *Tab, e page.Event) {
	e.Time, e.Text, e.URL = time.Now(), page.Clean(e.Text), page.Clean(e.URL)
	if t != nil {
		e.Tab = t.number
	}
	if len(s.log.events) == 2*keptEvents {
		s.log.events = slices.Delete(s.log.events, 0, keptEvents)
	}
	s.log.events = append(s.log.events, e)
	s.log.total++
	if e.Problem || (e.Kind != page.EventRequest && e.Kind != page.EventConsole) {
		s.signalChange()
	}
}

// Events returns the events past a cursor, as far as they are still kept, and the new cursor.
func (s *Session) Events(after uint64) ([]page.Event, uint64) {
	s.mu.Lock()
	defer s.mu.Unlock()
	fresh := min(s.log.total-min(after, s.log.total), uint64(len(s.log.events)))
	return slices.Clone(s.log.events[uint64(len(s.log.events))-fresh:]), s.log.total
}

func (tg *target) onConsole(e *proto.RuntimeConsoleAPICalled) {
	words := make([]string, len(e.Args))
	for i, arg := range e.Args {
		words[i] = describeValue(arg)
	}
	tg.tab.s.record(tg.tab, page.Event{
		Kind:    page.EventConsole,
		Level:   string(e.Type),
		Text:    strings.Join(words, " "),
		Problem: e.Type == proto.RuntimeConsoleAPICalledTypeError || e.Type == proto.RuntimeConsoleAPICalledTypeAssert,
	})
}

// onLogEntry takes the errors that the browser itself puts in the console, such as what a policy has blocked.
func (tg *target) onLogEntry(e *proto.LogEntryAdded) {
	if entry := e.Entry; entry.Level == proto.LogLogEntryLevelError && entry.Source != proto.LogLogEntrySourceNetwork {
		tg.tab.s.record(tg.tab, page.Event{Kind: page.EventConsole, Level: string(entry.Level), Text: entry.Text, Problem: true})
	}
}

func (tg *target) onException(e *proto.RuntimeExceptionThrown) {
	details := e.ExceptionDetails
	text := details.Text
	if details.Exception != nil {
		text = describeValue(details.Exception)
	}
	tg.tab.s.record(tg.tab, page.Event{Kind: page.EventException, Text: text, URL: details.URL, Problem: true})
}

// describeValue writes a value as a console would, an error without its stack.
func describeValue(value *proto.RuntimeRemoteObject) string {
	switch {
	case value.Subtype == proto.RuntimeRemoteObjectSubtypeError:
		message, _, _ := strings.Cut(value.Description, "\n    at ")
		return message
	case value.Preview != nil && value.Subtype != proto.RuntimeRemoteObjectSubtypeNode:
		var fields []string
		for _, property := range value.Preview.Properties {
			fields = append(fields, property.Name+": "+property.Value)
		}
		return "{" + strings.Join(fields, ", ") + "}"
	case value.Description == "" && !value.Value.Nil():
		return fmt.Sprint(value.Value.Val())
	}
	return cmp.Or(value.Description, string(value.Subtype), string(value.Type))
}

// Changed signals that the list, the tabs, a dialog or the log may have changed.
// Signals merge, and there is one for all listeners.
func (s *Session) Changed() <-chan struct{} {
	s.watched.Store(true)
	return s.changed
}

func (s *Session) signalChange() {
	select {
	case s.changed <- struct{}{}:
	default:
	}
}

// NextList waits for a change, then lists the current tab. A page that never
// rests is listed a few times a second, and less often if that takes long; one
// that has rested gets a few lists in quick succession.
// When the context ends, the list is Blocked as cancelled.
func (s *Session) NextList(ctx context.Context) *page.Snapshot {
	const (
		shortestRest = 150 * time.Millisecond
		restFactor   = 20
		savedRests   = 4
		// A quick step ends with a list of its own, which a scan for the watcher would only delay.
		stepGrace = 120 * time.Millisecond
	)
	select {
	case <-s.Changed():
	case <-ctx.Done():
	}
	_ = pause(ctx, time.Until(locked(s, func() time.Time { return s.nextList }))) // List reports a cancellation
	if st := locked(s, func() *step { return s.step }); st != nil {
		_, _ = s.await(ctx, st.began.Add(stepGrace), func() bool { return s.step != st })
	}
	began := time.Now()
	list := s.Current().List(ctx, false)
	rest := shortestRest
	if list.Blocked == nil {
		rest = min(max(rest, restFactor*time.Since(began)), 10*time.Second)
	}
	s.update(func() {
		now := time.Now()
		owed := max(s.restUntil.Sub(now), -savedRests*rest) + rest
		s.restUntil, s.nextList = now.Add(owed), now.Add(max(owed, shortestRest))
	})
	return list
}

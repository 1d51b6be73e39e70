package session

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/go-rod/rod/lib/proto"

	"dowser/session/page"
)

// keptEvents is how many events the log holds at least.
const keptEvents = 2000

// eventLog owns the latest events. The session's lock guards it.
type eventLog struct {
	events []page.Event
	total  uint64
}

// record adds an event to the log. It needs the lock.
func (t *Tab) record(e page.Event) {
	s := t.s
	e.Tab, e.Time, e.Text, e.URL = t.number, time.Now(), page.Clean(e.Text), page.Clean(e.URL)
	if len(s.log.events) == 2*keptEvents {
		s.log.events = slices.Delete(s.log.events, 0, keptEvents)
	}
	s.log.events = append(s.log.events, e)
	s.log.total++
	if e.Problem || (e.Kind != page.EventRequest && e.Kind != page.EventConsole) {
		s.changes.signal()
	}
}

// Events returns the events past a cursor, as far as they are still kept, and the new cursor.
func (s *Session) Events(after uint64) ([]page.Event, uint64) {
	s.mu.Lock()
	defer s.mu.Unlock()
	fresh := min(s.log.total-min(after, s.log.total), uint64(len(s.log.events)))
	return slices.Clone(s.log.events[uint64(len(s.log.events))-fresh:]), s.log.total
}

func logConsoleLine(rd *renderer, e *proto.RuntimeConsoleAPICalled) {
	words := make([]string, len(e.Args))
	for i, arg := range e.Args {
		words[i] = describeValue(arg)
	}
	rd.tab.record(page.Event{
		Kind:    page.EventConsole,
		Level:   string(e.Type),
		Text:    strings.Join(words, " "),
		Problem: e.Type == proto.RuntimeConsoleAPICalledTypeError || e.Type == proto.RuntimeConsoleAPICalledTypeAssert,
	})
}

// logBrowserError takes the errors that the browser itself puts in the console, such as what a policy has blocked.
func logBrowserError(rd *renderer, e *proto.LogEntryAdded) {
	entry := e.Entry
	loggedAlready := entry.Source == proto.LogLogEntrySourceNetwork || entry.Source == proto.LogLogEntrySourceWorker
	if entry.Level == proto.LogLogEntryLevelError && !loggedAlready {
		rd.tab.record(page.Event{Kind: page.EventConsole, Level: string(entry.Level), Text: entry.Text, Problem: true})
	}
}

func logException(rd *renderer, e *proto.RuntimeExceptionThrown) {
	details := e.ExceptionDetails
	text := details.Text
	if details.Exception != nil {
		text = describeValue(details.Exception)
	}
	rd.tab.record(page.Event{Kind: page.EventException, Text: text, URL: details.URL, Problem: true})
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

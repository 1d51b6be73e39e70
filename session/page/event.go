package page

import "time"

// EventKind classes an Event.
type EventKind string

// The kinds of event.
const (
	EventNavigation EventKind = "navigation"
	EventRequest    EventKind = "request"
	EventConsole    EventKind = "console"
	EventException  EventKind = "exception"
	EventDownload   EventKind = "download"
	EventDialog     EventKind = "dialog"
	// EventDeclined is something that the browser would have asked in a prompt of
	// its own: a permission, a passkey, printing, a link to an application.
	EventDeclined EventKind = "declined"
	// EventTab is a tab that the page opened or closed.
	EventTab EventKind = "tab"
	// EventManual is a click or a key that did not come from dowser: a person
	// at a headed window, or the owner of an attached browser.
	EventManual EventKind = "manual"
)

// Event is something that happened in the browser. It never holds headers,
// cookies or bodies; its URL is as the page gave it, tokens included.
type Event struct {
	Kind EventKind `json:"kind"`
	Tab  int       `json:"tab,omitempty"`
	// Text is a message, a network error, or the path of a download.
	Text string `json:"text,omitempty"`
	// Level is a console message's: log, warning, error and so on.
	Level  string `json:"level,omitempty"`
	Method string `json:"method,omitempty"`
	URL    string `json:"url,omitempty"`
	Status int    `json:"status,omitempty"`
	// MS is how long a request took.
	MS int `json:"ms,omitempty"`
	// Problem marks an exception, a console error, or a failed request or download.
	Problem bool      `json:"problem,omitempty"`
	Time    time.Time `json:"time"`
}

package page

import (
	"context"
	"errors"
)

// ErrorKind classes a failure. Scripts rely on these names.
type ErrorKind string

// The kinds of failure.
const (
	InvalidIndex      ErrorKind = "invalid_index"
	Stale             ErrorKind = "stale"
	Intercepted       ErrorKind = "intercepted"
	NavigationTimeout ErrorKind = "navigation_timeout"
	NavigationFailed  ErrorKind = "navigation_failed"
	NotFound          ErrorKind = "not_found"
	Ambiguous         ErrorKind = "ambiguous"
	InvalidSelector   ErrorKind = "invalid_selector"
	NotVisible        ErrorKind = "not_visible"
	IsDisabled        ErrorKind = "disabled"
	NotEditable       ErrorKind = "not_editable"
	DialogOpen        ErrorKind = "dialog_open"
	Unresponsive      ErrorKind = "unresponsive"
	Crashed           ErrorKind = "crashed"
	InvalidStep       ErrorKind = "invalid_step"
	InvalidArgument   ErrorKind = "invalid_argument"
	ExpectationFailed ErrorKind = "expectation_failed"
	DropRejected      ErrorKind = "drop_rejected"
	Forbidden         ErrorKind = "forbidden"
	Cancelled         ErrorKind = "cancelled"
	BrowserError      ErrorKind = "browser_error"
)

// Error is why something could not be done, as data. [Error.For] words it for a reader.
type Error struct {
	Kind ErrorKind
	// Subject is the element that was to be acted on, if the obstacle is its own.
	Subject Element
	// Obstacle is what stood in the way.
	Obstacle Phrase
	// Notes are further findings, and Advice is what to try.
	Notes  []Phrase
	Advice []Advice
	// Line and Column place a fault in a step or a selector, counted from 1.
	Line, Column int

	// before leads up to the failure: what had been done by then.
	before string
}

// Advice is one way out of a failure, or several to choose from.
type Advice []Phrase

// Errorf makes an Error that has no subject. The arguments are those of a [Phrase].
func Errorf(kind ErrorKind, format string, args ...any) *Error {
	return &Error{Kind: kind, Obstacle: Phrase{format, args}}
}

// Errorf makes an Error whose subject is the element. The obstacle completes the sentence: "is covered by %s".
func (e Element) Errorf(kind ErrorKind, format string, args ...any) *Error {
	return &Error{Kind: kind, Subject: e, Obstacle: Phrase{format, args}}
}

// Note adds a finding.
func (e *Error) Note(format string, args ...any) *Error {
	e.Notes = append(e.Notes, Phrase{format, args})
	return e
}

// Advise adds something to try. A step that it names must be an argument of type [Step].
func (e *Error) Advise(format string, args ...any) *Error {
	e.Advice = append(e.Advice, Advice{{format, args}})
	return e
}

// Or adds an alternative to the last advice.
func (e *Error) Or(format string, args ...any) *Error {
	last := &e.Advice[len(e.Advice)-1]
	*last = append(*last, Phrase{format, args})
	return e
}

// After returns a copy that begins with what led up to it: `Clicked [2] button "Pay", but then`.
func (e *Error) After(what string) *Error {
	later := *e
	later.before = what + ": " + e.before
	return &later
}

// Culprit is the other element that the obstacle names, such as the one that covers the subject.
func (e *Error) Culprit() (Element, bool) { return argument[Element](e.Obstacle) }

// Matches are those of an ambiguous selector.
func (e *Error) Matches() []Element {
	matches, _ := argument[[]Element](e.Obstacle)
	return matches
}

// Error words the failure for a script.
func (e *Error) Error() string { return e.For(Audience{}).Message }

// AsError returns err as an Error, giving it a kind if it has none. It returns nil for nil.
func AsError(err error) *Error {
	var e *Error
	switch {
	case err == nil:
		return nil
	case errors.As(err, &e):
		return e
	case errors.Is(err, context.Canceled):
		return Errorf(Cancelled, "cancelled")
	default:
		return Errorf(BrowserError, "%s", Clean(err.Error()))
	}
}

// IsKind reports whether err is an Error of the given kind.
func IsKind(err error, kind ErrorKind) bool {
	var e *Error
	return errors.As(err, &e) && e.Kind == kind
}

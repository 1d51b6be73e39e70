package page

import (
	"context"
	"errors"
	"fmt"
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

// Error is a failure that a user can act on: its message names the element, the
// obstacle and what to try.
type Error struct {
	Kind    ErrorKind `json:"kind"`
	Message string    `json:"message"`
	// Line and Column place a fault in a step or a selector, counted from 1.
	Line   int `json:"line,omitempty"`
	Column int `json:"column,omitempty"`
	// Culprit is what covers the element, and Matches are an ambiguous
	// selector's. The message names each by its String, which has no number yet.
	Culprit Element   `json:"-"`
	Matches []Element `json:"-"`
}

func (e *Error) Error() string { return e.Message }

// Errorf makes an Error of the given kind.
func Errorf(kind ErrorKind, format string, args ...any) *Error {
	return &Error{Kind: kind, Message: fmt.Sprintf(format, args...)}
}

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

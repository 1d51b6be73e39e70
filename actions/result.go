package actions

import (
	"time"

	"dowser/session/page"
)

// Result is how a step went. The secrets that the executor knows of have been
// replaced by their $NAME in all of it.
type Result struct {
	// Step echoes the step.
	Step string
	// Source is the step itself. It is zero if the step could not be parsed.
	Source Step
	// Actor is the name of who asked.
	Actor string
	// Plain is what the step came to in verbs, as far as it got: the step itself,
	// or for a tool call its change of tab and its action. Targets belong to the last.
	Plain []Step

	// Error is nil if the step succeeded.
	Error *page.Failure
	// Message says what was done: Clicked [3] button "Save".
	Message string
	// Details are further lines for a reader: matches, tabs, an excerpt.
	Details []string
	// Fields are what the verb adds to the JSON: "matches", "selectors", "tabs".
	Fields map[string]any
	// Image is the PNG that the step took, if it took one.
	Image []byte

	Started  time.Time
	Duration time.Duration
	// Tab is the tab that the step acted in. Page's may be another.
	Tab int
	// Targets are the elements that the step resolved, numbered as the actor saw them.
	Targets []page.Element
	// Page is the current tab after the step. It is never nil.
	Page *page.Snapshot
	// Diff is from the list that the actor last held of that tab to Page.
	Diff page.Diff
	// Events are what happened in the browser since the step before.
	Events   []page.Event
	Settling page.Settling
	// Found is the element around the text that a find came to.
	Found page.Element
	// From is the number from which a tool call asked to see the list, if it did.
	From *int

	// nameStep is the actor's NameStep.
	nameStep func(page.Step) string
	// compared says that there was an earlier list to take Diff from.
	compared bool
}

// OK reports whether the step succeeded.
func (r *Result) OK() bool { return r.Error == nil }

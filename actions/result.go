package actions

import (
	"fmt"
	"slices"
	"strings"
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

// Summary says in a line what the step changed: +2 −0, new text "Saved".
func (r *Result) Summary() string {
	d := r.Diff
	var parts []string
	if r.Page.Tab != r.Tab {
		parts = append(parts, fmt.Sprintf("now in tab %d", r.Page.Tab))
	}
	if d.URL != "" {
		parts = append(parts, "now at "+page.Shorten(d.URL, maxQuoted))
	}
	if len(d.Added)+len(d.Removed) > 0 {
		parts = append(parts, fmt.Sprintf("+%d −%d", len(d.Added), len(d.Removed)))
	}
	if len(d.Changed) > 0 {
		parts = append(parts, fmt.Sprintf("%d changed", len(d.Changed)))
	}
	switch {
	case r.onNewPage(): // all text is new
	case len(d.NewText) > 0:
		parts = append(parts, "new text "+quote(strings.Join(FirstTexts(d.NewText, maxPageTexts), " · ")))
	case len(d.GoneText) > 0:
		parts = append(parts, "text gone: "+quote(d.GoneText[0]))
	}
	if r.Page.Dialog != nil {
		parts = append(parts, "a dialog is open")
	}
	switch {
	case len(parts) > 0 || r.Page.Blocked != nil || !r.compared:
		return strings.Join(parts, ", ")
	case r.Settling.Redrawn:
		return "the picture changed"
	case r.Page.Drawing:
		return "no row changed; the canvas may have"
	}
	return "nothing changed"
}

// Problems are the exceptions, console errors and failed requests among the events.
func (r *Result) Problems() []page.Event {
	return slices.DeleteFunc(slices.Clone(r.Events), func(e page.Event) bool { return !e.Problem })
}

const (
	// maxNotices is how many events [Result.Notices] spells out, and maxEventText how many characters of each.
	maxNotices, maxEventText = 10, 500
	// longLabel is the length past which [page.Element.String] cuts a label.
	longLabel = 80
)

// Notices are the lines that a reader must not miss: what changed, work that had
// not ended, problems, downloads, prompts that were declined, and why the list is not whole.
func (r *Result) Notices() []string {
	var lines []string
	if summary := r.Summary(); summary != "" && (!r.Diff.Empty() || r.OK() && !r.Source.Verb().Passive && len(r.Targets) > 0) {
		lines = append(lines, summary)
	}
	if r.OK() && !r.Settling.Settled && len(r.Settling.Pending) > 0 {
		lines = append(lines, "not settled; still running: "+strings.Join(r.Settling.Pending, ", "))
	}
	events := slices.DeleteFunc(slices.Clone(r.Events), func(e page.Event) bool {
		return !e.Problem && e.Kind != page.EventDownload && e.Kind != page.EventDeclined
	})
	lines = append(lines, mapped(events[:min(len(events), maxNotices)], EventLine)...)
	if more := len(events) - maxNotices; more > 0 {
		lines = append(lines, fmt.Sprintf("and %d more", more))
	}
	return append(lines, r.pageNotes()...)
}

// ErrorSentence words a failure for an agent.
func ErrorSentence(failure *page.Failure) string {
	return "Error (" + string(failure.Kind) + "): " + failure.Message
}

// EventLine words an event: request GET http://shop/api 500, 12 ms.
func EventLine(e page.Event) string {
	words := []string{string(e.Kind), e.Level, e.Method}
	if e.Kind == page.EventRequest || e.Text == "" {
		words = append(words, page.Shorten(e.URL, maxQuoted))
	}
	if e.Status != 0 {
		words = append(words, fmt.Sprint(e.Status))
	}
	line := foldSpace(strings.Join(words, " "))
	if e.Text != "" {
		line += ": " + page.Shorten(e.Text, maxEventText)
	}
	if e.MS > 0 {
		line += fmt.Sprintf(", %d ms", e.MS)
	}
	return line
}

// RowLine words a row of a list: [3] textbox "Search" = "rod" (focused).
func RowLine(e page.Element) string {
	line := e.String()
	if label := e.Label(); len(label) > longLabel && e.Index != page.Unlisted {
		line = fmt.Sprintf(`[%d] %s "%s"`, e.Index, e.Role, label) // String would cut what tells twins apart
	}
	if e.Value != "" {
		line += " = " + quote(e.Value)
	}
	if e.States != 0 {
		names := e.States.Names()
		if i := slices.Index(names, "covered"); i >= 0 && e.Cover != "" {
			names[i] += " by " + e.Cover
		}
		line += " (" + strings.Join(names, ", ") + ")"
	}
	return line
}

// WriteRows writes rows a line each, under the headings of their groups.
func WriteRows(out *strings.Builder, indent string, rows []page.Element) {
	var group page.Ref
	for _, e := range rows {
		inner := ""
		if e.Group == nil {
			group = page.Ref{}
		} else if inner = "  "; e.Group.Ref != group {
			group = e.Group.Ref
			out.WriteString(indent + e.Group.String() + "\n")
		}
		out.WriteString(indent + inner + RowLine(e) + "\n")
	}
}

func (r *Result) pageNotes() (lines []string) {
	list := r.Page
	if list.Status != 0 {
		lines = append(lines, fmt.Sprintf("HTTP status %d", list.Status))
	}
	if d := list.Dialog; d != nil {
		lines = append(lines, fmt.Sprintf(`%s dialog: "%s"`, d.Type, d.Message))
	}
	if list.Blocked != nil && list.Dialog == nil {
		lines = append(lines, fmt.Sprintf("%s: %s", list.Blocked.Kind, list.Blocked.For(page.Audience{Name: r.nameStep}).Message))
	}
	if list.Limit != "" {
		lines = append(lines, list.Limit)
	}
	return lines
}

package actions

import (
	"fmt"
	"slices"
	"strings"

	"dowser/session/page"
)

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
	count := 0
	for _, event := range r.Events {
		if event.Problem || event.Kind == page.EventDownload || event.Kind == page.EventDeclined {
			if count++; count <= maxNotices {
				lines = append(lines, EventLine(event))
			}
		}
	}
	if count > maxNotices {
		lines = append(lines, fmt.Sprintf("and %d more", count-maxNotices))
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

// rowNotes words an element's states: checked, covered by div#promo.
func rowNotes(e page.Element) string {
	names := e.States.Names()
	if i := slices.Index(names, "covered"); i >= 0 && e.Cover != "" {
		names[i] += " by " + e.Cover
	}
	return strings.Join(names, ", ")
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
		line += " (" + rowNotes(e) + ")"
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

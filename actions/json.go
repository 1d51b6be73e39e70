package actions

import (
	"encoding/json"
	"encoding/json/jsontext"
	"maps"
	"slices"
	"strconv"

	"dowser/session/page"
)

// How many blocks of new and of gone text the JSON holds: on the same page, and on another, where all text is new.
const (
	maxChangedTexts = 200
	maxPageTexts    = 20
)

// FirstTexts returns at most limit blocks of text, and then one that says how many were cut.
func FirstTexts(texts []string, limit int) []string {
	if len(texts) <= limit {
		return texts
	}
	return append(texts[:limit:limit], "… and "+strconv.Itoa(len(texts)-limit)+" more")
}

// onNewPage reports whether the step has left none of the page that it began on.
func (r *Result) onNewPage() bool { return r.Diff.URL != "" && len(r.Diff.Added) == r.Page.Controls }

type changesJSON struct {
	URL string `json:"url,omitempty"`
	// Added and Changed are numbers in the result's list.
	Added    []int    `json:"added,omitempty"`
	Changed  []int    `json:"changed,omitempty"`
	Removed  int      `json:"removed,omitempty"`
	NewText  []string `json:"new_text,omitempty"`
	GoneText []string `json:"gone_text,omitempty"`
}

// AppendJSON adds the result to out on one line, as run --json prints it. The list is
// written by hand: with thousands of rows, reflection would take longer than the click.
func (r *Result) AppendJSON(out []byte) []byte {
	out = appendString(append(out, `{"step":`...), r.Step)
	out = strconv.AppendBool(append(out, `,"ok":`...), r.OK())
	out = appendText(out, "result", r.Message)
	if !r.OK() {
		out = appendField(out, "error", r.Error)
	}
	out = appendField(out, "ms", r.Duration.Milliseconds())
	if r.Source.Line > 0 {
		out = appendField(out, "line", r.Source.Line)
	}
	out = appendField(out, "settled", r.Settling.Settled)
	if len(r.Settling.Pending) > 0 {
		out = appendField(out, "pending", r.Settling.Pending)
	}
	if r.Page.Dialog != nil {
		out = appendField(out, "dialog", r.Page.Dialog)
	}
	if d := r.Diff; !d.Empty() {
		index := func(row page.Element) int { return row.Index }
		limit := maxChangedTexts
		if r.onNewPage() {
			limit = maxPageTexts
		}
		out = appendField(out, "changes", changesJSON{
			URL: d.URL, Added: mapped(d.Added, index), Changed: mapped(d.Changed, index), Removed: len(d.Removed),
			NewText: FirstTexts(d.NewText, limit), GoneText: FirstTexts(d.GoneText, limit),
		})
	}
	if len(r.Events) > 0 {
		out = appendField(out, "events", r.Events)
	}
	for _, name := range slices.Sorted(maps.Keys(r.Fields)) {
		out = appendField(out, name, r.Fields[name])
	}
	return append(appendPage(append(out, `,"page":`...), r.Page), '}')
}

func appendPage(out []byte, list *page.Snapshot) []byte {
	out = strconv.AppendInt(append(out, `{"tab":`...), int64(list.Tab), 10)
	out = appendString(append(out, `,"url":`...), list.URL)
	out = appendString(append(out, `,"title":`...), list.Title)
	if list.Status != 0 {
		out = appendField(out, "status", list.Status)
	}
	if list.Blocked != nil {
		out = appendField(out, "blocked", list.Blocked)
	}
	if list.Dialog != nil {
		out = appendField(out, "dialog", list.Dialog)
	}
	out = appendText(out, "limit", list.Limit)
	return append(appendElements(append(out, `,"elements":[`...), list.Elements), "]}"...)
}

func appendElements(out []byte, rows []page.Element) []byte {
	// Rows come in long runs of one group, and a page has few sets of states.
	var group *page.Group
	var groupField []byte
	states := map[page.States][]byte{0: {}}
	for i := range rows {
		e := &rows[i]
		if i > 0 {
			out = append(out, ',')
		}
		out = strconv.AppendInt(append(out, `{"index":`...), int64(e.Index), 10)
		out = appendString(append(out, `,"role":`...), e.Role)
		out = appendString(append(out, `,"name":`...), e.Name)
		out = appendText(appendText(appendText(out, "value", e.Value), "context", e.Context), "covered_by", e.Cover)
		if e.Group != group {
			if group, groupField = e.Group, groupField[:0]; group != nil {
				groupField = appendText(groupField, "group", group.String())
			}
		}
		statesField, known := states[e.States]
		if !known {
			statesField = appendField(nil, "states", e.States)
			states[e.States] = statesField
		}
		out = append(append(append(out, groupField...), statesField...), '}')
	}
	return out
}

func appendName(out []byte, name string) []byte {
	return append(append(append(out, `,"`...), name...), `":`...)
}

// appendText adds a field, unless text is empty.
func appendText(out []byte, name, text string) []byte {
	if text == "" {
		return out
	}
	return appendString(appendName(out, name), text)
}

func appendField(out []byte, name string, value any) []byte {
	return appendValue(appendName(out, name), value)
}

// appendString leaves a string that needs escapes to appendValue, so that all are escaped alike.
func appendString(out []byte, text string) []byte {
	if quoted, err := jsontext.AppendQuote(out, text); err == nil && len(quoted) == len(out)+len(text)+len(`""`) {
		return quoted
	}
	return appendValue(out, text)
}

// appendValue writes null for what JSON cannot hold, such as NaN, so that the line stays whole.
func appendValue(out []byte, value any) []byte {
	encoded, err := json.Marshal(value)
	if err != nil {
		return append(out, "null"...)
	}
	return append(out, encoded...)
}

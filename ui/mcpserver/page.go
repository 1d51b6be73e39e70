package mcpserver

import (
	"fmt"
	"slices"
	"strings"

	"dowser/actions"
	"dowser/session/page"
)

// maxRows is how many elements one answer holds: a few thousand tokens.
const maxRows = 300

// maxNews is how many new and changed rows are shown first. More would crowd out what is in view.
const maxNews = maxRows / 3

// pageText is the one format in which the browser_* tools answer.
func pageText(result *actions.Result) string {
	list := result.Page
	headline := result.Message
	if !result.OK() {
		headline = actions.ErrorSentence(result.Error)
	}
	var out strings.Builder
	for _, line := range slices.Concat([]string{headline}, result.Notices(), result.Details) {
		out.WriteString(line + "\n")
	}
	fmt.Fprintf(&out, "\ncitation_id: %d\nURL: %s\nTitle: %s\nElements: %d\n", list.Tab, list.URL, list.Title, len(list.Elements))
	shown := choose(result)
	for start := 0; start < len(shown); {
		end := start + 1
		for end < len(shown) && shown[end] == shown[start] {
			end++
		}
		if shown[start] {
			actions.WriteRows(&out, "", list.Elements[start:end])
		} else {
			fmt.Fprintf(&out, "… %d left out, %d to %d; to list them, call %s\n", end-start, start, end-1, actions.ListFrom(start))
		}
		start = end
	}
	return out.String()
}

// choose picks the rows of a long list that the agent most likely needs next:
// what it found, what opened or changed, what is in view, and what follows that.
func choose(result *actions.Result) []bool {
	rows := result.Page.Elements
	shown, room := make([]bool, len(rows)), maxRows
	show := func(i int) {
		if room > 0 && i >= 0 && i < len(rows) && !shown[i] {
			shown[i] = true
			room--
		}
	}
	if result.From != nil {
		for i := range maxRows {
			show(*result.From + i)
		}
		return shown
	}
	if result.Found.Ref != (page.Ref{}) {
		show(result.Found.Index)
	}
	if news := slices.Concat(result.Diff.Added, result.Diff.Changed); len(news) <= maxNews {
		for _, row := range news {
			show(row.Index)
		}
	}
	last := 0
	for _, inPopup := range []bool{true, false} {
		for i, row := range rows {
			if !row.States.Has(page.Offscreen) && row.Group.Popup() == inPopup && room > 0 {
				show(i)
				last = i
			}
		}
	}
	for i := last; i < len(rows); i++ {
		show(i)
	}
	for i := last; i >= 0; i-- {
		show(i)
	}
	return shown
}

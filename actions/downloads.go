package actions

import (
	"context"
	"fmt"
	"slices"

	"dowser/session/page"
)

// AwaitDownloads waits for the downloads in progress. It returns how each has
// ended since the last step; one that has not in time is a problem.
func (a *Actor) AwaitDownloads(ctx context.Context) ([]page.Event, error) {
	x := a.x
	unfinished, err := x.session.AwaitDownloads(ctx)
	if err != nil {
		return nil, ctx.Err()
	}
	x.turn <- struct{}{}
	events, _ := x.session.Events(x.cursor)
	<-x.turn
	events = slices.DeleteFunc(events, func(e page.Event) bool { return e.Kind != page.EventDownload })
	for _, name := range unfinished {
		text := fmt.Sprintf("the download of %s had not ended %s after the last step, and was not saved; raise --load-timeout to wait longer",
			name, x.session.Options().LoadTimeout)
		events = append(events, page.Event{Kind: page.EventDownload, Text: text, Problem: true})
	}
	return mapped(events, x.secrets.Event), nil
}

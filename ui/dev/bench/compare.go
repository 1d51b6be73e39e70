package main

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"time"
)

func headerOf(contenders []contender) []string {
	header := []string{"page", "step"}
	for _, c := range contenders {
		header = append(header, c.name)
	}
	return header
}

func cellsOf(page, step string, figures []figure) []string {
	cells := []string{page, step}
	for _, f := range figures {
		cells = append(cells, f.String())
	}
	return cells
}

func (b *bench) comparePeers(ctx context.Context) (*table, error) {
	if b.peers == "" {
		return nil, errors.New("say with -peers where they are installed, or use `make bench`")
	}
	contenders := []contender{{"dowser", b.startRun}, {"agent-browser", b.startAgentBrowser}, {"Playwright MCP", b.startPlaywright}}
	result := &table{
		title:  "Beside the peers",
		method: "Median ms from sending a step to holding the refreshed list. Lead is the time of the fastest peer whose list was right, over dowser's.",
		header: append(headerOf(contenders), "lead"),
	}
	pages := b.chosen(stockPage(40), stockPage(1000), stockPage(10000))
	return result, b.race(ctx, contenders, pages, func(page, step string, figures []figure) {
		result.add(append(cellsOf(page, step, figures), lead(figures[0], figures[1:]))...)
	})
}

func lead(own figure, peers []figure) string {
	times := medians(peers)
	if !own.valid() || len(times) == 0 {
		return ""
	}
	return fmt.Sprintf("%.1fx", slices.Min(times).Seconds()/own.median().Seconds())
}

func (b *bench) compareInterfaces(ctx context.Context) (*table, error) {
	contenders := []contender{{"run", b.startRun}, {"MCP", b.startMCP}, {"attached", b.startAttached}, {"TUI", b.startTUI}}
	result := &table{
		title: "Through each interface",
		method: "Median ms from sending a step to holding the refreshed list; in the TUI, at 160x45 with the journal and the page pane on, " +
			"from the last keystroke to the frame that shows it. Over MCP a hover or a drag ends with what changed, as hover_action gives no list. " +
			"The attached start includes the browser's. The gap is the slowest less `run`.",
		header: append(headerOf(contenders), "gap"),
	}
	pages := b.chosen(append([]benchPage{stockPage(40), stockPage(1000), stockPage(10000)}, variedPages()...)...)
	return result, b.race(ctx, contenders, pages, func(page, step string, figures []figure) {
		result.add(append(cellsOf(page, step, figures), gap(figures[0], figures[1:]))...)
	})
}

func gap(run figure, others []figure) string {
	times := medians(others)
	if !run.valid() || len(times) == 0 {
		return ""
	}
	return fmt.Sprintf("%+d", (slices.Max(times) - run.median()).Milliseconds())
}

// medians leaves out the figures that are not valid.
func medians(figures []figure) []time.Duration {
	var times []time.Duration
	for _, f := range figures {
		if f.valid() {
			times = append(times, f.median())
		}
	}
	return times
}

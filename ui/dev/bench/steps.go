package main

import (
	"context"
	"fmt"
	"os"
	"regexp"
	"strings"
	"time"
)

// control is one of the panel's.
type control struct{ id, name string }

// move is one step, in terms that every tool has.
type move struct {
	verb         string // visit, click, hover, type or drag
	target, onto control
	// text is a URL to visit, or what to type.
	text string
	// tally is what the page shows once the move is made.
	tally string
	// controls is the least that a whole list holds.
	controls int
}

// tool is a program that drives the browser.
type tool interface {
	// do makes a move on the elements of the last list, and returns the new one.
	do(m move, last listing) (listing, time.Duration, error)
	close()
}

// contender is a tool that has yet to be started.
type contender struct {
	name  string
	start func(context.Context) (tool, error)
}

// listing is a list as a tool printed it.
type listing struct {
	text string
	// row matches an element's row, with the groups `ref` and `name`.
	row *regexp.Regexp
	// excerpt marks a list that by design shows only part of the page.
	excerpt bool
}

// ref returns the tool's handle on a control.
func (l listing) ref(c control) string {
	// The panel comes first.
	for _, match := range l.row.FindAllStringSubmatch(l.text, 2*panelControls) {
		if match[l.row.SubexpIndex("name")] == c.name {
			return match[l.row.SubexpIndex("ref")]
		}
	}
	return "unlisted"
}

// shows reports whether the list has the move's effect, and all of the page's controls.
func (l listing) shows(m move) bool {
	return strings.Contains(l.text, m.tally) && (l.excerpt || len(l.row.FindAllStringIndex(l.text, -1)) >= m.controls)
}

func stepNames() []string {
	return []string{"visit", "click", "hover", "type", "drag", "click with a 100 ms request"}
}

func moveOf(step string, round int) move {
	switch step {
	case "click":
		return move{verb: "click", target: control{"click", "Press me"}}
	case "hover":
		return move{verb: "hover", target: [...]control{{"left", "Left pad"}, {"right", "Right pad"}}[round%2]}
	case "type":
		return move{verb: "type", target: control{"field", "Message box"}, text: fmt.Sprintf("Ring twice, flat %d!", round)}
	case "drag":
		return move{verb: "drag", target: control{"token", "Token"}, onto: control{"tray", "Token tray"}}
	default:
		return move{verb: "click", target: control{"request", "Ask server"}}
	}
}

// pageRun is a tool on a page.
type pageRun struct {
	bench *bench
	tool  tool
	page  benchPage
	last  listing
	tally int
}

// sample makes one step and adds its time to f, or notes what went wrong.
func (r *pageRun) sample(f *figure, step string, round int) {
	m := moveOf(step, round)
	if r.tally++; step == "visit" {
		r.bench.visits++
		r.tally = r.bench.visits * 10000
		m = move{verb: step, text: fmt.Sprintf("%s%s?tally=%d", r.bench.origin, r.page.path, r.tally)}
	}
	m.tally, m.controls = fmt.Sprintf("Tally %d.", r.tally), r.page.controls
	list, took, err := r.tool.do(m, r.last)
	switch {
	case err != nil:
		f.fail(step, err)
	case !list.shows(m):
		f.fault = "wrong list"
	default:
		r.last, f.samples = list, append(f.samples, took)
	}
}

// repeat samples a step until it has enough, or one goes wrong.
func (r *pageRun) repeat(ctx context.Context, step string) figure {
	const large, rest = 5000, 200 * time.Millisecond
	rounds := r.bench.rounds
	if r.page.controls >= large {
		rounds = min(rounds, 3)
	}
	var f figure
	for round := 0; round < rounds && f.fault == "" && ctx.Err() == nil; round++ {
		time.Sleep(rest) // so that one step's after-effects are not charged to the next
		r.sample(&f, step, round)
	}
	return f
}

// visit visits the page, for a measurement that needs to be on it.
func (r *pageRun) visit() error {
	var f figure
	if r.sample(&f, "visit", 0); !f.valid() {
		return fmt.Errorf("visit to %s: %s", r.page.name, f.fault)
	}
	return nil
}

// figures are one tool's, by page and step.
type figures map[[2]string]figure

// timeSteps times every step on each page.
func (b *bench) timeSteps(ctx context.Context, c contender, pages []benchPage) (figures, error) {
	t, err := c.start(ctx)
	if err != nil {
		return nil, fmt.Errorf("%s: %w", c.name, err)
	}
	defer t.close()
	all := figures{}
	for _, p := range pages {
		fmt.Fprintf(os.Stderr, "%s: %s\n", c.name, p.name)
		r := &pageRun{bench: b, tool: t, page: p}
		for _, step := range stepNames() {
			f := r.repeat(ctx, step)
			all[[2]string{p.name, step}] = f
			// After a fault the tally is unknown, so start the page afresh.
			if !f.valid() && (step == "visit" || r.visit() != nil) {
				break
			}
		}
	}
	return all, ctx.Err()
}

// timeStart times a cold start until the first list of a small page.
func (b *bench) timeStart(ctx context.Context, c contender) (figure, error) {
	var f figure
	for range min(b.rounds, 3) {
		began := time.Now()
		t, err := c.start(ctx)
		if err != nil {
			return f, fmt.Errorf("%s: %w", c.name, err)
		}
		if (&pageRun{bench: b, tool: t, page: stockPage(40)}).visit() != nil {
			f.fault = "failed"
		}
		f.samples = append(f.samples, time.Since(began))
		t.close()
	}
	return f, nil
}

// race gives row the figures, one a contender, for the start and for each step on each page.
func (b *bench) race(ctx context.Context, contenders []contender, pages []benchPage, row func(page, step string, figures []figure)) error {
	starts, byTool := make([]figure, len(contenders)), make([]figures, len(contenders))
	for i, c := range contenders {
		var err error
		if starts[i], err = b.timeStart(ctx, c); err != nil {
			return err
		}
		if byTool[i], err = b.timeSteps(ctx, c, pages); err != nil {
			return err
		}
	}
	row(stockPage(40).name, "start to first list", starts)
	for _, p := range pages {
		for _, step := range stepNames() {
			var cells []figure
			for _, times := range byTool {
				cells = append(cells, times[[2]string{p.name, step}])
			}
			row(p.name, step, cells)
		}
	}
	return nil
}

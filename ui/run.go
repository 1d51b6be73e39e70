// Package ui is the terminal UI: a live list of a page's elements, and keys
// that act on them.
//
// The app only routes. Keys pass through input.go, which keeps them in order
// while a job runs; browser work runs in commands, as jobs (job.go) or as feeds
// for the panes (feed.go); list.go holds the rules that keep a key from hitting
// what the user did not choose; view.go lays the panes out.
package ui

import (
	"context"
	"errors"
	"fmt"
	"time"

	tea "charm.land/bubbletea/v2"

	"dowser/actions"
	"dowser/keymap"
)

// framesPerSecond is the most that Bubble Tea allows. A frame waits for the next
// tick, so this halves the usual delay; the ticker stops while nothing changes.
const framesPerSecond = 120

// Options say what the TUI opens with.
type Options struct {
	Keys *keymap.Map
	// Start launches the browser. It is called once the first frame is on its
	// way, and whoever supplies it closes what it opened.
	Start func(context.Context) (*actions.Executor, error)
	// Open is the first step, or nil to show the browser as it is.
	Open *actions.Step
	// Agent lets an agent join, and shows its calls.
	Agent bool
	// Scripts are what there is to play. Of several, the user chooses one.
	Scripts []Script
	// Pace, if not zero, plays without waiting for keys, this long from step to step.
	Pace time.Duration
}

// Run shows the TUI until the user quits or ctx ends. It returns
// [context.Canceled] for ctrl+c, and restores the terminal in every case.
func Run(ctx context.Context, options Options) error {
	work, stop := context.WithCancel(ctx)
	a := newApp(work, options)
	program := tea.NewProgram(a, tea.WithContext(ctx), tea.WithoutSignalHandler(), tea.WithFPS(framesPerSecond))
	a.post = func(f func()) { program.Send(then(func() tea.Cmd { f(); return nil })) }
	_, err := program.Run()
	stop()
	if a.browser != nil {
		a.browser.close()
	}
	switch {
	case ctx.Err() != nil:
		return ctx.Err()
	case errors.Is(err, tea.ErrInterrupted):
		return context.Canceled
	case err != nil:
		return fmt.Errorf("the terminal UI stopped: %w", err)
	}
	return a.fatal
}

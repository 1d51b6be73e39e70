// Package ui is the terminal UI: a live list of a page's elements, and keys
// that act on them.
//
// The app only routes. Keys wait their turn in input.go; the stack of layers (layer.go)
// decides who gets each; and commands.go has a row for everything that a key can do.
// Browser work runs in Bubble Tea commands, as jobs (job.go) or as loads for the panes (load.go).
package ui

import (
	"context"
	"errors"
	"fmt"
	"os"
	"time"

	tea "charm.land/bubbletea/v2"
	"github.com/charmbracelet/x/term"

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

// Run shows the TUI until the user quits, ctx ends or the terminal goes away. It returns
// [context.Canceled] for ctrl+c and for a lost terminal, and restores the terminal in every case.
func Run(ctx context.Context, options Options) error {
	ctx, hangUp := context.WithCancel(ctx)
	defer hangUp()
	go watchTerminal(ctx, hangUp)
	work, stop := context.WithCancel(ctx)
	a := newApp(work, options)
	program := tea.NewProgram(a, tea.WithContext(ctx), tea.WithoutSignalHandler(), tea.WithFPS(framesPerSecond))
	a.post = func(f func()) { program.Send(callback(f)) }
	_, err := program.Run()
	stop()
	if a.browser != nil {
		a.browser.close()
	}
	switch {
	case ctx.Err() != nil:
		return ctx.Err()
	case errors.Is(err, tea.ErrInterrupted), terminalIsGone():
		return context.Canceled
	case err != nil:
		return fmt.Errorf("the terminal UI stopped: %w", err)
	}
	return a.fatal
}

// watchTerminal calls gone once the terminal is. Only a session's leader is sure
// to get SIGHUP, and Bubble Tea takes the end of its input for a quiet user.
func watchTerminal(ctx context.Context, gone func()) {
	for tick := time.Tick(time.Second); !terminalIsGone(); {
		select {
		case <-tick:
		case <-ctx.Done():
			return
		}
	}
	gone()
}

func terminalIsGone() bool { return !term.IsTerminal(os.Stdout.Fd()) }

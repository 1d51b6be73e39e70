// Package cli is dowser's command line: commands, flags and exit codes. It owns
// the browser and the playground, and closes them however a command ends.
package cli

import (
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"runtime/debug"
	"strings"
	"time"

	"github.com/spf13/cobra"

	"dowser/actions"
	"dowser/session/page"
)

// The exit codes.
const (
	exitOK          = 0
	exitStepFailed  = 1
	exitSetUp       = 2
	exitInterrupted = 130
)

// errStepFailed ends a command that has already shown which step failed, and why.
var errStepFailed = errors.New("a step failed")

// grace is how long an interrupted command may take to end by itself. One that
// is blocked on a pipe never would.
const grace = 2 * time.Second

// Run runs a command line and returns its exit code. Cancelling ctx interrupts it.
func Run(ctx context.Context, args []string) int {
	app := &app{}
	root := rootCommand(app)
	root.SetArgs(args)
	return supervise(ctx, app, root, os.Stderr)
}

func supervise(ctx context.Context, app *app, root *cobra.Command, stderr io.Writer) int {
	done := make(chan error, 1)
	go func() {
		defer func() {
			if cause := recover(); cause != nil {
				done <- fmt.Errorf("a bug in dowser: %v\n\n%s", cause, debug.Stack())
			}
		}()
		done <- root.ExecuteContext(ctx)
	}()
	var err error
	select {
	case err = <-done:
	case <-ctx.Done():
		select {
		case err = <-done:
		case <-time.After(grace):
		}
	}
	err = errors.Join(err, app.close())
	switch {
	case ctx.Err() != nil, errors.Is(err, context.Canceled):
		return exitInterrupted
	case err == nil:
		return exitOK
	case errors.Is(err, errStepFailed):
		return exitStepFailed
	}
	complain(stderr, err)
	return exitSetUp
}

// complain prints an error. A script's faults start with their place, which editors can jump to.
func complain(stderr io.Writer, err error) {
	prefix := "dowser: "
	if _, inScript := errors.AsType[*actions.SyntaxError](err); inScript {
		prefix = ""
	}
	for line := range strings.SplitSeq(prefix+err.Error(), "\n") {
		_, _ = fmt.Fprintln(stderr, page.Defuse(line))
	}
}

func rootCommand(app *app) *cobra.Command {
	root := &cobra.Command{
		Use:   "dowser [URL]",
		Short: "Drive a live Chromium page by numbered elements",
		Long: "dowser lists what can be acted on in a live Chromium page. A keystroke clicks, hovers,\n" +
			"hovers and clicks, or drags, and the list shows the new page and what changed.",
		Version:       actions.Version(),
		SilenceErrors: true,
		SilenceUsage:  true,
	}
	root.SetFlagErrorFunc(usageError)
	addTUI(root, app)
	root.AddCommand(playCommand(app), runCommand(app), exportCommand(app), reportCommand(), mcpCommand(app), stepsTopic())
	return root
}

func usageError(cmd *cobra.Command, err error) error {
	return fmt.Errorf("%w\nRun '%s --help' for usage", err, cmd.CommandPath())
}

// arguments checks how many a command is given.
func arguments(least, most int, complaint string) cobra.PositionalArgs {
	return func(cmd *cobra.Command, args []string) error {
		if len(args) < least || len(args) > most {
			return usageError(cmd, errors.New(complaint))
		}
		return nil
	}
}

package cli

import (
	"context"
	"fmt"
	"os"
	"strings"

	"github.com/spf13/cobra"

	"dowser/actions"
	"dowser/actions/record"
	"dowser/actions/secret"
	"dowser/ui/line"
)

func runCommand(app *app) *cobra.Command {
	runner := &line.Runner{}
	var recording string
	cmd := &cobra.Command{
		Use:   "run FILE",
		Short: "Run a script without the TUI",
		Long: "Run a script, one step a line. A file is checked whole before anything runs.\n" +
			"With - for FILE, each step on stdin is answered before the next is read.\n" +
			"'dowser help steps' lists the steps.",
		Example: "  dowser run checkout.dowser --base-url localhost:3000\n" +
			"  echo 'visit playground:/shop' | dowser run --json -",
		Args: arguments(1, 1, "run takes one script file, or - for stdin"),
		RunE: func(cmd *cobra.Command, args []string) error { return runScript(cmd, app, runner, args[0], recording) },
	}
	flags := cmd.Flags()
	flags.BoolVar(&runner.JSON, "json", false, "print a line of JSON for each step")
	flags.BoolVarP(&runner.KeepGoing, "keep-going", "k", false, "go on after a step fails")
	flags.BoolVarP(&runner.Quiet, "quiet", "q", false, "print the list of elements only for a list step")
	flags.StringVar(&recording, "record", "", "write the steps to `FILE`, with selectors in place of numbers")
	cmd.MarkFlagsMutuallyExclusive("json", "quiet")
	app.browserFlags(cmd)
	return cmd
}

func runScript(cmd *cobra.Command, app *app, runner *line.Runner, file, recording string) (err error) {
	if isScript(recording, file) {
		return fmt.Errorf("--record %s would overwrite the script that is being run; record to another file", recording)
	}
	// Stdin needs no head start: it waits in its pipe while the browser comes up.
	run := func(ctx context.Context) error { return runner.Converse(ctx, cmd.InOrStdin()) }
	if file != "-" {
		steps, err := actions.ParseFile(file)
		if err != nil {
			return err
		}
		if len(steps) == 0 {
			return fmt.Errorf("%s has no steps", file) // as a smoke test, it would pass for ever
		}
		runner.File, run = file, func(ctx context.Context) error { return runner.Run(ctx, steps) }
	}
	x, err := app.start(cmd.Context())
	if err != nil {
		return err
	}
	if recording != "" {
		done, recordErr := record.ToFile(x, recording)
		if recordErr != nil {
			return recordErr
		}
		defer func() {
			if recordErr := done(); recordErr != nil {
				err = recordErr
			}
		}()
	}
	runner.Actor, runner.Out = x.User(), cmd.OutOrStdout()
	if err := run(cmd.Context()); err != nil {
		return err
	}
	if failures := runner.Failures(); failures != "" {
		_, _ = fmt.Fprintln(cmd.ErrOrStderr(), "dowser: "+failures)
		return errStepFailed
	}
	return nil
}

func isScript(path, file string) bool {
	script, scriptErr := os.Stat(file)
	if file == "-" {
		script, scriptErr = os.Stdin.Stat()
	}
	other, err := os.Stat(path)
	return scriptErr == nil && err == nil && other.Mode().IsRegular() && os.SameFile(script, other)
}

// stepsTopic is a page of help: a command that runs nothing.
func stepsTopic() *cobra.Command {
	lines := []string{
		"One step a line. T is an element's number in the last list, or a selector: CSS, XPath,",
		"or the syntax of Playwright or SeleniumBase. $NAME is a secret, read from " + secret.Prefix + "NAME.",
		"",
	}
	for _, verb := range actions.Verbs() {
		lines = append(lines, "  "+strings.Join(verb.Usage(), "\n  "), "        "+verb.Summary)
	}
	long := strings.Join(lines, "\n")
	return &cobra.Command{Use: "steps", Short: "The steps and agent tools of scripts and of the : prompt", Long: long}
}

package cli

import (
	"errors"
	"fmt"
	"io"
	"os"
	"strings"

	"github.com/spf13/cobra"

	"dowser/actions"
	"dowser/actions/export"
	"dowser/actions/journal"
)

func exportCommand(app *app) *cobra.Command {
	var framework string
	frameworks := strings.Join(export.Frameworks(), "|")
	cmd := &cobra.Command{
		Use:   "export --to " + frameworks + " [FILE]",
		Short: "Print a script as a Playwright, rod or SeleniumBase test",
		Long: "Print a script as a Playwright test (TypeScript), a rod program (Go) or a SeleniumBase test (Python).\n" +
			"FILE is a script, - for stdin, a journal or a run's name. Without it, the last run of the TUI is exported.",
		Example: "  dowser export --to playwright checkout.dowser > checkout.spec.ts",
		Args:    cobra.MaximumNArgs(1),
		RunE: func(cmd *cobra.Command, args []string) error {
			if framework == "" {
				return usageError(cmd, errors.New("say what to write with --to "+frameworks))
			}
			chosen := app.options.Width != 0
			name, steps, err := app.stepsToExport(strings.Join(args, ""), cmd.InOrStdin())
			if err != nil {
				return err
			}
			source, err := export.Test(framework, steps, export.Options{
				Name: name, BaseURL: app.config.BaseURL, State: app.options.State,
				Width: app.options.Width, Height: app.options.Height, KeepViewport: chosen,
			})
			if err == nil {
				_, err = io.WriteString(cmd.OutOrStdout(), source)
			}
			return err
		},
	}
	flags := cmd.Flags()
	flags.StringVar(&framework, "to", "", "the `TOOL` to write for: "+frameworks)
	flags.Var(value{"URL", app.setBaseURL}, "base-url", "run on this origin in place of the first one visited")
	flags.StringVar(&app.options.State, "state", "", "start the test with the cookies and storage in `FILE`")
	flags.Var(value{"WxH", app.setViewport}, "viewport", "size of the page in pixels at the start (default 1280x720)")
	_ = cmd.RegisterFlagCompletionFunc("to", cobra.FixedCompletions(export.Frameworks(), cobra.ShellCompDirectiveNoFileComp)) // the flag exists
	return cmd
}

// stepsToExport reads a script, or the script of a run, whose viewport then is the default.
func (a *app) stepsToExport(file string, stdin io.Reader) (name string, steps []actions.Step, err error) {
	if file == "-" {
		steps, err = actions.ParseScript("stdin", stdin)
		return "stdin", steps, err
	}
	path, err := journal.Find(journal.Dir(), file)
	if err != nil {
		return "", nil, err
	}
	// A pipe can be read only once, so it is never tried as a journal.
	var run *journal.Run
	if info, statErr := os.Stat(path); statErr == nil && info.Mode().IsRegular() {
		if run, err = journal.Read(path); err != nil && !errors.Is(err, journal.ErrNotJournal) {
			return "", nil, err
		}
	}
	if run == nil {
		steps, err = actions.ParseFile(path)
		return path, steps, err
	}
	if a.options.Width == 0 && run.Viewport != "" {
		if err := a.setViewport(run.Viewport); err != nil {
			return "", nil, fmt.Errorf("%s has a damaged viewport; give --viewport", path)
		}
	}
	name = fmt.Sprintf("run %s", run.Name)
	steps, err = actions.ParseScript(name, strings.NewReader(run.Script()))
	return name, steps, err
}

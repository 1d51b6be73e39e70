package cli

import (
	"fmt"
	"io"
	"path/filepath"

	"github.com/spf13/cobra"

	"dowser/actions/journal"
	"dowser/actions/report"
)

func reportCommand() *cobra.Command {
	var output, format string
	var list bool
	cmd := &cobra.Command{
		Use:   "report [RUN]",
		Short: "Write a run of the TUI as an HTML or Markdown report",
		Long: "Write a run's notes, repro steps, screenshots, errors and script as one HTML file, or as Markdown\n" +
			"with its screenshots beside it, and print the file's name. No file is ever replaced.\n" +
			"RUN is a name from --list, or a journal's path. Without it, the last run is reported.",
		Example: "  dowser report\n  dowser report -o bug.md\n  dowser report --format markdown -o - | pbcopy",
		Args:    cobra.MaximumNArgs(1),
		RunE: func(cmd *cobra.Command, args []string) error {
			if list {
				return listRuns(cmd.OutOrStdout())
			}
			return writeReport(cmd.OutOrStdout(), append(args, "")[0], output, format)
		},
	}
	flags := cmd.Flags()
	flags.StringVarP(&output, "output", "o", "", "write to `FILE`, or to stdout for - (default: report-RUN.html)")
	flags.StringVar(&format, "format", "", "`html` or markdown (default: by the file's ending)")
	flags.BoolVar(&list, "list", false, "list the runs, the last one first")
	_ = cmd.RegisterFlagCompletionFunc("format", cobra.FixedCompletions([]string{"html", "markdown"}, cobra.ShellCompDirectiveNoFileComp)) // the flag exists
	return cmd
}

func writeReport(stdout io.Writer, name, output, formatName string) error {
	format, err := report.FormatOf(output)
	if formatName != "" {
		format, err = report.ParseFormat(formatName)
	}
	if err != nil {
		return err
	}
	path, err := journal.Find(journal.Dir(), name)
	if err != nil {
		return err
	}
	run, err := journal.Read(path)
	if err != nil {
		return err
	}
	if output == "-" {
		return report.Write(stdout, run, format)
	}
	if output, err = report.SaveRun(run, output, format); err == nil {
		_, err = fmt.Fprintln(stdout, output)
	}
	return err
}

func listRuns(stdout io.Writer) error {
	files, err := journal.List(journal.Dir())
	if err != nil {
		return err
	}
	for _, file := range files {
		run, err := journal.Read(filepath.Join(journal.Dir(), file.Name()))
		line := fmt.Sprint(err)
		if err == nil {
			line = run.Name + "  " + report.Headline(run)
		}
		if _, err := fmt.Fprintln(stdout, line); err != nil {
			return err
		}
	}
	return nil
}

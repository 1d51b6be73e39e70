package cli

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/charmbracelet/x/term"
	"github.com/spf13/cobra"

	"dowser/actions"
	"dowser/session/playground"
	"dowser/ui"
)

func playCommand(app *app) *cobra.Command {
	cmd := &cobra.Command{
		Use:   "play [FILE|LESSON]",
		Short: "Step through a script or a lesson in the TUI",
		Long: "Step through a script in the TUI, a key a step, with its comments as captions.\n" +
			"With no file, choose among the built-in lessons:\n\n" + lessonList(),
		Example: "  dowser play failures\n  dowser play checkout.dowser --pace 2s --headed",
		Args:    arguments(0, 1, "play takes one script file or lesson"),
	}
	s := newScreen(cmd, app)
	cmd.Flags().Var(limit(&s.Pace), "pace", "play without waiting for keys, and pause this long between steps")
	cmd.RunE = func(cmd *cobra.Command, args []string) (err error) {
		if len(args) == 0 && !term.IsTerminal(os.Stdout.Fd()) {
			_, err = fmt.Fprint(cmd.OutOrStdout(), lessonList())
			return err
		}
		if s.Scripts, err = scriptsToPlay(args); err != nil {
			return err
		}
		return s.open(cmd.Context())
	}
	return cmd
}

func lessonList() string {
	var list strings.Builder
	for _, lesson := range playground.Lessons() {
		fmt.Fprintf(&list, "  %-10s %s\n", lesson.Name, lesson.Title)
	}
	return list.String()
}

// scriptsToPlay reads the named file, or else the lesson of that name; with no name, all the lessons.
func scriptsToPlay(args []string) ([]ui.Script, error) {
	var lessons []ui.Script
	for _, lesson := range playground.Lessons() {
		steps, err := actions.ParseScript(lesson.Name, strings.NewReader(lesson.Script))
		if err != nil {
			return nil, err
		}
		lessons = append(lessons, ui.Script{Name: lesson.Name, Title: lesson.Title, Steps: steps, Lesson: true})
	}
	if len(args) == 0 {
		return lessons, nil
	}
	name := args[0]
	steps, err := actions.ParseFile(name)
	if _, unreadable := errors.AsType[*fs.PathError](err); unreadable {
		if i := slices.IndexFunc(lessons, func(s ui.Script) bool { return strings.EqualFold(s.Name, name) }); i >= 0 {
			return lessons[i : i+1], nil
		}
		return nil, fmt.Errorf("%w\nThe lessons are:\n%s", err, strings.TrimRight(lessonList(), "\n"))
	}
	if err == nil && len(steps) == 0 {
		err = fmt.Errorf("%s has no steps", name)
	}
	return []ui.Script{{Name: name, Title: filepath.Base(name), Steps: steps}}, err
}

package cli

import (
	"context"
	"errors"
	"io/fs"
	"os"
	"path/filepath"

	"github.com/adrg/xdg"
	"github.com/charmbracelet/x/term"
	"github.com/spf13/cobra"

	"dowser/actions"
	"dowser/keymap"
	"dowser/ui"
)

// screen holds the flags of a command that opens the TUI.
type screen struct {
	app    *app
	config string
	ui.Options
}

func newScreen(cmd *cobra.Command, app *app) *screen {
	s := &screen{app: app}
	cmd.Flags().StringVar(&s.config, "config", "", "read key bindings from `FILE` (default: dowser/config.yaml in your config folder)")
	app.browserFlags(cmd)
	return s
}

// addTUI makes the root command open the TUI.
func addTUI(root *cobra.Command, app *app) {
	s := newScreen(root, app)
	root.Flags().BoolVar(&s.Agent, "agent", false, "let an agent join with 'dowser mcp --join', and watch it")
	app.agentFlags(root)
	root.Args = arguments(0, 1, "give one URL, or a command such as run")
	root.RunE = func(cmd *cobra.Command, args []string) error {
		if len(args) == 0 && app.options.Attach == "" {
			args = []string{"playground:/"}
		}
		if len(args) == 1 {
			if _, err := actions.FullURL(args[0]); err != nil {
				return usageError(cmd, err)
			}
			s.Open = new(actions.VisitStep(args[0]))
		}
		if s.Agent {
			if err := app.hostAgent(); err != nil {
				return err
			}
		}
		return s.open(cmd.Context())
	}
}

func (s *screen) open(ctx context.Context) (err error) {
	if s.Keys, err = s.keys(); err != nil {
		return err
	}
	if !term.IsTerminal(os.Stdout.Fd()) {
		return errors.New("the TUI needs a terminal; without one, use 'dowser run FILE' or 'dowser run -'")
	}
	s.Start = s.app.start
	return ui.Run(ctx, s.Options)
}

func (s *screen) keys() (*keymap.Map, error) {
	if s.config != "" {
		return ui.LoadKeys(s.config)
	}
	keys, err := ui.LoadKeys(filepath.Join(xdg.ConfigHome, "dowser", "config.yaml"))
	if errors.Is(err, fs.ErrNotExist) {
		return ui.DefaultKeys(), nil
	}
	return keys, err
}

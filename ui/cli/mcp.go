package cli

import (
	"errors"
	"os"

	"github.com/spf13/cobra"

	"dowser/ui/mcpserver"
)

func mcpCommand(app *app) *cobra.Command {
	var join bool
	cmd := &cobra.Command{
		Use:   "mcp",
		Short: "Serve the agent tools over MCP on stdio",
		Long: "Serve the agent tools over MCP on stdio. The agent cannot open file: or browser-internal\n" +
			"URLs, use your secrets, or write outside the working folder; downloads go to " + agentDownloads + ".",
		Args:              cobra.NoArgs,
		ValidArgsFunction: cobra.NoFileCompletions,
		RunE: func(cmd *cobra.Command, _ []string) error {
			folder, err := os.Getwd()
			if err != nil {
				return err
			}
			if join && cmd.Flags().NFlag() > 1 {
				return usageError(cmd, errors.New("--join takes no other flag; give those to dowser --agent, which owns the browser"))
			}
			if join {
				return mcpserver.Join(cmd.Context(), folder, os.Stdin, os.Stdout)
			}
			if err := app.hostAgent(); err != nil {
				return err
			}
			x, err := app.start(cmd.Context())
			if err != nil {
				return err
			}
			return mcpserver.Serve(cmd.Context(), x.Agent(folder), os.Stdin, os.Stdout)
		},
	}
	cmd.Flags().BoolVar(&join, "join", false, "use the browser of a running dowser --agent, where you can watch and pause the agent")
	app.browserFlags(cmd)
	app.agentFlags(cmd)
	return cmd
}

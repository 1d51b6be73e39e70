package cli

import "github.com/spf13/cobra"

func addCommands(root *cobra.Command, app *app) {
	addTUI(root, app)
	root.AddCommand(playCommand(app))
	root.AddCommand(runCommand(app))

	root.AddCommand(exportCommand(app), reportCommand())

	root.AddCommand(mcpCommand(app))

	root.AddCommand(stepsTopic())
}

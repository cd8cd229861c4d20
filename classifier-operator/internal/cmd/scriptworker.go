package cmd

import (
	"github.com/spf13/cobra"

	"flotilla.dev/classifier-operator/internal/script"
)

// ScriptWorker returns the command that the other commands run scripts in.
func ScriptWorker() *cobra.Command {
	return &cobra.Command{
		Use:    script.WorkerCommand,
		Hidden: true,
		Args:   cobra.NoArgs,
		RunE:   func(cmd *cobra.Command, _ []string) error { return script.Serve(cmd.InOrStdin(), cmd.OutOrStdout()) },
	}
}

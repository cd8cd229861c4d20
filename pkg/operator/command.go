// Package operator turns an operator's controllers into a command: the shared
// flags, the start-up checks and a controller-runtime manager.
package operator

import (
	"context"
	"fmt"
	"os"
	"runtime/debug"

	"github.com/spf13/cobra"
	"k8s.io/apimachinery/pkg/runtime"
	ctrl "sigs.k8s.io/controller-runtime"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"flotilla.dev/pkg/cli"
	"flotilla.dev/pkg/logging"
)

// Config is what differs between the long-running commands.
type Config struct {
	// Summary is the command's line in --help.
	Summary string
	// Concurrency is the default number of workers per controller.
	Concurrency int
	// Thrifty collects garbage twice as often as Go would, unless GOGC is set.
	// It is for a command whose memory grows with the fleet, and that mostly waits.
	Thrifty bool
	// Schemes registers the types that are not built into Kubernetes.
	Schemes runtime.SchemeBuilder
	// Requires lists the custom resources without which the command cannot work.
	Requires []client.Object
	// Configure, if set, checks the command's own flags and adjusts the
	// manager's options. It runs before the cluster is contacted.
	Configure func(*ctrl.Options) error
	// Setup adds the controllers.
	Setup func(context.Context, ctrl.Manager) error
}

// ManagerCommand returns the manager command, of which one replica works at a
// time. Callers add their own flags to it.
func ManagerCommand(config Config) *cobra.Command {
	var f flags
	cmd := newCommand("manager", config, &f)
	f.addElectionFlags(cmd.Flags())
	return cmd
}

// AgentCommand returns the agent command, of which every replica works.
// Callers add their own flags to it.
func AgentCommand(config Config) *cobra.Command {
	return newCommand("agent", config, &flags{})
}

func newCommand(name string, config Config, f *flags) *cobra.Command {
	cmd := &cobra.Command{
		Use:   name,
		Short: config.Summary,
		Args:  cobra.NoArgs,
		RunE: func(cmd *cobra.Command, _ []string) error {
			logger, err := f.logging.New(cmd.ErrOrStderr())
			if err != nil {
				return err
			}
			logging.SetDefault(logger)
			if config.Thrifty && os.Getenv("GOGC") == "" {
				debug.SetGCPercent(50)
			}
			mgr, err := newManager(cmd.Root().Name(), config, f)
			if err != nil {
				return err
			}
			if err := config.Setup(cmd.Context(), mgr); err != nil {
				return fmt.Errorf("cannot start: %w", err)
			}
			logger.Info("Starting", "command", cmd.CommandPath(), "version", cli.Version())
			return mgr.Start(cmd.Context())
		},
	}
	f.addFlags(cmd.Flags(), config.Concurrency)
	return cmd
}

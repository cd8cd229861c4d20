// Package cli is the root command that every Flotilla binary shares.
package cli

import (
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"runtime"
	"strings"

	"github.com/spf13/cobra"
	"sigs.k8s.io/controller-runtime/pkg/manager/signals"
)

// version is set by the linker.
var version = "devel"

// Version returns the release that this binary was built from.
func Version() string { return version }

// ExitError ends a command that has already printed its result with this status.
type ExitError int

func (e ExitError) Error() string { return fmt.Sprintf("exit status %d", int(e)) }

// Main runs the binary called name and exits. The commands' context ends on
// SIGINT or SIGTERM; a second signal ends the process at once.
func Main(name, summary string, commands ...*cobra.Command) {
	os.Exit(run(signals.SetupSignalHandler(), newRoot(name, summary, commands...), os.Stderr))
}

func newRoot(name, summary string, commands ...*cobra.Command) *cobra.Command {
	root := &cobra.Command{Use: name, Short: summary, SilenceUsage: true, SilenceErrors: true}
	root.SetFlagErrorFunc(func(cmd *cobra.Command, err error) error {
		return fmt.Errorf("%w (see '%s --help')", err, cmd.CommandPath())
	})
	root.AddCommand(commands...)
	root.AddCommand(&cobra.Command{
		Use:   "version",
		Short: "Print the version",
		Args:  cobra.NoArgs,
		RunE: func(cmd *cobra.Command, _ []string) error {
			_, err := fmt.Fprintf(cmd.OutOrStdout(), "%s %s (%s %s/%s)\n",
				name, version, runtime.Version(), runtime.GOOS, runtime.GOARCH)
			return err
		},
	})
	return root
}

// run executes root, reports a failure in one line and returns the exit status.
func run(ctx context.Context, root *cobra.Command, stderr io.Writer) int {
	err := root.ExecuteContext(ctx)
	if err == nil {
		return 0
	}
	if status, ok := errors.AsType[ExitError](err); ok {
		return int(status)
	}
	_, _ = fmt.Fprintf(stderr, "%s: %s\n", root.Name(), strings.Join(strings.Fields(err.Error()), " "))
	return 1
}

// Package cmd holds the subcommands of dns-monitor.
package cmd

import (
	"os"
	"runtime/debug"

	"github.com/spf13/cobra"
	"k8s.io/apimachinery/pkg/runtime"
	ctrl "sigs.k8s.io/controller-runtime"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"flotilla.dev/dns-monitor/api/v1alpha1"
	"flotilla.dev/dns-monitor/controllers"
	"flotilla.dev/pkg/operator"
)

// gcPercent is half of Go's default. The manager decodes every change to every
// pod and keeps almost nothing, so its heap is small and cheap to collect.
const gcPercent = 50

var (
	schemes = runtime.NewSchemeBuilder(v1alpha1.AddToScheme)
	kinds   = []client.Object{&v1alpha1.SNIProxy{}, &v1alpha1.SNIRoute{}}
)

// Manager returns the manager command.
func Manager() *cobra.Command {
	return operator.ManagerCommand(operator.Config{
		Summary:     "Discover routes from pods, and look up their addresses",
		Concurrency: 8,
		Schemes:     schemes,
		Requires:    kinds,
		Setup:       controllers.Setup,
		Configure: func(options *ctrl.Options) error {
			if os.Getenv("GOGC") == "" {
				debug.SetGCPercent(gcPercent)
			}
			controllers.TrimCache(&options.Cache)
			return nil
		},
	})
}

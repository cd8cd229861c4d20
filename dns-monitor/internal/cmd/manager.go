// Package cmd holds the subcommands of dns-monitor.
package cmd

import (
	"github.com/spf13/cobra"
	"k8s.io/apimachinery/pkg/runtime"
	ctrl "sigs.k8s.io/controller-runtime"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"flotilla.dev/dns-monitor/api/v1alpha1"
	"flotilla.dev/dns-monitor/controllers"
	"flotilla.dev/pkg/operator"
)

var (
	schemes = runtime.NewSchemeBuilder(v1alpha1.AddToScheme)
	kinds   = []client.Object{&v1alpha1.SNIProxy{}, &v1alpha1.SNIRoute{}}
)

// Manager returns the manager command.
func Manager() *cobra.Command {
	return operator.ManagerCommand(operator.Config{
		Summary:     "Discover routes from pods, and look up their addresses",
		Concurrency: 8,
		Thrifty:     true,
		Schemes:     schemes,
		Requires:    kinds,
		Setup:       controllers.Setup,
		Configure: func(options *ctrl.Options) error {
			controllers.TrimCache(&options.Cache)
			return nil
		},
	})
}

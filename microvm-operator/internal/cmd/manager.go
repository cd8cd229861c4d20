// Package cmd holds microvm-operator's subcommands.
package cmd

import (
	"context"
	"fmt"
	"strings"

	"github.com/spf13/cobra"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/apimachinery/pkg/util/validation"
	clusterv1 "sigs.k8s.io/cluster-api/api/core/v1beta2"
	ctrl "sigs.k8s.io/controller-runtime"
	"sigs.k8s.io/controller-runtime/pkg/client"

	infrav1 "flotilla.dev/microvm-operator/api/v1alpha1"
	"flotilla.dev/microvm-operator/controllers"
	"flotilla.dev/microvm-operator/internal/flintlock"
	"flotilla.dev/pkg/operator"
	"flotilla.dev/pkg/remote"
)

type manager struct {
	namespace      string
	watchFilter    string
	allowPlaintext bool
}

// Manager returns the command that runs the controllers.
func Manager() *cobra.Command {
	var m manager
	cmd := operator.ManagerCommand(operator.Config{
		Summary:     "Create and delete the microVMs of Cluster API's machines",
		Concurrency: 16,
		Schemes:     runtime.NewSchemeBuilder(infrav1.AddToScheme, clusterv1.AddToScheme),
		Requires: []client.Object{
			&infrav1.MicrovmCluster{}, &infrav1.MicrovmMachine{}, &infrav1.MicrovmMachineTemplate{},
			&clusterv1.Cluster{}, &clusterv1.Machine{},
		},
		Configure: m.configure,
		Setup:     m.setup,
	})
	flags := cmd.Flags()
	flags.StringVar(&m.namespace, "namespace", "", "Serve only this namespace (default: all)")
	flags.StringVar(&m.watchFilter, "watch-filter", "", "Serve only objects whose label cluster.x-k8s.io/watch-filter has this value")
	flags.BoolVar(&m.allowPlaintext, "allow-plaintext-hosts", false,
		"Call hosts beyond loopback without TLS, although bootstrap data holds the cluster's CA keys")
	return cmd
}

func (m *manager) configure(options *ctrl.Options) error {
	if problems := validation.IsValidLabelValue(m.watchFilter); problems != nil {
		return fmt.Errorf("--watch-filter: %s", strings.Join(problems, "; "))
	}
	if m.watchFilter != "" {
		operator.SeparateLease(options, "watch-filter="+m.watchFilter)
	}
	options.Cache.ByObject = controllers.CacheOptions()
	return operator.ServeNamespace(options, m.namespace)
}

func (m *manager) setup(ctx context.Context, mgr ctrl.Manager) error {
	return controllers.Setup(ctx, mgr, controllers.Options{
		WatchFilter:  m.watchFilter,
		Flintlock:    flintlock.NewFactory(m.allowPlaintext),
		RemoteConfig: remote.FromSecrets(mgr.GetAPIReader()),
	})
}

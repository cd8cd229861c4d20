// Package cmd holds storage-operator's subcommands.
package cmd

import (
	"cmp"
	"context"
	"errors"
	"os"
	"time"

	"github.com/spf13/cobra"
	"k8s.io/apimachinery/pkg/runtime"
	ctrl "sigs.k8s.io/controller-runtime"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"flotilla.dev/pkg/operator"
	"flotilla.dev/storage-operator/api/v1alpha1"
	"flotilla.dev/storage-operator/controllers"
)

const concurrency = 16

// Manager returns the manager command.
func Manager() *cobra.Command {
	var options controllers.Options
	cmd := operator.ManagerCommand(operator.Config{
		Summary:     "Provision and reclaim the cluster's volumes",
		Concurrency: concurrency,
		Schemes:     runtime.NewSchemeBuilder(v1alpha1.AddToScheme),
		Requires:    []client.Object{&v1alpha1.StorageProvisioner{}, &v1alpha1.Cache{}, &v1alpha1.NodeVolume{}},
		Configure: func(manager *ctrl.Options) error {
			if options.NodeLostAfter <= 0 {
				return errors.New("--node-lost-after must be positive")
			}
			manager.Cache.ByObject = controllers.CacheOptions(options)
			return operator.CheckNamespace("--manager-namespace", options.Namespace)
		},
		Setup: func(ctx context.Context, mgr ctrl.Manager) error { return controllers.Setup(ctx, mgr, options) },
	})
	addNamespaceFlag(cmd, &options.Namespace)
	cmd.Flags().DurationVar(&options.NodeLostAfter, "node-lost-after", 5*time.Minute,
		"How long a Node must be absent before its released volumes are dropped without cleanup")
	return cmd
}

func addNamespaceFlag(cmd *cobra.Command, namespace *string) {
	cmd.Flags().StringVar(namespace, "manager-namespace", cmp.Or(os.Getenv("MANAGER_NAMESPACE"), "flotilla-storage"),
		"Namespace of the StorageProvisioners, their Secrets and their pods ($MANAGER_NAMESPACE)")
}

package cmd

import (
	"context"
	"fmt"
	"os"
	"path/filepath"
	"slices"

	"github.com/spf13/cobra"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/apimachinery/pkg/util/validation"
	ctrl "sigs.k8s.io/controller-runtime"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"flotilla.dev/pkg/operator"
	"flotilla.dev/storage-operator/api/v1alpha1"
	"flotilla.dev/storage-operator/internal/agent"
)

// Agent returns the agent command.
func Agent() *cobra.Command {
	var options agent.Options
	cmd := operator.AgentCommand(operator.Config{
		Summary:     "Make, commit and remove the volumes of one node",
		Concurrency: concurrency,
		Schemes:     runtime.NewSchemeBuilder(v1alpha1.AddToScheme),
		Requires:    []client.Object{&v1alpha1.Cache{}, &v1alpha1.NodeVolume{}},
		Configure: func(manager *ctrl.Options) error {
			if len(validation.IsDNS1123Subdomain(options.NodeName)) > 0 {
				return fmt.Errorf("--node-name must be the name of this machine's Node, not %q", options.NodeName)
			}
			for i, root := range options.Roots {
				if options.Roots[i] = filepath.Clean(root); !filepath.IsAbs(root) || options.Roots[i] == "/" {
					return fmt.Errorf("--root must be an absolute path other than /, not %q", root)
				}
			}
			options.Roots = slices.Compact(slices.Sorted(slices.Values(options.Roots)))
			manager.Cache.ByObject = agent.CacheOptions(options)
			return operator.CheckNamespace("--manager-namespace", options.Namespace)
		},
		Setup: func(ctx context.Context, mgr ctrl.Manager) error { return agent.Setup(ctx, mgr, options) },
	})
	addNamespaceFlag(cmd, &options.Namespace)
	cmd.Flags().StringVar(&options.NodeName, "node-name", os.Getenv("NODE_NAME"), "The Node whose volumes to serve ($NODE_NAME)")
	cmd.Flags().StringArrayVar(&options.Roots, "root", []string{v1alpha1.DefaultRoot}, "Directory in and below which the agent may work; repeatable")
	return cmd
}

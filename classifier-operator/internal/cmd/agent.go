package cmd

import (
	"fmt"
	"strings"

	"github.com/spf13/cobra"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/fields"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/client-go/rest"
	"k8s.io/client-go/tools/clientcmd"
	ctrl "sigs.k8s.io/controller-runtime"
	"sigs.k8s.io/controller-runtime/pkg/cache"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"flotilla.dev/classifier-operator/api/v1alpha1"
	"flotilla.dev/classifier-operator/controllers"
	"flotilla.dev/pkg/operator"
)

// Agent returns the command that the operator runs in each managed cluster.
func Agent() *cobra.Command {
	var report, target string
	reconciler := &controllers.AgentReconciler{}
	cmd := operator.AgentCommand(operator.Config{
		Summary:     "Evaluate one cluster and report to the management cluster that --kubeconfig names",
		Concurrency: 1,
		Thrifty:     true,
		Schemes:     runtime.NewSchemeBuilder(v1alpha1.AddToScheme),
		Requires:    []client.Object{&v1alpha1.Classifier{}, &v1alpha1.ClassifierReport{}},
		Configure: func(options *ctrl.Options) (err error) {
			key := &reconciler.Report
			if key.Namespace, key.Name, _ = strings.Cut(report, "/"); key.Namespace == "" || key.Name == "" {
				return fmt.Errorf("--report must be NAMESPACE/NAME, not %q", report)
			}
			// RBAC allows a list by name only through a field selector.
			options.Cache.ByObject = map[client.Object]cache.ByObject{&v1alpha1.ClassifierReport{}: {
				Namespaces: map[string]cache.Config{key.Namespace: {FieldSelector: fields.OneTermEqualSelector(metav1.ObjectNameField, key.Name)}},
			}}
			reconciler.Cluster, err = targetConfig(target)
			return err
		},
		Setup: reconciler.SetupWithManager,
	})
	cmd.Flags().StringVar(&report, "report", "", "The cluster's ClassifierReport, as NAMESPACE/NAME")
	cmd.Flags().StringVar(&target, "target-kubeconfig", "", "Kubeconfig of the cluster to evaluate (default: the pod's service account)")
	return cmd
}

// targetConfig loads a kubeconfig of the caller's own, which unlike one from a
// Secret may use files and plugins.
func targetConfig(path string) (config *rest.Config, err error) {
	if path == "" {
		config, err = rest.InClusterConfig()
	} else {
		config, err = clientcmd.BuildConfigFromFlags("", path)
	}
	if err != nil {
		return nil, fmt.Errorf("--target-kubeconfig: %w", err)
	}
	config.QPS = -1
	return config, nil
}

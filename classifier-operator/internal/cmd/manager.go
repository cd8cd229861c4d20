// Package cmd holds the subcommands of classifier-operator.
package cmd

import (
	"fmt"
	"net/url"
	"strings"

	"github.com/spf13/cobra"
	"k8s.io/apimachinery/pkg/runtime"
	ctrl "sigs.k8s.io/controller-runtime"
	"sigs.k8s.io/controller-runtime/pkg/cache"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"flotilla.dev/classifier-operator/api/v1alpha1"
	"flotilla.dev/classifier-operator/controllers"
	"flotilla.dev/classifier-operator/internal/fleet"
	"flotilla.dev/pkg/operator"
)

// Manager returns the command that runs the controllers.
func Manager() *cobra.Command {
	shared := &controllers.Fleet{}
	cmd := operator.ManagerCommand(operator.Config{
		Summary:     "Label clusters by what runs in them",
		Concurrency: 8,
		Thrifty:     true,
		Schemes:     runtime.NewSchemeBuilder(v1alpha1.AddToScheme),
		Requires:    []client.Object{&v1alpha1.Classifier{}, &v1alpha1.ClassifierReport{}},
		Configure: func(options *ctrl.Options) error {
			options.Cache.ByObject = map[client.Object]cache.ByObject{fleet.NewSecret(): {Transform: operator.Transform(fleet.TrimSecret)}}
			return checkAgentFlags(shared)
		},
		Setup: shared.SetupWithManager,
	})
	flags := cmd.Flags()
	flags.Var(&shared.Mode, "report-mode",
		"Where to evaluate: CollectFromManagementCluster (0, the default) installs nothing in managed clusters; AgentSendReportsNoGateway (1) runs an agent in each")
	flags.StringVar(&shared.ControlPlaneEndpoint, "control-plane-endpoint", "", "Address at which agents reach this cluster's API server, as https://host:port")
	flags.StringVar(&shared.AgentImage, "agent-image", "", "Image of classifier-operator that agents run")
	return cmd
}

// checkAgentFlags also completes an endpoint that was given as host:port.
func checkAgentFlags(shared *controllers.Fleet) error {
	if shared.Mode != controllers.AgentSendReportsNoGateway {
		return nil
	}
	if shared.ControlPlaneEndpoint == "" || shared.AgentImage == "" {
		return fmt.Errorf("--report-mode %s needs --control-plane-endpoint and --agent-image", shared.Mode)
	}
	if !strings.Contains(shared.ControlPlaneEndpoint, "://") {
		shared.ControlPlaneEndpoint = "https://" + shared.ControlPlaneEndpoint
	}
	if endpoint, err := url.Parse(shared.ControlPlaneEndpoint); err != nil || endpoint.Scheme != "https" || endpoint.Hostname() == "" {
		return fmt.Errorf("--control-plane-endpoint must be like https://host:6443, not %q", shared.ControlPlaneEndpoint)
	}
	return nil
}

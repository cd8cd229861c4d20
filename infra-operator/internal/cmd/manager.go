package cmd

import (
	"context"
	"errors"
	"fmt"
	"time"

	"github.com/spf13/cobra"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/utils/clock"
	ctrl "sigs.k8s.io/controller-runtime"
	"sigs.k8s.io/controller-runtime/pkg/cache"
	"sigs.k8s.io/controller-runtime/pkg/client"

	infrav1 "flotilla.dev/infra-operator/api/v1alpha1"
	"flotilla.dev/infra-operator/controllers"
	"flotilla.dev/pkg/operator"
)

type manager struct {
	clouds
	namespace                     string
	syncPeriod, consistencyWindow time.Duration
}

// Manager returns the command that runs the controllers.
func Manager() *cobra.Command {
	var m manager
	cmd := operator.ManagerCommand(operator.Config{
		Summary:     "Keep cloud machines equal to their Infras, and meter them",
		Concurrency: 8,
		Schemes:     runtime.NewSchemeBuilder(infrav1.AddToScheme),
		Requires:    []client.Object{&infrav1.Infra{}, &infrav1.InfraResource{}, &infrav1.InfraUsage{}},
		Configure:   m.configure,
		Setup:       m.setup,
	})
	flags := cmd.Flags()
	m.addFlags(flags)
	flags.StringVar(&m.namespace, "namespace", "", "Serve only this namespace's Infras, to give it a cloud account of its own (default: all)")
	flags.DurationVar(&m.syncPeriod, "sync-period", time.Minute, "Longest time between two listings of a region")
	flags.DurationVar(&m.consistencyWindow, "consistency-window", 5*time.Minute, "How long a new resource is presumed to exist although it is not listed")
	return cmd
}

func (m *manager) configure(options *ctrl.Options) error {
	if m.syncPeriod < time.Second || m.consistencyWindow < time.Second {
		return fmt.Errorf("--sync-period (%s) and --consistency-window (%s) must be at least 1s", m.syncPeriod, m.consistencyWindow)
	}
	options.Client.Cache.DisableFor = append(options.Client.Cache.DisableFor, &infrav1.InfraUsage{})
	if m.namespace != "" {
		options.Cache.ByObject = map[client.Object]cache.ByObject{
			&infrav1.InfraResource{}: {Namespaces: map[string]cache.Config{m.meteringNamespace: {}}},
		}
	}
	return errors.Join(operator.CheckNamespace("--metering-namespace", m.meteringNamespace), operator.ServeNamespace(options, m.namespace))
}

func (m *manager) setup(ctx context.Context, mgr ctrl.Manager) error {
	site, err := m.site(ctx, mgr.GetAPIReader())
	if err != nil {
		return err
	}
	infras := &controllers.InfraReconciler{Site: site, MeteringNamespace: m.meteringNamespace, SyncPeriod: m.syncPeriod, ConsistencyWindow: m.consistencyWindow}
	prices := &controllers.InfraResourceReconciler{Client: mgr.GetClient(), Clock: clock.RealClock{}, MeteringNamespace: m.meteringNamespace}
	return errors.Join(infras.SetupWithManager(ctx, mgr), prices.SetupWithManager(mgr))
}

// Package controllers holds microvm-operator's reconcilers.
package controllers

import (
	"context"
	"errors"
	"time"

	"k8s.io/apimachinery/pkg/types"
	"k8s.io/client-go/tools/events"
	ctrl "sigs.k8s.io/controller-runtime"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/controller-runtime/pkg/metrics"
	"sigs.k8s.io/controller-runtime/pkg/source"

	"flotilla.dev/microvm-operator/internal/credentials"
	"flotilla.dev/microvm-operator/internal/flintlock"
	"flotilla.dev/microvm-operator/internal/hosts"
	"flotilla.dev/microvm-operator/internal/placement"
	"flotilla.dev/microvm-operator/internal/workload"
	"flotilla.dev/pkg/remote"
)

// clusterStatusDelay gathers the changes on a cluster's hosts into one status write.
const clusterStatusDelay = time.Second

// Options are the reconcilers' settings and their ways to the outside.
type Options struct {
	WatchFilter  string
	Flintlock    flintlock.Factory
	RemoteConfig remote.ConfigGetter
}

// shared is what the cluster and machine reconcilers have in common.
type shared struct {
	client      client.Client
	recorder    events.EventRecorder
	credentials *credentials.Store
	ledger      *placement.Ledger
	// ledgerFilled holds a controller back until the ledger has every machine.
	ledgerFilled source.Source
	watchFilter  string
}

// Setup adds all reconcilers to a manager whose cache has CacheOptions.
func Setup(ctx context.Context, mgr ctrl.Manager, options Options) error {
	common := &shared{
		client:      mgr.GetClient(),
		recorder:    mgr.GetEventRecorder("microvm-operator"),
		credentials: &credentials.Store{Metadata: mgr.GetCache(), Secrets: mgr.GetAPIReader()},
		watchFilter: options.WatchFilter,
	}
	pool := hosts.NewPool(ctx, options.Flintlock)

	machines := &MicrovmMachineReconciler{shared: common}
	machines.hosts = pool.Users(machines.wake.Wake)
	common.ledger = placement.NewLedger(machines.wake.Wake)

	clusters := &MicrovmClusterReconciler{shared: common}
	clusters.hosts = pool.Users(clusters.wakeSoon)
	clusters.prober = workload.NewProber(ctx, options.RemoteConfig, clusters.wakeSoon)

	var err error
	if common.ledgerFilled, err = feedLedger(ctx, mgr.GetCache(), common.ledger); err != nil {
		return err
	}
	return errors.Join(
		addIndexes(ctx, mgr.GetFieldIndexer()),
		metrics.Registry.Register(pool),
		machines.SetupWithManager(mgr),
		clusters.SetupWithManager(mgr),
		(&MicrovmMachineTemplateReconciler{shared: common}).SetupWithManager(mgr),
	)
}

func (r *MicrovmClusterReconciler) wakeSoon(cluster types.NamespacedName) {
	r.wake.WakeAfter(cluster, clusterStatusDelay)
}

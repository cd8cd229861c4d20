// Package controllers holds infra-operator's reconcilers.
package controllers

import (
	"context"
	"crypto/rand"
	"errors"
	"time"

	"k8s.io/apimachinery/pkg/types"
	"k8s.io/client-go/tools/events"
	ctrl "sigs.k8s.io/controller-runtime"
	"sigs.k8s.io/controller-runtime/pkg/builder"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/controller-runtime/pkg/controller/controllerutil"
	"sigs.k8s.io/controller-runtime/pkg/handler"
	"sigs.k8s.io/controller-runtime/pkg/metrics"

	infrav1 "flotilla.dev/infra-operator/api/v1alpha1"
	"flotilla.dev/infra-operator/internal/cloud"
	"flotilla.dev/infra-operator/internal/inventory"
	"flotilla.dev/infra-operator/internal/metering"
	"flotilla.dev/infra-operator/internal/planner"
	"flotilla.dev/infra-operator/internal/runner"
	"flotilla.dev/infra-operator/internal/site"
	"flotilla.dev/infra-operator/internal/sshkey"
	"flotilla.dev/pkg/operator"
	"flotilla.dev/pkg/predicates"
	"flotilla.dev/pkg/status"
	"flotilla.dev/pkg/wake"
)

// +kubebuilder:rbac:groups=infra.flotilla.dev,resources=infras,verbs=list;watch;patch
// +kubebuilder:rbac:groups=infra.flotilla.dev,resources=infras/status,verbs=patch

// afterActions is how long listings stay frequent after a call, whose effect may be slow to show.
const afterActions = 5 * time.Second

// ownStatusDelay gathers the changes to an Infra's status into one reconcile.
const ownStatusDelay = time.Second

// InfraReconciler keeps the cloud equal to each Infra, and meters it.
type InfraReconciler struct {
	Site              site.Site
	MeteringNamespace string
	// SyncPeriod is the longest time between two listings.
	SyncPeriod time.Duration
	// ConsistencyWindow is how long a listing may lack a new resource.
	ConsistencyWindow time.Duration

	client   client.Client
	recorder events.EventRecorder
	regions  *inventory.Regions
	runner   *runner.Runner
	wake     wake.Source
}

// SetupWithManager adds the controller, whose background work ends with ctx.
func (r *InfraReconciler) SetupWithManager(ctx context.Context, mgr ctrl.Manager) error {
	r.client, r.recorder = mgr.GetClient(), mgr.GetEventRecorder("infra-operator")
	r.regions = inventory.NewRegions(ctx, r.Site.Platforms, r.Site.Cluster, r.SyncPeriod, r.wake.Wake)
	r.runner = runner.New(ctx, r.wake.Wake)
	reconciler, deletions := status.Finalizing(r.client, r.recorder, r, infrav1.Finalizer)
	return errors.Join(metrics.Registry.Register(r.regions), operator.NewController(mgr).
		For(&infrav1.Infra{}, builder.WithPredicates(deletions, predicates.IntentChanged())).
		Watches(&infrav1.Infra{}, r.wake.After(ownStatusDelay)).
		Watches(&infrav1.InfraResource{}, handler.EnqueueRequestsFromMapFunc(func(ctx context.Context, _ client.Object) []ctrl.Request {
			return wake.Listed(ctx, r.client, &infrav1.InfraList{})
		}), builder.WithPredicates(predicates.IntentChanged())).
		WatchesRawSource(&r.wake).
		Complete(reconciler))
}

// Forget implements status.Forgetter.
func (r *InfraReconciler) Forget(name types.NamespacedName) {
	r.regions.Leave(name)
	r.runner.Forget(name)
}

// Reconcile implements status.Reconciler.
func (r *InfraReconciler) Reconcile(ctx context.Context, infra *infrav1.Infra, patcher *status.Patcher) status.Outcome {
	if infra.DeletionTimestamp != nil && !controllerutil.ContainsFinalizer(infra, infrav1.Finalizer) {
		return status.Outcome{}
	}
	// Neither a cloud that is down nor a record that cannot be stored holds up the other.
	meter := r.openMeter(ctx, infra)
	outcome := r.reconcileCloud(ctx, infra, patcher, meter)
	if meter.err != nil {
		ctrl.LoggerFrom(ctx).Error(meter.err, "Cannot store a usage record")
	}
	return outcome.RetryWithin(meter.nextClosing())
}

func (r *InfraReconciler) reconcileCloud(ctx context.Context, infra *infrav1.Infra, patcher *status.Patcher, meter *meter) status.Outcome {
	name := client.ObjectKeyFromObject(infra)
	region, err := r.regions.Join(infra, r.Site.Region(infra))
	if err != nil {
		infra.Status.Phase = infrav1.Failed
		return status.Stalled(infrav1.ReasonPlatformUnavailable, "Platform %s cannot be used: %v", infra.Spec.Platform, err)
	}
	batch := r.runner.State(name, infra.UID)
	if err := r.storeResults(ctx, infra, patcher, batch.Results); err != nil {
		return status.Retry(err)
	}

	listing := region.Listing(infra.UID)
	if listing.Err != nil {
		return status.Unknown(infrav1.ReasonCloudUnreachable, "Cannot list region %s, so nothing is changed: %v", r.Site.Region(infra), listing.Err)
	}
	if listing.At.IsZero() {
		return status.Outcome{}
	}
	input, err := r.Site.Input(ctx, infra, region.Provider, &region.Catalog, listing.Inventory)
	if input.Flavors != nil {
		meter.observe(metering.Measure(listing.Inventory, input.Flavors))
	}
	if errors.Is(err, inventory.ErrPending) {
		region.Watch(name, true)
		return status.Outcome{}
	}
	if err != nil && infra.DeletionTimestamp == nil { // Tearing down needs no look-up.
		region.Watch(name, false)
		return lookupProblem(infra, err)
	}
	// Only a listing from after the last call shows what is left to do.
	if batch.Running || listing.At.Before(batch.Ended) || infra.DeletionTimestamp != nil && listing.At.Before(infra.DeletionTimestamp.Time) {
		region.Watch(name, true)
		return status.Outcome{}
	}

	if infra.DeletionTimestamp == nil {
		controllerutil.AddFinalizer(infra, infrav1.Finalizer)
		if err := errors.Join(patcher.SaveObject(ctx), r.addKey(ctx, &input)); err != nil {
			return status.Retry(err)
		}
	}
	input.ListedAt, input.Window, input.Since, input.Now, input.NewToken = listing.At, r.ConsistencyWindow, batch.Since, time.Now(), rand.Text
	plan := planner.Decide(input)
	region.Watch(name, plan.Watch || len(plan.Actions) > 0 || time.Since(batch.Ended) < afterActions)
	outcome := report(infra, plan)

	switch {
	case len(plan.Actions) > 0:
		outcome.Apply(infra)
		if err := patcher.SaveStatus(ctx); err != nil {
			return status.Retry(err)
		}
		r.runner.Start(name, region.Provider, plan.Actions)
	case infra.DeletionTimestamp != nil && plan.Settled():
		if err := meter.finish(ctx); err != nil {
			return status.Retry(err)
		}
		controllerutil.RemoveFinalizer(infra, infrav1.Finalizer)
	}
	return outcome
}

// addKey gives the planner the generated key, or the reason why there is none.
func (r *InfraReconciler) addKey(ctx context.Context, input *planner.Input) error {
	infra := input.Infra
	if infra.Spec.SSH.PkName != "" {
		return nil
	}
	key, err := sshkey.Ensure(ctx, r.client, infra, len(input.Inventory.Instances) > 0)
	if errors.Is(err, sshkey.ErrUnavailable) {
		input.KeyErr = err
		return nil
	} else if err == nil {
		input.PublicKey, infra.Status.KeyFingerprint = key.Authorized, key.Fingerprint
	}
	return err
}

// storeResults enters the results of the last batch in the journal, exactly once.
func (r *InfraReconciler) storeResults(ctx context.Context, infra *infrav1.Infra, patcher *status.Patcher, results []planner.Result) error {
	if len(results) == 0 {
		return nil
	}
	for _, result := range results {
		planner.Record(&infra.Status.Journal, result)
	}
	if err := patcher.SaveStatus(ctx); err != nil {
		return err
	}
	r.runner.Stored(client.ObjectKeyFromObject(infra))
	for _, result := range results {
		if result.Verb != cloud.Check {
			r.announce(ctx, infra, result)
		}
	}
	return nil
}

package controllers

import (
	"context"
	"sync/atomic"
	"time"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/apimachinery/pkg/types"
	"k8s.io/client-go/tools/pager"
	"k8s.io/utils/clock"
	ctrl "sigs.k8s.io/controller-runtime"
	"sigs.k8s.io/controller-runtime/pkg/builder"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/controller-runtime/pkg/handler"

	infrav1 "flotilla.dev/infra-operator/api/v1alpha1"
	"flotilla.dev/infra-operator/internal/metering"
	"flotilla.dev/pkg/operator"
	"flotilla.dev/pkg/predicates"
	"flotilla.dev/pkg/status"
	"flotilla.dev/pkg/wake"
)

// +kubebuilder:rbac:groups=infra.flotilla.dev,resources=infraresources,verbs=list;watch
// +kubebuilder:rbac:groups=infra.flotilla.dev,resources=infraresources/status,verbs=patch
// +kubebuilder:rbac:groups=infra.flotilla.dev,resources=infrausages,verbs=list;delete

// expiryInterval is the least time between two passes over all records.
const expiryInterval = 10 * time.Minute

// InfraResourceReconciler says which price list counts, and deletes expired records.
type InfraResourceReconciler struct {
	// Client must read InfraUsages from the API server: they are too many to cache.
	Client            client.Client
	Clock             clock.PassiveClock
	MeteringNamespace string

	lastExpiry atomic.Int64
}

// SetupWithManager adds the controller.
func (r *InfraResourceReconciler) SetupWithManager(mgr ctrl.Manager) error {
	return operator.NewController(mgr).
		For(&infrav1.InfraResource{}).
		// One list's arrival or departure can change which one counts.
		Watches(&infrav1.InfraResource{}, handler.EnqueueRequestsFromMapFunc(func(ctx context.Context, _ client.Object) []ctrl.Request {
			return wake.Listed(ctx, r.Client, &infrav1.InfraResourceList{})
		}), builder.WithPredicates(predicates.IntentChanged())).
		Complete(status.AsReconciler(r.Client, mgr.GetEventRecorder("infra-operator"), r))
}

// Reconcile implements status.Reconciler.
func (r *InfraResourceReconciler) Reconcile(ctx context.Context, prices *infrav1.InfraResource, _ *status.Patcher) status.Outcome {
	active, err := metering.ActivePrices(ctx, r.Client, r.MeteringNamespace)
	if err != nil {
		return status.Retry(err)
	}
	if active == nil || active.UID != prices.UID {
		return status.Stalled(infrav1.ReasonIgnored, "Only the oldest price list in namespace %s counts", r.MeteringNamespace)
	}

	now, current := r.Clock.Now(), &prices.Status
	if current.LatestUpdateTime == 0 {
		current.LatestUpdateTime = now.Unix()
	}
	next := metering.NextBoundary(current.LatestUpdateTime, &prices.Spec)
	for ; !next.After(now); next = metering.NextBoundary(next.Unix(), &prices.Spec) {
		current.LatestUpdateTime, current.SeqID = next.Unix(), current.SeqID+1
	}
	if now.Sub(time.Unix(r.lastExpiry.Load(), 0)) >= expiryInterval {
		if err := r.expire(ctx, now.Add(-prices.Spec.Retention.Duration)); err != nil {
			return status.Retry(err)
		}
		r.lastExpiry.Store(now.Unix())
	}
	return status.Ready(infrav1.ReasonActive, "Infras are metered at these prices").RetryAfter(min(next.Sub(now), expiryInterval))
}

// expire deletes the records created before a time. One that an Infra's cursor
// has not passed stays, or it would be written again.
func (r *InfraResourceReconciler) expire(ctx context.Context, before time.Time) error {
	var infras infrav1.InfraList
	if err := r.Client.List(ctx, &infras, client.UnsafeDisableDeepCopy); err != nil {
		return err
	}
	cursors := map[types.UID]time.Time{}
	for i := range infras.Items {
		cursors[infras.Items[i].UID] = infras.Items[i].Status.Metering.WindowStart.Time
	}

	records := pager.New(func(ctx context.Context, options metav1.ListOptions) (runtime.Object, error) {
		page := &metav1.PartialObjectMetadataList{}
		page.SetGroupVersionKind(infrav1.GroupVersion.WithKind("InfraUsageList"))
		return page, r.Client.List(ctx, page, client.InNamespace(r.MeteringNamespace), client.Limit(options.Limit), client.Continue(options.Continue))
	})
	return records.EachListItem(ctx, metav1.ListOptions{}, func(item runtime.Object) error {
		record := item.(*metav1.PartialObjectMetadata)
		infra, start, ok := metering.ParseRecordName(record.Name)
		if cursor, exists := cursors[infra]; !ok || exists && !start.Before(cursor) || !record.CreationTimestamp.Time.Before(before) {
			return nil
		}
		return client.IgnoreNotFound(r.Client.Delete(ctx, &infrav1.InfraUsage{ObjectMeta: record.ObjectMeta}))
	})
}

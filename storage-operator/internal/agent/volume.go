package agent

import (
	"context"
	"errors"
	"time"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/types"
	ctrl "sigs.k8s.io/controller-runtime"
	"sigs.k8s.io/controller-runtime/pkg/builder"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/controller-runtime/pkg/event"
	"sigs.k8s.io/controller-runtime/pkg/predicate"

	"flotilla.dev/pkg/conditions"
	"flotilla.dev/pkg/operator"
	"flotilla.dev/pkg/predicates"
	"flotilla.dev/pkg/status"
	"flotilla.dev/storage-operator/api/v1alpha1"
	"flotilla.dev/storage-operator/internal/background"
	"flotilla.dev/storage-operator/internal/lifecycle"
	"flotilla.dev/storage-operator/internal/store"
)

// retryDelay is the pause after a failure.
const retryDelay = 5 * time.Second

// volumeReconciler carries out the action of each NodeVolume. The work runs in
// the background, because a pull, a copy or a removal can take minutes.
type volumeReconciler struct {
	*agent
	jobs background.Jobs[result]
}

// result is how an action ended.
type result struct {
	reason, message string
	err             error
}

func (r *volumeReconciler) setupWithManager(mgr ctrl.Manager) error {
	// Every reconcile repeats the work, so the only change of status that counts is one that no retry would undo.
	noLongerReady := predicate.Funcs{UpdateFunc: func(e event.UpdateEvent) bool {
		return conditions.IsTrue(e.ObjectOld.(*v1alpha1.NodeVolume), conditions.Ready) && !conditions.IsTrue(e.ObjectNew.(*v1alpha1.NodeVolume), conditions.Ready)
	}}
	return operator.NewController(mgr).
		For(&v1alpha1.NodeVolume{}, builder.WithPredicates(predicate.Or[client.Object](predicate.GenerationChangedPredicate{}, predicates.Changed(intentOf), noLongerReady))).
		WatchesRawSource(&r.jobs).
		Complete(status.AsReconciler(r.client, r.recorder, r))
}

// intentOf changes whenever the agent has something new to do.
func intentOf(volume *v1alpha1.NodeVolume) string {
	intent := string(volume.UID) + string(volume.Spec.Action)
	if volume.Spec.Action == v1alpha1.ActionProvide {
		intent += string(lifecycle.Voucher(volume))
	}
	return intent
}

func (r *volumeReconciler) Forget(key types.NamespacedName) { r.jobs.Forget(key) }

func (r *volumeReconciler) Reconcile(ctx context.Context, volume *v1alpha1.NodeVolume, _ *status.Patcher) status.Outcome {
	if volume.Spec.Provisioner.Type == v1alpha1.TypePod || volume.Spec.NodeName != r.node || volume.IsReclaimed() {
		return status.Outcome{}
	}
	snapshot := volume.DeepCopy()
	ended, done := r.jobs.Run(ctx, client.ObjectKeyFromObject(volume), intentOf(volume), func(ctx context.Context) result {
		return r.act(ctx, snapshot)
	})
	providing := volume.Spec.Action == v1alpha1.ActionProvide
	switch {
	case !done && (volume.Status.ObservedGeneration == volume.Generation || providing && volume.IsPublished()):
		return status.Outcome{}
	case !done:
		return status.Waiting(v1alpha1.ReasonWorking, "The agent is at work on the action %s", volume.Spec.Action)
	case errors.Is(ended.err, errOutsideRoots):
		return status.Stalled("OutsideRoots", "Node %s: %v", r.node, ended.err)
	case ended.err != nil:
		return status.Failed(string(volume.Spec.Action)+"Failed", ended.err).RetryAfter(retryDelay)
	case providing:
		return status.Ready(v1alpha1.ReasonProvided, "The volume is ready on node %s", r.node)
	default:
		conditions.Set(volume, v1alpha1.Reclaimed, metav1.ConditionTrue, ended.reason, ended.message)
		return status.Waiting(ended.reason, "%s", ended.message)
	}
}

func (a *agent) act(ctx context.Context, volume *v1alpha1.NodeVolume) result {
	providing := volume.Spec.Action == v1alpha1.ActionProvide
	s, err := a.roots.storeAt(volume.Spec.Path)
	switch {
	case err != nil && !providing && !volume.IsPublished():
		return result{reason: v1alpha1.ReasonDiscarded, message: "The volume was never made"}
	case err != nil:
		return result{err: err}
	case providing:
		return result{err: a.provide(ctx, s, volume)}
	default:
		return a.reclaim(ctx, s, volume)
	}
}

func dataOf(s *store.Store, volume *v1alpha1.NodeVolume) store.Volume {
	return s.Volume(string(volume.Spec.ClaimRef.UID))
}

package controllers

import (
	"context"
	"fmt"
	"sync"
	"time"

	"github.com/prometheus/client_golang/prometheus"
	"github.com/prometheus/client_golang/prometheus/promauto"
	corev1 "k8s.io/api/core/v1"
	storagev1 "k8s.io/api/storage/v1"
	"k8s.io/apimachinery/pkg/api/equality"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/types"
	"k8s.io/client-go/util/workqueue"
	ctrl "sigs.k8s.io/controller-runtime"
	"sigs.k8s.io/controller-runtime/pkg/builder"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/controller-runtime/pkg/controller/priorityqueue"
	"sigs.k8s.io/controller-runtime/pkg/event"
	"sigs.k8s.io/controller-runtime/pkg/handler"
	"sigs.k8s.io/controller-runtime/pkg/metrics"
	"sigs.k8s.io/controller-runtime/pkg/reconcile"

	"flotilla.dev/pkg/conditions"
	"flotilla.dev/pkg/names"
	"flotilla.dev/pkg/operator"
	"flotilla.dev/pkg/predicates"
	"flotilla.dev/pkg/wake"
	"flotilla.dev/storage-operator/api/v1alpha1"
	"flotilla.dev/storage-operator/internal/provisioner"
)

// +kubebuilder:rbac:groups="",resources=persistentvolumeclaims,verbs=list;watch;patch
// +kubebuilder:rbac:groups="",resources=persistentvolumes,verbs=get;list;watch;create
// +kubebuilder:rbac:groups=storage.k8s.io,resources=storageclasses,verbs=list;watch
// +kubebuilder:rbac:groups=storage.flotilla.dev,resources=nodevolumes,verbs=list;watch;create;patch;delete

// agentPatience is how long an agent may be silent before the claim's owner is told.
const agentPatience = 10 * time.Second

var provisionSeconds = promauto.With(metrics.Registry).NewHistogramVec(prometheus.HistogramOpts{
	Name:    "flotilla_storage_provision_duration_seconds",
	Help:    "Time from the selection of a claim's node to the creation of its PersistentVolume.",
	Buckets: prometheus.ExponentialBuckets(0.025, 2, 14),
}, []string{"type"})

// PersistentVolumeClaimReconciler gives each claim a NodeVolume and, once that is Ready, a PersistentVolume.
type PersistentVolumeClaimReconciler struct {
	Cluster
	Provisioners Provisioners
	Nodes        *Nodes

	// attempts holds an *attempt for each claim that is being provisioned.
	attempts sync.Map
}

// attempt is one claim's provisioning. Losing it costs no more than a repeated event or wait.
type attempt struct {
	uid     types.UID
	node    string
	started time.Time
	// complaint is the last failure that was reported.
	complaint string
}

// pendingClaim is a claim of one of our classes that has no PersistentVolume yet.
type pendingClaim struct {
	*attempt
	claim *corev1.PersistentVolumeClaim
	class *storagev1.StorageClass
}

// SetupWithManager registers the reconciler.
func (r *PersistentVolumeClaimReconciler) SetupWithManager(mgr ctrl.Manager) error {
	unbound := handler.EnqueueRequestsFromMapFunc(func(ctx context.Context, _ client.Object) []reconcile.Request {
		return wake.Listed(ctx, r.Client, &corev1.PersistentVolumeClaimList{}, client.MatchingFields{byUnbound: "true"})
	})
	controller := operator.NewController(mgr).
		For(&corev1.PersistentVolumeClaim{}).
		Watches(&v1alpha1.NodeVolume{}, handler.Funcs{UpdateFunc: wakeClaimFirst, DeleteFunc: wakeClaim}).
		Watches(&storagev1.StorageClass{}, unbound).
		Watches(&v1alpha1.StorageProvisioner{}, unbound, builder.WithPredicates(predicates.IntentChanged()))
	return r.Nodes.watch(controller, func() client.ObjectList { return &corev1.PersistentVolumeClaimList{} }).Complete(r)
}

func claimOfVolume(_ context.Context, volume client.Object) []reconcile.Request {
	return []reconcile.Request{{NamespacedName: volume.(*v1alpha1.NodeVolume).ClaimKey()}}
}

// wakeClaimFirst puts a claim whose volume may be Ready before those that have yet
// to begin. Kubernetes' binder goes through claims in order and at a limited
// rate, and spends two more calls on each that it reaches before its PersistentVolume exists.
func wakeClaimFirst(ctx context.Context, update event.UpdateEvent, queue workqueue.TypedRateLimitingInterface[reconcile.Request]) {
	queue.(priorityqueue.PriorityQueue[reconcile.Request]).AddWithOpts(priorityqueue.AddOpts{Priority: new(1)}, claimOfVolume(ctx, update.ObjectNew)...)
}

func wakeClaim(ctx context.Context, deletion event.DeleteEvent, queue workqueue.TypedRateLimitingInterface[reconcile.Request]) {
	queue.Add(claimOfVolume(ctx, deletion.Object)[0])
}

// Reconcile goes by the claim's class. Waiting for Kubernetes to annotate the
// claim with its provisioner would nearly double the time that a burst takes.
func (r *PersistentVolumeClaimReconciler) Reconcile(ctx context.Context, request reconcile.Request) (reconcile.Result, error) {
	claim, err := find[corev1.PersistentVolumeClaim](ctx, r.Client, request.NamespacedName)
	if claim == nil || claim.Spec.VolumeName != "" || claim.DeletionTimestamp != nil {
		r.attempts.Delete(request)
		return after(0, err)
	}
	class, err := find[storagev1.StorageClass](ctx, r.Client, named(provisioner.ClassName(claim)))
	if class == nil {
		return after(0, err)
	}
	if pv, err := find[corev1.PersistentVolume](ctx, r.Client, named(provisioner.VolumeName(claim))); pv != nil || err != nil {
		return after(0, err)
	}
	current := &attempt{uid: claim.UID, node: claim.Annotations[provisioner.SelectedNodeAnnotation], started: time.Now()}
	if known, ok := r.attempts.Load(request); ok && known.(*attempt).uid == current.uid && known.(*attempt).node == current.node {
		current = known.(*attempt)
	}
	r.attempts.Store(request, current)
	return after(r.provision(ctx, pendingClaim{attempt: current, claim: claim, class: class}))
}

func (r *PersistentVolumeClaimReconciler) provision(ctx context.Context, p pendingClaim) (time.Duration, error) {
	spec, err := r.Provisioners.Get(ctx, p.class.Provisioner)
	if err != nil {
		return 0, err
	}
	volume, err := find[v1alpha1.NodeVolume](ctx, r.Client, named(provisioner.VolumeName(p.claim)))
	switch {
	case err != nil || volume == nil && spec == nil:
		return 0, err
	case volume != nil:
		return r.continueWith(ctx, p, volume, spec)
	}
	request, err := provisioner.NewRequest(p.claim, p.class, spec)
	if err != nil {
		r.complain(p, err.Error())
		return 0, nil // Only a change helps, and every change wakes the claim.
	}
	if p.node == "" {
		return 0, nil
	}
	switch node, err := r.Nodes.Get(ctx, p.node); {
	case err != nil:
		return 0, err
	case node == nil:
		return 0, r.clearSelection(ctx, p, "no longer exists")
	case request.Volume.Spec.Path == "":
		return 0, r.clearSelection(ctx, p, "matches no entry in the nodes of the StorageProvisioner for "+spec.Name)
	}
	if request.CacheName != "" {
		if wait, err := r.attachCache(ctx, p, request); wait > 0 || err != nil {
			return wait, r.report(p, err)
		}
	}
	return agentPatience, r.report(p, client.IgnoreAlreadyExists(r.Client.Create(ctx, request.Volume)))
}

// continueWith takes a claim on from its NodeVolume. spec is nil if the provisioner has since been deleted.
func (r *PersistentVolumeClaimReconciler) continueWith(ctx context.Context, p pendingClaim, volume *v1alpha1.NodeVolume, spec *v1alpha1.StorageProvisionerSpec) (time.Duration, error) {
	node, err := r.Nodes.Get(ctx, volume.Spec.NodeName)
	ready := conditions.Get(volume, conditions.Ready)
	switch {
	case err != nil:
		return 0, err
	case node == nil && provisioner.RemovalNeedsNode(volume):
		return 0, r.abandon(ctx, volume, func() error { return r.deleteUnchanged(ctx, volume) })
	case volume.Spec.Action != v1alpha1.ActionProvide:
		return 0, nil // Its deletion wakes the claim.
	case node == nil || volume.Spec.NodeName != p.node || ready.Status != metav1.ConditionTrue && isOutdated(p, volume, spec):
		return 0, r.abandon(ctx, volume, func() error {
			return r.edit(ctx, volume, func() { volume.Spec.Action = v1alpha1.ActionDiscard })
		})
	case ready.Status == metav1.ConditionTrue:
		return 0, r.report(p, r.publish(ctx, p, volume, node.Labels[corev1.LabelHostname]))
	case ready.Status == "":
		if wait := time.Until(volume.CreationTimestamp.Add(agentPatience)); wait > 0 {
			return wait, nil
		}
		r.complain(p, fmt.Sprintf("Node %s has not answered: is the storage-operator agent running there?", p.node))
	case ready.Reason != v1alpha1.ReasonWorking:
		r.complain(p, ready.Message)
	}
	return 0, nil
}

// isOutdated reports whether somebody has changed the settings, perhaps to mend what holds the volume up.
func isOutdated(p pendingClaim, volume *v1alpha1.NodeVolume, spec *v1alpha1.StorageProvisionerSpec) bool {
	if spec == nil {
		return false
	}
	request, err := provisioner.NewRequest(p.claim, p.class, spec)
	if err != nil {
		return false
	}
	wanted := request.Volume.Spec
	wanted.CacheRef, wanted.Commit = volume.Spec.CacheRef, volume.Spec.Commit
	return !equality.Semantic.DeepEqual(wanted, volume.Spec)
}

// abandon gives up a volume, unless a pod may have had it.
func (r *PersistentVolumeClaimReconciler) abandon(ctx context.Context, volume *v1alpha1.NodeVolume, giveUp func() error) error {
	if pv, err := find[corev1.PersistentVolume](ctx, r.Live, named(volume.Name)); pv != nil || err != nil || volume.IsPublished() {
		return err
	}
	return giveUp()
}

func (r *PersistentVolumeClaimReconciler) publish(ctx context.Context, p pendingClaim, volume *v1alpha1.NodeVolume, hostname string) error {
	pv, err := provisioner.PersistentVolume(volume, p.claim, p.class, hostname)
	if err != nil {
		return err
	}
	if err := r.Client.Create(ctx, pv); err != nil {
		return client.IgnoreAlreadyExists(err)
	}
	provisionSeconds.WithLabelValues(string(volume.Spec.Provisioner.Type)).Observe(time.Since(p.started).Seconds())
	return nil
}

// clearSelection makes the scheduler choose again.
func (r *PersistentVolumeClaimReconciler) clearSelection(ctx context.Context, p pendingClaim, why string) error {
	r.complain(p, fmt.Sprintf("Node %s %s; asking the scheduler for another", p.node, why))
	return r.edit(ctx, p.claim, func() { delete(p.claim.Annotations, provisioner.SelectedNodeAnnotation) })
}

// report shows an error on the claim, and returns it so that the step is retried.
func (r *PersistentVolumeClaimReconciler) report(p pendingClaim, err error) error {
	if err != nil && !apierrors.IsConflict(err) {
		r.complain(p, err.Error())
	}
	return err
}

func (r *PersistentVolumeClaimReconciler) complain(p pendingClaim, message string) {
	if message != p.complaint {
		p.complaint = message
		// Events that differ only in their message are folded into the first, so the action differs too.
		r.Recorder.Eventf(p.claim, nil, corev1.EventTypeWarning, "ProvisioningFailed", "Provision-"+names.Hash(message), "%s", names.Clip(message, maxEventBytes))
	}
}

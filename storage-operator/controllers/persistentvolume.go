package controllers

import (
	"context"
	"errors"
	"sync"
	"time"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/types"
	ctrl "sigs.k8s.io/controller-runtime"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/controller-runtime/pkg/controller/controllerutil"
	"sigs.k8s.io/controller-runtime/pkg/handler"
	"sigs.k8s.io/controller-runtime/pkg/reconcile"

	"flotilla.dev/pkg/operator"
	"flotilla.dev/storage-operator/api/v1alpha1"
	"flotilla.dev/storage-operator/internal/lifecycle"
	"flotilla.dev/storage-operator/internal/provisioner"
)

// +kubebuilder:rbac:groups="",resources=persistentvolumes,verbs=get;list;watch;patch;delete
// +kubebuilder:rbac:groups="",resources=persistentvolumeclaims,verbs=get;list;watch
// +kubebuilder:rbac:groups=storage.flotilla.dev,resources=nodevolumes,verbs=get;list;watch;patch;delete

// PersistentVolumeReconciler reclaims volumes. A request names a PersistentVolume and its NodeVolume.
type PersistentVolumeReconciler struct {
	Cluster
	Nodes *Nodes

	// toldOfLoss holds the volumes whose claims have had their NodeLost event.
	toldOfLoss sync.Map
}

// SetupWithManager registers the reconciler.
func (r *PersistentVolumeReconciler) SetupWithManager(mgr ctrl.Manager) error {
	volumeOfClaim := func(_ context.Context, claim client.Object) []reconcile.Request {
		return []reconcile.Request{{NamespacedName: named(provisioner.VolumeName(claim.(*corev1.PersistentVolumeClaim)))}}
	}
	controller := operator.NewController(mgr).
		For(&corev1.PersistentVolume{}).
		Watches(&v1alpha1.NodeVolume{}, &handler.EnqueueRequestForObject{}).
		Watches(&corev1.PersistentVolumeClaim{}, handler.EnqueueRequestsFromMapFunc(volumeOfClaim))
	return r.Nodes.watch(controller, func() client.ObjectList { return &v1alpha1.NodeVolumeList{} }).Complete(r)
}

// Reconcile takes one step. It decides from the cache whether there is one, and
// from the API server which, because most of them cannot be undone.
func (r *PersistentVolumeReconciler) Reconcile(ctx context.Context, request reconcile.Request) (reconcile.Result, error) {
	volume, untilLost, err := r.observe(ctx, r.Client, request.Name)
	if err != nil {
		return after(0, err)
	}
	r.tellOfLoss(request.Name, volume)
	step := volume.Next()
	if step != lifecycle.Wait && step != lifecycle.MarkPublished {
		if volume, untilLost, err = r.observe(ctx, r.Live, request.Name); err != nil {
			return after(0, err)
		}
		step = volume.Next()
	}
	return after(untilLost, r.take(ctx, step, volume))
}

func (r *PersistentVolumeReconciler) observe(ctx context.Context, reader client.Reader, name string) (volume lifecycle.Volume, untilLost time.Duration, err error) {
	if volume, err = observeVolume(ctx, reader, name); err == nil && volume.Record != nil {
		volume.NodeLost, untilLost, err = r.Nodes.Lost(ctx, volume.Record.Spec.NodeName)
	}
	return volume, untilLost, err
}

// observeVolume leaves out a PersistentVolume that is somebody else's.
func observeVolume(ctx context.Context, reader client.Reader, name string) (lifecycle.Volume, error) {
	record, recordErr := find[v1alpha1.NodeVolume](ctx, reader, named(name))
	volume := lifecycle.Volume{Record: record}
	var claimErr, successorErr error
	if record != nil {
		volume.Claim, claimErr = findClaim(ctx, reader, record.ClaimKey(), types.UID(record.Spec.ClaimRef.UID))
	}
	// Read last, because a claim that is gone can get no PersistentVolume any more.
	pv, pvErr := find[corev1.PersistentVolume](ctx, reader, named(name))
	if pv != nil && (record != nil || controllerutil.ContainsFinalizer(pv, v1alpha1.Finalizer)) {
		volume.PV = pv
		if holder := pv.Spec.ClaimRef; record != nil && holder != nil && holder.UID != "" && v1alpha1.UID(holder.UID) != record.Spec.ClaimRef.UID {
			volume.Successor, successorErr = findClaim(ctx, reader, types.NamespacedName{Namespace: holder.Namespace, Name: holder.Name}, holder.UID)
		}
	}
	return volume, errors.Join(recordErr, claimErr, pvErr, successorErr)
}

// findClaim returns nil for a namesake.
func findClaim(ctx context.Context, reader client.Reader, key types.NamespacedName, uid types.UID) (*corev1.PersistentVolumeClaim, error) {
	claim, err := find[corev1.PersistentVolumeClaim](ctx, reader, key)
	if claim == nil || claim.UID != uid {
		return nil, err
	}
	return claim, nil
}

func (r *PersistentVolumeReconciler) take(ctx context.Context, step lifecycle.Step, volume lifecycle.Volume) error {
	record, pv := volume.Record, volume.PV
	switch step {
	case lifecycle.MarkPublished:
		err := r.edit(ctx, record, func() { metav1.SetMetaDataAnnotation(&record.ObjectMeta, v1alpha1.PublishedAnnotation, "true") })
		if err == nil && volume.Claim != nil {
			r.Recorder.Eventf(volume.Claim, nil, corev1.EventTypeNormal, "ProvisioningSucceeded", "Provision", "Made volume %s on node %s", pv.Name, record.Spec.NodeName)
		}
		return err
	case lifecycle.Commit:
		return r.edit(ctx, record, func() { record.Spec.Action = v1alpha1.ActionCommit })
	case lifecycle.Discard:
		return r.edit(ctx, record, func() { record.Spec.Action = v1alpha1.ActionDiscard })
	case lifecycle.DeletePV:
		r.tellOfDataLeft(pv, record)
		return r.deleteUnchanged(ctx, pv)
	case lifecycle.ReleasePV:
		return r.edit(ctx, pv, func() { controllerutil.RemoveFinalizer(pv, v1alpha1.Finalizer) })
	case lifecycle.DeleteRecord:
		r.tellOfDataLeft(record, record)
		return r.deleteUnchanged(ctx, record)
	default:
		return nil
	}
}

func (r *PersistentVolumeReconciler) tellOfDataLeft(going client.Object, record *v1alpha1.NodeVolume) {
	if record == nil || !record.IsReclaimed() {
		r.Recorder.Eventf(going, nil, corev1.EventTypeWarning, "DataLeft", "Delete", "The volume's node or NodeVolume is gone, so its data was not removed")
	}
}

func (r *PersistentVolumeReconciler) tellOfLoss(name string, volume lifecycle.Volume) {
	if !volume.NodeLost || volume.Claim == nil || !provisioner.UseNeedsNode(volume.Record) {
		r.toldOfLoss.Delete(name)
	} else if _, told := r.toldOfLoss.LoadOrStore(name, true); !told {
		r.Recorder.Eventf(volume.Claim, nil, corev1.EventTypeWarning, "NodeLost", "Observe",
			"Node %s, which holds this volume, no longer exists: bring it back, or delete the claim", volume.Record.Spec.NodeName)
	}
}

package controllers

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"
	"time"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/types"
	ctrl "sigs.k8s.io/controller-runtime"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/controller-runtime/pkg/controller/controllerutil"
	"sigs.k8s.io/controller-runtime/pkg/handler"
	"sigs.k8s.io/controller-runtime/pkg/reconcile"

	"flotilla.dev/pkg/conditions"
	"flotilla.dev/pkg/names"
	"flotilla.dev/pkg/operator"
	"flotilla.dev/pkg/status"
	"flotilla.dev/storage-operator/api/v1alpha1"
	"flotilla.dev/storage-operator/internal/background"
	"flotilla.dev/storage-operator/internal/provisioner"
	"flotilla.dev/storage-operator/internal/registry"
)

// +kubebuilder:rbac:groups=storage.flotilla.dev,resources=caches,verbs=list;watch;patch
// +kubebuilder:rbac:groups=storage.flotilla.dev,resources=caches/status,verbs=patch
// +kubebuilder:rbac:groups="",resources=secrets,verbs=get,namespace=flotilla-system

const reasonResetting = "Resetting"

// CacheReconciler reports a cache's state, forgets lost nodes, and holds a
// deleted cache until its data is gone. The agents keep the rest of its status.
type CacheReconciler struct {
	Cluster
	Provisioners Provisioners
	Nodes        *Nodes
	Images       registry.Opener

	deletions background.Jobs[error]
}

// SetupWithManager registers the reconciler.
func (r *CacheReconciler) SetupWithManager(mgr ctrl.Manager) error {
	cacheOfVolume := func(_ context.Context, object client.Object) []reconcile.Request {
		if volume := object.(*v1alpha1.NodeVolume); volume.Spec.CacheRef != nil {
			return []reconcile.Request{{NamespacedName: volume.CacheKey()}}
		}
		return nil
	}
	controller := operator.NewController(mgr).
		For(&v1alpha1.Cache{}).
		Watches(&v1alpha1.NodeVolume{}, handler.EnqueueRequestsFromMapFunc(cacheOfVolume)).
		WatchesRawSource(&r.deletions)
	return r.Nodes.watch(controller, func() client.ObjectList { return &v1alpha1.CacheList{} }).
		Complete(status.AsReconciler(r.Client, r.Recorder, r))
}

// Forget implements status.Forgetter.
func (r *CacheReconciler) Forget(key types.NamespacedName) { r.deletions.Forget(key) }

// Reconcile implements status.Reconciler.
func (r *CacheReconciler) Reconcile(ctx context.Context, cache *v1alpha1.Cache, _ *status.Patcher) status.Outcome {
	untilLost, err := r.dropLostNodes(ctx, cache)
	if err != nil {
		return status.Retry(err)
	}
	if cache.DeletionTimestamp != nil {
		return r.reset(ctx, cache).RetryAfter(untilLost)
	}
	controllerutil.AddFinalizer(cache, v1alpha1.Finalizer)
	cache.Status.Phase = v1alpha1.PhaseReady
	if cache.Spec.ReadOnly {
		return status.Ready("ReadOnly", "Volumes start from this cache, and their changes are dropped").RetryAfter(untilLost)
	}
	return status.Ready("Serving", "Volumes start from this cache and commit to it").RetryAfter(untilLost)
}

// dropLostNodes returns the time until the next node would be lost, or zero.
func (r *CacheReconciler) dropLostNodes(ctx context.Context, cache *v1alpha1.Cache) (next time.Duration, err error) {
	for _, node := range slices.Clone(cache.Status.Nodes) {
		lost, remaining, err := r.Nodes.Lost(ctx, node.Name)
		switch {
		case err != nil:
			return 0, err
		case lost:
			cache.Status.RemoveNode(node.Name)
		case remaining > 0 && (next == 0 || remaining < next):
			next = remaining
		}
	}
	return next, nil
}

func (r *CacheReconciler) reset(ctx context.Context, cache *v1alpha1.Cache) status.Outcome {
	if !controllerutil.ContainsFinalizer(cache, v1alpha1.Finalizer) {
		return status.Outcome{}
	}
	cache.Status.Phase = v1alpha1.PhaseReject
	cache.Status.LastReset = &v1alpha1.CacheReset{CacheGeneration: cache.Status.CacheGeneration, ResetTime: *cache.DeletionTimestamp}
	volumes, err := r.volumesOf(ctx, cache)
	if err != nil {
		return status.Retry(err)
	}
	pods := status.Ready("NoVolumes", "No volume uses the cache")
	if len(volumes) > 0 {
		first := slices.MinFunc(volumes, func(a, b v1alpha1.NodeVolume) int { return strings.Compare(a.Name, b.Name) })
		pods = status.Waiting(reasonResetting, "Waiting for %d volumes to be reclaimed, such as NodeVolume %s of claim %s",
			len(volumes), first.Name, first.Spec.ClaimRef.Name)
	}
	pods.Mirror(cache, v1alpha1.PodsCleared)
	storage := r.resetStorage(ctx, cache)
	storage.Mirror(cache, v1alpha1.StorageReset)
	switch {
	case len(volumes) > 0:
		return pods
	case !conditions.IsTrue(cache, v1alpha1.StorageReset):
		return storage
	}
	controllerutil.RemoveFinalizer(cache, v1alpha1.Finalizer)
	return status.Outcome{}
}

// resetStorage turns to the registry only once no agent can be pushing.
func (r *CacheReconciler) resetStorage(ctx context.Context, cache *v1alpha1.Cache) status.Outcome {
	if nodes := cache.Status.Nodes; len(nodes) > 0 {
		return status.Waiting(reasonResetting, "Waiting for the agents on %d nodes, such as %s, to remove their copies", len(nodes), nodes[0].Name)
	}
	if cache.Status.Image != "" && !conditions.IsTrue(cache, v1alpha1.StorageReset) {
		snapshot := cache.DeepCopy()
		err, done := r.deletions.Run(ctx, client.ObjectKeyFromObject(cache), string(cache.UID), func(ctx context.Context) error {
			return r.deleteImage(ctx, snapshot)
		})
		if !done {
			return status.Waiting(reasonResetting, "Deleting the image %s", cache.Status.Image)
		}
		if err != nil {
			r.Recorder.Eventf(cache, nil, corev1.EventTypeWarning, "ImageLeft", "Delete", "%s",
				names.Clip(fmt.Sprintf("Could not delete the image %s: %v", cache.Status.Image, err), maxEventBytes))
		}
	}
	return status.Ready("Removed", "No node has a copy")
}

// deleteImage contacts only a registry that an administrator has configured, whatever the status says.
func (r *CacheReconciler) deleteImage(ctx context.Context, cache *v1alpha1.Cache) error {
	ctx, cancel := context.WithTimeout(ctx, time.Minute)
	defer cancel()
	objects, err := r.Provisioners.List(ctx)
	if err != nil {
		return err
	}
	for _, object := range objects {
		settings := object.Spec.Registry
		if settings != nil && provisioner.Image(settings, cache.Namespace, v1alpha1.UID(cache.UID)) == cache.Status.Image {
			image, err := r.Images.Open(ctx, settings, cache.Status.Image)
			if err != nil {
				return err
			}
			return image.Delete(ctx)
		}
	}
	return errors.New("no StorageProvisioner has its registry any more")
}

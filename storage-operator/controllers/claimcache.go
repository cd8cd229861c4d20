package controllers

import (
	"context"
	"time"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/types"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"flotilla.dev/storage-operator/api/v1alpha1"
	"flotilla.dev/storage-operator/internal/provisioner"
)

// +kubebuilder:rbac:groups=storage.flotilla.dev,resources=caches,verbs=get;list;watch;create

const (
	// commitPatience is how long a new volume waits for the commits before it.
	commitPatience = 30 * time.Second
	// commitPoll is the pause between looks at them.
	commitPoll = 100 * time.Millisecond
)

// attachCache points a new volume at its Cache, or says how long to wait first.
// While the Cache is being deleted, the volume gets none and starts empty.
func (r *PersistentVolumeClaimReconciler) attachCache(ctx context.Context, p pendingClaim, request provisioner.Request) (time.Duration, error) {
	key := types.NamespacedName{Namespace: p.claim.Namespace, Name: request.CacheName}
	cache, err := find[v1alpha1.Cache](ctx, r.Client, key)
	if err == nil && cache != nil && cache.DeletionTimestamp != nil {
		cache, err = find[v1alpha1.Cache](ctx, r.Live, key) // The reset may be over.
	}
	if err != nil {
		return 0, err
	}
	if cache == nil {
		cache = &v1alpha1.Cache{ObjectMeta: metav1.ObjectMeta{Namespace: key.Namespace, Name: key.Name, Finalizers: []string{v1alpha1.Finalizer}}}
		if err := r.Client.Create(ctx, cache); err != nil {
			return conflictDelay, client.IgnoreAlreadyExists(err)
		}
	}
	if cache.DeletionTimestamp != nil {
		return 0, nil
	}
	spec := &request.Volume.Spec
	if time.Since(p.started) < commitPatience {
		if pending, err := r.commitPending(ctx, cache, spec); pending || err != nil {
			return commitPoll, err
		}
	}
	spec.CacheRef = &v1alpha1.CacheReference{Name: cache.Name, UID: v1alpha1.UID(cache.UID), Mode: cache.Spec.Mode}
	return 0, nil
}

// commitPending reports whether a newer snapshot is about to reach the new volume's node.
func (r *PersistentVolumeClaimReconciler) commitPending(ctx context.Context, cache *v1alpha1.Cache, spec *v1alpha1.NodeVolumeSpec) (bool, error) {
	shared := spec.Provisioner.Registry != nil
	volumes, err := r.volumesOf(ctx, cache)
	if err != nil {
		return false, err
	}
	for i := range volumes {
		if !cache.TakesCommits() || !volumes[i].IsPublished() || !shared && volumes[i].Spec.NodeName != spec.NodeName {
			continue
		}
		volume, err := observeVolume(ctx, r.Client, volumes[i].Name)
		if err != nil || volume.Record == nil {
			return true, err // It has just gone, so look again.
		}
		if pods, err := r.podsNaming(ctx, volume.Record.ClaimKey()); err != nil || volume.CommitPending(pods) {
			return true, err
		}
	}
	if !shared {
		return false, nil
	}
	// The cache may not show a commit yet whose volume is already gone.
	latest, err := find[v1alpha1.Cache](ctx, r.Live, client.ObjectKeyFromObject(cache))
	return latest != nil && pushPending(&latest.Status, spec.NodeName), err
}

func pushPending(status *v1alpha1.CacheStatus, node string) bool {
	local := status.Node(node)
	return status.LastImageGeneration < status.CacheGeneration &&
		(local == nil || local.CacheGeneration < status.CacheGeneration) &&
		status.LastWritten != nil && time.Since(status.LastWritten.Time) < commitPatience
}

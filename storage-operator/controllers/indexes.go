package controllers

import (
	"context"
	"errors"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/types"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"flotilla.dev/storage-operator/api/v1alpha1"
	"flotilla.dev/storage-operator/internal/lifecycle"
	"flotilla.dev/storage-operator/internal/provisioner"
)

// The fields by which the cache can be searched.
const (
	byNode    = "node"
	byCache   = "cache"
	byClaim   = "claim"
	byJob     = "job"
	byHelped  = "helped"
	byUnbound = "unbound"
)

func addIndexes(ctx context.Context, indexer client.FieldIndexer) error {
	return errors.Join(
		index(ctx, indexer, &v1alpha1.NodeVolume{}, byNode, func(volume *v1alpha1.NodeVolume) []string {
			return []string{volume.Spec.NodeName}
		}),
		index(ctx, indexer, &v1alpha1.NodeVolume{}, byCache, func(volume *v1alpha1.NodeVolume) []string {
			if volume.Spec.CacheRef == nil {
				return nil
			}
			return []string{string(volume.Spec.CacheRef.UID)}
		}),
		index(ctx, indexer, &v1alpha1.NodeVolume{}, byJob, func(volume *v1alpha1.NodeVolume) []string {
			return []string{volume.Spec.ClaimRef.Namespace + "/" + volume.Status.Usage.LastPod.Job}
		}),
		index(ctx, indexer, &v1alpha1.Cache{}, byNode, func(cache *v1alpha1.Cache) (nodes []string) {
			for _, node := range cache.Status.Nodes {
				nodes = append(nodes, node.Name)
			}
			return nodes
		}),
		index(ctx, indexer, &corev1.Pod{}, byClaim, lifecycle.Claims),
		index(ctx, indexer, &corev1.Pod{}, byJob, func(pod *corev1.Pod) []string {
			return lifecycle.Jobs(v1alpha1.Usage{}, []corev1.Pod{*pod})
		}),
		index(ctx, indexer, &corev1.Pod{}, byHelped, func(pod *corev1.Pod) []string {
			return when(pod.Labels[v1alpha1.HelperLabel] != "", pod.Labels[v1alpha1.HelperLabel])
		}),
		index(ctx, indexer, &corev1.PersistentVolumeClaim{}, byUnbound, func(claim *corev1.PersistentVolumeClaim) []string {
			return when(claim.Spec.VolumeName == "", "true")
		}),
		index(ctx, indexer, &corev1.PersistentVolumeClaim{}, byNode, func(claim *corev1.PersistentVolumeClaim) []string {
			return when(claim.Spec.VolumeName == "", claim.Annotations[provisioner.SelectedNodeAnnotation])
		}),
	)
}

func index[O client.Object](ctx context.Context, indexer client.FieldIndexer, kind O, field string, values func(O) []string) error {
	return indexer.IndexField(ctx, kind, field, func(object client.Object) []string { return values(object.(O)) })
}

func when[T any](condition bool, value T) []T {
	if condition {
		return []T{value}
	}
	return nil
}

func (c Cluster) podsNaming(ctx context.Context, claim types.NamespacedName) ([]corev1.Pod, error) {
	var pods corev1.PodList
	err := c.Client.List(ctx, &pods, client.InNamespace(claim.Namespace), client.MatchingFields{byClaim: claim.Name})
	return pods.Items, err
}

// volumesOf returns a cache's NodeVolumes, which must not be changed.
func (c Cluster) volumesOf(ctx context.Context, cache *v1alpha1.Cache) ([]v1alpha1.NodeVolume, error) {
	var volumes v1alpha1.NodeVolumeList
	err := c.Client.List(ctx, &volumes, client.MatchingFields{byCache: string(cache.UID)}, client.UnsafeDisableDeepCopy)
	return volumes.Items, err
}

package agent

import (
	"context"
	"path/filepath"
	"time"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/types"
	"k8s.io/apimachinery/pkg/util/sets"
	"k8s.io/apimachinery/pkg/util/wait"
	ctrl "sigs.k8s.io/controller-runtime"

	"flotilla.dev/storage-operator/api/v1alpha1"
	"flotilla.dev/storage-operator/internal/store"
)

const scanInterval = time.Minute

// reportUnknownDirectories tells of volumes without a NodeVolume. They may hold
// retained data, so only a person may delete them.
func (a *agent) reportUnknownDirectories(ctx context.Context) error {
	log, reported := ctrl.LoggerFrom(a.lifetime), sets.New[string]()
	// The kubelet's events also give a node's name as its UID, and kubectl describe expects it.
	node := &corev1.ObjectReference{APIVersion: "v1", Kind: "Node", Name: a.node, UID: types.UID(a.node)}
	wait.UntilWithContext(ctx, func(ctx context.Context) {
		unknown, err := a.findUnknownDirectories(ctx)
		if err != nil {
			log.Error(err, "Cannot look for unknown directories")
			return
		}
		unknownDirectories.Set(float64(unknown.Len()))
		if fresh := sets.List(unknown.Difference(reported)); len(fresh) > 0 {
			log.Info("Found volume directories without a NodeVolume", "paths", fresh)
			a.recorder.Eventf(node, nil, corev1.EventTypeWarning, "UnknownDirectory", "Scan",
				"%d volume directories have no NodeVolume and are left alone, such as %.800s", unknown.Len(), fresh[0])
		}
		reported = unknown
	}, scanInterval)
	return nil
}

// findUnknownDirectories looks at the disk before and after it reads the
// NodeVolumes, so that a volume that is just coming or going does not count.
func (a *agent) findUnknownDirectories(ctx context.Context) (sets.Set[string], error) {
	before, err := a.volumeDirectories()
	if err != nil {
		return nil, err
	}
	var volumes v1alpha1.NodeVolumeList
	if err := a.client.List(ctx, &volumes); err != nil {
		return nil, err
	}
	for _, volume := range volumes.Items {
		if volume.Spec.Provisioner.Type == v1alpha1.TypePod {
			continue
		}
		if s, err := a.roots.storeAt(volume.Spec.Path); err == nil {
			before.Delete(volumeDirectory(s, string(volume.Spec.ClaimRef.UID)))
		}
	}
	after, err := a.volumeDirectories()
	return before.Intersection(after), err
}

func (a *agent) volumeDirectories() (sets.Set[string], error) {
	paths := sets.New[string]()
	for _, s := range a.roots.all() {
		ids, err := s.VolumeIDs()
		if err != nil {
			return nil, err
		}
		for _, id := range ids {
			paths.Insert(volumeDirectory(s, id))
		}
	}
	return paths, nil
}

func volumeDirectory(s *store.Store, id string) string {
	return filepath.Dir(store.DataPath(s.Path(), id, false))
}

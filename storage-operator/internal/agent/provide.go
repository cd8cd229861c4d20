package agent

import (
	"cmp"
	"context"
	"errors"
	"fmt"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	ctrl "sigs.k8s.io/controller-runtime"

	"flotilla.dev/storage-operator/api/v1alpha1"
	"flotilla.dev/storage-operator/internal/store"
)

// provide makes a volume or restores it. It never passes an empty directory off
// as a volume that pods may have written to.
func (a *agent) provide(ctx context.Context, s *store.Store, volume *v1alpha1.NodeVolume) error {
	data := dataOf(s, volume)
	if volume.Spec.CacheRef == nil {
		if !volume.IsPublished() {
			return data.CreatePlain()
		}
		if exists, err := data.HasPlain(); exists || err != nil {
			return err
		}
	} else if err := data.Restore(); !errors.Is(err, store.ErrNoVolume) {
		return err
	} else if !volume.IsPublished() {
		return a.checkout(ctx, s, volume)
	}
	return fmt.Errorf("the volume's data is missing from %s: mount its disk and restart the agent, or delete the claim", s.Path())
}

func (a *agent) checkout(ctx context.Context, s *store.Store, volume *v1alpha1.NodeVolume) error {
	c := a.copyFor(s, volume)
	defer a.tidy.Wake(c.key)
	cache, err := c.read(ctx)
	if err != nil {
		return err
	}
	serving := cache != nil && cache.DeletionTimestamp == nil
	if serving {
		if err := c.Register(ownerOf(volume)); err != nil {
			return err
		}
		c.catchUp(ctx, cache, volume)
	}
	base, err := dataOf(s, volume).Checkout(ctx, store.Checkout{Cache: string(c.uid), Mode: volume.Spec.CacheRef.Mode, Perms: 0o777, Empty: !serving})
	if err != nil || !serving {
		return err
	}
	if base == nil {
		checkouts.WithLabelValues("miss").Inc()
	} else {
		checkouts.WithLabelValues("hit").Inc()
	}
	err = c.updateStatus(ctx, func(status *v1alpha1.CacheStatus, node *v1alpha1.CacheNode) {
		now := metav1.Now()
		status.Used++
		status.LastUsed, node.LastUsed = &now, &now
		if base != nil && base.Generation > 0 && base.Generation >= node.CacheGeneration {
			node.CacheGeneration, node.SnapshotID, node.LastImageID = base.Generation, base.ID, cmp.Or(base.ImageID, node.LastImageID)
		}
	})
	if err != nil { // The volume is worth more than the count.
		ctrl.LoggerFrom(ctx).Error(err, "Cannot record the use of a cache")
	}
	return nil
}

func ownerOf(volume *v1alpha1.NodeVolume) store.Owner {
	return store.Owner{Namespace: volume.Spec.ClaimRef.Namespace, Name: volume.Spec.CacheRef.Name, Registry: volume.Spec.Provisioner.Registry}
}

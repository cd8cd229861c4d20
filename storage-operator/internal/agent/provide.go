package agent

import (
	"context"
	"errors"
	"fmt"
	"time"

	ctrl "sigs.k8s.io/controller-runtime"

	"flotilla.dev/storage-operator/api/v1alpha1"
	"flotilla.dev/storage-operator/internal/store"
)

// reportDelay gathers the volumes of a burst into one update of their Cache.
const reportDelay = time.Second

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
	} else if err := data.Restore(); err == nil {
		if err := flushSuccess(data, volume); err != nil { // The volume still serves.
			ctrl.LoggerFrom(ctx).Error(err, "Cannot flush the volume, so a restart of the node would drop its commit")
		}
		return nil
	} else if !errors.Is(err, store.ErrNoVolume) {
		return err
	} else if !volume.IsPublished() {
		return a.checkout(ctx, s, volume)
	}
	return fmt.Errorf("the volume's data is missing from %s: mount its disk and restart the agent, or delete the claim", s.Path())
}

func (a *agent) checkout(ctx context.Context, s *store.Store, volume *v1alpha1.NodeVolume) error {
	c := a.copyFor(s, volume)
	defer a.tidy.WakeAfter(c.key, reportDelay)
	cache := &v1alpha1.Cache{}
	// Only the API server is sure to know a new Cache, or the registry's newest snapshot.
	if err := a.client.Get(ctx, c.key, cache); err != nil || v1alpha1.UID(cache.UID) != c.uid || volume.Spec.Provisioner.Registry != nil {
		if cache, err = c.read(ctx); err != nil {
			return err
		}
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
	c.unreportedUses.Add(1)
	return nil
}

func ownerOf(volume *v1alpha1.NodeVolume) store.Owner {
	return store.Owner{Namespace: volume.Spec.ClaimRef.Namespace, Name: volume.Spec.CacheRef.Name, Registry: volume.Spec.Provisioner.Registry}
}

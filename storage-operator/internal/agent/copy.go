package agent

import (
	"cmp"
	"context"
	"sync"
	"sync/atomic"
	"time"

	"golang.org/x/sync/singleflight"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/types"
	"k8s.io/apimachinery/pkg/util/wait"
	"k8s.io/client-go/util/retry"
	ctrl "sigs.k8s.io/controller-runtime"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"flotilla.dev/pkg/names"
	"flotilla.dev/pkg/status"
	"flotilla.dev/storage-operator/api/v1alpha1"
	"flotilla.dev/storage-operator/internal/store"
)

const (
	apiTimeout    = 30 * time.Second
	maxErrorBytes = 512
)

// conflictBackoff outlasts a burst of updates from many nodes.
var conflictBackoff = wait.Backoff{Duration: 5 * time.Millisecond, Factor: 1.3, Jitter: 1, Steps: 22}

type copyKey struct {
	store *store.Store
	uid   v1alpha1.UID
}

// cacheCopy is what one store holds of one Cache.
type cacheCopy struct {
	store.Cache
	agent *agent
	key   types.NamespacedName
	uid   v1alpha1.UID
	// lifetime bounds pushes and pulls, and ends when the Cache is deleted.
	lifetime context.Context
	end      func()

	// writing orders commits, their generations and resets.
	writing sync.Mutex
	// reporting keeps this node's updates from conflicting with each other.
	reporting sync.Mutex
	// unreportedUses counts the volumes that the status does not show yet.
	unreportedUses atomic.Int64
	pulls          singleflight.Group
	// pulling makes each pull start from the result of the one before.
	pulling sync.Mutex
	pusher  pusher
}

func (a *agent) copyFor(s *store.Store, volume *v1alpha1.NodeVolume) *cacheCopy {
	return a.copyOf(s, volume.Spec.CacheRef.UID, volume.CacheKey())
}

func (a *agent) copyOf(s *store.Store, uid v1alpha1.UID, key types.NamespacedName) *cacheCopy {
	a.mu.Lock()
	defer a.mu.Unlock()
	c := a.copies[copyKey{s, uid}]
	if c == nil {
		c = &cacheCopy{Cache: s.Cache(string(uid)), agent: a, key: key, uid: uid}
		c.lifetime, c.end = context.WithCancel(a.lifetime)
		a.copies[copyKey{s, uid}] = c
	}
	return c
}

// findCopies loads the copies on disk, whose Caches may have been deleted meanwhile.
func (a *agent) findCopies() error {
	for _, s := range a.roots.all() {
		ids, err := s.CacheIDs()
		if err != nil {
			return err
		}
		for _, id := range ids {
			if owner, err := s.Cache(id).Owner(); err != nil {
				ctrl.LoggerFrom(a.lifetime).Error(err, "Leaving a cache alone whose owner cannot be read")
			} else if owner != nil && owner.Namespace != "" {
				a.copyOf(s, v1alpha1.UID(id), types.NamespacedName{Namespace: owner.Namespace, Name: owner.Name})
			}
		}
	}
	return nil
}

// read returns the Cache from the API server, or nil if it no longer exists.
func (c *cacheCopy) read(ctx context.Context) (*v1alpha1.Cache, error) {
	ctx, cancel := context.WithTimeout(ctx, apiTimeout)
	defer cancel()
	cache := &v1alpha1.Cache{}
	if err := c.agent.live.Get(ctx, c.key, cache); err != nil || v1alpha1.UID(cache.UID) != c.uid {
		return nil, client.IgnoreNotFound(err)
	}
	return cache, nil
}

// updateStatus applies change to the latest status and this node's entry in it,
// unless the Cache has been deleted.
func (c *cacheCopy) updateStatus(ctx context.Context, change func(*v1alpha1.CacheStatus, *v1alpha1.CacheNode)) error {
	c.reporting.Lock()
	defer c.reporting.Unlock()
	ctx, cancel := context.WithTimeout(ctx, apiTimeout)
	defer cancel()
	return retry.RetryOnConflict(conflictBackoff, func() error {
		cache, err := c.read(ctx)
		if cache == nil || cache.DeletionTimestamp != nil {
			return err
		}
		patcher := status.NewPatcher(c.agent.client, cache)
		if cache.Status.Node(c.agent.node) == nil {
			cache.Status.Nodes = append(cache.Status.Nodes, v1alpha1.CacheNode{Name: c.agent.node})
		}
		change(&cache.Status, cache.Status.Node(c.agent.node))
		return patcher.SaveStatus(ctx)
	})
}

// announce lists the copy and its uses in the Cache's status, and gives a new
// commit its generation. The snapshot's ID keeps a repeat from counting twice. It needs c.writing.
func (c *cacheCopy) announce(ctx context.Context) error {
	head, err := c.Head()
	if err != nil {
		return err
	}
	var generation int64
	uses := c.unreportedUses.Load()
	err = c.updateStatus(ctx, func(status *v1alpha1.CacheStatus, node *v1alpha1.CacheNode) {
		now := metav1.Now()
		if uses > 0 {
			status.Used, status.LastUsed, node.LastUsed = status.Used+uses, &now, &now
		}
		switch {
		case head == nil:
			return
		case head.Generation != 0:
			generation = head.Generation
			// A status that was lost, as in a restore, must not hand a number out twice.
			status.CacheGeneration = max(status.CacheGeneration, generation)
		case node.SnapshotID == head.ID:
			generation = node.CacheGeneration
		default:
			status.CacheGeneration++
			generation, status.LastWritten = status.CacheGeneration, &now
		}
		node.CacheGeneration, node.SnapshotID, node.LastImageID = generation, head.ID, cmp.Or(head.ImageID, node.LastImageID)
	})
	if err != nil {
		return err
	}
	c.unreportedUses.Add(-uses)
	if head == nil || head.Generation == generation || generation == 0 {
		return nil
	}
	return c.Annotate(head.ID, func(s *store.Snapshot) { s.Generation = generation })
}

// reset removes the copy of a deleted Cache, as far as its volumes allow.
func (c *cacheCopy) reset() error {
	c.end()
	c.pusher.wait()
	c.pulling.Lock()
	defer c.pulling.Unlock()
	c.writing.Lock()
	defer c.writing.Unlock()
	return c.Reset()
}

// reportFailure shows an error on the Cache and, given a volume, on its claim.
func (c *cacheCopy) reportFailure(ctx context.Context, cache *v1alpha1.Cache, volume *v1alpha1.NodeVolume, reason string, failure error) {
	log := ctrl.LoggerFrom(ctx).WithValues("cache", c.key)
	log.Error(failure, reason)
	entry := v1alpha1.CacheError{Error: names.Clip(failure.Error(), maxErrorBytes), Happened: metav1.Now()}
	c.agent.recorder.Eventf(cache, nil, corev1.EventTypeWarning, reason, "Sync", "Node %s: %s", c.agent.node, entry.Error)
	if volume != nil {
		ref := volume.Spec.ClaimRef
		claim := &corev1.PersistentVolumeClaim{ObjectMeta: metav1.ObjectMeta{Namespace: ref.Namespace, Name: ref.Name, UID: types.UID(ref.UID)}}
		c.agent.recorder.Eventf(claim, nil, corev1.EventTypeWarning, reason, "Sync", "%s", entry.Error)
		entry.VolumeName = volume.Name
	}
	err := c.updateStatus(ctx, func(status *v1alpha1.CacheStatus, node *v1alpha1.CacheNode) {
		entry.CacheGeneration = status.CacheGeneration
		node.LastError = &entry
	})
	if err != nil {
		log.Error(err, "Cannot record the failure")
	}
}

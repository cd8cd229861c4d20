package agent

import (
	"context"
	"errors"
	"maps"
	"time"

	"k8s.io/apimachinery/pkg/types"
	"k8s.io/client-go/util/retry"
	"k8s.io/client-go/util/workqueue"
	ctrl "sigs.k8s.io/controller-runtime"
	"sigs.k8s.io/controller-runtime/pkg/builder"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/controller-runtime/pkg/reconcile"
	"sigs.k8s.io/controller-runtime/pkg/source"

	"flotilla.dev/pkg/operator"
	"flotilla.dev/pkg/predicates"
	"flotilla.dev/pkg/status"
	"flotilla.dev/storage-operator/api/v1alpha1"
)

// copyReconciler looks after this node's copies of a Cache: it announces,
// pushes, collects, expires and resets them. A request names the Cache.
type copyReconciler struct{ *agent }

func (r *copyReconciler) setupWithManager(mgr ctrl.Manager) error {
	onDisk := source.Func(func(_ context.Context, queue workqueue.TypedRateLimitingInterface[reconcile.Request]) error {
		r.mu.Lock()
		defer r.mu.Unlock()
		for _, c := range r.copies {
			queue.Add(reconcile.Request{NamespacedName: c.key})
		}
		return nil
	})
	type concern struct {
		UID        types.UID
		Generation int64
		Listed     bool
	}
	relevant := predicates.Changed(func(cache *v1alpha1.Cache) concern {
		return concern{cache.UID, cache.Generation, cache.Status.Node(r.node) != nil} // Deletion moves the generation.
	})
	return operator.NewController(mgr).
		For(&v1alpha1.Cache{}, builder.WithPredicates(relevant)).
		WatchesRawSource(onDisk).
		WatchesRawSource(&r.tidy).
		Complete(r)
}

func (r *copyReconciler) Reconcile(ctx context.Context, request reconcile.Request) (reconcile.Result, error) {
	cache, copies := &v1alpha1.Cache{}, r.copiesOf(request.NamespacedName)
	if err := r.client.Get(ctx, request.NamespacedName, cache); client.IgnoreNotFound(err) != nil {
		return reconcile.Result{}, err
	}
	var untilExpiry time.Duration
	var failures error
	for _, c := range copies {
		left, err := r.tend(ctx, c, cache)
		if left > 0 && (untilExpiry == 0 || left < untilExpiry) {
			untilExpiry = left
		}
		failures = errors.Join(failures, err)
	}
	if failures == nil && untilExpiry == 0 && cache.Status.Node(r.node) != nil {
		failures = r.unlist(ctx, request.NamespacedName)
	}
	if failures != nil {
		ctrl.LoggerFrom(ctx).Error(failures, "Cannot tidy the cache")
		return reconcile.Result{RequeueAfter: retryDelay}, nil
	}
	return reconcile.Result{RequeueAfter: untilExpiry}, nil
}

func (r *copyReconciler) copiesOf(key types.NamespacedName) (copies []*cacheCopy) {
	r.mu.Lock()
	defer r.mu.Unlock()
	for _, c := range r.copies {
		if c.key == key {
			copies = append(copies, c)
		}
	}
	return copies
}

// tend returns the time until the copy expires, or zero if it is gone.
func (r *copyReconciler) tend(ctx context.Context, c *cacheCopy, cache *v1alpha1.Cache) (time.Duration, error) {
	if v1alpha1.UID(cache.UID) != c.uid || cache.DeletionTimestamp != nil {
		var err error
		if cache, err = c.read(ctx); err != nil {
			return 0, err
		}
		if cache == nil || cache.DeletionTimestamp != nil {
			return 0, r.remove(c, cache == nil)
		}
	}
	left, err := c.Expire(cache.Spec.UnusedTTL.Duration)
	if left == 0 || err != nil {
		return 0, err
	}
	head, err := c.Head()
	if err == nil && (cache.Status.Node(r.node) == nil || c.unreportedUses.Load() > 0 || head != nil && head.Generation == 0) {
		c.writing.Lock()
		err = c.announce(ctx)
		c.writing.Unlock()
	}
	if owner, _ := c.Owner(); owner != nil && owner.Registry != nil && head != nil {
		c.pusher.request(c.lifetime, c.pushUntilCurrent)
	}
	return max(left, time.Second), errors.Join(err, c.Collect())
}

func (r *copyReconciler) remove(c *cacheCopy, forget bool) error {
	if err := c.reset(); err != nil || !forget {
		return err
	}
	if owner, err := c.Owner(); owner != nil || err != nil {
		return err // A volume still holds layers, and wakes the Cache when it ends.
	}
	r.mu.Lock()
	defer r.mu.Unlock()
	maps.DeleteFunc(r.copies, func(_ copyKey, known *cacheCopy) bool { return known == c })
	return nil
}

// unlist takes this node out of a Cache's status, unless a new copy has appeared meanwhile.
func (r *copyReconciler) unlist(ctx context.Context, key types.NamespacedName) error {
	return retry.RetryOnConflict(conflictBackoff, func() error {
		cache := &v1alpha1.Cache{}
		if err := r.live.Get(ctx, key, cache); err != nil {
			return client.IgnoreNotFound(err)
		}
		for _, c := range r.copiesOf(key) {
			if c.uid != v1alpha1.UID(cache.UID) {
				continue
			}
			if head, err := c.Head(); head != nil || err != nil {
				return err
			}
			if owner, err := c.Owner(); owner != nil && cache.DeletionTimestamp == nil || err != nil {
				return err
			}
		}
		patcher := status.NewPatcher(r.client, cache)
		cache.Status.RemoveNode(r.node)
		return client.IgnoreNotFound(patcher.SaveStatus(ctx))
	})
}

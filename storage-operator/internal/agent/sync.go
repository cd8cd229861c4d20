package agent

import (
	"context"
	"fmt"
	"sync"
	"time"

	"k8s.io/apimachinery/pkg/util/wait"

	"flotilla.dev/storage-operator/api/v1alpha1"
	"flotilla.dev/storage-operator/internal/provisioner"
	"flotilla.dev/storage-operator/internal/registry"
	"flotilla.dev/storage-operator/internal/store"
)

// catchUp pulls the registry's snapshot if it is newer than the local one. If
// that fails, the volume starts from what the node has.
func (c *cacheCopy) catchUp(ctx context.Context, cache *v1alpha1.Cache, volume *v1alpha1.NodeVolume) {
	settings, remote := volume.Spec.Provisioner.Registry, cache.Status
	if settings == nil || remote.LastImageID == "" || remote.Image != provisioner.Image(settings, c.key.Namespace, c.uid) {
		return
	}
	// Volumes that start together share one pull, which none of them may cancel.
	pull := c.pulls.DoChan(remote.LastImageID, func() (any, error) {
		c.pulling.Lock()
		defer c.pulling.Unlock()
		head, err := c.Head()
		if err != nil || head != nil && (head.Generation == 0 || head.Generation >= remote.LastImageGeneration) {
			return nil, err
		}
		defer c.agent.tidy.Wake(c.key)
		image, err := c.openImage(c.lifetime, settings)
		if err != nil {
			return nil, err
		}
		return nil, image.Pull(c.lifetime, c.Cache,
			registry.Wanted{ImageID: remote.LastImageID, Generation: remote.LastImageGeneration, Mode: cache.Spec.Mode, Replaces: head})
	})
	select {
	case <-ctx.Done():
	case pulled := <-pull:
		if pulled.Err != nil && c.lifetime.Err() == nil {
			registryErrors.WithLabelValues("pull").Inc()
			c.reportFailure(ctx, cache, volume, "PullFailed", fmt.Errorf("starting from the node's own snapshot, or empty: %w", pulled.Err))
		}
	}
}

func (c *cacheCopy) openImage(ctx context.Context, settings *v1alpha1.Registry) (*registry.Image, error) {
	ctx, cancel := context.WithTimeout(ctx, apiTimeout)
	defer cancel()
	return c.agent.images.Open(ctx, settings, provisioner.Image(settings, c.key.Namespace, c.uid))
}

// pushUntilCurrent retries until the registry has this node's snapshot or a newer one.
func (c *cacheCopy) pushUntilCurrent(ctx context.Context) {
	delay := wait.Backoff{Duration: time.Second, Factor: 2, Jitter: 0.2, Steps: 10, Cap: 30 * time.Second}.DelayFunc()
	reported := false
	_ = delay.Until(ctx, true, true, func(ctx context.Context) (bool, error) { // Fails only when cancelled.
		cache, err := c.read(ctx)
		if cache == nil || cache.DeletionTimestamp != nil {
			return err == nil, nil
		}
		if err = c.push(ctx, cache); err != nil && ctx.Err() == nil {
			registryErrors.WithLabelValues("push").Inc()
			if !reported {
				c.reportFailure(ctx, cache, nil, "PushFailed", fmt.Errorf("will try again: %w", err))
			}
			reported = true
		}
		return err == nil, nil
	})
}

func (c *cacheCopy) push(ctx context.Context, cache *v1alpha1.Cache) error {
	owner, err := c.Owner()
	if owner == nil || owner.Registry == nil {
		return err
	}
	pinned, err := c.Pin()
	if err != nil {
		return err
	}
	head := pinned.Snapshot
	isNewer := func(status *v1alpha1.CacheStatus) bool {
		return head != nil && head.Generation > status.LastImageGeneration
	}
	if !isNewer(&cache.Status) {
		pinned.Close()
		return nil
	}
	imageID, err := c.upload(ctx, owner.Registry, pinned, isNewer)
	pinned.Close()
	if current, _ := c.Head(); current == nil || current.ID != head.ID {
		defer c.agent.tidy.Wake(c.key) // The pins may have kept layers from being collected.
	}
	if imageID == "" {
		return err
	}
	err = c.updateStatus(ctx, func(status *v1alpha1.CacheStatus, node *v1alpha1.CacheNode) {
		node.LastImageID = imageID
		if isNewer(status) {
			status.Image = provisioner.Image(owner.Registry, c.key.Namespace, c.uid)
			status.LastImageID, status.LastImageGeneration = imageID, head.Generation
		}
	})
	if err != nil {
		return err
	}
	return c.Annotate(head.ID, func(s *store.Snapshot) { s.ImageID = imageID })
}

// upload returns no ID if the snapshot has been overtaken, or its Cache deleted, meanwhile.
func (c *cacheCopy) upload(ctx context.Context, settings *v1alpha1.Registry, pinned *store.Pinned, isNewer func(*v1alpha1.CacheStatus) bool) (string, error) {
	image, err := c.openImage(ctx, settings)
	if err != nil {
		return "", err
	}
	// Recorded first, so that a deletion finds the image whenever this process dies.
	err = c.updateStatus(ctx, func(status *v1alpha1.CacheStatus, _ *v1alpha1.CacheNode) {
		if status.Image == "" {
			status.Image = provisioner.Image(settings, c.key.Namespace, c.uid)
		}
	})
	if err != nil {
		return "", err
	}
	return image.Push(ctx, pinned, func() (bool, error) {
		cache, err := c.read(ctx)
		return cache != nil && cache.DeletionTimestamp == nil && isNewer(&cache.Status), err
	})
}

// pusher runs one push at a time, and once more after any request that came in between.
type pusher struct {
	mu    sync.Mutex
	again bool
	// stopped is nil while nothing runs.
	stopped chan struct{}
}

func (p *pusher) request(ctx context.Context, push func(context.Context)) {
	p.mu.Lock()
	defer p.mu.Unlock()
	p.again = true
	if p.stopped != nil {
		return
	}
	stopped := make(chan struct{})
	p.stopped = stopped
	go func() {
		defer close(stopped)
		for p.next(ctx) {
			push(ctx)
		}
	}()
}

func (p *pusher) next(ctx context.Context) bool {
	p.mu.Lock()
	defer p.mu.Unlock()
	again := p.again && ctx.Err() == nil
	p.again = false
	if !again {
		p.stopped = nil
	}
	return again
}

// wait returns once the current push, if any, has ended.
func (p *pusher) wait() {
	p.mu.Lock()
	stopped := p.stopped
	p.mu.Unlock()
	if stopped != nil {
		<-stopped
	}
}

package agent

import (
	"context"
	"errors"
	"fmt"

	ctrl "sigs.k8s.io/controller-runtime"

	"flotilla.dev/storage-operator/api/v1alpha1"
	"flotilla.dev/storage-operator/internal/lifecycle"
	"flotilla.dev/storage-operator/internal/store"
)

const (
	reasonUnchanged    = "Unchanged"
	reasonCommitFailed = "CommitFailed"
)

var (
	discarded = result{reason: v1alpha1.ReasonDiscarded, message: "The volume's data has been removed"}
	outcomes  = map[string]string{
		v1alpha1.ReasonCommitted: "committed", v1alpha1.ReasonDiscarded: "discarded", reasonUnchanged: "unchanged", reasonCommitFailed: "failed",
	}
)

// reclaim removes a volume, after committing it if so asked.
func (a *agent) reclaim(ctx context.Context, s *store.Store, volume *v1alpha1.NodeVolume) result {
	data, ended := dataOf(s, volume), discarded
	if volume.Spec.CacheRef == nil {
		ended.err = data.Remove()
		return ended
	}
	c := a.copyFor(s, volume)
	defer a.tidy.Wake(c.key)
	if volume.Spec.Action == v1alpha1.ActionCommit {
		if ended = c.commit(ctx, data, volume); ended.err != nil {
			return ended
		}
	}
	if ended.err = data.Remove(); ended.err != nil {
		return ended
	}
	// A deleted Cache waits for its volumes, and must leave nothing behind when it goes.
	if cache, err := c.read(ctx); err != nil || cache == nil || cache.DeletionTimestamp != nil {
		if ended.err = err; err == nil {
			ended.err = c.reset()
		}
	} else {
		c.MarkUsed()
	}
	if ended.err == nil {
		commits.WithLabelValues(outcomes[ended.reason]).Inc()
	}
	return ended
}

// commit returns an error only if it is worth another try. Any other failure is
// reported and the volume given up, since keeping it would keep a full disk full.
func (c *cacheCopy) commit(ctx context.Context, data store.Volume, volume *v1alpha1.NodeVolume) result {
	c.writing.Lock()
	defer c.writing.Unlock()
	cache, err := c.read(ctx)
	if err != nil {
		return result{err: err}
	} else if cache == nil || !cache.TakesCommits() {
		return result{reason: v1alpha1.ReasonDiscarded, message: "The cache takes no commits, so the volume's changes were dropped"}
	}
	snapshot, err := commitData(ctx, data, volume, int(cache.Spec.MaxLayers))
	switch {
	case errors.Is(err, store.ErrNoVolume):
		return discarded
	case errors.Is(err, store.ErrBusy) || err != nil && ctx.Err() != nil:
		return result{err: err}
	case err != nil:
		err = fmt.Errorf("the commit failed, and the cache keeps its previous snapshot: %w", err)
		c.reportFailure(ctx, cache, volume, reasonCommitFailed, err)
		return result{reason: reasonCommitFailed, message: err.Error()}
	case snapshot == nil:
		return result{reason: reasonUnchanged, message: "The volume was unchanged, so there was nothing to commit"}
	}
	if err := c.announce(ctx); err != nil { // The copy's reconciler repeats it.
		ctrl.LoggerFrom(ctx).Error(err, "Cannot record a commit yet")
	}
	return result{reason: v1alpha1.ReasonCommitted, message: "The volume is now snapshot " + snapshot.ID}
}

// commitData commits as far as what is known of the volume's pods allows.
func commitData(ctx context.Context, data store.Volume, volume *v1alpha1.NodeVolume, maxLayers int) (*store.Snapshot, error) {
	switch torn, err := mayBeTorn(data, volume); {
	case err != nil:
		return nil, err
	case torn:
		if snapshot, err := data.Committed(); snapshot != nil || err != nil {
			return snapshot, err
		}
		return nil, errors.New("the node has restarted since the pod ended, so its last writes may not have reached the disk")
	case lifecycle.MayBeLive(volume):
		return data.CommitLive(ctx, maxLayers)
	default:
		return data.Commit(ctx, maxLayers)
	}
}

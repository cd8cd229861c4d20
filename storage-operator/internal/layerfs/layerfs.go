// Package layerfs gives a machine without Kubernetes the agent's cache store.
package layerfs

import (
	"context"
	"errors"
	"fmt"
	"os"
	"strings"
	"time"

	"flotilla.dev/pkg/names"
	"flotilla.dev/storage-operator/api/v1alpha1"
	"flotilla.dev/storage-operator/internal/registry"
	"flotilla.dev/storage-operator/internal/store"
)

// idPrefix keeps these volumes and caches apart from an agent's.
const idPrefix = "layerfs-"

// Session is a store that is locked for one command.
type Session struct {
	store  *store.Store
	unlock func()
}

// Target is a cache and where it is used.
type Target struct {
	Name string
	// Dir is empty for the cache's own place in the store.
	Dir string
	// Image is nil without a registry.
	Image *registry.Image
}

// Open waits until no other command has the store.
func Open(root string) (*Session, error) {
	s, err := store.Open(root)
	if err != nil {
		return nil, err
	}
	unlock, err := s.Lock()
	if err != nil {
		s.Close()
		return nil, err
	}
	return &Session{store: s, unlock: unlock}, nil
}

// Close unlocks the store.
func (s *Session) Close() {
	s.unlock()
	s.store.Close()
}

func cacheID(name string) string { return names.Shorten(idPrefix+name, names.MaxObject) }

// Mount makes a volume, or restores the one that is there, and returns its directory.
func (s *Session) Mount(ctx context.Context, target Target, mode v1alpha1.CacheMode, perms os.FileMode) (string, error) {
	place, err := s.locate(target)
	if err == nil && place.dir != "" {
		if err = os.MkdirAll(place.dir, 0o755); err == nil {
			place, err = s.locate(target) // Only now can its symlinks be resolved.
		}
	}
	if err != nil {
		return "", err
	}
	record, err := place.volume.Record()
	switch {
	case errors.Is(err, store.ErrNoVolume):
		if err = s.checkout(ctx, place.volume, target, mode, perms); err == nil {
			record, err = place.volume.Record()
		}
	case err != nil:
	case record.Cache != cacheID(target.Name):
		err = fmt.Errorf("%s already has the cache %s: unmount it first", target.Dir, strings.TrimPrefix(record.Cache, idPrefix))
	default:
		err = place.volume.Restore()
	}
	if err != nil {
		return "", err
	}
	return place.bind(record)
}

func (s *Session) checkout(ctx context.Context, volume store.Volume, target Target, mode v1alpha1.CacheMode, perms os.FileMode) error {
	cache := s.store.Cache(cacheID(target.Name))
	if err := cache.Register(store.Owner{Name: target.Name}); err != nil {
		return err
	}
	head, err := cache.Head()
	if err != nil {
		return err
	}
	// A commit that has not been pushed yet is newer than what the registry has.
	if target.Image != nil && (head == nil || head.ImageID != "") {
		if err := target.Image.Pull(ctx, cache, registry.Wanted{Mode: mode, Replaces: head}); err != nil && !registry.IsNotFound(err) {
			return err
		}
	}
	_, err = volume.Checkout(ctx, store.Checkout{Cache: cacheID(target.Name), Mode: mode, Perms: perms})
	return err
}

// Unmounted is the result of Unmount.
type Unmounted struct {
	// Found is false if nothing was mounted.
	Found bool
	// Snapshot is the cache's snapshot afterwards, if any.
	Snapshot *store.Snapshot
}

// Unmount removes a volume. With commit, it first keeps the changes, and then
// pushes the cache's snapshot if that has not been done.
func (s *Session) Unmount(ctx context.Context, target Target, commit bool, maxLayers int) (Unmounted, error) {
	place, err := s.locate(target)
	if err != nil {
		return Unmounted{}, err
	}
	cache := s.store.Cache(cacheID(target.Name))
	record, err := place.volume.Record()
	result := Unmounted{Found: err == nil}
	if result.Found {
		cache = s.store.Cache(record.Cache)
		if err := place.unbind(record); err != nil {
			return result, err
		}
	} else if !errors.Is(err, store.ErrNoVolume) {
		return result, err
	}
	if commit && result.Found {
		if _, err := place.volume.Commit(ctx, maxLayers); err != nil {
			return result, errors.Join(fmt.Errorf("the commit failed and the previous snapshot stays; repeat it, or unmount without --commit: %w", err), cache.Collect())
		}
	}
	if err := errors.Join(place.volume.Remove(), cache.Collect()); err != nil {
		return result, err
	}
	cache.MarkUsed()
	if commit && target.Image != nil {
		if err := push(ctx, cache, target.Image); err != nil {
			return result, err
		}
	}
	result.Snapshot, err = cache.Head()
	return result, err
}

func push(ctx context.Context, cache store.Cache, image *registry.Image) error {
	pinned, err := cache.Pin()
	if err != nil {
		return err
	}
	defer pinned.Close()
	if pinned.Snapshot == nil || pinned.Snapshot.ImageID != "" {
		return nil
	}
	imageID, err := image.Push(ctx, pinned, func() (bool, error) { return true, nil })
	if err != nil {
		return fmt.Errorf("the snapshot is committed, but not pushed; repeat the command with --name: %w", err)
	}
	return cache.Annotate(pinned.Snapshot.ID, func(s *store.Snapshot) { s.ImageID = imageID })
}

// Prune removes what interrupted commands have left and, if unusedTTL is
// positive, the caches that have not been used for that long.
func (s *Session) Prune(unusedTTL time.Duration) error {
	volumes, volumesErr := s.store.VolumeIDs()
	caches, cachesErr := s.store.CacheIDs()
	failures := errors.Join(volumesErr, cachesErr)
	for _, id := range volumes {
		if _, err := s.store.Volume(id).Record(); errors.Is(err, store.ErrNoVolume) && strings.HasPrefix(id, idPrefix) {
			failures = errors.Join(failures, s.store.Volume(id).Remove())
		}
	}
	for _, id := range caches {
		if unusedTTL > 0 && strings.HasPrefix(id, idPrefix) {
			_, err := s.store.Cache(id).Expire(unusedTTL)
			failures = errors.Join(failures, err)
		}
		failures = errors.Join(failures, s.store.Cache(id).Collect())
	}
	return failures
}

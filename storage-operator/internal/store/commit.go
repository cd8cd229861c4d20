package store

import (
	"context"
	"os"
	"slices"

	"flotilla.dev/storage-operator/api/v1alpha1"
	"flotilla.dev/storage-operator/internal/tree"
)

// MaxLayers is the most layers that a snapshot can have.
const MaxLayers = 32

// copyDir holds the copy that CommitLive makes of a Directory volume.
const copyDir = "copy"

// Commit makes the volume's own base and changes the cache's snapshot, squashed
// if that is more than maxLayers. It returns nil if the volume is unchanged. The
// volume is then of no more use, and is to be removed. Until that is done, an
// interrupted or failed Commit can be repeated.
func (v Volume) Commit(ctx context.Context, maxLayers int) (*Snapshot, error) {
	return v.commit(ctx, maxLayers, false)
}

// CommitLive is Commit for a volume that a container may still have. Unlike an
// overlay, a directory cannot be made read-only, and the container would follow
// it into the cache. A Directory volume is therefore copied instead of moved.
func (v Volume) CommitLive(ctx context.Context, maxLayers int) (*Snapshot, error) {
	return v.commit(ctx, maxLayers, true)
}

// Committed returns the cache's snapshot if that is this volume's commit, and otherwise nil.
func (v Volume) Committed() (*Snapshot, error) {
	record, err := v.Record()
	if err != nil {
		return nil, err
	}
	return v.store.Cache(record.Cache).headIf(record.Layer), nil
}

// headIf takes a snapshot that cannot be read for another, so that a commit can replace it.
func (c Cache) headIf(id string) *Snapshot {
	if head, _ := c.Head(); head != nil && head.ID == id {
		return head
	}
	return nil
}

func (v Volume) commit(ctx context.Context, maxLayers int, live bool) (*Snapshot, error) {
	record, err := v.Record()
	if err != nil {
		return nil, err
	}
	cache := v.store.Cache(record.Cache)
	if head := cache.headIf(record.Layer); head != nil {
		return head, nil
	}
	if err := v.seal(); err != nil {
		return nil, err
	}
	if changed, err := v.moveToLayer(ctx, cache, record, live); err != nil || !changed {
		return nil, err
	}
	snapshot := &Snapshot{ID: record.Layer, Mode: record.Mode, Layers: append(record.Base, record.Layer)}
	if len(snapshot.Layers) > maxLayers {
		squashed, err := cache.squash(ctx, snapshot.Layers)
		if err != nil {
			return nil, err
		}
		defer squashed.dir.Close()
		snapshot.Layers = []string{squashed.id}
	}
	if err := v.store.syncAll(); err != nil {
		return nil, err
	}
	return snapshot, cache.locked(func() error {
		cache.MarkUsed()
		return cache.writeHead(snapshot)
	})
}

// moveToLayer renames the volume's changes into the cache, and reports whether
// there are any. The record keeps the new layer from being collected.
func (v Volume) moveToLayer(ctx context.Context, cache Cache, record *Record, live bool) (bool, error) {
	target := cache.layerPath(record.Layer, dataDir)
	if moved, err := v.store.exists(target); moved || err != nil {
		return moved, err
	}
	source, changed, err := v.changes(ctx, record)
	if err != nil || !changed {
		return false, err
	}
	if live && record.Mode == v1alpha1.ModeDirectory {
		if source, err = v.copyAside(ctx); err != nil {
			return false, err
		}
	}
	return true, cache.locked(func() error {
		if err := v.store.root.MkdirAll(cache.layerPath(record.Layer), privatePerms); err != nil {
			return err
		}
		return v.store.root.Rename(source, target)
	})
}

func (v Volume) changes(ctx context.Context, record *Record) (source string, changed bool, err error) {
	if record.Mode == v1alpha1.ModeOverlay {
		source = v.path(upperDir, dataDir) // Any write copies it up.
		changed, err = v.store.exists(source)
		return source, changed, err
	}
	err = v.store.withDir(v.path(), func(dir *os.File) error {
		fingerprint, err := tree.Fingerprint(ctx, dir, dataDir)
		changed = fingerprint != record.Fingerprint
		return err
	})
	return v.path(dataDir), changed, err
}

// copyAside returns the path of a copy of a Directory volume, which is on disk.
func (v Volume) copyAside(ctx context.Context) (string, error) {
	if err := v.store.root.RemoveAll(v.path(copyDir)); err != nil {
		return "", err
	}
	if err := v.store.root.Mkdir(v.path(copyDir), privatePerms); err != nil {
		return "", err
	}
	err := v.store.withDir(v.path(), func(from *os.File) error {
		return v.store.withDir(v.path(copyDir), func(to *os.File) error { return tree.CopyLive(ctx, to, from, dataDir) })
	})
	if err != nil {
		return "", err
	}
	return v.path(copyDir, dataDir), v.store.syncAll()
}

// squash merges layers, given from the bottom up, into a new one.
func (c Cache) squash(ctx context.Context, ids []string) (*Layer, error) {
	var sources []*os.File
	for _, id := range slices.Backward(ids) {
		dir, err := c.store.root.Open(c.layerPath(id))
		if err != nil {
			return nil, err
		}
		defer dir.Close()
		sources = append(sources, dir)
	}
	return c.newLayer(func(dir *os.File) error { return tree.Squash(ctx, dir, sources, dataDir) })
}

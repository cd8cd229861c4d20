package store

import (
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"slices"
	"strings"
	"syscall"

	"flotilla.dev/storage-operator/api/v1alpha1"
	"flotilla.dev/storage-operator/internal/tree"
)

const blobSuffix = ".json"

// Layer is a layer that is pinned: its directory holds a shared lock, which
// keeps Collect away for as long as long work needs it.
type Layer struct {
	cache Cache
	id    string
	dir   *os.File
}

// Blob identifies a layer's archive in a registry.
type Blob struct {
	// Digest and Size are those of the compressed archive, and DiffID is the digest of the plain one.
	Digest string `json:"digest"`
	Size   int64  `json:"size"`
	DiffID string `json:"diffID"`
}

// Pinned is a snapshot whose layers stay until Close.
type Pinned struct {
	// Snapshot is nil if the cache has none.
	Snapshot *Snapshot
	Layers   []*Layer
}

// Pin returns the current snapshot.
func (c Cache) Pin() (*Pinned, error) {
	pinned := &Pinned{}
	_, err := c.lockedIfExists(func() (err error) {
		if pinned.Snapshot, err = c.Head(); pinned.Snapshot == nil {
			return err
		}
		if len(pinned.Snapshot.Layers) == 0 {
			return fmt.Errorf("%s lists no layers", c.path(snapshotFile))
		}
		for _, id := range pinned.Snapshot.Layers {
			layer, err := c.pinLayer(id)
			if err != nil {
				return err
			}
			pinned.Layers = append(pinned.Layers, layer)
		}
		return nil
	})
	if err != nil {
		pinned.Close()
		return nil, err
	}
	return pinned, nil
}

// Close releases the layers.
func (p *Pinned) Close() {
	for _, layer := range p.Layers {
		layer.dir.Close()
	}
}

// pinLayer needs the cache's lock.
func (c Cache) pinLayer(id string) (*Layer, error) {
	dir, err := c.store.flock(c.layerPath(id), syscall.LOCK_SH)
	return &Layer{cache: c, id: id, dir: dir}, err
}

// newLayer returns a layer that fill has written. If fill fails, Collect removes what it left.
func (c Cache) newLayer(fill func(dir *os.File) error) (layer *Layer, err error) {
	id := newID()
	err = c.locked(func() (err error) {
		if err = c.store.root.MkdirAll(c.layerPath(id), privatePerms); err == nil {
			layer, err = c.pinLayer(id)
		}
		return err
	})
	if err != nil {
		return nil, err
	}
	if err := fill(layer.dir); err != nil {
		layer.dir.Close()
		return nil, err
	}
	return layer, nil
}

// Blob returns nil if the layer has never been pushed or pulled.
func (l *Layer) Blob() (*Blob, error) { return l.cache.blobOf(l.id) }

func (c Cache) blobOf(layer string) (*Blob, error) {
	return readJSON[Blob](c.store, c.layerPath(layer+blobSuffix))
}

// SetBlob records the layer's archive. It also says that the layer is complete.
func (l *Layer) SetBlob(blob Blob) error {
	return l.cache.locked(func() error { return l.cache.store.writeJSON(l.cache.layerPath(l.id+blobSuffix), blob) })
}

// Pack writes the layer as a tar archive.
func (l *Layer) Pack(ctx context.Context, w io.Writer, mode v1alpha1.CacheMode) error {
	return tree.Pack(ctx, w, l.dir, dataDir, kindOf(mode))
}

func kindOf(mode v1alpha1.CacheMode) tree.Kind { return mode == v1alpha1.ModeOverlay }

// Fetch passes a blob's tar archive to unpack, and fails if it turns out not to match its digest.
type Fetch func(blob Blob, unpack func(io.Reader) error) error

// Import makes snapshot, with blobs as its layers, the current one. It fetches
// only what the cache lacks. A commit that is made meanwhile is newer, and stays.
// If it fails, it gives back the space that it took, which may have been the last.
func (c Cache) Import(ctx context.Context, snapshot Snapshot, blobs []Blob, replaces *Snapshot, fetch Fetch) (err error) {
	pinned := &Pinned{}
	defer func() {
		pinned.Close()
		if err != nil {
			err = errors.Join(err, c.Collect())
		}
	}()
	snapshot.Layers = nil
	for _, blob := range blobs {
		layer, err := c.findLayer(blob, snapshot.Layers)
		if layer == nil && err == nil {
			layer, err = c.fetchLayer(ctx, blob, snapshot.Mode, fetch)
		}
		if err != nil {
			return err
		}
		pinned.Layers, snapshot.Layers = append(pinned.Layers, layer), append(snapshot.Layers, layer.id)
	}
	return c.locked(func() error {
		if head, err := c.Head(); err != nil || head != nil && (replaces == nil || head.ID != replaces.ID) {
			return err
		}
		return c.writeHead(&snapshot)
	})
}

// findLayer passes over the layers in taken, because overlayfs refuses the same directory twice.
func (c Cache) findLayer(blob Blob, taken []string) (layer *Layer, err error) {
	_, err = c.lockedIfExists(func() error {
		names, err := c.store.list(c.layerPath())
		for _, name := range names {
			id, isBlob := strings.CutSuffix(name, blobSuffix)
			if !isBlob || slices.Contains(taken, id) {
				continue
			}
			if known, _ := c.blobOf(id); known != nil && known.Digest == blob.Digest {
				layer, err = c.pinLayer(id)
				break
			}
		}
		return err
	})
	return layer, err
}

func (c Cache) fetchLayer(ctx context.Context, blob Blob, mode v1alpha1.CacheMode, fetch Fetch) (*Layer, error) {
	layer, err := c.newLayer(func(dir *os.File) error {
		if err := fetch(blob, func(r io.Reader) error { return tree.Unpack(ctx, r, dir, dataDir, kindOf(mode)) }); err != nil {
			return fmt.Errorf("layer %s: %w", blob.Digest, err)
		}
		return c.store.syncAll()
	})
	if err != nil {
		return nil, err
	}
	if err := layer.SetBlob(blob); err != nil {
		return nil, errors.Join(err, layer.dir.Close())
	}
	return layer, nil
}

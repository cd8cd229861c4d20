package store

import (
	"errors"
	"io/fs"
	"os"
	"path"
	"reflect"
	"syscall"
	"time"

	"flotilla.dev/storage-operator/api/v1alpha1"
)

const (
	ownerFile    = "owner.json"
	snapshotFile = "snapshot.json"
	layersDir    = "layers"
)

// Cache is a cache of a store, whether it exists or not.
type Cache struct {
	store *Store
	id    string
}

// Owner says whose cache it is.
type Owner struct {
	// Namespace is empty for a cache of the layerfs command.
	Namespace string             `json:"namespace,omitempty"`
	Name      string             `json:"name"`
	Registry  *v1alpha1.Registry `json:"registry,omitempty"`
}

// Snapshot is one state of a cache.
type Snapshot struct {
	ID   string             `json:"id"`
	Mode v1alpha1.CacheMode `json:"mode"`
	// Layers are listed from the bottom up.
	Layers []string `json:"layers"`
	// Generation is zero until a cluster has given the snapshot its number.
	Generation int64 `json:"generation,omitempty"`
	// ImageID is the digest of the snapshot's image, once it is in a registry.
	ImageID string `json:"imageID,omitempty"`
}

// Cache returns the cache with an ID, which must be a plain file name.
func (s *Store) Cache(id string) Cache { return Cache{store: s, id: id} }

// CacheIDs lists the caches.
func (s *Store) CacheIDs() ([]string, error) { return s.list(cachesDir) }

func (c Cache) path(names ...string) string { return path.Join(cachesDir, c.id, path.Join(names...)) }

func (c Cache) layerPath(names ...string) string { return c.path(layersDir, path.Join(names...)) }

// locked runs a short step under the cache's lock, creating the cache if need be.
func (c Cache) locked(step func() error) error {
	for {
		if err := c.store.root.Mkdir(c.path(), privatePerms); err != nil && !errors.Is(err, fs.ErrExist) {
			return err
		}
		if ran, err := c.lockedIfExists(step); ran || err != nil {
			return err
		}
	}
}

func (c Cache) lockedIfExists(step func() error) (ran bool, err error) {
	dir, err := c.store.flock(c.path(), syscall.LOCK_EX)
	if err != nil {
		return false, ignoreAbsent(err)
	}
	defer dir.Close()
	// The cache may have been removed during the wait.
	locked, err := dir.Stat()
	if err != nil {
		return false, err
	}
	current, err := c.store.root.Lstat(c.path())
	if err != nil || !os.SameFile(locked, current) {
		return false, ignoreAbsent(err)
	}
	return true, step()
}

// Register creates the cache if need be, and counts as a use of it.
func (c Cache) Register(owner Owner) error {
	return c.locked(func() error {
		if known, err := c.Owner(); err == nil && reflect.DeepEqual(known, &owner) {
			c.MarkUsed()
			return nil
		}
		return c.store.writeJSON(c.path(ownerFile), owner)
	})
}

// Owner returns nil if the cache is not registered.
func (c Cache) Owner() (*Owner, error) { return readJSON[Owner](c.store, c.path(ownerFile)) }

// MarkUsed puts off the expiry. It can fail without harm: the cache then expires a little early.
func (c Cache) MarkUsed() { _ = c.store.root.Chtimes(c.path(ownerFile), time.Time{}, time.Now()) }

// Head returns the current snapshot, or nil.
func (c Cache) Head() (*Snapshot, error) { return readJSON[Snapshot](c.store, c.path(snapshotFile)) }

func (c Cache) writeHead(snapshot *Snapshot) error {
	return c.store.writeJSON(c.path(snapshotFile), snapshot)
}

// Annotate edits the generation or image of a snapshot, if it is still the current one.
func (c Cache) Annotate(snapshotID string, edit func(*Snapshot)) error {
	_, err := c.lockedIfExists(func() error {
		head, err := c.Head()
		if head == nil || head.ID != snapshotID {
			return err
		}
		edit(head)
		return c.writeHead(head)
	})
	return err
}

package store

import (
	"errors"
	"os"
	"path"

	"flotilla.dev/storage-operator/api/v1alpha1"
)

const recordFile = "volume.json"

// ErrNoVolume means that a volume was never finished, or has been removed.
var ErrNoVolume = errors.New("the volume does not exist")

// Volume is a volume of a store, whether it exists or not.
type Volume struct {
	store *Store
	id    string
}

// Record describes a cache volume.
type Record struct {
	// Cache is the cache that the volume commits to.
	Cache string             `json:"cache"`
	Mode  v1alpha1.CacheMode `json:"mode"`
	// Base holds an Overlay volume's lower layers, from the bottom up.
	Base []string `json:"base,omitempty"`
	// Layer is the ID that the volume's changes, and their snapshot, will have.
	Layer string `json:"layer"`
	// Fingerprint is that of a Directory volume as it was handed out.
	Fingerprint string `json:"fingerprint,omitempty"`
}

// Volume returns the volume with an ID, which must be a plain file name.
func (s *Store) Volume(id string) Volume { return Volume{store: s, id: id} }

// VolumeIDs lists the directories of volumes, finished or not.
func (s *Store) VolumeIDs() ([]string, error) { return s.list(volumesDir) }

func (v Volume) path(names ...string) string { return path.Join(volumesDir, v.id, path.Join(names...)) }

// Record returns a cache volume's record, or ErrNoVolume.
func (v Volume) Record() (*Record, error) {
	record, err := readJSON[Record](v.store, v.path(recordFile))
	if record == nil && err == nil {
		err = ErrNoVolume
	}
	return record, err
}

// DataPath returns where the content of a cache volume appears.
func (v Volume) DataPath(record *Record) string {
	return DataPath(v.store.path, v.id, record.Mode == v1alpha1.ModeOverlay)
}

// HasPlain reports whether a volume without a cache exists.
func (v Volume) HasPlain() (bool, error) { return v.store.exists(v.path(dataDir)) }

// CreatePlain makes a volume without a cache, open to all users. It keeps any content.
func (v Volume) CreatePlain() error {
	if err := v.makeData(v.path(), 0o777); err != nil {
		return err
	}
	return errors.Join(v.store.syncDir(v.path(dataDir)), v.store.syncDir(v.path()), v.store.syncDir(volumesDir))
}

func (v Volume) makeData(parent string, perms os.FileMode) error {
	data := path.Join(parent, dataDir)
	if err := v.store.root.MkdirAll(data, privatePerms); err != nil {
		return err
	}
	return v.store.root.Chmod(data, perms)
}

// Restore makes a cache volume usable again after a restart, with all its writes.
func (v Volume) Restore() error {
	record, err := v.Record()
	if err != nil {
		return err
	}
	if sealed, err := v.store.exists(v.store.Cache(record.Cache).layerPath(record.Layer, dataDir)); err != nil {
		return err
	} else if sealed {
		return errors.New("a commit of this volume was interrupted: commit it again, or discard it")
	}
	if record.Mode == v1alpha1.ModeOverlay {
		return v.mount(record)
	}
	return nil
}

// Remove deletes a volume in any state. It needs no free space.
func (v Volume) Remove() error {
	if exists, err := v.store.exists(v.path()); !exists {
		return err
	}
	if err := v.detachBelow(v.path()); err != nil {
		return err
	}
	// Without its record, what a crash leaves is never mounted or committed.
	if err := v.store.unlink(v.path(recordFile)); err != nil {
		return err
	}
	if err := v.store.root.RemoveAll(v.path()); err != nil {
		return err
	}
	return v.store.syncDir(volumesDir)
}

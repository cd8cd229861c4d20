package store

import (
	"context"
	"fmt"
	"os"
	"path"
	"time"

	"flotilla.dev/storage-operator/api/v1alpha1"
	"flotilla.dev/storage-operator/internal/tree"
)

// Checkout describes a new cache volume.
type Checkout struct {
	Cache string
	Mode  v1alpha1.CacheMode
	// Perms are the permissions of the volume's top directory.
	Perms os.FileMode
	// Empty ignores the cache's snapshot.
	Empty bool
}

// Checkout makes a volume that does not exist yet, and returns the snapshot that
// it starts from, if any.
func (v Volume) Checkout(ctx context.Context, options Checkout) (*Snapshot, error) {
	if err := v.Remove(); err != nil { // An earlier attempt may have died.
		return nil, err
	}
	cache, base := v.store.Cache(options.Cache), &Pinned{}
	if !options.Empty {
		var err error
		if base, err = cache.Pin(); err != nil {
			return nil, err
		}
		defer base.Close()
	}
	if base.Snapshot != nil && base.Snapshot.Mode != options.Mode {
		return nil, fmt.Errorf("the cache has mode %s, not %s", base.Snapshot.Mode, options.Mode)
	}
	record := &Record{Cache: options.Cache, Mode: options.Mode, Layer: newID()}
	prepare := v.prepareOverlay
	if options.Mode == v1alpha1.ModeDirectory {
		prepare = v.prepareDirectory
	}
	if err := v.store.root.Mkdir(v.path(), privatePerms); err != nil {
		return nil, err
	}
	err := prepare(ctx, record, base, options.Perms)
	if err == nil {
		err = v.writeRecord(cache, record)
	}
	if err != nil {
		_ = v.Remove() // To free a full disk. The next attempt or the volume's removal repeats it.
		return nil, err
	}
	return base.Snapshot, nil
}

// writeRecord takes the cache's lock if it has a base, so that Collect sees
// either the record or the pins.
func (v Volume) writeRecord(cache Cache, record *Record) error {
	write := func() error { return v.store.writeJSON(v.path(recordFile), record) }
	if err := v.store.syncDir(volumesDir); err != nil {
		return err
	}
	if len(record.Base) == 0 {
		return write()
	}
	return cache.locked(write)
}

func (v Volume) prepareOverlay(_ context.Context, record *Record, base *Pinned, perms os.FileMode) error {
	for _, name := range []string{upperDir, workDir, mountDir} {
		if err := v.store.root.Mkdir(v.path(name), privatePerms); err != nil {
			return err
		}
	}
	if base.Snapshot != nil {
		record.Base = base.Snapshot.Layers
	} else if err := v.makeData(v.path(emptyDir), perms); err != nil {
		return err
	}
	if err := v.mount(record); err != nil {
		return err
	}
	return v.setPerms(path.Join(mountDir, dataDir), perms)
}

func (v Volume) prepareDirectory(ctx context.Context, record *Record, base *Pinned, perms os.FileMode) error {
	return v.store.withDir(v.path(), func(dir *os.File) (err error) {
		if base.Snapshot == nil {
			err = v.makeData(v.path(), perms)
		} else if err = tree.Copy(ctx, dir, base.Layers[0].dir, dataDir); err == nil {
			err = v.setPerms(dataDir, perms)
		}
		if err != nil {
			return err
		}
		// A write within the tick of the last change could leave the fingerprint as it is.
		tick := time.After(tree.ClockTick)
		defer func() { <-tick }()
		if record.Fingerprint, err = tree.Fingerprint(ctx, dir, dataDir); err != nil || base.Snapshot == nil {
			return err
		}
		return v.store.syncAll()
	})
}

// setPerms changes nothing if it can, so that an untouched volume commits nothing.
func (v Volume) setPerms(name string, perms os.FileMode) error {
	info, err := v.store.root.Lstat(v.path(name))
	if err != nil || info.Mode().Perm() == perms {
		return err
	}
	return v.store.root.Chmod(v.path(name), info.Mode()&^os.ModePerm|perms)
}

package store

import (
	"errors"
	"slices"
	"strings"
	"syscall"
	"time"
)

// Collect removes the layers that no snapshot, volume or work in progress
// needs. If it cannot find out which those are, it removes nothing.
func (c Cache) Collect() error {
	garbage := &Pinned{}
	defer garbage.Close()
	_, err := c.lockedIfExists(func() error {
		needed, _, err := c.needed()
		if err != nil {
			return err
		}
		names, err := c.store.list(c.layerPath())
		if err != nil {
			return err
		}
		for _, id := range names {
			if strings.Contains(id, ".") || slices.Contains(needed, id) {
				continue
			}
			dir, err := c.store.flock(c.layerPath(id), syscall.LOCK_EX|syscall.LOCK_NB)
			if errors.Is(err, syscall.EWOULDBLOCK) || err != nil && ignoreAbsent(err) == nil {
				continue // It is pinned, or another Collect has it.
			} else if err != nil {
				return err
			}
			garbage.Layers = append(garbage.Layers, &Layer{id: id, dir: dir})
			// Once its digest is gone, nothing can come to need the layer again.
			if err := errors.Join(c.store.unlink(c.layerPath(id+blobSuffix)), c.store.unlink(c.layerPath(id+blobSuffix+newSuffix))); err != nil {
				return err
			}
		}
		return nil
	})
	for i := 0; err == nil && i < len(garbage.Layers); i++ {
		err = c.store.root.RemoveAll(c.layerPath(garbage.Layers[i].id))
	}
	return err
}

// needed returns the layers of the snapshot and of volumes, and whether there are any volumes.
func (c Cache) needed() (layers []string, inUse bool, err error) {
	head, err := c.Head()
	if err != nil {
		return nil, false, err
	} else if head != nil {
		layers = head.Layers
	}
	ids, err := c.store.VolumeIDs()
	for _, id := range ids {
		record, err := c.store.Volume(id).Record()
		switch {
		case errors.Is(err, ErrNoVolume) || errors.Is(err, syscall.ENOTDIR):
		case err != nil:
			return nil, false, err
		case record.Cache == c.id:
			layers, inUse = append(append(layers, record.Base...), record.Layer), true
		}
	}
	return layers, inUse, err
}

// Reset drops the snapshot, and removes the cache as far as its volumes allow.
func (c Cache) Reset() error {
	if _, err := c.lockedIfExists(c.dropHead); err != nil {
		return err
	}
	return c.removeIfEmpty(0)
}

// Expire resets the cache if nothing has used it for ttl. Otherwise it returns
// how long that will take at least.
func (c Cache) Expire(ttl time.Duration) (left time.Duration, err error) {
	_, err = c.lockedIfExists(func() error {
		if left, err = c.timeLeft(ttl); left > 0 || err != nil {
			return err
		}
		return c.dropHead()
	})
	if left > 0 || err != nil {
		return left, err
	}
	return 0, c.removeIfEmpty(ttl)
}

func (c Cache) dropHead() error { return c.store.unlink(c.path(snapshotFile)) }

func (c Cache) timeLeft(ttl time.Duration) (time.Duration, error) {
	if _, inUse, err := c.needed(); inUse || err != nil {
		return max(ttl, 1), err
	}
	info, err := c.store.root.Lstat(c.path(ownerFile))
	if err != nil || ttl == 0 {
		return 0, ignoreAbsent(err)
	}
	return max(0, time.Until(info.ModTime().Add(ttl))), nil
}

// removeIfEmpty removes a cache that has no layers left and has not been used within ttl.
func (c Cache) removeIfEmpty(ttl time.Duration) error {
	if err := c.Collect(); err != nil {
		return err
	}
	_, err := c.lockedIfExists(func() error {
		if left, err := c.timeLeft(ttl); left > 0 || err != nil {
			return err
		}
		if layers, err := c.store.list(c.layerPath()); len(layers) > 0 || err != nil {
			return err
		}
		return c.store.root.RemoveAll(c.path())
	})
	return err
}

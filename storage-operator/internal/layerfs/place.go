package layerfs

import (
	"crypto/sha256"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"strings"

	"golang.org/x/sys/unix"

	"flotilla.dev/storage-operator/internal/store"
)

// place is a volume and the user's directory for it, if there is one.
type place struct {
	volume store.Volume
	dir    string
}

// locate derives a volume's ID from its directory, or else from its cache's
// name, so that a repeated command finds the same volume.
func (s *Session) locate(target Target) (place, error) {
	idOf := func(key string) string { return fmt.Sprintf("%s%.16x", idPrefix, sha256.Sum256([]byte(key))) }
	if target.Dir == "" {
		return place{volume: s.store.Volume(idOf(target.Name))}, nil
	}
	dir, err := filepath.Abs(target.Dir)
	if err != nil {
		return place{}, err
	}
	if resolved, err := filepath.EvalSymlinks(dir); err == nil {
		dir = resolved
	} else if !errors.Is(err, fs.ErrNotExist) {
		return place{}, err
	}
	for id := range strings.SplitSeq(dir, "/") { // It may be a directory that Mount has returned.
		if strings.HasPrefix(id, idPrefix) && (dir == store.DataPath(s.store.Path(), id, true) || dir == store.DataPath(s.store.Path(), id, false)) {
			return place{volume: s.store.Volume(id)}, nil
		}
	}
	if within(dir, s.store.Path()) || within(s.store.Path(), dir) {
		return place{}, fmt.Errorf("%s must lie outside the store %s, and must not contain it", target.Dir, s.store.Path())
	}
	return place{volume: s.store.Volume(idOf(dir)), dir: dir}, nil
}

func within(path, dir string) bool {
	relative, err := filepath.Rel(dir, path)
	return err == nil && filepath.IsLocal(relative)
}

// bind shows the volume at the user's directory, and returns where it can be used.
func (p place) bind(record *store.Record) (string, error) {
	data := p.volume.DataPath(record)
	if p.dir == "" {
		return data, nil
	}
	if !sameDirectory(p.dir, data) {
		if err := unix.Mount(data, p.dir, "", unix.MS_BIND, ""); err != nil {
			return "", &os.PathError{Op: "mount", Path: p.dir, Err: err}
		}
	}
	return p.dir, nil
}

// unbind leaves alone whatever else is mounted at the directory.
func (p place) unbind(record *store.Record) error {
	if p.dir == "" || !sameDirectory(p.dir, p.volume.DataPath(record)) {
		return nil
	}
	if err := unix.Unmount(p.dir, unix.UMOUNT_NOFOLLOW); err != nil {
		return &os.PathError{Op: "unmount", Path: p.dir, Err: err}
	}
	return nil
}

func sameDirectory(a, b string) bool {
	first, firstErr := os.Stat(a)
	second, secondErr := os.Stat(b)
	return firstErr == nil && secondErr == nil && os.SameFile(first, second)
}

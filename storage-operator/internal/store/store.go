// Package store keeps volumes and caches in one directory of a node:
//
//	format                         the version of this layout
//	nested.json                    the stores in subdirectories
//	volumes/<id>/data              a plain volume, or a Directory cache volume
//	volumes/<id>/volume.json       a cache volume's record, written last
//	volumes/<id>/{upper,work,empty,mount}
//	                               an Overlay cache volume; its content is mount/data
//	volumes/<id>/copy/data         a Directory volume's copy, on its way to be a layer
//	caches/<id>/owner.json         whose cache it is; its time is the last use
//	caches/<id>/snapshot.json      the current snapshot
//	caches/<id>/layers/<id>/data   a layer, which never changes
//	caches/<id>/layers/<id>.json   the layer's digest, once it has one
//
// Every change takes effect with one rename, after the data behind it is on
// disk, so a process may die at any point. Several goroutines and processes may
// share a store, but only one at a time may work on a given volume.
package store

import (
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"
	"syscall"
)

const (
	formatVersion = 1

	formatFile   = "format"
	nestedFile   = "nested.json"
	volumesDir   = "volumes"
	cachesDir    = "caches"
	dataDir      = "data"
	mountDir     = "mount"
	privatePerms = 0o700
)

// Store is an open store.
type Store struct {
	root *os.Root
	// path has no symlinks, so that it can be compared with the mount table.
	path string
}

// DataPath returns where the content of a volume appears.
func DataPath(root, volume string, overlay bool) string {
	if overlay {
		return path.Join(root, volumesDir, volume, mountDir, dataDir)
	}
	return path.Join(root, volumesDir, volume, dataDir)
}

// Open opens the store in a directory, creating it if need be.
func Open(dir string) (*Store, error) {
	if err := os.MkdirAll(dir, privatePerms); err != nil {
		return nil, err
	}
	root, err := os.OpenRoot(dir)
	if err != nil {
		return nil, err
	}
	return initialize(root, dir)
}

func initialize(root *os.Root, dir string) (_ *Store, err error) {
	defer func() {
		if err != nil {
			root.Close()
			err = fmt.Errorf("cannot use %s as a store: %w", dir, err)
		}
	}()
	s := &Store{root: root}
	if s.path, err = filepath.Abs(dir); err != nil {
		return nil, err
	}
	if s.path, err = filepath.EvalSymlinks(s.path); err != nil {
		return nil, err
	}
	unlock, err := s.Lock()
	if err != nil {
		return nil, err
	}
	defer unlock()
	if err := s.checkFormat(); err != nil {
		return nil, err
	}
	return s, errors.Join(s.makePrivate(volumesDir), s.makePrivate(cachesDir))
}

func (s *Store) checkFormat() error {
	version, err := readJSON[int](s, formatFile)
	switch {
	case err != nil:
		return err
	case version != nil && *version != formatVersion:
		return fmt.Errorf("it has format %d, and this release knows only format %d", *version, formatVersion)
	case version != nil:
		return nil
	}
	for _, name := range []string{volumesDir, cachesDir} {
		if entries, err := s.list(name); err != nil {
			return err
		} else if len(entries) > 0 {
			return fmt.Errorf("its directory %q holds somebody else's files", name)
		}
	}
	return s.writeJSON(formatFile, formatVersion)
}

// makePrivate keeps the host's other users out, since volumes are open to all.
func (s *Store) makePrivate(name string) error {
	if err := s.root.MkdirAll(name, privatePerms); err != nil {
		return err
	}
	info, err := s.root.Lstat(name)
	if err != nil {
		return err
	}
	if !info.IsDir() || int(info.Sys().(*syscall.Stat_t).Uid) != os.Geteuid() {
		return fmt.Errorf("%q must be a directory of user %d", name, os.Geteuid())
	}
	return s.root.Chmod(name, privatePerms)
}

// Close releases the store. Its mounts stay.
func (s *Store) Close() { s.root.Close() }

// Path returns the store's directory.
func (s *Store) Path() string { return s.path }

// Lock waits until no other caller of Lock has the store.
func (s *Store) Lock() (unlock func(), err error) {
	file, err := s.flock(".", syscall.LOCK_EX)
	if err != nil {
		return nil, err
	}
	return func() { file.Close() }, nil
}

// Nested returns the subdirectories that have been passed to OpenNested.
func (s *Store) Nested() ([]string, error) {
	nested, err := readJSON[[]string](s, nestedFile)
	if nested == nil {
		return nil, err
	}
	return *nested, nil
}

// OpenNested opens another store in a subdirectory, which no symlink can lead out of.
func (s *Store) OpenNested(dir string) (*Store, error) {
	if slices.ContainsFunc(strings.Split(dir, "/"), func(name string) bool { return name == volumesDir || name == cachesDir }) {
		return nil, fmt.Errorf("%s: below a root, the names %s and %s are reserved", path.Join(s.path, dir), volumesDir, cachesDir)
	}
	if err := s.root.MkdirAll(dir, privatePerms); err != nil {
		return nil, err
	}
	known, err := s.Nested()
	if err == nil && !slices.Contains(known, dir) {
		err = s.writeJSON(nestedFile, append(known, dir))
	}
	if err != nil {
		return nil, err
	}
	root, err := s.root.OpenRoot(dir)
	if err != nil {
		return nil, err
	}
	return initialize(root, path.Join(s.path, dir))
}

// readJSON returns nil if the file does not exist.
func readJSON[T any](s *Store, name string) (*T, error) {
	text, err := s.root.ReadFile(name)
	if err != nil {
		return nil, ignoreAbsent(err)
	}
	value := new(T)
	if err := json.Unmarshal(text, value); err != nil {
		return nil, fmt.Errorf("%s: %w", path.Join(s.path, name), err)
	}
	return value, nil
}

func ignoreAbsent(err error) error {
	if errors.Is(err, fs.ErrNotExist) {
		return nil
	}
	return err
}

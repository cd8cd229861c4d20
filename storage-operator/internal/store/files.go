package store

import (
	"cmp"
	"crypto/rand"
	"encoding/json"
	"errors"
	"os"
	"path"
	"strings"
	"syscall"

	"golang.org/x/sys/unix"
)

// newSuffix marks a file that is still being written.
const newSuffix = ".new"

// writeJSON replaces a file whole and durably, or not at all.
func (s *Store) writeJSON(name string, value any) error {
	temporary := name + newSuffix
	file, err := s.root.OpenFile(temporary, os.O_WRONLY|os.O_CREATE|os.O_TRUNC, 0o600)
	if err != nil {
		return err
	}
	if err = cmp.Or(json.NewEncoder(file).Encode(value), file.Sync(), file.Close()); err == nil {
		err = s.root.Rename(temporary, name)
	}
	if err != nil {
		return errors.Join(err, s.root.Remove(temporary))
	}
	return s.syncDir(path.Dir(name))
}

// unlink removes a file durably, if it exists.
func (s *Store) unlink(name string) error {
	if err := s.root.Remove(name); err != nil {
		return ignoreAbsent(err)
	}
	return s.syncDir(path.Dir(name))
}

func (s *Store) syncDir(name string) error { return s.withDir(name, (*os.File).Sync) }

// syncAll writes out the whole file system: for a tree, that is far cheaper than a sync per file.
func (s *Store) syncAll() error {
	return s.withDir(".", func(dir *os.File) error { return os.NewSyscallError("syncfs", unix.Syncfs(int(dir.Fd()))) })
}

func (s *Store) withDir(name string, use func(*os.File) error) error {
	dir, err := s.root.Open(name)
	if err != nil {
		return err
	}
	defer dir.Close()
	return use(dir)
}

// list returns the names in a directory, or none if it does not exist.
func (s *Store) list(name string) (names []string, err error) {
	err = s.withDir(name, func(dir *os.File) error {
		names, err = dir.Readdirnames(-1)
		return err
	})
	return names, ignoreAbsent(err)
}

func (s *Store) exists(name string) (bool, error) {
	_, err := s.root.Lstat(name)
	return err == nil, ignoreAbsent(err)
}

// flock opens and locks a directory. Closing it, or dying, ends the lock.
func (s *Store) flock(name string, how int) (*os.File, error) {
	dir, err := s.root.Open(name)
	if err != nil {
		return nil, err
	}
	for err = syscall.EINTR; errors.Is(err, syscall.EINTR); {
		err = syscall.Flock(int(dir.Fd()), how)
	}
	if err != nil {
		dir.Close()
		return nil, &os.PathError{Op: "lock", Path: name, Err: err}
	}
	return dir, nil
}

func newID() string { return strings.ToLower(rand.Text()) }

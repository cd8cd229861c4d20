// Package tree copies, merges, packs and unpacks directory trees that somebody
// else has written, with all their metadata.
//
// It never resolves a path. Every call names one entry of an open directory,
// and the kernel refuses to follow a symlink or cross a mount on the way.
// Functions take an open parent directory and the name of the tree's top in it.
package tree

import (
	"errors"
	"fmt"
	"os"
	"slices"
	"strings"

	"golang.org/x/sys/unix"
)

// MaxDepth is the deepest nesting of directories that is handled.
const MaxDepth = 1024

var errTooDeep = fmt.Errorf("directories are nested deeper than the limit of %d", MaxDepth)

// dir is the descriptor of an open directory.
type dir int

func dirOf(file *os.File) dir { return dir(file.Fd()) }

func (d dir) close() { _ = unix.Close(int(d)) }

func (d dir) open(name string, flags, mode uint64) (int, error) {
	for {
		fd, err := unix.Openat2(int(d), name, &unix.OpenHow{
			Flags:   flags | unix.O_CLOEXEC,
			Mode:    mode,
			Resolve: unix.RESOLVE_BENEATH | unix.RESOLVE_NO_SYMLINKS | unix.RESOLVE_NO_XDEV,
		})
		if !errors.Is(err, unix.EINTR) {
			return fd, pathError("open", name, err)
		}
	}
}

func (d dir) openDir(name string) (dir, error) {
	fd, err := d.open(name, unix.O_RDONLY|unix.O_DIRECTORY, 0)
	return dir(fd), err
}

// makeDir returns a new directory, which stays private until its metadata is applied.
func (d dir) makeDir(name string) (dir, error) {
	if err := unix.Mkdirat(int(d), name, 0o700); err != nil {
		return -1, pathError("mkdir", name, err)
	}
	return d.openDir(name)
}

// names returns the sorted entries of a directory that has not been read yet.
func (d dir) names() ([]string, error) {
	var names []string
	buffer := make([]byte, 16<<10)
	for {
		n, err := unix.ReadDirent(int(d), buffer)
		if n <= 0 {
			slices.Sort(names)
			return names, os.NewSyscallError("getdents", err)
		}
		_, _, names = unix.ParseDirent(buffer[:n], -1, names)
	}
}

// link gives the file at target, a path below d, another name.
func (d dir) link(target []string, parent dir, name string) error {
	if len(target) == 1 {
		return pathError("link", name, unix.Linkat(int(d), target[0], int(parent), name, 0))
	}
	next, err := d.openDir(target[0])
	if err != nil {
		return err
	}
	defer next.close()
	return next.link(target[1:], parent, name)
}

// procPath names an entry for the calls that take no directory descriptor.
func (d dir) procPath(name string) string { return fmt.Sprintf("/proc/self/fd/%d/%s", d, name) }

// child extends a path without sharing memory with its siblings.
func child(path []string, name string) []string { return append(slices.Clip(path), name) }

func joinPath(path []string) string {
	if len(path) == 0 {
		return "."
	}
	return strings.Join(path, "/")
}

func pathError(op, name string, err error) error {
	if err == nil {
		return nil
	}
	return &os.PathError{Op: op, Path: name, Err: err}
}

package tree

import (
	"errors"
	"maps"
	"strings"

	"golang.org/x/sys/unix"
)

const (
	overlayPrefix = "trusted.overlay."
	opaqueXattr   = overlayPrefix + "opaque"

	// earlyWriteSize is the size from which a file is sent to disk at once, so that
	// the caller's sync overlaps with the rest. Smaller ones are cheaper in bulk.
	earlyWriteSize = 64 << 10

	readFlags = unix.O_RDONLY | unix.O_NONBLOCK | unix.O_NOATIME
)

// entry is the metadata of a file of any type.
type entry struct {
	name   string
	stat   unix.Stat_t
	target string
	xattrs map[string]string
}

func (e *entry) kind() uint32     { return e.stat.Mode & unix.S_IFMT }
func (e *entry) isDir() bool      { return e.kind() == unix.S_IFDIR }
func (e *entry) isFile() bool     { return e.kind() == unix.S_IFREG }
func (e *entry) isWhiteout() bool { return e.kind() == unix.S_IFCHR && e.stat.Rdev == 0 }

// inode identifies a file. Its number alone repeats in each Btrfs subvolume.
type inode struct{ device, number uint64 }

func (e *entry) inode() inode { return inode{e.stat.Dev, e.stat.Ino} }

// isLinked leaves out whiteouts, which overlayfs links only to save inodes.
func (e *entry) isLinked() bool { return e.stat.Nlink > 1 && !e.isDir() && !e.isWhiteout() }

// dropOverlayState removes what overlayfs has noted for one mount. What remains
// is the opaque mark and, under an escape, the attributes of nested overlays.
func (e *entry) dropOverlayState() {
	maps.DeleteFunc(e.xattrs, func(name, value string) bool {
		opaque := name == opaqueXattr && value == "y"
		return strings.HasPrefix(name, overlayPrefix) && !opaque && !strings.HasPrefix(name, overlayPrefix+"overlay.")
	})
}

func (d dir) stat(name string) (*entry, error) {
	e := &entry{name: name}
	return e, pathError("stat", name, unix.Fstatat(int(d), name, &e.stat, unix.AT_SYMLINK_NOFOLLOW))
}

// opener opens a file or a directory for reading.
type opener func(dir, *entry) (int, error)

// openSettled is the opener for a tree that nobody changes.
func (d dir) openSettled(e *entry) (int, error) { return d.open(e.name, readFlags, 0) }

// read completes an entry from stat, and passes use its descriptor if it is a
// file or a directory.
func (d dir) read(e *entry, open opener, use func(fd int) error) error {
	if e.isDir() || e.isFile() {
		fd, err := open(d, e)
		if err != nil {
			return err
		}
		defer dir(fd).close()
		if err := readXattrs(e, fd, unix.Flistxattr, unix.Fgetxattr); err != nil {
			return err
		}
		return use(fd)
	}
	if e.kind() == unix.S_IFLNK {
		buffer := make([]byte, unix.PathMax)
		n, err := unix.Readlinkat(int(d), e.name, buffer)
		if err != nil {
			return pathError("readlink", e.name, err)
		}
		e.target = string(buffer[:n])
	}
	if err := readXattrs(e, d.procPath(e.name), unix.Llistxattr, unix.Lgetxattr); err != nil {
		return err
	}
	return use(-1)
}

func readXattrs[H any](e *entry, handle H, list func(H, []byte) (int, error), get func(H, string, []byte) (int, error)) error {
	names, err := sized(func(buffer []byte) (int, error) { return list(handle, buffer) })
	if names == "" && (err == nil || errors.Is(err, unix.ENOTSUP)) {
		return nil
	} else if err != nil {
		return pathError("listxattr", e.name, err)
	}
	e.xattrs = map[string]string{}
	for name := range strings.SplitSeq(strings.TrimSuffix(names, "\x00"), "\x00") {
		if name == "security.selinux" {
			continue // A label belongs to one host and one pod.
		}
		if e.xattrs[name], err = sized(func(buffer []byte) (int, error) { return get(handle, name, buffer) }); err != nil {
			return pathError("getxattr", e.name, err)
		}
	}
	return nil
}

// sized makes a call that tells the size of its result when given no buffer.
func sized(call func([]byte) (int, error)) (string, error) {
	n, err := call(nil)
	if n <= 0 {
		return "", err
	}
	buffer := make([]byte, n)
	if n, err = call(buffer); err != nil {
		return "", err
	}
	return string(buffer[:n]), nil
}

// create makes anything but a directory. fill writes a regular file's content.
// Nobody else can reach it yet, because its directory is still private.
func (d dir) create(e *entry, fill func(fd int) error) error {
	var err error
	switch e.kind() {
	case unix.S_IFREG:
		fd, err := d.open(e.name, unix.O_WRONLY|unix.O_CREAT|unix.O_EXCL, uint64(e.stat.Mode&0o777|0o600))
		if err != nil {
			return err
		}
		defer dir(fd).close()
		if err := fill(fd); err != nil {
			return pathError("write", e.name, err)
		}
		if e.stat.Size >= earlyWriteSize {
			_ = unix.SyncFileRange(fd, 0, 0, unix.SYNC_FILE_RANGE_WRITE) // Only a hint.
		}
	case unix.S_IFLNK:
		err = unix.Symlinkat(e.target, int(d), e.name)
	default:
		err = unix.Mknodat(int(d), e.name, e.kind()|0o600, int(e.stat.Rdev))
	}
	if err != nil {
		return pathError("create", e.name, err)
	}
	return d.apply(e)
}

// apply sets the metadata of an entry that this package has just created. The
// owner goes first, because changing it clears setuid bits and capabilities.
// Looking is cheaper than a change that changes nothing, which is still journalled.
func (d dir) apply(e *entry) error {
	var made unix.Stat_t
	if err := unix.Fstatat(int(d), e.name, &made, unix.AT_SYMLINK_NOFOLLOW); err != nil {
		return pathError("stat", e.name, err)
	}
	if made.Uid != e.stat.Uid || made.Gid != e.stat.Gid {
		if err := unix.Fchownat(int(d), e.name, int(e.stat.Uid), int(e.stat.Gid), unix.AT_SYMLINK_NOFOLLOW); err != nil {
			return pathError("chown", e.name, err)
		}
	}
	if e.kind() != unix.S_IFLNK && made.Mode != e.stat.Mode {
		if err := unix.Fchmodat(int(d), e.name, e.stat.Mode&^unix.S_IFMT, 0); err != nil {
			return pathError("chmod", e.name, err)
		}
	}
	for name, value := range e.xattrs {
		if err := unix.Lsetxattr(d.procPath(e.name), name, []byte(value), 0); err != nil {
			return pathError("setxattr "+name, e.name, err)
		}
	}
	times := []unix.Timespec{e.stat.Atim, e.stat.Mtim}
	return pathError("utimes", e.name, unix.UtimesNanoAt(int(d), e.name, times, unix.AT_SYMLINK_NOFOLLOW))
}

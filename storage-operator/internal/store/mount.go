package store

import (
	"errors"
	"fmt"
	"os"
	"path"
	"slices"
	"strings"

	"github.com/moby/sys/mountinfo"
	"golang.org/x/sys/unix"

	"flotilla.dev/storage-operator/internal/tree"
)

const (
	upperDir = "upper"
	workDir  = "work"
	// emptyDir is the lower layer of a volume without a base, since overlayfs needs one.
	emptyDir = "empty"

	// selfContained keeps an upper directory from referring to the layers below it.
	selfContained = "index=off,metacopy=off,redirect_dir=off"
)

// ErrBusy means that a process is still writing to the volume.
var ErrBusy = tree.ErrBusy

func (v Volume) hostPath(name string) string { return path.Join(v.store.path, name) }

// mount mounts the overlay, unless that has been done. Directories are named by
// descriptor, which keeps the options short and free of the root's characters.
func (v Volume) mount(record *Record) error {
	target := v.hostPath(v.path(mountDir))
	if mounted, err := mountinfo.Mounted(target); err != nil {
		return err
	} else if mounted && !isReadOnly(target) {
		return nil
	} else if mounted { // A commit died just after sealing it.
		if err := detach(target); err != nil {
			return err
		}
	}
	names := []string{v.path(mountDir), v.path(upperDir), v.path(workDir)}
	for _, layer := range slices.Backward(record.Base) {
		names = append(names, v.store.Cache(record.Cache).layerPath(layer))
	}
	if len(record.Base) == 0 {
		names = append(names, v.path(emptyDir))
	}
	for i, name := range names {
		dir, err := v.store.root.Open(name)
		if err != nil {
			return err
		}
		defer dir.Close()
		names[i] = fmt.Sprintf("/proc/self/fd/%d", dir.Fd())
	}
	options := fmt.Sprintf("upperdir=%s,workdir=%s,lowerdir=%s,%s", names[1], names[2], strings.Join(names[3:], ":"), selfContained)
	switch err := unix.Mount("layerfs", names[0], "overlay", unix.MS_NODEV, options); {
	case errors.Is(err, unix.EPERM):
		return fmt.Errorf("mounting an overlay needs root: %w", err)
	case err != nil:
		return fmt.Errorf("cannot mount an overlay (%s must be on a local file system such as ext4 or XFS): %w", v.store.path, err)
	}
	return nil
}

func isReadOnly(mount string) bool {
	var stat unix.Statfs_t
	return unix.Statfs(mount, &stat) == nil && stat.Flags&unix.ST_RDONLY != 0
}

// seal ends all writing and unmounts. Unmounting alone would leave the overlay
// writable in any container that still has it, and so change a committed layer.
func (v Volume) seal() error {
	target := v.hostPath(v.path(mountDir))
	mounted, err := mountinfo.Mounted(target)
	if mounted {
		err = unix.Mount("", target, "", unix.MS_REMOUNT|unix.MS_RDONLY|unix.MS_NODEV, "")
	}
	if errors.Is(err, unix.EBUSY) {
		return ErrBusy
	} else if ignoreAbsent(err) != nil {
		return fmt.Errorf("sealing %s: %w", target, err)
	}
	return v.detachBelow(v.path())
}

// detachBelow unmounts all that is mounted below a directory, including what a
// privileged pod has left there, so that later steps stay within the volume.
func (v Volume) detachBelow(name string) error {
	dir := v.hostPath(name)
	for {
		mounts, err := mountinfo.GetMounts(mountinfo.PrefixFilter(dir))
		if len(mounts) == 0 {
			return err
		}
		outermost := slices.MinFunc(mounts, func(a, b *mountinfo.Info) int { return len(a.Mountpoint) - len(b.Mountpoint) })
		// A bind of a shared tree would pass the unmounting of its inner mounts on to the original.
		if err := unix.Mount("", outermost.Mountpoint, "", unix.MS_SLAVE|unix.MS_REC, ""); err != nil {
			return &os.PathError{Op: "unshare", Path: outermost.Mountpoint, Err: err}
		}
		if err := detach(outermost.Mountpoint); err != nil {
			return err
		}
	}
}

func detach(target string) error {
	if err := unix.Unmount(target, unix.MNT_DETACH|unix.UMOUNT_NOFOLLOW); err != nil {
		return &os.PathError{Op: "unmount", Path: target, Err: err}
	}
	return nil
}

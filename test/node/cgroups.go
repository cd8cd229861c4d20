package node

import (
	"errors"
	"os"
	"path/filepath"
	"slices"
	"syscall"
	"time"
)

const cgroupRoot = "/sys/fs/cgroup"

// claimCgroups waits until no other throw-away node runs on this machine. The
// function that it returns removes the cgroups that containerd has made since,
// which outlive their namespaces.
func claimCgroups() (remove func() error, err error) {
	lock, err := os.Open(cgroupRoot)
	if err != nil {
		return nil, err
	}
	if err := syscall.Flock(int(lock.Fd()), syscall.LOCK_EX); err != nil {
		return nil, errors.Join(err, lock.Close())
	}
	before := containerCgroups()
	return func() (err error) {
		defer lock.Close()
		for _, cgroup := range containerCgroups() {
			if !slices.Contains(before, cgroup) {
				err = errors.Join(err, removeCgroup(cgroup))
			}
		}
		return err
	}, nil
}

// containerCgroups lists them for cgroup v1 and v2, children first.
func containerCgroups() (cgroups []string) {
	for _, pattern := range []string{"*/k8s.io/*", "*/k8s.io", "k8s.io/*", "k8s.io"} {
		matches, _ := filepath.Glob(filepath.Join(cgroupRoot, pattern)) // The patterns are valid.
		for _, match := range matches {
			if info, err := os.Stat(match); err == nil && info.IsDir() {
				cgroups = append(cgroups, match)
			}
		}
	}
	return cgroups
}

// removeCgroup gives the kernel a moment to let go of the processes that have just died.
func removeCgroup(path string) (err error) {
	for range 50 {
		if err = syscall.Rmdir(path); !errors.Is(err, syscall.EBUSY) {
			break
		}
		time.Sleep(100 * time.Millisecond)
	}
	if err != nil && !errors.Is(err, syscall.ENOENT) {
		return &os.PathError{Op: "rmdir", Path: path, Err: err}
	}
	return nil
}

package tree

import (
	"context"
	"errors"
	"fmt"
	"os"
	"time"

	"golang.org/x/sys/unix"
)

// ClockTick is the coarsest step of the clock behind inode change times.
const ClockTick = 10 * time.Millisecond

// ErrBusy means that a process has changed a tree while it was being read, or
// has one of its files open for writing.
var ErrBusy = errors.New("the volume is still being written to")

// CopyLive is Copy for a tree that a process may still be writing to. The copy
// is the tree as it was at one moment; otherwise the error is ErrBusy.
func CopyLive(ctx context.Context, to, from *os.File, name string) error {
	before, err := Fingerprint(ctx, from, name)
	if err != nil {
		return err
	}
	time.Sleep(ClockTick) // From here on, every write shows in the fingerprint.
	b := newBuilder(ctx, to, name, false)
	b.open = dir.openIdle
	copyErr := b.build(dirOf(to), []dir{dirOf(from)}, name, nil)
	after, err := Fingerprint(ctx, from, name)
	if err == nil && after != before {
		return ErrBusy
	}
	return errors.Join(copyErr, err)
}

// openIdle opens a file that nobody has open for writing. It looks first at what
// the name is by now, because merely opening a device can act on the host.
func (d dir) openIdle(e *entry) (int, error) {
	handle, err := d.open(e.name, unix.O_PATH, 0)
	if err != nil {
		return -1, err
	}
	defer dir(handle).close()
	var now unix.Stat_t
	if err := unix.Fstat(handle, &now); err != nil {
		return -1, pathError("stat", e.name, err)
	} else if now.Mode != e.stat.Mode {
		return -1, ErrBusy
	}
	fd, err := unix.Open(fmt.Sprint("/proc/self/fd/", handle), readFlags|unix.O_CLOEXEC, 0)
	if err != nil {
		return -1, pathError("open", e.name, err)
	}
	// The kernel grants a read lease only on a file without writers.
	if _, err := unix.FcntlInt(uintptr(fd), unix.F_SETLEASE, unix.F_RDLCK); errors.Is(err, unix.EAGAIN) {
		dir(fd).close()
		return -1, ErrBusy
	}
	_, _ = unix.FcntlInt(uintptr(fd), unix.F_SETLEASE, unix.F_UNLCK) // Closing ends it too.
	return fd, nil
}

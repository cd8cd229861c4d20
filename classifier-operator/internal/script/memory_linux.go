package script

import (
	"syscall"

	"github.com/prometheus/procfs"
)

// limitMemory has the kernel refuse more memory, which ends the process. A
// watchdog would come too late for one huge allocation. The limit is on address
// space, because the one on data misses how Go maps its heap.
func limitMemory() error {
	self, err := procfs.Self()
	if err != nil {
		return err
	}
	stat, err := self.Stat()
	if err != nil {
		return err
	}
	// Go has reserved the heap's first 64 MiB, and grows it by as much at a time.
	// Half a step more is for threads and the collector's records.
	const step = 64 << 20
	limit := uint64(stat.VirtualMemory()) + memoryLimit - step + step/2
	return syscall.Setrlimit(syscall.RLIMIT_AS, &syscall.Rlimit{Cur: limit, Max: limit})
}

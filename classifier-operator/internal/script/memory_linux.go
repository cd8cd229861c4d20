package script

import "syscall"

// limitMemory has the kernel refuse more memory, which ends the process. A
// watchdog would come too late for one huge allocation.
func limitMemory() error {
	return syscall.Setrlimit(syscall.RLIMIT_DATA, &syscall.Rlimit{Cur: memoryLimit, Max: memoryLimit})
}

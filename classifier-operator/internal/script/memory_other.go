//go:build !linux

package script

// limitMemory does nothing: only Linux counts mapped memory against a limit.
// Elsewhere, where only explain runs, the time limit alone ends a script.
func limitMemory() error { return nil }

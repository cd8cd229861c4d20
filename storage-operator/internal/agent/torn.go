package agent

import (
	"time"

	"golang.org/x/sys/unix"

	"flotilla.dev/storage-operator/api/v1alpha1"
	"flotilla.dev/storage-operator/internal/lifecycle"
	"flotilla.dev/storage-operator/internal/store"
)

// flushSuccess lets a pod's success outlast a restart of the node, for a claim that stays.
func flushSuccess(data store.Volume, volume *v1alpha1.NodeVolume) error {
	pod := lifecycle.Voucher(volume)
	if torn, err := mayBeTorn(data, volume); pod == "" || torn || err != nil {
		return err
	}
	return data.Flush(string(pod))
}

// mayBeTorn reports whether the node has restarted between a pod's success and flushSuccess.
func mayBeTorn(data store.Volume, volume *v1alpha1.NodeVolume) (bool, error) {
	var system unix.Sysinfo_t
	if err := unix.Sysinfo(&system); err != nil || !lifecycle.MayBeTorn(volume, time.Now().Add(-time.Duration(system.Uptime)*time.Second)) {
		return false, err
	}
	flushed, err := data.Flushed(string(lifecycle.Voucher(volume)))
	return !flushed, err
}

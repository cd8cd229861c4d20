package metering

import (
	"cmp"
	"fmt"
	"maps"
	"slices"

	infrav1 "flotilla.dev/infra-operator/api/v1alpha1"
	"flotilla.dev/infra-operator/internal/cloud"
)

// Reading is what an Infra uses at one moment.
type Reading struct {
	infrav1.Quantities
	Hosts []infrav1.UsageHost
}

// Measure counts the running instances and all volumes.
func Measure(inventory cloud.Inventory, flavors map[string]cloud.Flavor) Reading {
	var reading Reading
	machines := map[string]infrav1.UsageHost{}
	for _, instance := range inventory.Instances {
		if instance.State == cloud.Running {
			reading.VCPU += flavors[instance.Flavor].VCPU
			reading.MemoryMiB += flavors[instance.Flavor].MemoryMiB
			machines[instance.ID] = infrav1.UsageHost{Flavor: instance.Flavor}
		}
	}
	for _, volume := range inventory.Volumes {
		if volume.State == cloud.Deleting {
			continue
		}
		reading.VolumeGiB += int64(volume.Disk.Size)
		id := cmp.Or(volume.InstanceID, volume.ID)
		machine := machines[id]
		machine.Volumes = append(machine.Volumes, infrav1.UsageVolume{Capacity: volume.Disk.Size, VolumeType: volume.Disk.Type})
		machines[id] = machine
	}

	alike := map[string]infrav1.UsageHost{}
	for _, machine := range machines {
		slices.SortFunc(machine.Volumes, func(a, b infrav1.UsageVolume) int {
			return cmp.Or(cmp.Compare(a.Capacity, b.Capacity), cmp.Compare(a.VolumeType, b.VolumeType))
		})
		shape := fmt.Sprint(machine)
		machine.Count = alike[shape].Count + 1
		alike[shape] = machine
	}
	for _, shape := range slices.Sorted(maps.Keys(alike)) {
		reading.Hosts = append(reading.Hosts, alike[shape])
	}
	return reading
}

package planner

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"k8s.io/utils/ptr"

	infrav1 "flotilla.dev/infra-operator/api/v1alpha1"
	"flotilla.dev/infra-operator/internal/cloud"
	"flotilla.dev/pkg/names"
)

const (
	defaultRootGiB = 40
	// maxTagValue leaves room within the 128 characters of an ECS tag.
	maxTagValue = 100
)

var defaultVolumeTypes = map[infrav1.Platform]string{infrav1.AWS: "gp3", infrav1.Aliyun: "cloud_essd"}

// Group is a host group with every default filled in.
type Group struct {
	Index, Count        int32
	Roles               string
	Master              bool
	Flavor, Arch, Image string
	Root                cloud.Disk
	// Data holds the data disks by device.
	Data map[string]cloud.Disk
	// Positional means that some data disk's device depends on its position.
	Positional bool
}

// Groups resolves the host groups of a spec, in the order of their indexes. It
// refuses the clashes that only show once the defaults are known.
func Groups(spec *infrav1.InfraSpec) ([]Group, error) {
	var groups []Group
	for position, host := range spec.Hosts {
		group := Group{
			Index:  ptr.Deref(host.Index, int32(position)),
			Count:  host.Count,
			Roles:  names.Shorten(strings.Join(slices.Compact(slices.Sorted(slices.Values(host.Roles))), "+"), maxTagValue),
			Master: slices.Contains(host.Roles, "master"),
			Flavor: host.Flavor, Arch: host.Arch, Image: host.Image,
			Root: cloud.Disk{Size: defaultRootGiB, Type: defaultVolumeTypes[spec.Platform]},
			Data: map[string]cloud.Disk{},
		}
		if slices.ContainsFunc(groups, func(other Group) bool { return other.Index == group.Index }) {
			return nil, fmt.Errorf("two groups have the index %d, one of them by its position: give every group an index", group.Index)
		}
		for _, d := range host.Disks {
			disk := cloud.Disk{Size: d.Capacity, Type: cmp.Or(d.VolumeType, defaultVolumeTypes[spec.Platform])}
			if d.Type == infrav1.RootDisk {
				group.Root = disk
				continue
			}
			device := cmp.Or(d.Device, fmt.Sprintf("/dev/sd%c", 'f'+len(group.Data)))
			if _, taken := group.Data[device]; taken {
				return nil, fmt.Errorf("two disks of group %d have the device %s, one of them by its position: give every data disk a device", group.Index, device)
			}
			group.Data[device], group.Positional = disk, group.Positional || d.Device == ""
		}
		groups = append(groups, group)
	}
	slices.SortFunc(groups, func(a, b Group) int { return cmp.Compare(a.Index, b.Index) })
	return groups, nil
}

// KeyName returns the name of the key pair that an Infra's machines get.
func KeyName(infra *infrav1.Infra) string {
	return cmp.Or(infra.Spec.SSH.PkName, "flotilla-"+string(infra.UID))
}

package planner

import (
	"maps"
	"slices"

	infrav1 "flotilla.dev/infra-operator/api/v1alpha1"
	"flotilla.dev/infra-operator/internal/cloud"
)

func onVolume(verb cloud.Verb, volume cloud.Volume) cloud.Action {
	action := cloud.Action{Verb: verb, Tags: volume.Tags, ID: volume.ID, InstanceID: volume.InstanceID}
	if verb == cloud.DeleteVolume {
		action.Destroys = "its content"
	}
	return action
}

func (p *planning) planVolumes() {
	for group, slot := range p.slots {
		// A slot whose machine never launches must not cost money for its disks.
		instance, listed := p.instances[slot.String()]
		if !listed {
			continue
		}
		if root, listed := p.roots[instance.ID+instance.RootAs]; listed {
			p.reshape(root, group.Root)
		} else {
			p.wait("Waiting for the cloud to list the root disk of machine %s", slot)
			p.Watch = p.Watch || !p.outlasted(p.resources[slot.String()])
		}
		for _, device := range slices.Sorted(maps.Keys(group.Data)) {
			tags := p.tags(group, slot, device)
			if volume, listed := p.volumes[tags.Place()]; listed {
				p.attach(volume, instance, group.Data[device])
			} else {
				p.create(cloud.Action{Verb: cloud.CreateVolume, Tags: tags, Disk: group.Data[device], Zone: p.Infra.Status.AvailabilityZone})
			}
		}
	}

	for _, volume := range p.Inventory.Volumes {
		if p.displaced(volume) {
			p.problem(infrav1.ReasonNeedsAttention, "Volume %s has the tags of disk %s of machine %s but is not in use as that: put it back, delete it, or remove its flotilla tags", volume.ID, volume.Device, volume.Slot)
		}
		if !p.unused(volume) || !p.Infra.Spec.AllowDataLoss {
			continue
		}
		// After removing a disk, the ones behind it have moved up unless they name
		// their device, and the volume that looks unused is then the wrong one.
		if group, wanted := p.group(volume.Slot); wanted && group.Positional && volume.Device != cloud.RootDevice {
			continue
		}
		p.discard(volume)
	}
}

// disksAttached reports whether every machine has all of its data disks.
func (p *planning) disksAttached() bool {
	for group, slot := range p.slots {
		for device := range group.Data {
			if volume := p.volumes[slot.String()+device]; volume.State != cloud.Attached || volume.InstanceID != p.instances[slot.String()].ID {
				return false
			}
		}
	}
	return true
}

// unused reports whether the spec has no use for a volume.
func (p *planning) unused(volume cloud.Volume) bool {
	if volume.Device == cloud.RootDevice {
		return volume.State == cloud.Available && !p.displaced(volume)
	}
	return volume.State != cloud.Deleting && volume.Slot != cloud.NoSlot && !p.wantsDisk(volume.Tags)
}

// displaced reports whether a volume is somebody's work in progress: the root
// that was detached from a machine, or a copy of a disk with its tags.
func (p *planning) displaced(volume cloud.Volume) bool {
	if volume.Device == cloud.RootDevice {
		instance, listed := p.instances[volume.Slot.String()]
		return volume.State == cloud.Available && listed && instance.Token == volume.Token
	}
	return volume.State != cloud.Deleting && (volume.Slot == cloud.NoSlot || p.wantsDisk(volume.Tags) && !p.holds(volume.Tags, volume.ID))
}

func (p *planning) wantsDisk(tags cloud.Tags) bool {
	group, wanted := p.group(tags.Slot)
	if wanted {
		_, wanted = group.Data[tags.Device]
	}
	return wanted
}

func (p *planning) attach(volume cloud.Volume, instance cloud.Instance, disk cloud.Disk) {
	switch {
	case volume.State == cloud.Broken:
		p.problem(infrav1.ReasonNeedsAttention, "The cloud reports volume %s of %s as broken: delete it to get an empty one", volume.ID, volume.Place())
	case volume.State == cloud.Attached && volume.InstanceID == instance.ID:
		p.reshape(volume, disk)
	case volume.State == cloud.Available && instance.State == cloud.Running:
		action := onVolume(cloud.Attach, volume)
		action.InstanceID = instance.ID
		p.want(action)
	default:
		p.waitFor(volume)
	}
}

func (p *planning) waitFor(volume cloud.Volume) {
	if volume.State == cloud.Attached {
		p.wait("Waiting for volume %s to be released by instance %s", volume.ID, volume.InstanceID)
	} else {
		p.wait("Waiting for volume %s, which is %s", volume.ID, volume.State)
	}
}

// reshape grows or retypes an attached volume in place.
func (p *planning) reshape(volume cloud.Volume, disk cloud.Disk) {
	action := onVolume(cloud.Grow, volume)
	action.Disk = disk
	switch {
	case volume.Disk == disk:
	case disk.Size < volume.Disk.Size:
		p.problem(infrav1.ReasonShrinkRefused, "Disk %s of group %d has %d GiB and cannot shrink to %d: set its capacity back", volume.Device, volume.Slot.Group, volume.Disk.Size, disk.Size)
	case disk.Type != volume.Disk.Type:
		action.Verb = cloud.Retype
		p.want(action)
	default:
		p.want(action)
	}
}

// discard deletes a volume. It is taken only from a machine of this Infra that stays.
func (p *planning) discard(volume cloud.Volume) {
	_, machineStays := p.group(volume.Slot)
	switch {
	case volume.State == cloud.Available, volume.State == cloud.Broken:
		p.want(onVolume(cloud.DeleteVolume, volume))
	case volume.State == cloud.Attached && machineStays && p.live[volume.InstanceID]:
		p.want(onVolume(cloud.Detach, volume))
	default:
		p.waitFor(volume)
	}
}

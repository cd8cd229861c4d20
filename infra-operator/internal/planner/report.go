package planner

import (
	"cmp"
	"maps"
	"slices"

	infrav1 "flotilla.dev/infra-operator/api/v1alpha1"
	"flotilla.dev/infra-operator/internal/cloud"
)

// report fills in the parts of the plan that only describe.
func (p *planning) report() {
	p.Phase = p.phase()

	attached := map[string][]string{}
	for _, volume := range p.Inventory.Volumes {
		if volume.Device == cloud.RootDevice {
			attached[volume.InstanceID] = slices.Insert(attached[volume.InstanceID], 0, volume.ID)
		} else {
			attached[volume.InstanceID] = append(attached[volume.InstanceID], volume.ID)
		}
		if p.Infra.DeletionTimestamp == nil && !p.frozen && p.unused(volume) {
			p.UnusedVolumes = append(p.UnusedVolumes, volume.ID)
		}
	}

	master0 := cloud.NoSlot
	if i := slices.IndexFunc(p.Groups, func(group Group) bool { return group.Master && group.Count > 0 }); i >= 0 {
		master0 = cloud.Slot{Group: p.Groups[i].Index}
	}
	for _, instance := range slices.SortedFunc(maps.Values(p.instances), bySlot) {
		if instance.Slot == cloud.NoSlot {
			continue
		}
		machine := infrav1.Machine{Ordinal: instance.Slot.Ordinal, ID: instance.ID, State: string(instance.State), DiskIDs: attached[instance.ID]}
		for _, address := range []infrav1.Address{{Type: "private", Value: instance.PrivateIP}, {Type: "public", Value: instance.PublicIP}} {
			if address.Value != "" {
				machine.Addresses = append(machine.Addresses, address)
			}
		}
		if instance.Slot == master0 && !p.frozen || p.frozen && p.wasMaster0(instance.ID) {
			machine.Labels.Master0 = "true"
		}
		if len(p.Hosts) == 0 || p.Hosts[len(p.Hosts)-1].Index != instance.Slot.Group {
			p.Hosts = append(p.Hosts, infrav1.HostGroupStatus{Index: instance.Slot.Group})
		}
		group := &p.Hosts[len(p.Hosts)-1]
		group.Machines = append(group.Machines, machine)
	}
}

func (p *planning) wasMaster0(id string) bool {
	return slices.ContainsFunc(p.Infra.Status.Hosts, func(group infrav1.HostGroupStatus) bool {
		return len(group.Machines) > 0 && group.Machines[0].ID == id && group.Machines[0].Labels.Master0 != ""
	})
}

func bySlot(a, b cloud.Instance) int {
	return cmp.Or(cmp.Compare(a.Slot.Group, b.Slot.Group), cmp.Compare(a.Slot.Ordinal, b.Slot.Ordinal))
}

func (p *planning) phase() infrav1.Phase {
	if p.Infra.DeletionTimestamp != nil {
		return infrav1.Terminating
	}
	blocked := slices.ContainsFunc(p.Problems, func(problem Problem) bool {
		return slices.Index(gravity, problem.Reason) <= slices.Index(gravity, infrav1.ReasonChangeFailed)
	})
	for _, slot := range p.slots {
		switch {
		case p.instances[slot.String()].State == cloud.Running:
		case blocked:
			return infrav1.Failed
		default:
			return infrav1.Pending
		}
	}
	return infrav1.Running
}

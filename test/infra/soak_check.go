package infra

import (
	"cmp"
	"fmt"
	"slices"
	"time"

	infrav1 "flotilla.dev/infra-operator/api/v1alpha1"
	"flotilla.dev/pkg/conditions"
	"flotilla.dev/test/cloudsim"
)

// holdings is what the clouds have for one Infra, by slot.
type holdings struct {
	instances   map[string][]cloudsim.Instance
	dataVolumes map[string][]cloudsim.Volume
	// count includes the root volumes.
	count int
}

func (s *soakSubject) state() (all cloudsim.State) {
	for _, c := range s.clouds {
		state := c.cloud.State()
		all.Instances = append(all.Instances, state.Instances...)
		all.Volumes = append(all.Volumes, state.Volumes...)
		all.KeyPairs = append(all.KeyPairs, state.KeyPairs...)
	}
	return all
}

func (i *soakInfra) holdingsIn(state cloudsim.State) holdings {
	h := holdings{instances: map[string][]cloudsim.Instance{}, dataVolumes: map[string][]cloudsim.Volume{}}
	for _, instance := range state.Instances {
		if slot := instance.Tags["flotilla:slot"]; instance.Tags["flotilla:uid"] == string(i.UID) {
			h.instances[slot] = append(h.instances[slot], instance)
			h.count++
		}
	}
	for _, volume := range state.Volumes {
		if slot := volume.Tags["flotilla:slot"]; volume.Tags["flotilla:uid"] == string(i.UID) {
			if volume.Tags["flotilla:device"] == i.Spec.Hosts[0].Disks[1].Device {
				h.dataVolumes[slot] = append(h.dataVolumes[slot], volume)
			}
			h.count++
		}
	}
	return h
}

func (s *soakSubject) Check() error {
	infras := s.infras() // Read first, so that all that their status claims has happened.
	state, records := s.state(), s.records()
	for _, infra := range s.all {
		stored := infras[infra.UID]
		if err := cmp.Or(infra.checkCloud(stored, infra.holdingsIn(state)), infra.checkUsage(stored, records)); err != nil {
			return fmt.Errorf("%s %w", infra.Name, err)
		}
	}
	return nil
}

// checkCloud is given the Infra as it is stored, or nil if it is gone.
func (i *soakInfra) checkCloud(stored *infrav1.Infra, h holdings) error {
	if stored == nil && h.count > 0 {
		return fmt.Errorf("is gone, but %d of its instances and volumes are left over", h.count)
	}
	for slot, instances := range h.instances {
		if len(instances) > 1 {
			return fmt.Errorf("has two instances in slot %s, %s and %s", slot, instances[0].ID, instances[1].ID)
		}
	}
	for slot, id := range i.volumes {
		if i.deleted.IsZero() && !slices.ContainsFunc(h.dataVolumes[slot], func(v cloudsim.Volume) bool { return v.ID == id }) {
			return fmt.Errorf("has lost the data volume %s of slot %s", id, slot)
		}
	}
	for slot, volumes := range h.dataVolumes {
		if len(volumes) > 1 {
			return fmt.Errorf("has two data volumes in slot %s, %s and %s", slot, volumes[0].ID, volumes[1].ID)
		}
		i.volumes[slot] = volumes[0].ID
	}
	return nil
}

// checkUsage wants the records to join up from the first window to the open one, or to the deletion.
func (i *soakInfra) checkUsage(stored *infrav1.Infra, records []infrav1.InfraUsage) error {
	until := i.deleted.Truncate(time.Second)
	if stored != nil {
		until = stored.Status.Metering.WindowStart.Time
		i.metered = cmp.Or(i.metered, until)
	}
	covered, first := i.metered, true
	for _, record := range records {
		if record.Spec.Infra.UID != i.UID {
			continue
		}
		start := record.Spec.Start.Time
		if first && (covered.IsZero() || start.Before(covered)) {
			covered = start // A window may have closed before the status was first seen.
		}
		if !start.Equal(covered) {
			return fmt.Errorf("has usage up to %s, but its next record starts at %s", covered.Format(time.TimeOnly), start.Format(time.TimeOnly))
		}
		covered, first = record.Spec.End.Time, false
	}
	if !covered.IsZero() && covered.Before(until) {
		return fmt.Errorf("has no usage record from %s to %s", covered.Format(time.TimeOnly), until.Format(time.TimeOnly))
	}
	return nil
}

func (s *soakSubject) Settled() error {
	infras := s.infras()
	for _, infra := range infras {
		if infra.DeletionTimestamp != nil || !conditions.IsTrue(infra, conditions.Ready) {
			return fmt.Errorf("%s is neither Ready nor gone: %s", infra.Name, conditions.Get(infra, conditions.Ready).Message)
		}
	}
	state := s.state()
	for _, infra := range s.wanted {
		if err := infra.matches(infra.holdingsIn(state)); err != nil {
			return fmt.Errorf("%s is Ready, but %w", infra.Name, err)
		}
	}
	if len(state.KeyPairs) != len(s.wanted) {
		return fmt.Errorf("there are %d Infras, but the key pairs %v", len(s.wanted), state.KeyPairs)
	}
	return nil
}

func (i *soakInfra) matches(h holdings) error {
	group := i.Spec.Hosts[0]
	if i.metered.IsZero() {
		return fmt.Errorf("has not been metered since %s", i.CreationTimestamp.Format(time.TimeOnly))
	}
	if len(h.instances) != int(group.Count) {
		return fmt.Errorf("has %d instances, not %d", len(h.instances), group.Count)
	}
	for ordinal := range group.Count {
		slot := fmt.Sprint("0-", ordinal)
		instances, volumes := h.instances[slot], h.dataVolumes[slot]
		if len(instances) != 1 || instances[0].State != "running" || instances[0].Flavor != group.Flavor ||
			len(volumes) != 1 || volumes[0].InstanceID != instances[0].ID || volumes[0].Size != int(group.Disks[1].Capacity) {
			return fmt.Errorf("slot %s has %+v and %+v", slot, instances, volumes)
		}
	}
	return nil
}

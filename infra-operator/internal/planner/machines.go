package planner

import (
	"fmt"

	infrav1 "flotilla.dev/infra-operator/api/v1alpha1"
	"flotilla.dev/infra-operator/internal/cloud"
)

// changedGroup describes a group that has instances but is gone or has other
// roles. Groups may then have shifted, so no slot's spec can be trusted.
func (p *planning) changedGroup() string {
	for _, instance := range p.Inventory.Instances {
		switch group, _ := p.group(instance.Slot); {
		case instance.Ended() || instance.Slot == cloud.NoSlot:
		case group == nil:
			return fmt.Sprintf("Group %d (%s) is gone but still has machines", instance.Slot.Group, instance.Roles)
		case group.Roles != instance.Roles:
			return fmt.Sprintf("Group %d now has the roles %s but its machines are %s", group.Index, group.Roles, instance.Roles)
		}
	}
	return ""
}

// keepRunning is the one repair that needs no spec.
func (p *planning) keepRunning() {
	for _, instance := range p.Inventory.Instances {
		if instance.State == cloud.Stopped && p.holds(instance.Tags, instance.ID) {
			p.want(on(cloud.Start, instance))
		}
	}
}

func on(verb cloud.Verb, instance cloud.Instance) cloud.Action {
	return cloud.Action{Verb: verb, Tags: instance.Tags, ID: instance.ID}
}

func termination(instance cloud.Instance) cloud.Action {
	action := on(cloud.Terminate, instance)
	action.Destroys = "its root disk"
	return action
}

func (p *planning) planMachines() {
	for _, instance := range p.Inventory.Instances {
		switch _, wanted := p.group(instance.Slot); {
		case instance.State == cloud.ShuttingDown:
			p.wait("Waiting for %s to terminate", instance.ID)
		case instance.Ended(), wanted && p.holds(instance.Tags, instance.ID):
		case instance.Slot == cloud.NoSlot, wanted:
			// Copying an instance copies its tags, so this one may be somebody's work.
			p.problem(infrav1.ReasonNeedsAttention, "Instance %s has this Infra's tags but no slot of its own: terminate it, or remove its flotilla tags", instance.ID)
		default:
			p.want(termination(instance))
		}
	}

	keyReady := p.planKey()
	rollout := rollout{healthy: true}
	for group, slot := range p.slots {
		flavorValid := p.checkFlavor(group)
		instance, listed := p.instances[slot.String()]
		rollout.healthy = rollout.healthy && instance.State == cloud.Running
		if listed {
			p.planInstance(group, instance, flavorValid, keyReady, &rollout)
		} else if flavorValid && keyReady {
			p.create(cloud.Action{
				Verb: cloud.Launch, Tags: p.tags(group, slot, ""), Flavor: group.Flavor, Image: group.Image, Disk: group.Root,
				Zone: p.Infra.Status.AvailabilityZone, Subnet: p.Subnet, SecurityGroups: p.SecurityGroups, KeyName: KeyName(p.Infra),
			})
		} else if retry := p.retries[launchCall(slot)]; retry.Refused {
			p.launchFailed(slot, retry)
		}
	}
	p.advance(rollout)
}

// planKey reports whether machines can be launched with the key pair.
func (p *planning) planKey() bool {
	switch {
	case p.Infra.Spec.SSH.PkName != "":
		return true
	case p.KeyErr != nil:
		p.problem(infrav1.ReasonKeyUnavailable, "No machine is launched or replaced: %v", p.KeyErr)
	case p.Journal.KeyPair == infrav1.KeyPairImported:
		return true
	default:
		p.want(cloud.Action{Verb: cloud.ImportKey, Tags: p.ownerTags(), KeyName: KeyName(p.Infra), PublicKey: p.PublicKey})
	}
	return false
}

func (p *planning) checkFlavor(group *Group) bool {
	flavor, known := p.Flavors[group.Flavor]
	switch {
	case !known:
		p.problem(infrav1.ReasonInvalidFlavor, "The region has no flavor %s, which group %d asks for", group.Flavor, group.Index)
	case group.Arch != "" && group.Arch != flavor.Arch:
		p.problem(infrav1.ReasonInvalidFlavor, "Flavor %s is %s, but group %d asks for %s", group.Flavor, flavor.Arch, group.Index, group.Arch)
	default:
		return true
	}
	return false
}

// checkImage keeps a machine from being destroyed for one that cannot launch.
func (p *planning) checkImage(group *Group) bool {
	image, known := p.Images[group.Image]
	switch arch := p.Flavors[group.Flavor].Arch; {
	case !known:
		p.problem(infrav1.ReasonInvalidImage, "The region has no available image %s, so the machines of group %d stay", group.Image, group.Index)
	case image.Arch != arch:
		p.problem(infrav1.ReasonInvalidImage, "Image %s is %s but flavor %s is %s, so the machines of group %d stay", group.Image, image.Arch, group.Flavor, arch, group.Index)
	default:
		return true
	}
	return false
}

// rollout collects the disruptive changes, of which one is made at a time.
type rollout struct {
	// healthy means that every machine runs, and no earlier change has failed.
	healthy bool
	next    *cloud.Action
}

func (r *rollout) offer(action cloud.Action) {
	if r.next == nil {
		r.next = &action
	}
}

func (p *planning) advance(r rollout) {
	switch {
	case r.next == nil:
	case !r.healthy || !p.disksAttached():
		p.wait("Waiting for all machines to run before changing %s", r.next.Slot)
	default:
		p.want(*r.next)
	}
}

// planInstance repairs and changes a listed instance.
func (p *planning) planInstance(group *Group, instance cloud.Instance, flavorValid, keyReady bool, r *rollout) {
	mayLoseData := p.Infra.Spec.AllowDataLoss
	current, wanted := p.Flavors[instance.Flavor], p.Flavors[group.Flavor]
	setFlavor := on(cloud.SetFlavor, instance)
	setFlavor.Flavor = group.Flavor

	switch refusal := p.retries[setFlavor.Call()]; {
	case instance.Image != group.Image && !mayLoseData:
		p.problem(infrav1.ReasonReplacementRequired, "A new image for group %d erases its machines' root disks: set allowDataLoss, or go back to %s", group.Index, instance.Image)
	case instance.Image != group.Image:
		if !flavorValid || !p.checkImage(group) || !keyReady {
			break
		}
		if instance.State == cloud.Stopped { // It is down already, perhaps because of its image.
			p.want(termination(instance))
			return
		}
		r.offer(termination(instance))
	case instance.Flavor == group.Flavor || !flavorValid:
	case current.Arch != "" && current.Arch != wanted.Arch:
		p.problem(infrav1.ReasonInvalidFlavor, "Flavor %s is %s, but the image of group %d runs on %s", group.Flavor, wanted.Arch, group.Index, current.Arch)
	case current.LocalStorage && !mayLoseData:
		p.problem(infrav1.ReasonReplacementRequired, "Leaving flavor %s erases the instance storage of group %d: set allowDataLoss, or go back", instance.Flavor, group.Index)
	case refusal.Refused:
		// Trying again would stop the machine over and over, so it runs on as it was.
		p.kept[setFlavor.Call()], r.healthy = true, false
		p.problem(infrav1.ReasonChangeFailed, "The change to flavor %s is halted until the spec changes, because machine %s was refused it: %s", group.Flavor, instance.Slot, refusal.Message)
	case instance.State == cloud.Stopped:
		p.want(setFlavor)
		return
	default:
		stop := on(cloud.Stop, instance)
		if current.LocalStorage {
			stop.Destroys = "its instance storage"
		}
		r.offer(stop)
	}

	if instance.State == cloud.Stopped {
		p.want(on(cloud.Start, instance))
	} else if instance.State != cloud.Running {
		p.wait("Machine %s is %s", instance.Slot, instance.State)
	}
}

// Package planner decides, without any call, what to do about an Infra.
package planner

import (
	"fmt"
	"slices"
	"time"

	infrav1 "flotilla.dev/infra-operator/api/v1alpha1"
	"flotilla.dev/infra-operator/internal/cloud"
	"flotilla.dev/pkg/names"
)

// maxActions bounds one batch, so that status keeps up with a large Infra.
const maxActions = 32

// Input is all that a decision depends on. No call may be under way for the
// Infra, and the inventory must have been asked for after the last one ended.
type Input struct {
	Infra *infrav1.Infra
	// Groups is the resolved spec; it is ignored once the Infra is being deleted.
	Groups []Group
	// Cluster is the value of the cluster tag.
	Cluster        string
	Subnet         string
	SecurityGroups []string
	// PublicKey is the generated key, and KeyErr why there is none.
	PublicKey string
	KeyErr    error
	// Flavors has those of the groups and the instances, if the cloud knows them.
	Flavors map[string]cloud.Flavor
	// Images has those that would replace an instance's, if they can be launched.
	Images map[string]cloud.Image

	// Inventory has the Infra's own resources.
	Inventory cloud.Inventory
	ListedAt  time.Time
	// Window is how long the listing may lack a new resource.
	Window time.Duration
	// Since is when this process took over. Another may have made calls until then.
	Since time.Time
	Now   time.Time
	// NewToken returns a client token that has never been used.
	NewToken func() string
}

// Problem is a reason why an Infra is not Ready that waiting may not mend.
type Problem struct {
	Reason, Message string
}

// Plan is the decision.
type Plan struct {
	// Journal must be stored before any action is taken.
	Journal infrav1.Journal
	// Actions are independent of each other.
	Actions []cloud.Action
	// Problems are sorted, the gravest first.
	Problems []Problem
	// Waiting names the first thing that is still to happen, and is empty if nothing is.
	Waiting string
	// Due is when an action that is held back may be taken; zero if there is none.
	Due time.Time
	// Watch means that the listing is about to change.
	Watch bool
	// DiedAtLaunch counts the instances that were found to have ended young.
	DiedAtLaunch int

	Phase         infrav1.Phase
	Hosts         []infrav1.HostGroupStatus
	UnusedVolumes []string
}

// Settled reports whether the cloud matches the spec or, for an Infra that is
// being deleted, holds nothing of it any more.
func (p Plan) Settled() bool { return p.Waiting == "" && len(p.Problems) == 0 }

var gravity = []string{
	infrav1.ReasonGroupChanged, infrav1.ReasonKeyUnavailable, infrav1.ReasonInvalidFlavor, infrav1.ReasonInvalidImage, infrav1.ReasonLaunchFailed,
	infrav1.ReasonChangeFailed, infrav1.ReasonNeedsAttention, infrav1.ReasonReplacementRequired, infrav1.ReasonShrinkRefused,
}

// planning is one run of Decide.
type planning struct {
	Input
	Plan
	// resources follows each place's instance or data volume.
	resources map[string]*infrav1.Resource
	// instances and volumes hold those of them that are listed.
	instances map[string]cloud.Instance
	volumes   map[string]cloud.Volume
	// roots holds the volumes that came with a launch, by instance ID and AttachedAs.
	roots map[string]cloud.Volume
	// live has the IDs of the instances that have not ended.
	live map[string]bool
	// retries holds the journal's, and kept those that still matter.
	retries map[string]infrav1.Retry
	kept    map[string]bool
	// frozen means that the spec is not to be trusted; see changedGroup.
	frozen bool
}

// Decide returns the next steps for an Infra.
func Decide(input Input) Plan {
	p := &planning{Input: input}
	p.readJournal()
	if p.Infra.DeletionTimestamp != nil {
		p.Groups = nil
		p.tearDown()
	} else if changed := p.changedGroup(); changed != "" {
		p.problem(infrav1.ReasonGroupChanged, "%s, so all edits wait: undo the edit and scale the group to 0 first. Give groups an index to keep them apart", changed)
		p.frozen = true
		p.keepRunning()
	} else {
		p.planMachines()
		p.planVolumes()
	}
	p.writeJournal()
	p.report()
	p.Watch = p.Watch || p.Inventory.Changing()
	slices.SortStableFunc(p.Problems, func(a, b Problem) int {
		return slices.Index(gravity, a.Reason) - slices.Index(gravity, b.Reason)
	})
	return p.Plan
}

func (p *planning) problem(reason, format string, args ...any) {
	if problem := (Problem{reason, fmt.Sprintf(format, args...)}); !slices.Contains(p.Problems, problem) {
		p.Problems = append(p.Problems, problem)
	}
}

func (p *planning) wait(format string, args ...any) {
	if p.Waiting == "" {
		p.Waiting = fmt.Sprintf(format, args...)
	}
}

// want adds an action unless it has to wait, and reports whether it did.
func (p *planning) want(action cloud.Action) bool {
	call := action.Call()
	retry := p.retries[call]
	p.kept[call] = true
	switch {
	case retry.Refused && action.Verb == cloud.Launch:
		p.launchFailed(action.Slot, retry)
	case retry.Refused:
		p.problem(infrav1.ReasonChangeFailed, "The cloud refused to %s, which is tried again with growing delays: %s", call, retry.Message)
	case retry.Message != "":
		p.wait("Waiting to %s: %s", call, retry.Message)
	}
	p.wait("Waiting to %s", call)

	if due := retry.NotBefore.Time; due.After(p.Now) {
		if p.Due.IsZero() || due.Before(p.Due) {
			p.Due = due
		}
		return false
	}
	if len(p.Actions) == maxActions {
		return false
	}
	p.Actions = append(p.Actions, action)
	return true
}

func (p *planning) launchFailed(slot cloud.Slot, retry infrav1.Retry) {
	p.problem(infrav1.ReasonLaunchFailed, "Machine %s failed to launch, and is tried again with growing delays: %s", slot, retry.Message)
}

// slots yields every slot that the spec asks for.
func (p *planning) slots(yield func(*Group, cloud.Slot) bool) {
	for i := range p.Groups {
		for ordinal := range p.Groups[i].Count {
			if !yield(&p.Groups[i], cloud.Slot{Group: p.Groups[i].Index, Ordinal: ordinal}) {
				return
			}
		}
	}
}

// group returns the group of a slot, or nil, and whether the spec asks for the slot.
func (p *planning) group(slot cloud.Slot) (*Group, bool) {
	i := slices.IndexFunc(p.Groups, func(group Group) bool { return group.Index == slot.Group })
	if i < 0 {
		return nil, false
	}
	return &p.Groups[i], slot.Ordinal < p.Groups[i].Count
}

func (p *planning) ownerTags() cloud.Tags {
	// ECS wants names that begin with a letter.
	name := names.Shorten("flotilla-"+p.Infra.Namespace+"-"+p.Infra.Name, maxTagValue)
	return cloud.Tags{Cluster: p.Cluster, Owner: string(p.Infra.UID), Slot: cloud.NoSlot, Name: name}
}

func (p *planning) tags(group *Group, slot cloud.Slot, device string) cloud.Tags {
	tags := p.ownerTags()
	tags.Slot, tags.Roles, tags.Device, tags.Name = slot, group.Roles, device, tags.Name+"-"+slot.String()
	return tags
}

// Package lifecycle decides what to do about one machine's VM.
//
// flintlock's create is not idempotent, so a machine stores a random claim
// before the first call and finds its VM by that claim afterwards. It creates
// again, or gives up its finalizer, only once the host has been listing without
// the VM for so long that no earlier create can still arrive.
package lifecycle

import (
	"cmp"
	"slices"
	"time"

	"flotilla.dev/microvm-operator/internal/flintlock"
	"flotilla.dev/microvm-operator/internal/hosts"
)

const (
	// QuietPeriod is how long lists must succeed without a VM to show that its create is lost.
	QuietPeriod = 15 * time.Second
	// maxDoublings caps the back-off after a host's refusals at four minutes.
	maxDoublings = 4
)

// Machine is what a machine has stored.
type Machine struct {
	// Claim is empty for a machine that came with its VM.
	Claim string
	// UID is that of the provider ID, or empty.
	UID      string
	Deleting bool
}

// Phase is what to tell the user.
type Phase int

const (
	// Undecided leaves the status as it is.
	Undecided Phase = iota
	// HostUnreachable means that nothing can be found out.
	HostUnreachable
	// Creating means that there is no VM yet.
	Creating
	// Present means that Plan.VM is the machine's VM.
	Present
	// Vanished means that somebody else has deleted the VM.
	Vanished
	// Deleting means that the machine waits for its VM to go.
	Deleting
	// Deleted means that the finalizer may go.
	Deleted
)

// Plan is the next step. It has at most one of Create, Check and Delete.
type Plan struct {
	Phase Phase
	// UID is the VM that the provider ID must name before any call is made.
	UID string
	// VM is that VM, if it exists.
	VM *flintlock.VM

	Create bool
	// Check asks the host about UID, which its list lacks.
	Check  bool
	Delete *flintlock.VM
	// Follow means that time, or a retry, is what the machine waits for.
	Follow bool
}

// Decide plans the next step.
func Decide(machine Machine, seen hosts.Observation) Plan {
	owned := machine.owned(seen.VMs)
	plan := Plan{UID: machine.UID}
	if plan.UID == "" && len(owned) > 0 {
		plan.UID = slices.MinFunc(owned, healthiestFirst).UID
	}
	var unwanted *flintlock.VM
	for _, vm := range owned {
		if vm.UID == plan.UID {
			plan.VM = &vm
		}
		if vm.State != flintlock.Deleting && (machine.Deleting || vm.UID != plan.UID) {
			unwanted = &vm
		}
	}

	switch {
	case machine.Deleting && seen.Unsent && !seen.Busy:
		plan.Phase = Deleted
		return plan
	case seen.Health == hosts.Unreachable:
		plan.Phase = HostUnreachable
		return plan
	case seen.Health != hosts.Answering:
		return plan
	}

	missing := plan.UID != "" && plan.VM == nil
	unconfirmed := missing && seen.Absent != plan.UID
	// The last create may still arrive unless it was answered, or its VM found.
	lateVMPossible := (plan.UID == "" || seen.CreateErr != nil) && seen.Quiet < QuietPeriod
	switch {
	case machine.Deleting && (len(owned) > 0 || unconfirmed || lateVMPossible || seen.Busy):
		plan.Phase = Deleting
	case machine.Deleting:
		plan.Phase = Deleted
	case plan.UID == "":
		plan.Phase = Creating
	case !missing:
		plan.Phase = Present
	case !unconfirmed:
		plan.Phase = Vanished
	}
	plan.Follow = plan.Phase == Creating || plan.Phase == Deleting || unwanted != nil || unconfirmed

	switch {
	case seen.Busy:
	case unwanted != nil:
		plan.Delete = unwanted
	case unconfirmed:
		plan.Check = true
	case plan.Phase == Creating:
		plan.Create = seen.Unsent || seen.Quiet >= QuietPeriod<<min(max(seen.Refusals-1, 0), maxDoublings)
	}
	return plan
}

// Owns reports whether a VM that bears the machine's name is the machine's.
func (m Machine) Owns(vm flintlock.VM) bool {
	return m.UID != "" && vm.UID == m.UID || m.Claim != "" && vm.Claim == m.Claim
}

func (m Machine) owned(vms []flintlock.VM) []flintlock.VM {
	return slices.DeleteFunc(slices.Clone(vms), func(vm flintlock.VM) bool { return !m.Owns(vm) })
}

func healthiestFirst(a, b flintlock.VM) int {
	// From worst to best; a state that is not known ranks below all.
	ranks := []flintlock.State{flintlock.Deleting, flintlock.Failed, flintlock.Pending, flintlock.Created}
	return cmp.Or(cmp.Compare(slices.Index(ranks, b.State), slices.Index(ranks, a.State)), cmp.Compare(a.UID, b.UID))
}

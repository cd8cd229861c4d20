package hosts

import (
	"cmp"
	"slices"
	"time"

	"k8s.io/apimachinery/pkg/types"

	"flotilla.dev/microvm-operator/internal/flintlock"
)

// Health is the verdict of a host's latest polls.
type Health int

const (
	// Contacting means that no poll has ended yet.
	Contacting Health = iota
	// Answering means that the latest poll succeeded.
	Answering
	// Faltering means that the latest poll failed, and no other just before it.
	Faltering
	// Unreachable means that two polls in a row failed, or that the host cannot be called at all.
	Unreachable
)

// View is what is known of a host. It is never changed once published.
type View struct {
	Health Health
	// Err is why polls fail.
	Err error
	// Since is when the host last began to answer or, before that, was first called.
	Since time.Time
	// ListedAt is when the latest successful list was asked for; zero if none was.
	ListedAt time.Time
	// VMs is that list, by name and then sorted by UID.
	VMs map[types.NamespacedName][]flintlock.VM
	// Used is the sum of the VMs.
	Used flintlock.Size

	changing bool
}

// Listed returns the view after a successful list that was asked for at a time.
func (v *View) Listed(at time.Time, vms []flintlock.VM) *View {
	next := &View{Health: Answering, Since: v.Since, ListedAt: at, VMs: make(map[types.NamespacedName][]flintlock.VM, len(vms))}
	if v.Health != Answering {
		next.Since = at
	}
	slices.SortFunc(vms, func(a, b flintlock.VM) int { return cmp.Compare(a.UID, b.UID) })
	for _, vm := range vms {
		next.VMs[vm.Name] = append(next.VMs[vm.Name], vm)
		next.Used = next.Used.Plus(vm.Size)
		next.changing = next.changing || vm.State == flintlock.Pending || vm.State == flintlock.Deleting
	}
	return next
}

// Failed returns the view after a failed list. The VMs stay as they were last seen.
func (v *View) Failed(err error) *View {
	next := *v
	next.Health = Faltering
	if v.Err != nil {
		next.Health = Unreachable
	}
	// The text of an error varies, by port numbers for one, and ends up in status.
	if v.Health != Unreachable || !flintlock.SameKind(v.Err, err) {
		next.Err = err
	}
	return &next
}

package microvm

import (
	"fmt"
	"slices"
	"time"

	"github.com/stretchr/testify/require"
	"github.com/weaveworks-liquidmetal/flintlock/api/types"
	"sigs.k8s.io/controller-runtime/pkg/client"

	infrav1 "flotilla.dev/microvm-operator/api/v1alpha1"
	"flotilla.dev/pkg/conditions"
	"flotilla.dev/test/flintlocksim"
	"flotilla.dev/test/soak"
)

// Soak adds and deletes machines on three simulated hosts.
var Soak = soak.Scenario{Operator: binary, Promise: "exactly one VM per machine, and none left over", Start: startSoak}

// soakMachines is the number around which the machines vary.
const soakMachines = 10

type soakSubject struct {
	*site
	rig *soak.Rig
	// wanted holds the machines that have not been deleted. No name is used twice.
	wanted []machine
	made   int
	// vmOf holds the UID of the VM that each machine was seen with.
	vmOf map[string]string
}

func startSoak(r *soak.Rig) soak.Subject {
	cluster, hosts := startBare(r), startPool(r, 3, flintlocksim.Options{Delay: 300 * time.Millisecond})
	s := &soakSubject{site: newSite(r, cluster, hosts).create(), rig: r, vmOf: map[string]string{}}
	r.StartManagers(r.Attach(cluster), binary, nil)
	s.WaitReady(r, s.infra)
	r.Add(
		s.misbehaving("calls delayed", 10, flintlocksim.Behaviour{Latency: time.Second}),
		s.misbehaving("calls throttled", 6, flintlocksim.Behaviour{Throttle: true}),
		s.misbehaving("calls unanswered", 3, flintlocksim.Behaviour{Hang: true}),
		s.misbehaving("replies dropped", 12, flintlocksim.Behaviour{LoseReplies: 2, FailAfterStoring: 2}),
		s.misbehaving("creates land late", 10, flintlocksim.Behaviour{CreateLate: []time.Duration{time.Second, 4 * time.Second}}),
		soak.Fault{Name: "hosts: one restarted", Weight: 6, Target: "a host's process", Inject: func() func() {
			host := soak.Pick(r, hosts)
			host.Stop()
			return func() { host.Resume(r) }
		}},
	)
	return s
}

func (s *soakSubject) misbehaving(name string, weight int, behaviour flintlocksim.Behaviour) soak.Fault {
	set := func(to flintlocksim.Behaviour) {
		for _, host := range s.hosts {
			host.Change(func(b *flintlocksim.Behaviour) { *b = to })
		}
	}
	return soak.Fault{Name: "hosts: " + name, Weight: weight, Target: "hosts", Inject: func() func() {
		set(behaviour)
		return func() { set(flintlocksim.Behaviour{}) }
	}}
}

func (s *soakSubject) Change() {
	if i := s.rig.Rand.IntN(2 * soakMachines); i < len(s.wanted) {
		s.rig.Delete(s.Cluster, s.wanted[i].MicrovmMachine)
		s.wanted = slices.Delete(s.wanted, i, i+1)
		return
	}
	s.made++
	s.wanted = append(s.wanted, s.add(fmt.Sprint("machine-", s.made)))
}

func (s *soakSubject) Clear() {
	for _, m := range s.wanted {
		s.Delete(s.t, m.MicrovmMachine)
	}
	s.wanted = nil
}

func (s *soakSubject) machines() map[string]*infrav1.MicrovmMachine {
	var list infrav1.MicrovmMachineList
	require.NoError(s.t, s.Client.List(s.t.Context(), &list, client.InNamespace(s.namespace)))
	machines := map[string]*infrav1.MicrovmMachine{}
	for _, m := range list.Items {
		machines[m.Name] = &m
	}
	return machines
}

func (s *soakSubject) Check() error {
	machines := s.machines() // Read first, so that one that is gone went before its VM was seen.
	kept := map[string]bool{}
	for _, vm := range s.hosts.vms() {
		name, uid := vm.GetSpec().GetId(), vm.GetSpec().GetUid()
		if first, seen := s.vmOf[name]; seen && first != uid {
			return fmt.Errorf("%s has had two VMs, %s and %s", name, first, uid)
		}
		if machines[name] == nil {
			return fmt.Errorf("%s is gone, but its VM %s is left over", name, uid)
		}
		s.vmOf[name], kept[name] = uid, vm.GetStatus().GetState() != types.MicroVMStatus_DELETING
	}
	for _, m := range s.wanted {
		if uid, seen := s.vmOf[m.Name]; seen && !kept[m.Name] {
			return fmt.Errorf("%s has lost its VM %s", m.Name, uid)
		}
	}
	return nil
}

func (s *soakSubject) Settled() error {
	machines, ids := s.machines(), s.hosts.providerIDs()
	for name, m := range machines {
		if m.DeletionTimestamp != nil || !conditions.IsTrue(m, conditions.Ready) {
			return fmt.Errorf("%s is neither Ready nor gone: %s", name, conditions.Get(m, conditions.Ready).Message)
		}
		if !slices.Contains(ids, m.Spec.ProviderID) {
			return fmt.Errorf("%s is Ready, but no host has %s", name, m.Spec.ProviderID)
		}
	}
	if len(ids) != len(s.wanted) {
		return fmt.Errorf("the hosts have %d VMs for %d machines", len(ids), len(s.wanted))
	}
	return nil
}

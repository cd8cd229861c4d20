package microvm

import (
	"errors"
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	infrav1 "flotilla.dev/microvm-operator/api/v1alpha1"
	"flotilla.dev/pkg/conditions"
	"flotilla.dev/test/flintlocksim"
	"flotilla.dev/test/harness"
)

func TestScenario05_DeletingMidCreateLeavesNoVM(t *testing.T) {
	s := prepare(t, 1)
	s.hosts[0].Change(func(b *flintlocksim.Behaviour) { b.CreateLate = []time.Duration{6 * time.Second} })
	m := s.create().add("worker")
	s.waitForCreates(1)
	s.remove(m)
	require.Equal(t, 1, s.hosts.counts().Deletes)
	require.Empty(t, s.hosts.vms())
}

func TestScenario05_DeletingAfterTheOwnersLeavesNoVM(t *testing.T) {
	s := prepare(t, 1)
	m := s.create().running("worker")
	s.WaitReady(t, s.infra)
	s.Delete(t, m.owner, s.owner, s.infra)
	s.WaitReason(t, s.infra, conditions.Ready, infrav1.ReasonWaitingForMachines)
	s.manager.Restart(t)
	s.remove(m)
	require.Empty(t, s.hosts.vms())
	s.WaitGone(t, s.infra)
}

func TestScenario05_OnlyConfirmedAbsenceReleasesTheFinalizer(t *testing.T) {
	s := prepare(t, 1)
	host := s.hosts[0]
	m := s.create().running("worker")
	host.Stop()
	s.Delete(t, m.MicrovmMachine)
	s.reason(m, infrav1.ReasonHostUnreachable)
	require.EqualValues(t, "Unknown", conditions.Get(m, conditions.Ready).Status)

	host.Change(func(b *flintlocksim.Behaviour) { b.DeleteError = errors.New("deleting microvm: lease not found") })
	host.Resume(t)
	// The outage's own error shows until the next try is answered.
	harness.Eventually(t, func(c require.TestingT) {
		require.Contains(c, s.reason(m, infrav1.ReasonMicrovmDeleteFailed), "lease not found")
	})
	s.requireVMsOf(t, m)

	host.Change(func(b *flintlocksim.Behaviour) { b.DeleteError = nil })
	s.WaitGone(t, m.MicrovmMachine)
	require.Empty(t, host.VMs())
}

func TestDeletionOutlivesTheSecretAndThePoolEntry(t *testing.T) {
	s := prepare(t, 2)
	s.hosts[0].Change(func(b *flintlocksim.Behaviour) { b.Token = "very-secret" })
	tokens := s.secret("tokens", map[string]string{"127.0.0.1": "very-secret"})
	s.infra.Spec.Placement.StaticPool.BasicAuthSecret = tokens.Name
	s.Create(t, tokens)
	m := s.create().running("worker", func(m machine) { m.owner.Spec.FailureDomain = s.hosts[0].Endpoint })

	s.Edit(t, s.infra, func() { s.infra.Spec.Placement.StaticPool.Hosts = s.infra.Spec.Placement.StaticPool.Hosts[1:] })
	s.Delete(t, tokens)
	s.reason(m, infrav1.ReasonCredentialsInvalid)
	s.remove(m)
	require.Empty(t, s.hosts.vms())
}

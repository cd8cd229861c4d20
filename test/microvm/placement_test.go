package microvm

import (
	"slices"
	"testing"

	"github.com/stretchr/testify/require"
	clusterv1 "sigs.k8s.io/cluster-api/api/core/v1beta2"

	infrav1 "flotilla.dev/microvm-operator/api/v1alpha1"
	"flotilla.dev/pkg/conditions"
	"flotilla.dev/test/flintlocksim"
	"flotilla.dev/test/harness"
)

// spread counts the machines on each host.
func (s *site) spread(machines []machine) []int {
	counts := make([]int, len(s.hosts))
	for _, m := range machines {
		counts[slices.IndexFunc(s.hosts, func(host *flintlocksim.Host) bool { return host.Endpoint == m.Status.FailureDomain })]++
	}
	return counts
}

func TestScenario06_SpreadAndForbiddenHosts(t *testing.T) {
	s := prepare(t, 3)
	s.infra.Spec.Placement.StaticPool.Hosts[0].ControlPlaneAllowed = new(false)
	s.create().WaitReason(t, s.infra, infrav1.HostsReachable, infrav1.ReasonAnswering)
	controlPlane := func(m machine) { m.owner.Labels = map[string]string{clusterv1.MachineControlPlaneLabel: ""} }
	controlPlanes := s.addMany("control-plane", 4, controlPlane)
	s.ready(controlPlanes...)
	workers := s.addMany("worker", 9)
	s.ready(workers...)
	require.Equal(t, []int{0, 2, 2}, s.spread(controlPlanes))
	require.Equal(t, []int{3, 3, 3}, s.spread(workers))

	forced := s.add("forced", controlPlane, func(m machine) { m.owner.Spec.FailureDomain = s.hosts[0].Endpoint })
	require.Contains(t, s.reason(forced, infrav1.ReasonNoHostAvailable), "does not allow control planes")
	astray := s.add("astray", func(m machine) { m.owner.Spec.FailureDomain = "127.0.0.1:1" })
	require.Contains(t, s.reason(astray, infrav1.ReasonNoHostAvailable), "127.0.0.1:1 is not in the pool")
}

func TestScenario07_CapacityHoldsUnderConcurrency(t *testing.T) {
	s := prepare(t, 2)
	s.hosts[0].Add(foreignVM("elsewhere", "stranger", "{}"))
	s.infra.Spec.Placement.StaticPool.Hosts[0].Capacity.VCPU = new(int64(6))
	s.infra.Spec.Placement.StaticPool.Hosts[1].Capacity.MemoryMB = new(int64(3 * 2048))
	machines := s.create().addMany("worker", 12)
	running := func(want int) (placed []machine) {
		harness.Eventually(t, func(c require.TestingT) {
			placed = nil
			for _, m := range machines {
				s.Refresh(t, m.MicrovmMachine)
				if conditions.IsTrue(m, conditions.Ready) {
					placed = append(placed, m)
				} else {
					require.Equal(c, infrav1.ReasonNoHostAvailable, conditions.Get(m, conditions.Ready).Reason)
				}
			}
			require.Len(c, placed, want)
		})
		return placed
	}
	placed := running(5)
	require.Equal(t, []int{2, 3}, s.spread(placed))

	s.remove(placed[0])
	machines = slices.DeleteFunc(machines, func(m machine) bool { return m == placed[0] })
	require.Equal(t, []int{2, 3}, s.spread(running(5)))
	require.Equal(t, 6, s.hosts.counts().Creates)
}

// The manager has one worker, so any wait for the hung host would hold up every machine.
func TestScenario08_HungHostIsReportedAndAvoided(t *testing.T) {
	s := prepare(t, 2, "--concurrency", "1")
	hung, healthy := s.hosts[0], s.hosts[1]
	on := func(host *flintlocksim.Host) func(machine) {
		return func(m machine) { m.owner.Spec.FailureDomain = host.Endpoint }
	}
	resident := s.create().running("resident", on(hung))
	hung.Change(func(b *flintlocksim.Behaviour) { b.Hang = true })
	caught := s.addMany("caught", 12, on(hung))
	s.ready(s.addMany("elsewhere", 3, on(healthy))...)

	s.WaitReason(t, s.infra, infrav1.HostsReachable, infrav1.ReasonHostUnreachable)
	require.True(t, conditions.IsTrue(s.infra, conditions.Ready))
	require.False(t, s.infra.Status.Hosts[0].Reachable)
	require.NotEmpty(t, s.infra.Status.Hosts[0].Message)
	require.False(t, *s.infra.Status.FailureDomains[0].ControlPlane)
	s.reason(resident, infrav1.ReasonHostUnreachable)
	require.True(t, resident.Status.Ready)

	free := s.addMany("free", 4, func(m machine) { m.owner.Labels = nil })
	s.ready(free...)
	require.Equal(t, []int{0, 4}, s.spread(free))

	hung.Change(func(b *flintlocksim.Behaviour) { b.Hang = false })
	s.ready(append(caught, resident)...)
	require.Len(t, hung.VMs(), 13)
}

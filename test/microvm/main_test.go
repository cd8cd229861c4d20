package microvm

import (
	"testing"

	"github.com/stretchr/testify/require"

	"flotilla.dev/pkg/conditions"
	"flotilla.dev/test/flintlocksim"
	"flotilla.dev/test/harness"
)

// shared is a control plane without Cluster API's controllers.
var shared *harness.Cluster

func TestMain(m *testing.M) {
	harness.Main(m, func(t harness.T) {
		shared = startBare(t)
		t.Cleanup(func() { shared.RequireNothingForbidden(t, binary+"-manager") })
	})
}

// scene is a site with a manager of its own, which a test may kill.
type scene struct {
	*site
	manager *harness.Operator
}

// prepare starts a parallel test with plain hosts; its cluster is yet to be created.
func prepare(t *testing.T, hosts int, args ...string) scene {
	t.Parallel()
	return prepareOn(t, startPool(t, hosts, flintlocksim.Options{}), args...)
}

func prepareOn(t *testing.T, hosts pool, args ...string) scene {
	s := newSite(t, shared, hosts)
	manager := shared.StartManager(t, binary, append(args, "--namespace", s.namespace)...)
	t.Cleanup(func() { require.NotContains(t, manager.Log(t), "very-secret") })
	return scene{site: s, manager: manager}
}

// running adds a machine and waits until it is Ready.
func (s *site) running(name string, edits ...func(machine)) machine {
	s.t.Helper()
	m := s.add(name, edits...)
	s.ready(m)
	return m
}

func (s *site) ready(machines ...machine) {
	s.t.Helper()
	for _, m := range machines {
		s.WaitReady(s.t, m.MicrovmMachine)
	}
}

// reason waits for a reason of a machine's Ready condition, and returns the message.
func (s *site) reason(m machine, reason string) string {
	s.t.Helper()
	return s.WaitReason(s.t, m.MicrovmMachine, conditions.Ready, reason).Message
}

func (s *site) remove(m machine) {
	s.t.Helper()
	s.Delete(s.t, m.MicrovmMachine)
	s.WaitGone(s.t, m.MicrovmMachine)
}

// requireVMsOf checks that the hosts hold the VMs of these machines and no others.
func (s *site) requireVMsOf(t require.TestingT, machines ...machine) {
	var ids []string
	for _, m := range machines {
		ids = append(ids, m.Spec.ProviderID)
	}
	require.ElementsMatch(t, ids, s.hosts.providerIDs())
}

func (s *site) waitForCreates(count int) {
	s.t.Helper()
	harness.Eventually(s.t, func(c require.TestingT) { require.Equal(c, count, s.hosts.counts().Creates) })
}

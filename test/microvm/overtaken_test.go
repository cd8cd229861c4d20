package microvm

import (
	"testing"

	"github.com/stretchr/testify/require"
	clusterv1 "sigs.k8s.io/cluster-api/api/core/v1beta2"
	"sigs.k8s.io/controller-runtime/pkg/client"

	infrav1 "flotilla.dev/microvm-operator/api/v1alpha1"
	"flotilla.dev/test/harness"
)

func TestADeletionThatOvertakesTheFinalizerLeavesNoVM(t *testing.T) {
	s := prepare(t, 1)
	s.WaitReady(t, s.create().infra)
	s.DeletePastFinalizer(t, s.manager, func() client.Object { return s.add("worker").MicrovmMachine },
		func(c require.TestingT) { require.Len(c, s.hosts.vms(), 1) })
	harness.Eventually(t, func(c require.TestingT) { require.Empty(c, s.hosts.vms()) })
}

func TestAnotherManagersOvertakenMachineDoesNotHoldItsName(t *testing.T) {
	s := prepare(t, 1, "--watch-filter", "blue")
	var theirs machine
	s.create().DeletePastFinalizer(t, s.manager, func() client.Object {
		theirs = s.add("worker")
		return theirs.MicrovmMachine
	}, func(c require.TestingT) {
		require.NoError(c, s.TryEdit(t, theirs.MicrovmMachine, func() { theirs.Finalizers = []string{infrav1.MachineFinalizer} }))
	})
	s.Delete(t, theirs.owner)
	s.requireVMsOf(t, s.running("worker", func(m machine) { m.Labels = map[string]string{clusterv1.WatchLabel: "blue"} }))
}

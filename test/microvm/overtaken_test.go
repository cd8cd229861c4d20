package microvm

import (
	"testing"

	"github.com/stretchr/testify/require"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"flotilla.dev/test/harness"
)

func TestADeletionThatOvertakesTheFinalizerLeavesNoVM(t *testing.T) {
	s := prepare(t, 1)
	s.WaitReady(t, s.create().infra)
	s.DeletePastFinalizer(t, s.manager, func() client.Object { return s.add("worker").MicrovmMachine },
		func(c require.TestingT) { require.Len(c, s.hosts.vms(), 1) })
	harness.Eventually(t, func(c require.TestingT) { require.Empty(c, s.hosts.vms()) })
}

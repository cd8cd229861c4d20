package infra

import (
	"testing"

	"github.com/stretchr/testify/require"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"flotilla.dev/test/cloudsim"
	"flotilla.dev/test/harness"
)

func TestADeletionThatOvertakesTheFinalizerLeavesNothing(t *testing.T) {
	t.Parallel()
	a := start(t, cloudsim.StartECS(t))
	a.DeletePastFinalizer(t, a.manager, func() client.Object { return a.add("demo", count(1)) },
		func(c require.TestingT) { require.Len(c, a.cloud.State().Instances, 1) })
	harness.Eventually(t, func(c require.TestingT) { require.Zero(c, a.cloud.State()) })
}

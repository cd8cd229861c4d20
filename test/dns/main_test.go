package dns

import (
	"flag"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"

	"flotilla.dev/test/harness"
)

// shared has a running manager. Tests that disturb either start their own.
var (
	shared        *harness.Cluster
	sharedManager *harness.Operator
)

func TestMain(m *testing.M) {
	harness.Main(m, func(t harness.T) {
		// The tests mostly wait for timers, so more can run than there are cores.
		require.NoError(t, flag.Set("test.parallel", "6"))
		shared = startCluster(t)
		sharedManager = shared.StartManager(t, operator, harness.WithMetrics(t)...)
		t.Cleanup(func() {
			shared.RequireNothingForbidden(t, sharedManager.Account)
			shared.RequireNothingForbidden(t, operator+"-agent")
		})
	})
}

func TestMainPath(t *testing.T) {
	t.Parallel()
	var out strings.Builder
	walkMainPath(t, harness.Stage{Cluster: shared, Out: &out})
	t.Log(out.String())
	require.Regexp(t, `ci-abc12 +ci-ln-demo-abc12.ci.example.com +\["127.0.0.10"\] +True +Routed`, out.String())
}

package classifier

import (
	"testing"

	"flotilla.dev/test/harness"
)

func TestMainPath(t *testing.T) {
	t.Parallel()
	cluster := harness.StartCluster(t, AddToScheme)
	Demo(t, harness.Stage{Cluster: cluster, Out: t.Output()})
	cluster.RequireNothingForbidden(t, operatorName+"-manager")
	cluster.RequireNothingForbidden(t, "classifier-demo")
}

package storage

import (
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"

	"flotilla.dev/test/harness"
)

func TestDemo(t *testing.T) {
	t.Parallel()
	var out strings.Builder
	cluster := startBinderCluster(t)
	Demo(t, harness.Stage{Cluster: cluster, Out: &out})
	assert.Regexp(t, `notes +Bound +pvc-`, out.String())
	cluster.RequireNothingForbidden(t, binary+"-manager")
	cluster.RequireNothingForbidden(t, binary+"-agent")
}

package manual

import (
	"testing"

	"flotilla.dev/test/charts"
	"flotilla.dev/test/harness"
)

func TestOnAnAPIServer(t *testing.T) {
	cluster := harness.StartCluster(t)
	var crds []string
	for _, operator := range charts.Operators {
		crds = append(crds, harness.Path(operator, "config", "crd", "bases"))
	}
	cluster.InstallCRDs(t, crds...)
	t.Run("LimitsAreExact", func(t *testing.T) { testLimitsAreExact(t, cluster) })
	t.Run("TemplatesKeepEveryField", func(t *testing.T) { testTemplatesKeepEveryField(t, cluster) })
	t.Run("ManifestsApply", func(t *testing.T) { testManifestsApply(t, cluster) })
}

package e2e

import (
	"maps"
	"slices"
	"testing"

	"github.com/stretchr/testify/require"

	"flotilla.dev/test/charts"
)

// CI does not run 'make e2e', which would find this out only on its node.
func TestEachOperatorHasAPart(t *testing.T) {
	require.ElementsMatch(t, charts.Operators, slices.Collect(maps.Keys(parts)))
}

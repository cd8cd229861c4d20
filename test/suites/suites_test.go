package suites

import (
	"testing"

	"github.com/stretchr/testify/require"

	"flotilla.dev/test/charts"
)

func chosen(t *testing.T, operators ...string) (names []string) {
	suites, err := Choose(operators)
	require.NoError(t, err)
	for _, s := range suites {
		names = append(names, s.Operator)
	}
	return names
}

func TestEachOperatorHasASuite(t *testing.T) {
	require.ElementsMatch(t, charts.Operators, chosen(t))
	for _, s := range All {
		if s.DemoAfter != "" {
			require.Contains(t, charts.Operators, s.DemoAfter)
		}
	}
}

func TestOnlyTheNamedSuitesAreChosen(t *testing.T) {
	require.Equal(t, []string{"dns-monitor", "infra-operator"}, chosen(t, "infra-operator", "dns-monitor", "dns-monitor"))
}

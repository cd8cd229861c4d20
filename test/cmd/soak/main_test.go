package main

import (
	"testing"

	"github.com/stretchr/testify/require"

	"flotilla.dev/storage-operator/roottest"
	"flotilla.dev/test/soak"
	"flotilla.dev/test/storage"
)

// shortRun has room for every kind of fault of every scenario.
var shortRun = soak.Options{Faults: 15, Seed: 1}

func TestShortSoak(t *testing.T) {
	all, err := scenarios(nil)
	require.NoError(t, err)
	for _, scenario := range all {
		t.Run(scenario.String(), func(t *testing.T) {
			if scenario.Operator == storage.Soak.Operator {
				roottest.Require(t)
			}
			t.Parallel()
			report := soak.Run(t.Context(), scenario, shortRun)
			t.Logf("%s%s", report, report.Verdict())
			require.True(t, report.Passed)
			require.Equal(t, shortRun.Faults, report.Total().Injected)
		})
	}
}

func TestBadArgumentsAreRefused(t *testing.T) {
	require.EqualError(t, run(shortRun, []string{"dns-monitor", "dns"}), `there is no operator "dns"`)
	require.EqualError(t, run(soak.Options{}, nil), "the number of faults must be at least 1, not 0")
}

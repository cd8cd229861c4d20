package storage

import (
	"os"
	"slices"
	"testing"

	"github.com/stretchr/testify/require"

	"flotilla.dev/test/harness"
)

// serveMetrics restarts a process with its metrics on, and returns a check of them.
func serveMetrics(t *testing.T, operator *harness.Operator) func(lines ...string) {
	t.Helper()
	args := operator.Command.Args
	operator.Command.Args = slices.Concat(args, harness.WithMetrics(t))
	operator.Restart(t)
	scrape := shared.Scraper(t, operator)
	operator.Command.Args = args
	return func(lines ...string) {
		harness.Eventually(t, func(c require.TestingT) {
			metrics := scrape(c)
			for _, line := range lines {
				require.Contains(c, metrics, "\nflotilla_storage_"+line+"\n")
			}
		})
	}
}

func TestMetrics(t *testing.T) {
	h := newCacheHost(t)
	require.NoError(t, os.Mkdir(h.root+"/volumes/stray", 0o700))
	requireOfManager, requireOfAgent := serveMetrics(t, shared.manager), serveMetrics(t, h.agent)
	defer shared.manager.Restart(t)
	h.commit(t, "file", "content")
	h.content(t)
	requireOfManager(`provision_duration_seconds_count{type="Cache"} 2`)
	requireOfAgent(`cache_volumes_total{result="miss"} 1`, `cache_volumes_total{result="hit"} 1`,
		`commits_total{outcome="committed"} 1`, `commits_total{outcome="unchanged"} 1`, "unknown_directories 1")
}

package dns

import (
	"testing"

	"github.com/stretchr/testify/require"

	"flotilla.dev/test/harness"
)

func TestMetricsCountWithoutNamingDomains(t *testing.T) {
	t.Parallel()
	s := newSite(t, shared, "metrics")
	proxy := s.startReplica(harness.Loopback, harness.WithMetrics(t)...)
	_, _, route := s.install()
	s.Create(t, s.adminRoute("missing"), s.adminRoute("refused", "127.1.0.1"))
	proxy.waitMap(api, entry(route, "127.0.0.10"))
	s.addListener("extra", harness.Port(t))

	for process, lines := range map[*harness.Operator][]string{
		sharedManager: {
			`flotilla_dns_routes{proxy="metrics",state="ready"} 1`,
			`flotilla_dns_routes{proxy="metrics",state="unresolved"} 1`,
			`flotilla_dns_routes{proxy="metrics",state="refused"} 1`,
			`flotilla_dns_lookups_total{result="NotFound"}`,
		},
		proxy.agent: {
			`flotilla_dns_map_updates_total{listener="api"} 1`,
			`flotilla_dns_reloads_total 1`,
			`flotilla_dns_config_loaded{proxy="metrics"} 1`,
		},
	} {
		scrape := s.Scraper(t, process)
		harness.Eventually(t, func(c require.TestingT) {
			metrics := scrape(c)
			for _, line := range lines {
				require.Contains(c, metrics, line)
			}
			require.NotContains(c, metrics, "example.com")
		})
	}
}

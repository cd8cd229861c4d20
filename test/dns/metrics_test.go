package dns

import (
	"crypto/tls"
	"io"
	"net/http"
	"testing"

	"github.com/stretchr/testify/require"
	"k8s.io/client-go/tools/clientcmd"

	"flotilla.dev/test/harness"
)

const scraperRole = `
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRole
metadata: {name: scraper}
rules: [{nonResourceURLs: [/metrics], verbs: [get]}]
---
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRoleBinding
metadata: {name: scraper}
roleRef: {apiGroup: rbac.authorization.k8s.io, kind: ClusterRole, name: scraper}
subjects: [{kind: ServiceAccount, namespace: flotilla-system, name: scraper}]
`

func TestMetricsCountWithoutNamingDomains(t *testing.T) {
	t.Parallel()
	s := newSite(t, shared, "metrics")
	agentMetrics := harness.Address(t)
	proxy := s.startReplica(harness.Loopback, "--metrics-bind-address", agentMetrics)
	_, _, route := s.install()
	s.Create(t, s.adminRoute("missing"), s.adminRoute("refused", "127.1.0.1"))
	proxy.waitMap(api, entry(route, "127.0.0.10"))
	s.addListener("extra", harness.Port(t))

	s.Apply(t, "", scraperRole)
	scraper, err := clientcmd.RESTConfigFromKubeConfig(s.AccountKubeconfig(t, "scraper"))
	require.NoError(t, err)
	// The metrics server signs its own certificate.
	client := http.Client{Transport: &http.Transport{DisableKeepAlives: true, TLSClientConfig: &tls.Config{InsecureSkipVerify: true}}}
	for address, lines := range map[string][]string{
		managerMetrics: {
			`flotilla_dns_routes{proxy="metrics",state="ready"} 1`,
			`flotilla_dns_routes{proxy="metrics",state="unresolved"} 1`,
			`flotilla_dns_routes{proxy="metrics",state="refused"} 1`,
			`flotilla_dns_lookups_total{result="NotFound"}`,
		},
		agentMetrics: {
			`flotilla_dns_map_updates_total{listener="api"} 1`,
			`flotilla_dns_reloads_total 1`,
			`flotilla_dns_config_loaded{proxy="metrics"} 1`,
		},
	} {
		harness.Eventually(t, func(c require.TestingT) {
			request, err := http.NewRequestWithContext(t.Context(), http.MethodGet, "https://"+address+"/metrics", nil)
			require.NoError(c, err)
			request.Header.Set("Authorization", "Bearer "+scraper.BearerToken)
			response, err := client.Do(request)
			require.NoError(c, err)
			defer response.Body.Close()
			body, err := io.ReadAll(response.Body)
			require.NoError(c, err)
			for _, line := range lines {
				require.Contains(c, string(body), line)
			}
			require.NotContains(c, string(body), "example.com")
		})
	}
}

// Package cli tests what the binaries have in common.
package cli

import (
	"context"
	"net/http"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	"flotilla.dev/test/charts"
	"flotilla.dev/test/harness"
)

func run(t *testing.T, binary string, args ...string) harness.Result {
	return harness.Command{Path: harness.Binary(t, binary), Args: args}.Run(t)
}

func TestHelpVersionAndCompletion(t *testing.T) {
	for _, binary := range charts.Operators {
		for args, want := range map[string]string{
			"--help": "manager", "manager --help": "--leader-elect", "version": binary + " ", "completion bash": "__start_" + binary,
		} {
			result := run(t, binary, strings.Fields(args)...)
			require.Zero(t, result.ExitCode, "%s %s: %s", binary, args, result.Stderr)
			require.Contains(t, result.Stdout, want)
		}
	}
}

func TestAFailedStartEndsInOneLineWithTheCause(t *testing.T) {
	empty := harness.StartCluster(t)
	nobody := "https://" + harness.Address(t)
	unreachable := harness.WriteFile(t, "kubeconfig", []byte(strings.Replace(string(empty.AdminKubeconfig(t)), strings.TrimSuffix(empty.Config.Host, "/"), nobody, 1)))

	for _, binary := range charts.Operators {
		for args, cause := range map[string]string{
			"manger":                                   `unknown command "manger"`,
			"manager --nonsense":                       "unknown flag: --nonsense",
			"manager --log-level loud":                 "--log-level must be",
			"manager --concurrency 0":                  "--concurrency must be at least 1",
			"manager --metrics-bind-address 8443":      "want [host]:port or 0",
			"manager":                                  "no cluster is configured",
			"manager --kubeconfig /no/such/file":       "/no/such/file",
			"manager --kubeconfig " + unreachable:      "cannot reach the API server at " + nobody,
			"manager --kubeconfig " + empty.Kubeconfig: "is not installed",
		} {
			result := run(t, binary, strings.Fields(args)...)
			require.Equal(t, 1, result.ExitCode, "%s %s", binary, args)
			require.Regexp(t, "^"+binary+": [^\n]+\n$", result.Stderr)
			require.Contains(t, result.Stderr, cause)
		}
	}
}

func TestMetricsNeedAnAuthorizedCaller(t *testing.T) {
	cluster, address := harness.StartCluster(t), harness.Address(t)
	cluster.Install(t, "dns-monitor")
	cluster.StartManager(t, "dns-monitor", "--metrics-bind-address", address, "--leader-elect")
	cluster.Bind(t, "system:monitoring", "scraper")
	for token, want := range map[string]int{
		"": http.StatusUnauthorized, cluster.AccountToken(t, "stranger"): http.StatusForbidden, cluster.AccountToken(t, "scraper"): http.StatusOK,
	} {
		harness.Eventually(t, func(c require.TestingT) {
			status, text := harness.Scrape(c, address, token)
			require.Equal(c, want, status)
			require.Equal(c, want == http.StatusOK, strings.Contains(text, "controller_runtime_reconcile_total"))
		})
	}
	cluster.RequireNothingForbidden(t, "dns-monitor-manager")
}

func TestTheSettledCheckNoticesAWriteThatChangesNothing(t *testing.T) {
	cluster := harness.StartCluster(t)
	cluster.Bind(t, "cluster-admin", "writer")
	writer := harness.WriteFile(t, "kubeconfig", cluster.AccountKubeconfig(t, "writer"))
	settledAfter := func(args ...string) bool {
		silent, cancel := context.WithCancel(t.Context())
		cancel() // Run then keeps the expected failure to itself.
		return harness.Run(silent, func(inner harness.T) {
			cluster.RequireSettled(inner, time.Second, func() { cluster.Kubectl(t, append(args, "--kubeconfig", writer)...) })
		})
	}
	require.True(t, settledAfter("get", "namespace", "default"))
	require.False(t, settledAfter("patch", "namespace", "default", "--patch", "{}"))
}

// Package cli tests what the five binaries have in common.
package cli

import (
	"context"
	"crypto/tls"
	"io"
	"net/http"
	"os"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/require"
	"k8s.io/client-go/tools/clientcmd"

	"flotilla.dev/test/harness"
)

var binaries = []string{"microvm-operator", "classifier-operator", "dns-monitor", "storage-operator", "infra-operator"}

func run(t *testing.T, binary string, args ...string) harness.Result {
	return harness.Command{Path: harness.Binary(t, binary), Args: args}.Run(t)
}

func TestHelpVersionAndCompletion(t *testing.T) {
	for _, binary := range binaries {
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
	kubeconfig, err := os.ReadFile(empty.Kubeconfig)
	require.NoError(t, err)
	nobody := "https://" + harness.Address(t)
	unreachable := harness.WriteFile(t, "kubeconfig", []byte(strings.Replace(string(kubeconfig), strings.TrimSuffix(empty.Config.Host, "/"), nobody, 1)))

	for _, binary := range binaries {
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
	cluster.Kubectl(t, "create", "clusterrole", "scraper", "--verb", "get", "--non-resource-url", "/metrics")
	cluster.Kubectl(t, "create", "clusterrolebinding", "scraper", "--clusterrole", "scraper", "--serviceaccount", harness.SystemNamespace+":scraper")

	client := http.Client{Transport: &http.Transport{TLSClientConfig: &tls.Config{InsecureSkipVerify: true}}} // The certificate is self-signed.
	for account, want := range map[string]int{"": http.StatusUnauthorized, "stranger": http.StatusForbidden, "scraper": http.StatusOK} {
		request, err := http.NewRequest(http.MethodGet, "https://"+address+"/metrics", nil)
		require.NoError(t, err)
		if account != "" {
			config, err := clientcmd.RESTConfigFromKubeConfig(cluster.AccountKubeconfig(t, account))
			require.NoError(t, err)
			request.Header.Set("Authorization", "Bearer "+config.BearerToken)
		}
		harness.Eventually(t, func(c require.TestingT) {
			response, err := client.Do(request)
			require.NoError(c, err)
			defer response.Body.Close()
			body, err := io.ReadAll(response.Body)
			require.NoError(c, err)
			require.Equal(c, want, response.StatusCode)
			require.Equal(c, want == http.StatusOK, strings.Contains(string(body), "controller_runtime_reconcile_total"))
		})
	}
	cluster.RequireNothingForbidden(t, "dns-monitor-manager")
}

func TestTheSettledCheckNoticesAWriteThatChangesNothing(t *testing.T) {
	cluster := harness.StartCluster(t)
	cluster.Kubectl(t, "create", "clusterrolebinding", "writer", "--clusterrole", "cluster-admin", "--serviceaccount", harness.SystemNamespace+":writer")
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

package storage

import (
	"os"
	"slices"
	"testing"

	"github.com/stretchr/testify/require"
	rbacv1 "k8s.io/api/rbac/v1"

	"flotilla.dev/test/harness"
)

// serveMetrics restarts a process with its metrics on, and returns a check of them.
func serveMetrics(t *testing.T, operator *harness.Operator) func(lines ...string) {
	t.Helper()
	const account = "scraper"
	shared.Ensure(t, &rbacv1.ClusterRoleBinding{
		ObjectMeta: meta("", account),
		RoleRef:    rbacv1.RoleRef{APIGroup: rbacv1.GroupName, Kind: "ClusterRole", Name: "system:monitoring"},
		Subjects:   []rbacv1.Subject{{Kind: rbacv1.ServiceAccountKind, Namespace: harness.SystemNamespace, Name: account}},
	})
	address, kubeconfig := harness.Address(t), harness.WriteFile(t, "kubeconfig", shared.AccountKubeconfig(t, account))
	args := operator.Command.Args
	operator.Command.Args = slices.Concat(args, []string{"--metrics-bind-address", address})
	restart(t, operator)
	operator.Command.Args = args
	scrape := shared.KubectlCommand(t, "--kubeconfig", kubeconfig, "--server", "https://"+address, "--insecure-skip-tls-verify", "get", "--raw", "/metrics")
	return func(lines ...string) {
		harness.Eventually(t, func(c require.TestingT) {
			result := scrape.Run(t)
			require.Zero(c, result.ExitCode, result.Stderr)
			for _, line := range lines {
				require.Contains(c, result.Stdout, "\nflotilla_storage_"+line+"\n")
			}
		})
	}
}

func TestMetrics(t *testing.T) {
	h := newCacheHost(t)
	require.NoError(t, os.Mkdir(h.root+"/volumes/stray", 0o700))
	requireOfManager, requireOfAgent := serveMetrics(t, shared.manager), serveMetrics(t, h.agent)
	defer restart(t, shared.manager)
	h.commit(t, "file", "content")
	h.content(t)
	requireOfManager(`provision_duration_seconds_count{type="Cache"} 2`)
	requireOfAgent(`cache_volumes_total{result="miss"} 1`, `cache_volumes_total{result="hit"} 1`,
		`commits_total{outcome="committed"} 1`, `commits_total{outcome="unchanged"} 1`, "unknown_directories 1")
}

package charts

import (
	"strings"
	"testing"

	"github.com/stretchr/testify/require"

	"flotilla.dev/test/harness"
)

// The longest name that Helm allows, with a dot, which no Service may have.
var awkwardRelease = "a." + strings.Repeat("b", 51)

func TestOnAnAPIServer(t *testing.T) {
	t.Parallel()
	cluster := harness.StartCluster(t)
	t.Run("RestrictedLevel", func(t *testing.T) { testRestrictedLevel(t, cluster) })
	t.Run("ReleasesShareCRDs", func(t *testing.T) { testReleasesShareCRDs(t, cluster) })
	t.Run("MetricsExist", func(t *testing.T) { testMetricsExist(t, cluster) })
}

// One release takes over the CRDs that were there, a second does without, and both leave them behind.
func testReleasesShareCRDs(t *testing.T, cluster *harness.Cluster) {
	const operator = "microvm-operator"
	helm := func(args ...string) {
		harness.Command{Path: harness.Program(t, "helm"), Args: append(args, "--kubeconfig", cluster.Kubeconfig, "--namespace", Namespace(operator))}.Output(t)
	}
	cluster.Kubectl(t, "apply", "--server-side", "--kustomize", harness.Path(operator, "config", "crd"))
	before := cluster.Kubectl(t, "get", "customresourcedefinitions")
	helm("install", operator, harness.Path("charts", operator), "--take-ownership", "--force-conflicts")
	helm("install", "west", harness.Path("charts", operator), "--set", "crds.install=false,watchFilter=west")
	require.Contains(t, cluster.Kubectl(t, "get", "deployment", "west-"+operator, "--namespace", Namespace(operator), "--output", "yaml"), "--watch-filter=west")
	helm("uninstall", operator, "west")
	require.Equal(t, before, cluster.Kubectl(t, "get", "customresourcedefinitions"))
}

func testRestrictedLevel(t *testing.T, cluster *harness.Cluster) {
	cluster.Apply(t, "", "{apiVersion: v1, kind: Namespace, metadata: {name: strict, labels: {pod-security.kubernetes.io/warn: restricted}}}")
	for _, operator := range Operators {
		documents, err := Render(operator, awkwardRelease, append(everything(operator), "--namespace", "strict", "--set", "crds.install=false")...)
		require.NoError(t, err)
		var restricted, privileged string
		for _, document := range documents {
			require.NotContains(t, string(document.JSON), Namespace(operator))
			switch document.Kind {
			case "ServiceMonitor":
			case "DaemonSet":
				privileged += string(document.JSON)
			default:
				restricted += string(document.JSON)
			}
		}
		apply := cluster.KubectlCommand(t, "apply", "--server-side", "--dry-run=server", "--warnings-as-errors", "--filename", "-")
		apply.Stdin = restricted
		apply.Output(t)
		require.Equal(t, operator == "storage-operator", privileged != "")
		if apply.Stdin = privileged; privileged != "" {
			require.Contains(t, apply.Run(t).Stderr, "would violate PodSecurity")
		}
	}
}

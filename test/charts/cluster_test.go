package charts

import (
	"strings"
	"testing"

	"github.com/stretchr/testify/require"

	"flotilla.dev/test/harness"
)

// The longest name that Helm allows, with a dot, which no Service may have.
var awkwardRelease = "a." + strings.Repeat("b", 51)

func TestAPIServerAcceptsChartsUnderTheRestrictedLevel(t *testing.T) {
	t.Parallel()
	cluster := harness.StartCluster(t)
	cluster.Apply(t, "", "{apiVersion: v1, kind: Namespace, metadata: {name: strict, labels: {pod-security.kubernetes.io/warn: restricted}}}")
	for _, operator := range Operators {
		documents, err := Render(harness.Path(), operator, awkwardRelease, append(everything(operator), "--namespace", "strict", "--set", "crds.install=false")...)
		require.NoError(t, err)
		var restricted, privileged string
		for _, document := range documents {
			require.NotContains(t, string(document.JSON), Namespace)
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

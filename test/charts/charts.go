// Package charts renders the Helm charts, and tests them and the kustomizations
// that are generated from them.
package charts

import (
	"bytes"
	"fmt"
	"os/exec"
	"path/filepath"

	"flotilla.dev/pkg/manifest"
)

// Namespace returns the one that an operator's kustomizations install into. storage-operator
// has its own, because its agents, on every node, may read the Secrets there.
func Namespace(operator string) string {
	if operator == "storage-operator" {
		return "flotilla-storage"
	}
	return "flotilla-system"
}

// Operators names the charts.
var Operators = []string{"microvm-operator", "classifier-operator", "dns-monitor", "storage-operator", "infra-operator"}

// Variant is a kustomize component, with an overlay that adds it to config/default.
type Variant struct {
	Name string
	// Values make the chart render the same, in the form of Helm's --set.
	Values string
}

// Variants returns those of an operator.
func Variants(operator string) []Variant {
	variants := []Variant{{"ha", "replicas=2,podDisruptionBudget.enabled=true"}, {"monitoring", "serviceMonitor.enabled=true"}}
	if operator == "dns-monitor" {
		variants = append(variants, Variant{"proxy", "proxies.ci.ports.api=16443,proxies.ci.ports.ingress=10443"})
	}
	return variants
}

// Render returns the objects of a chart in the checkout at root. Later flags override the namespace.
func Render(root, operator, release string, flags ...string) ([]manifest.Document, error) {
	args := append([]string{"template", release, filepath.Join(root, "charts", operator), "--namespace", Namespace(operator)}, flags...)
	var stderr bytes.Buffer
	helm := exec.Command(filepath.Join(root, ".cache", "bin", "helm"), args...)
	helm.Stderr = &stderr
	text, err := helm.Output()
	if err != nil {
		return nil, fmt.Errorf("rendering %s: %w: %s", operator, err, &stderr)
	}
	return manifest.Read(operator, bytes.NewReader(text))
}

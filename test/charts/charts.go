// Package charts renders the Helm charts, and tests them and the kustomizations
// that are generated from them.
package charts

import (
	"bytes"
	"fmt"
	"io/fs"
	"os"
	"os/exec"
	"path"

	"flotilla.dev/pkg/manifest"
	"flotilla.dev/test/harness"
)

// Namespace returns the one that an operator's kustomizations install into. storage-operator
// has its own, because its agents, on every node, may read the Secrets there.
func Namespace(operator string) string {
	if operator == "storage-operator" {
		return harness.StorageNamespace
	}
	return harness.SystemNamespace
}

// Operators names the checkout's folders that hold a main.go, as the Makefile does. Each has a chart.
var Operators = findOperators()

func findOperators() (operators []string) {
	mains, err := fs.Glob(os.DirFS(harness.Path()), "*/main.go")
	if err != nil || len(mains) == 0 {
		panic("there are no operators in " + harness.Path())
	}
	for _, main := range mains {
		operators = append(operators, path.Dir(main))
	}
	return operators
}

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

// Render returns the objects of a chart. Later flags override the namespace.
func Render(operator, release string, flags ...string) ([]manifest.Document, error) {
	args := append([]string{"template", release, harness.Path("charts", operator), "--namespace", Namespace(operator)}, flags...)
	var stderr bytes.Buffer
	helm := exec.Command(harness.Path(".cache", "bin", "helm"), args...)
	helm.Stderr = &stderr
	text, err := helm.Output()
	if err != nil {
		return nil, fmt.Errorf("rendering %s: %w: %s", operator, err, &stderr)
	}
	return manifest.Read(operator, bytes.NewReader(text))
}

// Package suites lists each operator's parts of the demo, the benchmark and the soak run.
package suites

import (
	"fmt"
	"slices"

	"k8s.io/apimachinery/pkg/runtime"

	"flotilla.dev/test/classifier"
	"flotilla.dev/test/dns"
	"flotilla.dev/test/harness"
	"flotilla.dev/test/infra"
	"flotilla.dev/test/microvm"
	"flotilla.dev/test/scale"
	"flotilla.dev/test/soak"
	"flotilla.dev/test/storage"
)

// Suite is what one operator's package gives to the commands that run them all.
type Suite struct {
	Operator string
	// Purpose follows the operator's name in the demo's heading.
	Purpose     string
	AddToScheme func(*runtime.Scheme) error
	Demo        func(harness.T, harness.Stage)
	// DemoAfter, if set, is the operator whose part of the demo must end first.
	DemoAfter string
	Bench     func(harness.T) []harness.Figure
	Workload  scale.Workload
	Soaks     []soak.Scenario
}

// All has a suite for each operator.
var All = []Suite{{
	Operator: "microvm-operator", Purpose: "runs Cluster API machines as microVMs", AddToScheme: microvm.AddToScheme,
	Demo: microvm.Demo, Bench: microvm.Bench, Workload: microvm.Workload, Soaks: []soak.Scenario{microvm.Soak},
	DemoAfter: "classifier-operator", // Its cluster, whose guests never boot, would show there as not ready.
}, {
	Operator: "classifier-operator", Purpose: "labels clusters by what runs in them", AddToScheme: classifier.AddToScheme,
	Demo: classifier.Demo, Bench: classifier.Bench, Workload: classifier.Workload, Soaks: []soak.Scenario{classifier.Soak, classifier.SoakWithAgents},
}, {
	Operator: "dns-monitor", Purpose: "routes to clusters through HAProxy", AddToScheme: dns.AddToScheme,
	Demo: dns.Demo, Bench: dns.Bench, Workload: dns.Workload, Soaks: []soak.Scenario{dns.Soak},
}, {
	Operator: "storage-operator", Purpose: "provides node-local volumes and build caches", AddToScheme: storage.AddToScheme,
	Demo: storage.Demo, Bench: storage.Bench, Workload: storage.Workload, Soaks: []soak.Scenario{storage.Soak},
}, {
	Operator: "infra-operator", Purpose: "keeps and meters cloud machines", AddToScheme: infra.AddToScheme,
	Demo: infra.Demo, Bench: infra.Bench, Workload: infra.Workload, Soaks: []soak.Scenario{infra.Soak},
}}

// Choose returns the suites of the named operators or, given none, All.
func Choose(operators []string) ([]Suite, error) {
	for _, operator := range operators {
		if !slices.ContainsFunc(All, func(s Suite) bool { return s.Operator == operator }) {
			return nil, fmt.Errorf("there is no operator %q", operator)
		}
	}
	return slices.DeleteFunc(slices.Clone(All), func(s Suite) bool {
		return len(operators) > 0 && !slices.Contains(operators, s.Operator)
	}), nil
}

// AddToScheme registers the types of all suites.
func AddToScheme(scheme *runtime.Scheme) error {
	var builder runtime.SchemeBuilder
	for _, s := range All {
		builder.Register(s.AddToScheme)
	}
	return builder.AddToScheme(scheme)
}

package classifier

import (
	"fmt"
	"time"

	"github.com/stretchr/testify/require"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"flotilla.dev/test/harness"
	"flotilla.dev/test/scale"
)

// Workload registers clusters with the benchmark's Classifiers.
var Workload = scale.Workload{Objects: "clusters", Usual: fleetSize, Start: func(t harness.T, _ int) scale.Fleet {
	b := newBench(t)
	manager := b.management.StartManager(t, operatorName)
	b.awaitEvaluated(0, func() {})
	var clusters []client.Object
	return scale.Fleet{
		Cluster: b.management, Manager: manager,
		Add: func(count int) time.Duration {
			added := b.registrations(b.managed, fmt.Sprint("from-", len(clusters)), count)
			clusters = append(clusters, added...)
			return b.awaitEvaluated(int32(len(clusters)), func() { b.management.CreateMany(t, count, func(i int) client.Object { return added[i] }) })
		},
		Inspect: func() []harness.Figure { return b.inspect(len(clusters)) },
		Clear: func() {
			b.management.DeleteMany(t, clusters)
			b.awaitEvaluated(0, func() {})
			harness.Eventually(t, func(c require.TestingT) { require.Zero(c, countReports(c, b.management, "")) })
		},
	}
}}

func (b *bench) inspect(clusters int) []harness.Figure {
	largest := 0
	for _, classifier := range b.classifiers {
		b.management.Refresh(b, classifier)
		largest = max(largest, statusBytes(b, classifier))
	}
	explain := harness.Command{Path: harness.Binary(b, operatorName), Args: []string{"explain", "--kubeconfig", b.management.Kubeconfig}}
	return []harness.Figure{
		{
			Measure: "reports", Value: float64(countReports(b, b.management, "")), AtMost: new(float64(clusters)),
			Predecessor: harness.FromSource(harness.Count(clusters * classifierCount)),
		},
		{Measure: "largest Classifier status", Value: float64(largest) / 1024, Unit: "KiB", AtMost: new(8.0)},
		{Measure: "`explain`", Value: explain.Time(b, 1).Seconds(), Unit: "s"},
	}
}

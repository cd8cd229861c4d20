package classifier

import (
	"fmt"
	"strings"
	"time"

	"github.com/stretchr/testify/require"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"flotilla.dev/pkg/conditions"
	"flotilla.dev/test/harness"
)

const (
	fleetSize      = 100
	hangingCount   = 10
	largeCluster   = 20000
	latencySamples = 40
)

// Bench measures classifier-operator. Every registration has a credential and a
// connection of its own, but all share one API server, except for the one whose
// changes are timed.
func Bench(t harness.T) []harness.Figure {
	b := newBench(t)
	b.fleet()
	b.oneCluster()
	return b.figures
}

func (b *bench) record(measure string, value float64, unit string, atMost *float64) *harness.Figure {
	b.figures = append(b.figures, harness.Figure{Measure: measure, Value: value, Unit: unit, AtMost: atMost})
	return &b.figures[len(b.figures)-1]
}

func (b *bench) fleet() {
	operator := b.management.StartManager(b, operatorName)
	defer operator.Stop()
	b.awaitEvaluated(0, func() {})
	empty := operator.ResidentMiB(b)

	// The management cluster's API server doubles as the one that changes alone.
	clusters := b.register(b.management, "timed", 1)
	clusters = append(clusters, b.register(b.managed, "fleet", fleetSize-1)...)
	b.awaitEvaluated(fleetSize, func() {})
	agent, stopAgent := b.startAgent()

	time.Sleep(2 * time.Second) // The last Events are still on their way.
	began := time.Now()
	time.Sleep(time.Minute)
	perCluster := func(cluster *harness.Cluster, keep func(harness.Request) bool) float64 {
		return float64(len(cluster.Requests(b, began, func(r harness.Request) bool { return keep(r) && r.Received.Sub(began) < time.Minute }))) / fleetSize
	}
	all := func(harness.Request) bool { return true }
	b.record("Idle requests per cluster", perCluster(b.management, all)+perCluster(b.managed, func(r harness.Request) bool { return strings.HasPrefix(r.Account, "fleet-") }), "per minute", new(3.0)).
		Predecessor = harness.FromSource("12")
	b.record("Idle report updates per cluster", perCluster(b.management, harness.Request.IsWrite), "per minute", new(0.0)).Predecessor = harness.FromSource("120")
	b.record("Resident memory per cluster, 100 clusters", (operator.ResidentMiB(b)-empty)/fleetSize, "MiB", new(4.0)).
		Predecessor = harness.FromSource("a pod that requests 128 MiB")
	b.record("Resident memory of an agent", agent.ResidentMiB(b), "MiB", new(64.0))
	stopAgent()

	b.record("Object change to label, p95", b.latency(b.management, "timed", 1, latencySamples), "s", new(1.0)).
		Predecessor = harness.FromSource("6.5 s on average, up to 13 s")
	hanging := hangingKubeconfig(b, b.managed.AdminKubeconfig(b))
	stuck := b.management.CreateMany(b, hangingCount, func(i int) client.Object { return clusterSecret("default", fmt.Sprint("stuck-", i), hanging) })
	b.record("Object change to label with 10 clusters hanging, p95", b.latency(b.management, "timed", 1, latencySamples), "s", new(1.0))
	b.management.DeleteMany(b, stuck)
	b.record("A change in 99 clusters at once to the last label, slowest of 4", b.latency(b.managed, "fleet", fleetSize-1, 4), "s", nil)

	b.management.DeleteMany(b, clusters)
	b.awaitEvaluated(0, func() {})
	harness.Eventually(b, func(c require.TestingT) { require.Zero(c, countReports(c, b.management, "")) })
}

func (b *bench) oneCluster() {
	operator := b.management.StartManager(b, operatorName)
	defer operator.Stop()
	for _, classifier := range b.classifiers {
		b.management.Delete(b, classifier)
		b.management.WaitGone(b, classifier)
	}
	cluster := b.register(b.managed, "single", 1)[0].(*corev1.Secret)
	b.arrivals(cluster)
	b.largeCluster(operator)
}

// arrivals times a new kind and a new kubeconfig.
func (b *bench) arrivals(cluster *corev1.Secret) {
	b.managed.Bind(b, "cluster-admin", cluster.Name)
	classifier := applyClassifier(b, b.management, "widgets", "classifierLabels: [{key: "+triggerLabel+"}], removalDelay: 0s, "+
		"deployedResourceConstraints: [{group: bench.example.com, version: v1, kind: Widget, minCount: 1}]")
	b.management.WaitReady(b, classifier)
	time.Sleep(5 * time.Second) // Until the operator has stopped looking for the kind.
	took := b.untilLabelled(cluster.Namespace, 1, true, func() {
		b.managed.InstallKind(b, "bench.example.com", "v1", "Widget")
		b.managed.Apply(b, benchNamespace, "apiVersion: bench.example.com/v1\nkind: Widget\nmetadata: {name: w}")
	})
	b.record("New CRD and object to label", took.Seconds(), "s", new(5.0))

	good := cluster.Data["value"]
	b.management.Edit(b, cluster, func() { cluster.Data["value"] = nil })
	b.management.WaitReason(b, classifier, conditions.Ready, "ResultsUnknown")
	b.managed.Kubectl(b, "delete", "widgets", "--all", "-n", benchNamespace)
	took = b.untilLabelled(cluster.Namespace, 1, false, func() { b.management.Edit(b, cluster, func() { cluster.Data["value"] = good }) })
	b.record("Rotated kubeconfig to label", took.Seconds(), "s", new(5.0))
	b.management.Delete(b, classifier)
	b.management.WaitGone(b, classifier)
}

func (b *bench) largeCluster(operator *harness.Operator) {
	b.managed.CreateMany(b, largeCluster-objectsPerKind, func(i int) client.Object {
		return &corev1.ConfigMap{ObjectMeta: benchMeta(objectsPerKind + i), Data: map[string]string{"mode": "on"}}
	})

	// With the trigger there are enough objects to match, and without it one too few.
	for _, rule := range []struct{ name, filter string }{
		{"by label", ""},
		{"by CEL", `evaluateCEL: [{name: any, rule: "resource.metadata.name != ''"}]`},
		{"by Lua", `evaluate: "function evaluate() return {matching = obj.metadata.name ~= ''} end"`},
	} {
		classifier := classifierNamed("large")
		trigger := &corev1.ConfigMap{ObjectMeta: triggerMeta()}
		b.managed.Create(b, trigger)
		took := b.untilLabelled("single", 1, true, func() {
			applyClassifier(b, b.management, classifier.Name, triggerSpec(fmt.Sprintf("labelFilters: [{key: tier, operation: Has}], minCount: %d, %s", largeCluster+1, rule.filter)))
		})
		b.record("20,000 objects selected "+rule.name+": first label", took.Seconds(), "s", nil)
		b.untilLabelled("single", 1, false, func() { b.managed.Delete(b, trigger) })
		b.record("20,000 objects selected "+rule.name+": change to label, slowest of 4", b.latency(b.managed, "single", 1, 4), "s", nil)
		b.record("20,000 objects selected "+rule.name+": resident memory", operator.ResidentMiB(b), "MiB", nil)
		b.management.Delete(b, classifier)
		b.management.WaitGone(b, classifier)
	}
}

func triggerMeta() metav1.ObjectMeta {
	return metav1.ObjectMeta{Namespace: benchNamespace, Name: "trigger", Labels: map[string]string{"tier": "trigger"}}
}

// latency creates and deletes an object in turn, and returns the 95th percentile
// of the seconds until every cluster in a namespace has gained or lost its label.
func (b *bench) latency(server *harness.Cluster, namespace string, clusters, samples int) float64 {
	var times []time.Duration
	for range samples / 2 {
		trigger := &corev1.ConfigMap{ObjectMeta: triggerMeta()}
		for _, present := range []bool{true, false} {
			time.Sleep(200*time.Millisecond + time.Duration(clusters)*10*time.Millisecond) // Reports and Events follow the labels.
			times = append(times, b.untilLabelled(namespace, clusters, present, func() {
				if present {
					server.Create(b, trigger)
				} else {
					server.Delete(b, trigger)
				}
			}))
		}
	}
	return harness.Percentile(times, 95).Seconds()
}

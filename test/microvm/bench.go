package microvm

import (
	"fmt"
	"slices"
	"time"

	"github.com/stretchr/testify/require"
	"k8s.io/apimachinery/pkg/watch"
	clusterv1 "sigs.k8s.io/cluster-api/api/core/v1beta2"
	"sigs.k8s.io/controller-runtime/pkg/client"

	infrav1 "flotilla.dev/microvm-operator/api/v1alpha1"
	"flotilla.dev/test/flintlocksim"
	"flotilla.dev/test/harness"
	"flotilla.dev/test/scale"
)

// Bench measures the manager against simulated hosts that take one second to
// create or delete a VM. Each part has a fresh manager and fresh hosts.
func Bench(t harness.T) []harness.Figure {
	cluster := startBare(t)
	return slices.Concat(benchSingle(t, cluster), benchFleet(t, cluster), benchLostReplies(t, cluster))
}

// Workload puts 50 machines on each host.
var Workload = scale.Workload{Objects: "machines", Usual: 200, Start: func(t harness.T, size int) scale.Fleet {
	s := newSite(t, startBare(t), startPool(t, size/50, flintlocksim.Options{})).create()
	manager := s.StartManager(t, binary)
	s.WaitReady(t, s.infra)
	made := 0
	return scale.Fleet{
		Cluster: s.Cluster, Manager: manager,
		Add: func(count int) time.Duration {
			made += count
			return s.timeUntil(count, harness.IsReady, func() { s.addMany(fmt.Sprint("upto-", made), count) })
		},
		Clear: func() {
			s.deleteMachines(made)
			s.DeleteAll(t, &clusterv1.MachineList{}, s.namespace)
			require.Empty(t, s.hosts.vms())
		},
	}
}}

func startBench(t harness.T, cluster *harness.Cluster, hosts int) (*site, *harness.Operator) {
	s := newSite(t, cluster, startPool(t, hosts, flintlocksim.Options{})).create()
	manager := cluster.StartManager(t, binary, "--namespace", s.namespace)
	s.WaitReady(t, s.infra)
	return s, manager
}

func benchSingle(t harness.T, cluster *harness.Cluster) []harness.Figure {
	s, manager := startBench(t, cluster, 4)
	defer manager.Stop()
	var ready, deleted []time.Duration
	for i := range 10 {
		var m machine
		ready = append(ready, s.timeUntil(1, harness.IsReady, func() { m = s.add(fmt.Sprint("single-", i)) }))
		deleted = append(deleted, s.timeUntil(1, harness.IsGone, func() { s.Delete(t, m.MicrovmMachine) }))
	}
	return []harness.Figure{
		{Measure: "One machine ready, slowest of 10", Value: slices.Max(ready).Seconds(), Unit: "s", AtMost: new(2.0), Predecessor: harness.Measured("30.1 s")},
		{Measure: "One machine deleted, slowest of 10", Value: slices.Max(deleted).Seconds(), Unit: "s", AtMost: new(2.0)},
	}
}

func benchLostReplies(t harness.T, cluster *harness.Cluster) []harness.Figure {
	const count = 50
	s, manager := startBench(t, cluster, 1)
	defer manager.Stop()
	s.hosts[0].Change(func(b *flintlocksim.Behaviour) { b.LoseReplies = count })
	s.timeUntil(count, harness.IsReady, func() { s.addMany("lost", count) })
	duplicates := s.hosts.counts().Creates - count
	s.deleteMachines(count)
	return []harness.Figure{{
		Measure: "Duplicates and leaks after 50 lost replies", Value: float64(duplicates + len(s.hosts.vms())), AtMost: new(0.0), Predecessor: harness.Measured("50"),
	}}
}

func benchFleet(t harness.T, cluster *harness.Cluster) []harness.Figure {
	const machines, hosts = 200, 4
	s, manager := startBench(t, cluster, hosts)
	defer manager.Stop()
	took := s.timeUntil(machines, harness.IsReady, func() { s.addMany("worker", machines) })
	require.Len(t, s.hosts.vms(), machines)
	counts := s.hosts.counts()
	return []harness.Figure{
		{Measure: "200 machines ready", Value: took.Seconds(), Unit: "s", AtMost: new(15.0), Predecessor: harness.Measured("70 s")},
		{Measure: "Host calls per machine, of 200", Value: float64(counts.Calls()) / machines, AtMost: new(1.5), Predecessor: harness.Measured("2.1")},
		{Measure: "Connections per host", Value: float64(counts.Connections) / hosts, AtMost: new(1.0), Predecessor: harness.Measured("about 2 per machine")},
	}
}

func (s *site) deleteMachines(count int) {
	s.timeUntil(count, harness.IsGone, func() {
		s.DeleteAll(s.t, &infrav1.MicrovmMachineList{}, s.namespace)
	})
}

// timeUntil returns the time from the start of act until count machines have reached a state.
func (s *site) timeUntil(count int, reached func(watch.EventType, client.Object) bool, act func()) time.Duration {
	return s.TimeUntilAll(s.t, &infrav1.MicrovmMachineList{}, s.namespace, count, act, reached)
}

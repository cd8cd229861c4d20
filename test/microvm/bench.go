package microvm

import (
	"fmt"
	"slices"
	"time"

	"github.com/stretchr/testify/require"
	"k8s.io/apimachinery/pkg/util/sets"
	"k8s.io/apimachinery/pkg/watch"
	"sigs.k8s.io/controller-runtime/pkg/client"

	infrav1 "flotilla.dev/microvm-operator/api/v1alpha1"
	"flotilla.dev/pkg/conditions"
	"flotilla.dev/test/flintlocksim"
	"flotilla.dev/test/harness"
)

// Bench measures the manager against simulated hosts that take one second to
// create or delete a VM. Each part has a fresh manager and fresh hosts.
func Bench(t harness.T) []harness.Figure {
	cluster := startBare(t)
	single, lost := benchSingle(t, cluster), benchLostReplies(t, cluster)
	small, large := benchFleet(t, cluster, 200, 4), benchFleet(t, cluster, 2000, 40)
	return slices.Concat(single, lost, []harness.Figure{
		{Measure: "200 machines ready", Value: small.seconds, Unit: "s", AtMost: new(15.0)},
		{Measure: "Host calls per machine, of 200", Value: float64(small.counts.Calls()) / 200, AtMost: new(1.5)},
		{Measure: "Connections per host", Value: float64(small.counts.Connections) / 4, AtMost: new(1.0)},
		{Measure: "Resident memory, 200 machines", Value: small.residentMiB, Unit: "MiB"},
		{Measure: "2,000 machines on 40 hosts ready", Value: large.seconds, Unit: "s"},
		{Measure: "Resident memory, 2,000 machines", Value: large.residentMiB, Unit: "MiB"},
		{Measure: "Time for 2,000 machines over that for 200", Value: large.seconds / small.seconds, Unit: "times", AtMost: new(10.0)},
		{Measure: "Memory for 2,000 machines over that for 200", Value: large.residentMiB / small.residentMiB, Unit: "times", AtMost: new(10.0)},
	})
}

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
		ready = append(ready, s.timeUntil(1, isReady, func() { m = s.add(fmt.Sprint("single-", i)) }))
		deleted = append(deleted, s.timeUntil(1, isGone, func() { s.Delete(t, m.MicrovmMachine) }))
	}
	return []harness.Figure{
		{Measure: "One machine ready, slowest of 10", Value: slices.Max(ready).Seconds(), Unit: "s", AtMost: new(2.0)},
		{Measure: "One machine deleted, slowest of 10", Value: slices.Max(deleted).Seconds(), Unit: "s", AtMost: new(2.0)},
	}
}

func benchLostReplies(t harness.T, cluster *harness.Cluster) []harness.Figure {
	const count = 50
	s, manager := startBench(t, cluster, 1)
	defer manager.Stop()
	s.hosts[0].Change(func(b *flintlocksim.Behaviour) { b.LoseReplies = count })
	s.timeUntil(count, isReady, func() { s.addMany("lost", count) })
	duplicates := s.hosts.counts().Creates - count
	s.timeUntil(count, isGone, func() {
		require.NoError(t, s.Client.DeleteAllOf(t.Context(), &infrav1.MicrovmMachine{}, client.InNamespace(s.namespace)))
	})
	return []harness.Figure{{Measure: "Duplicates and leaks after 50 lost replies", Value: float64(duplicates + len(s.hosts.vms())), AtMost: new(0.0)}}
}

type fleet struct {
	seconds, residentMiB float64
	counts               flintlocksim.Counts
}

func benchFleet(t harness.T, cluster *harness.Cluster, machines, hosts int) fleet {
	s, manager := startBench(t, cluster, hosts)
	defer manager.Stop()
	took := s.timeUntil(machines, isReady, func() { s.addMany("worker", machines) })
	require.Len(t, s.hosts.vms(), machines)
	return fleet{seconds: took.Seconds(), residentMiB: manager.ResidentMiB(t), counts: s.hosts.counts()}
}

func isReady(_ watch.EventType, m *infrav1.MicrovmMachine) bool {
	return conditions.IsTrue(m, conditions.Ready)
}

func isGone(event watch.EventType, _ *infrav1.MicrovmMachine) bool { return event == watch.Deleted }

// timeUntil returns the time from the start of act until count machines have reached a state.
func (s *site) timeUntil(count int, reached func(watch.EventType, *infrav1.MicrovmMachine) bool, act func()) time.Duration {
	done := sets.New[string]()
	return s.TimeUntil(s.t, &infrav1.MicrovmMachineList{}, s.namespace, act, func(event watch.EventType, object client.Object) bool {
		if reached(event, object.(*infrav1.MicrovmMachine)) {
			done.Insert(object.GetName())
		}
		return done.Len() == count
	})
}

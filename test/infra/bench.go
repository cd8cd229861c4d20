package infra

import (
	"fmt"
	"math/big"
	"math/rand/v2"
	"slices"
	"strings"
	"time"

	"github.com/stretchr/testify/require"
	"k8s.io/apimachinery/pkg/watch"
	"sigs.k8s.io/controller-runtime/pkg/client"

	infrav1 "flotilla.dev/infra-operator/api/v1alpha1"
	"flotilla.dev/pkg/conditions"
	"flotilla.dev/test/cloudsim"
	"flotilla.dev/test/harness"
	"flotilla.dev/test/scale"
)

// Bench measures the manager against Moto, with a fresh account for each part.
func Bench(t harness.T) []harness.Figure {
	cluster, moto := harness.StartCluster(t, AddToScheme), cloudsim.StartMoto(t)
	cluster.Install(t, binary)
	part := func(measure func(*account) []harness.Figure, args ...string) []harness.Figure {
		a := startAccount(t, cluster, moto.NewAccount(t), args...)
		defer a.manager.Stop()
		return measure(a)
	}
	// The second kills the manager too often to wait for its lease each time.
	return slices.Concat(part(benchOneInfra), part(benchFaults, "--consistency-window", "30s", "--leader-elect=false"))
}

// Workload launches Infras of five machines. Ten times as many as the target's
// 100 would take 40 minutes at the rate that EC2 allows launches.
var Workload = scale.Workload{Objects: "Infras", Usual: 10, Start: func(t harness.T, _ int) scale.Fleet {
	cluster := harness.StartCluster(t, AddToScheme)
	cluster.Install(t, binary)
	a := startAccount(t, cluster, cloudsim.StartMoto(t).NewAccount(t))
	a.addPrices("prices", 60)
	made := 0
	add := func(count int) time.Duration {
		made += count
		key := fmt.Sprint("upto-", made)
		return a.TimeUntilAll(t, &infrav1.InfraList{}, a.namespace, count, func() { a.addFleet(key, count, 5) }, func(event watch.EventType, infra client.Object) bool {
			return strings.HasPrefix(infra.GetName(), key+"-") && harness.IsReady(event, infra)
		})
	}
	return scale.Fleet{
		Cluster: cluster, Manager: a.manager, Add: add,
		Inspect: func() []harness.Figure {
			plan := a.planCommand(a.example())
			return []harness.Figure{
				{Measure: "`plan`", Value: plan.Time(t, 3).Seconds(), Unit: "s"},
				{Measure: "cloud calls per settled pass", Value: a.callsPerPass(1), AtMost: new(5.0), Predecessor: harness.FromSource(harness.Count(12 * made))},
				{Measure: "one more is Ready", Value: add(1).Seconds(), Unit: "s"},
			}
		},
		Clear: func() {
			a.TimeUntilAll(t, &infrav1.InfraList{}, a.namespace, made, func() {
				a.DeleteAll(t, &infrav1.InfraList{}, a.namespace)
			}, harness.IsGone)
		},
	}
}}

func benchOneInfra(a *account) []harness.Figure {
	a.cloud.Change(func(f *cloudsim.Faults) { f.Boot = 2 * time.Second })
	a.addPrices("prices", 7)
	var infra *infrav1.Infra
	untilReady := func(ready bool, act func()) time.Duration {
		return a.TimeUntil(a.t, &infrav1.InfraList{}, a.namespace, act, func(_ watch.EventType, object client.Object) bool {
			return conditions.IsTrue(object.(*infrav1.Infra), conditions.Ready) == ready
		})
	}
	ready := untilReady(true, func() { infra = a.add("three", func(spec *infrav1.InfraSpec) { spec.Hosts[0].Count = 3 }) })

	// The worst moment for drift is just after a listing of everything, once polling has slowed down.
	awaitQuiet := func() {
		harness.Eventually(a.t, func(c require.TestingT) { require.Empty(c, a.calls(time.Now().Add(-2*time.Second), "")) })
	}
	awaitQuiet()
	quiet := time.Now()
	harness.Eventually(a.t, func(c require.TestingT) { require.NotEmpty(c, a.calls(quiet, "DescribeInstances")) })
	awaitQuiet()
	drift := untilReady(false, func() { a.cloud.(*cloudsim.EC2).Do("StopInstances", "InstanceId.1", a.cloud.State().Instances[0].ID) })

	a.WaitReady(a.t, infra)
	a.backdate(infra, time.Now().Add(-6*time.Hour))
	a.remove(infra)
	return []harness.Figure{
		{Measure: "Three machines that boot in 2 s are Ready", Value: ready.Seconds(), Unit: "s", AtMost: new(8.0), Predecessor: harness.FromSource("at least 18 s")},
		{Measure: "Drift noticed, 2 s after a listing", Value: drift.Seconds(), Unit: "s", AtMost: new(60.0), Predecessor: harness.FromSource("never")},
		{Measure: "Worst billing error per record line", Value: worstBillingError(a) * 1e6, Unit: "microcents", AtMost: new(0.5), Predecessor: harness.FromSource("60 times the price")},
	}
}

// worstBillingError compares every line with its cost as an exact fraction.
func worstBillingError(a *account) (worst float64) {
	bytes := map[string]int64{infrav1.ResourceCPU: 1, infrav1.ResourceMemory: 1 << 20, infrav1.ResourceVolume: 1 << 30}
	records := a.records()
	require.Greater(a.t, len(records), 50)
	for _, record := range records {
		for name, line := range record.Spec.Resources {
			exact := new(big.Rat).Mul(big.NewRat(line.Used*line.Price, 3600), big.NewRat(bytes[name], line.Unit.Value()))
			billed, ok := new(big.Rat).SetString(line.Cost)
			require.True(a.t, ok)
			difference, _ := billed.Abs(billed.Sub(billed, exact)).Float64()
			worst = max(worst, difference)
		}
	}
	return worst
}

// benchFaults runs 50 Infras from creation to deletion, ten at a time. In every
// other round they are deleted before they are Ready.
func benchFaults(a *account) []harness.Figure {
	a.cloud.Change(func(f *cloudsim.Faults) { f.Lag, f.DropReplies, f.Throttle, f.PageSize = 3*time.Second, 0.3, 0.1, 25 })
	random := rand.New(rand.NewPCG(1, 2))
	wrong := 0
	for round := range 5 {
		var infras []*infrav1.Infra
		for i := range 10 {
			infras = append(infras, a.add(fmt.Sprintf("run-%d-%d", round, i), func(spec *infrav1.InfraSpec) { spec.Hosts[0].Count = 1 }))
		}
		for range 3 {
			time.Sleep(time.Second + time.Duration(random.Int64N(int64(2*time.Second))))
			a.manager.Restart(a.t)
		}
		if round%2 == 0 {
			for _, infra := range infras {
				a.WaitReady(a.t, infra)
			}
			state := a.cloud.State()
			wrong += len(state.Instances) + len(state.Volumes) - 3*len(infras)
		}
		a.DeleteAll(a.t, &infrav1.InfraList{}, a.namespace)
		for _, infra := range infras {
			a.WaitGone(a.t, infra)
		}
	}
	state := a.cloud.State()
	wrong += len(state.Instances) + len(state.Volumes) + len(state.KeyPairs)
	return []harness.Figure{{Measure: "Duplicates and leaks in 50 runs with faults", Value: float64(wrong), AtMost: new(0.0), Predecessor: harness.FromSource("possible")}}
}

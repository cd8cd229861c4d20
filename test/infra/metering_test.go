package infra

import (
	"slices"
	"testing"
	"time"

	"github.com/stretchr/testify/require"
	clocktesting "k8s.io/utils/clock/testing"

	infrav1 "flotilla.dev/infra-operator/api/v1alpha1"
	"flotilla.dev/infra-operator/controllers"
	"flotilla.dev/pkg/conditions"
	"flotilla.dev/test/cloudsim"
	"flotilla.dev/test/harness"
)

func (a *account) waitForRecords(atLeast int) (records []infrav1.InfraUsage) {
	a.t.Helper()
	harness.Eventually(a.t, func(c require.TestingT) {
		records = a.records()
		require.GreaterOrEqual(c, len(records), atLeast)
	})
	return records
}

func TestScenario12_ExactCosts(t *testing.T) {
	t.Parallel()
	for minutes, total := range map[int32]string{60: "135.700000", 1: "2.261667"} {
		t.Run(total, func(t *testing.T) {
			a, _ := onEC2(t)
			infra := a.running()
			a.addPrices("prices", minutes)
			a.WaitFor(t, infra, func(c require.TestingT) { require.NotZero(c, infra.Status.Metering.Current) })
			window := time.Duration(minutes) * time.Minute
			start := time.Now().Add(-3 * window).Truncate(window)
			a.backdate(infra, start)

			record := a.waitForRecords(2)[0].Spec
			require.Equal(t, total, record.Total)
			require.Equal(t, []int64{start.Unix(), start.Add(window).Unix()}, []int64{record.Start.Unix(), record.End.Unix()})
			require.Equal(t, int64(4*minutes*60), record.Resources[infrav1.ResourceCPU].Used)
			require.Equal(t, []infrav1.UsageHost{{Flavor: "t2.medium", Count: 2, Volumes: []infrav1.UsageVolume{{Capacity: 33, VolumeType: "gp3"}, {Capacity: 34, VolumeType: "gp3"}}}}, record.Hosts)
			stored := &a.records()[0]
			require.ErrorContains(t, a.TryEdit(t, stored, func() { stored.Spec.Total = "0" }), "immutable")
		})
	}
}

func TestScenario12_PlanPredictsAndChangesNothing(t *testing.T) {
	a, _ := onEC2(t)
	result := a.plan(a.example(), "--prices", harness.Path(binary, "examples", "prices.yaml"))
	require.Zero(t, result.ExitCode, result.Stderr)
	require.Contains(t, result.Stdout, "Cost: 135.700000 cents an hour")
	require.Regexp(t, `launch +machine 0-1 +t2.medium, ami-12c6146b, 33 GiB gp3`, result.Stdout)
	require.NotContains(t, result.Stdout, "DESTROYS")
	require.Empty(t, a.Kubectl(t, "get", "infras,secrets", "-n", a.namespace, "-o", "name"))
	require.Equal(t, a.cloud.Calls(), a.calls(time.Time{}, "Describe"))

	infra := a.running()
	before := a.cloud.State()
	require.Contains(t, a.plan(a.example()).Stdout, "No changes.")
	result = a.plan(a.example("count: 2", "count: 1", "platform: aws", "allowDataLoss: true"))
	require.Regexp(t, `terminate +machine 0-1 +`+infra.Status.Hosts[0].Machines[1].ID+`, DESTROYS its root disk`, result.Stdout)
	require.Regexp(t, `delete-volume +machine 0-1 /dev/sdf +vol-\w+, DESTROYS its content`, result.Stdout)
	result = a.plan(a.example(cloudsim.Image, cloudsim.OtherImage))
	require.Equal(t, 2, result.ExitCode)
	require.Contains(t, result.Stdout, "Blocked (ReplacementRequired)")
	for from, mistake := range map[string][2]string{
		"count: 2":          {"cuont: 2", `unknown field "spec.hosts[0].cuont"`},
		"flavor: t2.medium": {"resources: {cpu: 0.5}\n    flavor: t2.medium", "spec.hosts[0].resources.cpu"},
		"platform: aws":     {"platform: aliyun", "platform is immutable"},
		"kind: Infra":       {"kind: Infras", `kind "Infras"`},
		"flotilla.dev":      {"sealos.io", "must be infra.flotilla.dev/v1alpha1"},
	} {
		result = a.plan(a.example(from, mistake[0]))
		require.Equal(t, 1, result.ExitCode)
		require.Contains(t, result.Stderr, mistake[1])
	}
	free := harness.WriteFile(t, "prices.yaml", []byte(harness.Example(t, binary, "prices.yaml", ", price: 55", "")))
	require.Contains(t, a.plan(a.example(), "--prices", free).Stderr, "infra/Memory needs a positive unit and a price")
	require.Equal(t, before, a.cloud.State())
	a.Refresh(t, infra)
	require.EqualValues(t, 1, infra.Generation)
}

func TestAStatusThatArrivesLateIsCorrected(t *testing.T) {
	t.Parallel()
	a := startAccount(t, shared, moto.NewAccount(t), "--sync-period", "1h")
	infra := a.running(count(1))
	time.Sleep(6 * time.Second) // Listings stay frequent for five seconds after a call.
	a.RequireCorrected(t, infra, a.addPrices("prices", 60))
}

func TestScenario13_RecordsJoinUpAndExpire(t *testing.T) {
	a, _ := onEC2(t)
	infra := a.running(count(1))
	prices := a.addPrices("a-prices", 5)
	a.WaitReason(t, a.addPrices("b-later", 1), conditions.Ready, infrav1.ReasonIgnored)
	a.WaitFor(t, infra, func(c require.TestingT) { require.NotZero(c, infra.Status.Metering.Current) })
	start := time.Now().Add(-time.Hour).Truncate(time.Second)
	a.backdate(infra, start)
	a.waitForRecords(12)

	// As after a crash between storing records and moving the cursor, but with another interval.
	a.manager.Kill()
	a.Edit(t, prices, func() { prices.Spec.Interval = 1 })
	a.backdate(infra, start)
	a.waitForRecords(len(a.records()) + 1)
	a.WaitFor(t, prices, func(c require.TestingT) { require.Positive(c, prices.Status.SeqID) })
	a.change(infra, infrav1.ReasonRunning, count(2))
	a.manager.Restart(a.t)
	a.remove(infra)

	at, used := start, int64(0)
	for _, record := range a.records() {
		require.Equal(t, at.Unix(), record.Spec.Start.Unix())
		at, used = record.Spec.End.Time, used+record.Spec.Resources[infrav1.ResourceCPU].Used
	}
	require.WithinDuration(t, time.Now(), at, harness.Timeout)
	require.InEpsilon(t, 2*3600, used, 0.15)

	// Expiry takes days, so its reconciler runs here on a clock that is set forward.
	live := a.add("live", count(0))
	a.WaitFor(t, live, func(c require.TestingT) { require.NotZero(c, live.Status.Metering.WindowStart) })
	a.Edit(t, prices, func() { prices.Spec.Interval = 60 })
	a.backdate(live, time.Now().Add(-3*time.Hour))
	a.WaitFor(t, live, func(c require.TestingT) {
		require.WithinDuration(c, time.Now(), live.Status.Metering.WindowStart.Time, time.Hour)
	})
	a.manager.Kill()
	all := a.records()
	unpassed := all[slices.IndexFunc(all, func(r infrav1.InfraUsage) bool {
		return r.Spec.Infra.UID == live.UID && r.Spec.End.Equal(&live.Status.Metering.WindowStart)
	})]
	a.EditStatus(t, live, func() { live.Status.Metering.WindowStart = unpassed.Spec.Start })
	expireAfter := func(age time.Duration) []infrav1.InfraUsage {
		reconciler := &controllers.InfraResourceReconciler{Client: a.Client, Clock: clocktesting.NewFakePassiveClock(time.Now().Add(age)), MeteringNamespace: a.namespace}
		reconciler.Reconcile(t.Context(), prices.DeepCopy(), nil)
		return a.records()
	}
	require.Len(t, expireAfter(167*time.Hour), len(all))
	require.Equal(t, unpassed.Name, expireAfter(169 * time.Hour)[0].Name)

	a.manager.Restart(a.t)
	a.remove(live)
	for _, record := range a.records() {
		require.False(t, record.Spec.Start.Before(&unpassed.Spec.Start), "%s came back", record.Name)
	}
}

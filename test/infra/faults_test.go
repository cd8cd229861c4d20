package infra

import (
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	infrav1 "flotilla.dev/infra-operator/api/v1alpha1"
	"flotilla.dev/pkg/conditions"
	"flotilla.dev/test/cloudsim"
	"flotilla.dev/test/harness"
)

func TestScenario06_LostRepliesRestartsAndLagMakeNoDuplicates(t *testing.T) {
	onBothClouds(t, func(t *testing.T, a *account) {
		a.cloud.Change(func(f *cloudsim.Faults) { f.Lag, f.DropReplies = 30*time.Second, 1 })
		infra := a.add("demo")
		// Each kind of create loses its replies until the manager has been killed.
		// An edit in between makes the repeated launch differ from the first.
		creates := []string{"ImportKeyPair", "RunInstances", "CreateVolume|CreateDisk", "^$"}
		for i, action := range creates[:3] {
			harness.Eventually(t, func(c require.TestingT) { require.NotEmpty(c, a.calls(time.Time{}, action)) })
			a.manager.Kill()
			if action == "RunInstances" {
				a.Edit(t, infra, func() { infra.Spec.Hosts[0].Disks[0].Capacity++ })
			}
			a.cloud.Change(func(f *cloudsim.Faults) { f.DropOnly = strings.Join(creates[i+1:], "|") })
			a.manager.Start(t)
		}
		a.WaitReady(t, infra)
		require.Len(t, a.requireExample(2).KeyPairs, 1)
	})
}

func TestScenario07_PagesThrottlingAndAFailedPage(t *testing.T) {
	onBothClouds(t, func(t *testing.T, a *account) {
		a.cloud.Change(func(f *cloudsim.Faults) { f.PageSize, f.Throttle, f.FailPages = 2, 0.3, 1 })
		a.running(count(3))
		a.requireExample(3)
		a.cloud.Change(func(f *cloudsim.Faults) { require.Zero(t, f.FailPages) })
		require.Empty(t, a.calls(time.Time{}, "Terminate|Delete"))
	})
}

func TestScenario08_DriftIsRepaired(t *testing.T) {
	a, ec2 := onEC2(t)
	infra := a.running(count(3))
	machines, volumes := infra.Status.Hosts[0].DeepCopy().Machines, dataVolumes(ec2.State())
	ec2.Do("TerminateInstances", "InstanceId.1", machines[0].ID)
	ec2.Do("StopInstances", "InstanceId.1", machines[1].ID)
	ec2.Do("DetachVolume", "VolumeId", volumes["0-2/dev/sdf"].ID, "InstanceId", machines[2].ID)
	a.WaitFor(t, infra, func(c require.TestingT) {
		require.True(c, conditions.IsTrue(infra, conditions.Ready))
		require.NotEqual(c, machines[0].ID, infra.Status.Hosts[0].Machines[0].ID)
	})
	state := a.requireExample(3)
	require.Subset(t, instanceIDs(state), []string{machines[1].ID, machines[2].ID})
	require.Equal(t, volumes["0-0/dev/sdf"].ID, dataVolumes(state)["0-0/dev/sdf"].ID)
}

func TestAFailingListingChangesNothing(t *testing.T) {
	a, _ := onEC2(t)
	infra := a.running(count(1))
	a.cloud.Change(func(f *cloudsim.Faults) { f.Refuse = map[string]string{"DescribeVolumes": "UnauthorizedOperation"} })
	require.Contains(t, a.WaitReason(t, infra, conditions.Ready, infrav1.ReasonCloudUnreachable).Message, "UnauthorizedOperation")
	a.Delete(t, infra)
	a.WaitReason(t, infra, conditions.Ready, infrav1.ReasonCloudUnreachable)
	a.requireExample(1)
	// Tearing down needs nothing but the listing.
	a.cloud.Change(func(f *cloudsim.Faults) {
		f.Refuse = map[string]string{"DescribeInstanceTypes": "UnauthorizedOperation"}
	})
	a.manager.Restart(a.t)
	a.WaitGone(t, infra)
	require.Zero(t, a.cloud.State())
}

// Launches at least 10, 20, 40 and 80 seconds apart are at most four in two
// minutes. The first three are awaited here; a unit test has the whole series.
func TestScenario09_InstancesThatDieAtLaunchBackOff(t *testing.T) {
	a, _ := onEC2(t)
	a.cloud.Change(func(f *cloudsim.Faults) { f.DieAtLaunch = true })
	infra := a.add("demo", count(1))
	require.Contains(t, a.WaitReason(t, infra, conditions.Ready, infrav1.ReasonLaunchFailed).Message, "Client.InternalError")
	require.Equal(t, infrav1.Failed, infra.Status.Phase)
	a.manager.Restart(a.t)
	harness.Eventually(t, func(c require.TestingT) { require.Len(c, a.calls(time.Time{}, "RunInstances"), 3) })
	a.cloud.Change(func(f *cloudsim.Faults) { f.DieAtLaunch = false })
	a.manager.Restart(a.t)
	a.WaitReady(t, infra)

	a.requireExample(1)
	var launches []time.Time
	tokens := map[string]bool{}
	for _, call := range a.calls(time.Time{}, "RunInstances") {
		if token := call.Params.Get("ClientToken"); !tokens[token] {
			tokens[token], launches = true, append(launches, call.At)
		}
	}
	require.Len(t, launches, 4)
	for i := range 3 {
		require.GreaterOrEqual(t, launches[i+1].Sub(launches[i]), 10*time.Second<<i)
	}
}

// The simulator applies the same rule to every launch.
func TestScenario10_TagKeysSuitInstanceMetadata(t *testing.T) {
	a, ec2 := onEC2(t)
	a.running(count(1))
	require.Len(t, ec2.State().Instances[0].Tags, 6)
	for key := range ec2.State().Instances[0].Tags {
		require.Regexp(t, `^[0-9a-zA-Z\-_+=,.@:]+$`, key)
	}
}

func TestScenario14_HundredSettledInfrasShareOneListing(t *testing.T) {
	t.Parallel()
	// This account has a Moto of its own, so as not to slow down the others.
	a := start(t, cloudsim.StartMoto(t).NewAccount(t))
	minutes := int32(1440)
	if time.Until(time.Now().Truncate(24*time.Hour).Add(24*time.Hour)) < 20*time.Minute {
		minutes = 1439 // No window may end during the test.
	}
	a.addPrices("prices", minutes)
	a.TimeUntilAll(t, &infrav1.InfraList{}, a.namespace, 100, func() { a.addFleet("fleet", 100, 1) }, harness.IsReady)
	a.RequireSettled(t, 0, func() { require.LessOrEqual(t, a.callsPerPass(3), 5.0) }, a.namespace)
}

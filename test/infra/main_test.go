package infra

import (
	"io"
	"slices"
	"testing"

	"github.com/stretchr/testify/require"

	infrav1 "flotilla.dev/infra-operator/api/v1alpha1"
	"flotilla.dev/pkg/conditions"
	"flotilla.dev/test/cloudsim"
	"flotilla.dev/test/harness"
)

var (
	shared *harness.Cluster
	moto   *cloudsim.Moto
)

func TestMain(m *testing.M) {
	harness.Main(m, func(t harness.T) {
		shared, moto = harness.StartCluster(t, AddToScheme), cloudsim.StartMoto(t)
		shared.Install(t, binary)
		t.Cleanup(func() { shared.RequireNothingForbidden(t, binary+"-manager") })
	})
}

func TestDemo(t *testing.T) {
	t.Parallel()
	Demo(t, harness.Stage{Cluster: shared, Out: io.Discard})
}

// onEC2 starts a parallel test whose manager notices drift quickly.
func onEC2(t *testing.T) (*account, *cloudsim.EC2) {
	t.Parallel()
	ec2 := moto.NewAccount(t)
	a := start(t, ec2)
	t.Cleanup(func() { require.Subset(t, policyActions(t), actionsOf(ec2.Calls())) })
	return a, ec2
}

// onBothClouds runs a test against EC2, and then as scenario 15 against ECS without AWS credentials.
func onBothClouds(t *testing.T, test func(*testing.T, *account)) {
	t.Parallel()
	t.Run("AWS", func(t *testing.T) {
		a, _ := onEC2(t)
		test(t, a)
	})
	t.Run("Scenario15_Aliyun", func(t *testing.T) {
		t.Parallel()
		test(t, start(t, cloudsim.StartECS(t)))
	})
}

func start(t *testing.T, cloud cloudsim.Cloud) *account {
	a := startAccount(t, shared, cloud, "--sync-period", "4s")
	t.Cleanup(func() { require.NotRegexp(t, "very-secret|PRIVATE KEY", a.manager.Log(t)) })
	return a
}

func (a *account) running(edits ...func(*infrav1.InfraSpec)) *infrav1.Infra {
	a.t.Helper()
	infra := a.add("demo", edits...)
	a.WaitReady(a.t, infra)
	return infra
}

// change edits the spec, waits for a reason, and returns the message.
func (a *account) change(infra *infrav1.Infra, reason string, edit func(*infrav1.InfraSpec)) string {
	a.t.Helper()
	a.Edit(a.t, infra, func() { edit(&infra.Spec) })
	return a.WaitReason(a.t, infra, conditions.Ready, reason).Message
}

func count(n int32) func(*infrav1.InfraSpec) {
	return func(spec *infrav1.InfraSpec) { spec.Hosts[0].Count = n }
}

func instanceIDs(state cloudsim.State) (ids []string) {
	for _, instance := range state.Instances {
		ids = append(ids, instance.ID)
	}
	return ids
}

// dataVolumes returns the data volumes by slot and device.
func dataVolumes(state cloudsim.State) map[string]cloudsim.Volume {
	volumes := map[string]cloudsim.Volume{}
	for _, volume := range state.Volumes {
		if device := volume.Tags["flotilla:device"]; device != "" && device != "root" {
			volumes[volume.Tags["flotilla:slot"]+device] = volume
		}
	}
	return volumes
}

// requireExample checks that the cloud holds that many of the example's machines and nothing else.
func (a *account) requireExample(machines int) cloudsim.State {
	a.t.Helper()
	state := a.cloud.State()
	require.Len(a.t, state.Instances, machines)
	require.Len(a.t, state.Volumes, 2*machines)
	for _, instance := range state.Instances {
		require.Equal(a.t, "running", instance.State)
		require.Equal(a.t, instance.ID, dataVolumes(state)[instance.Tags["flotilla:slot"]+"/dev/sdf"].InstanceID)
	}
	return state
}

func actionsOf(calls []cloudsim.Call) (actions []string) {
	for _, call := range calls {
		actions = append(actions, "ec2:"+call.Action)
		if call.Params.Has("TagSpecification.1.ResourceType") {
			actions = append(actions, "ec2:CreateTags") // EC2 checks this too when a create has tags.
		}
	}
	slices.Sort(actions)
	return slices.Compact(actions)
}

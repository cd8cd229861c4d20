package infra

import (
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	infrav1 "flotilla.dev/infra-operator/api/v1alpha1"
	"flotilla.dev/test/cloudsim"
	"flotilla.dev/test/harness"
)

func TestScenario04_DisksChangeInPlaceAndNothingIsDestroyed(t *testing.T) {
	onBothClouds(t, func(t *testing.T, a *account) {
		infra := a.running(count(1), func(spec *infrav1.InfraSpec) {
			spec.Hosts = append(spec.Hosts, infrav1.HostGroup{Roles: []string{"node"}, Count: 1, Flavor: spec.Hosts[0].Flavor, Image: spec.Hosts[0].Image})
		})
		original, otherType := a.cloud.State(), map[infrav1.Platform]string{infrav1.AWS: "io2", infrav1.Aliyun: "cloud_auto"}[infra.Spec.Platform]
		a.change(infra, infrav1.ReasonRunning, func(spec *infrav1.InfraSpec) {
			spec.Hosts[0].Disks = []infrav1.Disk{{Type: infrav1.RootDisk, Capacity: 35}, {Capacity: 50, VolumeType: otherType}, {Capacity: 20}}
		})
		grown := a.cloud.State()
		require.Equal(t, original.Instances, grown.Instances)
		want := dataVolumes(original)["0-0/dev/sdf"]
		want.Size, want.Type = 50, otherType
		require.Equal(t, want, dataVolumes(grown)["0-0/dev/sdf"])
		require.Equal(t, want.InstanceID, dataVolumes(grown)["0-0/dev/sdg"].InstanceID)
		require.True(t, slices.ContainsFunc(grown.Volumes, func(v cloudsim.Volume) bool { return v.Size == 35 }))

		good := infra.Spec.DeepCopy()
		harmless := func(reason string, edit func(*infrav1.InfraSpec)) {
			a.change(infra, reason, func(spec *infrav1.InfraSpec) {
				good.DeepCopyInto(spec)
				edit(spec)
			})
			require.Equal(t, grown, a.cloud.State())
		}
		harmless(infrav1.ReasonShrinkRefused, func(spec *infrav1.InfraSpec) { spec.Hosts[0].Disks[1].Capacity = 10 })
		harmless(infrav1.ReasonReplacementRequired, func(spec *infrav1.InfraSpec) { spec.Hosts[0].Image = cloudsim.OtherImage })
		harmless(infrav1.ReasonGroupChanged, func(spec *infrav1.InfraSpec) { spec.AllowDataLoss, spec.Hosts = true, spec.Hosts[1:] })
		// The remaining disk is known only by its position, so even allowDataLoss deletes nothing.
		harmless(infrav1.ReasonRunning, func(spec *infrav1.InfraSpec) { spec.AllowDataLoss, spec.Hosts[0].Disks = true, spec.Hosts[0].Disks[:2] })
		require.Equal(t, []string{dataVolumes(grown)["0-0/dev/sdg"].ID}, infra.Status.UnusedVolumes)

		a.change(infra, infrav1.ReasonRunning, func(spec *infrav1.InfraSpec) { spec.Hosts[0].Disks[1].Device = "/dev/sdf" })
		require.Equal(t, map[string]cloudsim.Volume{"0-0/dev/sdf": want}, dataVolumes(a.cloud.State()))
	})
}

// steps returns the calls that changed instances since a time, without repeats.
func (a *account) steps(since time.Time) (steps []string) {
	for _, call := range a.calls(since, "Instance") {
		if verb, _, _ := strings.Cut(call.Action, "Instance"); verb != "Describe" {
			steps = append(steps, strings.TrimSpace(strings.Replace(verb, "Delete", "Terminate", 1)+" "+call.Params.Get("InstanceId")+call.Params.Get("InstanceId.1")))
		}
	}
	return slices.Compact(steps)
}

func TestScenario05_FlavorChangesOneMachineAtATime(t *testing.T) {
	onBothClouds(t, func(t *testing.T, a *account) {
		infra := a.running()
		flavor := map[infrav1.Platform]string{infrav1.AWS: "t2.large", infrav1.Aliyun: "ecs.c7.xlarge"}[infra.Spec.Platform]
		var want []string
		for _, machine := range infra.Status.Hosts[0].Machines {
			want = append(want, "Stop "+machine.ID, "Modify "+machine.ID, "Start "+machine.ID)
		}
		since := time.Now()
		a.cloud.Change(func(f *cloudsim.Faults) { f.Boot = 3 * time.Second })
		a.Edit(t, infra, func() { infra.Spec.Hosts[0].Flavor = flavor })
		harness.Eventually(t, func(c require.TestingT) { require.NotEmpty(c, a.calls(since, "Stop")) })
		a.manager.Restart(a.t)
		a.WaitReady(t, infra)

		require.Equal(t, want, a.steps(since))
		stops := a.calls(since, "Stop")
		require.GreaterOrEqual(t, stops[len(stops)-1].At.Sub(a.calls(since, "Start")[0].At), 3*time.Second)
		for _, instance := range a.requireExample(2).Instances {
			require.Equal(t, flavor, instance.Flavor)
		}
	})
}

func TestARefusedFlavorHaltsTheRollout(t *testing.T) {
	a, _ := onEC2(t)
	infra := a.running()
	first, since := infra.Status.Hosts[0].Machines[0].ID, time.Now()
	require.Contains(t, a.change(infra, infrav1.ReasonInvalidFlavor, func(spec *infrav1.InfraSpec) { spec.Hosts[0].Flavor = "t4g.large" }), "arm64")

	a.cloud.Change(func(f *cloudsim.Faults) { f.Refuse = map[string]string{"ModifyInstanceAttribute": "Unsupported"} })
	require.Contains(t, a.change(infra, infrav1.ReasonChangeFailed, func(spec *infrav1.InfraSpec) { spec.Hosts[0].Flavor = "m5d.large" }), "Unsupported")
	a.WaitFor(t, infra, func(c require.TestingT) { require.Equal(c, infrav1.Running, infra.Status.Phase) })
	a.RequireSettled(t, 12*time.Second, func() { a.manager.Restart(t) }, a.namespace)
	require.Equal(t, []string{"Stop " + first, "Modify " + first, "Start " + first}, a.steps(since))

	a.cloud.Change(func(f *cloudsim.Faults) { f.Refuse = nil })
	a.change(infra, infrav1.ReasonRunning, func(spec *infrav1.InfraSpec) { spec.SSH.Port = 22 })
	require.Contains(t, a.change(infra, infrav1.ReasonReplacementRequired, func(spec *infrav1.InfraSpec) { spec.Hosts[0].Flavor = "t2.large" }), "instance storage")
}

func TestAMachineThatDoesNotStartHaltsTheRollout(t *testing.T) {
	a, _ := onEC2(t)
	infra := a.running()
	first, since := infra.Status.Hosts[0].Machines[0].ID, time.Now()
	a.cloud.Change(func(f *cloudsim.Faults) {
		f.Refuse = map[string]string{"StartInstances": "InsufficientInstanceCapacity"}
	})
	a.change(infra, infrav1.ReasonChangeFailed, func(spec *infrav1.InfraSpec) { spec.Hosts[0].Flavor = "t2.large" })
	require.Equal(t, infrav1.Failed, infra.Status.Phase)

	a.cloud.Change(func(f *cloudsim.Faults) { f.Refuse = nil })
	a.change(infra, infrav1.ReasonRunning, func(spec *infrav1.InfraSpec) { spec.Hosts[0].Flavor = "t2.medium" })
	for _, call := range a.calls(since, "Stop") {
		require.Equal(t, first, call.Params.Get("InstanceId.1"))
	}
}

func TestANewImageReplacesOneMachineAtATime(t *testing.T) {
	onBothClouds(t, testImageChange)
}

func testImageChange(t *testing.T, a *account) {
	infra := a.running()
	image := map[infrav1.Platform]string{infrav1.AWS: cloudsim.OtherImage, infrav1.Aliyun: "debian_13_x64.vhd"}[infra.Spec.Platform]
	old, volumes, since := infra.Status.Hosts[0].DeepCopy().Machines, dataVolumes(a.cloud.State()), time.Now()
	a.change(infra, infrav1.ReasonInvalidImage, func(spec *infrav1.InfraSpec) { spec.AllowDataLoss, spec.Hosts[0].Image = true, "ami-00000000" })
	require.Empty(t, a.steps(since))
	a.change(infra, infrav1.ReasonRunning, func(spec *infrav1.InfraSpec) { spec.Hosts[0].Image = image })
	require.Equal(t, []string{"Terminate " + old[0].ID, "Run", "Terminate " + old[1].ID, "Run"}, a.steps(since))
	state := a.requireExample(2)
	for place, volume := range dataVolumes(state) {
		require.Equal(t, volumes[place].ID, volume.ID)
	}
	require.Equal(t, image, state.Instances[0].Image)
}

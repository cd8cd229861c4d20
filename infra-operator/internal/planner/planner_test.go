package planner

import (
	"crypto/rand"
	"errors"
	"fmt"
	"slices"
	"testing"
	"time"

	"github.com/stretchr/testify/require"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/utils/ptr"
	"pgregory.net/rapid"

	infrav1 "flotilla.dev/infra-operator/api/v1alpha1"
	"flotilla.dev/infra-operator/internal/cloud"
)

var flavors = map[string]cloud.Flavor{"small": {Arch: "amd64"}, "large": {Arch: "amd64"}, "scratch": {Arch: "amd64", LocalStorage: true}}

var images = map[string]cloud.Image{"old": {Arch: "amd64"}, "new": {Arch: "amd64"}, "arm": {Arch: "arm64"}}

// world plays the planner against the model, through a cloud that lags, loses and refuses.
type world struct {
	Input
	cloud  model
	born   map[string]time.Time
	tokens map[string]string
}

func newWorld(spec infrav1.InfraSpec) *world {
	w := &world{born: map[string]time.Time{}, tokens: map[string]string{}, Input: Input{
		Infra: &infrav1.Infra{}, Flavors: flavors, Images: images, Window: 5 * time.Minute, Now: time.Unix(1e9, 0), NewToken: rand.Text,
	}}
	w.cloud.serial = 1000 // Forecast counts from 1.
	w.edit(spec)
	return w
}

func (w *world) edit(spec infrav1.InfraSpec) {
	spec.Platform = infrav1.AWS
	w.Infra.Spec, w.Infra.Generation = spec, w.Infra.Generation+1
	w.Groups, _ = Groups(&spec)
}

// step plans once on a listing that lacks what is younger than lag.
func (w *world) step(lag time.Duration, fault func(cloud.Action) string) Plan {
	hidden := func(id string) bool { return w.Now.Sub(w.born[id]) < lag }
	w.ListedAt, w.Inventory = w.Now, cloud.Inventory{
		Instances: slices.DeleteFunc(slices.Clone(w.cloud.Instances), func(i cloud.Instance) bool { return hidden(i.ID) }),
		Volumes:   slices.DeleteFunc(slices.Clone(w.cloud.Volumes), func(v cloud.Volume) bool { return hidden(v.ID) }),
	}
	plan := Decide(w.Input)
	w.Infra.Status.Journal = *plan.Journal.DeepCopy()
	for _, action := range plan.Actions {
		result := Result{Action: action, At: w.Now}
		switch fault := fault(action); fault {
		case "refused":
			result.Err = &cloud.Error{Answer: cloud.Refused, Code: "No"}
		case "request lost":
			result.Err = errors.New(fault)
		case "reply lost":
			_, _ = w.do(action)
			result.Err = errors.New(fault)
		case "crash":
			_, _ = w.do(action)
			w.Since = w.Now
			continue
		default:
			if result.Created, result.Err = w.do(action); action.Verb == cloud.Check && hidden(action.ID) {
				result.Err = cloud.ErrEnded
			}
		}
		Record(&w.Infra.Status.Journal, result)
	}
	return plan
}

func (w *world) do(action cloud.Action) (string, error) {
	exists := slices.ContainsFunc(w.cloud.Instances, func(i cloud.Instance) bool { return i.ID == action.ID && !i.Ended() }) ||
		slices.ContainsFunc(w.cloud.Volumes, func(v cloud.Volume) bool { return v.ID == action.ID })
	if id, seen := w.tokens[action.Token]; seen && action.Verb.Creates() || action.Verb == cloud.Check && exists {
		return id, nil
	}
	id, err := w.cloud.do(action)
	if action.Verb.Creates() {
		w.tokens[action.Token], w.born[id] = id, w.Now
	}
	return id, err
}

func (w *world) forecast() Outlook {
	w.Inventory = w.cloud.Inventory
	return Forecast(w.Input)
}

func (w *world) converge() Plan {
	for {
		w.cloud.settle()
		w.Now = w.Now.Add(time.Hour)
		if plan := w.step(0, func(cloud.Action) string { return "" }); len(plan.Actions) == 0 {
			return plan
		}
	}
}

func drawSpec(t *rapid.T) infrav1.InfraSpec {
	spec := infrav1.InfraSpec{AllowDataLoss: rapid.Bool().Draw(t, "allowDataLoss")}
	for range rapid.IntRange(0, 2).Draw(t, "groups") {
		group := infrav1.HostGroup{
			Roles:  []string{rapid.SampledFrom([]string{"master", "master", "master", "node"}).Draw(t, "role")},
			Count:  rapid.Int32Range(0, 3).Draw(t, "count"),
			Flavor: rapid.SampledFrom([]string{"small", "large", "scratch"}).Draw(t, "flavor"),
			Image:  rapid.SampledFrom([]string{"old", "new"}).Draw(t, "image"),
		}
		named := rapid.Bool().Draw(t, "named")
		for i := range rapid.IntRange(0, 2).Draw(t, "disks") {
			disk := infrav1.Disk{Capacity: rapid.Int32Range(1, 2).Draw(t, "size"), VolumeType: rapid.SampledFrom([]string{"gp2", "gp3"}).Draw(t, "type")}
			if named {
				disk.Device = fmt.Sprintf("/dev/sd%c", 'g'-i)
			}
			group.Disks = append(group.Disks, disk)
		}
		spec.Hosts = append(spec.Hosts, group)
	}
	return spec
}

// drawHistory leaves the world in an arbitrary state, and checks every plan on the way.
func drawHistory(t *rapid.T) *world {
	w := newWorld(drawSpec(t))
	faults := rapid.SampledFrom([]string{"", "", "", "refused", "request lost", "reply lost", "crash"})
	plan := func(t *rapid.T) {
		for range 3 {
			w.Now = w.Now.Add(rapid.SampledFrom([]time.Duration{3 * time.Second, time.Minute, 20 * time.Minute}).Draw(t, "pause"))
			requireSafe(t, w, w.step(rapid.SampledFrom([]time.Duration{0, 4 * time.Minute}).Draw(t, "lag"), func(cloud.Action) string { return faults.Draw(t, "fault") }))
		}
	}
	meddle := func(verb cloud.Verb) func(*rapid.T) {
		return func(t *rapid.T) {
			if live := slices.DeleteFunc(slices.Clone(w.cloud.Instances), cloud.Instance.Ended); len(live) > 0 {
				_, _ = w.cloud.do(on(verb, rapid.SampledFrom(live).Draw(t, "victim")))
			}
		}
	}
	t.Repeat(map[string]func(*rapid.T){
		"plan": plan, "plan again": plan,
		"settle":    func(*rapid.T) { w.cloud.settle() },
		"converge":  func(*rapid.T) { w.converge() },
		"edit":      func(t *rapid.T) { w.edit(drawSpec(t)) },
		"stop":      meddle(cloud.Stop),
		"terminate": meddle(cloud.Terminate),
	})
	return w
}

func requireSafe(t *rapid.T, w *world, plan Plan) {
	for _, action := range plan.Actions {
		group, wanted := (&planning{Input: w.Input}).group(action.Slot)
		_, diskWanted := ptr.Deref(group, Group{}).Data[action.Device]
		if action.Verb == cloud.DeleteVolume || action.Verb == cloud.Detach {
			require.True(t, w.Infra.Spec.AllowDataLoss, action)
			require.False(t, wanted && diskWanted, action)
		}
		if action.Destroys != "" && wanted {
			require.True(t, w.Infra.Spec.AllowDataLoss, action)
		}
	}
	places := map[string]bool{}
	for _, s := range (&planning{Input: Input{Inventory: w.cloud.Inventory}}).sightings() {
		require.False(t, !s.ended && places[s.Place()], "two resources hold %s", s.Place())
		places[s.Place()] = places[s.Place()] || !s.ended
	}
}

func TestConvergesFromAnyStateAndThenPlansNothing(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		w := drawHistory(t)
		w.edit(w.Infra.Spec) // A new generation ends a halted rollout.
		predicted := w.forecast()
		final := w.converge()
		require.Equal(t, predicted.Final.Problems, final.Problems)
		require.Empty(t, final.Waiting)
		require.False(t, final.Watch)
		require.Equal(t, final, w.converge())

		if len(final.Problems) > 0 {
			require.Contains(t, []string{infrav1.ReasonGroupChanged, infrav1.ReasonReplacementRequired, infrav1.ReasonShrinkRefused}, final.Problems[0].Reason)
			return
		}
		var want, got []string
		for group, slot := range (&planning{Input: w.Input}).slots {
			want = append(want, fmt.Sprint(slot, cloud.Running, group.Flavor, group.Image))
			for device, disk := range group.Data {
				require.True(t, slices.ContainsFunc(w.cloud.Volumes, func(v cloud.Volume) bool {
					return v.Slot == slot && v.Device == device && v.Disk == disk && v.State == cloud.Attached
				}))
			}
		}
		for _, instance := range w.cloud.Instances {
			if !instance.Ended() {
				got = append(got, fmt.Sprint(instance.Slot, instance.State, instance.Flavor, instance.Image))
			}
		}
		require.ElementsMatch(t, want, got)
	})
}

func TestDeletionFromAnyStateLeavesNothing(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		w := drawHistory(t)
		w.Infra.DeletionTimestamp = &metav1.Time{}
		for !w.step(4*time.Minute, func(cloud.Action) string { return "" }).Settled() {
			w.cloud.settle()
			w.Now = w.Now.Add(50 * time.Second)
		}
		require.Empty(t, w.cloud.Volumes)
		require.Empty(t, slices.DeleteFunc(w.cloud.Instances, cloud.Instance.Ended))
		require.Equal(t, infrav1.KeyPairDeleted, w.Infra.Status.Journal.KeyPair)
	})
}

func settledWorld() *world {
	w := newWorld(infrav1.InfraSpec{Hosts: []infrav1.HostGroup{{Roles: []string{"master"}, Count: 1, Flavor: "small", Image: "old", Disks: []infrav1.Disk{{Capacity: 1, Device: "/dev/sdf"}}}}})
	w.converge()
	return w
}

func TestTagsAloneAreEnoughToCarryOn(t *testing.T) {
	w := settledWorld()
	w.Infra.Status.Journal.Resources = nil
	require.Empty(t, w.forecast().Actions)
}

func TestACopiedInstanceIsReportedAndSpared(t *testing.T) {
	w := settledWorld()
	w.Infra.Spec.AllowDataLoss = true
	w.cloud.Instances = slices.Insert(w.cloud.Instances, 0, w.cloud.Instances[0])
	w.cloud.Instances[0].ID = "copy"
	outlook := w.forecast()
	require.Empty(t, outlook.Actions)
	require.Contains(t, outlook.Final.Problems[0].Message, "Instance copy")
}

func TestACopiedOrDetachedRootVolumeIsReportedAndSpared(t *testing.T) {
	for i := range 2 {
		w := settledWorld()
		w.Infra.Spec.AllowDataLoss = true
		loose := w.cloud.Volumes[i]
		loose.ID, loose.State, loose.InstanceID = "loose", cloud.Available, ""
		w.cloud.Volumes = append(w.cloud.Volumes, loose)
		outlook := w.forecast()
		require.Empty(t, outlook.Actions)
		require.Empty(t, outlook.Final.UnusedVolumes)
		require.Contains(t, outlook.Final.Problems[0].Message, "Volume loose")
	}
}

func TestOnlyAnImageThatCanLaunchReplacesAMachine(t *testing.T) {
	for _, image := range []string{"mistyped", "arm", "new"} {
		for _, state := range []cloud.InstanceState{cloud.Running, cloud.Stopped} {
			w := settledWorld()
			w.Infra.Spec.AllowDataLoss, w.Groups[0].Image, w.cloud.Instances[0].State = true, image, state
			outlook := w.forecast()
			if image == "new" {
				require.Equal(t, cloud.Terminate, outlook.Actions[0].Verb, "even a machine that would not start is replaced")
			} else {
				require.Equal(t, cloud.Running, outlook.Inventory.Instances[0].State)
				require.Equal(t, infrav1.ReasonInvalidImage, outlook.Final.Problems[0].Reason)
			}
		}
	}
}

func TestAnImagesExtraVolumeIsNotTheRoot(t *testing.T) {
	w := settledWorld()
	extra := w.cloud.Volumes[0]
	extra.ID, extra.AttachedAs, extra.Disk.Size = "extra", "/dev/sdb", 1
	w.cloud.Volumes = append(w.cloud.Volumes, extra)
	require.Empty(t, w.forecast().Actions)
}

func TestRefusalsBackOffFromTenSecondsToFifteenMinutes(t *testing.T) {
	var retry infrav1.Retry
	var delays []int64
	for range 9 {
		retry = refused(retry, "launch", time.Unix(0, 0), "")
		delays = append(delays, retry.NotBefore.Unix())
	}
	require.Equal(t, []int64{10, 20, 40, 80, 160, 320, 640, 900, 900}, delays)
}

func TestClashesWithDefaultsAreRefused(t *testing.T) {
	_, err := Groups(&infrav1.InfraSpec{Hosts: []infrav1.HostGroup{{Index: new(int32(1))}, {}}})
	require.ErrorContains(t, err, "two groups have the index 1")
	_, err = Groups(&infrav1.InfraSpec{Hosts: []infrav1.HostGroup{{Disks: []infrav1.Disk{{Device: "/dev/sdg"}, {}}}}})
	require.ErrorContains(t, err, "have the device /dev/sdg")
}

package lifecycle

import (
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/apimachinery/pkg/types"
	"pgregory.net/rapid"

	"flotilla.dev/pkg/conditions"
	"flotilla.dev/storage-operator/api/v1alpha1"
)

func at(second int) metav1.Time { return metav1.NewTime(time.Unix(int64(1000+second), 0)) }

func boundClaim() *corev1.PersistentVolumeClaim {
	claim := &corev1.PersistentVolumeClaim{ObjectMeta: metav1.ObjectMeta{Name: "claim", UID: "uid", CreationTimestamp: at(0)}}
	claim.Spec.VolumeName, claim.Status.Phase = "pvc-uid", corev1.ClaimBound
	return claim
}

func cacheRecord() *v1alpha1.NodeVolume {
	return &v1alpha1.NodeVolume{Spec: v1alpha1.NodeVolumeSpec{
		ClaimRef: v1alpha1.ClaimReference{UID: "uid"}, CacheRef: &v1alpha1.CacheReference{}, Commit: v1alpha1.CommitOnSuccess,
		Provisioner: v1alpha1.StorageProvisionerSpec{DeprovisionOnPodCompletion: true}, Action: v1alpha1.ActionProvide,
	}}
}

func newPV(policy corev1.PersistentVolumeReclaimPolicy) *corev1.PersistentVolume {
	pv := &corev1.PersistentVolume{ObjectMeta: metav1.ObjectMeta{Finalizers: []string{v1alpha1.Finalizer}}}
	pv.Status.Phase = corev1.VolumePending
	pv.Spec.PersistentVolumeReclaimPolicy, pv.Spec.ClaimRef = policy, &corev1.ObjectReference{UID: "uid"}
	return pv
}

// world plays Kubernetes, the agent and a user around the planner.
type world struct {
	Volume
	policy        corev1.PersistentVolumeReclaimPolicy
	hasData, used bool
}

func (w *world) planner() {
	switch w.Next() {
	case MarkPublished:
		metav1.SetMetaDataAnnotation(&w.Record.ObjectMeta, v1alpha1.PublishedAnnotation, "true")
	case Commit, Discard:
		w.Record.Spec.Action = v1alpha1.ActionDiscard
	case DeletePV:
		w.PV.DeletionTimestamp = new(at(0))
	case ReleasePV:
		w.PV = nil
	case DeleteRecord:
		w.Record = nil
	case Wait:
	}
}

func (w *world) agent() {
	if w.Record != nil && w.Record.Spec.Action != v1alpha1.ActionProvide {
		w.hasData = false
		conditions.Set(w.Record, v1alpha1.Reclaimed, metav1.ConditionTrue, "Test", "")
	}
}

func (w *world) binder() {
	switch {
	case w.PV == nil:
	case w.Claim != nil:
		w.Claim.Spec.VolumeName, w.PV.Status.Phase, w.used = "pvc-uid", corev1.VolumeBound, true
	default:
		w.PV.Status.Phase = corev1.VolumeReleased
	}
}

func TestDataGoesOnlyWhenItShouldAndThenAlways(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		w := &world{hasData: true, policy: rapid.SampledFrom([]corev1.PersistentVolumeReclaimPolicy{"Delete", "Retain"}).Draw(t, "policy")}
		w.Record, w.Claim = cacheRecord(), boundClaim()
		w.Claim.Spec.VolumeName = ""
		when := func(possible func() bool, act func()) func(*rapid.T) {
			return func(*rapid.T) {
				if possible() {
					act()
				}
			}
		}
		always := func() bool { return true }
		t.Repeat(map[string]func(*rapid.T){
			"planner": when(always, w.planner), "agent": when(always, w.agent), "binder": when(always, w.binder),
			"publish":      when(func() bool { return w.Claim != nil && w.PV == nil && !w.used }, func() { w.PV = newPV(w.policy) }),
			"delete claim": when(func() bool { return w.used || rapid.Bool().Draw(t, "early") }, func() { w.Claim = nil }),
			"delete PV":    when(func() bool { return w.used && w.PV != nil }, func() { w.PV.DeletionTimestamp = new(at(0)) }),
			"": func(t *rapid.T) {
				require.True(t, w.hasData || w.Claim == nil, "a claim lost its data")
				require.True(t, w.hasData || !w.used || w.policy == "Delete", "retained data was removed")
				require.True(t, w.Record != nil || !w.hasData, "data was left without a record")
			},
		})
		w.Claim = nil
		retained := w.policy == "Retain" && (w.PV != nil || w.used)
		for range 6 {
			w.binder()
			w.planner()
			w.agent()
		}
		require.Equal(t, retained, w.hasData)
		require.True(t, retained || w.PV == nil && w.Record == nil, "objects were left")
	})
}

func TestReleasedVolume(t *testing.T) {
	for name, test := range map[string]struct {
		change func(*Volume)
		want   Step
	}{
		"success":               {func(*Volume) {}, Commit},
		"failure":               {func(v *Volume) { v.Record.Status.Usage.LastPod.Phase = corev1.PodFailed }, Discard},
		"never seen to finish":  {func(v *Volume) { v.Record.Status.Usage.LastPod.Phase = corev1.PodRunning }, Discard},
		"Always, without a pod": {func(v *Volume) { v.Record.Spec.Commit, v.Record.Status.Usage = v1alpha1.CommitAlways, v1alpha1.Usage{} }, Commit},
		"Never":                 {func(v *Volume) { v.Record.Spec.Commit = v1alpha1.CommitNever }, Discard},
		"given to another":      {func(v *Volume) { v.PV.Spec.ClaimRef.UID = "other" }, Discard},
		"offered to any claim":  {func(v *Volume) { v.PV.Spec.ClaimRef = nil }, Wait},
		"offered by name":       {func(v *Volume) { v.PV.Spec.ClaimRef.UID = "" }, Wait},
		"another is to have it": {func(v *Volume) { v.PV.Spec.ClaimRef.UID, v.Successor = "other", &corev1.PersistentVolumeClaim{} }, Wait},
		"another went without":  {func(v *Volume) { v.PV.Spec.ClaimRef.UID, v.Successor = "other", boundClaim() }, Discard},
		"node lost":             {func(v *Volume) { v.NodeLost = true }, DeletePV},
		"node lost, retained":   {func(v *Volume) { v.NodeLost, v.PV.Spec.PersistentVolumeReclaimPolicy = true, "Retain" }, Wait},
		"node lost, not needed": {func(v *Volume) {
			v.NodeLost, v.Record.Spec.NodeName, v.Record.Spec.CacheRef = true, "node", nil
			v.Record.Spec.Provisioner = v1alpha1.StorageProvisionerSpec{Type: v1alpha1.TypePod, PodTemplate: &runtime.RawExtension{
				Raw: []byte(`{"nodeName": "file-server", "containers": [{"name": "main", "image": "tool", "command": ["remove"]}]}`),
			}}
		}, Discard},
		"record deleted": {func(v *Volume) { v.Record = nil }, DeletePV},
	} {
		v := Volume{Record: cacheRecord(), PV: newPV("Delete")}
		metav1.SetMetaDataAnnotation(&v.Record.ObjectMeta, v1alpha1.PublishedAnnotation, "true")
		v.PV.Status.Phase, v.Record.Status.Usage.LastPod.Phase = corev1.VolumeReleased, corev1.PodSucceeded
		test.change(&v)
		assert.Equal(t, test.want, v.Next(), name)
	}
}

func pod(name string, phase corev1.PodPhase, created, finished int, changes ...func(*corev1.Pod)) corev1.Pod {
	p := corev1.Pod{ObjectMeta: metav1.ObjectMeta{Name: name, UID: types.UID(name), CreationTimestamp: at(created)}}
	p.Spec.RestartPolicy, p.Status.Phase = corev1.RestartPolicyNever, phase
	p.Spec.Volumes = []corev1.Volume{{Name: "v", VolumeSource: corev1.VolumeSource{PersistentVolumeClaim: &corev1.PersistentVolumeClaimVolumeSource{ClaimName: "claim"}}}}
	p.Spec.Containers = []corev1.Container{{VolumeMounts: []corev1.VolumeMount{{Name: "v"}}}}
	if Finished(&p) {
		p.Status.ContainerStatuses = []corev1.ContainerStatus{{State: corev1.ContainerState{Terminated: &corev1.ContainerStateTerminated{FinishedAt: at(finished)}}}}
	}
	for _, change := range changes {
		change(&p)
	}
	return p
}

func readOnly(p *corev1.Pod) { p.Spec.Containers[0].VolumeMounts[0].ReadOnly = true }
func server(p *corev1.Pod)   { p.Spec.RestartPolicy = corev1.RestartPolicyAlways }

func TestUsage(t *testing.T) {
	const running, succeeded, failed = corev1.PodRunning, corev1.PodSucceeded, corev1.PodFailed
	type pods = []corev1.Pod
	for name, test := range map[string]struct {
		history   []pods
		last      corev1.PodPhase
		completed bool
	}{
		"no pod":                 {[]pods{{}}, "", false},
		"success":                {[]pods{{pod("a", running, 1, 0)}, {pod("a", succeeded, 1, 2)}}, succeeded, true},
		"deleted after success":  {[]pods{{pod("a", succeeded, 1, 2)}, {}}, succeeded, true},
		"retry succeeds":         {[]pods{{pod("a", failed, 1, 2), pod("b", succeeded, 3, 4)}}, succeeded, true},
		"failure ends last":      {[]pods{{pod("a", failed, 1, 9), pod("b", succeeded, 3, 4)}}, failed, true},
		"tie":                    {[]pods{{pod("a", failed, 1, 4), pod("b", succeeded, 3, 4)}}, failed, true},
		"failed pod is deleted":  {[]pods{{pod("a", succeeded, 1, 2), pod("b", failed, 3, 4)}, {pod("a", succeeded, 1, 2)}}, failed, true},
		"running pod vanishes":   {[]pods{{pod("a", succeeded, 1, 5), pod("b", running, 3, 0)}, {pod("a", succeeded, 1, 5)}}, running, false},
		"and is replaced":        {[]pods{{pod("a", running, 1, 0)}, {pod("b", succeeded, 3, 4)}}, succeeded, true},
		"reader after a failure": {[]pods{{pod("a", failed, 1, 2), pod("b", succeeded, 3, 4, readOnly)}}, failed, true},
		"reader still running":   {[]pods{{pod("a", succeeded, 1, 2), pod("b", running, 1, 0, readOnly)}}, succeeded, false},
		"only a reader":          {[]pods{{pod("a", succeeded, 1, 2, readOnly)}}, "", false},
		"an earlier claim's pod": {[]pods{{pod("a", succeeded, -9, -5)}}, "", false},
		"evicted server":         {[]pods{{pod("a", failed, 1, 2, server)}}, failed, false},
		"job between two servers": {
			[]pods{{pod("a", running, 1, 0, server)}, {pod("backup", succeeded, 3, 4)}}, succeeded, false,
		},
	} {
		var usage v1alpha1.Usage
		for _, seen := range test.history {
			usage = Observe(usage, boundClaim(), seen)
		}
		assert.Equal(t, test.last, usage.LastPod.Phase, name)
		assert.Equal(t, test.completed, Completed(cacheRecord(), usage, boundClaim(), test.history[len(test.history)-1]), name)
	}
}

func TestStragglers(t *testing.T) {
	type pods = []corev1.Pod
	running, ended, other := pod("a", corev1.PodRunning, 1, 0), pod("a", corev1.PodFailed, 1, 2), pod("b", corev1.PodSucceeded, 3, 4)
	usage := Observe(v1alpha1.Usage{}, boundClaim(), pods{running})
	assert.False(t, LeavesStraggler(usage, nil, pods{running}), "never scheduled")
	running.Spec.NodeName = "node"
	running = *TrimPod(&running)
	assert.False(t, LeavesStraggler(usage, pods{running}, nil), "still there")
	assert.False(t, LeavesStraggler(usage, nil, pods{ended}), "deleted gracefully")
	assert.True(t, LeavesStraggler(usage, pods{other}, nil), "deleted unseen, and replaced")
	assert.True(t, LeavesStraggler(Observe(usage, boundClaim(), pods{other}), pods{other}, pods{running}), "force-deleted beside another")

	volume := cacheRecord()
	for phase, live := range map[corev1.PodPhase]bool{"": true, corev1.PodRunning: true, corev1.PodFailed: false, corev1.PodSucceeded: false} {
		volume.Status.Usage.LastPod.Phase = phase
		assert.Equal(t, live, MayBeLive(volume), phase)
	}
}

func TestObserveSettlesAndIgnoresOrderAndTrimming(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		draw := func() (pods []corev1.Pod) {
			for _, name := range rapid.SliceOfDistinct(rapid.SampledFrom([]string{"a", "b", "c", "d"}), rapid.ID).Draw(t, "pods") {
				phase := rapid.SampledFrom([]corev1.PodPhase{corev1.PodPending, corev1.PodSucceeded, corev1.PodFailed}).Draw(t, "phase")
				change := []func(*corev1.Pod){func(*corev1.Pod) {}, readOnly, server}[rapid.IntRange(0, 2).Draw(t, "kind")]
				pods = append(pods, pod(name, phase, int(name[0]-'b'), rapid.IntRange(-2, 4).Draw(t, "finished"), change))
			}
			return pods
		}
		before, pods := Observe(v1alpha1.Usage{}, boundClaim(), draw()), draw()
		usage := Observe(before, boundClaim(), pods)
		trimmed := rapid.Permutation(pods).Draw(t, "order")
		for i := range trimmed {
			trimmed[i] = *TrimPod(TrimPod(&trimmed[i]))
		}
		require.Equal(t, usage, Observe(before, boundClaim(), trimmed))
		require.Equal(t, usage, Observe(usage, boundClaim(), pods))
	})
}

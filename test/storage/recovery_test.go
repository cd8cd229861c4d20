package storage

import (
	"fmt"
	"math/rand/v2"
	"os"
	"path/filepath"
	"strings"
	"syscall"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/watch"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"flotilla.dev/storage-operator/api/v1alpha1"
	"flotilla.dev/test/harness"
	"flotilla.dev/test/node"
)

func TestScenario13_MountsReturnWithTheAgent(t *testing.T) {
	namespace := onRealNode(t)
	seed := shared.bind(t, node.Name, committingClaim(namespace, "cache"))
	seed.write(t, "committed", "1")
	shared.release(t, seed)
	v := shared.bind(t, node.Name, cacheClaim(namespace, "build"))
	v.write(t, "uncommitted", "2")

	realAgent.Kill()
	defer realAgent.Restart(t)
	require.NoError(t, syscall.Unmount(filepath.Dir(v.path), 0))
	require.NoDirExists(t, v.path)
	pod := podFor(v.claim, "cat committed uncommitted")
	shared.Create(t, pod)
	waitEvent(t, pod, "FailedMount", "is not a directory")

	realAgent.Restart(t)
	waitPhase(t, pod, corev1.PodSucceeded)
	assert.Equal(t, "12", logsOf(t, namespace, pod.Name))
	shared.waitReclaimed(t, v)
}

// TestScenario13_CrashesLeakAndCorruptNothing kills a process when each stage of
// a volume's life begins. The trees are large enough for the agent to be in the
// middle of copying, squashing or removing one.
func TestScenario13_CrashesLeakAndCorruptNothing(t *testing.T) {
	for _, mode := range []v1alpha1.CacheMode{v1alpha1.ModeOverlay, v1alpha1.ModeDirectory} {
		t.Run(string(mode), func(t *testing.T) {
			h := newCacheHost(t)
			cache := cacheIn(h.namespace)
			cache.Spec = v1alpha1.CacheSpec{Mode: mode, MaxLayers: 2}
			shared.Create(t, cache)
			v := h.checkout(t)
			for i := range 2000 {
				v.write(t, fmt.Sprint(i), "content")
			}
			victims := []*harness.Operator{h.agent, shared.manager, h.agent, h.agent}
			for round, victim := range victims {
				v.write(t, fmt.Sprint("round-", round), "content")
				want := v.describe(t)
				crashWhen(t, victim, v.claim, func() { shared.Delete(t, v.claim) }, func(record *v1alpha1.NodeVolume) bool {
					return record.Spec.Action == v1alpha1.ActionCommit
				})
				shared.waitReclaimed(t, v)

				claim := committingClaim(h.namespace, h.class)
				claim.Annotations[selectedNode] = h.node.Name
				crashWhen(t, victim, claim, func() { shared.Create(t, claim) }, func(*v1alpha1.NodeVolume) bool { return true })
				v = shared.waitBound(t, claim)
				require.Equal(t, want, v.describe(t))
			}
			shared.release(t, v)
			waitGeneration(t, h.namespace, int64(len(victims)))
			assert.Empty(t, entries(t, h.root, "volumes"))
			mounts, err := os.ReadFile("/proc/self/mountinfo")
			require.NoError(t, err)
			assert.NotContains(t, string(mounts), h.root)
			wantLayers := map[v1alpha1.CacheMode]int{v1alpha1.ModeOverlay: 2, v1alpha1.ModeDirectory: 1}[mode]
			harness.Eventually(t, func(c require.TestingT) {
				require.Len(c, entries(c, h.root, "caches", string(cache.UID), "layers"), wantLayers)
			})
		})
	}
}

// crashWhen acts, and restarts the victim a moment after the volume's NodeVolume reaches a stage.
func crashWhen(t *testing.T, victim *harness.Operator, claim *corev1.PersistentVolumeClaim, act func(), reached func(*v1alpha1.NodeVolume) bool) {
	t.Helper()
	name := claim.Name // act writes to the claim.
	shared.TimeUntil(t, &v1alpha1.NodeVolumeList{}, "", act, func(_ watch.EventType, object client.Object) bool {
		record := object.(*v1alpha1.NodeVolume)
		return record.Spec.ClaimRef.Name == name && reached(record)
	})
	time.Sleep(rand.N(30 * time.Millisecond))
	victim.Restart(t)
}

// The pod's record is backdated, since the test cannot restart the machine.
func TestWritesFromBeforeARestartCommitOnlyUnderAlways(t *testing.T) {
	t.Parallel()
	h := newCacheHost(t)
	for _, policy := range []string{"Always", "OnSuccess"} {
		v := h.bind(t, newClaim(h.namespace, strings.ToLower(policy), h.class, v1alpha1.CacheNameAnnotation, "app", v1alpha1.CommitAnnotation, policy))
		v.write(t, policy, "")
		shared.EditStatus(t, v.record, func() {
			v.record.Status.Usage.LastPod = v1alpha1.PodRecord{Name: "build", UID: "1", Phase: corev1.PodSucceeded, Since: metav1.Unix(1e9, 0)}
		})
		shared.release(t, v)
	}
	waitEvent(t, cacheIn(h.namespace), "CommitFailed", "the node has restarted")
	assert.Equal(t, map[string]string{"Always": ""}, h.content(t))
}

func TestAFlushedSuccessCommitsAfterARestart(t *testing.T) {
	t.Parallel()
	h := newCacheHost(t)
	v := h.bind(t, newClaim(h.namespace, "kept", h.class, v1alpha1.CacheNameAnnotation, "app"))
	v.write(t, "file", "content")
	succeeded := func(at metav1.Time) {
		shared.EditStatus(t, v.record, func() {
			v.record.Status.Usage.LastPod = v1alpha1.PodRecord{Name: "build", UID: "1", Phase: corev1.PodSucceeded, Since: at}
		})
	}
	succeeded(metav1.Now())
	harness.Eventually(t, func(c require.TestingT) {
		require.FileExists(c, h.root+"/volumes/"+string(v.claim.UID)+"/flushed.json")
	})
	succeeded(metav1.Unix(1e9, 0))
	shared.release(t, v)
	assert.Equal(t, map[string]string{"file": "content"}, h.content(t))
}

func TestACacheDeletedWhileItsAgentIsDownIsRemoved(t *testing.T) {
	t.Parallel()
	h := newCacheHost(t)
	h.commit(t, "file", "content")
	h.agent.Kill()
	cache := cacheIn(h.namespace)
	shared.Delete(t, cache)
	assert.Contains(t, shared.WaitReason(t, cache, v1alpha1.StorageReset, "Resetting").Message, h.node.Name)
	shared.Delete(t, h.node)
	shared.WaitGone(t, cache)
	require.NotEmpty(t, entries(t, h.root, "caches"))

	h.agent.Restart(t)
	harness.Eventually(t, func(c require.TestingT) { require.Empty(c, entries(c, h.root, "caches")) })
}

func TestScenario14_LostNode(t *testing.T) {
	t.Parallel()
	h, namespace := newHost(t), shared.Namespace(t, "test")
	class := serve(t, newProvisioner(v1alpha1.TypeLocal, h))
	released, bound := h.bind(t, newClaim(namespace, "released", class)), h.bind(t, newClaim(namespace, "bound", class))
	h.agent.Kill()
	shared.Delete(t, released.claim)
	shared.WaitFor(t, released.record, func(c require.TestingT) { require.Equal(c, v1alpha1.ActionDiscard, released.record.Spec.Action) })
	harness.Consistently(t, nodeLostAfter+time.Second, func() {
		shared.Refresh(t, released.pv)
		require.Nil(t, released.pv.DeletionTimestamp, "cleanup must wait for a node that still exists")
	})

	deleted := time.Now()
	shared.Delete(t, h.node)
	shared.waitReclaimed(t, released)
	assert.GreaterOrEqual(t, time.Since(deleted), nodeLostAfter)
	waitEvent(t, released.pv, "DataLeft", "not removed")
	waitEvent(t, bound.claim, "NodeLost", h.node.Name)
	requireKept(t, bound.claim)
	bound = shared.waitBound(t, bound.claim)
	assert.Nil(t, bound.pv.DeletionTimestamp)
	assert.DirExists(t, bound.path)
	shared.release(t, bound)
}

func TestSettledObjectsCauseNoWrites(t *testing.T) {
	h, namespace := newHost(t), shared.Namespace(t, "test")
	h.bind(t, newClaim(namespace, "local", serve(t, newProvisioner(v1alpha1.TypeLocal, h))))
	if realNode != nil {
		caches := withCacheClass(t, h)
		caches.commit(t, "file", "content")
		caches.checkout(t)
	}
	shared.RequireSettled(t, 3*time.Second, func() {
		shared.manager.Restart(t)
		h.agent.Restart(t)
	})
}

package storage

import (
	"fmt"
	"os"
	"path/filepath"
	"strconv"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	batchv1 "k8s.io/api/batch/v1"
	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/watch"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"flotilla.dev/pkg/conditions"
	"flotilla.dev/storage-operator/api/v1alpha1"
	"flotilla.dev/storage-operator/roottest"
	"flotilla.dev/test/harness"
	"flotilla.dev/test/node"
)

func waitGeneration(t *testing.T, namespace string, generation int64) *v1alpha1.Cache {
	t.Helper()
	cache := cacheIn(namespace)
	shared.WaitFor(t, cache, func(c require.TestingT) { require.Equal(c, generation, cache.Status.CacheGeneration) })
	return cache
}

// cacheHost is a host with a cache class and a namespace, for tests that write the volumes themselves.
type cacheHost struct {
	host
	class, namespace string
}

func newCacheHost(t *testing.T) cacheHost {
	t.Helper()
	roottest.Require(t)
	return withCacheClass(t, newHost(t))
}

func withCacheClass(t *testing.T, h host) cacheHost {
	t.Helper()
	return cacheHost{host: h, class: serve(t, newProvisioner(v1alpha1.TypeCache, h)), namespace: shared.Namespace(t, "test")}
}

func (h cacheHost) checkout(t *testing.T) volume {
	t.Helper()
	return h.bind(t, committingClaim(h.namespace, h.class))
}

func (h cacheHost) commit(t *testing.T, name, content string) {
	t.Helper()
	v := h.checkout(t)
	v.write(t, name, content)
	shared.release(t, v)
}

// content returns the files that a new volume starts with.
func (h cacheHost) content(t *testing.T) map[string]string {
	t.Helper()
	v := h.checkout(t)
	defer shared.release(t, v)
	return v.files(t)
}

func TestScenario06_NextJobSeesExactlyThatTree(t *testing.T) {
	t.Parallel()
	namespace := onRealNode(t)
	const list = `find . | sort | xargs stat -c '%N %F %a %u:%g %y'; find . -type f | sort | xargs md5sum; stat -c %h linked link`
	runPod(t, cacheClaim(namespace, "seed"), "mkdir -p old/deep kept; echo 1 > changed; echo 2 > deleted; echo 3 > old/deep/file; echo 4 > kept/file", corev1.PodSucceeded)

	first, second := cacheClaim(namespace, "first"), cacheClaim(namespace, "second")
	firstJob := jobFor(first, `echo more >> changed; rm deleted; rm -r old; mkdir old; echo 5 > old/new
		echo 6 > linked; ln linked link; ln -s /etc/passwd symlink; chown 9000:9001 kept/file; chmod 4750 kept/file; `+list)
	secondJob := jobFor(second, list)
	shared.TimeUntil(t, &batchv1.JobList{}, namespace, func() { shared.Create(t, first, firstJob) }, func(_ watch.EventType, job client.Object) bool {
		return len(job.(*batchv1.Job).Status.Conditions) > 0
	})
	shared.Create(t, second, secondJob)
	waitComplete(t, secondJob)

	shared.waitReclaimed(t, volumeOf(first))
	written := logsOf(t, namespace, "job/first") // So its pod has remained.
	assert.Contains(t, written, "./kept/file regular file 4750 9000:9001")
	assert.NotContains(t, written, "deleted")
	assert.Equal(t, written, logsOf(t, namespace, "job/second"))
	shared.waitReclaimed(t, volumeOf(second))
	cache := waitGeneration(t, namespace, 2)
	shared.WaitFor(t, cache, func(c require.TestingT) { require.EqualValues(c, 3, cache.Status.Used) })

	rechecks := shared.Requests(t, time.Time{}, func(r harness.Request) bool {
		return r.Verb == "list" && r.Resource == "pods" && r.Namespace == namespace
	})
	require.NotEmpty(t, rechecks)
	for _, request := range rechecks {
		assert.Contains(t, request.URI, "status.phase%21%3DSucceeded", "each claim must not cost a list of all earlier Jobs' pods")
	}
}

func TestTheExampleJobBuildsOnItsPredecessor(t *testing.T) {
	t.Parallel()
	namespace := onRealNode(t)
	for _, name := range []string{"build-1", "build-2"} {
		shared.Apply(t, namespace, harness.Example(t, binary, "cache-job.yaml", "busybox:1.37", node.Image, "build-1", name))
		waitComplete(t, &batchv1.Job{ObjectMeta: meta(namespace, name)})
	}
	assert.Regexp(t, `^build-1-\w+\nbuild-2-\w+\n$`, logsOf(t, namespace, "job/build-2"))
}

func TestANewVolumeWaitsForAPendingCommit(t *testing.T) {
	t.Parallel()
	h := newCacheHost(t)
	first := h.checkout(t)
	straggler, err := os.Create(first.path + "/late")
	require.NoError(t, err)
	defer straggler.Close()
	shared.Delete(t, first.claim)
	assert.Contains(t, shared.WaitReason(t, first.record, conditions.Ready, "CommitFailed").Message, "still being written")

	second := committingClaim(h.namespace, h.class)
	second.Annotations[selectedNode] = h.node.Name
	shared.Create(t, second)
	harness.Consistently(t, time.Second, func() { requireAbsent(t, volumeOf(second).record) })
	require.NoError(t, straggler.Close())
	assert.Contains(t, shared.waitBound(t, second).files(t), "late")
}

func TestScenario08_WhatMustNotCommit(t *testing.T) {
	t.Parallel()
	namespace := onRealNode(t)
	const spoil = "cat file; echo spoiled > file"
	runPod(t, cacheClaim(namespace, "seed"), "echo good > file", corev1.PodSucceeded)
	assert.Equal(t, "good\n", runPod(t, cacheClaim(namespace, "failed"), spoil+"; exit 1", corev1.PodFailed))
	assert.Equal(t, "good\n", runPod(t, cacheClaim(namespace, "never", v1alpha1.CommitAnnotation, "Never"), spoil, corev1.PodSucceeded))
	cache := cacheIn(namespace)
	shared.Edit(t, cache, func() { cache.Spec.ReadOnly = true })
	assert.Equal(t, "good\n", runPod(t, cacheClaim(namespace, "read-only"), spoil, corev1.PodSucceeded))

	legacy := newClaim(namespace, "check", "cache", v1alpha1.LegacyCacheNameAnnotation, "app")
	assert.Equal(t, map[string]string{"file": "good\n"}, shared.bind(t, node.Name, legacy).files(t))
	waitGeneration(t, namespace, 1)
	assert.Empty(t, shared.bind(t, node.Name, cacheClaim(onRealNode(t), "other")).files(t))
}

func TestTheCommitAnnotationCanBeChanged(t *testing.T) {
	t.Parallel()
	h := newCacheHost(t)
	v := h.checkout(t)
	v.write(t, "file", "regretted")
	shared.Edit(t, v.claim, func() { v.claim.Annotations[v1alpha1.CommitAnnotation] = "Never" })
	shared.WaitFor(t, v.record, func(c require.TestingT) { require.Equal(c, v1alpha1.CommitNever, v.record.Spec.Commit) })
	shared.release(t, v)
	assert.Empty(t, h.content(t))
}

func TestScenario09_ConcurrentVolumes(t *testing.T) {
	t.Parallel()
	h := newCacheHost(t)
	h.commit(t, "base", "0")
	early, late := h.checkout(t), h.checkout(t)
	early.write(t, "early", "1")
	require.NoError(t, os.Remove(early.path+"/base"))
	late.write(t, "late", "2")
	assert.Equal(t, map[string]string{"early": "1"}, early.files(t))

	shared.release(t, early)
	assert.Equal(t, map[string]string{"base": "0", "late": "2"}, late.files(t))
	want := late.describe(t)
	shared.release(t, late)
	assert.Equal(t, want, h.checkout(t).describe(t))
	waitGeneration(t, h.namespace, 3)
}

func TestScenario10_HundredCommitsAndAReset(t *testing.T) {
	t.Parallel()
	h, want := newCacheHost(t), map[string]string{}
	cache := cacheIn(h.namespace)
	cache.Spec.MaxLayers = 5
	shared.Create(t, cache)
	layers := func(c require.TestingT) []string { return entries(c, h.root, "caches", string(cache.UID), "layers") }
	for i := range 100 {
		v := h.checkout(t)
		require.Equal(t, want, v.files(t))
		for _, name := range []string{"latest", fmt.Sprint("file-", i)} {
			want[name] = strconv.Itoa(i)
			v.write(t, name, want[name])
		}
		if stale := fmt.Sprint("file-", i-7); i >= 7 && i%3 == 0 {
			delete(want, stale)
			require.NoError(t, os.Remove(filepath.Join(v.path, stale)))
		}
		shared.release(t, v)
		harness.Eventually(t, func(c require.TestingT) { require.Len(c, layers(c), i%5+1) })
	}
	last := h.checkout(t)
	assert.Equal(t, want, last.files(t))
	waitGeneration(t, h.namespace, 100)

	shared.Delete(t, cache)
	shared.WaitReason(t, cache, v1alpha1.StorageReset, "Removed")
	assert.Contains(t, conditions.Get(cache, v1alpha1.PodsCleared).Message, last.claim.Name)
	assert.Equal(t, v1alpha1.PhaseReject, cache.Status.Phase)
	assert.EqualValues(t, 100, cache.Status.LastReset.CacheGeneration)
	assert.Equal(t, want, last.files(t))
	assert.Empty(t, h.content(t))

	last.write(t, "too-late", "")
	shared.release(t, last)
	shared.WaitGone(t, cache)
	assert.Empty(t, entries(t, h.root, "caches"))
	assert.Empty(t, entries(t, h.root, "volumes"))
	assert.Empty(t, h.content(t))
}

func TestScenario12_DirectoryVolumeHostsAnOverlay(t *testing.T) {
	t.Parallel()
	namespace := onRealNode(t)
	shared.Apply(t, namespace, harness.Example(t, binary, "docker-cache.yaml"))
	run := func(name, script string) string {
		return runPod(t, newClaim(namespace, name, "cache", v1alpha1.CacheNameAnnotation, "docker"), script, corev1.PodSucceeded, func(pod *corev1.Pod) {
			pod.Spec.Containers[0].SecurityContext = &corev1.SecurityContext{Privileged: new(true)}
		})
	}
	const mount = "mount -t overlay overlay -o lowerdir=lower,upperdir=upper,workdir=work,index=off merged; cd merged; "
	run("first", "mkdir -p lower/replaced upper work merged; touch lower/kept lower/deleted lower/replaced/old; "+
		mount+"rm -r deleted replaced; mkdir replaced; touch replaced/new")
	assert.Equal(t, []string{"./kept", "./replaced/new"}, strings.Fields(run("second", mount+"find . -type f | sort")))
}

func TestAnUnusedCopyExpires(t *testing.T) {
	t.Parallel()
	h := newCacheHost(t)
	h.commit(t, "file", "old")
	cache := waitGeneration(t, h.namespace, 1)
	require.Len(t, cache.Status.Nodes, 1)
	shared.Edit(t, cache, func() { cache.Spec.UnusedTTL.Duration = 2 * time.Second })
	harness.Eventually(t, func(c require.TestingT) {
		latest := cacheIn(h.namespace)
		require.NoError(c, shared.Client.Get(t.Context(), client.ObjectKeyFromObject(latest), latest))
		require.Empty(c, latest.Status.Nodes)
	})
	assert.Empty(t, entries(t, h.root, "caches"))
	assert.Empty(t, h.content(t))
}

func TestAFullDiskFailsOnlyTheCommit(t *testing.T) {
	t.Parallel()
	roottest.Require(t)
	h := withCacheClass(t, newHostAt(t, roottest.Tmpfs(t, "16m")))
	h.commit(t, "file", "good")
	v := h.checkout(t)
	v.write(t, "file", "lost")
	roottest.FillDisk(t, v.path+"/filler")
	shared.release(t, v)

	waitEvent(t, v.claim, "CommitFailed", "no space left on device")
	failure := waitGeneration(t, h.namespace, 1).Status.Node(h.node.Name).LastError
	require.NotNil(t, failure)
	assert.Equal(t, v.pv.Name, failure.VolumeName)
	assert.Contains(t, failure.Error, "no space left on device")
	harness.Eventually(t, func(c require.TestingT) {
		require.NoError(c, os.WriteFile(h.root+"/room", make([]byte, 15<<20), 0o644))
	})
	assert.Equal(t, map[string]string{"file": "good"}, h.content(t))
}

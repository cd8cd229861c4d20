package storage

import (
	"fmt"
	"os"
	"path/filepath"
	"syscall"
	"time"

	"github.com/stretchr/testify/require"
	"golang.org/x/sync/errgroup"
	corev1 "k8s.io/api/core/v1"
	storagev1 "k8s.io/api/storage/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/util/sets"
	"k8s.io/apimachinery/pkg/watch"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"flotilla.dev/storage-operator/api/v1alpha1"
	"flotilla.dev/test/harness"
	"flotilla.dev/test/scale"
)

const (
	samples   = 20
	burstSize = 100
	// binderRest lets the controller manager's rate limit recover, so that a claim is measured alone.
	binderRest = 400 * time.Millisecond
)

// Bench measures claims through the real binder and a real agent, and the store through the layerfs command.
func Bench(t harness.T) []harness.Figure {
	require.Zero(t, os.Geteuid(), "storage-operator's benchmark mounts file systems, and so needs root")
	var figures []harness.Figure
	// A scope of its own ends the cluster before the store is timed.
	require.True(t, harness.Run(t.Context(), func(t harness.T) { figures = benchClaims(t) }))
	for _, shape := range []treeShape{gibibyteTree, manyFilesTree} {
		require.True(t, harness.Run(t.Context(), func(t harness.T) { figures = append(figures, benchStore(t, shape)...) }))
	}
	return figures
}

func milliseconds(measure string, took time.Duration, atMost *float64) harness.Figure {
	return harness.Figure{Measure: measure, Value: took.Seconds() * 1000, Unit: "ms", AtMost: atMost}
}

type claimBench struct {
	site
	host      simulatedHost
	namespace string
	made      int
}

func newClaimBench(t harness.T) *claimBench {
	b := &claimBench{site: newSite(t, startBinderCluster(t))}
	b.host, b.namespace = b.startSimulatedHost(t, "bench"), b.Namespace(t, "bench")
	return b
}

// Workload submits Local claims back to back.
var Workload = scale.Workload{Objects: "claims", Usual: burstSize, Start: func(t harness.T, _ int) scale.Fleet {
	b := newClaimBench(t)
	return scale.Fleet{
		Cluster: b.Cluster, Manager: b.manager, Agent: b.host.agent,
		Add: func(count int) time.Duration { return b.timeBurst(t, "local", count, 1, nil) },
		Clear: func() {
			b.TimeUntilAll(t, &corev1.PersistentVolumeList{}, "", b.made, func() {
				b.DeleteAll(t, &corev1.PersistentVolumeClaimList{}, b.namespace)
			}, harness.IsGone)
		},
	}
}}

func benchClaims(t harness.T) []harness.Figure {
	b := newClaimBench(t)
	seed := b.bind(t, b.host.node, b.claim("cache"))
	gibibyteTree.write(t, b.host.path(seed.path))
	b.release(t, seed)

	local := milliseconds("Node selection to Bound, Local, p95", b.timeBinding(t, "local"), new(500.0))
	local.Predecessor = harness.Measured("3.1 s")
	figures := []harness.Figure{
		local,
		milliseconds("Node selection to Bound, warm 1 GiB Overlay cache, p95", b.timeBinding(t, "cache"), new(500.0)),
		milliseconds("Claim deletion to commit of a 1 MiB change, median", b.timeCommit(t), new(1000.0)),
		{Measure: "100 Local claims, submitted back to back, all Bound", Value: b.timeBurst(t, "local", burstSize, 1, nil).Seconds(), Unit: "s", AtMost: new(16.0), Predecessor: harness.Measured("180 s, or 58 s with its rate limit raised")},
		{Measure: "100 cache claims, submitted back to back, all Bound", Value: b.timeBurst(t, "cache", burstSize, 1, nil).Seconds(), Unit: "s", AtMost: new(16.0)},
		{Measure: "100 Local claims over 100 connections, all Bound", Value: b.timeBurst(t, "local", burstSize, burstSize, nil).Seconds(), Unit: "s"},
		{Measure: "(the same, if the client makes the PersistentVolumes)", Value: b.timeBinderAlone(t).Seconds(), Unit: "s"},
	}
	started := b.Requests(t, time.Time{}, func(r harness.Request) bool { return r.Verb == "create" && r.Resource == "pods" })

	time.Sleep(2 * time.Second)
	settled := time.Now()
	b.manager.Stop() // It hands its lease back.
	b.manager.Restart(t)
	b.host.agent.Restart(t)
	time.Sleep(5 * time.Second)
	return append(figures,
		harness.Figure{Measure: "Pods started per built-in volume", Value: float64(len(started)) / float64(b.made), AtMost: new(0.0), Predecessor: harness.Measured("2")},
		harness.Figure{Measure: "API writes when settled, across a restart", Value: float64(len(b.Requests(t, settled, harness.Request.IsWrite))), AtMost: new(0.0)},
	)
}

func (b *claimBench) claim(class string) *corev1.PersistentVolumeClaim {
	b.made++
	return newClaim(b.namespace, fmt.Sprint("claim-", b.made), class, v1alpha1.CacheNameAnnotation, "app", v1alpha1.CommitAnnotation, "Always")
}

func (b *claimBench) selectNode(claim *corev1.PersistentVolumeClaim) {
	metav1.SetMetaDataAnnotation(&claim.ObjectMeta, selectedNode, b.host.node)
}

func (b *claimBench) timeUntilBound(t harness.T, claims []*corev1.PersistentVolumeClaim, act func()) time.Duration {
	pending := sets.New[string]()
	for _, claim := range claims {
		pending.Insert(claim.Name)
	}
	return b.TimeUntil(t, &corev1.PersistentVolumeClaimList{}, b.namespace, act, func(_ watch.EventType, claim client.Object) bool {
		if claim.(*corev1.PersistentVolumeClaim).Status.Phase == corev1.ClaimBound {
			pending.Delete(claim.GetName())
		}
		return pending.Len() == 0
	})
}

func (b *claimBench) timeBinding(t harness.T, class string) time.Duration {
	var times []time.Duration
	for range samples {
		claim := b.claim(class)
		b.Create(t, claim)
		time.Sleep(binderRest)
		times = append(times, b.timeUntilBound(t, []*corev1.PersistentVolumeClaim{claim}, func() {
			b.Edit(t, claim, func() { b.selectNode(claim) })
		}))
	}
	return harness.Percentile(times, 95)
}

// timeBurst submits the claims over some connections; over one, that is what kubectl apply does.
func (b *claimBench) timeBurst(t harness.T, class string, count, connections int, then func(*corev1.PersistentVolumeClaim) error) time.Duration {
	claims := make([]*corev1.PersistentVolumeClaim, count)
	for i := range claims {
		claims[i] = b.claim(class)
		b.selectNode(claims[i])
	}
	time.Sleep(5 * binderRest)
	return b.timeUntilBound(t, claims, func() {
		var group errgroup.Group
		group.SetLimit(connections)
		for _, claim := range claims {
			group.Go(func() error {
				if err := b.Client.Create(t.Context(), claim); err != nil || then == nil {
					return err
				}
				return then(claim)
			})
		}
		require.NoError(t, group.Wait())
	})
}

// timeBinderAlone gives the floor for any provisioner: each PersistentVolume
// is created the moment that its claim has been.
func (b *claimBench) timeBinderAlone(t harness.T) time.Duration {
	class := &storagev1.StorageClass{ObjectMeta: meta("", "floor"), Provisioner: "example.com/floor", VolumeBindingMode: new(storagev1.VolumeBindingWaitForFirstConsumer)}
	b.Create(t, class)
	return b.timeBurst(t, class.Name, burstSize, burstSize, func(claim *corev1.PersistentVolumeClaim) error {
		pv := volumeOf(claim).pv
		pv.Spec = corev1.PersistentVolumeSpec{
			StorageClassName: class.Name, AccessModes: claim.Spec.AccessModes, Capacity: claim.Spec.Resources.Requests,
			ClaimRef:               &corev1.ObjectReference{Namespace: claim.Namespace, Name: claim.Name, UID: claim.UID},
			PersistentVolumeSource: corev1.PersistentVolumeSource{HostPath: &corev1.HostPathVolumeSource{Path: "/unused"}},
		}
		return b.Client.Create(t.Context(), pv)
	})
}

func (b *claimBench) timeCommit(t harness.T) time.Duration {
	var times []time.Duration
	for range 5 {
		v, cache := b.bind(t, b.host.node, b.claim("cache")), &v1alpha1.Cache{ObjectMeta: meta(b.namespace, "app")}
		b.Refresh(t, cache)
		time.Sleep(binderRest)
		syscall.Sync()
		writeChange(t, b.host.path(v.path))
		times = append(times, b.TimeUntil(t, &v1alpha1.CacheList{}, b.namespace, func() { b.Delete(t, v.claim) }, func(_ watch.EventType, latest client.Object) bool {
			return latest.(*v1alpha1.Cache).Status.CacheGeneration > cache.Status.CacheGeneration
		}))
		b.waitReclaimed(t, v)
	}
	return harness.Percentile(times, 50)
}

func writeChange(t harness.T, dir string) {
	require.NoError(t, os.WriteFile(filepath.Join(dir, "change"), content(uint64(time.Now().UnixNano()), 1<<20), 0o644))
}

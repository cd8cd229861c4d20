package storage

import (
	"os"
	"path/filepath"

	"github.com/stretchr/testify/require"
	corev1 "k8s.io/api/core/v1"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"flotilla.dev/storage-operator/api/v1alpha1"
	"flotilla.dev/test/harness"
)

// Demo binds and deletes a local volume. As root, it also passes a file from one cache volume to the next.
func Demo(t harness.T, stage harness.Stage) {
	d := demo{site: newSite(t, stage.Cluster), stage: stage, namespace: "storage"}
	d.Ensure(t, &corev1.Namespace{ObjectMeta: meta("", d.namespace)})
	d.host = d.startSimulatedHost(t, "storage-node")
	stage.Say("The scheduler, the volume binder and the agent are real. The node is simulated: it has no kubelet,\n" +
		"# so the demo writes each pod's files itself.")
	d.local(t)
	if d.host.mounts == nil {
		stage.Say("Build caches need overlayfs, and so root. Run the demo as root to see one.")
	} else {
		d.cache(t)
	}
	d.applyLocalExample(t)
}

type demo struct {
	site
	stage     harness.Stage
	host      simulatedHost
	namespace string
}

func (d demo) applyLocalExample(t harness.T) volume {
	d.Apply(t, d.namespace, harness.Example(t, binary, "local.yaml",
		"restartPolicy: Never", "restartPolicy: Never\n  tolerations: [{operator: Exists}]"))
	return d.waitBound(t, newClaim(d.namespace, "notes", "local"))
}

func (d demo) local(t harness.T) {
	d.stage.Say("A claim of class local is Bound once its pod has a node, without a helper pod.")
	notes := d.applyLocalExample(t)
	require.NoError(t, os.WriteFile(filepath.Join(notes.path, "greeting"), []byte("hello\n"), 0o644))
	d.stage.Show(t, "get", "pvc", "--namespace", d.namespace)
	d.stage.Show(t, "get", "nodevolumes")

	d.stage.Say("Deleting the claim removes the directory, the PersistentVolume and the NodeVolume.")
	require.NoError(t, d.Client.Delete(t.Context(), &corev1.Pod{ObjectMeta: meta(d.namespace, "notes")}, client.GracePeriodSeconds(0)))
	d.release(t, notes)
	require.NoDirExists(t, filepath.Dir(notes.path))
}

func (d demo) cache(t harness.T) {
	const content = "compiled by build-1"
	d.stage.Say("build-1 writes to a volume of class cache and succeeds, so its claim is deleted and its changes are committed.")
	first, pod := d.startBuild(t, "build-1")
	require.NoError(t, os.WriteFile(d.host.path(filepath.Join(first.path, "app.o")), []byte(content), 0o644))
	d.EditStatus(t, pod, func() { pod.Status.Phase = corev1.PodSucceeded })
	d.waitReclaimed(t, first)

	second, _ := d.startBuild(t, "build-2")
	found, err := os.ReadFile(d.host.path(filepath.Join(second.path, "app.o")))
	require.NoError(t, err)
	require.Equal(t, content, string(found))
	d.stage.Say("build-2 gets a new volume, which starts from that snapshot: its app.o says %q.", found)
	cache := &v1alpha1.Cache{ObjectMeta: meta(d.namespace, "my-app")}
	d.WaitFor(t, cache, func(c require.TestingT) { require.EqualValues(c, 2, cache.Status.Used) })
	d.WaitReady(t, cache)
	d.stage.Show(t, "get", "caches", "--namespace", d.namespace)
}

func (d demo) startBuild(t harness.T, name string) (volume, *corev1.Pod) {
	claim := newClaim(d.namespace, name, "cache", v1alpha1.CacheNameAnnotation, "my-app")
	pod := newPod(claim, name, "busybox:1.37", "true")
	pod.Spec.Tolerations = []corev1.Toleration{{Operator: corev1.TolerationOpExists}}
	d.Create(t, claim, pod)
	return d.waitBound(t, claim), pod
}

package storage

import (
	"os"
	"path/filepath"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	corev1 "k8s.io/api/core/v1"
	storagev1 "k8s.io/api/storage/v1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"flotilla.dev/pkg/conditions"
	"flotilla.dev/storage-operator/api/v1alpha1"
	"flotilla.dev/test/harness"
	"flotilla.dev/test/node"
)

func requireAbsent(t *testing.T, objects ...client.Object) {
	t.Helper()
	for _, object := range objects {
		require.True(t, apierrors.IsNotFound(shared.Client.Get(t.Context(), client.ObjectKeyFromObject(object), object)), "%T exists", object)
	}
}

func TestScenario01_LocalVolume(t *testing.T) {
	t.Parallel()
	namespace := onRealNode(t)
	claim := newClaim(namespace, "notes", "local")
	shared.Create(t, claim)
	shared.WaitEvent(t, claim, "WaitForFirstConsumer")
	harness.Consistently(t, time.Second, func() { requireAbsent(t, volumeOf(claim).record, volumeOf(claim).pv) })

	shared.Apply(t, namespace, harness.Example(t, binary, "local.yaml", "busybox:1.37", node.Image))
	v, pod := shared.waitBound(t, claim), &corev1.Pod{ObjectMeta: meta(namespace, "notes")}
	waitPhase(t, pod, corev1.PodSucceeded)
	assert.Equal(t, map[string]string{"greeting": "hello\n"}, v.files(t))
	assert.Contains(t, v.describe(t)[1], " 9000:")
	assert.Len(t, podsIn(t, namespace), 1)
	assert.Empty(t, helperPodsCreated(t, v))

	asNobody := func(path string) harness.Result {
		return harness.Command{Path: harness.Program(t, "setpriv"), Args: []string{"--reuid=65534", "--regid=65534", "--clear-groups", "ls", path}}.Run(t)
	}
	assert.Contains(t, asNobody(v1alpha1.DefaultRoot).Stdout, "volumes")
	assert.Contains(t, asNobody(v.path).Stderr, "Permission denied")

	shared.Delete(t, pod)
	shared.release(t, v)
	assert.NoDirExists(t, filepath.Dir(v.path))
}

func TestScenario02_RetainedDataSurvives(t *testing.T) {
	t.Parallel()
	h, namespace := newHost(t), shared.Namespace(t, "test")
	p := newProvisioner(v1alpha1.TypeLocal, h)
	class := classFor(p)
	class.ReclaimPolicy = new(corev1.PersistentVolumeReclaimRetain)
	shared.Create(t, p, class)
	v := h.bind(t, newClaim(namespace, "data", class.Name))
	assert.Equal(t, []string{h.node.Name + ".test"}, v.pv.Spec.NodeAffinity.Required.NodeSelectorTerms[0].MatchExpressions[0].Values)
	v.write(t, "precious", "data")
	survives := func() {
		harness.Consistently(t, time.Second, func() { require.FileExists(t, v.path+"/precious") })
	}

	shared.Delete(t, v.claim)
	shared.WaitFor(t, v.pv, func(c require.TestingT) { require.Equal(c, corev1.VolumeReleased, v.pv.Status.Phase) })
	survives()
	shared.Delete(t, v.pv)
	shared.WaitGone(t, v.pv)
	survives()
	shared.Delete(t, v.record)
	survives()

	h.agent.Restart(t)
	waitEvent(t, h.node, "UnknownDirectory", filepath.Dir(v.path))
	survives()
}

func TestTheCurrentReclaimPolicyDecides(t *testing.T) {
	t.Parallel()
	h := newHost(t)
	v := h.bind(t, newClaim(shared.Namespace(t, "test"), "data", serve(t, newProvisioner(v1alpha1.TypeLocal, h))))
	shared.Edit(t, v.pv, func() { v.pv.Spec.PersistentVolumeReclaimPolicy = corev1.PersistentVolumeReclaimRetain })
	shared.Delete(t, v.claim)
	shared.WaitFor(t, v.pv, func(c require.TestingT) { require.Equal(c, corev1.VolumeReleased, v.pv.Status.Phase) })
	harness.Consistently(t, time.Second, func() { require.DirExists(t, v.path) })

	shared.Edit(t, v.pv, func() { v.pv.Spec.PersistentVolumeReclaimPolicy = corev1.PersistentVolumeReclaimDelete })
	shared.waitReclaimed(t, v)
	assert.Empty(t, entries(t, h.root, "volumes"))
}

func TestRetainedDataCanBeDiscardedByHand(t *testing.T) {
	t.Parallel()
	h := newHost(t)
	v := h.bind(t, newClaim(shared.Namespace(t, "test"), "data", serve(t, newProvisioner(v1alpha1.TypeLocal, h))))
	shared.Edit(t, v.pv, func() { v.pv.Spec.PersistentVolumeReclaimPolicy = corev1.PersistentVolumeReclaimRetain })
	shared.Delete(t, v.pv, v.claim)
	shared.WaitGone(t, v.pv)
	require.DirExists(t, v.path)
	shared.Kubectl(t, "patch", "nodevolume", v.record.Name, "--type", "merge", "-p", `{"spec":{"action":"Discard"}}`)
	shared.waitReclaimed(t, v)
	assert.Empty(t, entries(t, h.root, "volumes"))
}

func TestScenario03_UnsupportedClaims(t *testing.T) {
	t.Parallel()
	namespace := shared.Namespace(t, "test")
	target := shared.addSimulatedNode(t, namespace)
	shared.Create(t, &storagev1.StorageClass{ObjectMeta: meta("", namespace), Provisioner: "storage.flotilla.dev/local"})
	type claim = corev1.PersistentVolumeClaim
	for name, test := range map[string]struct {
		change  func(*claim)
		message string
	}{
		"source": {func(c *claim) {
			c.Spec.DataSource = &corev1.TypedLocalObjectReference{Kind: "PersistentVolumeClaim", Name: "other"}
		}, "data source"},
		"selector":  {func(c *claim) { c.Spec.Selector = &metav1.LabelSelector{MatchLabels: map[string]string{"a": "b"}} }, "selector"},
		"block":     {func(c *claim) { c.Spec.VolumeMode = new(corev1.PersistentVolumeBlock) }, "volumeMode Block"},
		"many":      {func(c *claim) { c.Spec.AccessModes[0] = corev1.ReadWriteMany }, "access mode ReadWriteMany"},
		"escape":    {func(c *claim) { c.Annotations[v1alpha1.CacheNameAnnotation] = "../x" }, `"../x" must be a DNS subdomain`},
		"unnamed":   {func(c *claim) { delete(c.Annotations, v1alpha1.CacheNameAnnotation) }, "needs the annotation"},
		"immediate": {func(c *claim) { c.Annotations, c.Spec.StorageClassName = nil, &namespace }, "WaitForFirstConsumer"},
	} {
		t.Run(name, func(t *testing.T) {
			c := cacheClaim(namespace, name, selectedNode, target.Name)
			test.change(c)
			shared.Create(t, c)
			waitEvent(t, c, "ProvisioningFailed", test.message)
			requireAbsent(t, volumeOf(c).pv, volumeOf(c).record, cacheIn(namespace))
		})
	}
}

func TestAnUnusableNodeIsDeselected(t *testing.T) {
	t.Parallel()
	namespace := shared.Namespace(t, "test")
	silent, other := shared.addSimulatedNode(t, namespace+"-silent"), shared.addSimulatedNode(t, namespace+"-other")
	class := serve(t, newProvisioner(v1alpha1.TypeLocal, host{node: silent, root: "/nowhere"}))
	rootless, orphan := newClaim(namespace, "rootless", class, selectedNode, other.Name), newClaim(namespace, "orphan", class, selectedNode, silent.Name)
	shared.Create(t, rootless, orphan)
	waitEvent(t, rootless, "ProvisioningFailed", "matches no entry")
	waitEvent(t, orphan, "ProvisioningFailed", "is the storage-operator agent running")
	shared.Delete(t, silent)
	for _, claim := range []*corev1.PersistentVolumeClaim{rootless, orphan} {
		harness.Eventually(t, func(c require.TestingT) {
			latest := &corev1.PersistentVolumeClaim{}
			require.NoError(c, shared.Client.Get(t.Context(), client.ObjectKeyFromObject(claim), latest))
			require.NotContains(c, latest.Annotations, selectedNode)
		})
		requireAbsent(t, volumeOf(claim).record)
	}
}

func TestTheAgentStaysBelowItsRoots(t *testing.T) {
	t.Parallel()
	h, outside := newHost(t), harness.TempDir(t)
	require.NoError(t, os.Symlink(outside, h.root+"/link"))
	p := newProvisioner(v1alpha1.TypeLocal, host{node: h.node, root: outside})
	claim := newClaim(shared.Namespace(t, "test"), "data", serve(t, p), selectedNode, h.node.Name)
	shared.Create(t, claim)
	waitEvent(t, claim, "ProvisioningFailed", "outside the agent's roots")
	shared.Edit(t, p, func() { p.Spec.Nodes[0].Path = h.root + "/link/deeper" })
	waitEvent(t, claim, "ProvisioningFailed", "escapes")
	assert.Empty(t, entries(t, outside))

	shared.Edit(t, p, func() { p.Spec.Nodes[0].Path = h.root + "/below" })
	v := shared.waitBound(t, claim)
	assert.Equal(t, filepath.Join(h.root, "below", "volumes", string(claim.UID), "data"), v.path)
	assert.DirExists(t, v.path)
}

func TestAClaimDeletedBeforeItsVolumeExistsIsDiscarded(t *testing.T) {
	t.Parallel()
	h := newHost(t)
	shared.Edit(t, h.node, func() { h.node.Labels = nil }) // Without a hostname, there can be no PersistentVolume.
	claim := newClaim(shared.Namespace(t, "test"), "data", serve(t, newProvisioner(v1alpha1.TypeLocal, h)), selectedNode, h.node.Name)
	shared.Create(t, claim)
	waitEvent(t, claim, "ProvisioningFailed", "needs the label kubernetes.io/hostname")
	require.Len(t, entries(t, h.root, "volumes"), 1)
	shared.release(t, volumeOf(claim))
	assert.Empty(t, entries(t, h.root, "volumes"))
}

func TestMissingDataIsNotReplacedWithAnEmptyDirectory(t *testing.T) {
	t.Parallel()
	h := newHost(t)
	v := h.bind(t, newClaim(shared.Namespace(t, "test"), "data", serve(t, newProvisioner(v1alpha1.TypeLocal, h))))
	shared.WaitFor(t, v.record, func(c require.TestingT) { require.True(c, v.record.IsPublished()) })
	require.NoError(t, os.RemoveAll(filepath.Dir(v.path)))
	h.agent.Restart(t)
	assert.Contains(t, shared.WaitReason(t, v.record, conditions.Ready, "ProvideFailed").Message, "data is missing")
	assert.NoDirExists(t, v.path)
	shared.release(t, v)
}

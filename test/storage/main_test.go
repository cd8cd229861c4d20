package storage

import (
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/require"
	batchv1 "k8s.io/api/batch/v1"
	corev1 "k8s.io/api/core/v1"
	storagev1 "k8s.io/api/storage/v1"
	"k8s.io/apimachinery/pkg/util/rand"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"flotilla.dev/storage-operator/api/v1alpha1"
	"flotilla.dev/storage-operator/roottest"
	"flotilla.dev/test/harness"
	"flotilla.dev/test/node"
)

const nodeLostAfter = 3 * time.Second

// The tests share one cluster and one manager. As root, the cluster has a real
// node, whose agent serves the built-in provisioners from the default root.
// Tests that stop either process do not call t.Parallel, and so run alone.
var (
	shared    site
	realNode  *node.Node
	realAgent *harness.Operator
)

// exactTimes makes roottest.Describe include every file's time.
var exactTimes = time.Now().AddDate(1, 0, 0)

func TestMain(m *testing.M) {
	if os.Geteuid() == 0 {
		node.Isolate()
	}
	harness.Main(m, func(t harness.T) {
		lostAfter := "--node-lost-after=" + nodeLostAfter.String()
		if os.Geteuid() == 0 {
			realNode = node.Start(t, AddToScheme)
			shared = newSite(t, realNode.Cluster, lostAfter)
			// Open to all, so that only the agent's own directories keep other users out.
			require.NoError(t, os.MkdirAll(v1alpha1.DefaultRoot, 0o755))
			realAgent = shared.startAgent(t, node.Name, v1alpha1.DefaultRoot)
			// As in a pod with Bidirectional propagation, its mounts reach the kubelet from another namespace.
			inPod := &realAgent.Command
			inPod.Path, inPod.Args = "unshare", append([]string{"--mount", "--propagation", "unchanged", inPod.Path}, inPod.Args...)
			realAgent.Restart(t)
		} else {
			shared = newSite(t, startBinderCluster(t), lostAfter)
		}
		// The test's context has ended by then, which reading the audit log does not need.
		t.Cleanup(func() {
			shared.RequireNothingForbidden(t, binary+"-manager")
			shared.RequireNothingForbidden(t, binary+"-agent")
		})
	})
}

// onRealNode returns a namespace for a test that runs pods.
func onRealNode(t *testing.T) string {
	t.Helper()
	roottest.Require(t)
	return realNode.Namespace(t, "test")
}

// host is a simulated node with a real agent and a root of its own.
type host struct {
	node  *corev1.Node
	root  string
	agent *harness.Operator
}

func newHost(t *testing.T, env ...string) host {
	t.Helper()
	return newHostAt(t, newRoot(t), env...)
}

func newHostAt(t *testing.T, root string, env ...string) host {
	t.Helper()
	h := host{node: shared.addSimulatedNode(t, "host-"+rand.String(8)), root: root}
	h.agent = shared.startAgent(t, h.node.Name, root, env...)
	return h
}

// newRoot returns a directory in which mounts may be left, because as root it ends with the node.
func newRoot(t *testing.T) string {
	t.Helper()
	if realNode == nil {
		return harness.TempDir(t)
	}
	root, err := os.MkdirTemp("/var/lib", "root-")
	require.NoError(t, err)
	return root
}

func (h host) bind(t *testing.T, claim *corev1.PersistentVolumeClaim) volume {
	t.Helper()
	return shared.bind(t, h.node.Name, claim)
}

// newProvisioner returns a provisioner for hosts, with a name of its own.
func newProvisioner(kind v1alpha1.ProvisionerType, hosts ...host) *v1alpha1.StorageProvisioner {
	p := provisionerNamed("test-" + rand.String(8))
	p.Spec = v1alpha1.StorageProvisionerSpec{Name: "example.com/" + p.Name, Type: kind}
	for _, h := range hosts {
		p.Spec.Nodes = append(p.Spec.Nodes, v1alpha1.NodeRoot{Name: h.node.Name, Path: h.root})
	}
	return p
}

func classFor(p *v1alpha1.StorageProvisioner) *storagev1.StorageClass {
	return &storagev1.StorageClass{ObjectMeta: meta("", p.Name), Provisioner: p.Spec.Name, VolumeBindingMode: new(storagev1.VolumeBindingWaitForFirstConsumer)}
}

// serve creates a provisioner and a class for it, and returns the class's name.
func serve(t *testing.T, p *v1alpha1.StorageProvisioner) string {
	t.Helper()
	shared.Create(t, p, classFor(p))
	shared.WaitReady(t, p)
	return p.Name
}

func cacheClaim(namespace, name string, annotations ...string) *corev1.PersistentVolumeClaim {
	return newClaim(namespace, name, "cache", append(annotations, v1alpha1.CacheNameAnnotation, "app")...)
}

// committingClaim commits when it is deleted, without needing a pod.
func committingClaim(namespace, class string) *corev1.PersistentVolumeClaim {
	return newClaim(namespace, "claim-"+rand.String(8), class, v1alpha1.CacheNameAnnotation, "app", v1alpha1.CommitAnnotation, "Always")
}

func cacheIn(namespace string) *v1alpha1.Cache {
	return &v1alpha1.Cache{ObjectMeta: meta(namespace, "app")}
}

func podFor(claim *corev1.PersistentVolumeClaim, script string) *corev1.Pod {
	return newPod(claim, claim.Name+"-"+rand.String(5), node.Image, script)
}

func jobFor(claim *corev1.PersistentVolumeClaim, script string) *batchv1.Job {
	return &batchv1.Job{ObjectMeta: meta(claim.Namespace, claim.Name), Spec: batchv1.JobSpec{
		BackoffLimit: new(int32(0)),
		Template:     corev1.PodTemplateSpec{Spec: podFor(claim, script).Spec},
	}}
}

func waitPhase(t *testing.T, pod *corev1.Pod, phase corev1.PodPhase) {
	t.Helper()
	shared.WaitFor(t, pod, func(c require.TestingT) {
		require.Contains(c, []corev1.PodPhase{phase, corev1.PodSucceeded, corev1.PodFailed}, pod.Status.Phase, "%+v", pod.Status)
	})
	if pod.Status.Phase != phase {
		require.Equal(t, phase, pod.Status.Phase, logsOf(t, pod.Namespace, pod.Name))
	}
}

func waitComplete(t *testing.T, job *batchv1.Job) {
	t.Helper()
	shared.WaitFor(t, job, func(c require.TestingT) { require.NotNil(c, job.Status.CompletionTime, "%+v", job.Status) })
}

func logsOf(t *testing.T, namespace, name string) string {
	t.Helper()
	return shared.Kubectl(t, "logs", "--namespace", namespace, name)
}

// runPod runs a script on a new claim, and returns what it printed once the claim is reclaimed.
func runPod(t *testing.T, claim *corev1.PersistentVolumeClaim, script string, phase corev1.PodPhase, changes ...func(*corev1.Pod)) string {
	t.Helper()
	pod := podFor(claim, script)
	for _, change := range changes {
		change(pod)
	}
	shared.Create(t, claim, pod)
	waitPhase(t, pod, phase)
	shared.waitReclaimed(t, volumeOf(claim))
	return logsOf(t, pod.Namespace, pod.Name)
}

func podsIn(t *testing.T, namespace string) []corev1.Pod {
	t.Helper()
	var pods corev1.PodList
	require.NoError(t, shared.Client.List(t.Context(), &pods, client.InNamespace(namespace)))
	return pods.Items
}

// waitEvent waits for an event of a reason whose message contains text.
func waitEvent(t *testing.T, object client.Object, reason, text string) {
	t.Helper()
	harness.Eventually(t, func(c require.TestingT) {
		var events corev1.EventList
		require.NoError(c, shared.Client.List(t.Context(), &events, client.MatchingFields{"involvedObject.name": object.GetName(), "reason": reason}))
		var messages []string
		for _, event := range events.Items {
			if object.GetNamespace() == event.InvolvedObject.Namespace {
				messages = append(messages, event.Message)
			}
		}
		require.Contains(c, strings.Join(messages, "\n"), text)
	})
}

func (v volume) write(t *testing.T, name, content string) {
	t.Helper()
	require.NoError(t, os.WriteFile(filepath.Join(v.path, name), []byte(content), 0o644))
}

// files returns the content of the files at the top of the volume.
func (v volume) files(t *testing.T) map[string]string {
	t.Helper()
	entries, err := os.ReadDir(v.path)
	require.NoError(t, err)
	files := map[string]string{}
	for _, entry := range entries {
		content, err := os.ReadFile(filepath.Join(v.path, entry.Name()))
		require.NoError(t, err)
		files[entry.Name()] = string(content)
	}
	return files
}

func (v volume) describe(t *testing.T) []string {
	t.Helper()
	return roottest.Describe(t, v.path, exactTimes)
}

// entries lists a directory below a root.
func entries(t require.TestingT, elements ...string) []string {
	found, err := filepath.Glob(filepath.Join(append(elements, "*")...))
	require.NoError(t, err)
	return found
}

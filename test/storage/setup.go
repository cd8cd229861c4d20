// Package storage holds storage-operator's demo, benchmark and integration tests.
package storage

import (
	"os"
	"path/filepath"
	"strconv"

	"github.com/stretchr/testify/require"
	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/api/resource"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"flotilla.dev/storage-operator/api/v1alpha1"
	"flotilla.dev/test/harness"
)

const (
	binary = "storage-operator"
	// simulatedTaint keeps other pods off the nodes that have no kubelet.
	simulatedTaint = "flotilla.dev/simulated"
	// exampleRoot is the directory that the example roots.yaml names.
	exampleRoot = "/mnt/fast"
)

// AddToScheme registers the kinds that the demo uses.
var AddToScheme = v1alpha1.AddToScheme

// site is a cluster with storage-operator's CRDs, classes and manager.
type site struct {
	*harness.Cluster
	manager *harness.Operator
}

func newSite(t harness.T, cluster *harness.Cluster, managerArgs ...string) site {
	t.Helper()
	cluster.Install(t, binary)
	cluster.Apply(t, "", harness.Example(t, binary, "classes.yaml"))
	return site{Cluster: cluster, manager: cluster.StartManager(t, binary, managerArgs...)}
}

// binderControllers are those of the controller manager that bind and release volumes.
var binderControllers = []string{"persistentvolume-binder-controller", "persistentvolume-protection-controller", "persistentvolumeclaim-protection-controller"}

// startBinderCluster starts a control plane with all that binds and releases volumes.
func startBinderCluster(t harness.T) *harness.Cluster {
	t.Helper()
	cluster := harness.StartCluster(t, AddToScheme)
	cluster.StartControllerManager(t, binderControllers...)
	cluster.StartScheduler(t)
	return cluster
}

func (s site) startAgent(t harness.T, node, root string, env ...string) *harness.Operator {
	t.Helper()
	return s.StartOperator(t, harness.OperatorCommand{Binary: binary, Subcommand: "agent", Args: []string{"--node-name", node, "--root", root}, Env: env})
}

// addSimulatedNode creates a Node that no kubelet stands behind. Its hostname
// label differs from its name, as it does in many clusters.
func (s site) addSimulatedNode(t harness.T, name string) *corev1.Node {
	t.Helper()
	node := &corev1.Node{ObjectMeta: metav1.ObjectMeta{Name: name, Labels: map[string]string{corev1.LabelHostname: name + ".test"}}}
	node.Spec.Taints = []corev1.Taint{{Key: simulatedTaint, Effect: corev1.TaintEffectNoSchedule}}
	node.Status.Allocatable = corev1.ResourceList{corev1.ResourcePods: resource.MustParse("250")}
	s.Create(t, node)
	return node
}

// simulatedHost is a simulated node that serves the built-in classes from a temporary directory.
type simulatedHost struct {
	node, root string
	// mounts is nil without root.
	mounts *mountNamespace
	agent  *harness.Operator
}

func (s site) startSimulatedHost(t harness.T, name string) simulatedHost {
	t.Helper()
	host := s.startHost(t, name)
	s.Apply(t, "", harness.Example(t, binary, "roots.yaml", exampleRoot, host.root))
	s.WaitReady(t, provisionerNamed("local"), provisionerNamed("cache"))
	return host
}

// startHost is startSimulatedHost without a provisioner for the host's root.
func (s site) startHost(t harness.T, name string, env ...string) simulatedHost {
	t.Helper()
	host := simulatedHost{node: s.addSimulatedNode(t, name).Name, root: harness.TempDir(t)}
	if os.Geteuid() == 0 {
		host.mounts = newMountNamespace(t)
	}
	host.agent = s.startAgent(t, host.node, host.root, env...)
	if host.mounts != nil {
		host.agent.Command = host.mounts.enter(host.agent.Command)
		host.agent.Restart(t)
	}
	return host
}

// path returns the way to one of the host's files from this process.
func (h simulatedHost) path(path string) string {
	if h.mounts == nil {
		return path
	}
	return h.mounts.path(path)
}

// mountNamespace holds mounts that end with it, however this process ends.
type mountNamespace struct{ pid string }

func newMountNamespace(t harness.T) *mountNamespace {
	t.Helper()
	holder := harness.Command{Path: "unshare", Args: []string{"--mount", "--propagation", "private", "sleep", "infinity"}}.Start(t)
	n := &mountNamespace{pid: strconv.Itoa(holder.PID())}
	harness.Eventually(t, func(c require.TestingT) {
		program, err := os.ReadFile(filepath.Join("/proc", n.pid, "comm"))
		require.NoError(c, err)
		require.Equal(c, "sleep\n", string(program))
	})
	return n
}

func (n *mountNamespace) enter(command harness.Command) harness.Command {
	command.Path, command.Args = "nsenter", append([]string{"--mount", "--target", n.pid, command.Path}, command.Args...)
	return command
}

func (n *mountNamespace) path(path string) string { return filepath.Join("/proc", n.pid, "root", path) }

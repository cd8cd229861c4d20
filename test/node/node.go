package node

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"

	"github.com/stretchr/testify/require"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime"

	"flotilla.dev/test/harness"
)

const (
	// Name is the Node's name and the machine's.
	Name = "node-1"
	// IP is the node's address, at which pods reach what the program listens on.
	IP = "10.213.0.1"

	podRange     = "10.244.0.0/24"
	serviceRange = "10.96.0.0/16"
	stateDir     = "/var/lib/throw-away-node"
)

// Node is a running cluster with all of Kubernetes' controllers, but without cluster DNS.
type Node struct {
	*harness.Cluster
}

// Start starts the cluster, and waits until its node takes pods. It can be
// called once. The client knows the built-in types and those that schemes add.
func Start(t harness.T, schemes ...func(*runtime.Scheme) error) *Node {
	t.Helper()
	prepareMachine(t)
	startContainerd(t)
	n := &Node{Cluster: startControlPlane(t, schemes...)}
	n.ImportImage(t, busyboxArchive(t))
	n.startKubelet(t)

	node := &corev1.Node{ObjectMeta: metav1.ObjectMeta{Name: Name}}
	n.WaitFor(t, node, func(c require.TestingT) { require.Empty(c, node.Spec.Taints, "%+v", node.Status.Conditions) })
	n.WaitFor(t, &corev1.ServiceAccount{ObjectMeta: metav1.ObjectMeta{Namespace: harness.SystemNamespace, Name: "default"}}, func(require.TestingT) {})
	return n
}

// Namespace creates a namespace whose name begins with prefix, and waits until it takes pods.
func (n *Node) Namespace(t harness.T, prefix string) string {
	t.Helper()
	name := n.Cluster.Namespace(t, prefix)
	n.Ensure(t, &corev1.ServiceAccount{ObjectMeta: metav1.ObjectMeta{Namespace: name, Name: "default"}})
	return name
}

func (n *Node) startKubelet(t harness.T) {
	t.Helper()
	// A process may not lower its score, so both keep ours.
	score, err := os.ReadFile("/proc/self/oom_score_adj")
	require.NoError(t, err)
	oomScore := strings.TrimSpace(string(score))
	config := writeState(t, "kubelet.yaml", fmt.Sprintf(`
apiVersion: kubelet.config.k8s.io/v1beta1
kind: KubeletConfiguration
containerRuntimeEndpoint: unix://%s
volumePluginDir: %s
oomScoreAdj: %s
authentication:
  anonymous: {enabled: true}
  webhook: {enabled: false}
authorization: {mode: AlwaysAllow}
resolvConf: ""
maxPods: 250
# Leave the host's cgroups, swap and disk usage out of it.
cgroupDriver: cgroupfs
cgroupsPerQOS: false
enforceNodeAllocatable: []
failSwapOn: false
imageGCHighThresholdPercent: 100
evictionHard: {memory.available: 0%%, nodefs.available: 0%%, nodefs.inodesFree: 0%%, imagefs.available: 0%%}
`, containerdSocket, pluginDir, oomScore))
	start(t, "kubelet", "--kubeconfig", n.Kubeconfig, "--config", config, "--node-ip", IP)
	// The zeros keep kube-proxy away from the host's connection tracking.
	start(t, "kube-proxy", "--kubeconfig", n.Kubeconfig, "--cluster-cidr", podRange, "--oom-score-adj", oomScore,
		"--conntrack-max-per-core", "0", "--conntrack-tcp-timeout-established", "0", "--conntrack-tcp-timeout-close-wait", "0")
}

// pluginDir replaces a default under /usr, which Kubernetes would create on the host.
const pluginDir = stateDir + "/volume-plugins"

func command(t harness.T, program string, args ...string) harness.Command {
	t.Helper()
	path := "PATH=" + os.Getenv("PATH") + ":/usr/sbin:/sbin"
	return harness.Command{Path: harness.Program(t, program), Args: args, Env: []string{path}}
}

// start runs a component until t ends. Its state is thrown away, so it gets no time to shut down.
func start(t harness.T, program string, args ...string) {
	t.Helper()
	t.Cleanup(command(t, program, args...).Start(t).Kill)
}

func writeState(t harness.T, name, content string) string {
	t.Helper()
	path := filepath.Join(stateDir, name)
	require.NoError(t, os.MkdirAll(filepath.Dir(path), 0o700))
	require.NoError(t, os.WriteFile(path, []byte(content), 0o600))
	return path
}

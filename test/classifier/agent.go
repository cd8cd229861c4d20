package classifier

import (
	"os"
	"path/filepath"
	"strings"

	"github.com/stretchr/testify/require"
	appsv1 "k8s.io/api/apps/v1"
	authenticationv1 "k8s.io/api/authentication/v1"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	clientcmdapi "k8s.io/client-go/tools/clientcmd/api"

	"flotilla.dev/classifier-operator/api/v1alpha1"
	"flotilla.dev/test/harness"
)

const agentNamespace = "flotilla-classifier"

// startAgentManager runs the manager in agent mode.
func startAgentManager(t harness.T, management *harness.Cluster) *harness.Operator {
	t.Helper()
	return management.StartManager(t, operatorName, enableAgents(t, management)...)
}

// enableAgents lets the manager issue credentials, and returns its flags for agent mode.
func enableAgents(t harness.T, management *harness.Cluster) []string {
	t.Helper()
	management.Bind(t, operatorName+"-agent-issuer", operatorName+"-manager")
	return []string{"--report-mode", "AgentSendReportsNoGateway", "--control-plane-endpoint", management.Config.Host, "--agent-image", "example.invalid/classifier-operator"}
}

// agentPod stands in for the kubelet and the Deployment controller, which these
// clusters lack. It runs the real binary with the Deployment's arguments, the
// Secret as files, and a token of the pod's service account.
type agentPod struct {
	*harness.Process
	managed    *harness.Cluster
	deployment *appsv1.Deployment
	secret     *corev1.Secret
	// volume is where the Secret is mounted.
	volume string
	// probeURL is the base of its probes, once it has started.
	probeURL string
}

// awaitAgent waits until the operator has installed a report's agent, without starting it.
func awaitAgent(t harness.T, managed *harness.Cluster, report *v1alpha1.ClassifierReport) *agentPod {
	t.Helper()
	pod := &agentPod{managed: managed, volume: harness.TempDir(t)}
	pod.deployment = &appsv1.Deployment{ObjectMeta: metav1.ObjectMeta{Namespace: agentNamespace, Name: report.Name}}
	managed.WaitFor(t, pod.deployment, func(require.TestingT) {})
	pod.secret = &corev1.Secret{ObjectMeta: metav1.ObjectMeta{Namespace: agentNamespace, Name: pod.deployment.Spec.Template.Spec.Volumes[0].Secret.SecretName}}
	pod.mountSecret(t)
	return pod
}

func (p *agentPod) mountSecret(t harness.T) {
	t.Helper()
	p.managed.Refresh(t, p.secret)
	for name, content := range p.secret.Data {
		require.NoError(t, os.WriteFile(filepath.Join(p.volume, name), content, 0o600))
	}
}

func (p *agentPod) start(t harness.T) {
	t.Helper()
	spec := p.deployment.Spec.Template.Spec
	token := &authenticationv1.TokenRequest{}
	account := &corev1.ServiceAccount{ObjectMeta: metav1.ObjectMeta{Namespace: agentNamespace, Name: spec.ServiceAccountName}}
	require.NoError(t, p.managed.Client.SubResource("token").Create(t.Context(), account, token))
	inCluster := editKubeconfig(t, p.managed.AdminKubeconfig(t), func(_ *clientcmdapi.Cluster, user *clientcmdapi.AuthInfo) {
		*user = clientcmdapi.AuthInfo{Token: token.Status.Token}
	})

	var args []string
	for _, arg := range spec.Containers[0].Args {
		args = append(args, strings.ReplaceAll(arg, spec.Containers[0].VolumeMounts[0].MountPath, p.volume))
	}
	probes := harness.Address(t)
	args = append(args, "--target-kubeconfig", harness.WriteFile(t, "kubeconfig", inCluster), "--health-probe-bind-address", probes)
	p.Process = harness.Command{Path: harness.Binary(t, operatorName), Args: args}.Start(t)
	p.probeURL = "http://" + probes
	p.WaitHTTP(t, p.probeURL+spec.Containers[0].ReadinessProbe.HTTPGet.Path)
	p.setAvailable(t, 1)
}

func (p *agentPod) setAvailable(t harness.T, pods int32) {
	t.Helper()
	p.managed.EditStatus(t, p.deployment, func() {
		p.deployment.Status = appsv1.DeploymentStatus{Replicas: 1, ReadyReplicas: pods, AvailableReplicas: pods}
	})
}

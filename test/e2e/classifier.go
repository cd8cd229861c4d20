package e2e

import (
	"github.com/stretchr/testify/require"
	appsv1 "k8s.io/api/apps/v1"
	corev1 "k8s.io/api/core/v1"
	clusterv1 "sigs.k8s.io/cluster-api/api/core/v1beta2"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"flotilla.dev/classifier-operator/api/v1alpha1"
	"flotilla.dev/test/harness"
	"flotilla.dev/test/node"
)

const (
	classifierOperator = "classifier-operator"
	agentNamespace     = "flotilla-classifier"

	// Scripts run in child processes, which the pod's restrictions must allow.
	scriptedClassifier = `
apiVersion: classifier.flotilla.dev/v1alpha1
kind: Classifier
metadata: {name: scripted}
spec:
  classifierLabels: [{key: scripted, value: ran}]
  deployedResourceConstraint:
    resourceSelectors:
    - {group: "", version: v1, kind: Namespace, evaluateCEL: [{name: system, rule: "resource.metadata.name == 'kube-system'"}]}
`
)

// classifyCluster registers the node's own cluster through a Secret.
func classifyCluster(t harness.T, s *site) live {
	s.install(t, classifierOperator, settings{})
	cluster := s.kubeconfigSecret(t, s.Namespace(t, "fleet"), "self", v1alpha1.ClusterLabel, "true")
	team := &corev1.Namespace{ObjectMeta: named("", "checkout")}
	s.Create(t, cluster, team)
	s.Apply(t, "", harness.Example(t, classifierOperator, "modern-kubernetes.yaml"))
	s.Apply(t, "", harness.Example(t, classifierOperator, "payments.yaml"))
	s.Apply(t, "", scriptedClassifier)
	return live{
		intact: func() {
			s.followTeam(t, cluster)
			s.WaitLabel(t, cluster, "kubernetes", "modern")
			s.WaitLabel(t, cluster, "scripted", "ran")
			s.waitMetrics(t, classifierOperator, `flotilla_classifier_results\{classifier="scripted",result="Match"\} [1-9]`, "rest_client_requests_total")
		},
		remove: func() {
			s.Kubectl(t, "delete", "classifiers", "--all", "--timeout", harness.Timeout.String())
			s.WaitLabel(t, cluster, "kubernetes", "")
		},
	}
}

// followTeam changes the managed cluster twice, and waits for the label each time.
func (s *site) followTeam(t harness.T, cluster client.Object) {
	s.Kubectl(t, "label", "namespace", "checkout", "team=payments", "--overwrite")
	s.WaitLabel(t, cluster, "compliance", "pci")
	s.Kubectl(t, "label", "namespace", "checkout", "team=search", "--overwrite")
	s.WaitLabel(t, cluster, "compliance", "")
}

// switchToAgents changes the chart's mode, and returns the way back.
func (s *site) switchToAgents(t harness.T) (back func()) {
	waitAgents := func(count int) {
		s.waitReconciled(t, classifierOperator)
		harness.Eventually(t, func(c require.TestingT) {
			var agents appsv1.DeploymentList
			require.NoError(c, s.Client.List(t.Context(), &agents, client.InNamespace(agentNamespace)))
			require.Len(c, agents.Items, count)
			for _, agent := range agents.Items {
				require.EqualValues(c, 1, agent.Status.AvailableReplicas, "%+v", agent.Status)
			}
		})
		s.followTeam(t, &clusterv1.Cluster{ObjectMeta: named(edge, edge)})
	}
	s.Apply(t, "", "{apiVersion: v1, kind: Namespace, metadata: {name: "+agentNamespace+", labels: {pod-security.kubernetes.io/enforce: restricted}}}")
	s.install(t, classifierOperator, settings{values: []string{"agents.enabled=true", "agents.controlPlaneEndpoint=https://" + node.IP + ":6443"}})
	waitAgents(2)
	return func() {
		s.install(t, classifierOperator, settings{})
		waitAgents(0)
		harness.Eventually(t, func(c require.TestingT) {
			require.NotContains(c, s.Kubectl(t, "get", "classifierreports", "--all-namespaces", "--output", "jsonpath={..finalizers}"), "/agent")
		})
		s.install(t, classifierOperator, settings{})
		require.NotContains(t, s.Kubectl(t, "get", "clusterrolebindings", "--output", "name"), "agent-issuer")
	}
}

// kubeconfigSecret returns a Secret, with one label, that leads to the node's own cluster.
func (s *site) kubeconfigSecret(t harness.T, namespace, name, label, value string) *corev1.Secret {
	secret := &corev1.Secret{ObjectMeta: named(namespace, name), Data: map[string][]byte{"value": s.AdminKubeconfig(t)}}
	secret.Labels = map[string]string{label: value}
	return secret
}

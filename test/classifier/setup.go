// Package classifier tests, shows and measures classifier-operator against real API servers.
package classifier

import (
	"github.com/stretchr/testify/require"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"flotilla.dev/classifier-operator/api/v1alpha1"
	"flotilla.dev/test/harness"
)

const operatorName = "classifier-operator"

// AddToScheme registers the types that Demo uses.
func AddToScheme(scheme *runtime.Scheme) error { return v1alpha1.AddToScheme(scheme) }

// readerKubeconfig returns a kubeconfig with nothing but the guide's read-only role.
func readerKubeconfig(t harness.T, managed *harness.Cluster, account string) []byte {
	t.Helper()
	managed.Apply(t, "", harness.Example(t, operatorName, "reader-role.yaml"))
	managed.Bind(t, "flotilla-classifier-reader", account)
	return managed.AccountKubeconfig(t, account)
}

// clusterSecret returns a Secret that registers a cluster.
func clusterSecret(namespace, name string, kubeconfig []byte) *corev1.Secret {
	return &corev1.Secret{
		ObjectMeta: metav1.ObjectMeta{Namespace: namespace, Name: name, Labels: map[string]string{v1alpha1.ClusterLabel: "true"}},
		Data:       map[string][]byte{"value": kubeconfig},
	}
}

func classifierNamed(name string) *v1alpha1.Classifier {
	return &v1alpha1.Classifier{ObjectMeta: metav1.ObjectMeta{Name: name}}
}

// applyClassifier creates or replaces a Classifier, given the members of its spec in YAML's flow style.
func applyClassifier(t harness.T, management *harness.Cluster, name, spec string) *v1alpha1.Classifier {
	t.Helper()
	management.Apply(t, "", classifierYAML(name, spec))
	return classifierNamed(name)
}

func classifierYAML(name, spec string) string {
	return "apiVersion: " + v1alpha1.GroupVersion.String() + "\nkind: Classifier\nmetadata: {name: " + name + "}\nspec: {" + spec + "}\n"
}

// waitReport waits until a cluster has a report for which the assertions of check hold.
func waitReport(t harness.T, management *harness.Cluster, cluster client.Object, check func(require.TestingT, *v1alpha1.ClassifierReport)) *v1alpha1.ClassifierReport {
	t.Helper()
	var reports v1alpha1.ClassifierReportList
	harness.Eventually(t, func(c require.TestingT) {
		reports = v1alpha1.ClassifierReportList{}
		require.NoError(c, management.Client.List(t.Context(), &reports,
			client.InNamespace(cluster.GetNamespace()), client.MatchingFields{"spec.clusterName": cluster.GetName()}))
		require.Len(c, reports.Items, 1)
		check(c, &reports.Items[0])
	})
	return &reports.Items[0]
}

func exists(require.TestingT, *v1alpha1.ClassifierReport) {}

// Package classifier tests, shows and measures classifier-operator against real API servers.
package classifier

import (
	"fmt"
	"os"
	"strings"

	"github.com/stretchr/testify/require"
	corev1 "k8s.io/api/core/v1"
	apiextensionsv1 "k8s.io/apiextensions-apiserver/pkg/apis/apiextensions/v1"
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

func adminKubeconfig(t harness.T, cluster *harness.Cluster) []byte {
	t.Helper()
	kubeconfig, err := os.ReadFile(cluster.Kubeconfig)
	require.NoError(t, err)
	return kubeconfig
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

// waitLabel waits until a cluster's object has a label or, for the empty value, lacks it.
func waitLabel(t harness.T, management *harness.Cluster, cluster client.Object, key, value string) {
	t.Helper()
	harness.Eventually(t, func(c require.TestingT) {
		cluster.SetLabels(nil) // Decoding adds to a map that is there.
		require.NoError(c, management.Client.Get(t.Context(), client.ObjectKeyFromObject(cluster), cluster))
		require.Equal(c, value, cluster.GetLabels()[key], "label %s of %s", key, cluster.GetName())
	})
}

// installCRD installs a namespaced kind that takes any fields.
func installCRD(t harness.T, cluster *harness.Cluster, group, version, kind string) *apiextensionsv1.CustomResourceDefinition {
	t.Helper()
	plural := strings.ToLower(kind) + "s"
	cluster.InstallCRDs(t, harness.WriteFile(t, "crd.yaml", fmt.Appendf(nil, `
apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata: {name: %[1]s.%[2]s}
spec:
  group: %[2]s
  scope: Namespaced
  names: {plural: %[1]s, kind: %[4]s}
  versions:
  - {name: %[3]s, served: true, storage: true, schema: {openAPIV3Schema: {type: object, x-kubernetes-preserve-unknown-fields: true}}}
`, plural, group, version, kind)))
	return &apiextensionsv1.CustomResourceDefinition{ObjectMeta: metav1.ObjectMeta{Name: plural + "." + group}}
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

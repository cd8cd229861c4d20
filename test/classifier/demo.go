package classifier

import (
	"github.com/stretchr/testify/require"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"flotilla.dev/test/harness"
)

// Demo registers a cluster, and shows its labels following what is in it.
func Demo(t harness.T, stage harness.Stage) {
	stage.Install(t, operatorName)
	stage.StartManager(t, operatorName)

	const namespace = "fleet"
	showLabels := func() { stage.Show(t, "get", "secrets", "-n", namespace, "-L", "kubernetes,compliance") }
	stage.Say("A kubeconfig Secret registers a cluster. Nothing is simulated: the managed cluster is the demo's own, read with a read-only account.")
	stage.Ensure(t, &corev1.Namespace{ObjectMeta: metav1.ObjectMeta{Name: namespace}})
	cluster := clusterSecret(namespace, "demo", readerKubeconfig(t, stage.Cluster, "classifier-demo"))
	stage.Create(t, cluster)

	stage.Say("One Classifier asks for Kubernetes 1.30 or later, another for a namespace of the payments team.")
	modern, payments := classifierNamed("modern-kubernetes"), classifierNamed("payments")
	for _, name := range []string{modern.Name, payments.Name} {
		stage.Apply(t, "", harness.Example(t, operatorName, name+".yaml"))
	}
	stage.WaitLabel(t, cluster, "kubernetes", "modern")
	stage.WaitReady(t, modern, payments)
	require.Equal(t, new(int32(1)), payments.Status.NotMatching)
	stage.WaitLabel(t, cluster, "compliance", "")
	stage.Show(t, "get", "classifiers")
	stage.Show(t, "get", "classifierreports", "-n", namespace)
	showLabels()

	stage.Say("The payments team gets a namespace in the cluster, and the label follows.")
	checkout := &corev1.Namespace{ObjectMeta: metav1.ObjectMeta{Name: "checkout", Labels: map[string]string{"team": "payments"}}}
	stage.Create(t, checkout)
	stage.WaitLabel(t, cluster, "compliance", "pci")
	showLabels()

	stage.Say("The namespace passes to another team. The label goes after the Classifier's removal delay.")
	stage.Edit(t, checkout, func() { checkout.Labels["team"] = "search" })
	stage.WaitLabel(t, cluster, "compliance", "")
	showLabels()

	stage.Say("The team comes back, and then its Classifier is deleted, which takes the label with it.")
	stage.Edit(t, checkout, func() { checkout.Labels["team"] = "payments" })
	stage.WaitLabel(t, cluster, "compliance", "pci")
	stage.Delete(t, payments)
	stage.WaitGone(t, payments)
	cluster.Labels = nil
	stage.Refresh(t, cluster)
	require.NotContains(t, cluster.Labels, "compliance")
	require.Equal(t, "modern", cluster.Labels["kubernetes"])
	showLabels()
}

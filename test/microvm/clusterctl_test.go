package microvm

import (
	"strings"
	"testing"

	"github.com/stretchr/testify/require"
	appsv1 "k8s.io/api/apps/v1"
	"k8s.io/apimachinery/pkg/api/meta"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime/schema"
	"k8s.io/client-go/tools/clientcmd"
	clusterv1 "sigs.k8s.io/cluster-api/api/core/v1beta2"
	"sigs.k8s.io/controller-runtime/pkg/client"

	infrav1 "flotilla.dev/microvm-operator/api/v1alpha1"
	"flotilla.dev/pkg/conditions"
	"flotilla.dev/test/clusterapi"
	"flotilla.dev/test/flintlocksim"
	"flotilla.dev/test/harness"
)

// The source has the CRDs of the chart and the kustomizations, and the target those of clusterctl init.
func TestClusterctlMovesAClusterToAProviderThatItInstalled(t *testing.T) {
	t.Parallel()
	clusterctl := clusterapi.NewClusterctl(t, release(t),
		clusterapi.Core.Release(t), clusterapi.KubeadmBootstrap.Release(t), clusterapi.KubeadmControlPlane.Release(t))
	initialize := func(args ...string) *harness.Cluster {
		cluster := harness.StartCluster(t, AddToScheme)
		// clusterctl takes cert-manager to work if these two kinds can be stored.
		cluster.InstallCRDs(t, looseCRDs(t, schema.GroupVersion{Group: "cert-manager.io", Version: "v1"}, "Issuer", "Certificate"))
		clusterctl.Run(t, cluster, nil, args...)
		clusterapi.Start(t, cluster, clusterapi.Core)
		return cluster
	}
	source := initialize("init", "--bootstrap", "-", "--control-plane", "-")
	source.Install(t, binary)
	source.StartManager(t, binary)
	target := initialize("init", "--infrastructure", "microvm:"+providerVersion)
	startAsDeployed(t, target)

	d := applyExample(t, source, 2)
	d.waitForMachines(2)
	d.demandToken()
	d.pretendGuestsJoined()
	vms := d.hosts.providerIDs()
	clusterctl.Run(t, source, nil, "move", "--namespace", d.namespace, "--to-kubeconfig", target.Kubeconfig)
	require.Empty(t, source.Kubectl(t, "get", "flotilla,secrets", "-n", d.namespace, "-o", "name"), "left behind")

	d.Cluster = target
	harness.Eventually(t, func(c require.TestingT) {
		var machines infrav1.MicrovmMachineList
		require.NoError(c, target.Client.List(t.Context(), &machines))
		var ready []string
		for _, m := range machines.Items {
			if conditions.IsTrue(&m, conditions.Ready) {
				ready = append(ready, m.Spec.ProviderID)
			}
		}
		require.ElementsMatch(c, vms, ready)
	})
	d.scale(3)
	require.Equal(t, 3, d.hosts.counts().Creates)
	require.Zero(t, d.hosts.counts().Deletes)
	d.deleteCluster()
}

// startAsDeployed runs the manager with the account, namespace and arguments of the Deployment that clusterctl made.
func startAsDeployed(t *testing.T, cluster *harness.Cluster) {
	deployment := &appsv1.Deployment{ObjectMeta: metav1.ObjectMeta{Namespace: "microvm-system", Name: binary}}
	cluster.Refresh(t, deployment)
	pod := deployment.Spec.Template.Spec
	config, err := clientcmd.Load(cluster.AccountKubeconfig(t, pod.ServiceAccountName))
	require.NoError(t, err)
	config.Contexts[config.CurrentContext].Namespace = deployment.Namespace
	config.AuthInfos[pod.ServiceAccountName].Token = strings.TrimSpace(cluster.Kubectl(t, "create", "token", pod.ServiceAccountName, "-n", deployment.Namespace))
	kubeconfig, err := clientcmd.Write(*config)
	require.NoError(t, err)
	cluster.StartManager(t, binary, append(pod.Containers[0].Args[1:], "--leader-elect", "--kubeconfig", harness.WriteFile(t, "kubeconfig", kubeconfig))...)
}

// demandToken makes the hosts demand a token, whose Secret is labelled as the guide says.
func (d deployed) demandToken() {
	d.Apply(d.t, d.namespace, `{apiVersion: v1, kind: Secret, stringData: {127.0.0.1: token},
  metadata: {name: tokens, labels: {clusterctl.cluster.x-k8s.io/move: ""}}}`)
	infra := &infrav1.MicrovmCluster{ObjectMeta: metav1.ObjectMeta{Namespace: d.namespace, Name: clusterName}}
	d.Edit(d.t, infra, func() { infra.Spec.Placement.StaticPool.BasicAuthSecret = "tokens" })
	for _, host := range d.hosts {
		host.Change(func(b *flintlocksim.Behaviour) { b.Token = "token" })
	}
}

// pretendGuestsJoined stores what clusterctl waits for, and only booted guests would bring about.
func (d deployed) pretendGuestsJoined() {
	var machines clusterv1.MachineList
	require.NoError(d.t, d.Client.List(d.t.Context(), &machines, client.InNamespace(d.namespace)))
	for _, m := range machines.Items {
		d.EditStatus(d.t, &m, func() { m.Status.NodeRef.Name = m.Name })
	}
	owner := &clusterv1.Cluster{ObjectMeta: metav1.ObjectMeta{Namespace: d.namespace, Name: clusterName}}
	d.EditStatus(d.t, owner, func() {
		meta.SetStatusCondition(&owner.Status.Conditions, metav1.Condition{
			Type: clusterv1.ClusterControlPlaneInitializedCondition, Status: metav1.ConditionTrue, Reason: clusterv1.ClusterControlPlaneInitializedReason,
		})
	})
}

package e2e

import (
	"github.com/stretchr/testify/require"
	corev1 "k8s.io/api/core/v1"
	clusterv1 "sigs.k8s.io/cluster-api/api/core/v1beta2"

	"flotilla.dev/test/harness"
)

const controlPlaneMachine = `
apiVersion: infrastructure.cluster.x-k8s.io/v1alpha1
kind: MicrovmMachine
metadata: {name: edge-control-plane}
spec:
  vcpu: 2
  memoryMb: 2048
  kernel: {image: registry.example.com/kernel:6.1}
  rootVolume: {id: root, image: registry.example.com/node:1.34}
  networkInterfaces: [{guestDeviceName: eth1, type: tap}]
---
apiVersion: cluster.x-k8s.io/v1beta2
kind: Machine
metadata:
  name: edge-control-plane
  labels: {cluster.x-k8s.io/control-plane: ""}
spec:
  clusterName: edge
  bootstrap: {dataSecretName: edge-bootstrap}
  infrastructureRef: {apiGroup: infrastructure.cluster.x-k8s.io, kind: MicrovmMachine, name: edge-control-plane}
`

// labelProvisionedCluster gives the microVM cluster a control plane, and waits
// for its label. No guest boots, so this API server stands in for the guest's,
// and the test registers the Node that its kubelet would.
func (s *site) labelProvisionedCluster(t harness.T) {
	cluster := &clusterv1.Cluster{ObjectMeta: named(edge, edge)}
	s.WaitLabel(t, cluster, "kubernetes", "")

	kubeconfig := s.kubeconfigSecret(t, edge, edge+"-kubeconfig", clusterv1.ClusterNameLabel, edge)
	kubeconfig.Type = clusterv1.ClusterSecretType
	s.Create(t, kubeconfig)
	s.Apply(t, edge, controlPlaneMachine)
	machine := &clusterv1.Machine{ObjectMeta: named(edge, "edge-control-plane")}
	s.WaitFor(t, machine, func(c require.TestingT) { require.NotEmpty(c, machine.Spec.ProviderID) })
	s.Create(t, &corev1.Node{ObjectMeta: named("", machine.Name), Spec: corev1.NodeSpec{ProviderID: machine.Spec.ProviderID}})

	s.WaitLabel(t, cluster, "kubernetes", "modern")
}

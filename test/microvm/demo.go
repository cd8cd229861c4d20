package microvm

import (
	"strconv"

	"github.com/stretchr/testify/require"
	clusterv1 "sigs.k8s.io/cluster-api/api/core/v1beta2"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"flotilla.dev/test/clusterapi"
	"flotilla.dev/test/flintlocksim"
	"flotilla.dev/test/harness"
)

// Demo provisions the example cluster through Cluster API, and scales it down.
func Demo(t harness.T, stage harness.Stage) {
	stage.Say("Cluster API's core controllers are real. The two flintlock hosts are simulated, so no guest boots.")
	stage.Install(t, binary)
	clusterapi.Start(t, stage.Cluster, clusterapi.Core)
	stage.StartManager(t, binary)
	walkMainPath(t, stage)
}

func walkMainPath(t harness.T, stage harness.Stage) {
	e := applyExample(t, stage.Cluster, 3)
	stage.Say("Applied microvm-operator/examples/cluster.yaml: a MachineDeployment of three on two hosts.")
	e.waitForMachines(3)
	stage.Show(t, "get", "microvmclusters,microvmmachines", "-n", e.namespace)

	e.scale(2)
	stage.Say("Scaled to two. Cluster API deleted a machine, and the hosts now hold %d VMs.", len(e.hosts.vms()))
	stage.Show(t, "get", "microvmmachines", "-n", e.namespace, "-o", "wide")
}

// deployed is a workload cluster that Cluster API's controllers run.
type deployed struct {
	*harness.Cluster
	t         harness.T
	namespace string
	hosts     pool
}

func applyExample(t harness.T, cluster *harness.Cluster, replicas int) deployed {
	d := deployed{Cluster: cluster, t: t, namespace: cluster.Namespace(t, "microvm"), hosts: startPool(t, 2, flintlocksim.Options{})}
	cluster.Apply(t, d.namespace, harness.Example(t, binary, "cluster.yaml",
		"127.0.0.1:9090", d.hosts[0].Endpoint, "127.0.0.1:9091", d.hosts[1].Endpoint, "replicas: 3", "replicas: "+strconv.Itoa(replicas)))
	return d
}

func (d deployed) scale(replicas int) {
	d.Kubectl(d.t, "scale", "machinedeployment/edge-workers", "-n", d.namespace, "--replicas", strconv.Itoa(replicas))
	d.waitForMachines(replicas)
}

// waitForMachines waits until Cluster API's Machines and the hosts' VMs match one to one.
func (d deployed) waitForMachines(count int) {
	harness.Eventually(d.t, func(c require.TestingT) {
		var machines clusterv1.MachineList
		require.NoError(c, d.Client.List(d.t.Context(), &machines, client.InNamespace(d.namespace)))
		var ids []string
		for _, machine := range machines.Items {
			ids = append(ids, machine.Spec.ProviderID)
		}
		require.Len(c, ids, count)
		require.ElementsMatch(c, d.hosts.providerIDs(), ids)
	})
}

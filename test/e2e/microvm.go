package e2e

import (
	"github.com/stretchr/testify/require"
	corev1 "k8s.io/api/core/v1"
	clusterv1 "sigs.k8s.io/cluster-api/api/core/v1beta2"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"flotilla.dev/test/flintlocksim"
	"flotilla.dev/test/harness"
	"flotilla.dev/test/node"
)

// edge names the example's Cluster, and the namespace that it gets here.
const edge = "edge"

func provisionMicroVMs(t harness.T, s *site) live {
	const operator = "microvm-operator"
	s.install(t, operator, settings{values: []string{"allowPlaintextHosts=true"}, args: []string{"--allow-plaintext-hosts"}})
	hosts := []*flintlocksim.Host{flintlocksim.Start(t, flintlocksim.Options{}), flintlocksim.Start(t, flintlocksim.Options{})}
	s.Create(t, &corev1.Namespace{ObjectMeta: named("", edge)})
	s.Apply(t, edge, harness.Example(t, operator, "cluster.yaml",
		"127.0.0.1:9090", fromPods(hosts[0].Endpoint), "127.0.0.1:9091", fromPods(hosts[1].Endpoint), "host: 127.0.0.1", "host: "+node.IP))
	providerIDs := func() (ids []string) {
		for _, host := range hosts {
			for _, vm := range host.VMs() {
				ids = append(ids, "microvm://"+fromPods(host.Endpoint)+"/"+vm.GetSpec().GetUid())
			}
		}
		return ids
	}
	return live{
		intact: func() {
			harness.Eventually(t, func(c require.TestingT) {
				var machines clusterv1.MachineList
				require.NoError(c, s.Client.List(t.Context(), &machines, client.InNamespace(edge)))
				var ids []string
				for _, machine := range machines.Items {
					ids = append(ids, machine.Spec.ProviderID)
				}
				require.GreaterOrEqual(c, len(ids), 3)
				require.ElementsMatch(c, providerIDs(), ids)
			})
			require.Equal(t, len(providerIDs()), hosts[0].Counts().Creates+hosts[1].Counts().Creates, "VMs ever created")
			s.waitMetrics(t, operator, `flotilla_microvm_host_reachable\{.*\} 1`, "flotilla_microvm_host_call_duration_seconds_bucket")
		},
		remove: func() {
			cluster := &clusterv1.Cluster{ObjectMeta: named(edge, edge)}
			s.Delete(t, cluster)
			s.WaitGone(t, cluster)
			require.Empty(t, providerIDs())
		},
	}
}

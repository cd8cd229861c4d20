package microvm

import (
	"encoding/base64"
	"io"
	"path/filepath"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"
	clusterv1 "sigs.k8s.io/cluster-api/api/core/v1beta2"
	"sigs.k8s.io/controller-runtime/pkg/client"

	infrav1 "flotilla.dev/microvm-operator/api/v1alpha1"
	"flotilla.dev/test/clusterapi"
	"flotilla.dev/test/flintlocksim"
	"flotilla.dev/test/harness"
)

const providerVersion = "v0.1.0"

func TestWithClusterAPI(t *testing.T) {
	t.Parallel()
	cluster := harness.StartCluster(t, AddToScheme)
	Demo(t, harness.Stage{Cluster: cluster, Out: io.Discard})
	clusterapi.Start(t, cluster, clusterapi.KubeadmBootstrap, clusterapi.KubeadmControlPlane)
	clusterctl := clusterapi.NewClusterctl(t, release(t))

	t.Run("ScaleAndDelete", func(t *testing.T) {
		d := applyExample(t, cluster, 0)
		d.Kubectl(t, "wait", "cluster/edge", "-n", d.namespace, "--for=condition=InfrastructureReady", "--timeout", harness.Timeout.String())
		require.Empty(t, d.hosts.vms())
		d.scale(5)
		d.scale(2)
		d.deleteCluster()
	})

	t.Run("Components", func(t *testing.T) {
		components := clusterctl.Run(t, cluster, []string{"MICROVM_OPERATOR_IMAGE=registry.example.com/microvm-operator"}, "generate", "provider", "--infrastructure", "microvm:"+providerVersion)
		require.Contains(t, components, "--allow-plaintext-hosts=false")
		require.Contains(t, components, "image: registry.example.com/microvm-operator")
		require.Equal(t, strings.Count(components, "\nkind: "), strings.Count(components, "\n    cluster.x-k8s.io/provider: infrastructure-microvm"))
		require.NotContains(t, components, harness.SystemNamespace)
		cluster.Apply(t, "", "{apiVersion: v1, kind: Namespace, metadata: {name: microvm-system, labels: {pod-security.kubernetes.io/warn: restricted}}}")
		cluster.Kubectl(t, "apply", "--server-side", "--force-conflicts", "--dry-run=server", "--warnings-as-errors", "-f", harness.WriteFile(t, "components.yaml", []byte(components)))
	})

	// Guests never boot, so kubeadm gets no further than the first control plane machine.
	for name, flavor := range map[string]string{"Template": "", "ClusterClass": "topology"} {
		t.Run(name, func(t *testing.T) {
			d := deployed{Cluster: cluster, t: t, namespace: cluster.Namespace(t, "generated"), hosts: startPool(t, 1, flintlocksim.Options{})}
			variables := []string{
				"HOST_ENDPOINT=" + d.hosts[0].Endpoint, "CONTROL_PLANE_VIP=127.0.0.99", "KUBE_VIP_IMAGE=registry.example.com/kube-vip",
				"MVM_KERNEL_IMAGE=registry.example.com/kernel", "MVM_ROOT_IMAGE=registry.example.com/node",
			}
			d.Apply(t, d.namespace, clusterctl.Run(t, cluster, variables,
				"generate", "cluster", "edge", "--infrastructure", "microvm:"+providerVersion, "--flavor", flavor,
				"--target-namespace", d.namespace, "--kubernetes-version", "v1.34.3", "--worker-machine-count", "0"))
			d.waitForMachines(1)
			spec := d.hosts.vms()[0].Spec
			require.Equal(t, "registry.example.com/node", spec.RootVolume.Source.GetContainerSource())
			userData, err := base64.StdEncoding.DecodeString(spec.Metadata["user-data"])
			require.NoError(t, err)
			require.Contains(t, string(userData), "microvm://{{ ds.meta_data.vm_host }}/{{ ds.meta_data.instance_id }}")
			require.Contains(t, string(userData), `{name: address, value: "127.0.0.99"}`)
			d.deleteCluster()
		})
	}
	cluster.RequireNothingForbidden(t, binary+"-manager")
}

// release lays out the provider's files, as make dist does.
func release(t *testing.T) clusterapi.Provider {
	repository := harness.TempDir(t)
	harness.Command{Path: harness.Path(binary, "provider", "assemble"), Args: []string{harness.Program(t, "kubectl"), providerVersion, repository}}.Output(t)
	components := filepath.Join(repository, "infrastructure-microvm", providerVersion, "infrastructure-components.yaml")
	return clusterapi.Provider{Name: "microvm", Type: "InfrastructureProvider", URL: "file://" + components}
}

func (d deployed) deleteCluster() {
	owner := &clusterv1.Cluster{}
	owner.Namespace, owner.Name = d.namespace, clusterName
	d.Delete(d.t, owner)
	d.WaitGone(d.t, owner)
	require.Empty(d.t, d.hosts.vms())
	var infras infrav1.MicrovmClusterList
	require.NoError(d.t, d.Client.List(d.t.Context(), &infras, client.InNamespace(d.namespace)))
	require.Empty(d.t, infras.Items)
}

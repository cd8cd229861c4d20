// Package microvm holds microvm-operator's demo, benchmarks and integration tests.
package microvm

import (
	"errors"
	"fmt"

	"github.com/stretchr/testify/require"
	"github.com/weaveworks-liquidmetal/flintlock/api/types"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime"
	clusterv1 "sigs.k8s.io/cluster-api/api/core/v1beta2"
	"sigs.k8s.io/controller-runtime/pkg/client"

	infrav1 "flotilla.dev/microvm-operator/api/v1alpha1"
	"flotilla.dev/test/clusterapi"
	"flotilla.dev/test/flintlocksim"
	"flotilla.dev/test/harness"
)

const (
	binary        = "microvm-operator"
	clusterName   = "edge"
	bootstrapName = "bootstrap"
	bootstrapData = "#cloud-config\nruncmd: [kubeadm join --token very-secret]\n"
)

// AddToScheme registers the kinds that the demo and the tests use.
func AddToScheme(scheme *runtime.Scheme) error {
	return errors.Join(infrav1.AddToScheme(scheme), clusterv1.AddToScheme(scheme))
}

// startBare starts a control plane with the CRDs but without Cluster API's
// controllers, whose part a site plays.
func startBare(t harness.T) *harness.Cluster {
	cluster := harness.StartCluster(t, AddToScheme)
	cluster.InstallCRDs(t, clusterapi.CRD(t, "clusters"), clusterapi.CRD(t, "machines"))
	cluster.Install(t, binary)
	return cluster
}

// pool is a set of simulated hosts.
type pool []*flintlocksim.Host

func startPool(t harness.T, size int, options flintlocksim.Options) pool {
	hosts := make(pool, size)
	for i := range hosts {
		hosts[i] = flintlocksim.Start(t, options)
	}
	return hosts
}

func (p pool) vms() (vms []*types.MicroVM) {
	for _, host := range p {
		vms = append(vms, host.VMs()...)
	}
	return vms
}

// providerIDs returns the provider ID of every VM.
func (p pool) providerIDs() (ids []string) {
	for _, host := range p {
		for _, vm := range host.VMs() {
			ids = append(ids, "microvm://"+host.Endpoint+"/"+vm.GetSpec().GetUid())
		}
	}
	return ids
}

func (p pool) counts() (total flintlocksim.Counts) {
	for _, host := range p {
		counts := host.Counts()
		total.Connections += counts.Connections
		total.Creates += counts.Creates
		total.Deletes += counts.Deletes
		total.Gets += counts.Gets
		total.Lists += counts.Lists
	}
	return total
}

// site is one workload cluster in a namespace of its own.
type site struct {
	*harness.Cluster
	t         harness.T
	namespace string
	hosts     pool
	owner     *clusterv1.Cluster
	infra     *infrav1.MicrovmCluster
}

// newSite prepares the objects, which may be edited before create.
func newSite(t harness.T, cluster *harness.Cluster, hosts pool) *site {
	s := &site{Cluster: cluster, t: t, namespace: cluster.Namespace(t, "site"), hosts: hosts}
	s.owner = &clusterv1.Cluster{ObjectMeta: s.meta(clusterName), Spec: clusterv1.ClusterSpec{InfrastructureRef: reference("MicrovmCluster", "pool")}}
	s.infra = &infrav1.MicrovmCluster{ObjectMeta: s.meta("pool")}
	s.infra.Spec.ControlPlaneEndpoint = infrav1.APIEndpoint{Host: harness.Loopback, Port: 6443}
	for _, host := range hosts {
		s.infra.Spec.Placement.StaticPool.Hosts = append(s.infra.Spec.Placement.StaticPool.Hosts, infrav1.Host{Endpoint: host.Endpoint})
	}
	return s
}

// create stores the cluster's objects as Cluster API's controllers would leave them.
func (s *site) create() *site {
	s.Create(s.t, s.owner, s.secret(bootstrapName, map[string]string{"value": bootstrapData}))
	s.infra.OwnerReferences = ownedBy("Cluster", s.owner)
	s.Create(s.t, s.infra)
	s.EditStatus(s.t, s.owner, func() { s.owner.Status.Initialization.InfrastructureProvisioned = new(true) })
	return s
}

func (s *site) meta(name string) metav1.ObjectMeta {
	return metav1.ObjectMeta{Namespace: s.namespace, Name: name}
}

func (s *site) secret(name string, data map[string]string) *corev1.Secret {
	return &corev1.Secret{ObjectMeta: s.meta(name), StringData: data}
}

// machine is a MicrovmMachine and its owner.
type machine struct {
	*infrav1.MicrovmMachine
	owner *clusterv1.Machine
}

func (m machine) uid() string {
	_, uid := m.Location()
	return uid
}

// draft prepares a worker of two vCPUs.
func (s *site) draft(name string) machine {
	owner := &clusterv1.Machine{ObjectMeta: s.meta(name), Spec: clusterv1.MachineSpec{
		ClusterName:       clusterName,
		Bootstrap:         clusterv1.Bootstrap{DataSecretName: new(bootstrapName)},
		InfrastructureRef: reference("MicrovmMachine", name),
	}}
	owner.Labels = map[string]string{clusterv1.MachineDeploymentNameLabel: "workers"}
	return machine{owner: owner, MicrovmMachine: &infrav1.MicrovmMachine{ObjectMeta: s.meta(name), Spec: infrav1.MicrovmMachineSpec{
		VCPU:              2,
		MemoryMB:          2048,
		Kernel:            infrav1.ImageFile{Image: "kernel"},
		RootVolume:        infrav1.Volume{ID: "root", Image: "node"},
		NetworkInterfaces: []infrav1.NetworkInterface{{GuestDeviceName: "eth1", Type: infrav1.InterfaceTap}},
	}}}
}

// add creates a machine, after edits to its draft.
func (s *site) add(name string, edits ...func(machine)) machine {
	m := s.draft(name)
	for _, edit := range edits {
		edit(m)
	}
	require.NoError(s.t, s.store(m))
	return m
}

func (s *site) store(m machine) error {
	if err := s.Client.Create(s.t.Context(), m.owner); err != nil {
		return err
	}
	m.OwnerReferences = ownedBy("Machine", m.owner)
	return s.Client.Create(s.t.Context(), m.MicrovmMachine)
}

// addMany creates machines concurrently.
func (s *site) addMany(prefix string, count int, edits ...func(machine)) []machine {
	machines := make([]machine, count)
	for i := range machines {
		machines[i] = s.draft(fmt.Sprintf("%s-%d", prefix, i))
		for _, edit := range edits {
			edit(machines[i])
		}
	}
	harness.ForEach(s.t, machines, s.store)
	return machines
}

func reference(kind, name string) clusterv1.ContractVersionedObjectReference {
	return clusterv1.ContractVersionedObjectReference{APIGroup: infrav1.GroupVersion.Group, Kind: kind, Name: name}
}

func ownedBy(kind string, owner client.Object) []metav1.OwnerReference {
	return []metav1.OwnerReference{{APIVersion: clusterv1.GroupVersion.String(), Kind: kind, Name: owner.GetName(), UID: owner.GetUID()}}
}

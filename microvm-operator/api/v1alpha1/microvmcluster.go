package v1alpha1

import (
	"bytes"
	"encoding/json"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"flotilla.dev/pkg/conditions"
)

// ClusterFinalizer keeps a MicrovmCluster, whose settings are needed to delete
// VMs, until its machines are gone.
const ClusterFinalizer = "microvmcluster.infrastructure.cluster.x-k8s.io"

// MicrovmCluster is the pool of flintlock hosts that a Cluster's machines run on.
//
// +kubebuilder:object:root=true
// +kubebuilder:subresource:status
// +kubebuilder:resource:shortName=mvmc,categories=cluster-api;flotilla
// +kubebuilder:metadata:labels={"cluster.x-k8s.io/v1beta2=v1alpha1","clusterctl.cluster.x-k8s.io="}
// +kubebuilder:printcolumn:name=Cluster,type=string,JSONPath=`.metadata.labels.cluster\.x-k8s\.io/cluster-name`
// +kubebuilder:printcolumn:name=Ready,type=string,JSONPath=`.status.conditions[?(@.type=="Ready")].status`
// +kubebuilder:printcolumn:name=Reason,type=string,JSONPath=`.status.conditions[?(@.type=="Ready")].reason`
// +kubebuilder:printcolumn:name=Hosts,type=string,JSONPath=`.status.conditions[?(@.type=="HostsReachable")].reason`
// +kubebuilder:printcolumn:name=Endpoint,type=string,JSONPath=`.spec.controlPlaneEndpoint.host`,priority=1
// +kubebuilder:printcolumn:name=Age,type=date,JSONPath=`.metadata.creationTimestamp`
type MicrovmCluster struct {
	metav1.TypeMeta   `json:",inline"`
	metav1.ObjectMeta `json:"metadata,omitempty"`

	// spec names the hosts and how to reach them.
	Spec MicrovmClusterSpec `json:"spec"`
	// status is what the operator last saw.
	// +optional
	Status MicrovmClusterStatus `json:"status,omitzero"`
}

// StatusSummary implements conditions.Holder.
func (c *MicrovmCluster) StatusSummary() *conditions.Summary { return &c.Status.Summary }

// MicrovmClusterList is a list of MicrovmClusters.
// +kubebuilder:object:root=true
type MicrovmClusterList struct {
	metav1.TypeMeta `json:",inline"`
	metav1.ListMeta `json:"metadata,omitempty"`
	Items           []MicrovmCluster `json:"items"`
}

// MicrovmClusterSpec names the hosts and how to reach them.
type MicrovmClusterSpec struct {
	// controlPlaneEndpoint is the address of the cluster's API server. It may be
	// set on the Cluster instead.
	// +optional
	ControlPlaneEndpoint APIEndpoint `json:"controlPlaneEndpoint,omitzero"`

	// placement says where VMs may run.
	Placement Placement `json:"placement"`

	// tlsSecretRef names a Secret with ca.crt and, for mutual TLS, tls.crt and
	// tls.key. Without it hosts are called in plaintext, which by default is
	// allowed only on loopback.
	// +optional
	// +kubebuilder:validation:MaxLength=253
	TLSSecretRef string `json:"tlsSecretRef,omitempty"`

	// microvmProxy is an HTTP CONNECT proxy in front of the hosts.
	// +optional
	MicrovmProxy Proxy `json:"microvmProxy,omitzero"`

	// sshPublicKeys are installed in every machine that lists none of its own.
	// +optional
	SSHPublicKeys SSHPublicKeys `json:"sshPublicKeys,omitempty"`
}

// APIEndpoint is the address of an API server.
type APIEndpoint struct {
	// host is a name or an IP address.
	// +optional
	// +kubebuilder:validation:MaxLength=512
	Host string `json:"host,omitempty"`

	// port is a TCP port.
	// +optional
	// +kubebuilder:validation:Minimum=0
	// +kubebuilder:validation:Maximum=65535
	Port int32 `json:"port,omitempty"`
}

// Proxy is an HTTP CONNECT proxy.
type Proxy struct {
	// endpoint is the proxy's URL. The proxy resolves the hosts' names.
	// +kubebuilder:validation:MaxLength=300
	// +kubebuilder:validation:XValidation:rule=`self.matches('^(?i)http://(\\[[0-9a-f:.]+\\]|[a-z0-9_.-]+)(:[0-9]{1,5})?/?$')`,message="must look like http://proxy.example.com:3128, without a user or a path"
	Endpoint string `json:"endpoint"`
}

// Placement says where VMs may run.
type Placement struct {
	// staticPool is a fixed list of hosts.
	StaticPool StaticPool `json:"staticPool"`
}

// StaticPool is a fixed list of hosts.
type StaticPool struct {
	// hosts run flintlockd. Each is a failure domain, named by its endpoint.
	// +listType=map
	// +listMapKey=endpoint
	// +kubebuilder:validation:MinItems=1
	// +kubebuilder:validation:MaxItems=100
	Hosts []Host `json:"hosts"`

	// basicAuthSecret names a Secret of tokens. Each key is a host's endpoint
	// without the port, with dashes for the colons of an IPv6 address. A host
	// without a key is sent no token.
	// +optional
	// +kubebuilder:validation:MaxLength=253
	BasicAuthSecret string `json:"basicAuthSecret,omitempty"`
}

// Host is a machine that runs flintlockd.
type Host struct {
	// endpoint is flintlockd's gRPC address, as host:port.
	// +kubebuilder:validation:MaxLength=256
	// +kubebuilder:validation:XValidation:rule=`self.matches('^(?i)(\\[[0-9a-f:.]+\\]|[a-z0-9_.-]+):[1-9][0-9]{0,4}$') && int(self.substring(self.lastIndexOf(':') + 1)) <= 65535`,message="must be host:port, such as 192.0.2.21:9090 or [2001:db8::1]:9090"
	Endpoint string `json:"endpoint"`

	// name is shown beside the endpoint in messages.
	// +optional
	// +kubebuilder:validation:MaxLength=253
	Name string `json:"name,omitempty"`

	// controlplaneAllowed lets control plane machines run here.
	// +optional
	// +kubebuilder:default=true
	ControlPlaneAllowed *bool `json:"controlplaneAllowed,omitempty"`

	// capacity limits the total size of the VMs on the host, whoever made them.
	// +optional
	Capacity Capacity `json:"capacity,omitzero"`
}

// AllowsControlPlane returns ControlPlaneAllowed or its default.
func (h Host) AllowsControlPlane() bool {
	return h.ControlPlaneAllowed == nil || *h.ControlPlaneAllowed
}

// String returns the host's endpoint, with its name if it has one.
func (h Host) String() string {
	if h.Name == "" {
		return h.Endpoint
	}
	return h.Name + " (" + h.Endpoint + ")"
}

// Capacity limits the VMs on a host.
type Capacity struct {
	// vcpu is the most virtual CPUs. Absent means no limit; 0 takes no new VMs.
	// +optional
	// +kubebuilder:validation:Minimum=0
	VCPU *int64 `json:"vcpu,omitempty"`

	// memoryMb is the most memory in MiB. Absent means no limit; 0 takes no new VMs.
	// +optional
	// +kubebuilder:validation:Minimum=0
	MemoryMB *int64 `json:"memoryMb,omitempty"`
}

// Drained reports whether no VM can ever fit.
func (c Capacity) Drained() bool {
	return c.VCPU != nil && *c.VCPU == 0 || c.MemoryMB != nil && *c.MemoryMB == 0
}

// MicrovmClusterStatus is what the operator last saw.
type MicrovmClusterStatus struct {
	conditions.Summary `json:",inline"`

	// ready equals initialization.provisioned.
	// +optional
	Ready bool `json:"ready,omitempty"`

	// initialization is read by Cluster API.
	// +optional
	Initialization Initialization `json:"initialization,omitzero"`

	// failureDomains has one entry per host. controlPlane is false while the
	// host is unreachable or has a capacity of 0, so that replacements go elsewhere.
	// +optional
	FailureDomains FailureDomains `json:"failureDomains,omitempty"`

	// hosts is the state of each host in the pool.
	// +optional
	// +listType=map
	// +listMapKey=endpoint
	// +kubebuilder:validation:MaxItems=100
	Hosts []HostStatus `json:"hosts,omitempty"`
}

// Initialization reports the first provisioning.
type Initialization struct {
	// provisioned becomes true once and never reverts.
	// +optional
	Provisioned bool `json:"provisioned,omitempty"`
}

// FailureDomain is a host, in the form that Cluster API reads.
type FailureDomain struct {
	// name is the host's endpoint.
	// +kubebuilder:validation:MinLength=1
	// +kubebuilder:validation:MaxLength=256
	Name string `json:"name"`

	// controlPlane says whether control plane machines may go here.
	// +optional
	ControlPlane *bool `json:"controlPlane,omitempty"`
}

// FailureDomains is a list of failure domains.
// +listType=map
// +listMapKey=name
// +kubebuilder:validation:MaxItems=100
type FailureDomains []FailureDomain

// UnmarshalJSON reads the map that cluster-api-provider-microvm stored here as
// an empty list, which the next reconcile fills.
func (f *FailureDomains) UnmarshalJSON(data []byte) error {
	if bytes.HasPrefix(data, []byte("{")) {
		*f = nil
		return nil
	}
	return json.Unmarshal(data, (*[]FailureDomain)(f))
}

// HostStatus is the state of one host. While the host is unreachable, its
// figures are the last that were seen.
type HostStatus struct {
	// endpoint identifies the host.
	// +kubebuilder:validation:MaxLength=256
	Endpoint string `json:"endpoint"`

	// reachable is false until the host answers, and after two failed polls.
	Reachable bool `json:"reachable"`

	// message says why the host is not reachable.
	// +optional
	// +kubebuilder:validation:MaxLength=512
	Message string `json:"message,omitempty"`

	// vms counts every VM on the host.
	VMs int64 `json:"vms"`

	// usedVcpu is the sum of their virtual CPUs.
	UsedVCPU int64 `json:"usedVcpu"`

	// usedMemoryMb is the sum of their memory in MiB.
	UsedMemoryMB int64 `json:"usedMemoryMb"`

	// orphans lists, as name/uid, the first 20 VMs that look like this cluster's
	// but belong to no machine. They are never deleted.
	// +optional
	// +listType=atomic
	// +kubebuilder:validation:MaxItems=20
	// +kubebuilder:validation:items:MaxLength=512
	Orphans []string `json:"orphans,omitempty"`
}

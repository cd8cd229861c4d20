package v1alpha1

import (
	"strings"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	clusterv1 "sigs.k8s.io/cluster-api/api/core/v1beta2"

	"flotilla.dev/pkg/conditions"
)

const (
	// MachineFinalizer keeps a MicrovmMachine until its host confirms that the VM is gone.
	MachineFinalizer = "microvmmachine.infrastructure.cluster.x-k8s.io"
	// HostAnnotation records the endpoint of the host that a machine was placed on.
	HostAnnotation = "infrastructure.cluster.x-k8s.io/microvm-host"
	// ClaimAnnotation records the random value by which a machine recognises its VM.
	ClaimAnnotation = "infrastructure.cluster.x-k8s.io/microvm-claim"

	providerIDPrefix = "microvm://"
)

// MicrovmMachine is one microVM.
//
// +kubebuilder:object:root=true
// +kubebuilder:subresource:status
// +kubebuilder:resource:shortName=mvmm,categories=cluster-api;flotilla
// +kubebuilder:metadata:labels={"cluster.x-k8s.io/v1beta2=v1alpha1","clusterctl.cluster.x-k8s.io="}
// +kubebuilder:printcolumn:name=Cluster,type=string,JSONPath=`.metadata.labels.cluster\.x-k8s\.io/cluster-name`
// +kubebuilder:printcolumn:name=Ready,type=string,JSONPath=`.status.conditions[?(@.type=="Ready")].status`
// +kubebuilder:printcolumn:name=Reason,type=string,JSONPath=`.status.conditions[?(@.type=="Ready")].reason`
// +kubebuilder:printcolumn:name=Host,type=string,JSONPath=`.status.failureDomain`
// +kubebuilder:printcolumn:name=ProviderID,type=string,JSONPath=`.spec.providerID`,priority=1
// +kubebuilder:printcolumn:name=Age,type=date,JSONPath=`.metadata.creationTimestamp`
type MicrovmMachine struct {
	metav1.TypeMeta   `json:",inline"`
	metav1.ObjectMeta `json:"metadata,omitempty"`

	// spec describes the VM. It cannot change, except that providerID is set once.
	// +kubebuilder:validation:XValidation:rule="self.vcpu == oldSelf.vcpu && self.memoryMb == oldSelf.memoryMb",message="vcpu and memoryMb are immutable: replace the machine"
	// +kubebuilder:validation:XValidation:rule="self.kernel == oldSelf.kernel && (has(self.initrd) ? has(oldSelf.initrd) && self.initrd == oldSelf.initrd : !has(oldSelf.initrd)) && (has(self.kernelCmdline) ? self.kernelCmdline : {}) == (has(oldSelf.kernelCmdline) ? oldSelf.kernelCmdline : {})",message="kernel, initrd and kernelCmdline are immutable: replace the machine"
	// +kubebuilder:validation:XValidation:rule="self.rootVolume == oldSelf.rootVolume && (has(self.volumes) ? self.volumes : []) == (has(oldSelf.volumes) ? oldSelf.volumes : [])",message="rootVolume and volumes are immutable: replace the machine"
	// +kubebuilder:validation:XValidation:rule="self.networkInterfaces == oldSelf.networkInterfaces",message="networkInterfaces are immutable: replace the machine"
	// +kubebuilder:validation:XValidation:rule=`(has(self.provider) ? self.provider : "") == (has(oldSelf.provider) ? oldSelf.provider : "") && (has(self.labels) ? self.labels : {}) == (has(oldSelf.labels) ? oldSelf.labels : {}) && (has(self.sshPublicKeys) ? self.sshPublicKeys : []) == (has(oldSelf.sshPublicKeys) ? oldSelf.sshPublicKeys : [])`,message="provider, labels and sshPublicKeys are immutable: replace the machine"
	// +kubebuilder:validation:XValidation:rule=`(has(oldSelf.providerID) ? oldSelf.providerID : "") == "" || has(self.providerID) && self.providerID == oldSelf.providerID`,message="providerID is immutable once set"
	Spec MicrovmMachineSpec `json:"spec"`
	// status is what the operator last saw.
	// +optional
	Status MicrovmMachineStatus `json:"status,omitzero"`
}

// StatusSummary implements conditions.Holder.
func (m *MicrovmMachine) StatusSummary() *conditions.Summary { return &m.Status.Summary }

// Location returns the endpoint of the machine's host, empty until it is placed,
// and its VM's UID, empty until that is known.
func (m *MicrovmMachine) Location() (endpoint, uid string) {
	if rest, ok := strings.CutPrefix(m.Spec.ProviderID, providerIDPrefix); ok {
		if endpoint, uid, ok = strings.Cut(rest, "/"); ok {
			return endpoint, uid
		}
	}
	if m.Claim() == "" {
		return "", ""
	}
	return m.Annotations[HostAnnotation], ""
}

// Claim returns the value of ClaimAnnotation.
func (m *MicrovmMachine) Claim() string { return m.Annotations[ClaimAnnotation] }

// ProviderID returns the provider ID of a VM.
func ProviderID(endpoint, uid string) string { return providerIDPrefix + endpoint + "/" + uid }

// MicrovmMachineList is a list of MicrovmMachines.
// +kubebuilder:object:root=true
type MicrovmMachineList struct {
	metav1.TypeMeta `json:",inline"`
	metav1.ListMeta `json:"metadata,omitempty"`
	Items           []MicrovmMachine `json:"items"`
}

// VMState is the state of a VM.
// +kubebuilder:validation:Enum=pending;running;failed;deleted;unknown
type VMState string

// The states of a VM.
const (
	VMStatePending VMState = "pending"
	VMStateRunning VMState = "running"
	VMStateFailed  VMState = "failed"
	VMStateDeleted VMState = "deleted"
	VMStateUnknown VMState = "unknown"
)

// MicrovmMachineStatus is what the operator last saw.
type MicrovmMachineStatus struct {
	conditions.Summary `json:",inline"`

	// ready is true if the hypervisor was running when the VM was last seen.
	// +optional
	Ready bool `json:"ready,omitempty"`

	// initialization is read by Cluster API.
	// +optional
	Initialization Initialization `json:"initialization,omitzero"`

	// vmState is the VM's state. running does not mean that the guest has booted.
	// +optional
	VMState VMState `json:"vmState,omitempty"`

	// failureDomain is the endpoint of the machine's host.
	// +optional
	// +kubebuilder:validation:MaxLength=256
	FailureDomain string `json:"failureDomain,omitempty"`

	// addresses holds the host name and the static addresses. flintlock does not
	// report addresses from DHCP.
	// +optional
	Addresses clusterv1.MachineAddresses `json:"addresses,omitempty"`

	// failureReason is set when the VM has failed or vanished. It is never recreated.
	// +optional
	// +kubebuilder:validation:MaxLength=256
	FailureReason string `json:"failureReason,omitempty"`

	// failureMessage explains failureReason.
	// +optional
	// +kubebuilder:validation:MaxLength=10240
	FailureMessage string `json:"failureMessage,omitempty"`
}

package v1alpha1

import (
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"flotilla.dev/pkg/conditions"
)

// Phase says in a word how the machines are.
// +kubebuilder:validation:Enum=Pending;Running;Failed;Terminating
type Phase string

// The phases of an Infra.
const (
	Pending     Phase = "Pending"
	Running     Phase = "Running"
	Failed      Phase = "Failed"
	Terminating Phase = "Terminating"
)

// InfraStatus is what the operator last saw, and what it must remember.
//
// Its lists follow the cloud, which can hold more than the spec asks for, and
// the journal must never be cut. So their limit is far above the 4,000 resources
// of the largest spec, and each string's is above what either cloud returns.
type InfraStatus struct {
	conditions.Summary `json:",inline"`

	// status is Running while every machine runs, and Failed while an error
	// prevents that. Failed is never final.
	// +optional
	Phase Phase `json:"status,omitempty"`

	// region is fixed before the first launch.
	// +optional
	// +kubebuilder:validation:MaxLength=256
	Region string `json:"region,omitempty"`

	// availabilityZone is fixed before the first launch.
	// +optional
	// +kubebuilder:validation:MaxLength=256
	AvailabilityZone string `json:"availabilityZone,omitempty"`

	// hosts lists the machines by group.
	// +optional
	// +listType=atomic
	// +kubebuilder:validation:MaxItems=50000
	Hosts []HostGroupStatus `json:"hosts,omitempty"`

	// unusedVolumes are kept, and billed, although the spec has no use for them.
	// +optional
	// +listType=atomic
	// +kubebuilder:validation:MaxItems=50000
	// +kubebuilder:validation:items:MaxLength=256
	UnusedVolumes []string `json:"unusedVolumes,omitempty"`

	// keyFingerprint identifies the generated SSH key.
	// +optional
	// +kubebuilder:validation:MaxLength=128
	KeyFingerprint string `json:"keyFingerprint,omitempty"`

	// journal makes calls to the cloud safe to repeat after a crash.
	// +optional
	Journal Journal `json:"journal,omitzero"`

	// metering is the use that has no InfraUsage yet.
	// +optional
	Metering Metering `json:"metering,omitzero"`
}

// HostGroupStatus lists the machines of a group.
type HostGroupStatus struct {
	// index identifies the group.
	Index int32 `json:"index"`

	// metadata has an entry for each machine that exists.
	// +optional
	// +listType=atomic
	// +kubebuilder:validation:MaxItems=50000
	Machines []Machine `json:"metadata,omitempty"`
}

// Machine is one instance.
type Machine struct {
	// ordinal is the machine's number within its group.
	Ordinal int32 `json:"ordinal"`

	// id is the instance's ID.
	// +kubebuilder:validation:MaxLength=256
	ID string `json:"id"`

	// status is pending, running, stopping or stopped.
	// +kubebuilder:validation:MaxLength=64
	State string `json:"status"`

	// ipaddress lists the addresses.
	// +optional
	// +listType=atomic
	// +kubebuilder:validation:MaxItems=16
	Addresses []Address `json:"ipaddress,omitempty"`

	// diskId lists the attached volumes, the root first.
	// +optional
	// +listType=atomic
	// +kubebuilder:validation:MaxItems=1024
	// +kubebuilder:validation:items:MaxLength=256
	DiskIDs []string `json:"diskId,omitempty"`

	// labels mark a machine's part in the Infra.
	// +optional
	Labels MachineLabels `json:"labels,omitzero"`
}

// MachineLabels mark a machine's part in the Infra.
type MachineLabels struct {
	// master0 is "true" on the first machine of the lowest master group.
	// +optional
	// +kubebuilder:validation:MaxLength=63
	Master0 string `json:"master0,omitempty"`
}

// Address is one of a machine's addresses.
type Address struct {
	// ipType is private or public.
	// +kubebuilder:validation:MaxLength=16
	Type string `json:"ipType"`
	// ipValue is the address.
	// +kubebuilder:validation:MaxLength=64
	Value string `json:"ipValue"`
}

// KeyPairState is what has been done about the generated key pair in the cloud.
// +kubebuilder:validation:Enum=Imported;Deleted
type KeyPairState string

// The states of a key pair.
const (
	KeyPairImported KeyPairState = "Imported"
	KeyPairDeleted  KeyPairState = "Deleted"
)

// Journal makes calls to the cloud safe to repeat after a crash.
type Journal struct {
	// keyPair is empty until the key has been imported.
	// +optional
	KeyPair KeyPairState `json:"keyPair,omitempty"`

	// resources has the instances and data volumes that exist, or may exist.
	// +optional
	// +listType=atomic
	// +kubebuilder:validation:MaxItems=50000
	Resources []Resource `json:"resources,omitempty"`

	// retries has the calls that must wait before they are made again.
	// +optional
	// +listType=atomic
	// +kubebuilder:validation:MaxItems=50000
	Retries []Retry `json:"retries,omitempty"`

	// generation is the spec that the retries are for. Another one clears them.
	// +optional
	Generation int64 `json:"generation,omitempty"`
}

// ResourceState is how much is known of a resource.
// +kubebuilder:validation:Enum=Requested;Accepted;Listed;Gone
type ResourceState string

// The states of a resource, in their order.
const (
	// Requested means that a call with the token may have been made.
	Requested ResourceState = "Requested"
	// Accepted means that the cloud has made the resource, but not listed it yet.
	Accepted ResourceState = "Accepted"
	Listed   ResourceState = "Listed"
	// Gone means that the cloud, asked by ID, said that the resource has ended.
	Gone ResourceState = "Gone"
)

// Resource follows an instance or a data volume from its request to its end.
type Resource struct {
	// place is the slot, such as 0-1, and for a volume its device, as in 0-1/dev/sdf.
	// +kubebuilder:validation:MaxLength=512
	Place string `json:"place"`

	// state is how much is known.
	State ResourceState `json:"state"`

	// token is the client token, which makes the create idempotent. It is
	// dropped once the resource has been listed.
	// +optional
	// +kubebuilder:validation:MaxLength=64
	Token string `json:"token,omitempty"`

	// id is the resource's ID, once known.
	// +optional
	// +kubebuilder:validation:MaxLength=256
	ID string `json:"id,omitempty"`

	// at is the latest time at which the resource may have been created.
	// +optional
	At metav1.Time `json:"at,omitzero"`

	// ending means that the cloud has accepted the operator's call to end the resource.
	// +optional
	Ending bool `json:"ending,omitempty"`
}

// Retry holds back a call that has been made before.
type Retry struct {
	// call names the action and its target.
	// +kubebuilder:validation:MaxLength=1024
	Call string `json:"call"`

	// attempts counts how often it was made.
	Attempts int32 `json:"attempts"`

	// notBefore is the earliest time to make it again.
	NotBefore metav1.Time `json:"notBefore"`

	// refused means that the cloud said no, as opposed to not yet.
	// +optional
	Refused bool `json:"refused,omitempty"`

	// message is the cloud's reason.
	// +optional
	// +kubebuilder:validation:MaxLength=256
	Message string `json:"message,omitempty"`
}

// Metering is the use in the open window.
type Metering struct {
	// windowStart is the cursor: all use before it has an InfraUsage.
	// +optional
	WindowStart metav1.Time `json:"windowStart,omitzero"`

	// since is when the quantities last changed.
	// +optional
	Since metav1.Time `json:"since,omitzero"`

	// accrued is the use from windowStart until since, in quantity-seconds.
	// +optional
	Accrued Quantities `json:"accrued,omitzero"`

	// current is what has been in use since then.
	// +optional
	Current Quantities `json:"current,omitzero"`

	// hosts describes what current counts.
	// +optional
	// +listType=atomic
	// +kubebuilder:validation:MaxItems=50000
	Hosts []UsageHost `json:"hosts,omitempty"`

	// suspended means that there is no price list, so nothing is counted.
	// +optional
	Suspended bool `json:"suspended,omitempty"`
}

// Quantities are amounts of the three things that are metered.
type Quantities struct {
	// vcpu counts the virtual CPUs of running machines.
	// +optional
	VCPU int64 `json:"vcpu,omitempty"`
	// memoryMiB counts their memory.
	// +optional
	MemoryMiB int64 `json:"memoryMiB,omitempty"`
	// volumeGiB counts all volumes.
	// +optional
	VolumeGiB int64 `json:"volumeGiB,omitempty"`
}

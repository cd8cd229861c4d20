package v1alpha1

import (
	"k8s.io/apimachinery/pkg/api/resource"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"flotilla.dev/pkg/selectors"
)

// MicrovmMachineTemplate is what Cluster API makes MicrovmMachines from. Editing
// it changes no existing machine.
//
// +kubebuilder:object:root=true
// +kubebuilder:subresource:status
// +kubebuilder:resource:shortName=mvmmt,categories=cluster-api;flotilla
// +kubebuilder:metadata:labels={"cluster.x-k8s.io/v1beta2=v1alpha1","clusterctl.cluster.x-k8s.io="}
// +kubebuilder:printcolumn:name=VCPU,type=integer,JSONPath=`.spec.template.spec.vcpu`
// +kubebuilder:printcolumn:name=Memory,type=string,JSONPath=`.status.capacity.memory`
// +kubebuilder:printcolumn:name=Age,type=date,JSONPath=`.metadata.creationTimestamp`
type MicrovmMachineTemplate struct {
	metav1.TypeMeta   `json:",inline"`
	metav1.ObjectMeta `json:"metadata,omitempty"`

	// spec holds the template.
	Spec MicrovmMachineTemplateSpec `json:"spec"`
	// status is derived from the template.
	// +optional
	Status MicrovmMachineTemplateStatus `json:"status,omitzero"`
}

// MicrovmMachineTemplateList is a list of MicrovmMachineTemplates.
// +kubebuilder:object:root=true
type MicrovmMachineTemplateList struct {
	metav1.TypeMeta `json:",inline"`
	metav1.ListMeta `json:"metadata,omitempty"`
	Items           []MicrovmMachineTemplate `json:"items"`
}

// MicrovmMachineTemplateSpec holds the template.
type MicrovmMachineTemplateSpec struct {
	// template is copied into each machine.
	Template MachineTemplate `json:"template"`
}

// MachineTemplate is copied into each machine.
type MachineTemplate struct {
	// metadata holds the machine's labels and annotations.
	// +optional
	Metadata TemplateMetadata `json:"metadata,omitzero"`

	// spec describes the VM.
	// +kubebuilder:validation:XValidation:rule=`self.?providerID.orValue("") == ""`,message="a template cannot have a providerID"
	Spec MicrovmMachineSpec `json:"spec"`
}

// MicrovmMachineTemplateStatus is derived from the template.
type MicrovmMachineTemplateStatus struct {
	// capacity is one machine's cpu and memory. The cluster autoscaler needs it
	// to scale from zero.
	// +optional
	Capacity MachineCapacity `json:"capacity,omitzero"`
}

// MachineCapacity is the size of a machine, in the form of a Node's capacity.
type MachineCapacity struct {
	// cpu is the number of virtual CPUs.
	// +optional
	// +kubebuilder:validation:XIntOrString
	// +kubebuilder:validation:MaxLength=32
	CPU resource.Quantity `json:"cpu,omitzero"`

	// memory is in bytes.
	// +optional
	// +kubebuilder:validation:XIntOrString
	// +kubebuilder:validation:MaxLength=32
	Memory resource.Quantity `json:"memory,omitzero"`
}

// MicrovmClusterTemplate is what a ClusterClass makes MicrovmClusters from.
//
// +kubebuilder:object:root=true
// +kubebuilder:resource:shortName=mvmct,categories=cluster-api;flotilla
// +kubebuilder:metadata:labels={"cluster.x-k8s.io/v1beta2=v1alpha1","clusterctl.cluster.x-k8s.io="}
type MicrovmClusterTemplate struct {
	metav1.TypeMeta   `json:",inline"`
	metav1.ObjectMeta `json:"metadata,omitempty"`

	// spec holds the template.
	Spec MicrovmClusterTemplateSpec `json:"spec"`
}

// MicrovmClusterTemplateList is a list of MicrovmClusterTemplates.
// +kubebuilder:object:root=true
type MicrovmClusterTemplateList struct {
	metav1.TypeMeta `json:",inline"`
	metav1.ListMeta `json:"metadata,omitempty"`
	Items           []MicrovmClusterTemplate `json:"items"`
}

// MicrovmClusterTemplateSpec holds the template.
type MicrovmClusterTemplateSpec struct {
	// template is copied into each cluster.
	Template ClusterTemplate `json:"template"`
}

// ClusterTemplate is copied into each cluster.
type ClusterTemplate struct {
	// metadata holds the cluster's labels and annotations.
	// +optional
	Metadata TemplateMetadata `json:"metadata,omitzero"`

	// spec names the hosts and how to reach them.
	Spec MicrovmClusterSpec `json:"spec"`
}

// TemplateMetadata is the metadata that a template passes on.
type TemplateMetadata struct {
	// labels are added to the object.
	// +optional
	// +kubebuilder:validation:MaxProperties=256
	// +kubebuilder:validation:XValidation:rule="self.all(key, size(key) <= 317)",message="each key has at most 317 characters"
	Labels map[string]selectors.LabelValue `json:"labels,omitempty"`

	// annotations are added to the object.
	// +optional
	// +kubebuilder:validation:MaxProperties=256
	// +kubebuilder:validation:XValidation:rule="self.all(key, size(key) <= 317)",message="each key has at most 317 characters"
	Annotations map[string]AnnotationValue `json:"annotations,omitempty"`
}

// AnnotationValue is as long as Kubernetes lets all of an object's annotations be.
// +kubebuilder:validation:MaxLength=262144
type AnnotationValue string

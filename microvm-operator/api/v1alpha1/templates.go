package v1alpha1

import (
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
)

// MicrovmMachineTemplate is what Cluster API makes MicrovmMachines from. Editing
// it changes no existing machine.
//
// +kubebuilder:object:root=true
// +kubebuilder:subresource:status
// +kubebuilder:resource:shortName=mvmmt,categories=cluster-api;flotilla
// +kubebuilder:metadata:labels="cluster.x-k8s.io/v1beta2=v1alpha1"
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
	Capacity corev1.ResourceList `json:"capacity,omitempty"`
}

// MicrovmClusterTemplate is what a ClusterClass makes MicrovmClusters from.
//
// +kubebuilder:object:root=true
// +kubebuilder:resource:shortName=mvmct,categories=cluster-api;flotilla
// +kubebuilder:metadata:labels="cluster.x-k8s.io/v1beta2=v1alpha1"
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
	Labels map[string]string `json:"labels,omitempty"`

	// annotations are added to the object.
	// +optional
	// +kubebuilder:validation:MaxProperties=256
	Annotations map[string]string `json:"annotations,omitempty"`
}

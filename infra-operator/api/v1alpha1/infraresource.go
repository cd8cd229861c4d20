package v1alpha1

import (
	"k8s.io/apimachinery/pkg/api/resource"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"flotilla.dev/pkg/conditions"
)

// The things that are metered.
const (
	ResourceCPU    = "infra/CPU"
	ResourceMemory = "infra/Memory"
	ResourceVolume = "infra/Volume"
)

// InfraResource is the price list. Only the oldest one in the metering
// namespace counts, and without one nothing is metered.
//
// +kubebuilder:object:root=true
// +kubebuilder:subresource:status
// +kubebuilder:resource:categories=flotilla
// +kubebuilder:printcolumn:name=Interval,type=integer,JSONPath=`.spec.interval`
// +kubebuilder:printcolumn:name=Ready,type=string,JSONPath=`.status.conditions[?(@.type=="Ready")].status`
// +kubebuilder:printcolumn:name=Reason,type=string,JSONPath=`.status.conditions[?(@.type=="Ready")].reason`
// +kubebuilder:printcolumn:name=Age,type=date,JSONPath=`.metadata.creationTimestamp`
type InfraResource struct {
	metav1.TypeMeta   `json:",inline"`
	metav1.ObjectMeta `json:"metadata,omitempty"`

	// spec holds the prices.
	Spec InfraResourceSpec `json:"spec"`
	// status says whether the list counts.
	// +optional
	Status InfraResourceStatus `json:"status,omitzero"`
}

// StatusSummary implements conditions.Holder.
func (r *InfraResource) StatusSummary() *conditions.Summary { return &r.Status.Summary }

// InfraResourceList is a list of InfraResources.
// +kubebuilder:object:root=true
type InfraResourceList struct {
	metav1.TypeMeta `json:",inline"`
	metav1.ListMeta `json:"metadata,omitempty"`
	Items           []InfraResource `json:"items"`
}

// InfraResourceSpec holds the prices.
type InfraResourceSpec struct {
	// resourceName is copied into the records.
	// +optional
	// +kubebuilder:validation:MaxLength=253
	ResourceName string `json:"resourceName,omitempty"`

	// interval is the length of a window in minutes.
	// +optional
	// +kubebuilder:default=60
	// +kubebuilder:validation:Minimum=1
	// +kubebuilder:validation:Maximum=1440
	Interval int32 `json:"interval,omitempty"`

	// retention is how long records are kept after their creation.
	// +optional
	// +kubebuilder:default="168h"
	// +kubebuilder:validation:Type=string
	// +kubebuilder:validation:MaxLength=32
	// +kubebuilder:validation:XValidation:rule="self.matches('^([0-9]{1,6}[hms]){1,3}$') && duration(self) >= duration('1h')",message="must be at least 1h, in hours, minutes or seconds, such as 168h"
	Retention metav1.Duration `json:"retention,omitzero"`

	// resources prices infra/CPU, infra/Memory and infra/Volume. What has no
	// price is metered at no cost.
	// +optional
	// +kubebuilder:validation:MaxProperties=3
	// +kubebuilder:validation:XValidation:rule="self.all(key, key in ['infra/CPU', 'infra/Memory', 'infra/Volume'])",message="the keys must be infra/CPU, infra/Memory or infra/Volume"
	Resources map[string]Price `json:"resources,omitempty"`
}

// Price is the hourly price of a unit.
type Price struct {
	// unit is a number of CPUs, or of bytes, such as 10Gi.
	// +kubebuilder:validation:XValidation:rule="type(self) == int ? self > 0 : self.matches('^[0.]*[1-9][^eE]*$')",message="must be a positive quantity, such as 10 or 10Gi, without an exponent"
	// +kubebuilder:validation:XIntOrString
	// +kubebuilder:validation:MaxLength=24
	Unit resource.Quantity `json:"unit"`

	// price is in cents per unit and hour.
	// +kubebuilder:validation:Minimum=0
	Price int64 `json:"price"`

	// describe is a note for readers.
	// +optional
	// +kubebuilder:validation:MaxLength=1024
	Describe string `json:"describe,omitempty"`
}

// InfraResourceStatus says whether the list counts.
type InfraResourceStatus struct {
	conditions.Summary `json:",inline"`

	// latestUpdateTime is when the last window ended, or at first when the list
	// began to count, in Unix seconds.
	// +optional
	LatestUpdateTime int64 `json:"latestUpdateTime,omitempty"`

	// seqID counts the windows that have ended under this list.
	// +optional
	SeqID int64 `json:"seqID,omitempty"`
}

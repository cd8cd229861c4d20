package v1alpha1

import (
	"k8s.io/apimachinery/pkg/api/resource"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/types"
)

// InfraUsage is what one Infra used in one window. It outlives the Infra.
//
// +kubebuilder:object:root=true
// +kubebuilder:resource:categories=flotilla
// +kubebuilder:selectablefield:JSONPath=`.spec.infra.namespace`
// +kubebuilder:selectablefield:JSONPath=`.spec.infra.name`
// +kubebuilder:printcolumn:name=InfraNamespace,type=string,JSONPath=`.spec.infra.namespace`
// +kubebuilder:printcolumn:name=Infra,type=string,JSONPath=`.spec.infra.name`
// +kubebuilder:printcolumn:name=Start,type=string,JSONPath=`.spec.start`
// +kubebuilder:printcolumn:name=End,type=string,JSONPath=`.spec.end`
// +kubebuilder:printcolumn:name=Cents,type=string,JSONPath=`.spec.total`
type InfraUsage struct {
	metav1.TypeMeta   `json:",inline"`
	metav1.ObjectMeta `json:"metadata,omitempty"`

	// spec is the record.
	// +kubebuilder:validation:XValidation:rule="self == oldSelf",message="a usage record is immutable"
	Spec InfraUsageSpec `json:"spec"`
}

// InfraUsageList is a list of InfraUsages.
// +kubebuilder:object:root=true
type InfraUsageList struct {
	metav1.TypeMeta `json:",inline"`
	metav1.ListMeta `json:"metadata,omitempty"`
	Items           []InfraUsage `json:"items"`
}

// InfraUsageSpec is the record.
type InfraUsageSpec struct {
	// infra is the Infra that was metered.
	Infra InfraReference `json:"infra"`

	// resourceName comes from the price list.
	// +optional
	// +kubebuilder:validation:MaxLength=253
	ResourceName string `json:"resourceName,omitempty"`

	// start is the window's first second.
	Start metav1.Time `json:"start"`

	// end is the next window's first second.
	End metav1.Time `json:"end"`

	// hosts is what was in use at the end.
	// +optional
	// +listType=atomic
	// +kubebuilder:validation:MaxItems=50000
	Hosts []UsageHost `json:"hosts,omitempty"`

	// resources has a line for each of infra/CPU, infra/Memory and infra/Volume.
	// +kubebuilder:validation:MaxProperties=3
	// +kubebuilder:validation:XValidation:rule="self.all(key, key in ['infra/CPU', 'infra/Memory', 'infra/Volume'])",message="the keys must be infra/CPU, infra/Memory or infra/Volume"
	Resources map[string]UsageLine `json:"resources"`

	// total is the sum of the lines' costs in cents, with six decimal places.
	// +kubebuilder:validation:MaxLength=128
	Total string `json:"total"`
}

// InfraReference identifies an Infra.
type InfraReference struct {
	// namespace is the Infra's namespace.
	// +kubebuilder:validation:MaxLength=63
	Namespace string `json:"namespace"`
	// name is the Infra's name.
	// +kubebuilder:validation:MaxLength=253
	Name string `json:"name"`
	// uid tells it from others that had the name.
	// +kubebuilder:validation:Type=string
	// +kubebuilder:validation:MaxLength=64
	UID types.UID `json:"uid"`
}

// UsageHost is a number of equal machines.
type UsageHost struct {
	// flavor is empty for volumes whose machine is not running.
	// +optional
	// +kubebuilder:validation:MaxLength=256
	Flavor string `json:"flavor,omitempty"`

	// count is the number of machines.
	Count int32 `json:"count"`

	// volumes are those of each machine.
	// +optional
	// +listType=atomic
	// +kubebuilder:validation:MaxItems=1024
	Volumes []UsageVolume `json:"volumes,omitempty"`
}

// UsageVolume is a volume.
type UsageVolume struct {
	// capacity is the size in GiB.
	Capacity int32 `json:"capacity"`
	// volumeType is the cloud's type.
	// +kubebuilder:validation:MaxLength=256
	VolumeType string `json:"volumeType"`
}

// UsageLine is the use and the cost of one resource.
type UsageLine struct {
	// used is in vCPU-, MiB- or GiB-seconds.
	Used int64 `json:"used"`
	// unit comes from the price list.
	// +kubebuilder:validation:XIntOrString
	// +kubebuilder:validation:MaxLength=64
	Unit resource.Quantity `json:"unit"`
	// price comes from the price list.
	Price int64 `json:"price"`
	// cost is in cents, rounded half to even to six decimal places.
	// +kubebuilder:validation:MaxLength=128
	Cost string `json:"cost"`
}

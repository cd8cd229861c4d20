package v1alpha1

import (
	"encoding/json"

	"k8s.io/apimachinery/pkg/util/intstr"
)

// SealosResources are amounts, such as cpu: 2.
// +kubebuilder:validation:MaxProperties=64
type SealosResources map[string]SealosAmount

// SealosAmount is a quantity that is never parsed.
// +kubebuilder:validation:Type=""
// +kubebuilder:validation:XIntOrString
// +kubebuilder:validation:MaxLength=64
type SealosAmount struct {
	intstr.IntOrString `json:",inline"`
}

// SealosIDs are the IDs of volumes.
// +kubebuilder:validation:MaxItems=256
// +kubebuilder:validation:items:MaxLength=256
type SealosIDs []string

// SealosMachines are the machines of a group.
// +kubebuilder:validation:MaxItems=256
type SealosMachines []SealosMachine

// SealosMachine is what Sealos saw of a machine.
type SealosMachine struct {
	// id is the instance's ID.
	// +optional
	ID SealosText `json:"id,omitempty"`

	// status is the instance's state.
	// +optional
	Status SealosText `json:"status,omitempty"`

	// ipaddress holds its addresses.
	// +optional
	// +kubebuilder:validation:MaxItems=64
	Addresses []SealosAddress `json:"ipaddress,omitempty"`

	// diskId holds the IDs of its volumes.
	// +optional
	DiskIDs SealosIDs `json:"diskId,omitempty"`

	// labels are its tags.
	// +optional
	// +kubebuilder:validation:MaxProperties=64
	Labels map[string]SealosText `json:"labels,omitempty"`
}

// SealosAddress is an address of a machine.
type SealosAddress struct {
	// ipType is private or public.
	// +optional
	Type SealosText `json:"ipType,omitempty"`

	// ipValue is the address.
	// +optional
	Value SealosText `json:"ipValue,omitempty"`
}

// SealosText has room for the value of a cloud's tag.
// +kubebuilder:validation:MaxLength=256
type SealosText string

// UnmarshalJSON takes a value of another shape for none.
func (r *SealosResources) UnmarshalJSON(data []byte) error {
	*r = decodeOrDrop[map[string]SealosAmount](data)
	return nil
}

// UnmarshalJSON takes a value of another shape for none.
func (i *SealosIDs) UnmarshalJSON(data []byte) error {
	*i = decodeOrDrop[[]string](data)
	return nil
}

// UnmarshalJSON takes a value of another shape for none.
func (m *SealosMachines) UnmarshalJSON(data []byte) error {
	*m = decodeOrDrop[[]SealosMachine](data)
	return nil
}

// decodeOrDrop is for fields that nothing reads. The API server does not check
// stored objects against a new schema, and one error would fail the list of all Infras.
func decodeOrDrop[T any](data []byte) T {
	var value, none T
	if json.Unmarshal(data, &value) != nil {
		return none
	}
	return value
}

package v1alpha1

import "flotilla.dev/pkg/selectors"

// ResourceConstraint holds if every selector's count is within its bounds and
// the aggregation, if any, answers true.
type ResourceConstraint struct {
	// resourceSelectors each select and count objects of one kind.
	// +optional
	// +listType=atomic
	// +kubebuilder:validation:MaxItems=32
	ResourceSelectors []ResourceSelector `json:"resourceSelectors,omitempty"`

	// aggregatedClassification is Lua that judges all selected objects together.
	// Its function evaluate receives them as resources, ordered by selector,
	// namespace and name, and returns {matching = <boolean>, message = <optional>}.
	// +optional
	// +kubebuilder:validation:MaxLength=65536
	AggregatedClassification string `json:"aggregatedClassification,omitempty"`
}

// ResourceSelector counts the objects of one kind that pass all of its filters.
//
// +kubebuilder:validation:XValidation:rule="!has(self.evaluate) || !has(self.script) || size(self.evaluate) == 0 || size(self.script) == 0",message="set evaluate or script, not both"
// +kubebuilder:validation:XValidation:rule="!has(self.minCount) || !has(self.maxCount) || self.minCount <= self.maxCount",message="minCount must not exceed maxCount"
type ResourceSelector struct {
	// group is the API group, such as apps. The core group is "".
	// +kubebuilder:validation:MaxLength=253
	// +kubebuilder:validation:Pattern=`^([a-z0-9]([-a-z0-9]*[a-z0-9])?(\.[a-z0-9]([-a-z0-9]*[a-z0-9])?)*)?$`
	// +kubebuilder:validation:XValidation:rule="self != 'core' && self != 'v1'",message="the core group is the empty string"
	Group string `json:"group"`
	// version is the API version, such as v1.
	// +kubebuilder:validation:MaxLength=63
	// +kubebuilder:validation:Pattern=`^[a-z]([-a-z0-9]*[a-z0-9])?$`
	Version string `json:"version"`
	// kind is the kind, such as Deployment.
	// +kubebuilder:validation:MaxLength=63
	// +kubebuilder:validation:Pattern=`^[A-Za-z]([-A-Za-z0-9]*[A-Za-z0-9])?$`
	Kind string `json:"kind"`

	// namespace limits the selection to one namespace.
	// +optional
	// +kubebuilder:validation:MaxLength=63
	// +kubebuilder:validation:Pattern=`^([a-z0-9]([-a-z0-9]*[a-z0-9])?)?$`
	Namespace string `json:"namespace,omitempty"`
	// name limits the selection to objects of this name.
	// +optional
	// +kubebuilder:validation:MaxLength=253
	Name string `json:"name,omitempty"`

	// labelFilters must all hold for an object's labels.
	// +optional
	// +listType=atomic
	// +kubebuilder:validation:MaxItems=64
	LabelFilters []LabelFilter `json:"labelFilters,omitempty"`
	// selector is a standard label selector.
	// +optional
	Selector *selectors.LabelSelector `json:"selector,omitempty"`
	// fieldFilters are sent as a field selector, so they can name only the
	// fields that the API server supports for the kind.
	// +optional
	// +listType=atomic
	// +kubebuilder:validation:MaxItems=16
	FieldFilters []FieldFilter `json:"fieldFilters,omitempty"`

	// evaluate is Lua that judges one object. Its function evaluate receives it
	// as obj and returns {matching = <boolean>, message = <optional>}.
	// +optional
	// +kubebuilder:validation:MaxLength=65536
	Evaluate string `json:"evaluate,omitempty"`
	// script is the older name of evaluate.
	// +optional
	// +kubebuilder:validation:MaxLength=65536
	Script string `json:"script,omitempty"`
	// evaluateCEL judges one object, which passes if any rule, or the Lua, is true.
	// +optional
	// +listType=atomic
	// +kubebuilder:validation:MaxItems=16
	EvaluateCEL []CELRule `json:"evaluateCEL,omitempty"`

	// minCount is the fewest objects that must pass. It defaults to 1, or to 0
	// beside maxCount or aggregatedClassification and in the older form.
	// +optional
	// +kubebuilder:validation:Minimum=0
	// +kubebuilder:validation:Maximum=2147483647
	MinCount *int32 `json:"minCount,omitempty"`
	// maxCount is the most objects that may pass.
	// +optional
	// +kubebuilder:validation:Minimum=0
	// +kubebuilder:validation:Maximum=2147483647
	MaxCount *int32 `json:"maxCount,omitempty"`
}

// Operation is what a filter tests.
type Operation string

// The operations. Fields take only the first two.
const (
	OperationEqual       Operation = "Equal"
	OperationDifferent   Operation = "Different"
	OperationHas         Operation = "Has"
	OperationDoesNotHave Operation = "DoesNotHave"
)

// LabelFilter tests one label.
type LabelFilter struct {
	// key is the label's key.
	Key LabelKey `json:"key"`
	// operation is the test. Different also holds where the key is absent.
	// +kubebuilder:validation:Enum=Equal;Different;Has;DoesNotHave
	Operation Operation `json:"operation"`
	// value is what Equal and Different compare with.
	// +optional
	Value LabelValue `json:"value,omitempty"`
}

// FieldFilter tests one field.
type FieldFilter struct {
	// field is a path such as status.phase.
	// +kubebuilder:validation:MaxLength=253
	// +kubebuilder:validation:Pattern=`^[-A-Za-z0-9_.]+$`
	Field string `json:"field"`
	// operation is the test.
	// +kubebuilder:validation:Enum=Equal;Different
	Operation Operation `json:"operation"`
	// value is what the field is compared with.
	// +optional
	// +kubebuilder:validation:MaxLength=253
	Value string `json:"value,omitempty"`
}

// CELRule is a named CEL expression.
type CELRule struct {
	// name identifies the rule in messages.
	// +kubebuilder:validation:MinLength=1
	// +kubebuilder:validation:MaxLength=253
	Name string `json:"name"`
	// rule is a boolean expression over resource. Reading an absent field is an
	// error, so guard it with has().
	// +kubebuilder:validation:MinLength=1
	// +kubebuilder:validation:MaxLength=65536
	Rule string `json:"rule"`
}

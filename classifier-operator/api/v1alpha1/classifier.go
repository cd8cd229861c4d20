package v1alpha1

import (
	"time"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"flotilla.dev/pkg/conditions"
)

const (
	// ConditionValid says that all of a Classifier's rules compile.
	ConditionValid = "Valid"
	// DefaultRemovalDelay is the default of spec.removalDelay.
	DefaultRemovalDelay = 30 * time.Second
	// MaxProblems is the length of status.problems.
	MaxProblems = 10
)

// Classifier labels every cluster that meets all of its constraints.
//
// +kubebuilder:object:root=true
// +kubebuilder:resource:scope=Cluster,categories=flotilla
// +kubebuilder:subresource:status
// +kubebuilder:printcolumn:name="Ready",type=string,JSONPath=`.status.conditions[?(@.type=="Ready")].status`
// +kubebuilder:printcolumn:name="Matching",type=integer,JSONPath=`.status.matching`
// +kubebuilder:printcolumn:name="Not-Matching",type=integer,JSONPath=`.status.notMatching`
// +kubebuilder:printcolumn:name="Unknown",type=integer,JSONPath=`.status.unknown`
// +kubebuilder:printcolumn:name="Conflicting",type=integer,JSONPath=`.status.conflicting`
// +kubebuilder:printcolumn:name="Age",type=date,JSONPath=`.metadata.creationTimestamp`
// +kubebuilder:printcolumn:name="Message",type=string,priority=1,JSONPath=`.status.conditions[?(@.type=="Ready")].message`
type Classifier struct {
	metav1.TypeMeta `json:",inline"`
	// metadata is the standard object metadata.
	// +optional
	metav1.ObjectMeta `json:"metadata,omitempty"`

	// spec holds the labels and the constraints.
	Spec ClassifierSpec `json:"spec"`
	// status sums up the results of all clusters.
	// +optional
	Status ClassifierStatus `json:"status,omitzero"`
}

// ClassifierSpec holds labels and the constraints under which a cluster gets
// them. Without constraints, every reachable cluster does.
type ClassifierSpec struct {
	// classifierLabels are set on each matching cluster's object.
	// +listType=map
	// +listMapKey=key
	// +kubebuilder:validation:MinItems=1
	// +kubebuilder:validation:MaxItems=64
	ClassifierLabels []Label `json:"classifierLabels"`

	// kubernetesVersionConstraints must all hold for the API server's version.
	// +optional
	// +listType=atomic
	// +kubebuilder:validation:MaxItems=32
	KubernetesVersionConstraints []VersionConstraint `json:"kubernetesVersionConstraints,omitempty"`

	// deployedResourceConstraint judges the objects in the cluster.
	// +optional
	DeployedResourceConstraint *ResourceConstraint `json:"deployedResourceConstraint,omitempty"`

	// deployedResourceConstraints is the older form of deployedResourceConstraint.
	// Its minCount defaults to 0, and it fails where the kind is not installed.
	// +optional
	// +listType=atomic
	// +kubebuilder:validation:MaxItems=32
	DeployedResourceConstraints []ResourceSelector `json:"deployedResourceConstraints,omitempty"`

	// removalDelay is how long a cluster must fail to match, without a break,
	// before it loses the labels.
	// +optional
	// +kubebuilder:default="30s"
	// +kubebuilder:validation:Type=string
	// +kubebuilder:validation:MaxLength=32
	// +kubebuilder:validation:XValidation:rule="duration(self) >= duration('0s')",message="must be a duration like 30s or 5m, and not negative"
	RemovalDelay *metav1.Duration `json:"removalDelay,omitempty"`

	// adoptExistingLabels lets a matching Classifier take over labels that have
	// no owner, and so later change or remove them. It is meant for migration.
	// +optional
	AdoptExistingLabels bool `json:"adoptExistingLabels,omitempty"`
}

// Label is a Kubernetes label.
type Label struct {
	// key is a label key outside classifier.flotilla.dev/.
	// +kubebuilder:validation:XValidation:rule="!self.startsWith('classifier.flotilla.dev/')",message="keys under classifier.flotilla.dev/ are reserved"
	// +kubebuilder:validation:XValidation:rule="self.indexOf('/') <= 253",message="the prefix must be at most 253 characters"
	Key LabelKey `json:"key"`
	// value is a label value.
	// +optional
	Value LabelValue `json:"value,omitempty"`
}

// LabelKey is the key of a Kubernetes label.
// +kubebuilder:validation:MaxLength=317
// +kubebuilder:validation:Pattern=`^([a-z0-9]([-a-z0-9]*[a-z0-9])?(\.[a-z0-9]([-a-z0-9]*[a-z0-9])?)*/)?[A-Za-z0-9]([-A-Za-z0-9_.]{0,61}[A-Za-z0-9])?$`
type LabelKey string

// LabelValue is the value of a Kubernetes label.
// +kubebuilder:validation:MaxLength=63
// +kubebuilder:validation:Pattern=`^([A-Za-z0-9]([-A-Za-z0-9_.]*[A-Za-z0-9])?)?$`
type LabelValue string

// Comparison relates the cluster's version to a given one.
// +kubebuilder:validation:Enum=Equal;NotEqual;GreaterThan;GreaterThanOrEqualTo;LessThan;LessThanOrEqualTo
type Comparison string

// The comparisons, with the cluster's version on the left.
const (
	Equal                Comparison = "Equal"
	NotEqual             Comparison = "NotEqual"
	GreaterThan          Comparison = "GreaterThan"
	GreaterThanOrEqualTo Comparison = "GreaterThanOrEqualTo"
	LessThan             Comparison = "LessThan"
	LessThanOrEqualTo    Comparison = "LessThanOrEqualTo"
)

// VersionConstraint compares the cluster's Kubernetes version.
type VersionConstraint struct {
	// version is [v]MAJOR.MINOR[.PATCH][suffix]. With no patch, or x, only major
	// and minor are compared. Suffixes such as -eks-a737599 are ignored on both sides.
	// +kubebuilder:validation:MaxLength=64
	// +kubebuilder:validation:XValidation:rule="self.matches('^[vV]?[0-9]{1,9}[.][0-9]{1,9}([.]([0-9]{1,9}|[xX]))?([-+].*)?$')",message="must be a version like 1.30, 1.30.x or v1.30.4"
	Version string `json:"version"`
	// comparison has the cluster's version on its left.
	Comparison Comparison `json:"comparison"`
}

// ClassifierStatus sums up the results of all clusters.
type ClassifierStatus struct {
	conditions.Summary `json:",inline"`

	// matching counts the clusters that meet every constraint.
	// +optional
	Matching *int32 `json:"matching,omitempty"`
	// notMatching counts the clusters that fail a constraint.
	// +optional
	NotMatching *int32 `json:"notMatching,omitempty"`
	// unknown counts the clusters that could not be judged. Their labels stay as they are.
	// +optional
	Unknown *int32 `json:"unknown,omitempty"`
	// conflicting counts the clusters on which a label could not be set.
	// +optional
	Conflicting *int32 `json:"conflicting,omitempty"`
	// problems are the first unknown or conflicting clusters, by name. The
	// ClassifierReports have the rest.
	// +optional
	// +listType=atomic
	// +kubebuilder:validation:MaxItems=10
	Problems []Problem `json:"problems,omitempty"`
}

// Problem says why one cluster is unknown or conflicting.
type Problem struct {
	// cluster is TYPE/NAMESPACE/NAME.
	// +kubebuilder:validation:MaxLength=330
	Cluster string `json:"cluster"`
	// reason is the cause in one word.
	Reason Reason `json:"reason"`
	// message has the details.
	// +optional
	// +kubebuilder:validation:MaxLength=256
	Message string `json:"message,omitempty"`
}

// StatusSummary implements conditions.Holder.
func (c *Classifier) StatusSummary() *conditions.Summary { return &c.Status.Summary }

// ClassifierList is a list of Classifiers.
// +kubebuilder:object:root=true
type ClassifierList struct {
	metav1.TypeMeta `json:",inline"`
	metav1.ListMeta `json:"metadata,omitempty"`
	Items           []Classifier `json:"items"`
}

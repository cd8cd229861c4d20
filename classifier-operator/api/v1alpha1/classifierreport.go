package v1alpha1

import (
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/types"

	"flotilla.dev/pkg/conditions"
)

const (
	// ConditionConnected says that a cluster is being evaluated.
	ConditionConnected = "Connected"
	// MaxMessageBytes is the length of every message about one cluster.
	MaxMessageBytes = 256
	// MaxClassifiers is the length of a report's results, and so the most Classifiers that are evaluated.
	MaxClassifiers = 1000
	// MaxReportedLabels is the length of a report's two lists of labels.
	MaxReportedLabels = 2000
)

// ClassifierReport holds every Classifier's result for one cluster. The
// operator creates it beside the cluster's object and deletes it with it.
//
// +kubebuilder:object:root=true
// +kubebuilder:resource:categories=flotilla
// +kubebuilder:subresource:status
// +kubebuilder:selectablefield:JSONPath=`.spec.clusterName`
// +kubebuilder:printcolumn:name="Type",type=string,JSONPath=`.spec.clusterType`
// +kubebuilder:printcolumn:name="Cluster",type=string,JSONPath=`.spec.clusterName`
// +kubebuilder:printcolumn:name="Version",type=string,JSONPath=`.status.kubernetesVersion`
// +kubebuilder:printcolumn:name="Connected",type=string,JSONPath=`.status.conditions[?(@.type=="Connected")].status`
// +kubebuilder:printcolumn:name="Reason",type=string,JSONPath=`.status.conditions[?(@.type=="Connected")].reason`
// +kubebuilder:printcolumn:name="Age",type=date,JSONPath=`.metadata.creationTimestamp`
// +kubebuilder:printcolumn:name="Message",type=string,priority=1,JSONPath=`.status.conditions[?(@.type=="Connected")].message`
type ClassifierReport struct {
	metav1.TypeMeta `json:",inline"`
	// metadata is the standard object metadata.
	// +optional
	metav1.ObjectMeta `json:"metadata,omitempty"`

	// spec names the cluster.
	// +kubebuilder:validation:XValidation:rule="self == oldSelf",message="spec is immutable"
	Spec ClassifierReportSpec `json:"spec"`
	// status holds the results and the labels.
	// +optional
	Status ClassifierReportStatus `json:"status,omitzero"`
}

// ClusterType is the way in which a cluster is registered.
// +kubebuilder:validation:Enum=Capi;Sveltos;Secret
type ClusterType string

// The types of cluster.
const (
	ClusterTypeCapi    ClusterType = "Capi"
	ClusterTypeSveltos ClusterType = "Sveltos"
	ClusterTypeSecret  ClusterType = "Secret"
)

// ClassifierReportSpec names a cluster.
type ClassifierReportSpec struct {
	// clusterNamespace is the namespace of the cluster's object.
	// +kubebuilder:validation:MaxLength=63
	ClusterNamespace string `json:"clusterNamespace"`
	// clusterName is the name of the cluster's object.
	// +kubebuilder:validation:MaxLength=253
	ClusterName string `json:"clusterName"`
	// clusterType says whether that object is a Cluster, a SveltosCluster or a Secret.
	ClusterType ClusterType `json:"clusterType"`
}

// ClassifierReportStatus holds one cluster's results and labels.
type ClassifierReportStatus struct {
	conditions.Summary `json:",inline"`

	// kubernetesVersion is the last version that the API server reported.
	// +optional
	// +kubebuilder:validation:MaxLength=256
	KubernetesVersion string `json:"kubernetesVersion,omitempty"`
	// results are sorted by Classifier. One that is not listed for its current
	// UID and generation is Unknown, for the reason Pending.
	// +optional
	// +listType=atomic
	// +kubebuilder:validation:MaxItems=1000
	Results []ClassifierResult `json:"results,omitempty"`
	// managedLabels are the keys that Classifiers own on this cluster.
	// +optional
	// +listType=atomic
	// +kubebuilder:validation:MaxItems=2000
	ManagedLabels []ManagedLabel `json:"managedLabels,omitempty"`
	// unmanagedLabels are the keys that a Classifier could not set.
	// +optional
	// +listType=atomic
	// +kubebuilder:validation:MaxItems=2000
	UnmanagedLabels []UnmanagedLabel `json:"unmanagedLabels,omitempty"`
}

// Result is the three-valued answer to whether a cluster meets constraints.
// +kubebuilder:validation:Enum=Match;NoMatch;Unknown
type Result string

// The results. Unknown never changes a label.
const (
	Match   Result = "Match"
	NoMatch Result = "NoMatch"
	Unknown Result = "Unknown"
)

// Reason says in one word why a result is Unknown or a label is not set.
// +kubebuilder:validation:MaxLength=63
type Reason string

// The reasons.
const (
	ReasonPending           Reason = "Pending"
	ReasonNotReady          Reason = "NotReady"
	ReasonPaused            Reason = "Paused"
	ReasonDeleting          Reason = "Deleting"
	ReasonUnsupported       Reason = "Unsupported"
	ReasonUnsafeKubeconfig  Reason = "UnsafeKubeconfig"
	ReasonInvalidKubeconfig Reason = "InvalidKubeconfig"
	ReasonUnreachable       Reason = "Unreachable"
	ReasonForbidden         Reason = "Forbidden"
	ReasonVersionNotServed  Reason = "VersionNotServed"
	ReasonTooLarge          Reason = "TooLarge"
	ReasonInvalidRule       Reason = "InvalidRule"
	ReasonScriptError       Reason = "ScriptError"
	ReasonAgentUnavailable  Reason = "AgentUnavailable"
	ReasonTooMany           Reason = "TooManyClassifiers"
	ReasonConflict          Reason = "Conflict"
)

// ClassifierResult is one Classifier's result for one cluster.
type ClassifierResult struct {
	// classifierName names the Classifier.
	// +kubebuilder:validation:MaxLength=253
	ClassifierName string `json:"classifierName"`
	// classifierUID tells it from an earlier one of that name.
	// +kubebuilder:validation:Type=string
	// +kubebuilder:validation:MaxLength=64
	ClassifierUID types.UID `json:"classifierUID"`
	// observedGeneration is the Classifier's generation that was evaluated.
	ObservedGeneration int64 `json:"observedGeneration"`
	// result is the answer.
	Result Result `json:"result"`
	// reason says why the result is Unknown.
	// +optional
	Reason Reason `json:"reason,omitempty"`
	// message names the deciding constraint, or is the aggregation's own.
	// +optional
	// +kubebuilder:validation:MaxLength=256
	Message string `json:"message,omitempty"`
	// removalDue is how an agent says that the Classifier still owns labels,
	// and that NoMatch has lasted for its removalDelay and been confirmed again.
	// +optional
	RemovalDue bool `json:"removalDue,omitempty"`
}

// ManagedLabel is a key and its owner.
type ManagedLabel struct {
	// key is the label's key.
	// +kubebuilder:validation:MaxLength=317
	Key string `json:"key"`
	// classifierName names the owner.
	// +kubebuilder:validation:MaxLength=253
	ClassifierName string `json:"classifierName"`
}

// UnmanagedLabel is a key that a Classifier could not set.
type UnmanagedLabel struct {
	// key is the label's key.
	// +kubebuilder:validation:MaxLength=317
	Key string `json:"key"`
	// classifierName names the Classifier that wants it.
	// +kubebuilder:validation:MaxLength=253
	ClassifierName string `json:"classifierName"`
	// failureMessage says who has it, or what else is in the way.
	// +kubebuilder:validation:MaxLength=256
	FailureMessage string `json:"failureMessage"`
}

// StatusSummary implements conditions.Holder.
func (r *ClassifierReport) StatusSummary() *conditions.Summary { return &r.Status.Summary }

// ClassifierReportList is a list of ClassifierReports.
// +kubebuilder:object:root=true
type ClassifierReportList struct {
	metav1.TypeMeta `json:",inline"`
	metav1.ListMeta `json:"metadata,omitempty"`
	Items           []ClassifierReport `json:"items"`
}

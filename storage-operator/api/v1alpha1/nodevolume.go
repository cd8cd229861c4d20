package v1alpha1

import (
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/types"

	"flotilla.dev/pkg/conditions"
)

// Action is what should happen to a volume's data.
// +kubebuilder:validation:Enum=Provide;Commit;Discard
// +kubebuilder:validation:MaxLength=7
type Action string

// The actions. Commit and Discard both end with the data removed.
const (
	ActionProvide Action = "Provide"
	ActionCommit  Action = "Commit"
	ActionDiscard Action = "Discard"
)

// CommitPolicy says when a cache volume's changes are kept.
// +kubebuilder:validation:Enum=OnSuccess;Always;Never
type CommitPolicy string

// The commit policies.
const (
	CommitOnSuccess CommitPolicy = "OnSuccess"
	CommitAlways    CommitPolicy = "Always"
	CommitNever     CommitPolicy = "Never"
)

// Reclaimed is the condition of a NodeVolume whose data has been removed.
const Reclaimed = "Reclaimed"

// The reasons of a NodeVolume that is getting on as it should.
const (
	ReasonWorking   = "Working"
	ReasonProvided  = "Provided"
	ReasonCommitted = "Committed"
	ReasonDiscarded = "Discarded"
)

// NodeVolume is the operator's own record of a volume's data, named like the
// PersistentVolume. Deleting it never deletes the data.
//
// +kubebuilder:object:root=true
// +kubebuilder:subresource:status
// +kubebuilder:resource:scope=Cluster,categories=flotilla
// +kubebuilder:selectablefield:JSONPath=`.spec.nodeName`
// +kubebuilder:printcolumn:name=Node,type=string,JSONPath=`.spec.nodeName`
// +kubebuilder:printcolumn:name=Namespace,type=string,JSONPath=`.spec.claimRef.namespace`
// +kubebuilder:printcolumn:name=Claim,type=string,JSONPath=`.spec.claimRef.name`
// +kubebuilder:printcolumn:name=Action,type=string,JSONPath=`.spec.action`
// +kubebuilder:printcolumn:name=Ready,type=string,JSONPath=`.status.conditions[?(@.type=="Ready")].status`
// +kubebuilder:printcolumn:name=Reason,type=string,JSONPath=`.status.conditions[?(@.type=="Ready")].reason`
// +kubebuilder:printcolumn:name=Age,type=date,JSONPath=`.metadata.creationTimestamp`
type NodeVolume struct {
	metav1.TypeMeta   `json:",inline"`
	metav1.ObjectMeta `json:"metadata,omitempty"`

	// spec is written by the manager.
	Spec NodeVolumeSpec `json:"spec"`
	// status says what has become of the data.
	// +optional
	Status NodeVolumeStatus `json:"status,omitzero"`
}

// CEL cannot compare a stored template that does not fit the schema, such as one
// with cpu: 0.5, even with itself. The first rule lets such a volume be reclaimed.

// NodeVolumeSpec holds all that is needed to make and remove a volume, so that
// later edits to the claim or the provisioner cannot get in the way.
//
// +kubebuilder:validation:XValidation:rule="self.nodeName == oldSelf.nodeName && self.claimRef == oldSelf.claimRef && has(self.cacheRef) == has(oldSelf.cacheRef) && (!has(self.cacheRef) || self.cacheRef == oldSelf.cacheRef) && self.path == oldSelf.path && (self.provisioner == oldSelf.provisioner || self.provisioner != self.provisioner) && has(self.env) == has(oldSelf.env) && (!has(self.env) || self.env == oldSelf.env)",message="only action and commit can be changed"
// +kubebuilder:validation:XValidation:rule="self.action != 'Provide' || oldSelf.action == 'Provide'",message="a volume that is being reclaimed cannot be provided again"
type NodeVolumeSpec struct {
	// nodeName is the node that holds the data.
	// +kubebuilder:validation:MaxLength=253
	NodeName string `json:"nodeName"`
	// claimRef is the claim that the volume was made for.
	ClaimRef ClaimReference `json:"claimRef"`
	// cacheRef is the Cache that the volume starts from and commits to.
	// +optional
	CacheRef *CacheReference `json:"cacheRef,omitempty"`
	// path is the provisioner's root directory on the node.
	// +kubebuilder:validation:MaxLength=1024
	Path string `json:"path"`
	// provisioner is a copy of the provisioner's settings.
	Provisioner StorageProvisionerSpec `json:"provisioner"`
	// env holds the annotation values that a Pod provisioner asked for.
	// +kubebuilder:validation:MaxItems=32
	// +listType=atomic
	// +optional
	Env []EnvValue `json:"env,omitempty"`
	// commit follows the claim's commit annotation.
	// +optional
	Commit CommitPolicy `json:"commit,omitempty"`
	// action is Provide while the volume is needed, then Commit or Discard.
	Action Action `json:"action"`
}

// UID is a Kubernetes UID that is safe as the name of a directory.
// +kubebuilder:validation:MaxLength=64
// +kubebuilder:validation:Pattern=`^[0-9a-z][-0-9a-z]*$`
type UID string

// ClaimReference identifies a PersistentVolumeClaim.
type ClaimReference struct {
	// namespace is the claim's namespace.
	// +kubebuilder:validation:MaxLength=63
	Namespace string `json:"namespace"`
	// name is the claim's name.
	// +kubebuilder:validation:MaxLength=253
	Name string `json:"name"`
	// uid is the claim's UID.
	UID UID `json:"uid"`
}

// CacheReference identifies a Cache in the claim's namespace.
type CacheReference struct {
	// name is the Cache's name.
	// +kubebuilder:validation:MaxLength=253
	Name string `json:"name"`
	// uid is the Cache's UID.
	UID UID `json:"uid"`
	// mode is the Cache's mode.
	Mode CacheMode `json:"mode"`
}

// EnvValue is an environment variable with a literal value.
type EnvValue struct {
	// name is the variable.
	// +kubebuilder:validation:MaxLength=253
	Name string `json:"name"`
	// value is its value.
	// +kubebuilder:validation:MaxLength=16384
	Value string `json:"value"`
}

// NodeVolumeStatus is the state of a volume's data.
type NodeVolumeStatus struct {
	conditions.Summary `json:",inline"`

	// usage is what the manager has seen of the claim's pods.
	// +optional
	Usage Usage `json:"usage,omitzero"`
	// provisioner counts the failures of the pod that makes the volume.
	// +optional
	Provisioner PodFailures `json:"provisioner,omitzero"`
	// deprovisioner counts the failures of the pod that removes the volume.
	// +optional
	Deprovisioner PodFailures `json:"deprovisioner,omitzero"`
}

// Usage is the record of a claim's pods, which outlives them.
type Usage struct {
	// lastPod is the last pod that could write to the volume.
	// +optional
	LastPod PodRecord `json:"lastPod,omitzero"`
	// server is true once a pod with restartPolicy Always has named the claim.
	// Such a claim is never deleted on pod completion.
	// +optional
	Server bool `json:"server,omitempty"`
}

// PodRecord is how a pod was last seen.
type PodRecord struct {
	// name is the pod's name.
	// +kubebuilder:validation:MaxLength=253
	Name string `json:"name"`
	// uid is the pod's UID.
	UID UID `json:"uid"`
	// phase is Running until the pod is seen to have Succeeded or Failed.
	// +kubebuilder:validation:Enum=Running;Succeeded;Failed
	Phase corev1.PodPhase `json:"phase"`
	// since is when the pod finished, or else when it was created.
	Since metav1.Time `json:"since"`
	// job is the Job that owns the pod.
	// +kubebuilder:validation:MaxLength=253
	// +optional
	Job string `json:"job,omitempty"`
}

// PodFailures paces the retries of a Pod provisioner's pod.
type PodFailures struct {
	// failures is the number of pods that have failed.
	Failures int32 `json:"failures"`
	// retryTime is the earliest time for the next pod.
	RetryTime metav1.Time `json:"retryTime"`
}

// StatusSummary implements conditions.Holder.
func (v *NodeVolume) StatusSummary() *conditions.Summary { return &v.Status.Summary }

// ClaimKey returns the claim's namespace and name.
func (v *NodeVolume) ClaimKey() types.NamespacedName {
	return types.NamespacedName{Namespace: v.Spec.ClaimRef.Namespace, Name: v.Spec.ClaimRef.Name}
}

// CacheKey returns the Cache's namespace and name. The volume must have a cacheRef.
func (v *NodeVolume) CacheKey() types.NamespacedName {
	return types.NamespacedName{Namespace: v.Spec.ClaimRef.Namespace, Name: v.Spec.CacheRef.Name}
}

// IsPublished reports whether the volume's PersistentVolume has been seen.
func (v *NodeVolume) IsPublished() bool {
	return metav1.HasAnnotation(v.ObjectMeta, PublishedAnnotation)
}

// IsReclaimed reports whether the volume's data has been removed.
func (v *NodeVolume) IsReclaimed() bool {
	return v.Spec.Action != ActionProvide && conditions.Get(v, Reclaimed).Status == metav1.ConditionTrue
}

// NodeVolumeList is a list of NodeVolumes.
// +kubebuilder:object:root=true
type NodeVolumeList struct {
	metav1.TypeMeta `json:",inline"`
	metav1.ListMeta `json:"metadata,omitempty"`
	Items           []NodeVolume `json:"items"`
}

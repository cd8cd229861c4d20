package v1alpha1

import (
	"slices"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"flotilla.dev/pkg/conditions"
)

// CacheMode says how a volume gets its view of a cache.
// +kubebuilder:validation:Enum=Overlay;Directory
// +kubebuilder:validation:MaxLength=9
type CacheMode string

// The modes of a cache.
const (
	ModeOverlay   CacheMode = "Overlay"
	ModeDirectory CacheMode = "Directory"
)

// CachePhase says whether a cache takes commits.
// +kubebuilder:validation:Enum=ready;reject
type CachePhase string

// The phases of a cache.
const (
	PhaseReady  CachePhase = "ready"
	PhaseReject CachePhase = "reject"
)

// The conditions of a Cache that is being deleted.
const (
	// PodsCleared is true once no NodeVolume refers to the cache.
	PodsCleared = "PodsCleared"
	// StorageReset is true once the nodes' copies are removed and the registry has been asked to delete its own.
	StorageReset = "StorageReset"
)

// Cache is a directory tree that volumes start from and commit to. It is
// created when a claim first names it. Deleting it resets the cache.
//
// +kubebuilder:object:root=true
// +kubebuilder:subresource:status
// +kubebuilder:resource:categories=flotilla
// +kubebuilder:printcolumn:name=Mode,type=string,JSONPath=`.spec.mode`
// +kubebuilder:printcolumn:name=Ready,type=string,JSONPath=`.status.conditions[?(@.type=="Ready")].status`
// +kubebuilder:printcolumn:name=Commits,type=integer,JSONPath=`.status.cacheGeneration`
// +kubebuilder:printcolumn:name=Used,type=integer,JSONPath=`.status.used`
// +kubebuilder:printcolumn:name=Written,type=date,JSONPath=`.status.lastWritten`
// +kubebuilder:printcolumn:name=Image,type=string,JSONPath=`.status.image`,priority=1
// +kubebuilder:printcolumn:name=Age,type=date,JSONPath=`.metadata.creationTimestamp`
type Cache struct {
	metav1.TypeMeta   `json:",inline"`
	metav1.ObjectMeta `json:"metadata,omitempty"`

	// spec holds the cache's settings.
	// +kubebuilder:default={}
	// +optional
	Spec CacheSpec `json:"spec,omitzero"`
	// status holds the cache's history.
	// +optional
	Status CacheStatus `json:"status,omitzero"`
}

// CacheSpec holds a cache's settings.
type CacheSpec struct {
	// readOnly stops commits. Volumes stay writable, and their changes are dropped.
	// +optional
	ReadOnly bool `json:"readOnly,omitempty"`

	// mode is Overlay for a copy-on-write view, or Directory for a plain copy,
	// which the data directories of Docker and BuildKit need.
	// +kubebuilder:default=Overlay
	// +kubebuilder:validation:XValidation:rule="self == oldSelf",message="mode is immutable: delete the Cache and create it again"
	// +optional
	Mode CacheMode `json:"mode,omitempty"`

	// maxLayers is the most layers that a snapshot has before it is squashed into one.
	// +kubebuilder:default=16
	// +kubebuilder:validation:Minimum=2
	// +kubebuilder:validation:Maximum=32
	// +optional
	MaxLayers int32 `json:"maxLayers,omitempty"`

	// unusedTTL is how long a node keeps a copy that no volume uses.
	// +kubebuilder:default="168h"
	// +kubebuilder:validation:Type=string
	// +kubebuilder:validation:MaxLength=32
	// +kubebuilder:validation:XValidation:rule="self.matches('^([0-9]+([.][0-9]+)?(ms|s|m|h))+$') && duration(self) > duration('0s')",message="must be a positive duration in h, m or s, such as 168h"
	// +optional
	UnusedTTL metav1.Duration `json:"unusedTTL,omitzero"`
}

// CacheStatus is the history of a cache.
type CacheStatus struct {
	conditions.Summary `json:",inline"`

	// phase is ready, or reject while the cache is being deleted.
	// +optional
	Phase CachePhase `json:"phase,omitempty"`
	// image is where the cache is pushed to.
	// +kubebuilder:validation:MaxLength=512
	// +optional
	Image string `json:"image,omitempty"`
	// lastImageID is the digest of the newest snapshot in the registry.
	// +kubebuilder:validation:MaxLength=135
	// +optional
	LastImageID string `json:"lastImageID,omitempty"`
	// lastImageGeneration is the generation of that snapshot.
	// +optional
	LastImageGeneration int64 `json:"lastImageGeneration,omitempty"`
	// cacheGeneration counts the commits.
	// +optional
	CacheGeneration int64 `json:"cacheGeneration,omitempty"`
	// used counts the volumes served.
	// +optional
	Used int64 `json:"used,omitempty"`
	// lastUsed is when the last volume was served.
	// +optional
	LastUsed *metav1.Time `json:"lastUsed,omitempty"`
	// lastWritten is when the last commit was made.
	// +optional
	LastWritten *metav1.Time `json:"lastWritten,omitempty"`
	// lastReset says when deletion began.
	// +optional
	LastReset *CacheReset `json:"lastReset,omitempty"`
	// nodes are the nodes that hold a copy. The limit is twice the 5,000 nodes
	// that Kubernetes supports, so that no agent's entry is refused.
	// +kubebuilder:validation:MaxItems=10000
	// +listType=map
	// +listMapKey=name
	// +optional
	Nodes []CacheNode `json:"nodes,omitempty"`
}

// CacheReset records the start of a reset.
type CacheReset struct {
	// cacheGeneration is the generation that was dropped.
	CacheGeneration int64 `json:"cacheGeneration"`
	// resetTime is when.
	ResetTime metav1.Time `json:"resetTime"`
}

// CacheNode is one node's copy of a cache.
type CacheNode struct {
	// name is the node.
	// +kubebuilder:validation:MaxLength=253
	Name string `json:"name"`
	// cacheGeneration is the generation of the node's snapshot.
	// +optional
	CacheGeneration int64 `json:"cacheGeneration,omitempty"`
	// snapshotID identifies the node's snapshot.
	// +kubebuilder:validation:MaxLength=64
	// +optional
	SnapshotID string `json:"snapshotID,omitempty"`
	// lastUsed is when the node last served a volume.
	// +optional
	LastUsed *metav1.Time `json:"lastUsed,omitempty"`
	// lastImageID is the digest that the node last pushed or pulled.
	// +kubebuilder:validation:MaxLength=135
	// +optional
	LastImageID string `json:"lastImageID,omitempty"`
	// lastError is the node's last failure to commit, push or pull.
	// +optional
	LastError *CacheError `json:"lastError,omitempty"`
}

// CacheError is a failure to commit, push or pull.
type CacheError struct {
	// volumeName is the volume concerned, if any.
	// +kubebuilder:validation:MaxLength=253
	// +optional
	VolumeName string `json:"volumeName,omitempty"`
	// cacheGeneration is the cache's generation at the time.
	CacheGeneration int64 `json:"cacheGeneration"`
	// error says what went wrong.
	// +kubebuilder:validation:MaxLength=512
	Error string `json:"error"`
	// happened is when.
	Happened metav1.Time `json:"happened"`
}

// StatusSummary implements conditions.Holder.
func (c *Cache) StatusSummary() *conditions.Summary { return &c.Status.Summary }

// TakesCommits reports whether volumes may commit to the cache.
func (c *Cache) TakesCommits() bool { return !c.Spec.ReadOnly && c.DeletionTimestamp == nil }

// Node returns a node's entry, or nil.
func (s *CacheStatus) Node(name string) *CacheNode {
	if i := slices.IndexFunc(s.Nodes, func(n CacheNode) bool { return n.Name == name }); i >= 0 {
		return &s.Nodes[i]
	}
	return nil
}

// RemoveNode drops a node's entry.
func (s *CacheStatus) RemoveNode(name string) {
	s.Nodes = slices.DeleteFunc(s.Nodes, func(n CacheNode) bool { return n.Name == name })
}

// CacheList is a list of Caches.
// +kubebuilder:object:root=true
type CacheList struct {
	metav1.TypeMeta `json:",inline"`
	metav1.ListMeta `json:"metadata,omitempty"`
	Items           []Cache `json:"items"`
}

package v1alpha1

import (
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime"

	"flotilla.dev/pkg/conditions"
)

// ProvisionerType says how volumes are made.
// +kubebuilder:validation:Enum=Pod;Local;Cache
// +kubebuilder:validation:MaxLength=5
type ProvisionerType string

// The types of provisioner.
const (
	TypePod   ProvisionerType = "Pod"
	TypeLocal ProvisionerType = "Local"
	TypeCache ProvisionerType = "Cache"
)

// StorageProvisioner serves the StorageClasses that name it. It is honoured
// only in the manager's namespace.
//
// +kubebuilder:object:root=true
// +kubebuilder:subresource:status
// +kubebuilder:resource:categories=flotilla
// +kubebuilder:printcolumn:name=Provisioner,type=string,JSONPath=`.spec.name`
// +kubebuilder:printcolumn:name=Type,type=string,JSONPath=`.spec.type`
// +kubebuilder:printcolumn:name=Ready,type=string,JSONPath=`.status.conditions[?(@.type=="Ready")].status`
// +kubebuilder:printcolumn:name=Reason,type=string,JSONPath=`.status.conditions[?(@.type=="Ready")].reason`
// +kubebuilder:printcolumn:name=Age,type=date,JSONPath=`.metadata.creationTimestamp`
type StorageProvisioner struct {
	metav1.TypeMeta   `json:",inline"`
	metav1.ObjectMeta `json:"metadata,omitempty"`

	// spec says how volumes are made and removed.
	// +kubebuilder:validation:XValidation:rule="self.name == oldSelf.name",message="name is immutable"
	// +kubebuilder:validation:XValidation:rule="self.type == oldSelf.type",message="type is immutable"
	Spec StorageProvisionerSpec `json:"spec"`
	// status says whether this provisioner serves its name.
	// +optional
	Status StorageProvisionerStatus `json:"status,omitzero"`
}

// StorageProvisionerSpec holds a provisioner's settings.
//
// +kubebuilder:validation:XValidation:rule="self.type != 'Pod' || (has(self.podTemplate) && has(self.persistentVolumeTemplate))",message="type Pod needs podTemplate and persistentVolumeTemplate"
// +kubebuilder:validation:XValidation:rule="self.type == 'Pod' || !(has(self.podTemplate) || has(self.persistentVolumeTemplate) || has(self.containers) || has(self.env))",message="podTemplate, persistentVolumeTemplate, containers and env are only for type Pod"
// +kubebuilder:validation:XValidation:rule="self.type == 'Cache' || !has(self.registry)",message="registry is only for type Cache"
type StorageProvisionerSpec struct {
	// name is what StorageClasses give as their provisioner. Of several
	// StorageProvisioners with one name, the oldest serves.
	// +kubebuilder:validation:MinLength=1
	// +kubebuilder:validation:MaxLength=317
	Name string `json:"name"`

	// type is Local for plain directories, Cache for build caches, or Pod for
	// volumes that pods of your own make and remove.
	// +kubebuilder:default=Pod
	// +optional
	Type ProvisionerType `json:"type,omitempty"`

	// deprovisionOnPodCompletion deletes a claim once its pods and their Jobs have finished.
	// +optional
	DeprovisionOnPodCompletion bool `json:"deprovisionOnPodCompletion,omitempty"`

	// nodes give each node its root directory; the first match wins. Without
	// entries, every node uses /var/lib/flotilla/storage.
	// +kubebuilder:validation:MaxItems=256
	// +listType=atomic
	// +optional
	Nodes []NodeRoot `json:"nodes,omitempty"`

	// registry shares caches between nodes.
	// +optional
	Registry *Registry `json:"registry,omitempty"`

	// The two templates stay raw, because their strings hold variables.
	// test/cmd/templategen writes their schemas and limits.

	// podTemplate is the PodSpec of the pods that make and remove a volume. It
	// needs a container called main, with an image and without args. The
	// manager checks that it has at most 256 KiB in all, as JSON.
	// +optional
	PodTemplate *runtime.RawExtension `json:"podTemplate,omitempty"`

	// persistentVolumeTemplate is the PersistentVolumeSpec that each volume starts
	// from. The manager checks that it has at most 256 KiB in all, as JSON.
	// +optional
	PersistentVolumeTemplate *runtime.RawExtension `json:"persistentVolumeTemplate,omitempty"`

	// containers override the container main in each of the two pods.
	// +optional
	Containers Containers `json:"containers,omitzero"`

	// env passes annotations of the claim to both pods.
	// +kubebuilder:validation:MaxItems=32
	// +listType=map
	// +listMapKey=name
	// +optional
	Env []AnnotationEnv `json:"env,omitempty"`
}

// NodeRoot gives some nodes a root directory.
type NodeRoot struct {
	// name is a glob of node names, such as "ssd-*".
	// +kubebuilder:default="*"
	// +kubebuilder:validation:MaxLength=253
	// +optional
	Name string `json:"name,omitempty"`

	// path is the root directory.
	// +kubebuilder:default="/var/lib/flotilla/storage"
	// +kubebuilder:validation:MaxLength=1024
	// +kubebuilder:validation:XValidation:rule="self.matches('^(/[^/]+)+$') && !self.matches('/[.][.]?(/|$)')",message="must be an absolute path other than /, without a trailing slash, //, . or .."
	// +optional
	Path string `json:"path,omitempty"`
}

// Registry is where caches are pushed to and pulled from.
type Registry struct {
	// repository is a host and a path, such as registry.example.com/caches. Each
	// cache is the image <repository>/<namespace>:<Cache UID>.
	// +kubebuilder:validation:MinLength=1
	// +kubebuilder:validation:MaxLength=190
	Repository string `json:"repository"`

	// secretName names a dockerconfigjson Secret in the manager's namespace.
	// +kubebuilder:validation:MaxLength=253
	// +optional
	SecretName string `json:"secretName,omitempty"`

	// insecure allows plain HTTP and certificates that cannot be verified.
	// +optional
	Insecure bool `json:"insecure,omitempty"`
}

// Containers holds the overrides for both pods.
type Containers struct {
	// provisioner applies to the pod that makes a volume.
	// +optional
	Provisioner ContainerOverride `json:"provisioner,omitzero"`
	// deprovisioner applies to the pod that removes a volume.
	// +optional
	Deprovisioner ContainerOverride `json:"deprovisioner,omitzero"`
}

// ContainerOverride changes the container main.
type ContainerOverride struct {
	// command replaces the container's command.
	// +kubebuilder:validation:MaxItems=64
	// +kubebuilder:validation:items:MaxLength=32768
	// +listType=atomic
	// +optional
	Command []string `json:"command,omitempty"`

	// env adds to the container's variables, replacing those of the same name.
	// +kubebuilder:validation:MaxItems=64
	// +listType=atomic
	// +optional
	Env []EnvVar `json:"env,omitempty"`
}

// AnnotationEnv passes one annotation of a claim to the pods.
type AnnotationEnv struct {
	// name is the environment variable.
	// +kubebuilder:validation:MaxLength=253
	// +kubebuilder:validation:Pattern=`^[-._a-zA-Z][-._a-zA-Z0-9]*$`
	Name string `json:"name"`

	// annotation is the annotation whose value the variable gets, literally.
	// +kubebuilder:validation:MinLength=1
	// +kubebuilder:validation:MaxLength=317
	Annotation string `json:"annotation"`

	// required keeps claims without the annotation Pending.
	// +kubebuilder:default=true
	// +optional
	Required *bool `json:"required,omitempty"`
}

// StorageProvisionerStatus is the state of a provisioner.
type StorageProvisionerStatus struct {
	conditions.Summary `json:",inline"`
}

// StatusSummary implements conditions.Holder.
func (p *StorageProvisioner) StatusSummary() *conditions.Summary { return &p.Status.Summary }

// StorageProvisionerList is a list of StorageProvisioners.
// +kubebuilder:object:root=true
type StorageProvisionerList struct {
	metav1.TypeMeta `json:",inline"`
	metav1.ListMeta `json:"metadata,omitempty"`
	Items           []StorageProvisioner `json:"items"`
}

package v1alpha1

import "k8s.io/apimachinery/pkg/api/resource"

// EnvVar has the fields of a container's variable, with limits.
type EnvVar struct {
	// name is the variable.
	// +kubebuilder:validation:MaxLength=253
	Name string `json:"name"`
	// value is its value, in which the kubelet expands $(NAME).
	// +kubebuilder:validation:MaxLength=32768
	// +optional
	Value string `json:"value,omitempty"`
	// valueFrom takes the value from elsewhere, as in a pod.
	// +optional
	ValueFrom *EnvSource `json:"valueFrom,omitempty"`
}

// EnvSource is where a variable's value comes from.
type EnvSource struct {
	// configMapKeyRef is a key of a ConfigMap in the manager's namespace.
	// +optional
	ConfigMapKeyRef *KeySource `json:"configMapKeyRef,omitempty"`
	// secretKeyRef is a key of a Secret in the manager's namespace.
	// +optional
	SecretKeyRef *KeySource `json:"secretKeyRef,omitempty"`
	// fieldRef is a field of the pod.
	// +optional
	FieldRef *FieldSource `json:"fieldRef,omitempty"`
	// resourceFieldRef is a request or a limit of a container.
	// +optional
	ResourceFieldRef *ResourceSource `json:"resourceFieldRef,omitempty"`
	// fileKeyRef is a key in a file of variables.
	// +optional
	FileKeyRef *FileSource `json:"fileKeyRef,omitempty"`
}

// KeySource is a key of a ConfigMap or a Secret.
type KeySource struct {
	// name is the object's name.
	// +kubebuilder:validation:MaxLength=253
	// +optional
	Name string `json:"name,omitempty"`
	// key is the key.
	// +kubebuilder:validation:MaxLength=253
	Key string `json:"key"`
	// optional lets the pod start without the key.
	// +optional
	Optional bool `json:"optional,omitempty"`
}

// FieldSource is a field of the pod.
type FieldSource struct {
	// apiVersion is the version that fieldPath refers to. The default is v1.
	// +kubebuilder:validation:MaxLength=63
	// +optional
	APIVersion string `json:"apiVersion,omitempty"`
	// fieldPath is a path such as spec.nodeName.
	// +kubebuilder:validation:MaxLength=512
	FieldPath string `json:"fieldPath"`
}

// ResourceSource is a request or a limit of a container.
type ResourceSource struct {
	// containerName defaults to main.
	// +kubebuilder:validation:MaxLength=63
	// +optional
	ContainerName string `json:"containerName,omitempty"`
	// resource is a name such as limits.memory.
	// +kubebuilder:validation:MaxLength=253
	Resource string `json:"resource"`
	// divisor is the unit of the value. The default is 1.
	// +kubebuilder:validation:XIntOrString
	// +kubebuilder:validation:MaxLength=32
	// +optional
	Divisor resource.Quantity `json:"divisor,omitzero"`
}

// FileSource is a key in a file of variables.
type FileSource struct {
	// volumeName is the pod's volume that holds the file.
	// +kubebuilder:validation:MaxLength=63
	VolumeName string `json:"volumeName"`
	// path is the file, relative to the volume.
	// +kubebuilder:validation:MaxLength=1024
	Path string `json:"path"`
	// key is the key.
	// +kubebuilder:validation:MaxLength=253
	Key string `json:"key"`
	// optional lets the pod start without the key.
	// +optional
	Optional bool `json:"optional,omitempty"`
}

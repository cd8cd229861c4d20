// Package v1alpha1 is the API of storage-operator.
//
// +kubebuilder:object:generate=true
// +groupName=storage.flotilla.dev
package v1alpha1

import (
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/apimachinery/pkg/runtime/schema"
)

// GroupVersion is the group and version of these kinds.
var GroupVersion = schema.GroupVersion{Group: "storage.flotilla.dev", Version: "v1alpha1"}

var schemeBuilder = runtime.NewSchemeBuilder(func(scheme *runtime.Scheme) error {
	scheme.AddKnownTypes(GroupVersion,
		&StorageProvisioner{}, &StorageProvisionerList{}, &Cache{}, &CacheList{}, &NodeVolume{}, &NodeVolumeList{})
	metav1.AddToGroupVersion(scheme, GroupVersion)
	return nil
})

// AddToScheme registers these kinds.
var AddToScheme = schemeBuilder.AddToScheme

const (
	// CacheNameAnnotation names a claim's Cache, in the claim's namespace.
	CacheNameAnnotation = "storage.flotilla.dev/cache-name"
	// LegacyCacheNameAnnotation is k8storagex's name for CacheNameAnnotation.
	LegacyCacheNameAnnotation = "k8storagex.mgoltzsche.github.com/cache-name"
	// CommitAnnotation holds a claim's CommitPolicy.
	CommitAnnotation = "storage.flotilla.dev/commit"
	// PublishedAnnotation marks a NodeVolume whose PersistentVolume has existed.
	// Its data is from then on removed only as that PersistentVolume says.
	PublishedAnnotation = "storage.flotilla.dev/published"
	// HelperLabel marks the pods of Pod provisioners, with their NodeVolume's name.
	HelperLabel = "storage.flotilla.dev/node-volume"
	// Finalizer holds a PersistentVolume or a Cache until its data is dealt with.
	Finalizer = "storage.flotilla.dev/cleanup"

	// DefaultRoot is where a node keeps volumes and caches unless told otherwise.
	DefaultRoot = "/var/lib/flotilla/storage"
)

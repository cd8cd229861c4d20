// Package provisioner turns a provisioner's settings and a claim into the
// objects that make a volume. It does no I/O.
package provisioner

import (
	"cmp"
	"errors"
	"fmt"
	"path"
	"slices"
	"strings"

	"github.com/google/go-containerregistry/pkg/name"
	"k8s.io/apimachinery/pkg/runtime"

	"flotilla.dev/storage-operator/api/v1alpha1"
)

// maxTemplateBytes bounds the sum of a template's fields, which a schema cannot.
// Every NodeVolume holds a copy of both templates.
const maxTemplateBytes = 256 << 10

var builtIn = []v1alpha1.StorageProvisionerSpec{
	{Name: "storage.flotilla.dev/local", Type: v1alpha1.TypeLocal},
	{Name: "storage.flotilla.dev/cache", Type: v1alpha1.TypeCache, DeprovisionOnPodCompletion: true},
}

// Serving returns the oldest of the objects that claim a provisioner name, or nil.
func Serving(objects []v1alpha1.StorageProvisioner, provisionerName string) *v1alpha1.StorageProvisioner {
	rivals := slices.DeleteFunc(slices.Clone(objects), func(p v1alpha1.StorageProvisioner) bool {
		return p.Spec.Name != provisionerName || p.DeletionTimestamp != nil
	})
	if len(rivals) == 0 {
		return nil
	}
	return new(slices.MinFunc(rivals, func(a, b v1alpha1.StorageProvisioner) int {
		return cmp.Or(a.CreationTimestamp.Compare(b.CreationTimestamp.Time), cmp.Compare(a.Name, b.Name))
	}))
}

// Resolve returns the settings behind a provisioner name, or nil if the name is somebody else's.
func Resolve(objects []v1alpha1.StorageProvisioner, provisionerName string) *v1alpha1.StorageProvisionerSpec {
	if serving := Serving(objects, provisionerName); serving != nil {
		return &serving.Spec
	}
	for _, spec := range builtIn {
		if spec.Name == provisionerName {
			return &spec
		}
	}
	return nil
}

// Root returns a node's root directory, or "" if it has none.
func Root(spec *v1alpha1.StorageProvisionerSpec, node string) string {
	if len(spec.Nodes) == 0 {
		return v1alpha1.DefaultRoot
	}
	for _, entry := range spec.Nodes {
		// Node names are lower case, and Validate reports bad globs.
		if matches, _ := path.Match(strings.ToLower(cmp.Or(entry.Name, "*")), node); matches {
			return entry.Path
		}
	}
	return ""
}

// Image returns the image that holds a cache.
func Image(registry *v1alpha1.Registry, namespace string, cache v1alpha1.UID) string {
	return fmt.Sprintf("%s/%s:%s", strings.TrimRight(registry.Repository, "/"), namespace, cache)
}

// Validate finds the faults in settings that the API server cannot.
func Validate(spec *v1alpha1.StorageProvisionerSpec) error {
	for i, entry := range spec.Nodes {
		if _, err := path.Match(entry.Name, ""); err != nil {
			return fmt.Errorf("nodes[%d].name %q: %w", i, entry.Name, err)
		}
	}
	if spec.Registry != nil {
		// Strict, because a repository without a host would mean Docker Hub.
		_, err := name.NewTag(Image(spec.Registry, "namespace", "uid"), name.StrictValidation)
		if err != nil || strings.Contains(spec.Registry.Repository, "://") {
			return errors.New("registry.repository must be a host and a lower-case path, without scheme, credentials or tag, such as registry.example.com/caches")
		}
	}
	if spec.Type == v1alpha1.TypePod {
		return validateTemplates(spec)
	}
	return nil
}

// validateTemplates builds the objects of a made-up volume.
func validateTemplates(spec *v1alpha1.StorageProvisionerSpec) error {
	for _, template := range []*runtime.RawExtension{spec.PodTemplate, spec.PersistentVolumeTemplate} {
		if template != nil && len(template.Raw) > maxTemplateBytes {
			return fmt.Errorf("podTemplate and persistentVolumeTemplate may each have at most %d KiB; put long scripts in the image or a ConfigMap", maxTemplateBytes>>10)
		}
	}
	sample := &v1alpha1.NodeVolume{Spec: v1alpha1.NodeVolumeSpec{NodeName: "node", Path: v1alpha1.DefaultRoot, Provisioner: *spec}}
	for _, step := range []Step{Provision, Deprovision} {
		if _, err := PodSpec(sample, step); err != nil {
			return err
		}
	}
	_, err := volumeTemplate(sample)
	return err
}

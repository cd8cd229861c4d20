package provisioner

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strings"

	corev1 "k8s.io/api/core/v1"
	storagev1 "k8s.io/api/storage/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/util/validation"
	"k8s.io/utils/ptr"

	"flotilla.dev/storage-operator/api/v1alpha1"
)

// SelectedNodeAnnotation is where the scheduler names a claim's node.
const SelectedNodeAnnotation = "volume.kubernetes.io/selected-node"

const maxEnvBytes = 16 << 10

// Request is a claim that a provisioner can serve.
type Request struct {
	// Volume lacks its cacheRef, and its node until one is selected.
	Volume *v1alpha1.NodeVolume
	// CacheName is empty unless the provisioner's type is Cache.
	CacheName string
}

// VolumeName returns the name of a claim's PersistentVolume and NodeVolume.
func VolumeName(claim *corev1.PersistentVolumeClaim) string { return "pvc-" + string(claim.UID) }

// ClassName returns the name of a claim's StorageClass, as Kubernetes reads it.
func ClassName(claim *corev1.PersistentVolumeClaim) string {
	return cmp.Or(claim.Annotations[corev1.BetaStorageClassAnnotation], ptr.Deref(claim.Spec.StorageClassName, ""))
}

// NewRequest checks a claim. The error tells its owner what to change.
func NewRequest(claim *corev1.PersistentVolumeClaim, class *storagev1.StorageClass, spec *v1alpha1.StorageProvisionerSpec) (Request, error) {
	if err := Validate(spec); err != nil {
		return Request{}, fmt.Errorf("the StorageProvisioner for %s is invalid: %w", spec.Name, err)
	}
	node := claim.Annotations[SelectedNodeAnnotation]
	volume := &v1alpha1.NodeVolume{
		ObjectMeta: metav1.ObjectMeta{Name: VolumeName(claim)},
		Spec: v1alpha1.NodeVolumeSpec{
			NodeName:    node,
			ClaimRef:    v1alpha1.ClaimReference{Namespace: claim.Namespace, Name: claim.Name, UID: v1alpha1.UID(claim.UID)},
			Path:        Root(spec, node),
			Provisioner: *spec,
			Action:      v1alpha1.ActionProvide,
		},
	}
	volume.Spec.Provisioner.Nodes = nil // The path is what they came to.
	volume.Spec.Provisioner.PodTemplate = quoteFractions(spec.PodTemplate)
	volume.Spec.Provisioner.PersistentVolumeTemplate = quoteFractions(spec.PersistentVolumeTemplate)
	request := Request{Volume: volume}

	var nameErr, policyErr, envErr error
	if spec.Type == v1alpha1.TypeCache {
		request.CacheName, nameErr = cacheName(claim)
		volume.Spec.Commit, policyErr = CommitPolicy(claim)
	}
	volume.Spec.Env, envErr = annotationEnv(claim, spec.Env)
	return request, cmp.Or(checkFeatures(claim), checkFit(claim, volume), nameErr, policyErr, envErr, checkClass(class, volume))
}

func checkFeatures(claim *corev1.PersistentVolumeClaim) error {
	switch {
	case claim.Spec.DataSource != nil || claim.Spec.DataSourceRef != nil:
		return errors.New("a data source is not supported: the volume would start empty")
	case claim.Spec.Selector != nil:
		return errors.New("a selector is not supported: new volumes have no labels to match")
	case ptr.Deref(claim.Spec.VolumeAttributesClassName, "") != "":
		return errors.New("volumeAttributesClassName is not supported")
	}
	return nil
}

func checkClass(class *storagev1.StorageClass, volume *v1alpha1.NodeVolume) error {
	switch {
	case volume.Spec.NodeName == "" && !ptr.Equal(class.VolumeBindingMode, new(storagev1.VolumeBindingWaitForFirstConsumer)):
		return fmt.Errorf("no node is selected: StorageClass %s needs volumeBindingMode WaitForFirstConsumer", class.Name)
	case volume.Spec.Provisioner.Type == v1alpha1.TypeCache && len(class.MountOptions) > 0:
		return fmt.Errorf("StorageClass %s has mountOptions, which cache volumes do not support", class.Name)
	}
	return nil
}

// checkFit refuses a claim that Kubernetes would not bind to the volume.
func checkFit(claim *corev1.PersistentVolumeClaim, volume *v1alpha1.NodeVolume) error {
	offer, err := volumeTemplate(volume)
	if err != nil {
		return err
	}
	if wanted := ptr.Deref(claim.Spec.VolumeMode, corev1.PersistentVolumeFilesystem); wanted != *offer.VolumeMode {
		return fmt.Errorf("volumeMode %s is not supported, only %s", wanted, *offer.VolumeMode)
	}
	for _, mode := range claim.Spec.AccessModes {
		if !slices.Contains(offer.AccessModes, mode) {
			return fmt.Errorf("access mode %s is not supported, only %v", mode, offer.AccessModes)
		}
	}
	if size, wanted := offer.Capacity.Storage(), claim.Spec.Resources.Requests.Storage(); !size.IsZero() && size.Cmp(*wanted) < 0 {
		return fmt.Errorf("the claim asks for %s, but this provisioner's volumes have %s", wanted, size)
	}
	return nil
}

func cacheName(claim *corev1.PersistentVolumeClaim) (string, error) {
	current, legacy := claim.Annotations[v1alpha1.CacheNameAnnotation], claim.Annotations[v1alpha1.LegacyCacheNameAnnotation]
	name := cmp.Or(current, legacy)
	switch {
	case name == "":
		return "", fmt.Errorf("the claim needs the annotation %s", v1alpha1.CacheNameAnnotation)
	case legacy != "" && legacy != name:
		return "", fmt.Errorf("the annotations %s and %s name different caches", v1alpha1.CacheNameAnnotation, v1alpha1.LegacyCacheNameAnnotation)
	case len(validation.IsDNS1123Subdomain(name)) > 0:
		return "", fmt.Errorf("the cache name %.64q must be a DNS subdomain: up to 253 lower-case letters, digits, '-' and '.'", name)
	}
	return name, nil
}

// CommitPolicy reads a claim's commit annotation. An invalid one commits nothing.
func CommitPolicy(claim *corev1.PersistentVolumeClaim) (v1alpha1.CommitPolicy, error) {
	value := cmp.Or(strings.TrimSpace(claim.Annotations[v1alpha1.CommitAnnotation]), string(v1alpha1.CommitOnSuccess))
	for _, policy := range []v1alpha1.CommitPolicy{v1alpha1.CommitOnSuccess, v1alpha1.CommitAlways, v1alpha1.CommitNever} {
		if strings.EqualFold(value, string(policy)) {
			return policy, nil
		}
	}
	return v1alpha1.CommitNever, fmt.Errorf("the annotation %s must be OnSuccess, Always or Never, not %.64q", v1alpha1.CommitAnnotation, value)
}

func annotationEnv(claim *corev1.PersistentVolumeClaim, wanted []v1alpha1.AnnotationEnv) ([]v1alpha1.EnvValue, error) {
	var env []v1alpha1.EnvValue
	for _, entry := range wanted {
		value, present := claim.Annotations[entry.Annotation]
		switch {
		case len(value) > maxEnvBytes || strings.ContainsRune(value, 0):
			return nil, fmt.Errorf("the annotation %s must be at most %d bytes, without NUL characters", entry.Annotation, maxEnvBytes)
		case present:
			env = append(env, v1alpha1.EnvValue{Name: entry.Name, Value: value})
		case ptr.Deref(entry.Required, true):
			return nil, fmt.Errorf("the claim needs the annotation %s", entry.Annotation)
		}
	}
	return env, nil
}

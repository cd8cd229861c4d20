package provisioner

import (
	"errors"
	"fmt"
	"slices"

	corev1 "k8s.io/api/core/v1"
	storagev1 "k8s.io/api/storage/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/utils/ptr"

	"flotilla.dev/storage-operator/api/v1alpha1"
	"flotilla.dev/storage-operator/internal/store"
)

// provisionedByAnnotation makes Kubernetes leave a volume's deletion to us.
const provisionedByAnnotation = "pv.kubernetes.io/provisioned-by"

// PersistentVolume returns the volume that Kubernetes binds to the claim.
// hostname is the node's value of the label kubernetes.io/hostname.
func PersistentVolume(volume *v1alpha1.NodeVolume, claim *corev1.PersistentVolumeClaim, class *storagev1.StorageClass, hostname string) (*corev1.PersistentVolume, error) {
	spec, err := volumeTemplate(volume)
	if err != nil {
		return nil, err
	}
	spec.StorageClassName = class.Name
	spec.ClaimRef = &corev1.ObjectReference{APIVersion: "v1", Kind: "PersistentVolumeClaim", Namespace: claim.Namespace, Name: claim.Name, UID: claim.UID}
	if volume.Spec.Provisioner.Type != v1alpha1.TypePod {
		spec.AccessModes = claim.Spec.AccessModes
	}
	if spec.Capacity.Storage().IsZero() {
		spec.Capacity = corev1.ResourceList{corev1.ResourceStorage: *claim.Spec.Resources.Requests.Storage()}
	}
	if spec.MountOptions == nil {
		spec.MountOptions = class.MountOptions
	}
	if ptr.Deref(class.ReclaimPolicy, "") == corev1.PersistentVolumeReclaimRetain {
		spec.PersistentVolumeReclaimPolicy = corev1.PersistentVolumeReclaimRetain
	}
	if spec.PersistentVolumeReclaimPolicy != corev1.PersistentVolumeReclaimRetain {
		spec.PersistentVolumeReclaimPolicy = corev1.PersistentVolumeReclaimDelete
	}
	if spec.NodeAffinity == nil {
		if hostname == "" {
			return nil, fmt.Errorf("node %s needs the label %s", volume.Spec.NodeName, corev1.LabelHostname)
		}
		spec.NodeAffinity = &corev1.VolumeNodeAffinity{Required: &corev1.NodeSelector{NodeSelectorTerms: []corev1.NodeSelectorTerm{{
			MatchExpressions: []corev1.NodeSelectorRequirement{{Key: corev1.LabelHostname, Operator: corev1.NodeSelectorOpIn, Values: []string{hostname}}},
		}}}}
	}
	return &corev1.PersistentVolume{
		ObjectMeta: metav1.ObjectMeta{
			Name:        volume.Name,
			Annotations: map[string]string{provisionedByAnnotation: volume.Spec.Provisioner.Name},
			Finalizers:  []string{v1alpha1.Finalizer},
		},
		Spec: spec,
	}, nil
}

// volumeTemplate returns the part of a PersistentVolume that the provisioner decides.
func volumeTemplate(volume *v1alpha1.NodeVolume) (corev1.PersistentVolumeSpec, error) {
	spec := corev1.PersistentVolumeSpec{VolumeMode: new(corev1.PersistentVolumeFilesystem)}
	if volume.Spec.Provisioner.Type == v1alpha1.TypePod {
		if err := variablesOf(volume).decode("persistentVolumeTemplate", volume.Spec.Provisioner.PersistentVolumeTemplate, &spec); err != nil {
			return spec, err
		}
		return spec, checkTemplate(&spec)
	}
	spec.AccessModes = []corev1.PersistentVolumeAccessMode{corev1.ReadWriteOnce, corev1.ReadWriteOncePod}
	overlay := volume.Spec.CacheRef != nil && volume.Spec.CacheRef.Mode == v1alpha1.ModeOverlay
	path := store.DataPath(volume.Spec.Path, string(volume.Spec.ClaimRef.UID), overlay)
	if volume.Spec.Provisioner.Type == v1alpha1.TypeLocal {
		spec.Local = &corev1.LocalVolumeSource{Path: path}
	} else {
		// The kubelet would apply fsGroup to a local volume, and so copy up the whole cache.
		spec.HostPath = &corev1.HostPathVolumeSource{Path: path, Type: new(corev1.HostPathDirectory)}
	}
	return spec, nil
}

func checkTemplate(spec *corev1.PersistentVolumeSpec) error {
	policies := []corev1.PersistentVolumeReclaimPolicy{"", corev1.PersistentVolumeReclaimRetain, corev1.PersistentVolumeReclaimDelete}
	switch {
	case spec.VolumeMode == nil || len(spec.AccessModes) == 0 || spec.PersistentVolumeSource == corev1.PersistentVolumeSource{}:
		return errors.New("persistentVolumeTemplate needs accessModes and a source, such as hostPath")
	case !slices.Contains(policies, spec.PersistentVolumeReclaimPolicy):
		return fmt.Errorf("persistentVolumeTemplate: persistentVolumeReclaimPolicy must be Retain or Delete, not %q", spec.PersistentVolumeReclaimPolicy)
	}
	return nil
}

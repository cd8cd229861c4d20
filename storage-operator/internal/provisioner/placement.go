package provisioner

import (
	"reflect"

	"flotilla.dev/storage-operator/api/v1alpha1"
)

// RemovalNeedsNode is false for a Pod provisioner that places its pods without
// regard to the volume's node, as one for a file server does.
func RemovalNeedsNode(volume *v1alpha1.NodeVolume) bool {
	if volume.Spec.Provisioner.Type != v1alpha1.TypePod {
		return true
	}
	pod, err := PodSpec(volume, Deprovision)
	other, _ := PodSpec(onAnotherNode(volume), Deprovision)
	return err != nil || pod.NodeName == volume.Spec.NodeName ||
		!reflect.DeepEqual(pod.NodeSelector, other.NodeSelector) || !reflect.DeepEqual(pod.Affinity, other.Affinity)
}

// UseNeedsNode is false if the PersistentVolume has a node affinity that has nothing to do with the volume's node.
func UseNeedsNode(volume *v1alpha1.NodeVolume) bool {
	spec, err := volumeTemplate(volume)
	other, _ := volumeTemplate(onAnotherNode(volume))
	return err != nil || spec.NodeAffinity == nil || !reflect.DeepEqual(spec.NodeAffinity, other.NodeAffinity)
}

// onAnotherNode shows which parts of the templates depend on the node.
func onAnotherNode(volume *v1alpha1.NodeVolume) *v1alpha1.NodeVolume {
	moved := *volume
	moved.Spec.NodeName += "-other"
	return &moved
}

package provisioner

import (
	"slices"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/util/sets"
	"k8s.io/utils/ptr"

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
	return err != nil || tiedTo(volume, placementOf(&pod), placementOf(&other))
}

// UseNeedsNode is false if the PersistentVolume has a node affinity that has nothing to do with the volume's node.
func UseNeedsNode(volume *v1alpha1.NodeVolume) bool {
	spec, err := volumeTemplate(volume)
	other, _ := volumeTemplate(onAnotherNode(volume))
	return err != nil || spec.NodeAffinity == nil || tiedTo(volume, valuesOf(spec.NodeAffinity.Required), valuesOf(other.NodeAffinity.Required))
}

// tiedTo reports whether the values that select a node name the volume's, outright or through a variable.
func tiedTo(volume *v1alpha1.NodeVolume, values, elsewhere []string) bool {
	return slices.Contains(values, volume.Spec.NodeName) || !sets.New(values...).Equal(sets.New(elsewhere...))
}

// placementOf returns the keys and values that decide where a pod may run.
func placementOf(pod *corev1.PodSpec) []string {
	values := []string{pod.NodeName}
	for key, value := range pod.NodeSelector {
		values = append(values, key, value)
	}
	if pod.Affinity != nil && pod.Affinity.NodeAffinity != nil {
		values = append(values, valuesOf(pod.Affinity.NodeAffinity.RequiredDuringSchedulingIgnoredDuringExecution)...)
	}
	return values
}

func valuesOf(selector *corev1.NodeSelector) (values []string) {
	for _, term := range ptr.Deref(selector, corev1.NodeSelector{}).NodeSelectorTerms {
		for _, requirement := range slices.Concat(term.MatchExpressions, term.MatchFields) {
			values = append(append(values, requirement.Key), requirement.Values...)
		}
	}
	return values
}

// onAnotherNode shows which parts of the templates depend on the node.
func onAnotherNode(volume *v1alpha1.NodeVolume) *v1alpha1.NodeVolume {
	moved := *volume
	moved.Spec.NodeName += "-other"
	return &moved
}

package podwatch

import (
	"slices"
	"strings"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/types"

	"flotilla.dev/pkg/names"
)

// Pod is what discovery needs to know about a pod.
type Pod struct {
	Namespace, Name string
	UID             types.UID

	resourceVersion string
	variables       []variable
}

type variable struct {
	name, value string
}

// Value returns the first literal value of a watched variable among the pod's
// regular containers, or "" if there is none.
func (p *Pod) Value(name string) string {
	for _, v := range p.variables {
		if v.name == name {
			return v.value
		}
	}
	return ""
}

// GetObjectMeta lets an informer index the pod, at a third of the memory that
// embedding the metadata would take.
func (p *Pod) GetObjectMeta() metav1.Object {
	return &metav1.ObjectMeta{Namespace: p.Namespace, Name: p.Name, UID: p.UID, ResourceVersion: p.resourceVersion}
}

// reduce drops everything but a pod's identity and the wanted variables.
func reduce(full *corev1.Pod, wanted []string) *Pod {
	pod := &Pod{Namespace: full.Namespace, Name: full.Name, UID: full.UID, resourceVersion: full.ResourceVersion}
	for i := range full.Spec.Containers {
		for _, env := range full.Spec.Containers[i].Env {
			if env.Value != "" && slices.Contains(wanted, env.Name) && pod.Value(env.Name) == "" {
				// A value that has to be cut is too long for a domain anyway.
				pod.variables = append(pod.variables, variable{env.Name, strings.Clone(env.Value[:min(len(env.Value), names.MaxLabel)])})
			}
		}
	}
	return pod
}

package ownership

import (
	"encoding/json"
	"fmt"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/util/sets"
	"k8s.io/apimachinery/pkg/util/validation"

	"flotilla.dev/classifier-operator/api/v1alpha1"
)

// State is a cluster object's labels, and the Classifier that owns each. A
// label without an owner is the user's.
type State struct {
	Labels, Owners map[string]string
	// Damaged says that the record of owners cannot be read, so nothing may change.
	Damaged bool
}

var errDamaged = fmt.Errorf("the annotation %s is not a JSON map from label key to Classifier name: repair or remove it", v1alpha1.OwnersAnnotation)

// StateOf reads a cluster's object.
func StateOf(object metav1.Object) State {
	state := State{Labels: object.GetLabels()}
	text, recorded := object.GetAnnotations()[v1alpha1.OwnersAnnotation]
	state.Damaged = recorded && json.Unmarshal([]byte(text), &state.Owners) != nil
	for key, owner := range state.Owners {
		state.Damaged = state.Damaged || len(validation.IsQualifiedName(key)) > 0 || owner == "" || len(owner) > validation.DNS1123SubdomainMaxLength
	}
	if state.Damaged {
		state.Owners = nil
	}
	return state
}

// PatchFrom returns the merge patch that takes a cluster's object to this
// state, unless the object has changed since. It names single keys and never
// clears a whole map, so the object may be a copy with annotations left out.
func (s State) PatchFrom(object metav1.Object) []byte {
	var patch struct {
		Metadata struct {
			ResourceVersion string             `json:"resourceVersion"`
			Labels          map[string]*string `json:"labels,omitempty"`
			Annotations     map[string]*string `json:"annotations"`
		} `json:"metadata"`
	}
	before, labels := object.GetLabels(), map[string]*string{}
	for key := range before {
		if _, kept := s.Labels[key]; !kept {
			labels[key] = nil
		}
	}
	for key, value := range s.Labels {
		if old, had := before[key]; !had || old != value {
			labels[key] = &value
		}
	}
	var owners *string
	if len(s.Owners) > 0 {
		text, _ := json.Marshal(s.Owners) // Strings always encode.
		owners = new(string(text))
	}
	patch.Metadata.ResourceVersion, patch.Metadata.Labels = object.GetResourceVersion(), labels
	patch.Metadata.Annotations = map[string]*string{v1alpha1.OwnersAnnotation: owners}
	text, _ := json.Marshal(patch)
	return text
}

// OwnerNames returns the Classifiers that own anything.
func (s State) OwnerNames() sets.Set[string] {
	owners := sets.New[string]()
	for _, owner := range s.Owners {
		owners.Insert(owner)
	}
	return owners
}

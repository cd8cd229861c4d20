// Package conditions is the status vocabulary of every Flotilla kind. API
// packages embed it, so it depends on apimachinery alone.
//
// +kubebuilder:object:generate=true
package conditions

import (
	"slices"

	"k8s.io/apimachinery/pkg/api/meta"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"flotilla.dev/pkg/names"
)

const (
	// Ready summarises an object.
	Ready = "Ready"
	// Reconciling is present while the operator is still working or waiting.
	Reconciling = "Reconciling"
	// Stalled is present while retrying cannot help and somebody has to act.
	// It never appears beside Reconciling.
	Stalled = "Stalled"
)

// maxMessageBytes is the longest note that an Event takes.
const maxMessageBytes = 1024

// Summary is the part of status that all kinds share.
type Summary struct {
	// observedGeneration is the generation of the spec that this status describes.
	// +optional
	ObservedGeneration int64 `json:"observedGeneration,omitempty"`

	// conditions hold the object's state. Ready summarises it, Reconciling is
	// present while work continues, and Stalled when somebody has to act.
	// +optional
	// +listType=map
	// +listMapKey=type
	// +kubebuilder:validation:MaxItems=32
	Conditions []metav1.Condition `json:"conditions,omitempty"`
}

// Holder is an object whose status embeds a Summary.
// +kubebuilder:object:generate=false
type Holder interface {
	metav1.Object
	StatusSummary() *Summary
}

// Get returns a copy of a condition; an absent one has an empty status.
func Get(object Holder, conditionType string) metav1.Condition {
	if found := meta.FindStatusCondition(object.StatusSummary().Conditions, conditionType); found != nil {
		return *found
	}
	return metav1.Condition{Type: conditionType}
}

// IsTrue reports whether a condition is true of the object's current spec.
func IsTrue(object Holder, conditionType string) bool {
	condition := Get(object, conditionType)
	return condition.Status == metav1.ConditionTrue && condition.ObservedGeneration == object.GetGeneration()
}

// Set records a condition for the object's current spec. The transition time
// moves only when the status does.
func Set(object Holder, conditionType string, status metav1.ConditionStatus, reason, message string) {
	meta.SetStatusCondition(&object.StatusSummary().Conditions, metav1.Condition{
		Type:               conditionType,
		Status:             status,
		Reason:             reason,
		Message:            names.Clip(message, maxMessageBytes),
		ObservedGeneration: object.GetGeneration(),
	})
}

// Remove drops conditions.
func Remove(object Holder, conditionTypes ...string) {
	summary := object.StatusSummary()
	summary.Conditions = slices.DeleteFunc(summary.Conditions, func(c metav1.Condition) bool {
		return slices.Contains(conditionTypes, c.Type)
	})
}

// Package predicates decides which objects and which changes deserve a reconcile.
package predicates

import (
	"k8s.io/apimachinery/pkg/api/equality"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/controller-runtime/pkg/event"
	"sigs.k8s.io/controller-runtime/pkg/predicate"
)

const (
	// PausedAnnotation asks controllers to leave an object alone, whatever its value.
	PausedAnnotation = "cluster.x-k8s.io/paused"
	// WatchFilterLabel assigns an object to one of several deployments of a controller.
	WatchFilterLabel = "cluster.x-k8s.io/watch-filter"
)

// Paused reports whether the object carries PausedAnnotation.
func Paused(object metav1.Object) bool {
	_, paused := object.GetAnnotations()[PausedAnnotation]
	return paused
}

// MatchesWatchFilter reports whether the object belongs to the deployment that
// was given filter. The empty filter takes every object.
func MatchesWatchFilter(object metav1.Object, filter string) bool {
	return filter == "" || object.GetLabels()[WatchFilterLabel] == filter
}

// Changed passes creations, deletions, and the updates that change field.
func Changed[O client.Object, F any](field func(O) F) predicate.Predicate {
	return predicate.Funcs{UpdateFunc: func(e event.UpdateEvent) bool {
		return !equality.Semantic.DeepEqual(field(e.ObjectOld.(O)), field(e.ObjectNew.(O)))
	}}
}

// IntentChanged passes everything but the updates that change only status or
// finalizers, which are mostly a controller's own.
func IntentChanged() predicate.Predicate {
	return Changed(func(o client.Object) metav1.ObjectMeta {
		return metav1.ObjectMeta{
			UID:               o.GetUID(),
			Generation:        o.GetGeneration(),
			Labels:            o.GetLabels(),
			Annotations:       o.GetAnnotations(),
			OwnerReferences:   o.GetOwnerReferences(),
			DeletionTimestamp: o.GetDeletionTimestamp(),
		}
	})
}

package controllers

import (
	"context"
	"errors"
	"fmt"

	corev1 "k8s.io/api/core/v1"
	eventsv1 "k8s.io/api/events/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/types"
	"k8s.io/apimachinery/pkg/util/sets"

	"flotilla.dev/dns-monitor/internal/policy"
	"flotilla.dev/pkg/names"
)

// warning is why a proxy makes no route for a pod.
type warning struct {
	policy.Refusal
	pod, proxy string
	uid        types.UID
}

// warn gives those of a namespace's warnings that are new, and forgets those that no longer apply.
func (r *PodReconciler) warn(ctx context.Context, namespace string, warnings []warning) (err error) {
	stored, _ := r.warned.LoadAndDelete(namespace)
	before, _ := stored.(sets.Set[warning])
	given := sets.New[warning]()
	for _, w := range warnings {
		if !before.Has(w) {
			if createErr := r.create(ctx, w.event(namespace)); createErr != nil {
				err = errors.Join(err, createErr)
				continue
			}
		}
		given.Insert(w)
	}
	if len(given) > 0 {
		r.warned.Store(namespace, given)
	}
	return err
}

// event derives its name from its cause. Unlike a recorder's, it stays one Event across restarts.
func (w warning) event(namespace string) *eventsv1.Event {
	return &eventsv1.Event{
		ObjectMeta: metav1.ObjectMeta{
			Namespace: namespace,
			Name:      names.Shorten(w.pod+"."+names.Hash(string(w.uid)+w.proxy+w.Reason), names.MaxObject),
		},
		Regarding:           corev1.ObjectReference{APIVersion: "v1", Kind: "Pod", Namespace: namespace, Name: w.pod, UID: w.uid},
		EventTime:           metav1.NowMicro(),
		Type:                corev1.EventTypeWarning,
		Reason:              w.Reason,
		Action:              "Discover",
		Note:                fmt.Sprintf("SNIProxy %s makes no route for this pod: %s", w.proxy, w.Message),
		ReportingController: reporter,
		ReportingInstance:   reporter,
	}
}

package predicates_test

import (
	"testing"

	"github.com/stretchr/testify/require"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"sigs.k8s.io/controller-runtime/pkg/event"

	"flotilla.dev/pkg/predicates"
)

func TestIntentChangedIgnoresAControllersOwnWrites(t *testing.T) {
	passes := func(after corev1.Pod) bool {
		return predicates.IntentChanged().Update(event.UpdateEvent{ObjectOld: &corev1.Pod{}, ObjectNew: &after})
	}
	require.False(t, passes(corev1.Pod{
		ObjectMeta: metav1.ObjectMeta{ResourceVersion: "2", Finalizers: []string{"f"}, Labels: map[string]string{}},
		Status:     corev1.PodStatus{Phase: corev1.PodRunning},
	}))
	for _, changed := range []metav1.ObjectMeta{
		{UID: "recreated"},
		{Generation: 2},
		{Labels: map[string]string{predicates.WatchFilterLabel: "blue"}},
		{Annotations: map[string]string{predicates.PausedAnnotation: ""}},
		{OwnerReferences: []metav1.OwnerReference{{Name: "owner"}}},
		{DeletionTimestamp: new(metav1.Now())},
	} {
		require.True(t, passes(corev1.Pod{ObjectMeta: changed}), changed)
	}
}

package controllers

import (
	"context"
	"fmt"
	"testing"

	"github.com/stretchr/testify/require"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"flotilla.dev/classifier-operator/api/v1alpha1"
	"flotilla.dev/classifier-operator/internal/observe"
	"flotilla.dev/classifier-operator/internal/ownership"
	"flotilla.dev/classifier-operator/internal/report"
	"flotilla.dev/pkg/conditions"
)

// classifierCache is a cache that holds Classifiers and nothing else.
type classifierCache struct {
	client.Reader
	items []v1alpha1.Classifier
}

func (c *classifierCache) List(_ context.Context, list client.ObjectList, _ ...client.ListOption) error {
	if classifiers, ok := list.(*v1alpha1.ClassifierList); ok {
		classifiers.Items = c.items
	}
	return nil
}

func TestClassifierPastTheLimitIsStalledAndHarmsNoOther(t *testing.T) {
	cache := &classifierCache{items: make([]v1alpha1.Classifier, v1alpha1.MaxClassifiers+1)}
	for i := range cache.items {
		classifier := &cache.items[i]
		classifier.Name, classifier.CreationTimestamp = fmt.Sprint("c", len(cache.items)-i), metav1.Unix(int64(i), 0)
		classifier.Spec.ClassifierLabels = []v1alpha1.Label{{Key: v1alpha1.LabelKey(classifier.Name)}}
	}
	r := &ClassifierReconciler{fleet: &Fleet{}, cache: cache}
	readyReason := func(i int) string {
		classifier := cache.items[i].DeepCopy()
		r.sumUp(t.Context(), classifier, nil).Apply(classifier)
		return conditions.Get(classifier, conditions.Ready).Reason
	}
	require.Equal(t, "Evaluated", readyReason(v1alpha1.MaxClassifiers-1))
	require.Equal(t, "TooManyClassifiers", readyReason(v1alpha1.MaxClassifiers))

	rules, _, err := listRules(t.Context(), cache, &r.fleet.compiler)
	require.NoError(t, err)
	var stored v1alpha1.ClassifierReport
	report.SetResults(&stored, rules, report.Unobserved(rules, observe.Problemf(v1alpha1.ReasonUnreachable, "down")))
	require.Len(t, stored.Status.Results, v1alpha1.MaxClassifiers, "as many as the CRD admits")
	owned := ownership.State{Labels: map[string]string{"c1": ""}, Owners: map[string]string{"c1": "c1"}}
	require.False(t, ownership.Decide(owned, rules, stored.Status.Results).Writes(), "the youngest keeps its label")

	cache.items[0].DeletionTimestamp, cache.items[0].Generation = new(metav1.Now()), 1
	require.Equal(t, "Evaluated", readyReason(v1alpha1.MaxClassifiers))
}

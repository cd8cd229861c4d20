package manual

import (
	"encoding/json"
	"testing"

	"github.com/stretchr/testify/require"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/util/intstr"
	"sigs.k8s.io/randfill"

	"flotilla.dev/test/harness"
)

// testTemplatesKeepEveryField stores templates in which each of Kubernetes' fields is set.
func testTemplatesKeepEveryField(t *testing.T, cluster *harness.Cluster) {
	var spec struct {
		Name   string                      `json:"name"`
		Type   string                      `json:"type"`
		Pod    corev1.PodSpec              `json:"podTemplate"`
		Volume corev1.PersistentVolumeSpec `json:"persistentVolumeTemplate"`
	}
	randfill.NewWithSeed(1).NilChance(0).NumElements(1, 1).Funcs(
		func(s *string, _ randfill.Continue) { *s = "${STORAGE_PV_NAME}" },
		func(b *bool, _ randfill.Continue) { *b = true },
		func(p *intstr.IntOrString, _ randfill.Continue) { *p = intstr.FromString("http") },
		func(m *[]metav1.ManagedFieldsEntry, _ randfill.Continue) { *m = nil },
	).Fill(&spec)
	spec.Type = "Pod"
	want, err := json.Marshal(spec)
	require.NoError(t, err)
	require.Contains(t, string(want), `"volumeClaimTemplate"`)

	stored := &unstructured.Unstructured{}
	require.NoError(t, stored.UnmarshalJSON([]byte(`{"apiVersion": "storage.flotilla.dev/v1alpha1", "kind": "StorageProvisioner",
		"metadata": {"namespace": "default", "name": "whole"}, "spec": `+string(want)+`}`)))
	cluster.Create(t, stored)
	got, err := json.Marshal(stored.Object["spec"])
	require.NoError(t, err)
	require.JSONEq(t, string(want), string(got))
}

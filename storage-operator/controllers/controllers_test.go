package controllers

import (
	"context"
	"testing"
	"testing/synctest"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime"
	clientgoscheme "k8s.io/client-go/kubernetes/scheme"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/controller-runtime/pkg/client/fake"
	"sigs.k8s.io/controller-runtime/pkg/reconcile"

	"flotilla.dev/storage-operator/api/v1alpha1"
)

type fakeIndexer struct{ *fake.ClientBuilder }

func (f fakeIndexer) IndexField(_ context.Context, kind client.Object, field string, values client.IndexerFunc) error {
	f.WithIndex(kind, field, values)
	return nil
}

// fakeCluster holds objects as no running cluster would for long.
func fakeCluster(t *testing.T, objects ...client.Object) Cluster {
	t.Helper()
	scheme := runtime.NewScheme()
	require.NoError(t, clientgoscheme.AddToScheme(scheme))
	require.NoError(t, v1alpha1.AddToScheme(scheme))
	builder := fake.NewClientBuilder().WithScheme(scheme).WithObjects(objects...)
	require.NoError(t, addIndexes(t.Context(), fakeIndexer{builder}))
	c := builder.Build()
	return Cluster{Client: c, Live: c}
}

func TestLostNodesAreForgottenOnceNothingRefersToThem(t *testing.T) {
	cluster := fakeCluster(t, &v1alpha1.NodeVolume{ObjectMeta: metav1.ObjectMeta{Name: "v"}, Spec: v1alpha1.NodeVolumeSpec{NodeName: "used"}})
	synctest.Test(t, func(t *testing.T) {
		nodes := &Nodes{Cluster: cluster, LostAfter: time.Minute}
		for _, name := range []string{"used", "unused", "latest"} {
			_, _, err := nodes.Lost(t.Context(), name)
			require.NoError(t, err)
			time.Sleep(time.Hour)
		}
		var remembered []string
		for name := range nodes.absentSince.Range {
			remembered = append(remembered, name.(string))
		}
		assert.ElementsMatch(t, []string{"used", "latest"}, remembered)
	})
}

func TestAReleasedVolumeThatWasGivenToAnotherClaimKeepsItsData(t *testing.T) {
	record := &v1alpha1.NodeVolume{
		ObjectMeta: metav1.ObjectMeta{Name: "v", Annotations: map[string]string{v1alpha1.PublishedAnnotation: "true"}},
		Spec:       v1alpha1.NodeVolumeSpec{Action: v1alpha1.ActionProvide, ClaimRef: v1alpha1.ClaimReference{Namespace: "a", Name: "old", UID: "1"}},
	}
	pv := &corev1.PersistentVolume{ObjectMeta: metav1.ObjectMeta{Name: "v"}, Status: corev1.PersistentVolumeStatus{Phase: corev1.VolumeReleased}}
	pv.Spec.PersistentVolumeReclaimPolicy = corev1.PersistentVolumeReclaimDelete
	pv.Spec.ClaimRef = &corev1.ObjectReference{Namespace: "b", Name: "new", UID: "2"}
	successor := &corev1.PersistentVolumeClaim{ObjectMeta: metav1.ObjectMeta{Namespace: "b", Name: "new", UID: "2"}}
	cluster := fakeCluster(t, record, pv, successor)
	r := &PersistentVolumeReconciler{Cluster: cluster, Nodes: &Nodes{Cluster: cluster, LostAfter: time.Hour}}
	action := func() v1alpha1.Action {
		_, err := r.Reconcile(t.Context(), reconcile.Request{NamespacedName: named("v")})
		require.NoError(t, err)
		require.NoError(t, cluster.Client.Get(t.Context(), named("v"), record))
		return record.Spec.Action
	}
	assert.Equal(t, v1alpha1.ActionProvide, action())
	require.NoError(t, cluster.Client.Delete(t.Context(), successor))
	assert.Equal(t, v1alpha1.ActionDiscard, action())
}

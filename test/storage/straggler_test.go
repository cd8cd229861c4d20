package storage

import (
	"os"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	corev1 "k8s.io/api/core/v1"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"flotilla.dev/storage-operator/api/v1alpha1"
)

// The host has no kubelet, so the test plays it, and an open file plays the container.
func TestAForceDeletedPodCannotChangeADirectoryCache(t *testing.T) {
	t.Parallel()
	h := newCacheHost(t)
	h.namespace = onRealNode(t) // Pods need its service account.
	cache := cacheIn(h.namespace)
	cache.Spec.Mode = v1alpha1.ModeDirectory
	shared.Create(t, cache)
	v := h.checkout(t)
	start := func() *corev1.Pod {
		pod := podFor(v.claim, "true")
		pod.Spec.NodeName = h.node.Name
		shared.Create(t, pod)
		return pod
	}
	straggler := start()
	container, err := os.OpenRoot(v.path)
	require.NoError(t, err)
	defer container.Close()
	require.NoError(t, container.WriteFile("file", []byte("in time"), 0o644))
	shared.WaitFor(t, v.record, func(c require.TestingT) { require.Equal(c, straggler.Name, v.record.Status.Usage.LastPod.Name) })
	require.NoError(t, shared.Client.Delete(t.Context(), straggler, client.GracePeriodSeconds(0)))

	retry := start()
	shared.WaitFor(t, v.record, func(c require.TestingT) { require.Equal(c, retry.Name, v.record.Status.Usage.LastPod.Name) })
	shared.EditStatus(t, retry, func() { retry.Status.Phase = corev1.PodSucceeded })
	shared.WaitFor(t, v.record, func(c require.TestingT) { require.Equal(c, corev1.PodSucceeded, v.record.Status.Usage.LastPod.Phase) })
	shared.Delete(t, retry)
	shared.release(t, v)

	require.ErrorIs(t, container.WriteFile("file", []byte("late"), 0o644), os.ErrNotExist)
	assert.Equal(t, map[string]string{"file": "in time"}, h.content(t))
}

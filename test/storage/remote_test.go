package storage

import (
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	corev1 "k8s.io/api/core/v1"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"flotilla.dev/pkg/conditions"
	"flotilla.dev/storage-operator/api/v1alpha1"
)

func TestVolumesOnAFileServerOutliveTheirNode(t *testing.T) {
	t.Parallel()
	namespace, pinned := shared.Namespace(t, "test"), shared.Namespace(t, "test")
	host := shared.addSimulatedNode(t, namespace)
	applyPodProvisioner(t, pinned, "tool")
	applyPodProvisioner(t, namespace, "tool", "podTemplate:", "podTemplate:\n    nodeSelector: {example.com/file-server: reachable}",
		"persistentVolumeTemplate:", `persistentVolumeTemplate:
    nodeAffinity: {required: {nodeSelectorTerms: [{matchExpressions: [{key: kubernetes.io/os, operator: Exists}]}]}}`)
	remote, local := newClaim(namespace, "remote", namespace, selectedNode, host.Name), newClaim(namespace, "local", pinned, selectedNode, host.Name)
	halfMade := newClaim(namespace, "half-made", namespace, selectedNode, host.Name)
	shared.Create(t, remote, local, halfMade)
	for _, claim := range []*corev1.PersistentVolumeClaim{remote, local} {
		shared.finishHelperPod(t, volumeOf(claim).pv.Name, "provisioner")
		shared.waitBound(t, claim)
	}
	shared.WaitReason(t, volumeOf(halfMade).record, conditions.Ready, v1alpha1.ReasonWorking)

	shared.Delete(t, host)
	shared.finishHelperPod(t, volumeOf(halfMade).pv.Name, "deprovisioner")
	shared.WaitGone(t, volumeOf(halfMade).record)

	waitEvent(t, local, "NodeLost", host.Name)
	shared.release(t, volumeOf(local))
	var events corev1.EventList
	require.NoError(t, shared.Client.List(t.Context(), &events, client.MatchingFields{"involvedObject.uid": string(remote.UID), "reason": "NodeLost"}))
	assert.Empty(t, events.Items, "its owner must not be told to delete a claim that works")

	shared.Delete(t, remote)
	shared.finishHelperPod(t, volumeOf(remote).pv.Name, "deprovisioner")
	shared.waitReclaimed(t, volumeOf(remote))
}

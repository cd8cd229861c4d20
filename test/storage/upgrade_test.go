package storage

import (
	"fmt"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	corev1 "k8s.io/api/core/v1"

	"flotilla.dev/storage-operator/api/v1alpha1"
	"flotilla.dev/test/harness"
)

// finishHelperPod plays the kubelet for a volume's pod, and returns the pod.
func (s site) finishHelperPod(t *testing.T, volume, step string) (pod corev1.Pod) {
	t.Helper()
	harness.Eventually(t, func(c require.TestingT) {
		var pods corev1.PodList
		require.NoError(c, s.Client.List(t.Context(), &pods))
		for _, candidate := range pods.Items {
			if candidate.Labels[v1alpha1.HelperLabel] == volume && strings.HasSuffix(candidate.Name, "-"+step+"-0") {
				pod = candidate
			}
		}
		require.NotEmpty(c, pod.Name)
	})
	s.EditStatus(t, &pod, func() { pod.Status.Phase = corev1.PodSucceeded })
	return pod
}

func TestTemplatesStoredFreeFormStillWork(t *testing.T) {
	t.Parallel()
	s := newSite(t, startBinderCluster(t))
	s.manager.Kill()
	host := s.addSimulatedNode(t, "host").Name
	s.ReplaceSchema(t, "storageprovisioners.storage.flotilla.dev", harness.AnyObject, "spec.podTemplate", "spec.persistentVolumeTemplate")
	s.ReplaceSchema(t, "nodevolumes.storage.flotilla.dev", harness.AnyObject, "spec.provisioner.podTemplate", "spec.provisioner.persistentVolumeTemplate")

	// The schema refuses a fraction that is not quoted, a null item and a list this long.
	const fraction = "resources: {limits: {cpu: 0.5}}"
	provisioner := harness.Example(t, binary, "pod-provisioner.yaml", "image: busybox:1.37", "image: busybox:1.37\n      "+fraction)
	record := fmt.Sprintf(`{apiVersion: storage.flotilla.dev/v1alpha1, kind: NodeVolume, metadata: {name: pvc-gone}, spec: {
		nodeName: host, path: /data, action: Provide, claimRef: {namespace: default, name: gone, uid: gone}, provisioner: {name: example.com/scripted,
		podTemplate: {nodeSelector: {example.com/role: none}, containers: [{name: main, image: tool, %s, command: [%s null]}]},
		persistentVolumeTemplate: {accessModes: [ReadWriteOnce], hostPath: {path: /data}}}}}`, fraction, strings.Repeat("a, ", 299))
	s.WaitAccepted(t, "", provisioner)
	s.WaitAccepted(t, "", record)
	s.Install(t, binary)
	s.WaitRefused(t, harness.SystemNamespace, provisioner, "limits.cpu in body must be of type integer,string")
	s.WaitRefused(t, harness.SystemNamespace, record, "must have at most 256 items")
	s.manager.Restart(t)

	main := s.finishHelperPod(t, "pvc-gone", "deprovisioner").Spec.Containers[0]
	assert.Len(t, main.Command, 300)
	assert.Equal(t, "500m", main.Resources.Limits.Cpu().String())
	s.WaitGone(t, &v1alpha1.NodeVolume{ObjectMeta: meta("", "pvc-gone")})

	s.WaitReady(t, provisionerNamed("scripted"))
	claim := newClaim("default", "data", "scripted", selectedNode, host)
	s.Create(t, claim)
	main = s.finishHelperPod(t, volumeOf(claim).pv.Name, "provisioner").Spec.Containers[0]
	assert.Equal(t, "500m", main.Resources.Limits.Cpu().String())
	v := s.waitBound(t, claim)
	redirect := func() { v.record.Spec.Provisioner.PodTemplate.Raw = []byte(`{"nodeName": "other"}`) }
	require.ErrorContains(t, s.TryEdit(t, v.record, redirect), "only action and commit can be changed")
}

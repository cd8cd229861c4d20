package provisioner

import (
	"testing"

	"github.com/stretchr/testify/assert"

	"flotilla.dev/storage-operator/api/v1alpha1"
)

func volumeWith(spec *v1alpha1.StorageProvisionerSpec) *v1alpha1.NodeVolume {
	return &v1alpha1.NodeVolume{Spec: v1alpha1.NodeVolumeSpec{NodeName: "node", Provisioner: *spec}}
}

func terms(value string) string {
	return `{nodeSelectorTerms: [{matchExpressions: [{key: k, operator: In, values: ["` + value + `"]}]}]}`
}

func TestRemovalNeedsTheNodeThatThePodIsTiedTo(t *testing.T) {
	const affinity = "affinity: {nodeAffinity: {requiredDuringSchedulingIgnoredDuringExecution: "
	for placement, needs := range map[string]bool{
		"":                                      true,
		"nodeName: node":                        true,
		"nodeName: $STORAGE_NODE_NAME":          true,
		"nodeSelector: {k: $STORAGE_NODE_NAME}": true,
		affinity + terms("$STORAGE_NODE_NAME") + "}}":  true,
		"nodeName: ${STORAGE_NODE_NAME}-x":             true,
		"nodeSelector: {kubernetes.io/hostname: node}": true,
		affinity + terms("node") + "}}":                true,
		"nodeName: file-server":                        false,
		"nodeSelector: {kubernetes.io/os: linux}":      false,
		affinity + terms("zone-a") + "}}":              false,
	} {
		assert.Equal(t, needs, RemovalNeedsNode(volumeWith(podSpec(t, "podTemplate:", "podTemplate:\n  "+placement))), placement)
	}
	assert.True(t, RemovalNeedsNode(volumeWith(&builtIn[0])))
}

func TestUseNeedsTheNodeThatTheVolumeIsTiedTo(t *testing.T) {
	for affinity, needs := range map[string]bool{
		"": true,
		"nodeAffinity: {required: " + terms("$STORAGE_NODE_NAME") + "}": true,
		"nodeAffinity: {required: " + terms("node") + "}":               true,
		"nodeAffinity: {required: " + terms("zone-a") + "}":             false,
	} {
		assert.Equal(t, needs, UseNeedsNode(volumeWith(podSpec(t, "  hostPath:", "  "+affinity+"\n  hostPath:"))), affinity)
	}
	assert.True(t, UseNeedsNode(volumeWith(&builtIn[0])))
}

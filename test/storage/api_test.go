package storage

import (
	"fmt"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"flotilla.dev/storage-operator/api/v1alpha1"
	"flotilla.dev/test/harness"
)

func TestAdmission(t *testing.T) {
	t.Parallel()
	namespace := shared.Namespace(t, "test")
	apply := func(kind, spec string) error {
		return shared.TryApply(t, namespace, fmt.Sprintf("{apiVersion: storage.flotilla.dev/v1alpha1, kind: %s, metadata: {name: app}, spec: {%s}}", kind, spec))
	}
	require.NoError(t, apply("StorageProvisioner", "name: a, type: Local, nodes: [{}]"))
	require.NoError(t, apply("Cache", ""))
	for _, test := range [][3]string{
		{"StorageProvisioner", "name: b, type: Local", "name is immutable"},
		{"StorageProvisioner", "name: a, type: Cache", "type is immutable"},
		{"StorageProvisioner", "name: a", "type Pod needs podTemplate"},
		{"StorageProvisioner", "name: a, type: Local, podTemplate: {nodeName: a}", "only for type Pod"},
		{"StorageProvisioner", "name: a, type: Local, registry: {repository: a}", "only for type Cache"},
		{"StorageProvisioner", "name: a, type: Local, nodes: [{path: /}]", "absolute path"},
		{"StorageProvisioner", "name: a, type: Local, nodes: [{path: data}]", "absolute path"},
		{"StorageProvisioner", "name: a, type: Local, nodes: [{path: /data/}]", "absolute path"},
		{"StorageProvisioner", "name: a, type: Local, nodes: [{path: /data/../etc}]", "absolute path"},
		{"Cache", "mode: Directory", "mode is immutable"},
		{"Cache", "maxLayers: 1", "greater than or equal to 2"},
		{"Cache", "maxLayers: 33", "less than or equal to 32"},
		{"Cache", "unusedTTL: 0s", "positive duration"},
		{"Cache", "unusedTTL: 7d", "positive duration"},
		{"Cache", "unusedTTL: 9999999999h", "unusedTTL"},
	} {
		require.ErrorContains(t, apply(test[0], test[1]), test[2], test[1])
	}
	cache := cacheIn(namespace)
	shared.WaitReady(t, cache)
	assert.Equal(t, v1alpha1.PhaseReady, cache.Status.Phase)
	assert.Equal(t, []any{v1alpha1.ModeOverlay, int32(16), 168 * time.Hour}, []any{cache.Spec.Mode, cache.Spec.MaxLayers, cache.Spec.UnusedTTL.Duration})
}

func TestANodeVolumeCannotBeRedirected(t *testing.T) {
	t.Parallel()
	h, name := newHost(t), strings.Repeat("n", 253)
	v := h.bind(t, newClaim(shared.Namespace(t, "test"), name, serve(t, newProvisioner(v1alpha1.TypeLocal, h))))
	for _, change := range []func(*v1alpha1.NodeVolumeSpec){
		func(s *v1alpha1.NodeVolumeSpec) { s.Path = "/etc" },
		func(s *v1alpha1.NodeVolumeSpec) { s.ClaimRef.UID = "other" },
		func(s *v1alpha1.NodeVolumeSpec) { s.Provisioner.Type = v1alpha1.TypeCache },
	} {
		require.ErrorContains(t, shared.TryEdit(t, v.record, func() { change(&v.record.Spec) }), "only action and commit can be changed")
	}
	forged := &v1alpha1.NodeVolume{ObjectMeta: meta("", "forged"), Spec: v.record.Spec}
	forged.Spec.ClaimRef.UID = "../../etc"
	require.ErrorContains(t, shared.Client.Create(t.Context(), forged), "spec.claimRef.uid")
}

func TestBadFlagsEndInOneLine(t *testing.T) {
	t.Parallel()
	for message, args := range map[string][]string{
		"--node-name must be":       {"agent"},
		"--root must be":            {"agent", "--node-name=a", "--root=data"},
		"--manager-namespace":       {"manager", "--manager-namespace=A"},
		"--node-lost-after must be": {"manager", "--node-lost-after=0"},
		"--mode must be octal":      {"layerfs", "mount", "--mode=0999"},
		"--name":                    {"layerfs", "mount", "--name=../x"},
		"--image":                   {"layerfs", "mount", "--image=no-host"},
		"--max-layers":              {"layerfs", "umount", "--max-layers=33"},
		"unknown command":           {"layerfs", "unmount"},
	} {
		result := harness.Command{Path: harness.Binary(t, binary), Args: args, Env: []string{"LAYERFS_STORAGE_ROOT=" + t.TempDir()}}.Run(t)
		assert.Equal(t, 1, result.ExitCode, args)
		assert.Contains(t, result.Stderr, message)
		assert.Equal(t, 1, strings.Count(result.Stderr, "\n"), result.Stderr)
	}
}

package storage

import (
	"os"
	"path/filepath"
	"strings"
	"syscall"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"flotilla.dev/storage-operator/roottest"
	"flotilla.dev/test/harness"
	"flotilla.dev/test/registry"
)

// machine runs the layerfs command on a store of its own.
type machine struct {
	t    *testing.T
	root string
	env  []string
}

func newMachine(t *testing.T, env ...string) machine {
	t.Helper()
	roottest.Require(t)
	root := newRoot(t)
	return machine{t: t, root: root, env: append([]string{"LAYERFS_STORAGE_ROOT=" + root}, env...)}
}

func (m machine) command(args ...string) harness.Command {
	return harness.Command{Path: harness.Binary(m.t, binary), Args: append([]string{"layerfs"}, args...), Env: m.env}
}

func (m machine) run(args ...string) string {
	m.t.Helper()
	return strings.TrimSpace(m.command(args...).Output(m.t))
}

func (m machine) mount(args ...string) volume {
	m.t.Helper()
	return volume{path: m.run(append([]string{"mount"}, args...)...)}
}

func (m machine) requireFailure(message string, args ...string) {
	m.t.Helper()
	result := m.command(args...).Run(m.t)
	require.Equal(m.t, 1, result.ExitCode)
	require.Contains(m.t, result.Stderr, message)
}

func TestScenario15_Layerfs(t *testing.T) {
	t.Parallel()
	m, dir := newMachine(t), filepath.Join(newRoot(t), "new directory")
	v := m.mount(dir, "--name", "app")
	assert.Equal(t, dir, v.path)
	assert.Contains(t, v.describe(t)[0], "drwxr-x---")
	v.write(t, "file", "content")
	assert.Equal(t, map[string]string{"file": "content"}, m.mount(dir+"/", "--name", "app").files(t))
	m.requireFailure("already has the cache app", "mount", dir, "--name", "other")

	snapshot := m.run("umount", dir, "--commit")
	assert.NotEmpty(t, snapshot)
	assert.Empty(t, v.files(t))
	assert.Equal(t, snapshot, m.run("umount", dir, "--commit", "--name", "app"))

	v = m.mount("--name", "app", "--mode", "700")
	assert.Equal(t, map[string]string{"file": "content"}, v.files(t))
	assert.Contains(t, v.describe(t)[0], "drwx------")
	v.write(t, "file", "dropped")
	assert.Equal(t, snapshot, m.run("umount", v.path))
	assert.Equal(t, map[string]string{"file": "content"}, m.mount(dir, "--name", "app").files(t))
	assert.Empty(t, m.mount("--name", "other").files(t))
}

func TestLayerfsLosesNothingToABusyOrVanishedMount(t *testing.T) {
	t.Parallel()
	m, dir := newMachine(t), newRoot(t)
	m.mount(dir).write(t, "file", "uncommitted")
	open, err := os.Open(dir + "/file")
	require.NoError(t, err)
	m.requireFailure("busy", "umount", dir, "--commit")
	require.NoError(t, open.Close())

	for _, mount := range []string{dir, entries(t, m.root, "volumes")[0] + "/mount"} {
		require.NoError(t, syscall.Unmount(mount, syscall.MNT_DETACH))
	}
	m.run("prune")
	assert.Equal(t, map[string]string{"file": "uncommitted"}, m.mount(dir).files(t))
	m.requireFailure("must lie outside the store", "mount", filepath.Dir(m.root))
}

func TestLayerfsPrune(t *testing.T) {
	t.Parallel()
	m := newMachine(t, "LAYERFS_COMMIT=true", "LAYERFS_COPY=1")
	m.mount().write(t, "file", "content")
	m.run("umount")
	for _, leftover := range []string{"volumes/layerfs-interrupted/data", "caches/layerfs-default/layers/orphan/data", "volumes/an-agents/data"} {
		require.NoError(t, os.MkdirAll(filepath.Join(m.root, leftover), 0o700))
	}
	m.run("prune", "--unused-ttl", "1h")
	assert.Equal(t, []string{m.root + "/volumes/an-agents"}, entries(t, m.root, "volumes"))
	assert.Len(t, entries(t, m.root, "caches/layerfs-default/layers"), 1)
	m.requireFailure("the cache has mode Directory", "mount", "--copy=false")
	m.run("prune", "--unused-ttl", "1ns")
	assert.Empty(t, entries(t, m.root, "caches"))
}

func TestLayerfsSharesThroughARegistry(t *testing.T) {
	t.Parallel()
	roottest.Require(t)
	r := registry.Start(t)
	image := "LAYERFS_IMAGE=" + r.Host + "/caches/app:main"
	env := append(r.ClientEnv(t), image)
	one, two := newMachine(t, env...), newMachine(t, env...)
	one.mount().write(t, "file", "first")
	r.Stop()
	one.requireFailure("committed, but not pushed", "umount", "--commit")
	two.requireFailure("connection refused", "mount")
	r.Start(t)
	r.WaitUp(t)
	snapshot := one.run("umount", "--commit")

	v := two.mount()
	assert.Equal(t, map[string]string{"file": "first"}, v.files(t))
	v.write(t, "file", "second")
	assert.NotEqual(t, snapshot, two.run("umount", "--commit"))
	assert.Equal(t, map[string]string{"file": "second"}, one.mount().files(t))
	newMachine(t, r.TrustEnv, image).requireFailure("UNAUTHORIZED", "mount")
}

package store_test

import (
	"errors"
	"fmt"
	"io"
	"io/fs"
	"log"
	"net/http/httptest"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"syscall"
	"testing"
	"time"

	"github.com/google/go-containerregistry/pkg/authn"
	inmemory "github.com/google/go-containerregistry/pkg/registry"
	"github.com/stretchr/testify/require"
	"golang.org/x/sys/unix"
	"pgregory.net/rapid"

	"flotilla.dev/storage-operator/api/v1alpha1"
	"flotilla.dev/storage-operator/internal/registry"
	"flotilla.dev/storage-operator/internal/store"
	"flotilla.dev/storage-operator/roottest"
)

// setTimesEnd is after every time that an edit sets, and before now.
var setTimesEnd = time.Unix(1e9, 0)

// model pairs two nodes' stores with plain directories that get the same edits.
type model struct {
	dir       string
	mode      v1alpha1.CacheMode
	maxLayers int
	image     *registry.Image
	nodes     []*modelNode
	volumes   []*modelVolume
	made      int
}

type modelNode struct {
	*store.Store
	// snapshot is the plain directory that equals the node's snapshot.
	snapshot string
}

type modelVolume struct {
	node            *modelNode
	id, real, plain string
	// base is the plain directory that the volume started from.
	base string
	// inheritedLinks are the plain files that overlayfs would split from their other
	// names, and the whiteouts, whose links are not kept.
	inheritedLinks map[uint64]bool
}

func TestStoreEqualsAPlainDirectory(t *testing.T) {
	roottest.Require(t)
	server := httptest.NewServer(inmemory.New(inmemory.Logger(log.New(io.Discard, "", 0))))
	defer server.Close()
	image, err := registry.NewImage(server.Listener.Addr().String()+"/model:test", authn.NewMultiKeychain(), true)
	require.NoError(t, err)
	dir := t.TempDir()
	rapid.Check(t, func(t *rapid.T) {
		require.NoError(t, unix.Mount("tmpfs", dir, "tmpfs", 0, ""))
		defer func() { require.NoError(t, unix.Unmount(dir, unix.MNT_DETACH)) }()
		m := &model{
			dir: dir, image: image, maxLayers: rapid.IntRange(2, 4).Draw(t, "maxLayers"),
			mode: rapid.SampledFrom([]v1alpha1.CacheMode{v1alpha1.ModeOverlay, v1alpha1.ModeOverlay, v1alpha1.ModeDirectory}).Draw(t, "mode"),
		}
		for _, name := range []string{"one, with:odd characters", "two"} {
			s, err := store.Open(filepath.Join(dir, name))
			require.NoError(t, err)
			node := &modelNode{Store: s, snapshot: filepath.Join(dir, name+".empty")}
			defer func() { node.Close() }()
			require.NoError(t, os.Mkdir(node.snapshot, 0o777))
			m.nodes = append(m.nodes, node)
		}
		t.Repeat(map[string]func(*rapid.T){
			"build": m.build, "checkout": m.checkout, "edit": m.edit, "commit": m.commit, "discard": m.discard,
			"restart": m.restart, "share": m.share, "": m.check,
		})
		m.finish(t)
	})
}

func (m *model) node(t *rapid.T) *modelNode { return m.nodes[rapid.IntRange(0, 1).Draw(t, "node")] }

func (m *model) pick(t *rapid.T) *modelVolume {
	if len(m.volumes) == 0 {
		t.Skip("no volume")
	}
	return m.volumes[rapid.IntRange(0, len(m.volumes)-1).Draw(t, "volume")]
}

// build is a whole job, which makes long histories likely.
func (m *model) build(t *rapid.T) {
	v := m.checkoutOn(t, m.node(t))
	m.editVolume(t, v)
	m.commitVolume(t, v)
}

func (m *model) checkout(t *rapid.T) { m.checkoutOn(t, m.node(t)) }
func (m *model) edit(t *rapid.T)     { m.editVolume(t, m.pick(t)) }
func (m *model) commit(t *rapid.T)   { m.commitVolume(t, m.pick(t)) }
func (m *model) discard(t *rapid.T)  { m.remove(t, m.pick(t)) }

func (m *model) checkoutOn(t *rapid.T, node *modelNode) *modelVolume {
	m.made++
	v := &modelVolume{node: node, id: fmt.Sprint("v", m.made), base: node.snapshot, inheritedLinks: map[uint64]bool{}}
	v.real, v.plain = store.DataPath(node.Path(), v.id, m.mode == v1alpha1.ModeOverlay), filepath.Join(m.dir, v.id)
	_, err := node.Volume(v.id).Checkout(t.Context(), store.Checkout{Cache: "c", Mode: m.mode, Perms: 0o777})
	require.NoError(t, err)
	output, err := exec.Command("cp", "-a", "--preserve=xattr", node.snapshot, v.plain).CombinedOutput()
	require.NoError(t, err, "%s", output)
	require.NoError(t, os.Chmod(v.plain, 0o777))
	require.NoError(t, filepath.Walk(v.plain, func(_ string, info fs.FileInfo, err error) error {
		if err != nil {
			return err
		}
		stat := info.Sys().(*syscall.Stat_t)
		whiteout := info.Mode()&fs.ModeCharDevice != 0 && stat.Rdev == 0
		if (m.mode == v1alpha1.ModeOverlay || whiteout) && !info.IsDir() && stat.Nlink > 1 {
			v.inheritedLinks[stat.Ino] = true
		}
		return nil
	}))
	m.volumes = append(m.volumes, v)
	v.requireEqual(t)
	return v
}

func (v *modelVolume) requireEqual(t *rapid.T) {
	require.Equal(t, roottest.Describe(t, v.plain, setTimesEnd), roottest.Describe(t, v.real, setTimesEnd))
}

func (m *model) editVolume(t *rapid.T, v *modelVolume) {
	for range rapid.IntRange(1, 12).Draw(t, "edits") {
		e := drawEdit(t, v.plain, m.mode)
		var stat unix.Stat_t
		statErr := unix.Lstat(filepath.Join(v.plain, e.path), &stat)
		if statErr == nil && v.inheritedLinks[stat.Ino] && e.name != "remove" {
			continue // Overlayfs splits an inherited hard link.
		}
		err := e.apply(v.real)
		if errors.Is(err, unix.EXDEV) && m.mode == v1alpha1.ModeOverlay && stat.Mode&unix.S_IFMT == unix.S_IFDIR {
			continue // Overlayfs cannot rename an inherited directory.
		}
		plainErr := e.apply(v.plain)
		require.Equal(t, plainErr == nil, err == nil, "%s %s: plain %v, volume %v", e.name, e.path, plainErr, err)
	}
}

func (m *model) commitVolume(t *rapid.T, v *modelVolume) {
	commit := v.node.Volume(v.id).Commit
	if rapid.Bool().Draw(t, "live") {
		commit = v.node.Volume(v.id).CommitLive
	}
	snapshot, err := commit(t.Context(), m.maxLayers)
	require.NoError(t, err)
	if rapid.Bool().Draw(t, "commit again, as after a crash") {
		again, err := commit(t.Context(), m.maxLayers)
		require.NoError(t, err)
		require.Equal(t, snapshot, again)
	}
	if snapshot != nil {
		require.LessOrEqual(t, len(snapshot.Layers), m.maxLayers)
		v.node.snapshot = v.plain
	} else {
		require.Equal(t, roottest.Describe(t, v.base, setTimesEnd)[1:], roottest.Describe(t, v.plain, setTimesEnd)[1:], "changes were dropped")
	}
	m.remove(t, v)
}

func (m *model) remove(t *rapid.T, v *modelVolume) {
	require.NoError(t, v.node.Volume(v.id).Remove())
	require.NoError(t, v.node.Cache("c").Collect())
	m.volumes = slices.DeleteFunc(m.volumes, func(other *modelVolume) bool { return other == v })
}

func (m *model) restart(t *rapid.T) {
	node := m.node(t)
	node.Close()
	var err error
	node.Store, err = store.Open(node.Path())
	require.NoError(t, err)
	for _, v := range m.volumes {
		if v.node == node && m.mode == v1alpha1.ModeOverlay {
			require.NoError(t, unix.Unmount(filepath.Dir(v.real), 0))
			require.NoDirExists(t, v.real)
		}
	}
	require.NoError(t, node.Cache("c").Collect())
	for _, v := range m.volumes {
		require.NoError(t, v.node.Volume(v.id).Restore())
	}
}

func (m *model) share(t *rapid.T) {
	i := rapid.IntRange(0, 1).Draw(t, "from")
	from, to := m.nodes[i], m.nodes[1-i]
	pinned, err := from.Cache("c").Pin()
	require.NoError(t, err)
	defer pinned.Close()
	if pinned.Snapshot == nil {
		t.Skip("no snapshot")
	}
	imageID, err := m.image.Push(t.Context(), pinned, func() (bool, error) { return true, nil })
	require.NoError(t, err)
	head, err := to.Cache("c").Head()
	require.NoError(t, err)
	require.NoError(t, m.image.Pull(t.Context(), to.Cache("c"), registry.Wanted{ImageID: imageID, Mode: m.mode, Replaces: head}))
	to.snapshot = from.snapshot
}

func (m *model) check(t *rapid.T) {
	for _, v := range m.volumes {
		v.requireEqual(t)
	}
}

// finish checks the last snapshots, and that nothing else is left.
func (m *model) finish(t *rapid.T) {
	for _, node := range m.nodes {
		m.checkoutOn(t, node)
	}
	for len(m.volumes) > 0 {
		m.remove(t, m.volumes[0])
	}
	for _, node := range m.nodes {
		if head, _ := node.Cache("c").Head(); head != nil {
			require.ElementsMatch(t, head.Layers, layersOnDisk(t, node.Store))
		}
		require.NoError(t, node.Cache("c").Reset())
		require.NoDirExists(t, filepath.Join(node.Path(), "caches", "c"))
	}
}

func layersOnDisk(t require.TestingT, s *store.Store) (layers []string) {
	entries, err := os.ReadDir(filepath.Join(s.Path(), "caches", "c", "layers"))
	require.NoError(t, err)
	for _, entry := range entries {
		if !strings.HasSuffix(entry.Name(), ".json") {
			layers = append(layers, entry.Name())
		}
	}
	return layers
}

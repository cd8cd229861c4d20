package store_test

import (
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"golang.org/x/sync/errgroup"
	"golang.org/x/sys/unix"

	"flotilla.dev/storage-operator/api/v1alpha1"
	"flotilla.dev/storage-operator/internal/store"
	"flotilla.dev/storage-operator/roottest"
)

func TestMain(m *testing.M) { roottest.Main(m) }

// fixture is a store with one cache, on a small file system of its own.
type fixture struct {
	*store.Store
	t    *testing.T
	mode v1alpha1.CacheMode
}

func newFixture(t *testing.T, mode v1alpha1.CacheMode) fixture {
	t.Helper()
	roottest.Require(t)
	s, err := store.Open(roottest.Tmpfs(t, "16m"))
	require.NoError(t, err)
	t.Cleanup(s.Close)
	require.NoError(t, s.Cache("c").Register(store.Owner{Name: "c"}))
	return fixture{Store: s, t: t, mode: mode}
}

func inBothModes(t *testing.T, test func(*testing.T, fixture)) {
	roottest.Require(t)
	for _, mode := range []v1alpha1.CacheMode{v1alpha1.ModeOverlay, v1alpha1.ModeDirectory} {
		t.Run(string(mode), func(t *testing.T) { test(t, newFixture(t, mode)) })
	}
}

func (f fixture) checkout(id string) string {
	f.t.Helper()
	_, err := f.Volume(id).Checkout(f.t.Context(), store.Checkout{Cache: "c", Mode: f.mode, Perms: 0o777})
	require.NoError(f.t, err)
	return store.DataPath(f.Path(), id, f.mode == v1alpha1.ModeOverlay)
}

func (f fixture) commitFile(content string) {
	f.t.Helper()
	require.NoError(f.t, os.WriteFile(f.checkout("writer")+"/file", []byte(content), 0o644))
	_, err := f.Volume("writer").Commit(f.t.Context(), 2)
	require.NoError(f.t, err)
	require.NoError(f.t, f.Volume("writer").Remove())
}

func (f fixture) requireFile(content string) {
	f.t.Helper()
	found, err := os.ReadFile(f.checkout("reader") + "/file")
	require.NoError(f.t, err)
	require.Equal(f.t, content, string(found))
	require.NoError(f.t, f.Volume("reader").Remove())
}

func TestReadingIsNoChange(t *testing.T) {
	inBothModes(t, func(t *testing.T, f fixture) {
		f.commitFile("first")
		_, err := os.ReadFile(f.checkout("v") + "/file")
		require.NoError(t, err)
		snapshot, err := f.Volume("v").Commit(t.Context(), 2)
		require.NoError(t, err)
		assert.Nil(t, snapshot)
	})
}

func TestFullDiskKeepsThePreviousSnapshot(t *testing.T) {
	inBothModes(t, func(t *testing.T, f fixture) {
		f.commitFile("first")
		dir := f.checkout("v")
		require.NoError(t, os.WriteFile(dir+"/file", []byte("second"), 0o644))
		roottest.FillDisk(t, dir+"/filler")
		_, err := f.Volume("v").Commit(t.Context(), 2)
		require.ErrorIs(t, err, unix.ENOSPC)

		require.NoError(t, f.Volume("v").Remove())
		require.NoError(t, f.Cache("c").Collect())
		f.requireFile("first")
		require.NoError(t, os.WriteFile(f.Path()+"/room", make([]byte, 15<<20), 0o644))
	})
}

func TestTheMostLayersMount(t *testing.T) {
	f := newFixture(t, v1alpha1.ModeOverlay)
	for i := range store.MaxLayers {
		require.NoError(t, os.WriteFile(fmt.Sprint(f.checkout("v"), "/", i), nil, 0o644))
		snapshot, err := f.Volume("v").Commit(t.Context(), store.MaxLayers)
		require.NoError(t, err)
		require.Len(t, snapshot.Layers, i+1)
	}
	files, err := os.ReadDir(f.checkout("v"))
	require.NoError(t, err)
	assert.Len(t, files, store.MaxLayers)
}

func TestInterruptedSquashIsRepeated(t *testing.T) {
	f := newFixture(t, v1alpha1.ModeOverlay)
	f.commitFile("first")
	f.commitFile("second")
	require.NoError(t, os.WriteFile(f.checkout("v")+"/file", []byte("third"), 0o644))
	cancelled, cancel := context.WithCancel(t.Context())
	cancel()
	_, err := f.Volume("v").Commit(cancelled, 2)
	require.ErrorIs(t, err, context.Canceled)
	require.NoError(t, f.Cache("c").Collect())
	f.requireFile("second")
	require.ErrorContains(t, f.Volume("v").Restore(), "interrupted")

	snapshot, err := f.Volume("v").Commit(t.Context(), 2)
	require.NoError(t, err)
	assert.Len(t, snapshot.Layers, 1)
	f.requireFile("third")
}

func TestRemovalStaysInsideTheVolume(t *testing.T) {
	inBothModes(t, func(t *testing.T, f fixture) {
		outside := roottest.Tmpfs(t, "1m")
		require.NoError(t, unix.Mount("", outside, "", unix.MS_SHARED, ""))
		require.NoError(t, os.Mkdir(outside+"/inner", 0o755))
		require.NoError(t, unix.Mount("tmpfs", outside+"/inner", "tmpfs", 0, ""))
		require.NoError(t, os.WriteFile(outside+"/inner/victim", nil, 0o644))
		dir := f.checkout("v")
		require.NoError(t, os.Symlink(outside, dir+"/symlink"))
		require.NoError(t, os.Mkdir(dir+"/left mounted", 0o755))
		require.NoError(t, unix.Mount(outside, dir+"/left mounted", "", unix.MS_BIND|unix.MS_REC, ""))

		require.NoError(t, f.Volume("v").Remove())
		assert.NoDirExists(t, filepath.Join(f.Path(), "volumes", "v"))
		assert.FileExists(t, outside+"/inner/victim")
	})
}

func TestConcurrentCommitsAreNeverMixed(t *testing.T) {
	inBothModes(t, func(t *testing.T, f fixture) {
		var group errgroup.Group
		for worker := range 6 {
			group.Go(func() (err error) {
				for round := 0; round < 15 && err == nil; round++ {
					err = f.replaceBothFiles(fmt.Sprint(worker, "-", round))
				}
				return err
			})
		}
		require.NoError(t, group.Wait())
		require.NoError(t, f.Cache("c").Collect())
		head, err := f.Cache("c").Head()
		require.NoError(t, err)
		assert.ElementsMatch(t, head.Layers, layersOnDisk(t, f.Store))
	})
}

// replaceBothFiles is a job that expects the two files of the job before it to agree.
func (f fixture) replaceBothFiles(id string) error {
	volume, dir := f.Volume(id), store.DataPath(f.Path(), id, f.mode == v1alpha1.ModeOverlay)
	base, err := volume.Checkout(f.t.Context(), store.Checkout{Cache: "c", Mode: f.mode, Perms: 0o777})
	if err != nil {
		return err
	}
	last, _ := os.ReadFile(dir + "/last")
	if entries, _ := os.ReadDir(dir); base != nil && (len(entries) != 2 || entries[0].Name() != string(last)) {
		return fmt.Errorf("%s started from %v, with %q last", id, entries, last)
	} else if base != nil {
		err = os.Remove(filepath.Join(dir, string(last)))
	}
	err = errors.Join(err, os.WriteFile(dir+"/last", []byte(id), 0o644), os.WriteFile(filepath.Join(dir, id), nil, 0o644))
	_, commitErr := volume.Commit(f.t.Context(), 3)
	return errors.Join(err, commitErr, volume.Remove(), f.Cache("c").Collect())
}

func TestExpiryWaitsForVolumes(t *testing.T) {
	f := newFixture(t, v1alpha1.ModeOverlay)
	f.commitFile("first")
	left, err := f.Cache("c").Expire(time.Hour)
	require.NoError(t, err)
	assert.InDelta(t, time.Hour, left, float64(time.Minute))

	f.checkout("v")
	left, err = f.Cache("c").Expire(time.Nanosecond)
	require.NoError(t, err)
	assert.Positive(t, left)
	f.requireFile("first")

	require.NoError(t, f.Volume("v").Remove())
	left, err = f.Cache("c").Expire(time.Nanosecond)
	require.NoError(t, err)
	assert.Zero(t, left)
	assert.NoDirExists(t, f.Path()+"/caches/c")
}

func TestAnUnreadableRecordStopsCollection(t *testing.T) {
	f := newFixture(t, v1alpha1.ModeOverlay)
	f.commitFile("first")
	dir := f.checkout("v")
	require.NoError(t, os.WriteFile(f.Path()+"/volumes/v/volume.json", []byte("{"), 0o600))
	require.ErrorContains(t, f.Cache("c").Reset(), "volume.json")
	assert.FileExists(t, dir+"/file")
}

// TestFormat1Opens spells the format out, because every later release must read it.
func TestFormat1Opens(t *testing.T) {
	f := newFixture(t, v1alpha1.ModeOverlay)
	for path, content := range map[string]string{
		"format":                         "1\n",
		"caches/c/owner.json":            `{"namespace":"ci","name":"app"}`,
		"caches/c/snapshot.json":         `{"id":"b","mode":"Overlay","layers":["a","b"],"generation":7,"imageID":"sha256:0"}`,
		"caches/c/layers/a/data/file":    "lower",
		"caches/c/layers/b/data/file":    "upper",
		"volumes/v/volume.json":          `{"cache":"c","mode":"Overlay","base":["a"],"layer":"n"}`,
		"volumes/v/upper/data/unwritten": "",
		"volumes/v/work/.keep":           "",
		"volumes/v/mount/.keep":          "",
	} {
		require.NoError(t, os.MkdirAll(filepath.Dir(filepath.Join(f.Path(), path)), 0o700))
		require.NoError(t, os.WriteFile(filepath.Join(f.Path(), path), []byte(content), 0o600))
	}
	f.requireFile("upper")
	head, err := f.Cache("c").Head()
	require.NoError(t, err)
	assert.Equal(t, &store.Snapshot{ID: "b", Mode: "Overlay", Layers: []string{"a", "b"}, Generation: 7, ImageID: "sha256:0"}, head)
	require.NoError(t, f.Volume("v").Restore())
	assert.FileExists(t, f.Path()+"/volumes/v/mount/data/unwritten")
	assert.FileExists(t, f.Path()+"/volumes/v/mount/data/file")
}

func TestOpenRefusesWhatItDoesNotKnow(t *testing.T) {
	for message, prepare := range map[string]func(dir string) error{
		"it has format 2":       func(dir string) error { return os.WriteFile(dir+"/format", []byte("2"), 0o600) },
		"somebody else's files": func(dir string) error { return os.MkdirAll(dir+"/volumes/theirs", 0o755) },
		"escapes":               func(dir string) error { return os.Symlink(t.TempDir(), dir+"/volumes") },
	} {
		dir := t.TempDir()
		require.NoError(t, prepare(dir))
		_, err := store.Open(dir)
		require.ErrorContains(t, err, message)
	}
}

func TestNestedStoresStayBelowTheirRoot(t *testing.T) {
	s, err := store.Open(t.TempDir())
	require.NoError(t, err)
	defer s.Close()
	outside := t.TempDir()
	require.NoError(t, os.Symlink(outside, s.Path()+"/link"))
	for _, dir := range []string{"link", "link/deeper", "../beside", "volumes/v/data"} {
		_, err := s.OpenNested(dir)
		require.Error(t, err, dir)
	}
	assert.NoFileExists(t, outside+"/format")

	nested, err := s.OpenNested("fast/a")
	require.NoError(t, err)
	defer nested.Close()
	known, err := s.Nested()
	require.NoError(t, err)
	assert.Equal(t, []string{"fast/a"}, known)
}

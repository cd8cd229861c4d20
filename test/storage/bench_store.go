package storage

import (
	"fmt"
	"io/fs"
	"math/rand/v2"
	"os"
	"path/filepath"
	"strings"
	"syscall"
	"time"

	"github.com/stretchr/testify/require"

	"flotilla.dev/test/harness"
	"flotilla.dev/test/registry"
)

// treeShape is a generated tree, with 100 files in each directory.
type treeShape struct {
	name            string
	files, fileSize int
}

var (
	gibibyteTree  = treeShape{"10,000 files, 1 GiB", 10_000, 1 << 30 / 10_000}
	manyFilesTree = treeShape{"100,000 files, 390 MiB", 100_000, 4096}
)

func (s treeShape) write(t harness.T, root string) {
	for i := range s.files {
		dir := filepath.Join(root, fmt.Sprint(i/10_000), fmt.Sprint(i/100))
		if i%100 == 0 {
			require.NoError(t, os.MkdirAll(dir, 0o755))
		}
		require.NoError(t, os.WriteFile(filepath.Join(dir, fmt.Sprint(i)), content(uint64(i), s.fileSize), 0o644))
	}
}

// requireAt guards against timing something that did not happen.
func (s treeShape) requireAt(t harness.T, root string) {
	files := 0
	require.NoError(t, filepath.WalkDir(root, func(_ string, entry fs.DirEntry, err error) error {
		if err == nil && entry.Type().IsRegular() && entry.Name() != "change" {
			files++
		}
		return err
	}))
	require.Equal(t, s.files, files)
}

// content alternates noise and text, and so compresses to about half, like build output.
func content(seed uint64, size int) []byte {
	const text = "the same sixty-four bytes, over and over, as in a symbol table.\n"
	data := make([]byte, size)
	_, _ = rand.NewChaCha8([32]byte([]byte(fmt.Sprintf("%032d", seed)))).Read(data) // It never fails.
	for i := 0; i < size; i += 2 * len(text) {
		copy(data[i:], text)
	}
	return data
}

type storeBench struct {
	t      harness.T
	shape  treeShape
	dir    string
	mounts *mountNamespace
	env    []string
}

// timed runs a command and returns its output and time.
func (b storeBench) timed(program string, args ...string) (string, time.Duration) {
	command := b.mounts.enter(harness.Command{Path: program, Args: args, Env: b.env})
	started := time.Now()
	output := command.Output(b.t)
	return strings.TrimSpace(output), time.Since(started)
}

func (b storeBench) layerfs(store string, args ...string) (string, time.Duration) {
	return b.timed(harness.Binary(b.t, binary), append([]string{"layerfs", "--storage-root", filepath.Join(b.dir, store)}, args...)...)
}

func (b storeBench) shell(script string, args ...string) time.Duration {
	syscall.Sync()
	_, took := b.timed("bash", append([]string{"-o", "pipefail", "-ec", script, "bash"}, args...)...)
	return took
}

// mount returns a view that has the whole tree.
func (b storeBench) mount(store string, args ...string) (string, time.Duration) {
	syscall.Sync()
	dir, took := b.layerfs(store, append([]string{"mount"}, args...)...)
	b.shape.requireAt(b.t, b.mounts.path(dir))
	return dir, took
}

// commitChanges returns the median times to mount, and to commit 1 MiB.
func (b storeBench) commitChanges(rounds int, maxLayers string) (mount, commit time.Duration) {
	mounts, commits := make([]time.Duration, rounds), make([]time.Duration, rounds)
	for i := range rounds {
		var dir string
		dir, mounts[i] = b.mount("overlay")
		syscall.Sync()
		writeChange(b.t, b.mounts.path(dir))
		_, commits[i] = b.layerfs("overlay", "umount", "--commit", "--max-layers", maxLayers)
	}
	return harness.Percentile(mounts, 50), harness.Percentile(commits, 50)
}

// benchStore has the other tools sync as well, because the store's results are on disk when it returns.
func benchStore(t harness.T, shape treeShape) []harness.Figure {
	r := registry.Start(t)
	b := storeBench{t: t, shape: shape, dir: harness.TempDir(t), env: r.ClientEnv(t)}
	b.mounts = newMountNamespace(t)
	source, image := filepath.Join(b.dir, "source"), "--image="+r.Host+"/bench"
	shape.write(t, source)

	dir, _ := b.layerfs("directory", "mount", "--copy")
	cp := b.shell(`cp -a "$1/." "$2"; sync -f "$2"`, source, dir)
	_, commitDirectory := b.layerfs("directory", "umount", "--commit")
	_, copyDirectory := b.mount("directory", "--copy")

	dir, _ = b.layerfs("overlay", "mount")
	b.shell(`cp -a "$1/." "$2"; sync -f "$2"`, source, dir)
	b.layerfs("overlay", "umount", "--commit")
	mount, commit := b.commitChanges(5, "16")
	_, squash := b.commitChanges(1, "2")

	archive := filepath.Join(b.dir, "tree.tar.gz")
	zip := b.shell(`tar -C "$1" -c . | gzip > "$2"`, source, archive)
	syscall.Sync()
	_, push := b.layerfs("overlay", "umount", "--commit", image)
	unzip := b.shell(`mkdir "$2"; tar -C "$2" -xzf "$1"; sync -f "$2"`, archive, filepath.Join(b.dir, "unpacked"))
	_, pull := b.mount("pulled", image)

	var mountTarget, commitTarget *float64
	if shape == gibibyteTree {
		mountTarget, commitTarget = new(200.0), new(1000.0)
	}
	seconds := func(what string, took time.Duration) harness.Figure {
		return harness.Figure{Measure: shape.name + ": " + what, Value: took.Seconds(), Unit: "s"}
	}
	return []harness.Figure{
		milliseconds(shape.name+": mount, median", mount, mountTarget),
		milliseconds(shape.name+": commit a 1 MiB change, median", commit, commitTarget),
		seconds("commit with squash", squash),
		seconds("Directory copy", copyDirectory),
		seconds("Directory commit", commitDirectory),
		seconds("(cp -a, sync)", cp),
		seconds("push", push),
		seconds("(tar, gzip)", zip),
		seconds("pull", pull),
		seconds("(tar -xz, sync)", unzip),
	}
}

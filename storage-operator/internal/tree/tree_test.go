package tree

import (
	"archive/tar"
	"bytes"
	"context"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"syscall"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"golang.org/x/sys/unix"

	"flotilla.dev/storage-operator/roottest"
)

func TestMain(m *testing.M) { roottest.Main(m) }

var always = time.Now().AddDate(100, 0, 0)

func open(t testing.TB, dir string) *os.File {
	t.Helper()
	file, err := os.Open(dir)
	require.NoError(t, err)
	t.Cleanup(func() { file.Close() })
	return file
}

// awkwardTree returns a directory whose "data" has one of everything.
func awkwardTree(t *testing.T) string {
	t.Helper()
	parent := t.TempDir()
	at := func(name string) string { return filepath.Join(parent, "data", name) }
	capability := "\x01\x00\x00\x02\x00\x20\x00\x00" + strings.Repeat("\x00", 12)
	for _, err := range []error{
		os.MkdirAll(at("dir/"+strings.Repeat("long", 60)), 0o755),
		os.WriteFile(at("not utf-8 \xff\n"), []byte("content"), 0o644),
		os.WriteFile(at(".wh.looks-like-a-whiteout"), nil, 0),
		os.WriteFile(at("zeros"), make([]byte, 3*bufferSize), 0o644),
		os.WriteFile(at("dir/program"), []byte("#!"), 0o755),
		os.Chown(at("dir/program"), 4_000_000_000, 9000),
		unix.Chmod(at("dir/program"), 0o6755),
		unix.Setxattr(at("dir/program"), "security.capability", []byte(capability), 0),
		os.Link(at("dir/program"), at("link")),
		os.Symlink("/etc/passwd", at("symlink")),
		unix.Lsetxattr(at("symlink"), "trusted.on-a-link", []byte("1"), 0),
		unix.Setxattr(at("dir"), "user.a=b%3D", []byte("\x00\xff"), 0),
		unix.Setxattr(at("dir"), "user.empty", nil, 0),
		unix.Setxattr(at("dir"), opaqueXattr, []byte("y"), 0),
		unix.Setxattr(at("dir"), overlayPrefix+"redirect", []byte("/elsewhere"), 0),
		unix.Mknod(at("whiteout"), unix.S_IFCHR, 0),
		unix.Mknod(at("null"), unix.S_IFCHR|0o666, int(unix.Mkdev(1, 3))),
		unix.Mknod(at("socket"), unix.S_IFSOCK|0o600, 0),
		unix.Mkfifo(at("fifo"), 0o640),
		os.Chtimes(at("dir"), time.Time{}, time.Unix(-86400, 123456789)),
	} {
		require.NoError(t, err)
	}
	return parent
}

func duplicates(t *testing.T, source string) map[string]string {
	t.Helper()
	copied, unpacked := t.TempDir(), t.TempDir()
	require.NoError(t, Copy(t.Context(), open(t, copied), open(t, source), "data"))
	var archive bytes.Buffer
	require.NoError(t, Pack(t.Context(), &archive, open(t, source), "data", Plain))
	require.NoError(t, Unpack(t.Context(), &archive, open(t, unpacked), "data", Plain))
	return map[string]string{"copied": copied + "/data", "unpacked": unpacked + "/data"}
}

func TestCopyAndArchiveKeepEverything(t *testing.T) {
	roottest.Require(t)
	source := awkwardTree(t)
	for how, duplicate := range duplicates(t, source) {
		assert.Equal(t, roottest.Describe(t, source+"/data", always), roottest.Describe(t, duplicate, always), how)
	}
}

func TestLayerArchiveKeepsOnlyTheOpaqueMark(t *testing.T) {
	roottest.Require(t)
	var archive bytes.Buffer
	require.NoError(t, Pack(t.Context(), &archive, open(t, awkwardTree(t)), "data", Plain))
	target := t.TempDir()
	require.NoError(t, Unpack(t.Context(), &archive, open(t, target), "data", Layer))
	description := strings.Join(roottest.Describe(t, target+"/data", always), "\n")
	assert.Contains(t, description, "trusted.overlay.opaque=y")
	assert.NotContains(t, description, "redirect")
}

func TestSparseFilesStaySparse(t *testing.T) {
	source := t.TempDir()
	require.NoError(t, os.Mkdir(source+"/data", 0o755))
	require.NoError(t, os.WriteFile(source+"/data/disk", []byte("boot"), 0o644))
	require.NoError(t, os.Truncate(source+"/data/disk", 16<<20))
	for how, duplicate := range duplicates(t, source) {
		assert.Equal(t, roottest.Describe(t, source+"/data", always), roottest.Describe(t, duplicate, always), how)
		info, err := os.Stat(duplicate + "/disk")
		require.NoError(t, err)
		assert.Less(t, info.Sys().(*syscall.Stat_t).Blocks*512, int64(1<<20), how)
	}
}

func TestNothingCrossesAMount(t *testing.T) {
	roottest.Require(t)
	source, outside := t.TempDir(), t.TempDir()
	require.NoError(t, os.MkdirAll(source+"/data/mounted", 0o755))
	require.NoError(t, unix.Mount(outside, source+"/data/mounted", "", unix.MS_BIND, ""))
	defer func() { require.NoError(t, unix.Unmount(source+"/data/mounted", 0)) }()
	require.ErrorIs(t, Copy(t.Context(), open(t, t.TempDir()), open(t, source), "data"), unix.EXDEV)
	require.ErrorIs(t, Pack(t.Context(), &bytes.Buffer{}, open(t, source), "data", Plain), unix.EXDEV)
}

func TestDepthIsLimited(t *testing.T) {
	source := t.TempDir()
	require.NoError(t, os.MkdirAll(source+"/data"+strings.Repeat("/d", MaxDepth), 0o755))
	duplicates(t, source)
	require.NoError(t, os.Mkdir(source+"/data"+strings.Repeat("/d", MaxDepth+1), 0o755))
	require.ErrorIs(t, Copy(t.Context(), open(t, t.TempDir()), open(t, source), "data"), errTooDeep)
	require.ErrorIs(t, Pack(t.Context(), &bytes.Buffer{}, open(t, source), "data", Plain), errTooDeep)
}

// archiveOf writes headers as they are, owned by the user who runs the test.
func archiveOf(t testing.TB, headers ...tar.Header) []byte {
	t.Helper()
	var buffer bytes.Buffer
	archive := tar.NewWriter(&buffer)
	for _, header := range headers {
		header.Mode, header.Uid, header.Gid = 0o777, os.Getuid(), os.Getgid()
		require.NoError(t, archive.WriteHeader(&header))
	}
	require.NoError(t, archive.Close())
	return buffer.Bytes()
}

// escapes aim at "outside/victim", which lies beside the directory that they are unpacked in.
func escapes(t testing.TB) map[string][]byte {
	top := tar.Header{Typeflag: tar.TypeDir, Name: "./"}
	symlink := func(name, target string) tar.Header {
		return tar.Header{Typeflag: tar.TypeSymlink, Name: name, Linkname: target}
	}
	link := func(target string) tar.Header { return tar.Header{Typeflag: tar.TypeLink, Name: "z", Linkname: target} }
	const outside = "../../outside"
	return map[string][]byte{
		"parent":                   archiveOf(t, top, tar.Header{Name: outside + "/new"}),
		"absolute":                 archiveOf(t, top, tar.Header{Name: "/new"}),
		"top is a symlink":         archiveOf(t, symlink(".", "../outside")),
		"top twice":                archiveOf(t, top, symlink(".", "../outside")),
		"no top":                   archiveOf(t, tar.Header{Name: "file"}),
		"through a symlink":        archiveOf(t, top, symlink("a", outside), tar.Header{Name: "a/new"}),
		"directory over a symlink": archiveOf(t, top, symlink("a", outside), tar.Header{Typeflag: tar.TypeDir, Name: "a/"}),
		"file over a symlink":      archiveOf(t, top, symlink("a", outside+"/victim"), tar.Header{Name: "a"}),
		"symlink over a directory": archiveOf(t, top, tar.Header{Typeflag: tar.TypeDir, Name: "a/"}, symlink("a", outside)),
		"link to a parent":         archiveOf(t, top, link(outside+"/victim")),
		"link through a symlink":   archiveOf(t, top, symlink("a", outside), link("a/victim")),
		"link to the top":          archiveOf(t, top, link(".")),
		"empty":                    archiveOf(t),
	}
}

// unpackBesideVictim fails if unpacking changes, or links to, anything but its own tree.
func unpackBesideVictim(t *testing.T, archive []byte) error {
	t.Helper()
	dir := t.TempDir()
	require.NoError(t, os.Mkdir(dir+"/layer", 0o700))
	require.NoError(t, os.Mkdir(dir+"/outside", 0o700))
	require.NoError(t, os.WriteFile(dir+"/outside/victim", []byte("untouched"), 0o600))
	fingerprint := func() string {
		value, err := Fingerprint(t.Context(), open(t, dir), "outside")
		require.NoError(t, err)
		return value + strings.Join(roottest.Describe(t, dir+"/outside", always), "\n")
	}
	before := fingerprint()
	ctx, cancel := context.WithTimeout(t.Context(), time.Second) // A sparse entry can claim any size.
	defer cancel()
	unpackErr := Unpack(ctx, bytes.NewReader(archive), open(t, dir+"/layer"), "data", Layer)
	require.Equal(t, before, fingerprint())
	beside, err := os.ReadDir(dir)
	require.NoError(t, err)
	require.Len(t, beside, 2)
	made, err := os.ReadDir(dir + "/layer")
	require.NoError(t, err)
	for _, entry := range made {
		require.True(t, entry.IsDir() && entry.Name() == "data", "made %v", entry)
	}
	return unpackErr
}

func TestUnpackRefusesEscapes(t *testing.T) {
	for name, archive := range escapes(t) {
		t.Run(name, func(t *testing.T) { require.Error(t, unpackBesideVictim(t, archive)) })
	}
}

// FuzzUnpack explores with: go test -fuzz Unpack -fuzzminimizetime 1x
func FuzzUnpack(f *testing.F) {
	for _, archive := range escapes(f) {
		f.Add(archive)
	}
	f.Add(archiveOf(f,
		tar.Header{Typeflag: tar.TypeDir, Name: "./"}, tar.Header{Typeflag: tar.TypeDir, Name: "a/"}, tar.Header{Name: "a/b"},
		tar.Header{Typeflag: tar.TypeSymlink, Name: "s", Linkname: "../../outside/victim"}, tar.Header{Typeflag: tar.TypeLink, Name: "t", Linkname: "s"}))
	f.Fuzz(func(t *testing.T, archive []byte) {
		_ = unpackBesideVictim(t, archive)
		_ = unpackBesideVictim(t, withChecksums(archive))
	})
}

// withChecksums mends the headers that the fuzzer has changed, which tar would otherwise refuse at once.
func withChecksums(archive []byte) []byte {
	archive = bytes.Clone(archive)
	for block := range slices.Chunk(archive, 512) {
		if len(block) < 512 || !bytes.HasPrefix(block[257:], []byte("ustar")) {
			continue
		}
		copy(block[148:], "        ")
		sum := 0
		for _, b := range block {
			sum += int(b)
		}
		copy(block[148:], fmt.Sprintf("%06o\x00", sum))
	}
	return archive
}

package roottest

import (
	"crypto/sha256"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"syscall"
	"testing"
	"time"

	"github.com/stretchr/testify/require"
	"golang.org/x/sys/unix"
)

// Describe returns a line for each file of a tree, with all that a cache must
// keep of it. Times after exactUntil are left out, for comparing trees that
// were written at different moments. It shares no code with the product.
func Describe(t require.TestingT, root string, exactUntil time.Time) []string {
	var lines []string
	firstName := map[uint64]string{}
	err := filepath.WalkDir(root+"/", func(path string, entry fs.DirEntry, err error) error {
		require.NoError(t, err)
		info, err := entry.Info()
		require.NoError(t, err)
		stat, name := info.Sys().(*syscall.Stat_t), strings.TrimPrefix(path, root)
		line := fmt.Sprintf("%q %v %d:%d device=%d %q", name, info.Mode(), stat.Uid, stat.Gid, stat.Rdev, xattrs(t, path))
		if info.ModTime().Before(exactUntil) {
			line += " " + info.ModTime().UTC().Format(time.RFC3339Nano)
		}
		if info.Mode().IsRegular() {
			content, err := os.ReadFile(path)
			require.NoError(t, err)
			line += fmt.Sprintf(" %d bytes %.6x", len(content), sha256.Sum256(content))
		}
		if target, err := os.Readlink(path); err == nil {
			line += " -> " + target
		}
		if first, seen := firstName[stat.Ino]; seen && info.Mode()&(fs.ModeDir|fs.ModeCharDevice) == 0 {
			line += " same as " + first
		} else {
			firstName[stat.Ino] = name
		}
		lines = append(lines, line)
		return nil
	})
	require.NoError(t, err)
	return lines
}

func xattrs(t require.TestingT, path string) (pairs []string) {
	names, value := make([]byte, 4096), make([]byte, 4096)
	n, err := unix.Llistxattr(path, names)
	require.NoError(t, err)
	for name := range strings.FieldsFuncSeq(string(names[:n]), func(r rune) bool { return r == 0 }) {
		n, err := unix.Lgetxattr(path, name, value)
		require.NoError(t, err)
		pairs = append(pairs, name+"="+string(value[:n]))
	}
	slices.Sort(pairs)
	return pairs
}

// Tmpfs returns a directory on a file system of its own, which is quick to sync and can be filled up.
func Tmpfs(t testing.TB, size string) string {
	t.Helper()
	dir := t.TempDir()
	require.NoError(t, unix.Mount("tmpfs", dir, "tmpfs", 0, "size="+size))
	t.Cleanup(func() { require.NoError(t, unix.Unmount(dir, unix.MNT_DETACH)) })
	return dir
}

// FillDisk writes to a new file until there is no space left.
func FillDisk(t testing.TB, path string) {
	t.Helper()
	file, err := os.Create(path)
	require.NoError(t, err)
	defer file.Close()
	for err == nil {
		_, err = file.Write(make([]byte, 1<<20))
	}
	require.ErrorIs(t, err, unix.ENOSPC)
}

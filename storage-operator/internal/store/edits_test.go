package store_test

import (
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/stretchr/testify/require"
	"golang.org/x/sys/unix"
	"pgregory.net/rapid"

	"flotilla.dev/storage-operator/api/v1alpha1"
)

// edit is one thing that a job does to a tree.
type edit struct {
	name, path string
	apply      func(root string) error
}

// drawPath returns a file of the tree or, if fresh, a name in one of its
// directories. There are few names, so that they are used again and again.
func drawPath(t *rapid.T, root string, fresh bool) string {
	var files, dirs []string
	require.NoError(t, filepath.WalkDir(root, func(path string, entry fs.DirEntry, err error) error {
		if path = strings.TrimPrefix(path, root); path != "" {
			files = append(files, path)
		}
		if err == nil && entry.IsDir() && strings.Count(path, "/") < 3 {
			dirs = append(dirs, path)
		}
		return err
	}))
	if fresh || len(files) == 0 {
		return rapid.SampledFrom(dirs).Draw(t, "directory") + rapid.SampledFrom([]string{"/a", "/b", "/c"}).Draw(t, "name")
	}
	return rapid.SampledFrom(files).Draw(t, "file")
}

func drawEdit(t *rapid.T, root string, mode v1alpha1.CacheMode) edit {
	n := rapid.IntRange(0, 0o7777).Draw(t, "value")
	write := func(flags int) func(path, _ string) error {
		return func(path, _ string) error {
			file, err := os.OpenFile(path, flags|os.O_WRONLY|unix.O_NOFOLLOW|unix.O_NONBLOCK, 0o644)
			if err != nil {
				return err
			}
			defer file.Close()
			_, err = file.WriteString(strings.Repeat(string(rune('a'+n%26)), n))
			return err
		}
	}
	creations := map[string]func(path, _ string) error{
		"write":   write(os.O_CREATE | os.O_TRUNC),
		"mkdir":   func(path, _ string) error { return os.Mkdir(path, 0o755) },
		"symlink": func(path, _ string) error { return os.Symlink("/dev/null/nowhere", path) },
		"special": func(path, _ string) error {
			return unix.Mknod(path, []uint32{unix.S_IFIFO, unix.S_IFSOCK}[n%2]|0o600, 0)
		},
		"replace with a tree": func(path, _ string) error {
			if err := os.RemoveAll(path); err != nil {
				return err
			}
			return os.MkdirAll(filepath.Join(path, string(rune('a'+n%3))), 0o755)
		},
	}
	changes := map[string]func(path, other string) error{
		"append":      write(os.O_APPEND),
		"remove":      func(path, _ string) error { return os.RemoveAll(path) },
		"rename":      unix.Rename,
		"link":        os.Link,
		"chmod":       func(path, _ string) error { return unix.Chmod(path, uint32(n)) },
		"chown":       func(path, _ string) error { return os.Lchown(path, n, n/2) },
		"setxattr":    func(path, _ string) error { return unix.Lsetxattr(path, "trusted.note", []byte{byte(n)}, 0) },
		"removexattr": func(path, _ string) error { return unix.Lremovexattr(path, "trusted.note") },
		"touch": func(path, _ string) error {
			when := unix.NsecToTimespec(int64(n) * 1_000_000_007)
			return unix.UtimesNanoAt(unix.AT_FDCWD, path, []unix.Timespec{when, when}, unix.AT_SYMLINK_NOFOLLOW)
		},
	}
	if mode == v1alpha1.ModeDirectory {
		creations["whiteout"] = func(path, _ string) error { return unix.Mknod(path, unix.S_IFCHR, 0) }
		changes["opaque"] = func(path, _ string) error { return unix.Lsetxattr(path, "trusted.overlay.opaque", []byte("y"), 0) }
	}
	choices, fresh := changes, rapid.Bool().Draw(t, "create")
	if fresh {
		choices = creations
	}
	name := rapid.SampledFrom(slices.Sorted(maps.Keys(choices))).Draw(t, "edit")
	path, other := drawPath(t, root, fresh), drawPath(t, root, true)
	return edit{name: name, path: path, apply: func(root string) error { return choices[name](root+path, root+other) }}
}

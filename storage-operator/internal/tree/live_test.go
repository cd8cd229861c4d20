package tree

import (
	"context"
	"fmt"
	"os"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"golang.org/x/sys/unix"

	"flotilla.dev/storage-operator/roottest"
)

// stepper calls step before each entry is read, which is when the context is consulted.
type stepper struct {
	context.Context
	step func()
}

func (s stepper) Err() error {
	s.step()
	return nil
}

func TestALiveCopyIsOfOneMoment(t *testing.T) {
	changes := map[string]func(a, b string) error{
		"write":  func(_, b string) error { return os.WriteFile(b, []byte("new"), 0o644) },
		"remove": func(_, b string) error { return os.Remove(b) },
		"rename": func(a, b string) error { return os.Rename(b, a) },
	}
	for name, change := range changes {
		// Steps 1 to 3 take the first fingerprint, and 4 and 5 copy the two files.
		for at := 1; at <= 5; at++ {
			source, target, steps := t.TempDir(), t.TempDir(), 0
			a, b := source+"/data/a", source+"/data/b"
			require.NoError(t, os.Mkdir(source+"/data", 0o755))
			require.NoError(t, os.WriteFile(a, []byte("one"), 0o644))
			require.NoError(t, os.WriteFile(b, []byte("two"), 0o644))
			err := CopyLive(stepper{t.Context(), func() {
				if steps++; steps == at {
					require.NoError(t, change(a, b))
				}
			}}, open(t, target), open(t, source), "data")
			if at == 1 || at <= 3 && name == "write" {
				require.NoError(t, err, "%s at step %d", name, at)
				assert.Equal(t, roottest.Describe(t, source+"/data", always), roottest.Describe(t, target+"/data", always))
			} else {
				require.ErrorIs(t, err, ErrBusy, "%s at step %d", name, at)
			}
		}
	}
}

func TestALiveCopyOpensOnlyWhatItHasSeen(t *testing.T) {
	path := t.TempDir()
	parent := dirOf(open(t, path))
	require.NoError(t, os.WriteFile(path+"/file", nil, 0o644))
	e, err := parent.stat("file")
	require.NoError(t, err)
	require.NoError(t, os.Remove(path+"/file"))
	require.NoError(t, unix.Mkfifo(path+"/file", 0o644))
	_, err = parent.openIdle(e)
	require.ErrorIs(t, err, ErrBusy)
}

// An overlay of two file systems repeats inode numbers within one mount, as Btrfs subvolumes do.
func TestFilesWithTheSameInodeNumberStayApart(t *testing.T) {
	roottest.Require(t)
	source, layers := t.TempDir(), []string{roottest.Tmpfs(t, "1m"), roottest.Tmpfs(t, "1m")}
	var numbers [2]unix.Stat_t
	for i, layer := range layers {
		file := fmt.Sprint(layer, "/data/", i)
		require.NoError(t, os.Mkdir(layer+"/data", 0o755))
		require.NoError(t, os.Symlink(layer, file))
		require.NoError(t, os.Link(file, file+".link"))
		require.NoError(t, unix.Lstat(file, &numbers[i]))
	}
	require.Equal(t, numbers[0].Ino, numbers[1].Ino)
	require.NoError(t, unix.Mount("overlay", source, "overlay", 0, "xino=off,lowerdir="+layers[0]+":"+layers[1]))
	t.Cleanup(func() { require.NoError(t, unix.Unmount(source, unix.MNT_DETACH)) })
	for how, duplicate := range duplicates(t, source) {
		target, err := os.Readlink(duplicate + "/1.link")
		require.NoError(t, err)
		assert.Equal(t, layers[1], target, how)
	}
}

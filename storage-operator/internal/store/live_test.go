package store_test

import (
	"os"
	"testing"

	"github.com/stretchr/testify/require"
	"golang.org/x/sys/unix"

	"flotilla.dev/storage-operator/api/v1alpha1"
	"flotilla.dev/storage-operator/internal/store"
)

func TestAStragglerCannotChangeACommittedLayer(t *testing.T) {
	inBothModes(t, func(t *testing.T, f fixture) {
		container := t.TempDir()
		require.NoError(t, unix.Mount(f.checkout("v"), container, "", unix.MS_BIND, ""))
		defer func() { require.NoError(t, unix.Unmount(container, 0)) }()
		file, err := os.Create(container + "/file")
		require.NoError(t, err)
		_, err = f.Volume("v").CommitLive(t.Context(), 2)
		require.ErrorIs(t, err, store.ErrBusy)

		_, err = file.WriteString("complete")
		require.NoError(t, err)
		require.NoError(t, file.Close())
		_, err = f.Volume("v").CommitLive(t.Context(), 2)
		require.NoError(t, err)
		if err := os.WriteFile(container+"/file", []byte("late"), 0o644); f.mode == v1alpha1.ModeOverlay {
			require.ErrorIs(t, err, unix.EROFS)
		} else {
			require.NoError(t, err)
		}
		f.requireFile("complete")
	})
}

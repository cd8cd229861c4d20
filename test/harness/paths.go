package harness

import (
	"os"
	"path/filepath"
	"runtime"

	"github.com/stretchr/testify/require"
)

// Path returns the absolute form of a path within the checkout.
func Path(elements ...string) string {
	_, thisFile, _, _ := runtime.Caller(0)
	return filepath.Join(filepath.Dir(thisFile), "..", "..", filepath.Join(elements...))
}

// Binary returns the path of a built operator.
func Binary(t T, name string) string {
	t.Helper()
	path := Path("bin", name)
	require.FileExists(t, path, "run 'make build'")
	return path
}

// Program returns the path of a program from tools/install. PATH is never
// searched, because what is there may be another version.
func Program(t T, name string) string {
	t.Helper()
	path := Path(".cache", "bin", name)
	require.FileExists(t, path, "'make test' installs it")
	return path
}

// TempDir returns a new directory, with a path short enough for Unix sockets.
func TempDir(t T) string {
	t.Helper()
	dir, err := os.MkdirTemp("", "flotilla-")
	require.NoError(t, err)
	t.Cleanup(func() { require.NoError(t, os.RemoveAll(dir)) })
	return dir
}

// WriteFile stores content in a new directory and returns the file's path.
func WriteFile(t T, name string, content []byte) string {
	t.Helper()
	path := filepath.Join(TempDir(t), name)
	require.NoError(t, os.WriteFile(path, content, 0o600))
	return path
}

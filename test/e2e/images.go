package e2e

import (
	"archive/tar"
	"bytes"
	"io"
	"os"
	"path/filepath"
	"regexp"
	"runtime"

	"github.com/google/go-containerregistry/pkg/name"
	v1 "github.com/google/go-containerregistry/pkg/v1"
	"github.com/google/go-containerregistry/pkg/v1/empty"
	"github.com/google/go-containerregistry/pkg/v1/mutate"
	"github.com/google/go-containerregistry/pkg/v1/tarball"
	"github.com/stretchr/testify/require"

	"flotilla.dev/test/charts"
	"flotilla.dev/test/harness"
)

const (
	haproxyRepository, haproxyTag = "localhost/haproxy", "test"
	// nextTag is a second name for each image, so that an upgrade replaces every pod.
	nextTag = "next"
)

func (s *site) loadImages(t harness.T) {
	for _, operator := range charts.Operators {
		s.ImportImage(t, harness.Path(".cache", "images", operator+".tar"))
		s.TagImage(t, s.release.image(operator)+":"+s.release.Version, s.release.image(operator)+":"+nextTag)
	}
	s.ImportImage(t, haproxyArchive(t))
}

// haproxyArchive stands in for HAProxy's stock image: the installed program, with the same user and stop signal.
func haproxyArchive(t harness.T) string {
	program := harness.Program(t, "haproxy")
	var files bytes.Buffer
	archive := tar.NewWriter(&files)
	add := func(source, target string) {
		content, err := os.ReadFile(source)
		require.NoError(t, err)
		require.NoError(t, archive.WriteHeader(&tar.Header{Name: target[1:], Mode: 0o755, Size: int64(len(content))}))
		_, err = archive.Write(content)
		require.NoError(t, err)
	}
	add(program, "/usr/sbin/haproxy")
	for _, library := range regexp.MustCompile(`/\S+`).FindAllString(harness.Command{Path: "ldd", Args: []string{program}}.Output(t), -1) {
		add(library, library)
	}
	require.NoError(t, archive.Close())

	layer, err := tarball.LayerFromOpener(func() (io.ReadCloser, error) { return io.NopCloser(bytes.NewReader(files.Bytes())), nil })
	require.NoError(t, err)
	image, err := mutate.ConfigFile(empty.Image, &v1.ConfigFile{
		OS: "linux", Architecture: runtime.GOARCH, RootFS: v1.RootFS{Type: "layers"},
		Config: v1.Config{Env: []string{"PATH=/usr/sbin"}, User: "99", StopSignal: "SIGUSR1"},
	})
	require.NoError(t, err)
	image, err = mutate.AppendLayers(image, layer)
	require.NoError(t, err)
	path := filepath.Join(harness.TempDir(t), "haproxy.tar")
	require.NoError(t, tarball.WriteToFile(path, name.MustParseReference(haproxyRepository+":"+haproxyTag), image))
	return path
}

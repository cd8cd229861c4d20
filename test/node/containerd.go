package node

import (
	"archive/tar"
	"bytes"
	"debug/elf"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"runtime"
	"strings"

	"github.com/google/go-containerregistry/pkg/name"
	v1 "github.com/google/go-containerregistry/pkg/v1"
	"github.com/google/go-containerregistry/pkg/v1/empty"
	"github.com/google/go-containerregistry/pkg/v1/mutate"
	"github.com/google/go-containerregistry/pkg/v1/tarball"
	"github.com/stretchr/testify/require"

	"flotilla.dev/test/harness"
)

const (
	// Image holds busybox, and sleeps unless given a command. It is also the pods' sandbox.
	Image = "localhost/busybox:test"

	containerdSocket = "/run/containerd/containerd.sock"
)

func startContainerd(t harness.T) {
	t.Helper()
	plugin, err := filepath.EvalSymlinks(harness.Program(t, "host-local"))
	require.NoError(t, err)
	network := writeState(t, "cni/pods.conflist", fmt.Sprintf(`{"cniVersion": "1.0.0", "name": "pods", "plugins": [{
		"type": "bridge", "bridge": "cni0", "isGateway": true, "hairpinMode": true,
		"ipam": {"type": "host-local", "ranges": [[{"subnet": %q}]], "routes": [{"dst": "0.0.0.0/0"}]}}]}`, podRange))
	start(t, "containerd", "--config", writeState(t, "containerd.toml", fmt.Sprintf(`
version = 2
[plugins."io.containerd.internal.v1.opt"]
path = %q
[plugins."io.containerd.grpc.v1.cri"]
sandbox_image = %q
disable_apparmor = true
disable_hugetlb_controller = true
restrict_oom_score_adj = true
cni = {bin_dir = %q, conf_dir = %q}
`, filepath.Join(stateDir, "opt"), Image, filepath.Dir(plugin), filepath.Dir(network))))
}

// ImportImage gives the node the images in a Docker or OCI archive, which must carry their names.
func (n *Node) ImportImage(t harness.T, archive string) {
	t.Helper()
	// ctr waits for containerd to start.
	command(t, "ctr", "--address", containerdSocket, "--connect-timeout", harness.Timeout.String(),
		"--namespace", "k8s.io", "images", "import", archive).Output(t)
}

func busyboxArchive(t harness.T) string {
	t.Helper()
	files := busyboxFiles(t)
	layer, err := tarball.LayerFromOpener(func() (io.ReadCloser, error) { return io.NopCloser(bytes.NewReader(files)), nil })
	require.NoError(t, err)
	image, err := mutate.ConfigFile(empty.Image, &v1.ConfigFile{
		OS: "linux", Architecture: runtime.GOARCH, RootFS: v1.RootFS{Type: "layers"},
		Config: v1.Config{Env: []string{"PATH=/bin"}, Cmd: []string{"sh", "-c", "trap exit TERM; sleep infinity & wait"}},
	})
	require.NoError(t, err)
	image, err = mutate.AppendLayers(image, layer)
	require.NoError(t, err)
	archive := filepath.Join(stateDir, "busybox.tar")
	require.NoError(t, tarball.WriteToFile(archive, name.MustParseReference(Image), image))
	return archive
}

func busyboxFiles(t harness.T) []byte {
	t.Helper()
	program, err := os.ReadFile(harness.Program(t, "busybox"))
	require.NoError(t, err)
	executable, err := elf.NewFile(bytes.NewReader(program))
	require.NoError(t, err)
	require.Nil(t, executable.Section(".interp"), "busybox must be static: install the package busybox-static")

	var files bytes.Buffer
	archive := tar.NewWriter(&files)
	require.NoError(t, archive.WriteHeader(&tar.Header{Typeflag: tar.TypeDir, Name: "tmp/", Mode: 0o1777}))
	require.NoError(t, archive.WriteHeader(&tar.Header{Typeflag: tar.TypeDir, Name: "bin/", Mode: 0o755}))
	require.NoError(t, archive.WriteHeader(&tar.Header{Name: "bin/busybox", Mode: 0o755, Size: int64(len(program))}))
	_, err = archive.Write(program)
	require.NoError(t, err)
	for applet := range strings.FieldsSeq(command(t, "busybox", "--list").Output(t)) {
		if applet != "busybox" {
			require.NoError(t, archive.WriteHeader(&tar.Header{Typeflag: tar.TypeSymlink, Name: "bin/" + applet, Linkname: "busybox"}))
		}
	}
	require.NoError(t, archive.Close())
	return files.Bytes()
}

// TagImage gives an image that the node has a second name.
func (n *Node) TagImage(t harness.T, image, name string) {
	t.Helper()
	command(t, "ctr", "--address", containerdSocket, "--namespace", "k8s.io", "images", "tag", image, name).Output(t)
}

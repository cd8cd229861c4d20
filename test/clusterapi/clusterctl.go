package clusterapi

import (
	"encoding/json"
	"os"
	"path/filepath"
	"slices"

	"github.com/stretchr/testify/require"

	"flotilla.dev/test/harness"
)

// clusterctlLabel marks what clusterctl has installed.
const clusterctlLabel = "clusterctl.cluster.x-k8s.io"

// Provider is an entry in clusterctl's configuration.
type Provider struct {
	Name string `json:"name"`
	Type string `json:"type"`
	URL  string `json:"url"`
}

// label is the name of the provider's directory.
func (p Provider) label() string {
	return map[string]string{"BootstrapProvider": "bootstrap-", "ControlPlaneProvider": "control-plane-"}[p.Type] + p.Name
}

// Release lays out a component's files as clusterctl reads them.
func (c Component) Release(t harness.T) Provider {
	t.Helper()
	source, version := module(t)
	dir := filepath.Join(harness.TempDir(t), c.provider.label(), version)
	require.NoError(t, os.MkdirAll(dir, 0o700))
	require.NoError(t, os.Symlink(filepath.Join(source, "metadata.yaml"), filepath.Join(dir, "metadata.yaml")))
	components := filepath.Join(dir, "components.yaml")
	harness.Command{Path: harness.Program(t, "kubectl"), Args: []string{"kustomize", c.config(t, "default"), "--output", components}}.Output(t)
	c.provider.URL = "file://" + components
	return c.provider
}

// Clusterctl is the real clusterctl.
type Clusterctl struct {
	config string
}

// NewClusterctl returns a clusterctl that reads providers from local files. It has
// no cert-manager to install, and a command must name no other provider.
func NewClusterctl(t harness.T, providers ...Provider) Clusterctl {
	t.Helper()
	var config struct {
		Providers   []Provider `json:"providers"`
		CertManager struct {
			URL string `json:"url"`
		} `json:"cert-manager"`
	}
	config.Providers, config.CertManager.URL = providers, "file:///absent/cert-manager/v0.0.0/cert-manager.yaml"
	text, err := json.Marshal(config)
	require.NoError(t, err)
	return Clusterctl{config: harness.WriteFile(t, "clusterctl.yaml", text)}
}

// Run runs a command that must succeed against a cluster, and returns its output.
func (c Clusterctl) Run(t harness.T, cluster *harness.Cluster, env []string, args ...string) string {
	t.Helper()
	return harness.Command{
		Path: harness.Program(t, "clusterctl"),
		Args: slices.Concat(args, []string{"--config", c.config}),
		Env:  slices.Concat(env, []string{"CLUSTERCTL_DISABLE_VERSIONCHECK=true", "KUBECONFIG=" + cluster.Kubeconfig}),
	}.Output(t)
}

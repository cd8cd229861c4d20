// Package clusterapi runs Cluster API's real CRDs, webhooks and controllers
// against a test cluster.
package clusterapi

import (
	"encoding/json"
	"os"
	"os/exec"
	"path/filepath"
	"strconv"
	"strings"

	"github.com/stretchr/testify/require"
	admissionv1 "k8s.io/api/admissionregistration/v1"
	apiextensionsv1 "k8s.io/apiextensions-apiserver/pkg/apis/apiextensions/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"flotilla.dev/pkg/manifest"
	"flotilla.dev/test/harness"
)

// Component is one of Cluster API's managers.
type Component struct {
	program, directory string
	// provider is what clusterctl calls it.
	provider Provider
}

// The managers that tools/install builds.
var (
	Core                = Component{"cluster-api", "core", Provider{Name: "cluster-api", Type: "CoreProvider"}}
	KubeadmBootstrap    = Component{"kubeadm-bootstrap", "bootstrap/kubeadm", Provider{Name: "kubeadm", Type: "BootstrapProvider"}}
	KubeadmControlPlane = Component{"kubeadm-control-plane", "controlplane/kubeadm", Provider{Name: "kubeadm", Type: "ControlPlaneProvider"}}
)

// module returns the place of Cluster API's source in the module cache, and its version.
func module(t harness.T) (dir, version string) {
	t.Helper()
	download := exec.Command("go", "-C", harness.Path("tools", "cluster-api"), "mod", "download", "-json", "sigs.k8s.io/cluster-api")
	download.Env = append(os.Environ(), "GOWORK=off")
	output, err := download.Output()
	require.NoError(t, err, "%s", output)
	var found struct{ Dir, Version string }
	require.NoError(t, json.Unmarshal(output, &found))
	return found.Dir, found.Version
}

// config returns a path within the component's manifests.
func (c Component) config(t harness.T, path string) string {
	t.Helper()
	dir, _ := module(t)
	return filepath.Join(dir, c.directory, "config", path)
}

// CRD returns the path of the CRD of a core resource, such as "machines". It
// serves tests that play the controllers' part themselves.
func CRD(t harness.T, resource string) string {
	t.Helper()
	return Core.config(t, "crd/bases/cluster.x-k8s.io_"+resource+".yaml")
}

// Start installs and runs components, of which Core must be the first. They take
// the place of any that clusterctl has installed, whose pods cannot run.
func Start(t harness.T, cluster *harness.Cluster, components ...Component) {
	t.Helper()
	for _, component := range components {
		component.start(t, cluster)
	}
}

func (c Component) start(t harness.T, cluster *harness.Cluster) {
	t.Helper()
	authority, port, probes := harness.NewAuthority(t), strconv.Itoa(harness.Port(t)), harness.Address(t)
	identity := authority.Issue(t)
	certificates := filepath.Dir(harness.WriteFile(t, "tls.crt", identity.CertificatePEM))
	require.NoError(t, os.WriteFile(filepath.Join(certificates, "tls.key"), identity.KeyPEM, 0o600))
	c.install(t, cluster, "https://"+harness.Loopback+":"+port, authority.PEM)

	harness.Command{Path: harness.Program(t, c.program), Args: []string{
		"--kubeconfig", cluster.Kubeconfig, "--webhook-port", port, "--webhook-cert-dir", certificates,
		"--health-addr", probes, "--diagnostics-address", "0", "--feature-gates", "ClusterTopology=true",
	}}.Start(t).WaitHTTP(t, "http://"+probes+"/readyz")
}

// install applies the component's CRDs and webhooks, with each Service replaced by a local address.
func (c Component) install(t harness.T, cluster *harness.Cluster, server string, ca []byte) {
	t.Helper()
	documents, err := manifest.Read(c.program, strings.NewReader(cluster.Kubectl(t, "kustomize", c.config(t, "default"))))
	require.NoError(t, err)
	local := func(config *admissionv1.WebhookClientConfig) {
		*config = admissionv1.WebhookClientConfig{URL: new(server + *config.Service.Path), CABundle: ca}
	}
	replace := func(object client.Object) {
		require.NoError(t, client.IgnoreNotFound(cluster.Client.Delete(t.Context(), object)))
		cluster.Create(t, object)
	}
	var crds []byte
	for _, document := range documents {
		switch document.Kind {
		case "CustomResourceDefinition":
			var crd apiextensionsv1.CustomResourceDefinition
			require.NoError(t, document.Decode(&crd))
			metav1.SetMetaDataLabel(&crd.ObjectMeta, clusterctlLabel, "")
			if conversion := crd.Spec.Conversion; conversion != nil {
				conversion.Webhook.ClientConfig = &apiextensionsv1.WebhookClientConfig{URL: new(server + "/convert"), CABundle: ca}
			}
			text, err := json.Marshal(crd)
			require.NoError(t, err)
			crds = append(append(crds, "\n---\n"...), text...)
		case "MutatingWebhookConfiguration":
			var configuration admissionv1.MutatingWebhookConfiguration
			require.NoError(t, document.Decode(&configuration))
			for i := range configuration.Webhooks {
				local(&configuration.Webhooks[i].ClientConfig)
			}
			replace(&configuration)
		case "ValidatingWebhookConfiguration":
			var configuration admissionv1.ValidatingWebhookConfiguration
			require.NoError(t, document.Decode(&configuration))
			for i := range configuration.Webhooks {
				local(&configuration.Webhooks[i].ClientConfig)
			}
			replace(&configuration)
		}
	}
	cluster.InstallCRDs(t, harness.WriteFile(t, "crds.yaml", crds))
}

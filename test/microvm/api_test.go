package microvm

import (
	"strings"
	"testing"

	"github.com/stretchr/testify/require"

	infrav1 "flotilla.dev/microvm-operator/api/v1alpha1"
)

// These use the fields as cluster-api-provider-microvm's users write them.
const (
	clusterYAML = `
apiVersion: infrastructure.cluster.x-k8s.io/v1alpha1
kind: MicrovmCluster
metadata: {name: c}
spec:
  controlPlaneEndpoint: {host: "", port: 0}
  tlsSecretRef: certificates
  microvmProxy: {endpoint: "http://proxy.example.com:3128"}
  sshPublicKeys: [{user: root, authorizedKeys: [ssh-ed25519 AAAA]}]
  placement:
    staticPool:
      basicAuthSecret: tokens
      hosts:
      - {name: one, endpoint: "Host-1.example.com.:9090", controlplaneAllowed: true}
      - {endpoint: "[2001:db8::1]:9090"}
`
	vmYAML = `{vcpu: 2, memoryMb: 2048, provider: cloudhypervisor, labels: {}, kernelCmdline: {a: b},
  kernel: {image: kernel, filename: boot/vmlinux}, initrd: {image: initrd},
  rootVolume: {id: root, image: node, mountPoint: /},
  volumes: [{id: modules, image: modules, mountPoint: /lib/modules}, {id: share, virtiofsPath: /srv}],
  networkInterfaces: [{guestDeviceName: eth1, type: macvtap, guestMac: "AA:FF:00:00:00:01", address: 192.0.2.5/24, gateway: 192.0.2.1}]}`
	machineYAML  = "apiVersion: infrastructure.cluster.x-k8s.io/v1alpha1\nkind: MicrovmMachine\nmetadata: {name: m}\nspec: " + vmYAML
	templateYAML = "apiVersion: infrastructure.cluster.x-k8s.io/v1alpha1\nkind: MicrovmMachineTemplate\nmetadata: {name: t}\nspec: {template: {spec: " + vmYAML + "}}"
)

func replaced(t *testing.T, text, from, to string) string {
	require.Contains(t, text, from)
	return strings.Replace(text, from, to, 1)
}

func TestScenario01_Admission(t *testing.T) {
	t.Parallel()
	namespace := shared.Namespace(t, "api")
	for _, c := range []struct{ yaml, from, to, refusal string }{
		{machineYAML, "vcpu: 2", "vcpu: 65", "less than or equal to 64"},
		{machineYAML, "memoryMb: 2048", "memoryMb: 512", "greater than or equal to 1024"},
		{machineYAML, "id: modules", "id: root", "same id as rootVolume"},
		{machineYAML, "id: modules", "id: share", "duplicate"},
		{machineYAML, "image: node", "virtiofsPath: /", "root volume must be an image"},
		{machineYAML, "image: modules", "virtiofsPath: /lib", "at most one volume"},
		{machineYAML, "id: share,", "id: share, image: both,", "exactly one of image and virtiofsPath"},
		{machineYAML, "eth1", "Eth-1", "guestDeviceName"},
		{machineYAML, "AA:FF:00:00:00:01", "AA:FF", "must be a MAC address"},
		{machineYAML, "192.0.2.5/24", "192.0.2.5", "with a prefix length"},
		{machineYAML, "address: 192.0.2.5/24,", "", "need an address"},
		{machineYAML, "gateway: 192.0.2.1", "gateway: 192.0.2.1/24", "without a prefix length"},
		{machineYAML, "gateway: 192.0.2.1", `gateway: "2001:db8::1"`, "both be IPv4 or both IPv6"},
		{machineYAML, "vcpu: 2", "vcpu: 2, providerID: aws://x", "must be microvm://"},
		{templateYAML, "vcpu: 2", `vcpu: 2, providerID: "microvm://h:1/X"`, "cannot have a providerID"},
		{clusterYAML, "[2001:db8::1]:9090", "Host-1.example.com.:9090", "duplicate"},
		{clusterYAML, "[2001:db8::1]:9090", "host-2", "must be host:port"},
		{clusterYAML, "[2001:db8::1]:9090", "host-2:65536", "must be host:port"},
		{clusterYAML, "[2001:db8::1]:9090", "http://host-2:9090", "must be host:port"},
		{clusterYAML, "http://proxy", "http://user:password@proxy", "without a user"},
	} {
		require.ErrorContains(t, shared.TryApply(t, namespace, replaced(t, c.yaml, c.from, c.to)), c.refusal, c.to)
	}

	shared.Apply(t, namespace, clusterYAML+"---\n"+machineYAML+"\n---\n"+templateYAML)
	for from, to := range map[string]string{
		"vcpu: 2": "vcpu: 4", "image: kernel": "image: other", " initrd: {image: initrd},": "", "{a: b}": "{a: c}",
		"/lib/modules": "/lib", "macvtap": "tap", "cloudhypervisor": "firecracker", "labels: {}": "sshPublicKeys: [{user: u, authorizedKeys: []}]",
	} {
		require.ErrorContains(t, shared.TryApply(t, namespace, replaced(t, machineYAML, from, to)), "immutable", to)
		shared.Apply(t, namespace, replaced(t, templateYAML, from, to))
	}

	m := &infrav1.MicrovmMachine{}
	m.Namespace, m.Name = namespace, "m"
	shared.Edit(t, m, func() { m.Spec.ProviderID = "microvm://h:1/A" })
	for _, id := range []string{"microvm://h:1/B", ""} {
		require.ErrorContains(t, shared.TryEdit(t, m, func() { m.Spec.ProviderID = id }), "immutable once set")
	}
}

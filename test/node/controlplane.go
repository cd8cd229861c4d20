package node

import (
	"crypto/rand"
	"path/filepath"

	"github.com/stretchr/testify/require"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/client-go/discovery"
	"k8s.io/client-go/tools/clientcmd"
	clientcmdapi "k8s.io/client-go/tools/clientcmd/api"
	"k8s.io/client-go/util/keyutil"

	"flotilla.dev/test/harness"
)

// startControlPlane differs from the harness's own in that pods can reach it
// and get service account tokens. Its ports are free, since the network is ours.
func startControlPlane(t harness.T, schemes ...func(*runtime.Scheme) error) *harness.Cluster {
	t.Helper()
	const etcd = "http://" + harness.Loopback + ":2379"
	start(t, "etcd", "--data-dir", filepath.Join(stateDir, "etcd"), "--listen-client-urls", etcd, "--advertise-client-urls", etcd, "--unsafe-no-fsync")

	key, err := keyutil.MakeEllipticPrivateKeyPEM()
	require.NoError(t, err)
	keyFile, token := writeState(t, "accounts.key", string(key)), rand.Text()
	certificate, auditLog := filepath.Join(stateDir, "certs", "apiserver.crt"), filepath.Join(stateDir, "audit.log")
	start(t, "kube-apiserver", "--etcd-servers", etcd, "--cert-dir", filepath.Dir(certificate), "--advertise-address", IP,
		"--service-cluster-ip-range", serviceRange, "--allow-privileged", "--kubelet-preferred-address-types", "InternalIP",
		"--token-auth-file", writeState(t, "tokens.csv", token+",admin,admin,system:masters\n"), "--authorization-mode", "RBAC",
		"--service-account-key-file", keyFile, "--service-account-signing-key-file", keyFile,
		"--service-account-issuer", "https://kubernetes.default.svc",
		"--enable-admission-plugins", "OwnerReferencesPermissionEnforcement",
		"--audit-policy-file", writeState(t, "audit.yaml", harness.AuditPolicy), "--audit-log-path", auditLog)

	kubeconfig := filepath.Join(stateDir, "kubeconfig")
	harness.Eventually(t, func(c require.TestingT) {
		config := clientcmdapi.Config{
			Clusters:       map[string]*clientcmdapi.Cluster{Name: {Server: "https://" + IP + ":6443", CertificateAuthority: certificate}},
			AuthInfos:      map[string]*clientcmdapi.AuthInfo{Name: {Token: token}},
			Contexts:       map[string]*clientcmdapi.Context{Name: {Cluster: Name, AuthInfo: Name}},
			CurrentContext: Name,
		}
		require.NoError(c, clientcmdapi.FlattenConfig(&config))
		require.NoError(c, clientcmd.WriteToFile(config, kubeconfig))
		connection, err := clientcmd.BuildConfigFromFlags("", kubeconfig)
		require.NoError(c, err)
		server, err := discovery.NewDiscoveryClientForConfig(connection)
		require.NoError(c, err)
		require.NoError(c, server.RESTClient().Get().AbsPath("/readyz").Do(t.Context()).Error())
	})
	common := []string{"--kubeconfig", kubeconfig, "--leader-elect=false", "--secure-port", "0"}
	start(t, "kube-scheduler", common...)
	start(t, "kube-controller-manager",
		append(common, "--service-account-private-key-file", keyFile, "--root-ca-file", certificate, "--flex-volume-plugin-dir", pluginDir)...)

	cluster := harness.Connect(t, kubeconfig, schemes...)
	cluster.AuditLog = auditLog
	return cluster
}

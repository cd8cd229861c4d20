package harness

import (
	"fmt"
	"net/url"
	"os"
	"path/filepath"
	"strconv"

	"github.com/stretchr/testify/require"
	corev1 "k8s.io/api/core/v1"
	apiextensionsv1 "k8s.io/apiextensions-apiserver/pkg/apis/apiextensions/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/client-go/discovery"
	clientgoscheme "k8s.io/client-go/kubernetes/scheme"
	"k8s.io/client-go/rest"
	"k8s.io/client-go/tools/clientcmd"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/controller-runtime/pkg/envtest"
)

// SystemNamespace is where the operators are installed.
const SystemNamespace = "flotilla-system"

// Cluster is a real API server, reached as its administrator.
type Cluster struct {
	Client client.WithWatch
	Config *rest.Config
	// Kubeconfig is the path of the administrator's kubeconfig.
	Kubeconfig string
	// AuditLog is the path of the log behind Requests; see AuditPolicy.
	AuditLog string

	apiServer *envtest.APIServer
}

// StartCluster starts etcd and kube-apiserver, without controllers or nodes.
// The cluster's client knows the built-in types and those that schemes add.
func StartCluster(t T, schemes ...func(*runtime.Scheme) error) *Cluster {
	t.Helper()
	return StartClusterWithHistory(t, "", schemes...)
}

// StartClusterWithHistory is StartCluster with one resource's watches served by
// etcd, so that they can begin at a version from before an API server's restart.
func StartClusterWithHistory(t T, resource string, schemes ...func(*runtime.Scheme) error) *Cluster {
	t.Helper()
	dir := TempDir(t)
	log, err := os.Create(filepath.Join(dir, "kube-apiserver.log"))
	require.NoError(t, err)
	t.Cleanup(func() { log.Close() })

	etcd := &envtest.Etcd{
		Path:    endingWithUs(t, "etcd"),
		URL:     &url.URL{Scheme: "http", Host: Address(t)},
		DataDir: filepath.Join(dir, "etcd"),
	}
	etcd.Configure().Set("listen-peer-urls", "http://"+Address(t)).Set("unsafe-no-fsync", "true")

	auditLog := filepath.Join(dir, "audit.log")
	apiServer := &envtest.APIServer{Path: endingWithUs(t, "kube-apiserver"), CertDir: dir, Out: log, Err: log}
	apiServer.Address, apiServer.Port = Loopback, strconv.Itoa(Port(t))
	apiServer.Configure().
		Set("advertise-address", Loopback).
		Set("endpoint-reconciler-type", "none").
		Set("enable-admission-plugins", "OwnerReferencesPermissionEnforcement").
		Set("shutdown-watch-termination-grace-period", "1s").
		Set("audit-policy-file", WriteFile(t, "audit.yaml", []byte(AuditPolicy))).
		Set("audit-log-path", auditLog)
	if resource != "" {
		apiServer.Configure().Set("watch-cache-sizes", resource+"#0")
	}

	environment := &envtest.Environment{
		ControlPlane:             envtest.ControlPlane{Etcd: etcd, APIServer: apiServer, KubectlPath: Program(t, "kubectl")},
		UseExistingCluster:       new(false),
		ControlPlaneStartTimeout: Timeout,
		ControlPlaneStopTimeout:  stopTimeout,
	}
	t.Cleanup(func() { _ = environment.Stop() }) // After a timeout it kills what is left.
	if _, err := environment.Start(); err != nil {
		output, _ := os.ReadFile(log.Name())
		require.NoError(t, err, "%s", output)
	}
	cluster := Connect(t, WriteFile(t, "kubeconfig", environment.KubeConfig), schemes...)
	cluster.AuditLog, cluster.apiServer = auditLog, apiServer
	return cluster
}

// Connect wraps a cluster that is already running.
func Connect(t T, kubeconfig string, schemes ...func(*runtime.Scheme) error) *Cluster {
	t.Helper()
	scheme := runtime.NewScheme()
	builder := append(runtime.SchemeBuilder{clientgoscheme.AddToScheme, apiextensionsv1.AddToScheme}, schemes...)
	require.NoError(t, builder.AddToScheme(scheme))
	config, err := clientcmd.BuildConfigFromFlags("", kubeconfig)
	require.NoError(t, err)
	config.QPS = -1
	admin, err := client.NewWithWatch(config, client.Options{Scheme: scheme})
	require.NoError(t, err)
	cluster := &Cluster{Client: admin, Config: config, Kubeconfig: kubeconfig}
	cluster.Ensure(t, &corev1.Namespace{ObjectMeta: metav1.ObjectMeta{Name: SystemNamespace}})
	return cluster
}

// endingWithUs returns a script that runs a program until this process ends,
// however it ends. envtest has no such setting.
func endingWithUs(t T, program string) string {
	t.Helper()
	script := WriteFile(t, program, fmt.Appendf(nil, "#!/bin/sh\nexec %q --pdeathsig KILL %q \"$@\"\n", Program(t, "setpriv"), Program(t, program)))
	require.NoError(t, os.Chmod(script, 0o700))
	return script
}

// StopAPIServer begins an outage. The data stays in etcd.
func (c *Cluster) StopAPIServer(t T) {
	t.Helper()
	_ = c.apiServer.Stop() // After a timeout it kills the server.
}

// StartAPIServer ends an outage, at the same address and with the same credentials.
func (c *Cluster) StartAPIServer(t T) {
	t.Helper()
	require.NoError(t, c.apiServer.Start())
	server, err := discovery.NewDiscoveryClientForConfig(c.Config)
	require.NoError(t, err)
	Eventually(t, func(c require.TestingT) {
		require.NoError(c, server.RESTClient().Get().AbsPath("/readyz").Do(t.Context()).Error())
	})
}

// StartControllerManager runs the named controllers of the real
// kube-controller-manager, such as "namespace-controller".
func (c *Cluster) StartControllerManager(t T, controllers ...string) *Process {
	t.Helper()
	var args []string
	for _, controller := range controllers {
		args = append(args, "--controllers", controller)
	}
	return c.startComponent(t, "kube-controller-manager", args...)
}

// StartScheduler runs the real kube-scheduler.
func (c *Cluster) StartScheduler(t T) *Process {
	t.Helper()
	return c.startComponent(t, "kube-scheduler")
}

func (c *Cluster) startComponent(t T, name string, args ...string) *Process {
	t.Helper()
	args = append(args, "--kubeconfig", c.Kubeconfig, "--leader-elect=false", "--secure-port", "0")
	return Command{Path: Program(t, name), Args: args}.Start(t)
}

package harness

import (
	"cmp"
	"context"
	"fmt"
	"os"
	"slices"
	"strings"

	"github.com/stretchr/testify/require"
	authenticationv1 "k8s.io/api/authentication/v1"
	corev1 "k8s.io/api/core/v1"
	rbacv1 "k8s.io/api/rbac/v1"
	apiextensionsv1 "k8s.io/apiextensions-apiserver/pkg/apis/apiextensions/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/client-go/tools/clientcmd"
	clientcmdapi "k8s.io/client-go/tools/clientcmd/api"
	"sigs.k8s.io/controller-runtime/pkg/envtest"

	"flotilla.dev/pkg/manifest"
)

// StorageNamespace is storage-operator's default. The harness moves it to SystemNamespace.
const StorageNamespace = "flotilla-storage"

// Install applies an operator's CRD kustomization and its generated roles. Each
// role is bound to the service account of the same name in SystemNamespace.
func (c *Cluster) Install(t T, operator string) {
	t.Helper()
	crds := c.Kubectl(t, "kustomize", Path(operator, "config", "crd"))
	c.InstallCRDs(t, WriteFile(t, "crds.yaml", []byte(crds)))

	roles, err := manifest.ReadFile(Path(operator, "config", "rbac", "role.yaml"), nil)
	require.NoError(t, err)
	for _, document := range roles {
		var role rbacv1.Role
		require.NoError(t, document.Decode(&role))
		c.Apply(t, "", string(document.JSON))
		ref := rbacv1.RoleRef{APIGroup: rbacv1.GroupName, Kind: role.Kind, Name: role.Name}
		subjects := []rbacv1.Subject{{Kind: rbacv1.ServiceAccountKind, Namespace: SystemNamespace, Name: role.Name}}
		if role.Namespace == "" {
			c.Ensure(t, &rbacv1.ClusterRoleBinding{ObjectMeta: role.ObjectMeta, RoleRef: ref, Subjects: subjects})
		} else {
			c.Ensure(t, &rbacv1.RoleBinding{ObjectMeta: role.ObjectMeta, RoleRef: ref, Subjects: subjects})
		}
	}
}

// InstallCRDs installs the CRDs in files or directories, and waits until they are served.
func (c *Cluster) InstallCRDs(t T, paths ...string) {
	t.Helper()
	_, err := envtest.InstallCRDs(c.Config, envtest.CRDInstallOptions{Paths: paths, ErrorIfPathMissing: true, MaxTime: Timeout})
	require.NoError(t, err)
}

// InstallKind installs a namespaced kind that takes any fields.
func (c *Cluster) InstallKind(t T, group, version, kind string) *apiextensionsv1.CustomResourceDefinition {
	t.Helper()
	plural := strings.ToLower(kind) + "s"
	c.InstallCRDs(t, WriteFile(t, "crd.yaml", fmt.Appendf(nil, `
apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata: {name: %[1]s.%[2]s}
spec:
  group: %[2]s
  scope: Namespaced
  names: {plural: %[1]s, kind: %[4]s}
  versions:
  - {name: %[3]s, served: true, storage: true, schema: {openAPIV3Schema: {type: object, x-kubernetes-preserve-unknown-fields: true}}}
`, plural, group, version, kind)))
	return &apiextensionsv1.CustomResourceDefinition{ObjectMeta: metav1.ObjectMeta{Name: plural + "." + group}}
}

// AdminKubeconfig returns the administrator's kubeconfig.
func (c *Cluster) AdminKubeconfig(t T) []byte {
	t.Helper()
	kubeconfig, err := os.ReadFile(c.Kubeconfig)
	require.NoError(t, err)
	return kubeconfig
}

// AccountKubeconfig returns a kubeconfig with a new token for a service account
// in SystemNamespace, which it creates if need be.
func (c *Cluster) AccountKubeconfig(t T, account string) []byte {
	t.Helper()
	kubeconfig, err := clientcmd.Write(clientcmdapi.Config{
		Clusters:       map[string]*clientcmdapi.Cluster{"local": {Server: c.Config.Host, CertificateAuthorityData: c.Config.CAData}},
		AuthInfos:      map[string]*clientcmdapi.AuthInfo{account: {Token: c.AccountToken(t, account)}},
		Contexts:       map[string]*clientcmdapi.Context{"local": {Cluster: "local", AuthInfo: account, Namespace: SystemNamespace}},
		CurrentContext: "local",
	})
	require.NoError(t, err)
	return kubeconfig
}

// AccountToken is AccountKubeconfig for the token alone.
func (c *Cluster) AccountToken(t T, account string) string {
	t.Helper()
	serviceAccount := &corev1.ServiceAccount{ObjectMeta: metav1.ObjectMeta{Namespace: SystemNamespace, Name: account}}
	c.Ensure(t, serviceAccount)
	request := &authenticationv1.TokenRequest{Spec: authenticationv1.TokenRequestSpec{ExpirationSeconds: new(int64(7 * 24 * 3600))}}
	require.NoError(t, c.Client.SubResource("token").Create(t.Context(), serviceAccount, request))
	return request.Status.Token
}

// Bind gives a ClusterRole to a service account in SystemNamespace.
func (c *Cluster) Bind(t T, role, account string) {
	t.Helper()
	c.Ensure(t, &rbacv1.ClusterRoleBinding{
		ObjectMeta: metav1.ObjectMeta{Name: role + "." + account},
		RoleRef:    rbacv1.RoleRef{APIGroup: rbacv1.GroupName, Kind: "ClusterRole", Name: role},
		Subjects:   []rbacv1.Subject{{Kind: rbacv1.ServiceAccountKind, Namespace: SystemNamespace, Name: account}},
	})
}

// Operator is a running manager or agent.
type Operator struct {
	*Process
	// From starts another replica.
	From OperatorCommand
	// Account is its service account in SystemNamespace.
	Account string
	// ProbeURL is the base of its /healthz and /readyz.
	ProbeURL string
}

// OperatorCommand describes a manager or an agent.
type OperatorCommand struct {
	// Binary and Subcommand also name the role that it runs under.
	Binary, Subcommand string
	Args, Env          []string
	// Probe is the path that shows that it has started; the default is /readyz.
	Probe string
}

// StartManager runs an installed operator's manager and waits until it is ready.
func (c *Cluster) StartManager(t T, binary string, args ...string) *Operator {
	t.Helper()
	return c.StartOperator(t, OperatorCommand{Binary: binary, Subcommand: "manager", Args: args})
}

type defaultFlagsKey struct{}

// WithDefaultFlags makes the operators of a Run keep their default flags, apart from their addresses.
func WithDefaultFlags(ctx context.Context) context.Context {
	return context.WithValue(ctx, defaultFlagsKey{}, true)
}

// StartOperator runs a built binary with nothing but its generated role. Unless
// Args or WithDefaultFlags says otherwise, it serves no metrics, and a manager
// runs without leader election, so that it can be killed and replaced at once.
func (c *Cluster) StartOperator(t T, command OperatorCommand) *Operator {
	t.Helper()
	account, probes := command.Binary+"-"+command.Subcommand, Address(t)
	args := []string{command.Subcommand, "--kubeconfig", WriteFile(t, "kubeconfig", c.AccountKubeconfig(t, account)), "--health-probe-bind-address", probes}
	if t.Context().Value(defaultFlagsKey{}) != nil {
		args = append(args, WithMetrics(t)...)
	} else if args = append(args, metricsFlag, "0", "--log-format", "text"); command.Subcommand == "manager" {
		args = append(args, "--leader-elect=false")
	}
	env := append([]string{"MANAGER_NAMESPACE=" + SystemNamespace}, command.Env...)
	process := Command{Path: Binary(t, command.Binary), Args: slices.Concat(args, command.Args), Env: env}.Start(t)
	operator := &Operator{Process: process, From: command, Account: account, ProbeURL: "http://" + probes}
	process.WaitHTTP(t, operator.ProbeURL+cmp.Or(command.Probe, "/readyz"))
	return operator
}

// Restart kills the operator, starts it again and waits until it is ready.
func (o *Operator) Restart(t T) {
	t.Helper()
	o.Kill()
	o.Start(t)
	o.WaitHTTP(t, o.ProbeURL+"/readyz")
}

// Example returns one of an operator's example manifests, with each old string
// replaced by the new one that follows it.
func Example(t T, operator, file string, oldnew ...string) string {
	t.Helper()
	text, err := os.ReadFile(Path(operator, "examples", file))
	require.NoError(t, err)
	for pair := range slices.Chunk(oldnew, 2) {
		require.Contains(t, string(text), pair[0])
	}
	return strings.NewReplacer(slices.Concat(oldnew, []string{StorageNamespace, SystemNamespace})...).Replace(string(text))
}

package agent

import (
	"context"
	"fmt"
	"time"

	authenticationv1 "k8s.io/api/authentication/v1"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/apimachinery/pkg/types"
	"k8s.io/client-go/dynamic"
	typedcorev1 "k8s.io/client-go/kubernetes/typed/core/v1"
	"k8s.io/client-go/rest"
	"k8s.io/client-go/tools/clientcmd"
	clientcmdapi "k8s.io/client-go/tools/clientcmd/api"

	"flotilla.dev/classifier-operator/api/v1alpha1"
	"flotilla.dev/classifier-operator/internal/observe"
)

// Issuing tokens and writing RBAC is close to full control of the management
// cluster. It is a role of its own, to be bound only where agents are used.
//
// +kubebuilder:rbac:roleName=classifier-operator-agent-issuer,groups="",resources=serviceaccounts,verbs=get;create;patch;delete
// +kubebuilder:rbac:roleName=classifier-operator-agent-issuer,groups="",resources=serviceaccounts/token,verbs=create
// +kubebuilder:rbac:roleName=classifier-operator-agent-issuer,groups=rbac.authorization.k8s.io,resources=roles;rolebindings;clusterrolebindings,verbs=get;create;patch;delete

const (
	tokenLife         = 24 * time.Hour
	renewAnnotation   = v1alpha1.Prefix + "renew-at"
	accountAnnotation = v1alpha1.Prefix + "account-uid"
)

// Issuer gives agents their identities in the management cluster.
type Issuer struct {
	store      store
	accounts   typedcorev1.ServiceAccountsGetter
	kubeconfig []byte
	image      string
}

// NewIssuer takes the operator's own connection, and the address under which
// agents reach the same API server.
func NewIssuer(config *rest.Config, endpoint, image string) (*Issuer, error) {
	// A copy, since the operator's own client must go on reloading its files.
	trust := &rest.Config{TLSClientConfig: rest.TLSClientConfig{CAFile: config.CAFile, CAData: config.CAData}}
	if err := rest.LoadTLSFiles(trust); err != nil {
		return nil, fmt.Errorf("reading the management cluster's CA: %w", err)
	}
	const name = "management"
	kubeconfig, err := clientcmd.Write(clientcmdapi.Config{
		Clusters: map[string]*clientcmdapi.Cluster{name: {Server: endpoint, CertificateAuthorityData: trust.CAData}},
		// client-go rereads a token file while it runs. The path is relative to the kubeconfig.
		AuthInfos:      map[string]*clientcmdapi.AuthInfo{name: {TokenFile: tokenKey}},
		Contexts:       map[string]*clientcmdapi.Context{name: {Cluster: name, AuthInfo: name}},
		CurrentContext: name,
	})
	if err != nil {
		return nil, err
	}
	objects, err := dynamic.NewForConfig(config)
	if err != nil {
		return nil, err
	}
	accounts, err := typedcorev1.NewForConfig(config)
	return &Issuer{store: store{client: objects, cluster: name}, accounts: accounts, kubeconfig: kubeconfig, image: image}, err
}

// Revoke ends all tokens of a report's agent, and its permissions.
func (i *Issuer) Revoke(ctx context.Context, report types.NamespacedName) error {
	return i.store.remove(ctx, identity(report)...)
}

// credential is the content of an agent's Secret.
type credential struct {
	kubeconfig, token []byte
	account           types.UID
	renewAt           time.Time
}

func (c credential) secret(name string) placed {
	metadata := named(Namespace, name)
	metadata.Annotations = map[string]string{renewAnnotation: c.renewAt.UTC().Format(time.RFC3339), accountAnnotation: string(c.account)}
	return place(corev1.SchemeGroupVersion, "secrets", "Secret",
		&corev1.Secret{ObjectMeta: metadata, Data: map[string][]byte{kubeconfigKey: c.kubeconfig, tokenKey: c.token}})
}

// issue returns the credential that the managed cluster has, unless it needs a new one.
func (i *Issuer) issue(ctx context.Context, managed store, report types.NamespacedName, owner metav1.OwnerReference) (credential, error) {
	stored, err := i.store.ensure(ctx, identity(report, owner)...)
	if err != nil {
		return credential{}, err
	}
	account := stored[0].GetUID()
	current, err := storedCredential(ctx, managed, report.Name)
	if err != nil {
		return credential{}, err
	}
	current.kubeconfig = i.kubeconfig
	if current.account == account && len(current.token) > 0 && time.Now().Before(current.renewAt) {
		return current, nil
	}

	request := &authenticationv1.TokenRequest{Spec: authenticationv1.TokenRequestSpec{ExpirationSeconds: new(int64(tokenLife.Seconds()))}}
	granted, err := i.accounts.ServiceAccounts(report.Namespace).CreateToken(ctx, report.Name, request, metav1.CreateOptions{})
	if err != nil {
		return credential{}, observe.Describe("cannot get a token from the management cluster", err)
	}
	// The API server may grant less than was asked for.
	renewAt := time.Now().Add(time.Until(granted.Status.ExpirationTimestamp.Time) / 2)
	return credential{kubeconfig: i.kubeconfig, token: []byte(granted.Status.Token), account: account, renewAt: renewAt}, nil
}

func storedCredential(ctx context.Context, managed store, name string) (credential, error) {
	stored, err := managed.get(ctx, credential{}.secret(name))
	if stored == nil {
		return credential{}, err
	}
	var secret corev1.Secret
	err = runtime.DefaultUnstructuredConverter.FromUnstructured(stored.Object, &secret)
	renewAt, _ := time.Parse(time.RFC3339, secret.Annotations[renewAnnotation]) // Anything else means now.
	return credential{token: secret.Data[tokenKey], account: types.UID(secret.Annotations[accountAnnotation]), renewAt: renewAt}, err
}

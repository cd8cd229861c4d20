// Package remote reaches other clusters through kubeconfigs kept in Secrets.
//
// Whoever can write such a Secret must not gain the operator's files or run
// programs as it, and whoever can read an error must not learn the Secret.
package remote

import (
	"errors"
	"fmt"
	"net/url"

	"k8s.io/client-go/rest"
	"k8s.io/client-go/tools/clientcmd"
	clientcmdapi "k8s.io/client-go/tools/clientcmd/api"
)

var (
	// ErrUnsafeKubeconfig marks a kubeconfig that would run a program or open a file.
	ErrUnsafeKubeconfig = errors.New("unsafe kubeconfig")
	// ErrInvalidKubeconfig marks a kubeconfig that is absent from its Secret or cannot be used.
	ErrInvalidKubeconfig = errors.New("invalid kubeconfig")
)

// ParseKubeconfig returns the settings of a kubeconfig's current context, with
// client-side throttling off. It runs nothing and opens no file. The errors of
// client-go quote their input, so none of them is passed on.
func ParseKubeconfig(data []byte) (*rest.Config, error) {
	file, err := clientcmd.Load(data)
	if err != nil {
		return nil, invalid("it is not a kubeconfig in YAML or JSON")
	}
	current := file.Contexts[file.CurrentContext]
	if current == nil {
		return nil, invalid("current-context does not name one of its contexts")
	}
	cluster, user := file.Clusters[current.Cluster], file.AuthInfos[current.AuthInfo]
	if cluster == nil {
		return nil, invalid("the current context does not name one of its clusters")
	}
	if user == nil {
		if current.AuthInfo != "" {
			return nil, invalid("the current context does not name one of its users")
		}
		user = clientcmdapi.NewAuthInfo()
	}
	if field := unsafeField(cluster, user); field != "" {
		return nil, fmt.Errorf("%w: %s is not allowed; embed a token or certificate data instead", ErrUnsafeKubeconfig, field)
	}
	// The address appears in every connection error.
	if server, err := url.Parse(cluster.Server); err != nil || server.Host == "" || server.User != nil {
		return nil, invalid("server must be a URL like https://host:6443, without credentials")
	}
	config, err := clientcmd.NewNonInteractiveClientConfig(*file, file.CurrentContext, &clientcmd.ConfigOverrides{}, nil).ClientConfig()
	if err != nil {
		return nil, invalid("the current context has incomplete or contradictory settings")
	}
	if _, err := rest.TLSConfigFor(config); err != nil {
		return nil, invalid("its certificate data, key data or TLS settings cannot be used")
	}
	config.QPS = -1 // The API server's priority and fairness does the throttling.
	return config, nil
}

// unsafeField names the first setting that reaches outside the kubeconfig.
func unsafeField(cluster *clientcmdapi.Cluster, user *clientcmdapi.AuthInfo) string {
	switch {
	case user.Exec != nil:
		return "exec"
	case user.AuthProvider != nil:
		return "auth-provider"
	case user.TokenFile != "":
		return "tokenFile"
	case user.ClientCertificate != "":
		return "client-certificate"
	case user.ClientKey != "":
		return "client-key"
	case cluster.CertificateAuthority != "":
		return "certificate-authority"
	}
	return ""
}

func invalid(format string, args ...any) error {
	return fmt.Errorf("%w: %s", ErrInvalidKubeconfig, fmt.Sprintf(format, args...))
}

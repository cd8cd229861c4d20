package cli

import (
	"errors"
	"fmt"
	"time"

	"github.com/go-logr/logr"
	"github.com/spf13/pflag"
	"k8s.io/apimachinery/pkg/runtime"
	clientgoscheme "k8s.io/client-go/kubernetes/scheme"
	"k8s.io/client-go/rest"
	"k8s.io/client-go/tools/clientcmd"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"flotilla.dev/pkg/logging"
)

const requestTimeout = 30 * time.Second

// Kubeconfig is the --kubeconfig flag.
type Kubeconfig struct {
	path string
}

// AddFlags registers the flag.
func (k *Kubeconfig) AddFlags(flags *pflag.FlagSet) {
	flags.StringVar(&k.path, "kubeconfig", "",
		"Kubeconfig of the cluster (default: $KUBECONFIG, ~/.kube/config, or the pod's service account)")
}

// Client returns a client without a cache, for a command that runs once, and the
// default namespace. It knows the built-in types and those that schemes add.
func (k *Kubeconfig) Client(schemes ...func(*runtime.Scheme) error) (client.Client, string, error) {
	config, namespace, err := k.Load()
	if err != nil {
		return nil, "", err
	}
	config.Timeout = requestTimeout
	logging.SetDefault(logr.Discard())
	scheme, builder := runtime.NewScheme(), append(runtime.SchemeBuilder{clientgoscheme.AddToScheme}, schemes...)
	if err := builder.AddToScheme(scheme); err != nil {
		return nil, "", err
	}
	c, err := client.New(config, client.Options{Scheme: scheme})
	return c, namespace, err
}

// Load returns the connection settings and the default namespace, which in a
// pod is the pod's own.
func (k *Kubeconfig) Load() (config *rest.Config, namespace string, err error) {
	rules := clientcmd.NewDefaultClientConfigLoadingRules()
	rules.ExplicitPath = k.path
	rules.WarnIfAllMissing = false
	loader := clientcmd.NewNonInteractiveDeferredLoadingClientConfig(rules, &clientcmd.ConfigOverrides{})
	config, err = loader.ClientConfig()
	if clientcmd.IsEmptyConfig(err) {
		return nil, "", errors.New("no cluster is configured: pass --kubeconfig, set KUBECONFIG, or run in a pod")
	}
	if err == nil {
		namespace, _, err = loader.Namespace()
	}
	if err != nil {
		return nil, "", fmt.Errorf("cannot load the kubeconfig: %w", err)
	}
	config.QPS = -1 // The API server's priority and fairness does the throttling.
	return config, namespace, nil
}

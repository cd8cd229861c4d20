package remote

import (
	"context"
	"fmt"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/client-go/rest"
	"sigs.k8s.io/controller-runtime/pkg/client"
)

// DefaultKey is where Cluster API puts the kubeconfig in a Secret.
const DefaultKey = "value"

// ConfigGetter returns the connection settings kept under a key of a Secret.
// The empty key stands for DefaultKey or, failing that, the only key.
type ConfigGetter func(ctx context.Context, secret client.ObjectKey, key string) (*rest.Config, error)

// FromSecrets reads the Secret on every call, so a rotated kubeconfig takes
// effect at once. Its errors wrap the reader's, ErrUnsafeKubeconfig or
// ErrInvalidKubeconfig.
func FromSecrets(reader client.Reader) ConfigGetter {
	return func(ctx context.Context, name client.ObjectKey, key string) (*rest.Config, error) {
		var secret corev1.Secret
		if err := reader.Get(ctx, name, &secret); err != nil {
			return nil, fmt.Errorf("reading Secret %s: %w", name, err)
		}
		config, err := parseSecret(&secret, key)
		if err != nil {
			return nil, fmt.Errorf("in Secret %s: %w", name, err)
		}
		return config, nil
	}
}

func parseSecret(secret *corev1.Secret, key string) (*rest.Config, error) {
	if key == "" {
		key = DefaultKey
		if len(secret.Data) == 1 {
			for only := range secret.Data {
				key = only
			}
		}
	}
	data, found := secret.Data[key]
	if !found {
		return nil, invalid("there is no key %q among its %d", key, len(secret.Data))
	}
	return ParseKubeconfig(data)
}

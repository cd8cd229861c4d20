package remote

import (
	"context"
	"crypto/sha256"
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
// effect at once. Its errors are those of Read.
func FromSecrets(reader client.Reader) ConfigGetter {
	return func(ctx context.Context, secret client.ObjectKey, key string) (*rest.Config, error) {
		kubeconfig, err := Read(ctx, reader, secret, key)
		return kubeconfig.Config, err
	}
}

// Kubeconfig is what a Secret held when it was read.
type Kubeconfig struct {
	Config *rest.Config
	// Digest tells a rotation from any other edit of the Secret, for callers
	// that keep a connection open.
	Digest [sha256.Size]byte
}

// Read fetches and parses a kubeconfig, with the key as for ConfigGetter. Its
// errors wrap the reader's, ErrUnsafeKubeconfig or ErrInvalidKubeconfig.
func Read(ctx context.Context, reader client.Reader, name client.ObjectKey, key string) (Kubeconfig, error) {
	var secret corev1.Secret
	if err := reader.Get(ctx, name, &secret); err != nil {
		return Kubeconfig{}, fmt.Errorf("reading Secret %s: %w", name, err)
	}
	kubeconfig, err := parseSecret(&secret, key)
	if err != nil {
		return Kubeconfig{}, fmt.Errorf("in Secret %s: %w", name, err)
	}
	return kubeconfig, nil
}

func parseSecret(secret *corev1.Secret, key string) (Kubeconfig, error) {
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
		return Kubeconfig{}, invalid("the Secret has %d keys, and none is %q", len(secret.Data), key)
	}
	config, err := ParseKubeconfig(data)
	return Kubeconfig{Config: config, Digest: sha256.Sum256(data)}, err
}

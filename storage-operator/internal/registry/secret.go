package registry

import (
	"context"
	"encoding/json"
	"fmt"
	"strings"

	"github.com/google/go-containerregistry/pkg/authn"
	"github.com/google/go-containerregistry/pkg/name"
	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/types"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"flotilla.dev/storage-operator/api/v1alpha1"
)

// Opener opens images with the credentials in a namespace's Secrets.
type Opener struct {
	Reader    client.Reader
	Namespace string
}

// Open returns an image in a provisioner's registry.
func (o Opener) Open(ctx context.Context, settings *v1alpha1.Registry, reference string) (*Image, error) {
	var keychain dockerConfig
	if settings.SecretName != "" {
		key, secret := types.NamespacedName{Namespace: o.Namespace, Name: settings.SecretName}, &corev1.Secret{}
		if err := o.Reader.Get(ctx, key, secret); err != nil {
			return nil, fmt.Errorf("reading the registry's Secret %s: %w", key, err)
		}
		// The decoder's own message could quote the credentials.
		if json.Unmarshal(secret.Data[corev1.DockerConfigJsonKey], &keychain) != nil {
			return nil, fmt.Errorf("the Secret %s has no valid %s", key, corev1.DockerConfigJsonKey)
		}
	}
	return NewImage(reference, keychain, settings.Insecure)
}

// dockerConfig is the part of a Docker configuration that holds credentials.
// Docker's own reader would also run the helper programs that it names.
type dockerConfig struct {
	Auths map[string]authn.AuthConfig `json:"auths"`
}

// Resolve picks the longest entry that the repository lies under.
func (c dockerConfig) Resolve(repository authn.Resource) (authn.Authenticator, error) {
	best, longest := authn.Anonymous, ""
	for key, credentials := range c.Auths {
		if scope := scopeOf(key); len(scope) > len(longest) && strings.HasPrefix(strings.ToLower(repository.String())+"/", scope) {
			best, longest = authn.FromConfig(credentials), scope
		}
	}
	return best, nil
}

// scopeOf turns the forms that docker login and people write into "host/" or "host/path/".
func scopeOf(key string) string {
	key = strings.TrimPrefix(strings.TrimPrefix(strings.ToLower(key), "https://"), "http://")
	host, path, _ := strings.Cut(strings.TrimRight(key, "/")+"/", "/")
	if host == "docker.io" {
		host = name.DefaultRegistry
	}
	if path == "v1/" || path == "v2/" {
		path = ""
	}
	return host + "/" + path
}

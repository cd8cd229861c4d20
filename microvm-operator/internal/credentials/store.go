// Package credentials reads what a MicrovmCluster's Secrets say about its hosts.
package credentials

import (
	"context"
	"errors"
	"fmt"
	"net"
	"strings"
	"sync"

	corev1 "k8s.io/api/core/v1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/types"
	"sigs.k8s.io/controller-runtime/pkg/client"

	infrav1 "flotilla.dev/microvm-operator/api/v1alpha1"
	"flotilla.dev/microvm-operator/internal/flintlock"
)

// +kubebuilder:rbac:groups="",resources=secrets,verbs=get;list;watch

// ErrInvalid marks the errors that only a change to a Secret can mend.
var ErrInvalid = errors.New("unusable credentials")

// Set is what a cluster uses to call its hosts.
type Set struct {
	proxy  string
	tokens map[string]string
	tls    flintlock.TLS
}

// For returns the access to a host, which need not be in the pool any more.
func (s Set) For(endpoint string) flintlock.Access {
	host, _, _ := net.SplitHostPort(endpoint)
	return flintlock.Access{Endpoint: flintlock.Canonical(endpoint), Proxy: s.proxy, Token: s.tokens[tokenKey(host)], TLS: s.tls}
}

// ForPool returns the access to each of hosts.
func (s Set) ForPool(hosts []infrav1.Host) []flintlock.Access {
	accesses := make([]flintlock.Access, len(hosts))
	for i, host := range hosts {
		accesses[i] = s.For(host.Endpoint)
	}
	return accesses
}

// tokenKey gives a host and its key in the Secret the same spelling.
func tokenKey(hostOrKey string) string {
	return flintlock.CanonicalHost(strings.ReplaceAll(hostOrKey, "-", ":"))
}

// Store fetches a Secret only when the cache of metadata shows that it has changed.
type Store struct {
	// Metadata reads the cache, and Secrets the API server.
	Metadata, Secrets client.Reader

	loaded sync.Map // of *loaded, by MicrovmCluster
}

type loaded struct {
	mu       sync.Mutex
	versions [2]string
	set      Set
	err      error
}

// Load returns a cluster's credentials.
func (s *Store) Load(ctx context.Context, cluster *infrav1.MicrovmCluster) (Set, error) {
	var versions [2]string
	for i, name := range []string{cluster.Spec.Placement.StaticPool.BasicAuthSecret, cluster.Spec.TLSSecretRef} {
		if name == "" {
			continue
		}
		version, err := s.Version(ctx, types.NamespacedName{Namespace: cluster.Namespace, Name: name})
		if err != nil {
			return Set{}, err
		}
		if version == "" {
			return Set{}, fmt.Errorf("%w: Secret %s does not exist", ErrInvalid, name)
		}
		versions[i] = name + "@" + version
	}

	value, _ := s.loaded.LoadOrStore(client.ObjectKeyFromObject(cluster), &loaded{})
	l := value.(*loaded)
	l.mu.Lock()
	defer l.mu.Unlock()
	if l.versions != versions {
		set, err := s.fetch(ctx, cluster)
		if err != nil && !errors.Is(err, ErrInvalid) {
			return Set{}, err
		}
		l.versions, l.set, l.err = versions, set, err
	}
	l.set.proxy = cluster.Spec.MicrovmProxy.Endpoint
	return l.set, l.err
}

// Forget drops what was loaded for a cluster.
func (s *Store) Forget(cluster types.NamespacedName) {
	s.loaded.Delete(cluster)
}

// Version returns a Secret's resource version, or "" if it does not exist.
func (s *Store) Version(ctx context.Context, secret types.NamespacedName) (string, error) {
	metadata := &metav1.PartialObjectMetadata{}
	metadata.SetGroupVersionKind(corev1.SchemeGroupVersion.WithKind("Secret"))
	err := s.Metadata.Get(ctx, secret, metadata)
	if apierrors.IsNotFound(err) {
		return "", nil
	}
	return metadata.ResourceVersion, err
}

// Data fetches a Secret's content.
func (s *Store) Data(ctx context.Context, namespace, name string) (map[string][]byte, error) {
	var secret corev1.Secret
	err := s.Secrets.Get(ctx, types.NamespacedName{Namespace: namespace, Name: name}, &secret)
	return secret.Data, err
}

func (s *Store) fetch(ctx context.Context, cluster *infrav1.MicrovmCluster) (Set, error) {
	set := Set{tokens: map[string]string{}}
	if name := cluster.Spec.Placement.StaticPool.BasicAuthSecret; name != "" {
		data, err := s.Data(ctx, cluster.Namespace, name)
		if err != nil {
			return Set{}, err
		}
		for key, value := range data {
			token := strings.TrimSpace(string(value)) // Files and echo end in a newline.
			if other, taken := set.tokens[tokenKey(key)]; taken && other != token {
				return Set{}, fmt.Errorf("%w: Secret %s has two keys that spell the same host, with different tokens", ErrInvalid, name)
			}
			set.tokens[tokenKey(key)] = token
		}
	}
	if name := cluster.Spec.TLSSecretRef; name != "" {
		data, err := s.Data(ctx, cluster.Namespace, name)
		if err != nil {
			return Set{}, err
		}
		set.tls = flintlock.TLS{CA: string(data["ca.crt"]), Certificate: string(data[corev1.TLSCertKey]), Key: string(data[corev1.TLSPrivateKeyKey])}
		if _, err := set.tls.Config(); err != nil {
			return Set{}, fmt.Errorf("%w: in Secret %s, %w", ErrInvalid, name, err)
		}
	}
	return set, nil
}

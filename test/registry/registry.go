// Package registry runs the real Docker registry on loopback, with TLS and a password.
package registry

import (
	"crypto/tls"
	"encoding/base64"
	"fmt"
	"net/http"
	"path/filepath"

	"github.com/google/go-containerregistry/pkg/authn"
	"github.com/google/go-containerregistry/pkg/v1/remote"
	"github.com/stretchr/testify/require"

	"flotilla.dev/test/harness"
)

const (
	user = "tester"
	// Password is the only user's password, and passwordHash its bcrypt hash.
	Password     = "test-password"
	passwordHash = "$2b$04$xGSGYlztqHpKioTn.rN7R.HJhGhscxahPrFOXJRnFRlk.YSmpXcnu"
)

// Registry is a running registry. Its Process can be stopped and started again.
type Registry struct {
	*harness.Process
	// Host is its address and port.
	Host string
	// TrustEnv is the environment variable that makes a Go program trust its certificate.
	TrustEnv string
	// Transport trusts it too.
	Transport http.RoundTripper
}

// Start runs a registry that allows deletion, until t ends.
func Start(t harness.T) *Registry {
	t.Helper()
	authority := harness.NewAuthority(t)
	identity := authority.Issue(t)
	r := &Registry{
		Host:      harness.Address(t),
		TrustEnv:  "SSL_CERT_FILE=" + harness.WriteFile(t, "ca.pem", authority.PEM),
		Transport: &http.Transport{TLSClientConfig: &tls.Config{RootCAs: authority.Pool}, DisableKeepAlives: true},
	}
	config := harness.WriteFile(t, "config.yaml", fmt.Appendf(nil, `
version: 0.1
log: {level: error, accesslog: {disabled: true}}
storage:
  filesystem: {rootdirectory: %q}
  delete: {enabled: true}
auth:
  htpasswd: {realm: test, path: %q}
http:
  addr: %q
  tls: {certificate: %q, key: %q}
`, harness.TempDir(t), harness.WriteFile(t, "htpasswd", []byte(user+":"+passwordHash+"\n")), r.Host,
		harness.WriteFile(t, "tls.crt", identity.CertificatePEM), harness.WriteFile(t, "tls.key", identity.KeyPEM)))
	r.Process = harness.Command{Path: harness.Program(t, "docker-registry"), Args: []string{"serve", config}}.Start(t)
	r.WaitUp(t)
	return r
}

// WaitUp waits until the registry answers.
func (r *Registry) WaitUp(t harness.T) {
	t.Helper()
	harness.Eventually(t, func(c require.TestingT) {
		response, err := (&http.Client{Transport: r.Transport}).Get("https://" + r.Host + "/v2/")
		require.NoError(c, err)
		defer response.Body.Close()
		require.Equal(c, http.StatusUnauthorized, response.StatusCode)
	})
}

// DockerConfig returns what 'docker login' would store for a password.
func (r *Registry) DockerConfig(password string) []byte {
	return fmt.Appendf(nil, `{"auths": {%q: {"auth": %q}}}`, r.Host, base64.StdEncoding.EncodeToString([]byte(user+":"+password)))
}

// ClientEnv returns the environment in which a Go program with Docker's credentials can use the registry.
func (r *Registry) ClientEnv(t harness.T) []string {
	t.Helper()
	return []string{r.TrustEnv, "DOCKER_CONFIG=" + filepath.Dir(harness.WriteFile(t, "config.json", r.DockerConfig(Password)))}
}

// Options returns the options with which go-containerregistry can use the registry.
func (r *Registry) Options() []remote.Option {
	return []remote.Option{remote.WithTransport(r.Transport), remote.WithAuth(&authn.Basic{Username: user, Password: Password})}
}

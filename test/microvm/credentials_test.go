package microvm

import (
	"io"
	"net"
	"net/http"
	"net/http/httptest"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	infrav1 "flotilla.dev/microvm-operator/api/v1alpha1"
	"flotilla.dev/pkg/conditions"
	"flotilla.dev/test/flintlocksim"
	"flotilla.dev/test/harness"
)

// proxiedHost is a name that only the test's proxy can resolve.
const proxiedHost = "flintlock.invalid"

// behindProxy makes the site's one host reachable only through a CONNECT proxy.
func (s *site) behindProxy() {
	proxy := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		assert.Equal(s.t, "CONNECT "+proxiedHost+":9090", r.Method+" "+r.Host)
		upstream, err := net.Dial("tcp", s.hosts[0].Endpoint)
		if err != nil {
			http.Error(w, err.Error(), http.StatusBadGateway)
			return
		}
		defer upstream.Close()
		downstream, _, err := http.NewResponseController(w).Hijack()
		if !assert.NoError(s.t, err) {
			return
		}
		defer downstream.Close()
		_, _ = io.WriteString(downstream, "HTTP/1.1 200 OK\r\n\r\n")
		go func() { _, _ = io.Copy(upstream, downstream) }()
		_, _ = io.Copy(downstream, upstream)
	}))
	s.t.Cleanup(proxy.Close)
	s.infra.Spec.MicrovmProxy.Endpoint = proxy.URL
	s.infra.Spec.Placement.StaticPool.Hosts[0].Endpoint = proxiedHost + ":9090"
}

func TestScenario09_TokensMutualTLSProxyAndRotation(t *testing.T) {
	t.Parallel()
	authority := harness.NewAuthority(t)
	server, stranger := authority.Issue(t, proxiedHost), harness.NewAuthority(t).Issue(t)
	s := prepareOn(t, startPool(t, 1, flintlocksim.Options{Certificate: &server.Certificate, ClientCAs: authority.Pool}))
	s.behindProxy()
	s.hosts[0].Change(func(b *flintlocksim.Behaviour) { b.Token = "very-secret-1" })
	s.infra.Spec.TLSSecretRef, s.infra.Spec.Placement.StaticPool.BasicAuthSecret = "certificates", "tokens"
	m := s.create().add("worker")
	require.Contains(t, s.reason(m, infrav1.ReasonCredentialsInvalid), "Secret tokens does not exist")

	tokens := s.secret("tokens", map[string]string{"Flintlock.Invalid": "very-secret-1\n"})
	certificates := s.secret("certificates", map[string]string{"ca.crt": "very-secret"})
	s.Create(t, tokens, certificates)
	s.WaitFor(t, s.infra, func(c require.TestingT) {
		require.Contains(c, conditions.Get(s.infra, conditions.Ready).Message, "ca.crt is missing or holds no PEM certificate")
	})
	present := func(identity harness.Identity) {
		s.Edit(t, certificates, func() {
			certificates.Data = map[string][]byte{"ca.crt": authority.PEM, "tls.crt": identity.CertificatePEM, "tls.key": identity.KeyPEM}
		})
	}
	present(stranger)
	s.WaitReason(t, s.infra, conditions.Ready, infrav1.ReasonHostUnreachable)
	present(authority.Issue(t))
	s.ready(m)

	s.hosts[0].Change(func(b *flintlocksim.Behaviour) { b.Token = "very-secret-2" })
	require.Contains(t, s.reason(m, infrav1.ReasonCredentialsInvalid), "rejected the token")
	s.Edit(t, tokens, func() { tokens.Data = map[string][]byte{proxiedHost: []byte("very-secret-2")} })
	s.ready(m)
	require.NotContains(t, s.Kubectl(t, "get", "microvmclusters,microvmmachines,events", "-n", s.namespace, "-o", "yaml"), "very-secret")
	s.remove(m)
	require.Empty(t, s.hosts.vms())
}

func TestScenario09_PlaintextBeyondLoopbackIsRefused(t *testing.T) {
	s := prepare(t, 1)
	s.behindProxy()
	m := s.create().add("worker")
	message := s.reason(m, infrav1.ReasonPlaintextRefused)
	require.Contains(t, message, "tlsSecretRef")
	require.Contains(t, message, "--allow-plaintext-hosts")
	s.WaitReason(t, s.infra, conditions.Ready, infrav1.ReasonPlaintextRefused)
	require.Zero(t, s.hosts.counts())

	s.manager.Command.Args = append(s.manager.Command.Args, "--allow-plaintext-hosts")
	s.manager.Restart(t)
	s.ready(m)
}

package dns

import (
	"io"
	"net"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"flotilla.dev/test/haproxy"
	"flotilla.dev/test/harness"
)

func TestScenario05_ServerNames(t *testing.T) {
	t.Parallel()
	s := newSite(t, shared, "s05")
	s.Edit(t, s.proxy, func() { s.proxy.Spec.Listeners[0].Hosts = []string{"api", "*.apps"} })
	proxy := s.startReplica(harness.Loopback)
	// A proxy without a target would dial the address that the client dialled.
	s.serve(harness.Loopback, "127.0.0.10", "127.0.0.20")
	lab, nested := s.adminRoute("lab", "127.0.0.10"), s.adminRoute("team.apps.lab", "127.0.0.20")
	s.Create(t, lab, nested)
	proxy.waitServing(lab, "127.0.0.10")
	proxy.waitServing(nested, "127.0.0.20")

	const rejected = ""
	for _, c := range []struct{ listener, name, address string }{
		{api, "api.lab.example.com", "127.0.0.10"},
		{api, "API.Lab.Example.COM", "127.0.0.10"},
		{api, "console.apps.lab.example.com", "127.0.0.10"},
		{api, "a.b.c.d.apps.lab.example.com", "127.0.0.10"},
		{api, "web.team.apps.lab.example.com", "127.0.0.10"},
		{api, "api.team.apps.lab.example.com", "127.0.0.20"},
		{api, "web.apps.team.apps.lab.example.com", "127.0.0.20"},
		{ingress, "web.team.apps.lab.example.com", "127.0.0.20"},
		{ingress, "a.b.c.d.lab.example.com", "127.0.0.10"},
		{ingress, "a.b.c.d.e.lab.example.com", rejected},
		{ingress, "lab.example.com", rejected},
		{ingress, "api.evillab.example.com", rejected},
		{ingress, "api.lab.example.com.evil.example", rejected},
		{ingress, "api.lab.example.community", rejected},
		{ingress, "api.lab.example.com\x00.evil.example", rejected},
		{ingress, "x\nforged=1.lab.example.com", rejected},
		{ingress, "*.lab.example.com", rejected},
		{api, "web.lab.example.com", rejected},
		{api, "x.api.lab.example.com", rejected},
		{api, "unknown.example.org", rejected},
		{api, "", rejected},
	} {
		if c.address != rejected {
			assert.NoError(t, proxy.reach(c.listener, c.name, c.address))
		} else if conn, err := proxy.dial(c.listener, c.name); err == nil {
			t.Errorf("%q on %s reached %s", c.name, c.listener, conn.backend)
			conn.Close()
		}
	}

	plain, err := net.Dial("tcp", proxy.endpoint(api))
	require.NoError(t, err)
	defer plain.Close()
	_, err = io.WriteString(plain, "GET / HTTP/1.1\r\nHost: api.lab.example.com\r\n\r\n")
	require.NoError(t, err)
	reply, _ := io.ReadAll(plain) // A rejection may be a reset.
	require.Empty(t, reply)

	harness.Eventually(t, func(c require.TestingT) {
		log := proxy.haproxy.Log(t)
		require.Regexp(c, `listener=api client=\S+ sni=api.lab.example.com target=127.0.0.10 outcome=`, log)
		require.Contains(c, log, "sni=unknown.example.org target=- outcome=PR")
		require.Contains(c, log, "client="+plain.LocalAddr().String()+" sni=- target=- outcome=PR")
		require.NotContains(c, log, "forged=1")
	})
}

func TestScenario11_TrafficUsesAReachableCandidate(t *testing.T) {
	t.Parallel()
	s := newSite(t, shared, "s11")
	proxy := s.startReplica(harness.Loopback)
	second := s.serveOne(ingress, "127.0.0.11")
	route := s.adminRoute("lab", "127.0.0.10")
	s.Create(t, route)
	var first []string
	harness.Eventually(t, func(c require.TestingT) {
		first = proxy.haproxy.Map(c, ingress)
		require.NotEmpty(c, first)
	})
	require.Equal(t, []string{entry(route, "127.0.0.11")}, first, "the dead candidate was never in use")
	require.NoError(t, proxy.reach(ingress, "web.lab.example.com", "127.0.0.11"))

	// A restarted agent keeps the choice, although the first candidate now listens too.
	s.serveOne(ingress, "127.0.0.10")
	proxy.agent.Kill()
	proxy.agent.Start(t)
	proxy.waitReady()
	marker := s.adminRoute("marker", "127.0.0.10")
	s.Create(t, marker)
	proxy.waitMap(ingress, entry(route, "127.0.0.11"), entry(marker, "127.0.0.10"))

	second.Close()
	proxy.waitReach(ingress, "web.lab.example.com", "127.0.0.10")
	require.Zero(t, proxy.haproxy.Reloads(t))
}

func TestHAProxyStartsUnderAnyDescriptorLimit(t *testing.T) {
	t.Parallel()
	s := newSite(t, shared, "limits")
	s.serve("127.0.0.10")
	route := s.adminRoute("lab", "127.0.0.10")
	s.Create(t, route)
	proxy := s.startAgent(harness.Loopback)
	for _, limit := range []string{"512", "$(ulimit -H -n)"} {
		command := haproxy.Command(t, proxy.dir)
		command.Path, command.Args = "/bin/sh", []string{"-c", "ulimit -n " + limit + `; exec "$0" ` + strings.Join(command.Args, " "), command.Path}
		proxy.haproxy = haproxy.Start(t, command)
		proxy.waitServing(route, "127.0.0.10")
		require.LessOrEqual(t, proxy.haproxy.Info(t, "Maxconn"), 20050)
		proxy.haproxy.Stop()
	}
}

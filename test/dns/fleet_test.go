package dns

import (
	"os"
	"path/filepath"
	"slices"
	"testing"

	"github.com/stretchr/testify/require"

	"flotilla.dev/test/haproxy"
	"flotilla.dev/test/harness"
)

func TestScenario13_FiveThousandRoutesLoad(t *testing.T) {
	t.Parallel()
	const routes = 5000
	cluster := startCluster(t)
	cluster.StartManager(t, operator)
	s := newSite(t, cluster, "s13")
	s.serve("127.0.0.10")
	proxy := s.startReplica(harness.Loopback)
	// With the agent down meanwhile, HAProxy gets them all at once through its socket.
	proxy.agent.Kill()
	s.growFleet(routes, "127.0.0.10")
	proxy.agent.Start(t)
	proxy.waitReady()

	var want []string
	for i := range routes {
		want = append(want, entry(s.fleetRoute(i), "127.0.0.10"))
	}
	for _, listener := range []string{api, ingress} {
		harness.Eventually(t, func(c require.TestingT) {
			require.True(c, slices.Equal(want, slices.Sorted(slices.Values(proxy.haproxy.Map(c, listener)))), "%s in HAProxy", listener)
			require.True(c, slices.Equal(want, haproxy.MapFile(c, proxy.dir, listener)), "%s on disk", listener)
		})
	}
	proxy.waitServing(s.fleetRoute(routes-1), "127.0.0.10")

	proxy.haproxy.Admin(t, "del map api.map *."+s.fleetRoute(7).Spec.Domain)
	proxy.waitServing(s.fleetRoute(7), "127.0.0.10")
	require.Zero(t, proxy.haproxy.Reloads(t))
}

func TestDriftIsRepaired(t *testing.T) {
	t.Parallel()
	s := newSite(t, shared, "drift")
	route := s.adminRoute("lab", "127.0.0.10")
	s.Create(t, route)
	s.WaitReady(t, route)
	proxy := s.startReplica(harness.Loopback)
	proxy.waitMap(ingress, entry(route, "127.0.0.10"))

	proxy.haproxy.Admin(t, "add map api.map "+entry(route, "127.0.0.66"))
	proxy.haproxy.Admin(t, `add map ingress.map stray\;name 127.0.0.66`)
	require.NoError(t, os.WriteFile(filepath.Join(proxy.dir, "api.map"), []byte("stray 127.0.0.66\n"), 0o600))
	require.NoError(t, os.Remove(filepath.Join(proxy.dir, "ingress.map")))
	require.NoError(t, os.Remove(filepath.Join(proxy.dir, "haproxy.cfg")))

	proxy.waitMap(api, entry(route, "127.0.0.10"))
	proxy.waitMap(ingress, entry(route, "127.0.0.10"))
	require.Zero(t, haproxy.Check(t, proxy.dir).ExitCode)
	require.Zero(t, proxy.haproxy.Reloads(t))
}

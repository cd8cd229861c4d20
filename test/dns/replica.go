package dns

import (
	"fmt"

	"github.com/stretchr/testify/require"

	"flotilla.dev/dns-monitor/api/v1alpha1"
	"flotilla.dev/test/haproxy"
	"flotilla.dev/test/harness"
)

// replica is an agent and its HAProxy.
type replica struct {
	site         *site
	address, dir string
	agent        *harness.Operator
	haproxy      *haproxy.HAProxy
}

// startAgent starts a replica's agent, and waits until HAProxy could start.
func (s *site) startAgent(address string, args ...string) *replica {
	s.t.Helper()
	r := &replica{site: s, address: address, dir: harness.TempDir(s.t)}
	r.agent = s.StartOperator(s.t, harness.OperatorCommand{
		Binary: operator, Subcommand: "agent", Probe: "/healthz",
		Args: append([]string{"--proxy", s.proxy.Name, "--dir", r.dir, "--bind-address", address}, args...),
	})
	return r
}

// startReplica starts a replica on a loopback address, in the order that a pod would.
func (s *site) startReplica(address string, args ...string) *replica {
	s.t.Helper()
	r := s.startAgent(address, args...)
	r.haproxy = haproxy.Start(s.t, haproxy.Command(s.t, r.dir))
	r.waitReady()
	return r
}

func (r *replica) waitReady() {
	r.site.t.Helper()
	r.agent.WaitHTTP(r.site.t, r.agent.ProbeURL+"/readyz")
}

func (r *replica) endpoint(listener string) string {
	return hostPort(r.address, r.site.listener(listener).Port)
}

func (r *replica) dial(listener, serverName string) (*connection, error) {
	return r.site.backends.dial(r.endpoint(listener), serverName)
}

// reach fails unless a new connection arrives at the listener's target port of an address.
func (r *replica) reach(listener, serverName, address string) error {
	conn, err := r.dial(listener, serverName)
	if err != nil {
		return fmt.Errorf("%s on %s: %w", serverName, listener, err)
	}
	defer conn.Close()
	if want := hostPort(address, r.site.listener(listener).TargetPort); conn.backend != want {
		return fmt.Errorf("%s on %s reached %s, not %s", serverName, listener, conn.backend, want)
	}
	return nil
}

func (r *replica) waitReach(listener, serverName, address string) {
	r.site.t.Helper()
	harness.Eventually(r.site.t, func(c require.TestingT) { require.NoError(c, r.reach(listener, serverName, address)) })
}

// waitServing waits until a route leads to an address on both listeners of the example.
func (r *replica) waitServing(route *v1alpha1.SNIRoute, address string) {
	r.site.t.Helper()
	r.waitReach(api, "api."+route.Spec.Domain, address)
	r.waitReach(ingress, "console.apps."+route.Spec.Domain, address)
}

// waitMap waits until a listener has exactly these entries, on disk and in HAProxy.
func (r *replica) waitMap(listener string, entries ...string) {
	r.site.t.Helper()
	harness.Eventually(r.site.t, func(c require.TestingT) {
		require.ElementsMatch(c, entries, r.haproxy.Map(c, listener), "in HAProxy")
		require.ElementsMatch(c, entries, haproxy.MapFile(c, r.dir, listener), "on disk")
	})
}

// entry is a route's map entry under the default hosts.
func entry(route *v1alpha1.SNIRoute, address string) string {
	return "*." + route.Spec.Domain + " " + address
}

// open returns a connection to a route that stays open until the end.
func (r *replica) open(listener string, route *v1alpha1.SNIRoute) *connection {
	r.site.t.Helper()
	conn, err := r.dial(listener, "api."+route.Spec.Domain)
	require.NoError(r.site.t, err)
	r.site.t.Cleanup(func() { conn.Close() })
	return conn
}

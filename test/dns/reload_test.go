package dns

import (
	"net"
	"os"
	"path/filepath"
	"syscall"
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	"flotilla.dev/dns-monitor/api/v1alpha1"
	"flotilla.dev/pkg/conditions"
	"flotilla.dev/test/dnsserver"
	"flotilla.dev/test/haproxy"
	"flotilla.dev/test/harness"
)

func (s *site) addListener(name string, port int) {
	listener := v1alpha1.Listener{Name: name, Port: int32(port), TargetPort: int32(harness.Port(s.t))}
	s.Edit(s.t, s.proxy, func() { s.proxy.Spec.Listeners = append(s.proxy.Spec.Listeners, listener) })
}

func (r *replica) waitLog(text string) {
	harness.Eventually(r.site.t, func(c require.TestingT) { require.Contains(c, r.agent.Log(r.site.t), text) })
}

func TestScenario12_NewListenerReloadsOnce(t *testing.T) {
	t.Parallel()
	s := newSite(t, shared, "s12")
	proxy := s.startReplica(harness.Loopback)
	s.serve("127.0.0.10")
	_, _, route := s.install()
	proxy.waitServing(route, "127.0.0.10")
	open := proxy.open(ingress, route)

	s.addListener("extra", harness.Port(t))
	s.serveOne("extra", "127.0.0.10")
	harness.Eventually(t, func(c require.TestingT) {
		require.NoError(t, proxy.reach(api, "api."+route.Spec.Domain, "127.0.0.10"))
		require.NoError(c, proxy.reach("extra", "web."+route.Spec.Domain, "127.0.0.10"))
	})
	require.NoError(t, open.ping())

	// Neither the order of listeners nor their hosts is part of the configuration.
	s.Edit(t, s.proxy, func() {
		listeners := s.proxy.Spec.Listeners
		listeners[0].Hosts = []string{"api"}
		listeners[0], listeners[1] = listeners[1], listeners[0]
	})
	proxy.waitMap(api, "api."+route.Spec.Domain+" 127.0.0.10")
	harness.Consistently(t, time.Second, func() { require.Equal(t, 1, proxy.haproxy.Reloads(t)) })

	s.Edit(t, s.proxy, func() { s.proxy.Spec.Listeners = s.proxy.Spec.Listeners[:2] })
	harness.Eventually(t, func(c require.TestingT) { require.NoFileExists(c, filepath.Join(proxy.dir, "extra.map")) })
	require.NoError(t, open.ping())
}

func TestTakenPortCausesNoReload(t *testing.T) {
	t.Parallel()
	s := newSite(t, shared, "taken")
	proxy := s.startReplica(harness.Loopback)
	s.serve("127.0.0.10")
	port := harness.Port(t)
	squatter, err := net.Listen("tcp", hostPort(harness.Loopback, int32(port)))
	require.NoError(t, err)
	defer squatter.Close()

	s.addListener("extra", port)
	s.serveOne("extra", "127.0.0.10")
	proxy.waitLog("port is taken")
	route := s.adminRoute("lab", "127.0.0.10")
	s.Create(t, route)
	proxy.waitServing(route, "127.0.0.10")
	require.Zero(t, proxy.haproxy.Reloads(t))

	squatter.Close()
	s.Create(t, s.adminRoute("any-change", "127.0.0.10")) // Sooner than the next periodic pass.
	proxy.waitReach("extra", "web.lab.example.com", "127.0.0.10")
}

func TestRenamedListenerKeepsItsRoutesUntilTheReload(t *testing.T) {
	t.Parallel()
	s := newSite(t, shared, "renamed")
	proxy := s.startReplica(harness.Loopback)
	s.serveOne(ingress, "127.0.0.11")
	route, added := s.adminRoute("lab", "127.0.0.10"), s.adminRoute("added", "127.0.0.20")
	s.Create(t, route)
	proxy.waitReach(ingress, "web.lab.example.com", "127.0.0.11")
	s.serveOne(ingress, "127.0.0.10") // A fresh choice would be this one.
	s.serveOne(ingress, "127.0.0.20")

	// A port that is taken puts the reload off.
	port := harness.Port(t)
	squatter, err := net.Listen("tcp", hostPort(harness.Loopback, int32(port)))
	require.NoError(t, err)
	defer squatter.Close()
	s.addListener("extra", port)
	s.Edit(t, s.proxy, func() { s.proxy.Spec.Listeners[1].Name = "web" })
	harness.Eventually(t, func(c require.TestingT) { require.FileExists(c, filepath.Join(proxy.dir, "web.map")) })
	s.Create(t, added)
	proxy.waitReach("web", "web.added.example.com", "127.0.0.20")
	require.NoError(t, proxy.reach("web", "web.lab.example.com", "127.0.0.11"))
	require.Zero(t, proxy.haproxy.Reloads(t))

	s.Edit(t, s.proxy, func() { s.proxy.Spec.Listeners = s.proxy.Spec.Listeners[:2] })
	harness.Eventually(t, func(c require.TestingT) { require.NoFileExists(c, filepath.Join(proxy.dir, "ingress.map")) })
	proxy.waitMap("web", entry(route, "127.0.0.11"), entry(added, "127.0.0.20"))
}

func TestRoutesKeepChangingAfterAFailedReload(t *testing.T) {
	t.Parallel()
	s := newSite(t, shared, "failed")
	s.serve("127.0.0.10")
	proxy := s.startAgent(harness.Loopback)
	// A second file is the means to make a reload fail.
	second, command := harness.WriteFile(t, "second.cfg", []byte("global\n")), haproxy.Command(t, proxy.dir)
	command.Args = append(command.Args, "-f", second)
	proxy.haproxy = haproxy.Start(t, command)
	require.NoError(t, os.WriteFile(second, []byte("nonsense\n"), 0o600))

	s.addListener("extra", harness.Port(t))
	s.serveOne("extra", "127.0.0.10")
	proxy.waitLog("HAProxy has not loaded the new configuration")
	route := s.adminRoute("lab", "127.0.0.10")
	s.Create(t, route)
	proxy.waitServing(route, "127.0.0.10")
	proxy.waitReady()
	require.Equal(t, 1, proxy.haproxy.Reloads(t))

	require.NoError(t, os.WriteFile(second, []byte("global\n"), 0o600))
	s.Edit(t, s.proxy, func() { s.proxy.Spec.IdleTimeout.Duration = time.Minute })
	proxy.waitReach("extra", "web.lab.example.com", "127.0.0.10")
}

func TestListenerOnTheAgentsOwnPortIsLeftOut(t *testing.T) {
	t.Parallel()
	s := newSite(t, shared, "ownport")
	port := harness.Port(t)
	s.addListener("clash", port)
	proxy := s.startReplica(harness.Loopback, "--metrics-bind-address", hostPort(harness.Loopback, int32(port)))
	proxy.waitLog("A listener is left out")
	s.serveOne(api, "127.0.0.10")
	s.Create(t, s.adminRoute("lab", "127.0.0.10"))
	proxy.waitReach(api, "api.lab.example.com", "127.0.0.10")
}

func TestTwoReplicasAndAGracefulStop(t *testing.T) {
	t.Parallel()
	s := newSite(t, shared, "replicas")
	leaving, staying := s.startReplica("127.0.0.2"), s.startReplica("127.0.0.3")
	s.serve("127.0.0.10", "127.0.0.20")
	_, _, route := s.install()
	leaving.waitServing(route, "127.0.0.10")
	staying.waitServing(route, "127.0.0.10")
	open := leaving.open(api, route)

	// These are the stop signals of the two containers' images.
	leaving.agent.Stop()
	require.Zero(t, leaving.agent.ExitCode())
	leaving.haproxy.Signal(syscall.SIGUSR1)
	harness.Eventually(t, func(c require.TestingT) { require.Error(c, leaving.reach(api, "api."+route.Spec.Domain, "127.0.0.10")) })
	s.publish(route, "127.0.0.20")
	staying.waitServing(route, "127.0.0.20")
	require.NoError(t, open.ping())
	require.False(t, leaving.haproxy.Exited())

	open.Close()
	harness.Eventually(t, func(c require.TestingT) { require.True(c, leaving.haproxy.Exited()) })
	require.Zero(t, leaving.haproxy.ExitCode())
}

func TestDeletedProxyEmptiesTheMapsAndComesBackWithoutDNS(t *testing.T) {
	t.Parallel()
	s := newSite(t, shared, "recreate")
	proxy := s.startReplica(harness.Loopback)
	s.serve("127.0.0.10")
	_, pod, route := s.install()
	proxy.waitServing(route, "127.0.0.10")
	foreign := filepath.Join(proxy.dir, "foreign.map")
	require.NoError(t, os.WriteFile(foreign, []byte("a b\n"), 0o600))
	s.dns.Fail(dnsserver.ServFail)

	s.Delete(t, pod, s.proxy)
	s.WaitReason(t, route, conditions.Ready, v1alpha1.ReasonProxyNotFound)
	proxy.waitMap(api)
	proxy.waitMap(ingress)
	require.Zero(t, haproxy.Check(t, proxy.dir).ExitCode)

	s.proxy.ResourceVersion = ""
	s.Create(t, s.proxy)
	proxy.waitServing(route, "127.0.0.10")
	require.Zero(t, proxy.haproxy.Reloads(t))
	require.Equal(t, []string{"a b"}, haproxy.MapFile(t, proxy.dir, "foreign"))
}

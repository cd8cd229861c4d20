package dns

import (
	"net/http"
	"testing"
	"time"

	"github.com/stretchr/testify/require"
	coordinationv1 "k8s.io/api/coordination/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"flotilla.dev/dns-monitor/api/v1alpha1"
	"flotilla.dev/pkg/conditions"
	"flotilla.dev/test/dnsserver"
	"flotilla.dev/test/harness"
)

func (r *replica) waitProbe(path string, code int) {
	harness.Eventually(r.site.t, func(c require.TestingT) {
		response, err := http.Get(r.agent.ProbeURL + path)
		require.NoError(c, err)
		defer response.Body.Close()
		require.Equal(c, code, response.StatusCode)
	})
}

func TestAStatusThatArrivesLateIsCorrected(t *testing.T) {
	t.Parallel()
	s := newSite(t, shared, "late")
	route := s.adminRoute("static", "127.0.0.10")
	s.Ensure(t, route)
	s.RequireCorrected(t, route, s.proxy)
}

func TestScenario07_RestartsLoseNoRoute(t *testing.T) {
	t.Parallel()
	cluster := startCluster(t)
	leader := cluster.StartManager(t, operator, "--leader-elect")
	s := newSite(t, cluster, "s07")
	proxy := s.startReplica(harness.Loopback)
	s.serve("127.0.0.10")
	_, pod, route := s.install()
	proxy.waitServing(route, "127.0.0.10")
	s.Delete(t, pod)
	s.dns.Fail(dnsserver.ServFail)
	s.WaitReason(t, route, conditions.Ready, v1alpha1.ReasonLastGoodAddresses)
	s.waitCounts(1, 1)
	version := route.ResourceVersion
	requireServing := func() {
		require.NoError(t, proxy.reach(api, "api."+route.Spec.Domain, "127.0.0.10"))
		require.NoError(t, proxy.reach(ingress, "web."+route.Spec.Domain, "127.0.0.10"))
	}

	t.Log("another leader takes over")
	lease := &coordinationv1.Lease{ObjectMeta: metav1.ObjectMeta{Namespace: harness.SystemNamespace, Name: "dns-monitor.flotilla.dev"}}
	s.Refresh(t, lease)
	holder := *lease.Spec.HolderIdentity
	standby := cluster.StartManager(t, operator, "--leader-elect")
	leader.Stop()
	s.WaitFor(t, lease, func(c require.TestingT) { require.NotContains(c, []string{"", holder}, *lease.Spec.HolderIdentity) })
	s.waitLookups(route, 2)
	requireServing()

	t.Log("the manager crashes and restarts")
	s.RequireSettled(t, 0, func() {
		standby.Kill()
		cluster.StartManager(t, operator)
		s.waitLookups(route, 2)
	})
	requireServing()

	t.Log("the agent crashes and restarts")
	proxy.agent.Kill()
	requireServing()
	proxy.agent.Start(t)
	harness.Consistently(t, time.Second, requireServing)
	proxy.waitReady()
	requireServing()
	require.Zero(t, proxy.haproxy.Reloads(t))

	t.Log("HAProxy crashes, and restarts from the files alone")
	proxy.haproxy.Kill()
	proxy.waitProbe("/readyz", http.StatusInternalServerError)
	proxy.waitProbe("/healthz", http.StatusOK)
	proxy.agent.Kill()
	proxy.haproxy.Start(t)
	proxy.waitServing(route, "127.0.0.10")

	t.Log("a new replica starts from nothing")
	proxy = s.startReplica("127.0.0.2")
	requireServing()
	s.Refresh(t, route)
	require.Equal(t, version, route.ResourceVersion)
}

func TestAgentServesThroughAnAPIServerOutage(t *testing.T) {
	t.Parallel()
	cluster := startCluster(t)
	cluster.StartManager(t, operator)
	s := newSite(t, cluster, "outage")
	proxy := s.startReplica(harness.Loopback)
	s.serve("127.0.0.10", "127.0.0.20")
	_, _, route := s.install()
	proxy.waitServing(route, "127.0.0.10")

	cluster.StopAPIServer(t)
	s.publish(route, "127.0.0.20")
	proxy.haproxy.Kill()
	proxy.waitProbe("/readyz", http.StatusInternalServerError)
	proxy.haproxy.Start(t)
	proxy.waitReady()
	harness.Consistently(t, 2*time.Second, func() { require.NoError(t, proxy.reach(api, "api."+route.Spec.Domain, "127.0.0.10")) })

	cluster.StartAPIServer(t)
	proxy.waitServing(route, "127.0.0.20")
}

func TestAgentCatchesUpAfterBeingDown(t *testing.T) {
	t.Parallel()
	s := newSite(t, shared, "catchup")
	proxy := s.startReplica(harness.Loopback)
	old, added := s.adminRoute("old", "127.0.0.10"), s.adminRoute("added", "127.0.0.20")
	s.Create(t, old)
	proxy.waitMap(api, entry(old, "127.0.0.10"))

	proxy.agent.Kill()
	s.Delete(t, old)
	s.Create(t, added)
	s.addListener("extra", harness.Port(t))
	proxy.agent.Start(t)
	proxy.waitMap("extra", entry(added, "127.0.0.20"))
	proxy.waitMap(api, entry(added, "127.0.0.20"))

	proxy.agent.Kill()
	s.Delete(t, s.proxy)
	proxy.agent.Start(t)
	proxy.waitMap(api)
}

package dns

import (
	"fmt"
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	"flotilla.dev/dns-monitor/api/v1alpha1"
	"flotilla.dev/pkg/conditions"
	"flotilla.dev/test/dnsserver"
	"flotilla.dev/test/harness"
)

// waitLookups waits until a route has been looked up some more times.
func (s *site) waitLookups(route *v1alpha1.SNIRoute, more int) {
	want := s.dns.Queries(record(route)) + more
	harness.Eventually(s.t, func(c require.TestingT) { require.GreaterOrEqual(c, s.dns.Queries(record(route)), want) })
}

func TestScenario02_RouteWaitsForItsRecord(t *testing.T) {
	t.Parallel()
	s := newSite(t, shared, "s02")
	proxy := s.startReplica(harness.Loopback)
	s.serve("127.0.0.10")
	// A retry at this interval would come too late for the test.
	s.Edit(t, s.proxy, func() { s.proxy.Spec.DNS.MaxInterval.Duration = time.Hour })
	route := s.adminRoute("lab")
	s.Create(t, route)
	require.Contains(t, s.WaitReason(t, route, v1alpha1.Resolved, v1alpha1.ReasonNotFound).Message, "api-int.lab.example.com")
	require.True(t, conditions.IsTrue(route, v1alpha1.Accepted))
	require.False(t, conditions.IsTrue(route, conditions.Ready))
	s.waitCounts(1, 0)

	s.publish(route, "127.0.0.10")
	proxy.waitServing(route, "127.0.0.10")
	s.WaitEvent(t, route, v1alpha1.ReasonRouted)
}

func TestScenario03_ChangedRecordNeedsNoReload(t *testing.T) {
	t.Parallel()
	s := newSite(t, shared, "s03")
	proxy := s.startReplica(harness.Loopback)
	s.serve("127.0.0.10", "127.0.0.20")
	_, _, route := s.install()
	proxy.waitServing(route, "127.0.0.10")
	open, pid := proxy.open(api, route), proxy.haproxy.WorkerPID(t)

	s.publish(route, "127.0.0.20")
	proxy.waitServing(route, "127.0.0.20")
	require.NoError(t, open.ping())
	require.Equal(t, pid, proxy.haproxy.WorkerPID(t))
	proxy.waitMap(api, entry(route, "127.0.0.20"))
}

func TestScenario04_OnlyNXDOMAINWithdrawsARoute(t *testing.T) {
	t.Parallel()
	s := newSite(t, shared, "s04")
	proxy := s.startReplica(harness.Loopback)
	s.serve("127.0.0.10")
	_, _, route := s.install()
	proxy.waitServing(route, "127.0.0.10")

	for fault, text := range map[dnsserver.Fault]string{dnsserver.ServFail: "SERVFAIL", dnsserver.Refused: "REFUSED", dnsserver.Silent: "timed out"} {
		s.dns.Fail(fault)
		s.WaitFor(t, route, func(c require.TestingT) {
			require.NoError(t, proxy.reach(api, "api."+route.Spec.Domain, "127.0.0.10"))
			require.Contains(c, conditions.Get(route, v1alpha1.Resolved).Message, text)
		})
		require.Equal(t, v1alpha1.ReasonLookupFailed, conditions.Get(route, v1alpha1.Resolved).Reason)
		require.True(t, conditions.IsTrue(route, conditions.Ready))
		require.Equal(t, []string{"127.0.0.10"}, route.Status.Addresses)
	}

	s.publish(route)
	s.dns.Fail(dnsserver.None)
	s.WaitReason(t, route, conditions.Ready, v1alpha1.ReasonNotFound)
	proxy.waitMap(api)
	proxy.waitMap(ingress)
}

func TestScenario15_RotationAndFallingTTLsCauseNoWrites(t *testing.T) {
	t.Parallel()
	s := newSite(t, shared, "s15")
	s.dns.AgeTTLs()
	rotating, missing, outside := s.adminRoute("rotating"), s.adminRoute("missing"), s.adminRoute("outside")
	s.dns.Set(record(rotating), 3, "127.0.0.10", "127.0.0.9", "127.0.0.100")
	s.dns.Set(record(outside), 3, "127.1.0.1", "127.1.0.2")
	s.Create(t, rotating, missing, outside)
	s.WaitReady(t, rotating)
	require.Equal(t, []string{"127.0.0.9", "127.0.0.10", "127.0.0.100"}, rotating.Status.Addresses)
	s.WaitReason(t, missing, conditions.Ready, v1alpha1.ReasonNotFound)
	s.WaitReason(t, outside, conditions.Ready, v1alpha1.ReasonAddressNotAllowed)
	s.waitCounts(3, 1)
	version := s.proxy.ResourceVersion

	s.RequireSettled(t, time.Second, func() { s.waitLookups(rotating, 3) }, rotating.Namespace)
	s.Refresh(t, s.proxy)
	require.Equal(t, version, s.proxy.ResourceVersion)
}

func TestLookupFollowsAliasesPastADeadServer(t *testing.T) {
	t.Parallel()
	s := newSite(t, shared, "alias")
	dead := dnsserver.Start(t)
	dead.Fail(dnsserver.Silent)
	s.Edit(t, s.proxy, func() {
		s.proxy.Spec.DNS.Servers = []string{dead.Address, s.dns.Address}
		s.proxy.Spec.DNS.Record = "api"
	})
	s.WaitReady(t, s.proxy)
	var many []string // Too many for UDP, and for a route.
	for i := range 60 {
		many = append(many, fmt.Sprintf("127.0.0.%d", 60-i))
	}
	s.dns.Set("api.lab.example.com", 30, "LB.example.net")
	s.dns.Set("lb.example.net", 30, many...)
	route := s.adminRoute("lab")
	s.Create(t, route)

	s.WaitReady(t, route)
	require.Len(t, route.Status.Addresses, v1alpha1.MaxAddresses)
	require.Equal(t, "127.0.0.1", route.Status.Addresses[0])
	require.Positive(t, dead.Queries("api.lab.example.com"))
}

func TestTargetMovesBetweenIPv4AndIPv6(t *testing.T) {
	t.Parallel()
	s := newSite(t, shared, "ipv6")
	s.Edit(t, s.proxy, func() { s.proxy.Spec.AllowedNetworks = []string{"127.0.0.0/16", "::1/128"} })
	proxy := s.startReplica(harness.Loopback)
	s.serve("127.0.0.10", "::1")
	route := s.adminRoute("lab")
	s.Create(t, route)
	for _, address := range []string{"127.0.0.10", "::1", "127.0.0.10"} {
		s.publish(route, address)
		proxy.waitServing(route, address)
	}
	s.startReplica("::1").waitServing(route, "127.0.0.10")
}

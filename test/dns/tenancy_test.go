package dns

import (
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/require"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"flotilla.dev/dns-monitor/api/v1alpha1"
	"flotilla.dev/pkg/conditions"
	"flotilla.dev/test/harness"
)

func TestScenario08_TenantsKeepToTheirOwnDomains(t *testing.T) {
	t.Parallel()
	s := newSite(t, shared, "s08")
	proxy := s.startReplica(harness.Loopback)
	a, ab, unselected := s.tenant("a").Name, s.tenant("a-b").Name, s.Namespace(t, "other")
	for route, reason := range map[*v1alpha1.SNIRoute]string{
		s.route(a, "neighbour", ab+"-c."+baseDomain):                v1alpha1.ReasonDomainNotAllowed,
		s.route(a, "base", baseDomain):                              v1alpha1.ReasonDomainNotAllowed,
		s.route(a, "other-base", a+"-c.example.com"):                v1alpha1.ReasonDomainNotAllowed,
		s.route(a, "nested", a+"-c."+ab+"-c."+baseDomain):           v1alpha1.ReasonDomainNotAllowed,
		s.route(unselected, "outside", unselected+"-c."+baseDomain): v1alpha1.ReasonDomainNotAllowed,
		s.route(a, "addresses", a+"-c."+baseDomain, "127.0.0.66"):   v1alpha1.ReasonAddressNotAllowed,
	} {
		s.publish(route, "127.0.0.10")
		s.Create(t, route)
		s.WaitReason(t, route, v1alpha1.Accepted, reason)
		require.Equal(t, metav1.ConditionFalse, conditions.Get(route, conditions.Ready).Status)
		require.Empty(t, route.Status.Addresses)
	}

	hyphen, long := installer(a, "hyphen", "b-c"), installer(a, "long", strings.Repeat("x", 55))
	s.Create(t, hyphen, long, installer(ab, "owner", "c"))
	require.Contains(t, s.WaitEvent(t, hyphen, v1alpha1.ReasonInvalidClusterID), "only letters and digits")
	require.Contains(t, s.WaitEvent(t, long, v1alpha1.ReasonInvalidClusterID), "63 characters")
	proxy.waitMap(api, entry(s.discovered(ab, "c"), "127.0.0.10"))

	// This has every pod judged again.
	s.Edit(t, s.proxy, func() { s.proxy.Spec.DNS.MaxInterval.Duration = time.Hour })
	s.WaitReady(t, s.proxy)
	s.waitCounts(7, 1)
	s.RequireSettled(t, 0, nil, a)
	var events corev1.EventList
	require.NoError(t, s.Client.List(t.Context(), &events, client.MatchingFields{"involvedObject.uid": string(hyphen.UID)}))
	require.Len(t, events.Items, 1)
	require.Equal(t, corev1.EventTypeWarning, events.Items[0].Type)
	require.Nil(t, events.Items[0].Series)
}

func TestScenario09_OnlyAllowedAddressesReachAMap(t *testing.T) {
	t.Parallel()
	s := newSite(t, shared, "s09")
	proxy := s.startReplica(harness.Loopback)
	outside, mixed, edge, static := s.adminRoute("outside"), s.adminRoute("mixed"), s.adminRoute("edge"), s.adminRoute("static", "127.1.0.1")
	s.publish(outside, "127.1.0.1")
	s.publish(mixed, "127.1.0.1", "127.0.1.10")
	// Its second candidate is the only one that listens, but lies just outside.
	s.publish(edge, "127.0.255.255")
	s.serve("127.1.0.0", "127.0.1.10")
	s.Create(t, outside, mixed, edge, static)

	require.Contains(t, s.WaitReason(t, outside, v1alpha1.Resolved, v1alpha1.ReasonAddressNotAllowed).Message, "127.1.0.1")
	s.WaitReason(t, static, v1alpha1.Accepted, v1alpha1.ReasonAddressNotAllowed)
	s.WaitReady(t, mixed)
	require.Equal(t, []string{"127.0.1.10"}, mixed.Status.Addresses)
	for _, listener := range []string{api, ingress} {
		proxy.waitMap(listener, entry(mixed, "127.0.1.10"), entry(edge, "127.0.255.255"))
	}

	s.Edit(t, s.proxy, func() { s.proxy.Spec.AllowedNetworks = []string{"127.0.1.0/24"} })
	s.WaitReason(t, edge, conditions.Ready, v1alpha1.ReasonAddressNotAllowed)
	require.Empty(t, edge.Status.Addresses)
	proxy.waitMap(api, entry(mixed, "127.0.1.10"))
	proxy.waitMap(ingress, entry(mixed, "127.0.1.10"))

	// An entry that is wider than the loopback range does not open it.
	s.Edit(t, s.proxy, func() { s.proxy.Spec.AllowedNetworks = []string{"126.0.0.0/7"} })
	s.WaitReason(t, mixed, conditions.Ready, v1alpha1.ReasonAddressNotAllowed)
	proxy.waitMap(api)
}

func TestScenario10_LoserOfAConflictTakesOver(t *testing.T) {
	t.Parallel()
	s := newSite(t, shared, "s10")
	proxy := s.startReplica(harness.Loopback)
	s.serve("127.0.0.10", "127.0.0.20", "127.0.0.30")
	_, _, tenant := s.install()
	admin := s.proxy.Spec.AdminNamespace
	first, second := s.route(admin, "a", tenant.Spec.Domain, "127.0.0.20"), s.route(admin, "b", tenant.Spec.Domain, "127.0.0.30")
	first.Finalizers = []string{"example.com/hold"}
	s.Create(t, first, second)

	require.Contains(t, s.WaitReason(t, second, v1alpha1.Accepted, v1alpha1.ReasonConflict).Message, admin+"/a")
	s.WaitReason(t, tenant, v1alpha1.Accepted, v1alpha1.ReasonConflict)
	proxy.waitServing(tenant, "127.0.0.20")

	s.Delete(t, first)
	s.WaitReason(t, first, conditions.Ready, v1alpha1.ReasonDeleting)
	s.WaitReady(t, second)
	proxy.waitServing(tenant, "127.0.0.30")

	s.Delete(t, second)
	s.WaitReady(t, tenant)
	proxy.waitServing(tenant, "127.0.0.10")
}

func TestAgentDoesNotTrustStatus(t *testing.T) {
	t.Parallel()
	s := newSite(t, startCluster(t), "forged") // Without a manager, which would correct it.
	proxy := s.startReplica(harness.Loopback)
	tenant := s.tenant("x").Name
	honest := s.adminRoute("honest")
	for _, forged := range []struct {
		route   *v1alpha1.SNIRoute
		address string
	}{
		{s.route(tenant, "stolen", "lab.example.com"), "127.0.0.66"},
		{s.route(tenant, "outside", tenant+"-a."+baseDomain), "127.1.0.1"},
		{s.route(tenant, "text", tenant+"-b."+baseDomain), "127.0.0.66\nx.example.com 127.0.0.66"},
		{honest, "127.0.0.10"},
	} {
		s.Create(t, forged.route)
		s.EditStatus(t, forged.route, func() {
			forged.route.Status.Addresses = []string{forged.address}
			conditions.Set(forged.route, conditions.Ready, metav1.ConditionTrue, v1alpha1.ReasonRouted, "")
		})
	}
	proxy.waitMap(api, entry(honest, "127.0.0.10"))

	s.Edit(t, s.proxy, func() { s.proxy.Spec.AllowedNetworks = []string{"127.0.1.0/24"} })
	proxy.waitMap(api)
	proxy.waitMap(ingress)
}

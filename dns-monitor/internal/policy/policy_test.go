package policy

import (
	"net/netip"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"pgregory.net/rapid"

	"flotilla.dev/dns-monitor/api/v1alpha1"
)

func newPolicy(t *testing.T, networks ...string) *Policy {
	p, err := New(&v1alpha1.SNIProxy{
		ObjectMeta: metav1.ObjectMeta{Name: "ci"},
		Spec: v1alpha1.SNIProxySpec{
			AdminNamespace:  "admin",
			AllowedNetworks: networks,
			Discovery:       &v1alpha1.Discovery{BaseDomain: "example.com", EnvVar: "ID"},
		},
	})
	require.NoError(t, err)
	return p
}

func TestAllows(t *testing.T) {
	for _, c := range []struct {
		network, address string
		allowed          bool
	}{
		{"10.0.0.0/8", "10.255.255.255", true},
		{"10.0.0.0/8", "11.0.0.0", false},
		{"10.0.0.0/8", "::ffff:10.0.0.1", false},
		{"0.0.0.0/0", "192.0.2.1", true},
		{"0.0.0.0/0", "127.0.0.1", false},
		{"0.0.0.0/0", "169.254.0.1", false},
		{"0.0.0.0/0", "224.0.0.1", false},
		{"0.0.0.0/0", "2001:db8::1", false},
		{"0.0.0.0/32", "0.0.0.0", false},
		{"224.0.0.0/4", "224.0.0.1", false},
		{"126.0.0.0/7", "127.0.0.1", false},
		{"127.0.0.0/8", "127.0.0.1", true},
		{"169.254.1.0/24", "169.254.1.1", true},
		{"::/0", "2001:db8::1", true},
		{"::/0", "::", false},
		{"::/0", "::1", false},
		{"::/0", "fe80::1", false},
		{"::/0", "ff02::1", false},
		{"::/0", "::ffff:127.0.0.1", false},
		{"::1/128", "::1", true},
		{"fe80::/64", "fe80::1", true},
		{"fe80::/64", "fe80::1%eth0", false},
	} {
		assert.Equal(t, c.allowed, newPolicy(t, c.network).Networks.Allows(netip.MustParseAddr(c.address)), "%s in %s", c.address, c.network)
	}
}

func TestCandidates(t *testing.T) {
	networks := newPolicy(t, "10.0.0.0/23", "255.255.255.0/24").Networks
	addresses := ParseAddresses([]string{"255.255.255.255", "10.0.1.255", "10.0.0.255", "10.0.0.10", "10.0.0.9", "9.255.255.255"})
	assert.Equal(t,
		[]string{"10.0.0.9", "10.0.0.10", "10.0.0.11", "10.0.0.255", "10.0.1.0", "10.0.1.255", "255.255.255.255"},
		FormatAddresses(networks.Candidates(addresses, []int32{1, 0})))
}

func TestDiscover(t *testing.T) {
	p := newPolicy(t)
	route, refusal := p.Discover("team", "AbC12")
	require.Nil(t, refusal)
	assert.Equal(t, "ci-abc12", route.Name)
	assert.Equal(t, "team-abc12.example.com", route.Spec.Domain)

	_, refusal = p.Discover("team", strings.Repeat("x", 58))
	require.Nil(t, refusal)
	for _, value := range []string{"b-c", "b.c", "abc\n", " abc", "$(HASH)", "\u212a", strings.Repeat("x", 59)} {
		_, refusal := p.Discover("team", value)
		require.NotNil(t, refusal, value)
		assert.NotContains(t, refusal.Message, value)
	}
}

func TestADomainBelongsToOneNamespace(t *testing.T) {
	p := newPolicy(t)
	namespace := rapid.StringMatching(`[ab](-[ab]){0,2}`)
	rapid.Check(t, func(t *rapid.T) {
		owner, other := namespace.Draw(t, "owner"), namespace.Draw(t, "other")
		route, refusal := p.Discover(owner, rapid.StringMatching(`[abA]([-.]?[ab])?`).Draw(t, "value"))
		if refusal != nil {
			return
		}
		route.Namespace = other
		require.Equal(t, owner == other, p.CheckClaim(route) == nil)
	})
}

func TestExactlyTheRightRivalIsAccepted(t *testing.T) {
	p := newPolicy(t, "10.0.0.0/8")
	route := func(namespace, name string, created int64, addresses ...string) v1alpha1.SNIRoute {
		return v1alpha1.SNIRoute{
			ObjectMeta: metav1.ObjectMeta{Namespace: namespace, Name: name, CreationTimestamp: metav1.NewTime(time.Unix(created, 0))},
			Spec:       v1alpha1.SNIRouteSpec{Domain: "team-a.example.com", Addresses: addresses},
		}
	}
	ranked := []v1alpha1.SNIRoute{route("admin", "z", 5), route("admin", "a", 6), route("admin", "b", 6), route("team", "z", 2), route("team", "a", 3)}
	invalid := []v1alpha1.SNIRoute{route("admin", "outside", 1, "192.0.2.1"), route("other", "thief", 1), route("team", "static", 1, "10.0.0.1")}
	rapid.Check(t, func(t *rapid.T) {
		present := ranked[rapid.IntRange(0, len(ranked)-1).Draw(t, "deleted"):]
		rivals := rapid.Permutation(slices.Concat(present, invalid)).Draw(t, "rivals")
		var accepted []v1alpha1.SNIRoute
		for _, rival := range rivals {
			if p.Accept(&rival, &metav1.ObjectMeta{Name: rival.Namespace}, rivals) == nil {
				accepted = append(accepted, rival)
			}
		}
		require.Equal(t, present[:1], accepted)
	})
}

func TestWithoutDiscoveryOnlyTheAdministratorHasRoutes(t *testing.T) {
	p := newPolicy(t)
	route, refusal := p.Discover("team", "a")
	require.Nil(t, refusal)
	p.Spec.Discovery = nil
	assert.Equal(t, v1alpha1.ReasonDomainNotAllowed, p.CheckClaim(route).Reason)
	route.Namespace = "admin"
	assert.Nil(t, p.CheckClaim(route))
}

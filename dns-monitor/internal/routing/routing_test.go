package routing

import (
	"context"
	"fmt"
	"net"
	"net/netip"
	"slices"
	"strings"
	"testing"
	"testing/synctest"

	"github.com/stretchr/testify/require"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"pgregory.net/rapid"

	"flotilla.dev/dns-monitor/api/v1alpha1"
	"flotilla.dev/dns-monitor/internal/failover"
	"flotilla.dev/dns-monitor/internal/haproxy"
	"flotilla.dev/dns-monitor/internal/policy"
	"flotilla.dev/pkg/conditions"
)

func newPolicy(t require.TestingT, networks []string, listener v1alpha1.Listener) *policy.Policy {
	listener.Name = "api"
	p, err := policy.New(&v1alpha1.SNIProxy{Spec: v1alpha1.SNIProxySpec{
		AdminNamespace: "admin", AllowedNetworks: networks, Listeners: []v1alpha1.Listener{listener},
	}})
	require.NoError(t, err)
	return p
}

func readyRoute(name, domain string, addresses ...string) v1alpha1.SNIRoute {
	route := v1alpha1.SNIRoute{ObjectMeta: metav1.ObjectMeta{Namespace: "admin", Name: name}}
	route.Spec.Domain, route.Status.Addresses = domain, addresses
	conditions.Set(&route, conditions.Ready, metav1.ConditionTrue, v1alpha1.ReasonRouted, "")
	return route
}

func TestOneRouteHasEachName(t *testing.T) {
	p := newPolicy(t, []string{"10.0.0.0/8"}, v1alpha1.Listener{Hosts: []string{"*", "*.apps"}, AddressOffsets: []int32{0}})
	routes := []v1alpha1.SNIRoute{
		readyRoute("a", "lab.test", "10.0.0.1"), readyRoute("b", "lab.test", "10.0.0.2"), readyRoute("c", "apps.lab.test", "10.0.0.3"),
		readyRoute("d", "unready.test", "10.0.0.4"), readyRoute("e", "deleted.test", "10.0.0.5"),
	}
	routes[3].Status.Conditions, routes[4].DeletionTimestamp = nil, new(metav1.Now())
	rapid.Check(t, func(t *rapid.T) {
		plan := NewPlan(p, rapid.Permutation(routes).Draw(t, "routes"), nil)
		chosen, _ := failover.NewSelector(t.Context(), nil, nil).Choose(plan.Targets)
		require.Equal(t, haproxy.Map{
			"*.lab.test":           netip.MustParseAddr("10.0.0.1"),
			"*.apps.lab.test":      netip.MustParseAddr("10.0.0.3"),
			"*.apps.apps.lab.test": netip.MustParseAddr("10.0.0.3"),
		}, plan.Maps(chosen)["api"])
	})
}

// permitted restates the rule with the older net package.
func permitted(networks []string, address netip.Addr) bool {
	ip := net.IP(address.AsSlice())
	if ip.IsUnspecified() || ip.IsMulticast() || address.Zone() != "" || strings.HasPrefix(address.String(), "::ffff:") {
		return false
	}
	return slices.ContainsFunc(networks, func(text string) bool {
		first, network, _ := net.ParseCIDR(text)
		last := slices.Clone(network.IP)
		for i := range last {
			last[i] |= ^network.Mask[i]
		}
		whole := func(is func(net.IP) bool) bool { return !is(ip) || (is(first) && is(last)) }
		return len(network.IP) == len(ip) && network.Contains(ip) && whole(net.IP.IsLoopback) && whole(net.IP.IsLinkLocalUnicast)
	})
}

// The probe is a function, so nothing is sent to any of these addresses.
func TestNoMapOrProbeEverHasADisallowedAddress(t *testing.T) {
	edges := rapid.SampledFrom([]string{
		"0.0.0.0", "9.255.255.255", "10.0.0.1", "10.0.0.255", "10.255.255.255", "126.255.255.255", "127.0.0.1", "169.253.255.255", "169.254.0.1",
		"223.255.255.255", "224.0.0.1", "255.255.255.255", "::", "::1", "::fffe:ffff:ffff", "::ffff:10.0.0.1", "fd00::ff", "fe80::1", "ff02::1",
	})
	network := rapid.Custom(func(t *rapid.T) string {
		address := netip.MustParseAddr(edges.Draw(t, "address")).Unmap()
		return netip.PrefixFrom(address, rapid.IntRange(0, address.BitLen()).Draw(t, "bits")).Masked().String()
	})
	statusText := rapid.OneOf(edges, edges, rapid.SampledFrom([]string{"fe80::1%eth0", "10.0.0.1\nx 10.0.0.2", ""}))
	entries := 0
	rapid.Check(t, func(t *rapid.T) {
		rapid.SyncTest(t, func(t *rapid.T) {
			ctx, cancel := context.WithCancel(t.Context())
			defer cancel()
			probed := make(chan netip.Addr, 1000)
			selector := failover.NewSelector(ctx, func(_ context.Context, target netip.AddrPort) bool {
				probed <- target.Addr()
				return target.Addr().As16()[15]%2 == 0
			}, func() {})
			files := map[string]haproxy.MapFile{"api": {Entries: haproxy.Map{"*.0.test": netip.MustParseAddr(edges.Draw(t, "on disk"))}}}

			for range rapid.IntRange(1, 4).Draw(t, "edits") {
				networks := rapid.SliceOfN(network, 1, 4).Draw(t, "networks")
				offsets := rapid.SliceOfN(rapid.Int32Range(0, 255), 1, 4).Draw(t, "offsets")
				p := newPolicy(t, networks, v1alpha1.Listener{Hosts: []string{"*"}, AddressOffsets: offsets})
				var routes []v1alpha1.SNIRoute
				for i, addresses := range rapid.SliceOfN(rapid.SliceOfN(statusText, 0, 4), 1, 3).Draw(t, "addresses") {
					routes = append(routes, readyRoute("r", fmt.Sprint(i, ".test"), addresses...))
				}
				for range 2 { // While the probes run, and after them.
					plan := NewPlan(p, routes, files)
					chosen, _ := selector.Choose(plan.Targets)
					files["api"] = haproxy.MapFile{Entries: plan.Maps(chosen)["api"]}
					for name, address := range files["api"].Entries {
						require.True(t, permitted(networks, address), "%s leads to %s", name, address)
						entries++
					}
					synctest.Wait()
					for len(probed) > 0 {
						address := <-probed
						require.True(t, permitted(networks, address), "%s was probed", address)
					}
				}
			}
		})
	})
	require.Positive(t, entries)
}

// Package routing works out what a proxy's maps should hold.
package routing

import (
	"cmp"
	"net/netip"
	"slices"
	"strings"

	"flotilla.dev/dns-monitor/api/v1alpha1"
	"flotilla.dev/dns-monitor/internal/failover"
	"flotilla.dev/dns-monitor/internal/haproxy"
	"flotilla.dev/dns-monitor/internal/policy"
)

// Plan is one target for each served route on each listener.
type Plan struct {
	listeners []v1alpha1.Listener
	// Targets are ordered by the length of their domains.
	Targets []failover.Target
}

// NewPlan plans the routes that are Ready. It does not trust their status: the
// manager may be down or behind, so claims and addresses are checked again.
// files are the maps as they stand.
func NewPlan(p *policy.Policy, routes []v1alpha1.SNIRoute, files map[string]haproxy.MapFile) Plan {
	plan := Plan{listeners: p.Spec.Listeners}
	for _, route := range winners(p, routes) {
		addresses := policy.ParseAddresses(route.Status.Addresses)
		for _, listener := range plan.listeners {
			target := failover.Target{
				ID:         failover.ID{Listener: listener.Name, Domain: route.Spec.Domain},
				Port:       uint16(listener.TargetPort),
				Candidates: p.Networks.Candidates(addresses, listener.AddressOffsets),
			}
			if previous := files[listener.Name].Entries[serverName(listener.Hosts[0], target.Domain)]; p.Networks.Allows(previous) {
				target.Previous = previous
			}
			if len(target.Candidates) > 0 {
				plan.Targets = append(plan.Targets, target)
			}
		}
	}
	return plan
}

// winners returns the route that serves each domain, the shortest domain first.
func winners(p *policy.Policy, routes []v1alpha1.SNIRoute) []*v1alpha1.SNIRoute {
	served := make([]*v1alpha1.SNIRoute, 0, len(routes))
	for i := range routes {
		if route := &routes[i]; route.Spec.ProxyName == p.Name && route.Serving() && p.CheckClaim(route) == nil {
			served = append(served, route)
		}
	}
	slices.SortFunc(served, func(a, b *v1alpha1.SNIRoute) int {
		if a.Spec.Domain == b.Spec.Domain {
			return p.Precedence(a, b)
		}
		return cmp.Or(len(a.Spec.Domain)-len(b.Spec.Domain), strings.Compare(a.Spec.Domain, b.Spec.Domain))
	})
	return slices.CompactFunc(served, func(a, b *v1alpha1.SNIRoute) bool { return a.Spec.Domain == b.Spec.Domain })
}

// Maps returns the map of every listener, given the address chosen for each
// target. Where nested domains give the same name, as *.apps under example.com
// and * under apps.example.com do, the longer domain has it.
func (p Plan) Maps(chosen map[failover.ID]netip.Addr) map[string]haproxy.Map {
	maps := map[string]haproxy.Map{}
	for _, listener := range p.listeners {
		entries := haproxy.Map{}
		for _, target := range p.Targets {
			if target.Listener != listener.Name {
				continue
			}
			if address := chosen[target.ID]; address.IsValid() {
				for _, host := range listener.Hosts {
					entries[serverName(host, target.Domain)] = address
				}
			}
		}
		maps[listener.Name] = entries
	}
	return maps
}

func serverName(host, domain string) string { return host + "." + domain }

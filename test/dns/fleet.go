package dns

import (
	"fmt"

	"github.com/stretchr/testify/require"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"flotilla.dev/dns-monitor/api/v1alpha1"
	"flotilla.dev/test/harness"
)

// fleetRoute returns one of many routes, with a domain as long as a discovered one.
func (s *site) fleetRoute(i int) *v1alpha1.SNIRoute {
	return s.route(s.proxy.Spec.AdminNamespace, fmt.Sprint("fleet-", i), fmt.Sprintf("ci-ln-%07d-abc12.%s", i, baseDomain))
}

// addRoutes creates some of the fleet's routes, and their records.
func (s *site) addRoutes(from, count int, address string) {
	s.CreateMany(s.t, count, func(i int) client.Object {
		route := s.fleetRoute(from + i)
		s.dns.Set(record(route), 300, address)
		return route
	})
}

// growFleet gives a proxy without routes this many, whose records all hold one
// address, and waits until they are Ready.
func (s *site) growFleet(routes int, address string) {
	s.t.Helper()
	const step = 1000 // Each has a wait of its own, so that a busy machine has time.
	for from := 0; from < routes; from += step {
		count := min(step, routes-from)
		s.addRoutes(from, count, address)
		s.waitCounts(int32(from+count), int32(from+count))
	}
}

// waitEntries waits until HAProxy holds a number of entries for each listener.
func (r *replica) waitEntries(count int) {
	r.site.t.Helper()
	for _, listener := range r.site.proxy.Spec.Listeners {
		harness.Eventually(r.site.t, func(c require.TestingT) {
			held := len(r.haproxy.Map(c, listener.Name))
			require.Equal(c, count, held, listener.Name)
		})
	}
}

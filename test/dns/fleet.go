package dns

import (
	"fmt"

	"github.com/stretchr/testify/require"
	"golang.org/x/sync/errgroup"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"flotilla.dev/dns-monitor/api/v1alpha1"
	"flotilla.dev/test/harness"
)

// createAll creates count objects, several at a time.
func (s *site) createAll(count int, object func(i int) client.Object) {
	s.t.Helper()
	var group errgroup.Group
	group.SetLimit(8)
	for i := range count {
		group.Go(func() error { return s.Client.Create(s.t.Context(), object(i)) })
	}
	require.NoError(s.t, group.Wait())
}

// fleetRoute returns one of many routes, with a domain as long as a discovered one.
func (s *site) fleetRoute(i int) *v1alpha1.SNIRoute {
	return s.route(s.proxy.Spec.AdminNamespace, fmt.Sprint("fleet-", i), fmt.Sprintf("ci-ln-%07d-abc12.%s", i, baseDomain))
}

// growFleet gives a proxy without routes this many, whose records all hold one
// address, and waits until they are Ready.
func (s *site) growFleet(routes int, address string) {
	s.t.Helper()
	const step = 1000 // Each has a wait of its own, so that a busy machine has time.
	for from := 0; from < routes; from += step {
		count := min(step, routes-from)
		s.createAll(count, func(i int) client.Object {
			route := s.fleetRoute(from + i)
			s.dns.Set(record(route), 300, address)
			return route
		})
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

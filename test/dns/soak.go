package dns

import (
	"errors"
	"fmt"
	"slices"
	"time"

	corev1 "k8s.io/api/core/v1"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"flotilla.dev/dns-monitor/api/v1alpha1"
	"flotilla.dev/test/dnsserver"
	"flotilla.dev/test/haproxy"
	"flotilla.dev/test/harness"
	"flotilla.dev/test/soak"
)

// Soak adds, moves and withdraws routes, and reloads HAProxy, under traffic.
var Soak = soak.Scenario{Operator: operator, Promise: "no route lost; no open connection dropped while HAProxy lives", Start: startSoak}

// soakRoutes is the number around which the routes vary.
const soakRoutes = 8

var soakAddresses = []string{"127.0.0.10", "127.0.0.20", "127.0.0.30", "127.0.0.40"}

// soakRoute is a route, and where it should lead.
type soakRoute struct {
	*v1alpha1.SNIRoute
	// source is the route or the namespace whose deletion withdraws it.
	source client.Object
	// installer is the pod of a discovered route, until the route is served.
	installer *corev1.Pod
	// addresses are those that it has had, the latest last.
	addresses []string
	// served means that it has worked, and so must go on working.
	served bool
}

type soakSubject struct {
	*site
	rig     *soak.Rig
	replica *replica
	traffic *soakTraffic

	routes, withdrawn []*soakRoute
	made              int
	// replaced is the worker that a reload is about to replace, or zero.
	replaced int
}

func startSoak(r *soak.Rig) soak.Subject {
	front := r.Attach(startCluster(r))
	s := &soakSubject{site: newSite(r, front, "soak"), rig: r}
	s.serve(soakAddresses...)
	r.StartManagers(front, operator, nil)
	s.replica = s.startReplica(harness.Loopback)
	r.AddAgents(s.replica.agent)

	steady := s.adminRoute("steady")
	s.publish(steady, soakAddresses[0])
	s.Create(r, steady)
	s.replica.waitServing(steady, soakAddresses[0])
	s.traffic = startTraffic(s.replica, steady)

	failing := func(name string, weight int, fault dnsserver.Fault) soak.Fault {
		return soak.Fault{Name: "DNS: " + name, Weight: weight, Target: "DNS", Inject: func() func() {
			s.dns.Fail(fault)
			return func() { s.dns.Fail(dnsserver.None) }
		}}
	}
	r.Add(
		failing("answers delayed", 7, dnsserver.Slow), failing("queries dropped", 8, dnsserver.Silent),
		failing("queries refused", 7, dnsserver.Refused), failing("SERVFAIL", 7, dnsserver.ServFail),
		soak.Fault{Name: "HAProxy: killed", Weight: 3, Inject: func() func() {
			s.traffic.without(func() { s.replica.haproxy.Restart(r) })
			return nil
		}},
	)
	return s
}

func (s *soakSubject) Change() {
	i := s.rig.Rand.IntN(2 * soakRoutes)
	switch choice := s.rig.Rand.IntN(10); {
	case choice == 0:
		s.reload()
	case choice < 4 && i < len(s.routes):
		s.move(s.routes[i])
	case i < len(s.routes):
		s.Delete(s.t, s.routes[i].source)
		s.withdrawn = append(s.withdrawn, s.routes[i])
		s.routes = slices.Delete(s.routes, i, i+1)
	default:
		s.add()
	}
}

// add makes a route that is static, looked up, or discovered.
func (s *soakSubject) add() {
	s.made++
	name, address := fmt.Sprint("r", s.made), soak.Pick(s.rig, soakAddresses)
	route := &soakRoute{SNIRoute: s.adminRoute(name), addresses: []string{address}}
	route.source = route.SNIRoute
	created := route.source
	switch s.rig.Rand.IntN(3) {
	case 0:
		route.Spec.Addresses = []string{address}
	case 1:
		tenant := s.tenant(name)
		route.SNIRoute, route.source, route.installer = s.discovered(tenant.Name, name), tenant, installer(tenant.Name, "install", name)
		created = route.installer
	}
	s.publish(route.SNIRoute, address)
	s.Create(s.t, created)
	s.routes = append(s.routes, route)
}

func (s *soakSubject) move(route *soakRoute) {
	address := soak.Pick(s.rig, soakAddresses)
	route.addresses = append(route.addresses, address)
	s.publish(route.SNIRoute, address)
	if len(route.Spec.Addresses) > 0 {
		s.Edit(s.t, route.SNIRoute, func() { route.Spec.Addresses = []string{address} })
	}
}

func (s *soakSubject) reload() {
	if !s.reloading() {
		s.replaced = s.replica.haproxy.WaitWorker(s.t)
		proxy := s.proxy.DeepCopy() // The traffic reads the site's.
		s.Edit(s.t, proxy, func() { proxy.Spec.IdleTimeout.Duration += time.Second })
	}
}

func (s *soakSubject) reloading() bool {
	if s.replaced != 0 && s.replaced != s.replica.haproxy.WaitWorker(s.t) {
		s.replaced = 0
	}
	return s.replaced != 0
}

func (s *soakSubject) Clear() {
	for _, route := range s.routes {
		s.Delete(s.t, route.source)
	}
	s.routes, s.withdrawn = nil, append(s.withdrawn, s.routes...)
}

// reach fails unless both listeners lead to one of the addresses.
func (s *soakSubject) reach(route *soakRoute, addresses []string) error {
	for _, listener := range []string{api, ingress} {
		conn, err := s.replica.dial(listener, "api."+route.Spec.Domain)
		if err != nil {
			return fmt.Errorf("on %s: %w", listener, err)
		}
		s.traffic.hold(conn, s.rig.Rand.IntN(10) == 0)
		if !slices.ContainsFunc(addresses, func(address string) bool { return conn.backend == hostPort(address, s.listener(listener).TargetPort) }) {
			return fmt.Errorf("on %s it leads to %s, not to one of %v", listener, conn.backend, addresses)
		}
	}
	return nil
}

func (s *soakSubject) Check() error {
	if err := s.traffic.check(); err != nil {
		return err
	}
	// A worker that is starting may have read the maps just before a route came.
	reloading := s.reloading()
	for _, route := range s.routes {
		err := s.reach(route, route.addresses)
		if err != nil && route.served {
			return fmt.Errorf("the route to %s is lost: %w", route.Spec.Domain, err)
		}
		route.served = route.served || err == nil && !reloading
		if route.served && route.installer != nil {
			s.Delete(s.t, route.installer)
			route.installer = nil
		}
	}
	return nil
}

func (s *soakSubject) Settled() error {
	if s.reloading() {
		return errors.New("HAProxy has not loaded the latest change to the proxy")
	}
	for _, route := range s.routes {
		if err := s.reach(route, route.addresses[len(route.addresses)-1:]); err != nil {
			return fmt.Errorf("the route to %s is not served: %w", route.Spec.Domain, err)
		}
	}
	for _, listener := range []string{api, ingress} {
		// One more is the steady route.
		if entries := haproxy.MapFile(s.t, s.replica.dir, listener); len(entries) != len(s.routes)+1 {
			return fmt.Errorf("the map of %s should have %d routes, but has %v", listener, len(s.routes)+1, entries)
		}
	}
	for _, route := range s.withdrawn {
		if s.reach(route, route.addresses) == nil {
			return fmt.Errorf("the route to %s is withdrawn, but still served", route.Spec.Domain)
		}
	}
	s.withdrawn = nil
	return nil
}

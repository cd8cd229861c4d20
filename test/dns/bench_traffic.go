package dns

import (
	"context"
	"crypto/tls"
	"errors"
	"fmt"
	"io"
	"math/rand/v2"
	"net"
	"sync"
	"sync/atomic"
	"time"

	"github.com/stretchr/testify/require"
	"golang.org/x/sync/errgroup"

	"flotilla.dev/test/harness"
)

// benchChurn adds, moves and deletes routes one at a time, each until HAProxy
// has it, while old connections stay open and new ones keep coming.
func benchChurn(t harness.T, cluster *harness.Cluster) []harness.Figure {
	s := newSite(t, cluster, "churn")
	proxy := s.startReplica(harness.Loopback)
	addresses := []string{"127.0.0.10", "127.0.0.20"}
	s.serve(addresses...)
	moving := s.adminRoute("moving", addresses[0])
	s.Create(t, moving)
	proxy.waitServing(moving, addresses[0])
	name := "web." + moving.Spec.Domain

	var (
		dropped atomic.Int64
		traffic sync.WaitGroup
		open    []*connection
	)
	ctx, stop := context.WithCancel(t.Context())
	defer stop()
	traffic.Go(func() {
		for ; ctx.Err() == nil; time.Sleep(5 * time.Millisecond) {
			if conn, err := proxy.dial(ingress, name); err != nil {
				dropped.Add(1)
			} else {
				conn.Close()
			}
		}
	})
	for round := range 1000 / 4 {
		passing := s.adminRoute(fmt.Sprint("passing", round), addresses[0])
		proxy.timeToReach(api, "api."+passing.Spec.Domain, addresses[0], func() { s.Create(t, passing) })
		open = append(open, proxy.open(api, passing), proxy.open(ingress, moving))
		s.Delete(t, passing) // The next move shows that the agent has seen this too.
		for _, address := range []string{addresses[1], addresses[0]} {
			proxy.timeToReach(ingress, name, address, func() { s.Edit(t, moving, func() { moving.Spec.Addresses = []string{address} }) })
		}
	}
	stop()
	traffic.Wait()
	proxy.waitMap(api, entry(moving, addresses[0]))
	for _, conn := range open {
		if conn.ping() != nil {
			dropped.Add(1)
		}
		conn.Close()
	}
	return []harness.Figure{
		{Measure: "Reloads over 1,000 route changes", Value: float64(proxy.haproxy.Reloads(t)), AtMost: new(0.0), Predecessor: harness.FromSource("a restart for each change")},
		{Measure: "Dropped connections over 1,000 route changes", Value: float64(dropped.Load()), AtMost: new(0.0)},
	}
}

func benchFleet(t harness.T, cluster *harness.Cluster) []harness.Figure {
	const address = "127.0.0.10"
	start := func(name string, routes int) *replica {
		s := newSite(t, cluster, name)
		proxy := s.startReplica(harness.Loopback)
		s.serveOne(ingress, address)
		serveOneByte(t, hostPort(address, s.listener(api).TargetPort))
		s.growFleet(routes, address)
		proxy.waitEntries(routes)
		return proxy
	}
	small, large := start("ten", 10), start("fleet", 5000)
	time.Sleep(restTime)
	haproxy := large.haproxy.TotalResidentMiB(t)

	// Short turns give both the same share of whatever else the machine does.
	const turns, turn = 30, 250 * time.Millisecond
	smallHellos, largeHellos := small.hellos(10), large.hellos(5000)
	var smallCount, largeCount float64
	for range turns {
		smallCount += small.hammer(smallHellos, turn)
		largeCount += large.hammer(largeHellos, turn)
	}
	return []harness.Figure{
		{Measure: "HAProxy's memory with 5,000 routes, idle, master and worker", Value: haproxy, Unit: "MiB", AtMost: new(25.0)},
		{Measure: "Connections with 5,000 routes", Value: largeCount / (turns * turn).Seconds(), Unit: "a second", Predecessor: harness.Measured("770, where maps served 5,800")},
		{Measure: "Connection rate with 5,000 routes, of that with ten", Value: 100 * largeCount / smallCount, Unit: "%", AtLeast: new(90.0)},
		{Measure: "Pod created to working connection with 5,000 routes, p95", Value: large.podLatency(address).Seconds(), Unit: "s", AtMost: new(1.0)},
	}
}

// serveOneByte is a backend without cryptography, which would hide HAProxy's share of the work.
func serveOneByte(t harness.T, address string) {
	listener, err := net.Listen("tcp", address)
	require.NoError(t, err)
	serveEach(t, listener, func(conn net.Conn) {
		if _, err := conn.Read(make([]byte, 4096)); err == nil {
			_, _ = conn.Write([]byte{1}) // The client notices a failure.
		}
	})
}

// hellos returns a TLS ClientHello for each of the first routes of the fleet.
func (r *replica) hellos(routes int) [][]byte {
	hellos := make([][]byte, routes)
	for i := range hellos {
		near, far := net.Pipe()
		config := &tls.Config{ServerName: "api." + r.site.fleetRoute(i).Spec.Domain, CurvePreferences: []tls.CurveID{tls.X25519}}
		go func() { _ = tls.Client(near, config).Handshake() }() // It fails when the pipe closes.
		hello := make([]byte, 1024)
		length, err := far.Read(hello)
		require.NoError(r.site.t, err)
		far.Close()
		hellos[i] = hello[:length]
	}
	return hellos
}

// hammer returns how many connections to random routes were answered in a period.
func (r *replica) hammer(hellos [][]byte, period time.Duration) float64 {
	var (
		answered atomic.Int64
		clients  errgroup.Group
	)
	endpoint, deadline := r.endpoint(api), time.Now().Add(period)
	for range 8 {
		clients.Go(func() error {
			for time.Now().Before(deadline) {
				if err := exchange(endpoint, hellos[rand.IntN(len(hellos))]); err != nil {
					return err
				}
				answered.Add(1)
			}
			return nil
		})
	}
	require.NoError(r.site.t, clients.Wait())
	return float64(answered.Load())
}

func exchange(endpoint string, hello []byte) error {
	conn, err := net.DialTimeout("tcp", endpoint, connectionTimeout)
	if err != nil {
		return err
	}
	defer conn.Close()
	// A reset frees the port at once; there are too few to let each linger.
	if err := errors.Join(conn.(*net.TCPConn).SetLinger(0), conn.SetDeadline(time.Now().Add(connectionTimeout))); err != nil {
		return err
	}
	if _, err := conn.Write(hello); err != nil {
		return err
	}
	_, err = io.ReadFull(conn, make([]byte, 1))
	return err
}

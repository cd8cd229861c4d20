package dns

import (
	"fmt"
	"slices"
	"sync"
	"time"

	"github.com/stretchr/testify/require"
	corev1 "k8s.io/api/core/v1"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"flotilla.dev/dns-monitor/api/v1alpha1"
	"flotilla.dev/test/harness"
)

const (
	settledPeriod = 5 * time.Minute
	// restTime lets a process finish what it was doing before its memory is read.
	restTime = 3 * time.Second
)

// Bench measures dns-monitor under its default settings.
func Bench(t harness.T) []harness.Figure {
	finishSettled := startSettled(t)
	var figures []harness.Figure
	passed := harness.Run(t.Context(), func(t harness.T) {
		cluster := startCluster(t)
		figures = benchManagerMemory(t, cluster)
		figures = append(figures, benchLatency(t, cluster)...)
		figures = append(figures, benchChurn(t, cluster)...)
		figures = append(figures, benchFleet(t, cluster)...)
	})
	require.True(t, passed)
	convert := harness.Command{Path: harness.Binary(t, operator), Args: []string{"convert", harness.Path(operator, "examples", "monitor-config.yaml")}}
	return append(append(figures, finishSettled()...), harness.Figure{Measure: "`convert`, median of 9", Value: convert.Time(t, 9).Seconds(), Unit: "s"})
}

// startSettled leaves a cluster of its own alone while the rest is measured.
func startSettled(t harness.T) (finish func() []harness.Figure) {
	const routes = 100
	cluster := startCluster(t)
	cluster.StartManager(t, operator)
	s := newSite(t, cluster, "settled")
	proxy := s.startReplica(harness.Loopback)
	s.dns.AgeTTLs()
	s.serveOne(api, "127.0.0.10")
	inUse := s.serveOne(ingress, "127.0.0.10")
	namespace := s.tenant("x").Name
	s.CreateMany(t, routes, func(i int) client.Object {
		id := fmt.Sprint("c", i)
		if i%10 != 9 { // Every tenth cluster never gets a record.
			s.dns.Set(record(s.discovered(namespace, id)), 30, "127.0.0.10", "127.0.0.20")
		}
		return installer(namespace, id, id)
	})
	s.waitCounts(routes, routes*9/10)
	s.RequireSettled(t, 0, nil)
	start := time.Now()

	return func() []harness.Figure {
		// Neither repair involves the API server, so they fit in the settled period.
		route := s.discovered(namespace, "c0")
		name := "api." + route.Spec.Domain
		s.serveOne(ingress, "127.0.0.11")
		require.NoError(t, proxy.reach(ingress, name, "127.0.0.10"))
		failover := proxy.timeToReach(ingress, name, "127.0.0.11", func() { inUse.Close() })
		time.Sleep(6 * time.Second) // Until the other routes have moved, since each move also repairs drift.
		drift := proxy.timeToReach(api, name, "127.0.0.10", func() { proxy.haproxy.Admin(t, "del map api.map *."+route.Spec.Domain) })

		select {
		case <-time.After(settledPeriod - time.Since(start)):
		case <-t.Context().Done():
			t.FailNow()
		}
		return []harness.Figure{
			{Measure: "Dead candidate to working connection", Value: failover.Seconds(), Unit: "s", AtMost: new(15.0)},
			{Measure: "Deleted map entry to working connection", Value: drift.Seconds(), Unit: "s", AtMost: new(35.0)},
			{Measure: "API writes in five settled minutes, 100 routes", Value: float64(len(s.Requests(t, start, harness.Request.IsWrite))), AtMost: new(0.0)},
		}
	}
}

// benchManagerMemory leaves the manager running, and the pods in place.
func benchManagerMemory(t harness.T, cluster *harness.Cluster) []harness.Figure {
	const pods, routes = 5000, 100
	manager := cluster.StartManager(t, operator)
	time.Sleep(restTime)
	idle := manager.ResidentMiB(t)

	s := newSite(t, cluster, "memory")
	var namespaces []string
	for i := range routes {
		namespaces = append(namespaces, s.tenant(fmt.Sprint(i)).Name)
		s.dns.Set(record(s.discovered(namespaces[i], "abc12")), 300, "127.0.0.10")
	}
	s.CreateMany(t, pods, func(i int) client.Object {
		return ciPod(namespaces[i%routes], fmt.Sprint("e2e-vsphere-ipi-install-", i))
	})
	s.waitCounts(routes, routes)
	time.Sleep(restTime)
	grown := manager.ResidentMiB(t)

	// A restart reads all pods at once. The last pod's route shows that it has.
	manager.Stop()
	last := s.discovered(namespaces[0], "last")
	s.dns.Set(record(last), 300, "127.0.0.10")
	s.Create(t, installer(last.Namespace, "last", "last"))
	manager.Start(t)
	s.WaitReady(t, last)
	time.Sleep(restTime)
	return []harness.Figure{
		{Measure: "The manager's memory above idle, 5,000 pods and 100 routes", Value: max(grown, manager.ResidentMiB(t)) - idle, Unit: "MiB", AtMost: new(15.0), Predecessor: harness.Measured("46 MiB")},
	}
}

// ciPod is an installer as large as the pods of a CI job.
func ciPod(namespace, name string) *corev1.Pod {
	pod := installer(namespace, name, "abc12")
	pod.Annotations = map[string]string{"ci.example.com/job-spec": string(slices.Repeat([]byte("job "), 250))}
	container := &pod.Spec.Containers[0]
	for i := range 20 {
		container.Env = append(container.Env, corev1.EnvVar{Name: fmt.Sprint("SETTING_", i), Value: name})
	}
	return pod
}

// timeToReach returns the time from the start of act to the first connection that arrives at an address.
func (r *replica) timeToReach(listener, serverName, address string, act func()) time.Duration {
	start := time.Now()
	act()
	for {
		err := r.reach(listener, serverName, address)
		elapsed := time.Since(start)
		if err == nil {
			return elapsed
		}
		if elapsed > harness.Timeout || r.site.t.Context().Err() != nil {
			require.NoError(r.site.t, err)
		}
		// Fine enough for the figure, and coarse enough to leave the processors free.
		time.Sleep(max(2*time.Millisecond, elapsed/100))
	}
}

// podLatency returns the 95th percentile of the time from creating a pod to a
// connection on the ingress listener, whose candidates have to be probed first.
func (r *replica) podLatency(address string) time.Duration {
	s := r.site
	namespace := s.tenant("latency").Name
	var samples []time.Duration
	for i := range 50 {
		id := fmt.Sprint("c", i)
		route := s.discovered(namespace, id)
		s.dns.Set(record(route), 300, address)
		samples = append(samples, r.timeToReach(ingress, "web."+route.Spec.Domain, address, func() { s.Create(s.t, installer(namespace, id, id)) }))
	}
	return harness.Percentile(samples, 95)
}

func benchLatency(t harness.T, cluster *harness.Cluster) []harness.Figure {
	const ttl = 5
	s := newSite(t, cluster, "latency")
	proxy := s.startReplica(harness.Loopback)
	s.serve("127.0.0.10", "127.0.0.20")
	pod := proxy.podLatency("127.0.0.10")

	routes := make([]*v1alpha1.SNIRoute, 40)
	for i := range routes {
		routes[i] = s.adminRoute(fmt.Sprint("r", i))
		s.Create(t, routes[i])
	}
	for _, route := range routes {
		s.WaitReason(t, route, v1alpha1.Resolved, v1alpha1.ReasonNotFound)
	}
	// The changes are spread over one period, so that they meet every phase of the look-ups.
	publishAll := func(address string, period time.Duration) []time.Duration {
		samples := make([]time.Duration, len(routes))
		var group sync.WaitGroup
		for i, route := range routes {
			time.Sleep(period / time.Duration(len(routes)))
			group.Go(func() {
				samples[i] = proxy.timeToReach(ingress, "web."+route.Spec.Domain, address, func() { s.dns.Set(record(route), ttl, address) })
			})
		}
		group.Wait()
		return samples
	}
	appeared := publishAll("127.0.0.10", s.proxy.Spec.DNS.RetryInterval.Duration)
	changed := publishAll("127.0.0.20", ttl*time.Second)
	return []harness.Figure{
		{Measure: "Pod created to working connection, p95", Value: pod.Seconds(), Unit: "s", AtMost: new(1.0), Predecessor: harness.Measured("17 s at the median")},
		{Measure: "New record to working connection, p95", Value: harness.Percentile(appeared, 95).Seconds(), Unit: "s", AtMost: new(3.0)},
		{Measure: "Changed record (TTL 5 s) to working connection, slowest", Value: slices.Max(changed).Seconds(), Unit: "s", AtMost: new(ttl + 3.0)},
	}
}

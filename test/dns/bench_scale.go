package dns

import (
	"time"

	"flotilla.dev/dns-monitor/api/v1alpha1"
	"flotilla.dev/test/harness"
	"flotilla.dev/test/scale"
)

// Workload adds routes whose addresses have to be looked up, until HAProxy has them.
var Workload = scale.Workload{Objects: "routes", Usual: 500, Start: func(t harness.T, _ int) scale.Fleet {
	const address = "127.0.0.10"
	cluster := startCluster(t)
	manager := cluster.StartManager(t, operator)
	s := newSite(t, cluster, "fleet")
	proxy := s.startReplica(harness.Loopback)
	s.serve(address)
	made, namespace := 0, s.proxy.Spec.AdminNamespace
	return scale.Fleet{
		Cluster: cluster, Manager: manager, Agent: proxy.agent,
		Add: func(count int) time.Duration {
			began := time.Now()
			s.TimeUntilAll(t, &v1alpha1.SNIRouteList{}, namespace, count, func() { s.addRoutes(made, count, address) }, harness.IsReady)
			made += count
			proxy.waitEntries(made)
			return time.Since(began)
		},
		Clear: func() {
			s.DeleteAll(t, &v1alpha1.SNIRouteList{}, namespace)
			proxy.waitEntries(0)
		},
	}
}}

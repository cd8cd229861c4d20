package dns

import (
	"github.com/stretchr/testify/require"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"flotilla.dev/dns-monitor/api/v1alpha1"
	"flotilla.dev/pkg/conditions"
	"flotilla.dev/test/harness"
)

// Demo takes an installer pod to a TLS connection through HAProxy, and back.
func Demo(t harness.T, stage harness.Stage) {
	stage.Install(t, operator)
	stage.StartManager(t, operator)
	walkMainPath(t, stage)
}

func walkMainPath(t harness.T, stage harness.Stage) {
	stage.Say("HAProxy is real. The DNS server and the clusters are simulated: each cluster is a TLS server on loopback.")
	s := newSite(t, stage.Cluster, "ci")
	proxy := s.startReplica(harness.Loopback)
	s.serve("127.0.0.10", "127.0.0.20")

	stage.Say("An installer pod starts, and its cluster gets a route that waits for DNS.")
	namespace := s.tenant("demo")
	// Where the controller manager runs, pods need this account.
	s.Ensure(t, &corev1.ServiceAccount{ObjectMeta: metav1.ObjectMeta{Namespace: namespace.Name, Name: "default"}})
	s.Apply(t, namespace.Name, harness.Example(t, operator, "installer-pod.yaml"))
	route := s.discovered(namespace.Name, "abc12")
	s.WaitReason(t, route, conditions.Ready, v1alpha1.ReasonNotFound)
	stage.Show(t, "get", "sniroutes", "--namespace", namespace.Name)

	stage.Say("The record %s appears, and an administrator adds a route by hand.", record(route))
	s.dns.Set(record(route), 30, "127.0.0.10")
	s.Apply(t, "", harness.Example(t, operator, "sniroute.yaml", "proxy-system", s.proxy.Spec.AdminNamespace, "10.0.0.5", "127.0.0.20"))
	lab := s.adminRoute("lab")
	proxy.waitServing(route, "127.0.0.10")
	proxy.waitServing(lab, "127.0.0.20")
	stage.Show(t, "get", "sniroutes", "--all-namespaces", "--field-selector", "spec.proxyName=ci")
	stage.Say("TLS to HAProxy at %s reaches 127.0.0.10 as api.%s, and 127.0.0.20 as api.%s.", proxy.endpoint(api), route.Spec.Domain, lab.Spec.Domain)

	stage.Say("Deleting the installer's namespace takes its route out of HAProxy, which has never reloaded.")
	s.Delete(t, namespace)
	s.WaitGone(t, route)
	proxy.waitMap(api, entry(lab, "127.0.0.20"))
	require.Error(t, proxy.reach(api, "api."+route.Spec.Domain, "127.0.0.10"))
	require.Zero(t, proxy.haproxy.Reloads(t))
	s.waitCounts(1, 1)
	stage.Show(t, "get", "sniproxy", s.proxy.Name)
}

func (s *site) waitCounts(routes, ready int32) {
	s.t.Helper()
	s.WaitFor(s.t, s.proxy, func(c require.TestingT) {
		require.Equal(c, [2]int32{routes, ready}, [2]int32{s.proxy.Status.Routes, s.proxy.Status.ReadyRoutes}, "routes and ready routes")
	})
}

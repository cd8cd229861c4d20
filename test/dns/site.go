// Package dns tests, shows and measures dns-monitor against a real API server,
// real HAProxy, TLS backends and a local DNS server, all on loopback.
package dns

import (
	"fmt"
	"net"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime"

	"flotilla.dev/dns-monitor/api/v1alpha1"
	"flotilla.dev/test/dnsserver"
	"flotilla.dev/test/harness"
)

const (
	operator   = "dns-monitor"
	baseDomain = "ci.example.com"
	// The listeners of the example.
	api, ingress = "api", "ingress"
)

// AddToScheme registers the types that this package needs.
func AddToScheme(scheme *runtime.Scheme) error { return v1alpha1.AddToScheme(scheme) }

// site is one SNIProxy with its own namespaces, ports and DNS server, so that
// many can share a cluster and a manager.
type site struct {
	*harness.Cluster
	t        harness.T
	proxy    *v1alpha1.SNIProxy
	dns      *dnsserver.Server
	backends backends
}

// newSite applies the example proxy under a name, moved onto loopback. It
// selects the namespaces that begin with <name>-ln-.
func newSite(t harness.T, cluster *harness.Cluster, name string) *site {
	t.Helper()
	s := &site{Cluster: cluster, t: t, dns: dnsserver.Start(t), backends: newBackends(t)}
	admin := name + "-admin"
	s.Ensure(t, &corev1.Namespace{ObjectMeta: metav1.ObjectMeta{Name: admin}})
	replacements := []string{
		"name: ci", "name: " + name, "proxy-system", admin, "ci-ln-", name + "-ln-",
		"10.0.0.0/8", "127.0.0.0/16", "10.0.0.2:53", s.dns.Address,
	}
	for _, ports := range []string{"port: 16443, targetPort: 6443", "port: 10443, targetPort: 443"} {
		replacements = append(replacements, ports, fmt.Sprintf("port: %d, targetPort: %d", harness.Port(t), harness.Port(t)))
	}
	s.Apply(t, "", harness.Example(t, operator, "sniproxy.yaml", replacements...))
	s.proxy = &v1alpha1.SNIProxy{ObjectMeta: metav1.ObjectMeta{Name: name}}
	s.Refresh(t, s.proxy)
	return s
}

func (s *site) listener(name string) v1alpha1.Listener {
	for _, listener := range s.proxy.Spec.Listeners {
		if listener.Name == name {
			return listener
		}
	}
	panic("no listener " + name)
}

// tenant creates a namespace that the proxy selects.
func (s *site) tenant(suffix string) *corev1.Namespace {
	s.t.Helper()
	namespace := &corev1.Namespace{ObjectMeta: metav1.ObjectMeta{Name: *s.proxy.Spec.Discovery.NamespacePrefix + suffix}}
	s.Create(s.t, namespace)
	return namespace
}

// installer returns a pod that installs the cluster with an ID.
func installer(namespace, name, id string) *corev1.Pod {
	return &corev1.Pod{
		ObjectMeta: metav1.ObjectMeta{Namespace: namespace, Name: name},
		Spec: corev1.PodSpec{Containers: []corev1.Container{{
			Name: "install", Image: "registry.example.com/installer:4.18", Env: []corev1.EnvVar{{Name: "JOB_NAME_HASH", Value: id}},
		}}},
	}
}

// discovered returns the route that an installer should lead to.
func (s *site) discovered(namespace, id string) *v1alpha1.SNIRoute {
	return s.route(namespace, s.proxy.Name+"-"+id, namespace+"-"+id+"."+baseDomain)
}

// route returns a route of the proxy, which has yet to be created.
func (s *site) route(namespace, name, domain string, addresses ...string) *v1alpha1.SNIRoute {
	return &v1alpha1.SNIRoute{
		ObjectMeta: metav1.ObjectMeta{Namespace: namespace, Name: name},
		Spec:       v1alpha1.SNIRouteSpec{ProxyName: s.proxy.Name, Domain: domain, Addresses: addresses},
	}
}

// adminRoute returns the administrator's route for <name>.example.com, which has yet to be created.
func (s *site) adminRoute(name string, addresses ...string) *v1alpha1.SNIRoute {
	return s.route(s.proxy.Spec.AdminNamespace, name, name+".example.com", addresses...)
}

func record(route *v1alpha1.SNIRoute) string { return "api-int." + route.Spec.Domain }

// publish sets the record of a route, with a TTL of one second.
func (s *site) publish(route *v1alpha1.SNIRoute, values ...string) {
	s.dns.Set(record(route), 1, values...)
}

// serve starts a backend at each address for every listener.
func (s *site) serve(addresses ...string) {
	s.t.Helper()
	for _, address := range addresses {
		for _, listener := range s.proxy.Spec.Listeners {
			s.serveOne(listener.Name, address)
		}
	}
}

func (s *site) serveOne(listener, address string) net.Listener {
	s.t.Helper()
	return s.backends.listen(s.t, address, s.listener(listener).TargetPort)
}

// startCluster starts a control plane with dns-monitor's CRDs and roles.
func startCluster(t harness.T) *harness.Cluster {
	t.Helper()
	cluster := harness.StartCluster(t, AddToScheme)
	cluster.Install(t, operator)
	return cluster
}

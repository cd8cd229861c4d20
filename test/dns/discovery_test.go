package dns

import (
	"strings"
	"testing"

	"github.com/stretchr/testify/require"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"flotilla.dev/dns-monitor/api/v1alpha1"
	"flotilla.dev/pkg/conditions"
	"flotilla.dev/pkg/selectors"
	"flotilla.dev/test/harness"
)

func (s *site) routes() []string {
	var routes v1alpha1.SNIRouteList
	require.NoError(s.t, s.Client.List(s.t.Context(), &routes, client.MatchingFields{v1alpha1.ProxyNameField: s.proxy.Name}))
	var found []string
	for _, route := range routes.Items {
		found = append(found, route.Namespace+"/"+route.Name+" "+route.Spec.Domain)
	}
	return found
}

// install starts an installer in a new tenant namespace, and waits until its route leads to 127.0.0.10.
func (s *site) install() (*corev1.Namespace, *corev1.Pod, *v1alpha1.SNIRoute) {
	namespace := s.tenant("x")
	pod, route := installer(namespace.Name, "installer", "abc12"), s.discovered(namespace.Name, "abc12")
	s.publish(route, "127.0.0.10")
	s.Create(s.t, pod)
	s.WaitReady(s.t, route)
	return namespace, pod, route
}

func TestScenario01_PodsYieldOneReachableRoute(t *testing.T) {
	t.Parallel()
	s := newSite(t, shared, "s01")
	proxy := s.startReplica(harness.Loopback)
	s.serve("127.0.0.10")
	namespace := s.tenant("x").Name
	route := s.discovered(namespace, "abc12")
	s.publish(route, "127.0.0.10")

	fromField := installer(namespace, "from-field", "")
	fromField.Spec.Containers[0].Env[0].ValueFrom = &corev1.EnvVarSource{FieldRef: &corev1.ObjectFieldSelector{FieldPath: "metadata.name"}}
	fromField.Spec.InitContainers = installer("", "", "init1").Spec.Containers
	fromField.Spec.InitContainers[0].Name = "init"
	twoValues := installer(namespace, "two-values", "ABC12")
	twoValues.Spec.Containers = append(twoValues.Spec.Containers, installer("", "", "later1").Spec.Containers[0])
	twoValues.Spec.Containers[1].Name = "later"
	s.Create(t, installer(s.Namespace(t, "other"), "elsewhere", "abc12"), fromField, twoValues, installer(namespace, "second", "abc12"))

	proxy.waitServing(route, "127.0.0.10")
	s.waitCounts(1, 1)
	require.Equal(t, []string{"s01-ln-x/s01-abc12 s01-ln-x-abc12.ci.example.com"}, s.routes())
	s.Refresh(t, route)
	require.Empty(t, route.OwnerReferences)
	require.Equal(t, "s01", route.Labels[v1alpha1.DiscoveredLabel])
}

func TestScenario06_RouteOutlivesPodButNotNamespace(t *testing.T) {
	t.Parallel()
	s := newSite(t, shared, "s06")
	proxy := s.startReplica(harness.Loopback)
	s.serve("127.0.0.10")
	namespace, pod, route := s.install()
	handWritten := s.route(namespace.Name, "mine", namespace.Name+"-mine."+baseDomain)
	s.Create(t, handWritten)

	s.Delete(t, pod)
	s.WaitGone(t, pod)
	s.waitLookups(route, 2)
	proxy.waitServing(route, "127.0.0.10")

	// No namespace controller runs here, so the deletion is the manager's.
	s.Delete(t, namespace)
	s.WaitGone(t, route)
	proxy.waitMap(api)
	proxy.waitMap(ingress)
	s.Refresh(t, handWritten)
}

func TestRouteOfAVanishedNamespaceIsDeleted(t *testing.T) {
	t.Parallel()
	cluster := startCluster(t)
	s := newSite(t, cluster, "vanished")
	namespace := s.tenant("x")
	route := s.discovered(namespace.Name, "abc12")
	route.Labels = map[string]string{v1alpha1.DiscoveredLabel: s.proxy.Name}
	s.Create(t, route)
	s.Delete(t, namespace)
	s.Refresh(t, namespace)
	namespace.Spec.Finalizers = nil
	require.NoError(t, s.Client.SubResource("finalize").Update(t.Context(), namespace))
	s.WaitGone(t, namespace)
	s.Refresh(t, route)

	cluster.StartManager(t, operator)
	s.WaitGone(t, route)
}

func TestSelectorDecidesDiscoveryAndAcceptance(t *testing.T) {
	t.Parallel()
	s := newSite(t, shared, "selector")
	namespace, _, route := s.install()

	s.Edit(t, s.proxy, func() {
		s.proxy.Spec.Discovery.NamespaceSelector = &selectors.LabelSelector{
			MatchLabels:      map[string]selectors.LabelValue{"routed": "yes"},
			MatchExpressions: []selectors.LabelRequirement{{Key: "frozen", Operator: metav1.LabelSelectorOpDoesNotExist}},
		}
	})
	s.WaitReason(t, route, v1alpha1.Accepted, v1alpha1.ReasonDomainNotAllowed)
	require.Empty(t, route.Status.Addresses)
	uid := route.UID
	s.Create(t, installer(namespace.Name, "waiting", "later"))
	s.RequireSettled(t, 0, nil, namespace.Name)
	require.Len(t, s.routes(), 1)

	s.Edit(t, namespace, func() { namespace.Labels["routed"] = "yes" })
	s.WaitReady(t, route)
	require.Equal(t, uid, route.UID)
	s.WaitReason(t, s.discovered(namespace.Name, "later"), conditions.Ready, v1alpha1.ReasonNotFound)

	s.Edit(t, namespace, func() { namespace.Labels["frozen"] = "" })
	s.WaitReason(t, route, v1alpha1.Accepted, v1alpha1.ReasonDomainNotAllowed)
}

func TestDiscoveryFollowsTheProxyAndRestoresRoutes(t *testing.T) {
	t.Parallel()
	s := newSite(t, shared, "follow")
	namespace := s.tenant("x").Name
	pod := installer(namespace, strings.Repeat("p", 253), "first")
	pod.Spec.Containers[0].Env = append(pod.Spec.Containers[0].Env, corev1.EnvVar{Name: "FOLLOW_ID", Value: "second"})
	s.Create(t, pod)
	first, second := s.discovered(namespace, "first"), s.discovered(namespace, "second")
	s.WaitReason(t, first, conditions.Ready, v1alpha1.ReasonNotFound)

	uid := first.UID
	s.Delete(t, first)
	s.WaitFor(t, first, func(c require.TestingT) { require.NotEqual(c, uid, first.UID) })

	s.Edit(t, s.proxy, func() { s.proxy.Spec.Discovery.EnvVar = "FOLLOW_ID" })
	s.WaitReason(t, second, conditions.Ready, v1alpha1.ReasonNotFound)

	s.Edit(t, s.proxy, func() { s.proxy.Spec.Discovery.BaseDomain = "new.example.com" })
	s.WaitFor(t, second, func(c require.TestingT) { require.Equal(c, "follow-ln-x-second.new.example.com", second.Spec.Domain) })
	s.WaitReason(t, first, v1alpha1.Accepted, v1alpha1.ReasonDomainNotAllowed)
}

func TestHandWrittenRouteIsNeverOverwritten(t *testing.T) {
	t.Parallel()
	s := newSite(t, shared, "mine")
	namespace := s.tenant("x").Name
	route := s.route(namespace, "mine-abc12", namespace+"-other."+baseDomain)
	s.Create(t, route)
	uid := route.UID
	s.WaitReason(t, route, conditions.Ready, v1alpha1.ReasonNotFound)
	pod := installer(namespace, "installer", "abc12")
	s.Create(t, pod)

	require.Contains(t, s.WaitEvent(t, pod, v1alpha1.ReasonRouteNameTaken), "SNIRoute mine-abc12")
	s.Refresh(t, route)
	require.Equal(t, uid, route.UID)
	require.False(t, route.Discovered())
}

func TestProxiesShareANamespaceButNotTheirMaps(t *testing.T) {
	t.Parallel()
	one, two := newSite(t, shared, "pair1"), newSite(t, shared, strings.Repeat("p", 50))
	two.Edit(t, two.proxy, func() { two.proxy.Spec.Discovery.NamespacePrefix = one.proxy.Spec.Discovery.NamespacePrefix })
	namespace, _, route := one.install()
	two.publish(two.discovered(namespace.Name, "abc12"), "127.0.0.20")

	one.startReplica(harness.Loopback).waitMap(api, entry(route, "127.0.0.10"))
	two.startReplica(harness.Loopback).waitMap(api, entry(route, "127.0.0.20"))
}

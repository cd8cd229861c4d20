package classifier

import (
	"fmt"
	"time"

	"github.com/stretchr/testify/require"
	corev1 "k8s.io/api/core/v1"
	networkingv1 "k8s.io/api/networking/v1"
	rbacv1 "k8s.io/api/rbac/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/watch"
	"k8s.io/utils/ptr"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"flotilla.dev/classifier-operator/api/v1alpha1"
	"flotilla.dev/pkg/conditions"
	"flotilla.dev/test/harness"
)

const (
	benchNamespace  = "bench"
	objectsPerKind  = 200
	classifierCount = 20
	triggerLabel    = "triggered"
)

var benchKinds = []struct {
	group, kind string
	object      func(metav1.ObjectMeta) client.Object
}{
	{"", "ConfigMap", func(m metav1.ObjectMeta) client.Object { return &corev1.ConfigMap{ObjectMeta: m} }},
	{"", "ServiceAccount", func(m metav1.ObjectMeta) client.Object { return &corev1.ServiceAccount{ObjectMeta: m} }},
	{"", "LimitRange", func(m metav1.ObjectMeta) client.Object { return &corev1.LimitRange{ObjectMeta: m} }},
	{rbacv1.GroupName, "Role", func(m metav1.ObjectMeta) client.Object { return &rbacv1.Role{ObjectMeta: m} }},
	{networkingv1.GroupName, "NetworkPolicy", func(m metav1.ObjectMeta) client.Object { return &networkingv1.NetworkPolicy{ObjectMeta: m} }},
}

type bench struct {
	harness.T
	management, managed *harness.Cluster
	classifiers         []*v1alpha1.Classifier
	figures             []harness.Figure
}

// newBench gives both API servers the same objects and Classifiers. The managed
// one is also the management cluster of the agent that is measured.
func newBench(t harness.T) *bench {
	b := &bench{T: t, management: harness.StartCluster(t, AddToScheme), managed: harness.StartCluster(t, AddToScheme)}
	for _, cluster := range []*harness.Cluster{b.managed, b.management} {
		cluster.Install(t, operatorName)
		cluster.Create(t, &corev1.Namespace{ObjectMeta: metav1.ObjectMeta{Name: benchNamespace}}, &rbacv1.RoleBinding{
			ObjectMeta: metav1.ObjectMeta{Namespace: benchNamespace, Name: "readers"},
			RoleRef:    rbacv1.RoleRef{APIGroup: rbacv1.GroupName, Kind: "ClusterRole", Name: "cluster-admin"},
			Subjects:   []rbacv1.Subject{{Kind: rbacv1.GroupKind, Name: "system:serviceaccounts:" + harness.SystemNamespace}},
		})
		for _, kind := range benchKinds {
			cluster.CreateMany(t, objectsPerKind, func(i int) client.Object { return kind.object(benchMeta(i)) })
		}
		b.classifiers = []*v1alpha1.Classifier{applyClassifier(t, cluster, "trigger", triggerSpec("labelFilters: [{key: tier, operation: Equal, value: trigger}]"))}
		// Half of the rest match.
		for i := range classifierCount - 1 {
			kind := benchKinds[(i+1)%len(benchKinds)]
			b.classifiers = append(b.classifiers, applyClassifier(t, cluster, fmt.Sprint("rule-", i), fmt.Sprintf(
				"classifierLabels: [{key: rule-%d, value: matched}], removalDelay: 0s, deployedResourceConstraint: {resourceSelectors: "+
					"[{group: %q, version: v1, kind: %s, namespace: %s, labelFilters: [{key: tier, operation: Equal, value: tier-%[1]d}]}]}",
				i, kind.group, kind.kind, benchNamespace)))
		}
	}
	return b
}

func benchMeta(i int) metav1.ObjectMeta {
	name := fmt.Sprint("object-", i)
	return metav1.ObjectMeta{Namespace: benchNamespace, Name: name, Labels: map[string]string{
		"tier": fmt.Sprint("tier-", i%(classifierCount/2)), "app.kubernetes.io/name": name, "app.kubernetes.io/managed-by": "bench",
	}}
}

// triggerSpec sets triggerLabel where ConfigMaps pass a selector.
func triggerSpec(fields string) string {
	return fmt.Sprintf(`classifierLabels: [{key: %s, value: "yes"}], removalDelay: 0s, deployedResourceConstraint: `+
		`{resourceSelectors: [{group: "", version: v1, kind: ConfigMap, namespace: %s, %s}]}`, triggerLabel, benchNamespace, fields)
}

// registrations prepares to add an API server many times, in a new namespace, each time with another account.
func (b *bench) registrations(server *harness.Cluster, namespace string, count int) (secrets []client.Object) {
	b.management.Create(b, &corev1.Namespace{ObjectMeta: metav1.ObjectMeta{Name: namespace}})
	for i := range count {
		name := fmt.Sprint(namespace, "-", i)
		secrets = append(secrets, clusterSecret(namespace, name, server.AccountKubeconfig(b, name)))
	}
	return secrets
}

func (b *bench) register(server *harness.Cluster, namespace string, count int) []client.Object {
	secrets := b.registrations(server, namespace, count)
	b.management.Create(b, secrets...)
	return secrets
}

// awaitEvaluated returns the time from act until every Classifier is Ready for so many clusters.
func (b *bench) awaitEvaluated(clusters int32, act func()) time.Duration {
	began := time.Now()
	act()
	for _, classifier := range b.classifiers {
		for {
			b.management.Refresh(b, classifier)
			if conditions.IsTrue(classifier, conditions.Ready) && ptr.Deref(classifier.Status.Matching, 0)+ptr.Deref(classifier.Status.NotMatching, 0) == clusters {
				break
			}
			require.Less(b, time.Since(began), 5*time.Minute, "%s: %+v", classifier.Name, classifier.Status)
			time.Sleep(250 * time.Millisecond)
		}
	}
	return time.Since(began)
}

// untilLabelled returns the time from act until so many clusters have gained or lost triggerLabel.
func (b *bench) untilLabelled(namespace string, clusters int, present bool, act func()) time.Duration {
	return b.management.TimeUntilAll(b, &corev1.SecretList{}, namespace, clusters, act, func(_ watch.EventType, cluster client.Object) bool {
		_, labelled := cluster.GetLabels()[triggerLabel]
		return labelled == present
	})
}

// startAgent runs an agent until it has labelled its cluster.
func (b *bench) startAgent() (agent *harness.Process, stop func()) {
	manager := startAgentManager(b, b.managed)
	cluster := clusterSecret("default", "with-agent", b.managed.AdminKubeconfig(b))
	b.managed.Create(b, cluster)
	pod := awaitAgent(b, b.managed, waitReport(b, b.managed, cluster, exists))
	pod.start(b)
	waitReport(b, b.managed, cluster, func(c require.TestingT, report *v1alpha1.ClassifierReport) {
		require.Len(c, report.Status.ManagedLabels, classifierCount/2)
	})
	return pod.Process, func() {
		pod.Stop()
		manager.Stop()
	}
}

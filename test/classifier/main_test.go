package classifier

import (
	"cmp"
	"context"
	"flag"
	"fmt"
	"slices"
	"strings"
	"sync"
	"testing"

	"github.com/stretchr/testify/require"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/labels"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"flotilla.dev/classifier-operator/api/v1alpha1"
	"flotilla.dev/test/harness"
)

var (
	// management runs the operator. managed is a second API server, which most tests register.
	management, managed *harness.Cluster
	operator            *harness.Operator
	// turn keeps the tests that need the operator to themselves apart from the rest.
	turn sync.RWMutex
)

func TestMain(m *testing.M) {
	harness.Main(m, func(t harness.T) {
		// The tests mostly wait, so more can run at once than there are processors.
		require.NoError(t, flag.Set("test.parallel", "32"))
		management, managed = harness.StartCluster(t, AddToScheme), harness.StartCluster(t)
		management.Install(t, operatorName)
		operator = management.StartManager(t, operatorName, harness.WithMetrics(t)...)
	})
}

// fixture is one test's part of the two clusters. Every Classifier applies to
// every test's clusters, so each test uses names and label keys of its own.
type fixture struct {
	*testing.T
	management, managed *harness.Cluster
	// namespace exists in both clusters.
	namespace string
}

// shared runs a test beside others.
func shared(t *testing.T) *fixture {
	t.Parallel()
	return join(t, managed)
}

// join is shared for a test that is already parallel, and has its own managed cluster.
func join(t *testing.T, managed *harness.Cluster) *fixture {
	turn.RLock()
	t.Cleanup(turn.RUnlock)
	return newFixture(t, management, managed)
}

// exclusive runs a test while the operator has no other cluster or Classifier.
func exclusive(t *testing.T) *fixture {
	t.Parallel()
	turn.Lock()
	t.Cleanup(turn.Unlock)
	return newFixture(t, management, managed)
}

func newFixture(t *testing.T, management, managed *harness.Cluster) *fixture {
	f := &fixture{T: t, management: management, managed: managed, namespace: management.Namespace(t, "t")}
	managed.Ensure(t, &corev1.Namespace{ObjectMeta: metav1.ObjectMeta{Name: f.namespace}})
	return f
}

// Context outlasts the test, whose clean-up also calls the API server.
func (f *fixture) Context() context.Context { return context.WithoutCancel(f.T.Context()) }

// name makes a name or a label key unique to the test.
func (f *fixture) name(name string) string { return name + "." + f.namespace }

func (f *fixture) meta(name string) metav1.ObjectMeta {
	return metav1.ObjectMeta{Namespace: f.namespace, Name: name}
}

// discard deletes an object of the management cluster when the test ends.
func (f *fixture) discard(object client.Object) {
	f.Cleanup(func() {
		require.NoError(f, client.IgnoreNotFound(f.management.Client.Delete(f.Context(), object)))
		f.management.WaitGone(f, object)
	})
}

// register adds the managed cluster as a Secret, with its administrator's kubeconfig.
func (f *fixture) register(name string) *corev1.Secret {
	return f.registerWith(name, f.managed.AdminKubeconfig(f))
}

func (f *fixture) registerWith(name string, kubeconfig []byte) *corev1.Secret {
	secret := clusterSecret(f.namespace, name, kubeconfig)
	f.management.Create(f, secret)
	f.discard(secret)
	return secret
}

// classify applies a Classifier that sets the label of its own name to "yes" without a removal delay.
func (f *fixture) classify(name, constraints string) *v1alpha1.Classifier {
	return f.apply(name, f.sets(name, "yes")+"removalDelay: 0s, "+constraints)
}

func (f *fixture) apply(name, spec string) *v1alpha1.Classifier {
	f.Helper()
	classifier := applyClassifier(f, f.management, f.name(name), spec)
	f.discard(classifier)
	return classifier
}

// sets begins a spec with labels, given as keys and values.
func (f *fixture) sets(keysAndValues ...string) string {
	text := "classifierLabels: ["
	for pair := range slices.Chunk(keysAndValues, 2) {
		text += fmt.Sprintf("{key: %s, value: %q}, ", f.name(pair[0]), pair[1])
	}
	return text + "], "
}

// configMaps selects the test's ConfigMaps.
func (f *fixture) configMaps(fields string) string {
	return fmt.Sprintf(`{group: "", version: v1, kind: ConfigMap, namespace: %s, %s}`, f.namespace, fields)
}

// having is a constraint of the newer form.
func having(selectors ...string) string {
	return "deployedResourceConstraint: {resourceSelectors: [" + strings.Join(selectors, ", ") + "]}"
}

// configMap creates one in the managed cluster.
func (f *fixture) configMap(name string) *corev1.ConfigMap {
	object := &corev1.ConfigMap{ObjectMeta: f.meta(name)}
	f.managed.Create(f, object)
	return object
}

func (f *fixture) waitLabel(cluster client.Object, key, value string) {
	f.Helper()
	f.management.WaitLabel(f, cluster, f.name(key), value)
}

// label returns a label's value now, without waiting.
func (f *fixture) label(cluster client.Object, key string) string {
	f.Helper()
	cluster.SetLabels(nil)
	f.management.Refresh(f, cluster)
	return cluster.GetLabels()[f.name(key)]
}

func (f *fixture) setLabel(cluster client.Object, key, value string) {
	f.management.Edit(f, cluster, func() {
		cluster.SetLabels(labels.Merge(cluster.GetLabels(), labels.Set{f.name(key): value}))
	})
}

// waitResult waits for a result of the Classifier's current generation, given
// as "Match", "NoMatch" or the reason for Unknown, and returns its message.
func (f *fixture) waitResult(cluster client.Object, classifier *v1alpha1.Classifier, want string) (message string) {
	f.Helper()
	f.management.Refresh(f, classifier)
	waitReport(f, f.management, cluster, func(c require.TestingT, report *v1alpha1.ClassifierReport) {
		i := slices.IndexFunc(report.Status.Results, func(r v1alpha1.ClassifierResult) bool {
			return r.ClassifierUID == classifier.UID && r.ObservedGeneration == classifier.Generation
		})
		require.GreaterOrEqual(c, i, 0, "no result for %s", classifier.Name)
		result := report.Status.Results[i]
		require.Equal(c, want, cmp.Or(string(result.Reason), string(result.Result)), "%+v", result)
		require.Equal(c, result.Reason != "", result.Result == v1alpha1.Unknown)
		message = result.Message
	})
	return message
}

// history follows one label of a Secret from now on. The function that it
// returns gives each value that the label has had, with "" for none.
func (f *fixture) history(cluster *corev1.Secret, key string) func() []string {
	values := []string{f.label(cluster, key)}
	watcher, err := f.management.Client.Watch(f.T.Context(), &corev1.SecretList{}, client.InNamespace(f.namespace),
		client.MatchingFields{metav1.ObjectNameField: cluster.Name}, &client.ListOptions{Raw: &metav1.ListOptions{ResourceVersion: cluster.ResourceVersion}})
	require.NoError(f, err)
	return func() []string {
		defer watcher.Stop()
		f.setLabel(cluster, "end-of-"+key, "now")
		for event := range watcher.ResultChan() {
			require.IsType(f, cluster, event.Object)
			seen := event.Object.(*corev1.Secret).Labels
			if values = append(values, seen[f.name(key)]); seen[f.name("end-of-"+key)] != "" {
				return slices.Compact(values)
			}
		}
		require.FailNow(f, "the watch ended early")
		return nil
	}
}

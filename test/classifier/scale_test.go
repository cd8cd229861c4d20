package classifier

import (
	"fmt"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/require"
	"k8s.io/utils/ptr"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"flotilla.dev/classifier-operator/api/v1alpha1"
	"flotilla.dev/test/harness"
)

func TestScenario15_ThousandClusters(t *testing.T) {
	f := exclusive(t)
	const clusters = 1000
	sockets, kubeconfig, began := operator.Sockets(f), readerKubeconfig(f, managed, f.namespace), time.Now()
	// The largest status there can be: the longest names, and a problem on every cluster.
	classifier := f.classify("taken", version("GreaterThan", "1.0"))
	secrets := management.CreateMany(f, clusters, func(i int) client.Object {
		secret := clusterSecret(f.namespace, fmt.Sprintf("%04d%s", i, strings.Repeat("x", 249)), kubeconfig)
		secret.Labels[f.name("taken")] = "mine"
		return secret
	})
	// In stages, so that a busy machine fails the test only if progress stops.
	for done := 100; done <= clusters; done += 100 {
		management.WaitFor(f, classifier, func(c require.TestingT) {
			require.GreaterOrEqual(c, int(ptr.Deref(classifier.Status.Conflicting, 0)), done)
		})
	}
	require.Equal(f, new(int32(clusters)), classifier.Status.Matching)
	require.Len(f, classifier.Status.Problems, v1alpha1.MaxProblems)
	require.Less(f, statusBytes(f, classifier), 8<<10)
	require.Equal(f, clusters, countReports(f, management, f.namespace))
	require.Greater(f, operator.Sockets(f), clusters)
	summaries := management.Requests(f, began, func(r harness.Request) bool { return r.Resource == "classifiers/status" })
	require.LessOrEqual(f, len(summaries), int(time.Since(began).Seconds())+1, "status is written at most once a second")

	management.DeleteMany(f, secrets)
	management.WaitFor(f, classifier, func(c require.TestingT) { require.Equal(c, new(int32(0)), classifier.Status.Matching) })
	harness.Eventually(f, func(c require.TestingT) {
		require.Zero(c, countReports(c, management, f.namespace))
		// A burst can leave the operator a few more connections to its own cluster.
		require.LessOrEqual(c, operator.Sockets(c), sockets+3)
	})
}

package classifier

import (
	"path/filepath"
	"testing"
	"time"

	"github.com/stretchr/testify/require"
	corev1 "k8s.io/api/core/v1"
	rbacv1 "k8s.io/api/rbac/v1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/client-go/tools/clientcmd"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"flotilla.dev/classifier-operator/api/v1alpha1"
	"flotilla.dev/test/harness"
)

const renewAt = v1alpha1.Prefix + "renew-at"

// credential returns a client of the management cluster with the token that the agent has now.
func (p *agentPod) credential(f *fixture) client.Client {
	config, err := clientcmd.BuildConfigFromFlags("", filepath.Join(p.volume, "kubeconfig"))
	require.NoError(f, err)
	config.BearerTokenFile = ""
	c, err := client.New(config, client.Options{Scheme: f.management.Client.Scheme(), Mapper: f.management.Client.RESTMapper()})
	require.NoError(f, err)
	return c
}

// waitRemoved waits until an agent has left both clusters, and its token is refused.
func (p *agentPod) waitRemoved(f *fixture, credential client.Client) {
	f.Helper()
	name := p.deployment.Name
	global := metav1.ObjectMeta{Name: name}
	f.managed.WaitGone(f, p.deployment, p.secret, &corev1.ServiceAccount{ObjectMeta: p.secret.ObjectMeta},
		&rbacv1.ClusterRole{ObjectMeta: global}, &rbacv1.ClusterRoleBinding{ObjectMeta: global})
	f.management.WaitGone(f, &corev1.ServiceAccount{ObjectMeta: f.meta(name)}, &rbacv1.Role{ObjectMeta: f.meta(name)}, &rbacv1.RoleBinding{ObjectMeta: f.meta(name)})
	require.NotContains(f, f.management.Kubectl(f, "get", "clusterrolebindings", "-o", "name"), name)
	harness.Eventually(f, func(c require.TestingT) {
		require.True(c, apierrors.IsUnauthorized(credential.List(f.Context(), &v1alpha1.ClassifierList{})))
	})
}

// renew makes the token due, and waits for the next one.
func (p *agentPod) renew(f *fixture) {
	f.Helper()
	old := string(p.secret.Data["token"])
	f.managed.Edit(f, p.secret, func() { p.secret.Annotations[renewAt] = time.Now().Add(time.Second).Format(time.RFC3339) })
	f.managed.WaitFor(f, p.secret, func(c require.TestingT) { require.NotEqual(c, old, string(p.secret.Data["token"])) })
	p.mountSecret(f)
}

// The agent's pod is simulated: see agentPod.
func TestScenario13_Agent(t *testing.T) {
	t.Parallel()
	own := harness.StartCluster(t, AddToScheme)
	own.Install(t, operatorName)
	manager := startAgentManager(t, own)
	f := newFixture(t, own, managed)
	restart := func() {
		manager.Kill()
		manager.Start(f)
		manager.WaitHTTP(f, manager.ProbeURL+"/readyz")
	}
	cluster, second, object := f.register("c"), f.register("second"), f.configMap("a")
	classifier := f.apply("c", f.sets("c", "yes")+"removalDelay: 1s, "+having(f.configMaps("evaluate: "+lua("true"))))
	report, secondReport := waitReport(f, own, cluster, exists), waitReport(f, own, second, exists)
	f.waitResult(cluster, classifier, "AgentUnavailable")

	t.Log("The agent's results label its cluster.")
	pod, secondPod := awaitAgent(f, managed, report), awaitAgent(f, managed, secondReport)
	require.True(f, *pod.deployment.Spec.Template.Spec.SecurityContext.RunAsNonRoot)
	pod.start(f)
	f.waitLabel(cluster, "c", "yes")
	managed.Delete(f, object)
	f.waitLabel(cluster, "c", "")
	object = f.configMap("a")
	f.waitLabel(cluster, "c", "yes")
	role := &rbacv1.ClusterRole{ObjectMeta: metav1.ObjectMeta{Name: report.Name}}
	managed.Refresh(f, role)
	require.Equal(f, []rbacv1.PolicyRule{
		{APIGroups: []string{""}, Resources: []string{"configmaps"}, Verbs: []string{"list", "watch"}},
		{APIGroups: []string{"apiextensions.k8s.io"}, Resources: []string{"customresourcedefinitions"}, Verbs: []string{"list", "watch"}},
	}, role.Rules)

	t.Log("Its credential reaches nothing else.")
	credential, patch := pod.credential(f), mergePatch(`{"status": {"observedGeneration": 1}}`)
	require.NoError(f, credential.Status().Patch(f.Context(), report, patch))
	for _, err := range []error{
		credential.Status().Patch(f.Context(), secondReport, patch),
		credential.List(f.Context(), &v1alpha1.ClassifierReportList{}, client.InNamespace(f.namespace)),
		credential.Patch(f.Context(), report, patch),
		credential.Status().Patch(f.Context(), classifier, patch),
		credential.Get(f.Context(), client.ObjectKeyFromObject(cluster), &corev1.Secret{}),
		credential.List(f.Context(), &corev1.SecretList{}),
	} {
		require.True(f, apierrors.IsForbidden(err), "%v", err)
	}

	t.Log("An unavailable agent changes no label.")
	history := f.history(cluster, "c")
	pod.setAvailable(f, 0)
	f.waitResult(cluster, classifier, "AgentUnavailable")
	pod.setAvailable(f, 1)
	f.waitResult(cluster, classifier, "Match")

	t.Log("A restart of the operator rewrites nothing in either cluster.")
	own.WaitFor(f, classifier, func(c require.TestingT) { require.Equal(c, new(int32(1)), classifier.Status.Matching) })
	installed := func() string {
		return managed.Kubectl(f, "get", "-n", agentNamespace, "deployment,secret,clusterrole,clusterrolebinding", report.Name, "-o", "jsonpath={.items[*].metadata.resourceVersion}")
	}
	before := installed()
	own.RequireSettled(f, 3*time.Second, restart)
	require.Equal(f, before, installed())
	require.Equal(f, []string{"yes"}, history())

	t.Log("The token is renewed at half its life, and the running agent takes it up.")
	due, err := time.Parse(time.RFC3339, pod.secret.Annotations[renewAt])
	require.NoError(f, err)
	require.WithinDuration(f, time.Now().Add(12*time.Hour), due, 10*time.Minute)
	pod.renew(f)
	own.Delete(f, &corev1.ServiceAccount{ObjectMeta: f.meta(report.Name)}) // Ends every token so far.
	pod.renew(f)
	harness.Eventually(f, func(c require.TestingT) {
		require.True(c, apierrors.IsUnauthorized(credential.List(f.Context(), &v1alpha1.ClassifierList{})))
	})
	managed.Delete(f, object)
	f.waitLabel(cluster, "c", "")

	t.Log("The credential and the agent go with the cluster.")
	credential = pod.credential(f)
	require.NoError(f, credential.List(f.Context(), &v1alpha1.ClassifierList{}))
	own.Delete(f, cluster)
	own.WaitGone(f, report)
	pod.waitRemoved(f, credential)

	t.Log("They also go when the operator leaves the mode.")
	credential = secondPod.credential(f)
	require.NoError(f, credential.List(f.Context(), &v1alpha1.ClassifierList{}))
	manager.Command.Args = append(manager.Command.Args, "--report-mode", "0")
	restart()
	secondPod.waitRemoved(f, credential)
	f.waitResult(second, classifier, "NoMatch")
	waitReport(f, own, second, func(c require.TestingT, report *v1alpha1.ClassifierReport) { require.Empty(c, report.Finalizers) })
	own.RequireNothingForbidden(f, manager.Account)
}

package classifier

import (
	"fmt"
	"testing"
	"time"

	"github.com/stretchr/testify/require"
	corev1 "k8s.io/api/core/v1"
	clientcmdapi "k8s.io/client-go/tools/clientcmd/api"

	"flotilla.dev/classifier-operator/api/v1alpha1"
	"flotilla.dev/pkg/conditions"
	"flotilla.dev/test/harness"
)

func TestScenario05_StoppedAPIServerLeavesLabelsIntact(t *testing.T) {
	t.Parallel()
	own := harness.StartCluster(t)
	f := join(t, own)
	// A custom resource, which a starting API server may deny.
	own.InstallKind(f, "outage.example.com", "v1", "Widget")
	f.custom(own, "outage.example.com/v1", "Widget", "w", "")
	cluster := f.register("c")
	classifier, deleted := f.classify("c", having("{group: outage.example.com, version: v1, kind: Widget}")), f.classify("deleted", "")
	f.waitLabel(cluster, "c", "yes")
	f.waitLabel(cluster, "deleted", "yes")
	history := f.history(cluster, "c")

	own.StopAPIServer(f)
	f.waitResult(cluster, classifier, "Unreachable")
	waitReport(f, management, cluster, func(c require.TestingT, report *v1alpha1.ClassifierReport) {
		require.Contains(c, conditions.Get(report, v1alpha1.ConditionConnected).Message, "connection refused")
	})
	management.Delete(f, deleted)
	management.WaitGone(f, deleted)
	require.Empty(f, f.label(cluster, "deleted"), "deletion does not wait for an unreachable cluster")

	own.StartAPIServer(f)
	f.waitResult(cluster, classifier, "Match")
	require.Equal(f, []string{"yes"}, history())
}

func TestScenario05_ForbiddenListLeavesLabelsIntact(t *testing.T) {
	f := shared(t)
	f.configMap("a")
	cluster, classifier := f.register("c"), f.classify("c", having(f.configMaps("")))
	f.waitLabel(cluster, "c", "yes")
	history := f.history(cluster, "c")

	management.Edit(f, cluster, func() { cluster.Data["value"] = managed.AccountKubeconfig(f, f.namespace) })
	require.Contains(f, f.waitResult(cluster, classifier, "Forbidden"), "cannot list ConfigMap")
	managed.Bind(f, "cluster-admin", f.namespace)
	f.waitResult(cluster, classifier, "Match")
	require.Equal(f, []string{"yes"}, history())
}

func TestScenario05_FailingScriptLeavesLabelsIntact(t *testing.T) {
	f := shared(t)
	object, cluster := f.configMap("a"), f.register("c")
	setData := func(data map[string]string) { managed.Edit(f, object, func() { object.Data = data }) }
	setData(map[string]string{"mode": "on"})
	classifier := f.classify("c", having(f.configMaps(`evaluateCEL: [{name: enabled, rule: "resource.data.mode == 'on'"}]`)))
	f.waitLabel(cluster, "c", "yes")
	history := f.history(cluster, "c")

	setData(nil)
	require.Contains(f, f.waitResult(cluster, classifier, "ScriptError"), "CEL rule enabled: no such key: data")
	setData(map[string]string{"mode": "on"})
	f.waitResult(cluster, classifier, "Match")
	require.Equal(f, []string{"yes"}, history())
}

func TestHangingClustersDelayNoOther(t *testing.T) {
	f := shared(t)
	hanging := hangingKubeconfig(f, managed.AdminKubeconfig(f))
	// More than the operator has workers.
	var stuck *corev1.Secret
	for i := range 10 {
		stuck = f.registerWith(fmt.Sprint("stuck", i), hanging)
	}
	classifier := f.classify("c", "")
	f.waitLabel(f.register("c"), "c", "yes")
	require.Contains(f, f.waitResult(stuck, classifier, "Unreachable"), "timeout")
}

func TestScenario10_RestartWritesNothing(t *testing.T) {
	f := exclusive(t)
	f.configMap("a")
	good, mine := f.register("good"), f.register("mine")
	f.setLabel(mine, "present", "users")
	dead := f.registerWith("dead", editKubeconfig(f, managed.AdminKubeconfig(f), func(cluster *clientcmdapi.Cluster, _ *clientcmdapi.AuthInfo) {
		cluster.Server = "https://" + harness.Address(f)
	}))
	present := f.classify("present", having(f.configMaps("evaluate: "+lua("true"))))
	f.waitLabel(good, "present", "yes")
	classifiers := []*v1alpha1.Classifier{
		present,
		f.apply("rival", f.sets("present", "rival")),
		f.classify("absent", having(f.configMaps("name: none"), "{group: absent.example.com, version: v1, kind: Thing}")),
		f.classify("failing", having(f.configMaps("evaluate: "+lua("obj.no.such")))),
	}
	for i, want := range []string{"Match", "Match", "NoMatch", "ScriptError"} {
		f.waitResult(good, classifiers[i], want)
		f.waitResult(mine, classifiers[i], want)
		f.waitResult(dead, classifiers[i], "Unreachable")
		management.WaitReason(f, classifiers[i], conditions.Ready, "ResultsUnknown")
	}
	time.Sleep(time.Second) // The last summary may be waiting for its turn.

	management.RequireSettled(f, 5*time.Second, func() {
		operator.Kill()
		operator.Start(f)
		operator.WaitHTTP(f, operator.ProbeURL+"/readyz")
	})
	f.waitLabel(f.register("new"), "present", "yes")
}

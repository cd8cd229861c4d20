package classifier

import (
	"encoding/json"
	"fmt"
	"maps"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	corev1 "k8s.io/api/core/v1"

	"flotilla.dev/test/harness"
)

func explain(t harness.T, file string, args ...string) harness.Result {
	t.Helper()
	return harness.Command{Path: harness.Binary(t, operatorName), Args: append([]string{"explain", "-f", "-"}, args...), Stdin: file}.Run(t)
}

func TestScenario14_ExplainPredictsTheLabels(t *testing.T) {
	f := exclusive(t) // Explain covers the whole fleet.
	account := "explain-" + f.namespace
	management.Bind(f, "cluster-admin", account)
	managed.Bind(f, "cluster-admin", account)
	kubeconfig := harness.WriteFile(f, "kubeconfig", management.AccountKubeconfig(f, account))
	f.configMap("a")
	plain, users := f.registerWith("plain", managed.AccountKubeconfig(f, account)), f.register("users")
	f.setLabel(users, "added", "mine")
	f.apply("edited", f.sets("changed", "old", "dropped", "old", "handed", "old"))
	f.apply("failing", f.sets("held", "old"))
	f.apply("unmatched", f.sets("removed", "old"))
	for _, cluster := range []*corev1.Secret{plain, users} {
		for _, key := range []string{"changed", "held", "removed"} {
			f.waitLabel(cluster, key, "old")
		}
	}
	f.waitResult(plain, f.apply("heir", f.sets("handed", "heir")), "Match")
	f.discard(classifierNamed(f.name("new")))
	file := strings.Join([]string{
		classifierYAML(f.name("edited"), f.sets("changed", "new")),
		classifierYAML(f.name("failing"), f.sets("held", "new")+having(f.configMaps("evaluate: "+lua("obj.no.such")))),
		classifierYAML(f.name("unmatched"), f.sets("removed", "old")+"removalDelay: 1s, "+having(f.configMaps("minCount: 2"))),
		classifierYAML(f.name("new"), f.sets("added", "new")+having(f.configMaps(""))),
	}, "---\n")

	began := time.Now()
	result := explain(f, file, "--kubeconfig", kubeconfig, "-o", "json")
	require.Equal(f, 2, result.ExitCode, result.Stderr)
	text := explain(f, file, "--kubeconfig", kubeconfig, "--cluster", "secret/"+f.namespace+"/plain").Stdout
	require.Regexp(f, `resourceSelectors\[0\] +wants at least 2 ConfigMap +found 1 +NoMatch`, text)
	require.NotContains(f, text, "/users")
	for _, cluster := range []*harness.Cluster{management, managed} {
		requests := cluster.Requests(f, began, func(r harness.Request) bool { return r.Account == account })
		require.NotEmpty(f, requests)
		require.False(f, slices.ContainsFunc(requests, harness.Request.IsWrite), "%v", requests)
	}

	var explanation struct {
		Clusters []struct {
			Cluster string
			Labels  []struct{ Action, Key, Value string }
		}
	}
	require.NoError(f, json.Unmarshal([]byte(result.Stdout), &explanation))
	require.Len(f, explanation.Clusters, 2)
	predicted, actions := map[*corev1.Secret]map[string]string{}, map[string]bool{}
	for i, cluster := range []*corev1.Secret{plain, users} {
		require.Equal(f, "Secret/"+f.namespace+"/"+cluster.Name, explanation.Clusters[i].Cluster)
		predicted[cluster] = maps.Clone(cluster.Labels)
		for _, step := range explanation.Clusters[i].Labels {
			switch actions[step.Action] = true; step.Action {
			case "Add", "Change":
				predicted[cluster][step.Key] = step.Value
			case "Remove":
				delete(predicted[cluster], step.Key)
			}
		}
	}
	require.ElementsMatch(f, []string{"Add", "Change", "Remove", "Hold", "Refuse"}, slices.Collect(maps.Keys(actions)))

	management.Apply(f, "", file)
	for cluster, labels := range predicted {
		f.waitResult(cluster, classifierNamed(f.name("failing")), "ScriptError")
		f.waitResult(cluster, classifierNamed(f.name("new")), "Match")
		f.waitLabel(cluster, "removed", "")
		require.Equal(f, labels, cluster.Labels)
	}
}

func TestExplainNeedsNoManagementCluster(t *testing.T) {
	t.Parallel()
	file := harness.Example(t, operatorName, "modern-kubernetes.yaml")
	result := explain(t, file, "--target-kubeconfig", managed.Kubeconfig)
	require.Zero(t, result.ExitCode, result.Stderr)
	require.Regexp(t, `Add +kubernetes=modern`, result.Stdout)

	for field, filter := range map[string]string{"script": "script: 'function ('", "evaluateCEL[0].rule": "evaluateCEL: [{name: sum, rule: '1 + 1'}]"} {
		result = explain(t, classifierYAML("c", "classifierLabels: [{key: k}], "+having(`{group: "", version: v1, kind: Node, `+filter+"}")), "--target-kubeconfig", managed.Kubeconfig)
		require.Equal(t, 1, result.ExitCode)
		require.Contains(t, result.Stderr, "standard input: spec.deployedResourceConstraint.resourceSelectors[0]."+field)
	}

	result = explain(t, file, "--kubeconfig", managed.Kubeconfig, "--cluster", "Capi/no/such")
	require.Equal(t, 1, result.ExitCode)
	require.Equal(t, "classifier-operator: the cluster Capi/no/such is not registered\n", result.Stderr)
}

func TestExplainAndAdmissionRefuseTheSame(t *testing.T) {
	t.Parallel()
	const label = "classifierLabels: [{key: k}], "
	repeat := func(item string, n int) string { return "[" + strings.Repeat(item+", ", n) + "]" }
	node := func(fields string) string { return label + having(`{group: "", version: v1, kind: Node, `+fields+"}") }
	for _, c := range []struct{ field, spec string }{
		{"classifierLabels", "classifierLabels: []"},
		{"key", "classifierLabels: [{key: k}, {key: k}]"},
		{"key", "classifierLabels: [{key: 'a b'}]"},
		{"key", "classifierLabels: [{key: " + strings.Repeat("a", 254) + "/k}]"},
		{"reserved", "classifierLabels: [{key: classifier.flotilla.dev/cluster}]"},
		{"value", "classifierLabels: [{key: k, value: 'a/b'}]"},
		{"removalDelay", label + "removalDelay: -1s"},
		{"removalDelay", label + "removalDelay: 1d"},
		{"comparison", label + version("equal", "1.30")},
		{"kubernetesVersionConstraints", label + "kubernetesVersionConstraints: " + repeat("{comparison: Equal, version: v1.30}", 33)},
		{"deployedResourceConstraints", label + "deployedResourceConstraints: " + repeat("{group: a, version: v1, kind: A}", 33)},
		{"group", label + having("{version: v1, kind: Deployment}")},
		{"group", label + having("{group: core, version: v1, kind: Node}")},
		{"group", label + having("{group: apps/v1, version: v1, kind: Deployment}")},
		{"kind", label + having("{group: apps, version: v1, kind: '*'}")},
		{"namespace", node("namespace: Default")},
		{"minCount", node("minCount: -1")},
		{"minCount", node("minCount: 2, maxCount: 1")},
		{"not both", node("evaluate: x=1, script: x=1")},
		{"evaluate", node(fmt.Sprintf("evaluate: '--%s'", strings.Repeat("x", 65535)))},
		{"evaluateCEL", node("evaluateCEL: " + repeat("{name: a, rule: 'true'}", 17))},
		{"values", node("selector: {matchExpressions: [{key: k, operator: In, values: " + repeat("v", 257) + "}]}")},
		{"matchLabels", node("selector: {matchLabels: {'a b': c}}")},
		{"operation", node("labelFilters: [{key: k, operation: In}]")},
		{"operation", node("fieldFilters: [{field: spec.unschedulable, operation: Has}]")},
		{"field", node("fieldFilters: [{field: 'a=b', operation: Equal}]")},
	} {
		file := classifierYAML("refused", c.spec)
		require.ErrorContains(t, management.TryApply(t, "", file), c.field)
		result := explain(t, file, "--target-kubeconfig", managed.Kubeconfig)
		assert.Equal(t, 1, result.ExitCode, c.field)
		assert.Contains(t, result.Stderr, c.field)
	}
}

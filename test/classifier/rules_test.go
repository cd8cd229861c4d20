package classifier

import (
	"fmt"
	"net/http"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/require"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"flotilla.dev/classifier-operator/api/v1alpha1"
	"flotilla.dev/pkg/conditions"
	"flotilla.dev/test/harness"
)

func version(comparison, version string) string {
	return fmt.Sprintf("kubernetesVersionConstraints: [{comparison: %s, version: %q}]", comparison, version)
}

func TestScenario02_VendorVersions(t *testing.T) {
	f := shared(t)
	cluster := f.registerThrough(func(w http.ResponseWriter, r *http.Request) bool {
		return r.URL.Path == "/version" && answer(w, http.StatusOK, `{"major": "1", "minor": "30+", "gitVersion": "v1.30.4-eks-a737599"}`)
	})
	f.classify("minor", version("Equal", "1.30"))
	f.classify("patch", version("GreaterThanOrEqualTo", "1.30.4"))
	newer := f.classify("newer", version("GreaterThan", "1.30"))

	f.waitLabel(cluster, "minor", "yes")
	f.waitLabel(cluster, "patch", "yes")
	require.Contains(f, f.waitResult(cluster, newer, "NoMatch"), "v1.30.4-eks-a737599 is not GreaterThan 1.30")
	require.Empty(f, f.label(cluster, "newer"))
	require.ErrorContains(f, management.TryApply(f, "", classifierYAML(f.name("latest"), f.sets("k", "v")+version("Equal", "latest"))), "must be a version like")
}

func lua(condition string) string {
	return fmt.Sprintf("%q", "function evaluate() return {matching = "+condition+"} end")
}

func TestScenario03_BothFormsHonourEveryFilter(t *testing.T) {
	f := exclusive(t) // Its many Classifiers would slow every other test's clusters.
	cluster := f.register("c")
	for name, c := range map[string]struct{ tier, size string }{"a": {"web", "1"}, "b": {"web", "2"}, "c": {"db", "3"}, "d": {"", "4"}} {
		object := &corev1.ConfigMap{ObjectMeta: f.meta(name), Data: map[string]string{"size": c.size}}
		if c.tier != "" {
			object.Labels = map[string]string{"tier": c.tier}
		}
		managed.Create(f, object)
	}

	// A Classifier matches only if each of its selectors counts exactly right.
	var selectors []string
	for filter, count := range map[string]int{
		"":        4,
		"name: a": 1,
		"labelFilters: [{key: tier, operation: Equal, value: web}]":                                                   2,
		"labelFilters: [{key: tier, operation: Different, value: db}]":                                                3,
		"labelFilters: [{key: tier, operation: Has}]":                                                                 3,
		"labelFilters: [{key: tier, operation: DoesNotHave}]":                                                         1,
		"selector: {matchExpressions: [{key: tier, operator: In, values: [db, cache]}]}":                              1,
		"selector: {matchLabels: {tier: web}}, labelFilters: [{key: tier, operation: Equal, value: db}]":              0,
		"fieldFilters: [{field: metadata.name, operation: Equal, value: b}]":                                          1,
		"fieldFilters: [{field: metadata.name, operation: Different, value: b}]":                                      3,
		"evaluate: " + lua("tonumber(obj.data.size) > 1 and obj.metadata.managedFields == nil"):                       3,
		"script: " + lua("obj.kind == 'ConfigMap' and obj.data.size == '1'"):                                          1,
		`evaluateCEL: [{name: a, rule: "resource.data.size == '1'"}, {name: b, rule: "int(resource.data.size) > 3"}]`: 2,
		`evaluateCEL: [{name: a, rule: "resource.data.size == '1'"}], evaluate: ` + lua("obj.data.size == '2'"):       2,
		"labelFilters: [{key: tier, operation: Has}], evaluate: " + lua("obj.data.size ~= '1'"):                       2,
	} {
		selectors = append(selectors, f.configMaps(fmt.Sprintf("minCount: %d, maxCount: %[1]d, %s", count, filter)))
	}
	older := func(selectors ...string) string {
		return "deployedResourceConstraints: [" + strings.Join(selectors, ", ") + "]"
	}
	aggregate := func(condition string) string {
		return fmt.Sprintf("deployedResourceConstraint: {resourceSelectors: [%s, %s, %s], aggregatedClassification: %s}",
			f.configMaps("name: d"), f.configMaps("name: none"), f.configMaps("labelFilters: [{key: tier, operation: Has}]"), lua(condition))
	}
	const absent = "{group: absent.example.com, version: v1, kind: Thing, maxCount: 0}"
	cases := []struct{ constraints, want string }{
		{having(selectors...), "Match"},
		{older(selectors...), "Match"},
		{having(f.configMaps("minCount: 5")), "NoMatch"},
		{older(f.configMaps("maxCount: 3")), "NoMatch"},
		{having(f.configMaps("name: none")), "NoMatch"},
		{older(f.configMaps("name: none")), "Match"},
		{having(absent), "Match"},
		{older(absent), "NoMatch"},
		{aggregate("#resources == 4 and resources[1].data.size .. resources[2].data.size .. resources[4].data.size == '413'"), "Match"},
		{aggregate("#resources > 4"), "NoMatch"},
		{having(strings.Replace(f.configMaps(""), "ConfigMap", "configmaps", 1)), "Match"},
		{having("{group: apps, version: v1beta1, kind: Deployment}"), "VersionNotServed"},
		{having(f.configMaps("fieldFilters: [{field: data.size, operation: Equal, value: x}]")), "InvalidRule"},
		{having(`{group: "", version: v1, kind: Node, namespace: default}`), "InvalidRule"},
		{having(f.configMaps("evaluate: 'function ('")), "InvalidRule"},
	}
	var classifiers []*v1alpha1.Classifier
	for i, c := range cases {
		classifiers = append(classifiers, f.classify(fmt.Sprint("case", i), c.constraints))
	}
	for i, c := range cases {
		f.waitResult(cluster, classifiers[i], c.want)
		require.Equal(f, c.want == "Match", f.label(cluster, fmt.Sprint("case", i)) == "yes", c.constraints)
	}
}

func TestInvalidClassifierIsStalledAndKeepsItsLabels(t *testing.T) {
	f := shared(t)
	cluster := f.register("c")
	f.classify("c", "")
	f.waitLabel(cluster, "c", "yes")
	classifier := f.classify("c", having(f.configMaps("evaluateCEL: [{name: a, rule: 'resource.'}]")))
	require.Contains(f, management.WaitReason(f, classifier, v1alpha1.ConditionValid, "InvalidRule").Message, "resourceSelectors[0].evaluateCEL[0].rule")
	require.True(f, conditions.IsTrue(classifier, conditions.Stalled))
	f.waitResult(cluster, classifier, "InvalidRule")
	require.Equal(f, "yes", f.label(cluster, "c"))
}

func TestScenario04_RemovalIsDelayed(t *testing.T) {
	f := shared(t)
	const delay = 10 * time.Second
	cluster, object := f.register("c"), f.configMap("only")
	classifier := f.apply("c", f.sets("c", "yes")+fmt.Sprintf("removalDelay: %s, ", delay)+having(f.configMaps("")))
	f.waitLabel(cluster, "c", "yes")
	history := f.history(cluster, "c")

	managed.Delete(f, object)
	f.waitResult(cluster, classifier, "NoMatch")
	object = f.configMap("only")
	f.waitResult(cluster, classifier, "Match")
	time.Sleep(delay / 2) // A delay that had not begun again would now end early.
	require.Equal(f, []string{"yes"}, history())

	deleted := time.Now()
	managed.Delete(f, object)
	f.waitLabel(cluster, "c", "")
	require.GreaterOrEqual(f, time.Since(deleted), delay)
}

func TestScenario06_AbsentKindIsNoticedWhenItArrives(t *testing.T) {
	f := shared(t)
	group := f.name("widgets") + ".example.com"
	cluster, classifier := f.register("c"), f.classify("c", having("{group: "+group+", version: v1, kind: Widget}"))
	require.Contains(f, f.waitResult(cluster, classifier, "NoMatch"), "no kind Widget")

	began := time.Now()
	crd := managed.InstallKind(f, group, "v1", "Widget")
	f.custom(managed, group+"/v1", "Widget", "w", "")
	f.waitLabel(cluster, "c", "yes")
	require.Less(f, time.Since(began), 50*time.Second, "only the poll, once a minute, noticed")

	managed.Delete(f, crd)
	f.waitLabel(cluster, "c", "")
}

func TestScenario07_BadScriptsHarmNoOtherClassifier(t *testing.T) {
	f := exclusive(t) // They would run against every test's clusters.
	cluster := f.register("c")
	f.configMap("a")
	bad := func(name, body string) *v1alpha1.Classifier {
		return f.classify(name, having(f.configMaps(fmt.Sprintf("evaluate: %q", "function evaluate() "+body+" return {matching = true} end"))))
	}
	endless := bad("endless", "while true do end")
	hungry := bad("hungry", "local s = string.rep('x', 300 * 1024 * 1024)")
	files := bad("files", fmt.Sprintf("io.open(%q)", harness.WriteFile(f, "file", nil)))
	slowToCompile := f.classify("compiler", having(f.configMaps("evaluateCEL: [{name: a, rule: '[1]"+strings.Repeat(".map(a, {a: a})", 40)+".size() > 0'}]")))
	require.Contains(f, f.waitResult(cluster, slowToCompile, "InvalidRule"), "exceeded its limit")
	require.Contains(f, f.waitResult(cluster, endless, "ScriptError"), "exceeded its limit")
	require.Contains(f, f.waitResult(cluster, hungry, "ScriptError"), "exceeded its limit")
	require.Contains(f, f.waitResult(cluster, files, "ScriptError"), "open")

	good := f.classify("good", having(f.configMaps("evaluate: "+lua("obj.metadata.name == 'b'"))))
	f.waitResult(cluster, good, "NoMatch")
	f.configMap("b")
	f.waitLabel(cluster, "good", "yes")
	management.WaitReady(f, good)
	management.WaitReason(f, endless, conditions.Ready, "ResultsUnknown")
	require.Equal(f, v1alpha1.ReasonScriptError, endless.Status.Problems[0].Reason)
}

func TestExamplesWorkWithTheReaderRole(t *testing.T) {
	f := exclusive(t) // The examples' names are fixed.
	cluster := f.registerWith("c", readerKubeconfig(f, managed, f.namespace))
	for _, zone := range []string{"a", "b"} {
		node := &corev1.Node{ObjectMeta: metav1.ObjectMeta{Name: f.name(zone), Labels: map[string]string{corev1.LabelTopologyZone: zone, "nvidia.com/gpu.present": "true"}}}
		managed.Create(f, node)
		f.Cleanup(func() { managed.Delete(f, node) })
	}
	managed.Kubectl(f, "create", "deployment", "coredns", "-n", "kube-system", "--image", "example.invalid/coredns", "--replicas", "2")
	f.Cleanup(func() { managed.Kubectl(f, "delete", "deployment", "coredns", "-n", "kube-system") })

	management.Apply(f, "", harness.Example(f, operatorName, "recipes.yaml"))
	for _, name := range []string{"gpu", "no-issuer", "redundant-dns", "multi-zone"} {
		f.discard(classifierNamed(name))
	}
	for key, value := range map[string]string{"gpu": "present", "issuer": "missing", "dns": "redundant", "zones": "several"} {
		management.WaitLabel(f, cluster, key, value)
	}
	managed.RequireNothingForbidden(f, f.namespace)
}

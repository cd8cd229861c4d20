package classifier

import (
	"fmt"
	"slices"
	"testing"

	"github.com/stretchr/testify/require"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"flotilla.dev/classifier-operator/api/v1alpha1"
	"flotilla.dev/pkg/conditions"
	"flotilla.dev/test/harness"
)

// waitRefusal waits until a report says that a Classifier cannot set a key, for a cause.
func (f *fixture) waitRefusal(cluster client.Object, classifier *v1alpha1.Classifier, key, cause string) {
	f.Helper()
	waitReport(f, f.management, cluster, func(c require.TestingT, report *v1alpha1.ClassifierReport) {
		refused := report.Status.UnmanagedLabels
		i := slices.IndexFunc(refused, func(l v1alpha1.UnmanagedLabel) bool {
			return l.Key == f.name(key) && l.ClassifierName == classifier.Name
		})
		require.GreaterOrEqual(c, i, 0, "%+v", refused)
		require.Contains(c, refused[i].FailureMessage, cause)
	})
}

func TestScenario08_HandOverHasNoGap(t *testing.T) {
	f := exclusive(t) // It checks counts over the whole fleet.
	cluster, owner := f.register("c"), f.apply("owner", f.sets("env", "first"))
	f.waitLabel(cluster, "env", "first")
	loser := f.apply("loser", f.sets("env", "second", "other", "set"))
	f.waitRefusal(cluster, loser, "env", "owned by Classifier "+owner.Name)
	require.Equal(f, "set", f.label(cluster, "other"))
	management.WaitReason(f, loser, conditions.Ready, "Conflict")
	require.Equal(f, new(int32(1)), loser.Status.Conflicting)
	require.Contains(f, loser.Status.Problems[0].Message, owner.Name)

	metrics := management.Scraper(f, operator)(f)
	require.Contains(f, metrics, fmt.Sprintf(`flotilla_classifier_conflicts{classifier=%q} 1`, loser.Name))
	require.Contains(f, metrics, fmt.Sprintf(`flotilla_classifier_results{classifier=%q,result="Match"} 1`, loser.Name))
	require.Regexp(f, `flotilla_classifier_label_changes_total{action="add"} [1-9]`, metrics)
	require.Regexp(f, `flotilla_classifier_open_watches [1-9]`, metrics) // At least those for the cluster types.

	history := f.history(cluster, "env")
	management.Delete(f, owner)
	management.WaitGone(f, owner)
	management.WaitReady(f, loser)
	require.Equal(f, []string{"first", "second"}, history())
	require.Contains(f, management.WaitEvent(f, cluster, "LabelChanged"), owner.Name+" is being deleted")
}

func TestOlderClassifierWinsAKeyThoughItIsSlower(t *testing.T) {
	f := shared(t)
	cluster := f.register("c")
	slow := `evaluate: "function evaluate() for i = 1, 100000 do end return {matching = true} end"`
	older := f.apply("a-older", f.sets("env", "older")+having(f.configMaps(slow)))
	younger := f.apply("b-younger", f.sets("env", "younger")+having(f.configMaps("")))
	f.waitResult(cluster, older, "NoMatch")
	f.waitResult(cluster, younger, "NoMatch")
	f.configMap("a")
	f.waitRefusal(cluster, younger, "env", "owned by Classifier "+older.Name)
}

func TestScenario09_UsersLabelsAreTheirOwn(t *testing.T) {
	f := shared(t)
	cluster, object := f.register("c"), f.configMap("a")
	f.setLabel(cluster, "env", "mine")
	f.setLabel(cluster, "same", "yes")
	env, same := f.history(cluster, "env"), f.history(cluster, "same")

	spec := f.sets("env", "theirs", "same", "yes", "free", "yes") + "removalDelay: 0s, " + having(f.configMaps(""))
	classifier := f.apply("c", spec)
	f.waitRefusal(cluster, classifier, "env", "somebody else")
	f.waitRefusal(cluster, classifier, "same", "somebody else")
	f.setLabel(cluster, "free", "edited")
	f.waitLabel(cluster, "free", "yes")
	managed.Delete(f, object)
	f.waitLabel(cluster, "free", "")
	f.configMap("a")
	f.waitLabel(cluster, "free", "yes")
	management.Delete(f, classifier)
	management.WaitGone(f, classifier)
	require.Empty(f, f.label(cluster, "free"))
	require.Equal(f, []string{"mine"}, env())
	require.Equal(f, []string{"yes"}, same())

	f.apply("c", "adoptExistingLabels: true, "+spec)
	f.waitLabel(cluster, "env", "theirs")
	f.apply("c", f.sets("same", "yes"))
	f.waitLabel(cluster, "env", "")
	require.Equal(f, "yes", f.label(cluster, "same"))
}

func TestRestoredLabelWaitsForItsClassifier(t *testing.T) {
	f := shared(t)
	cluster := clusterSecret(f.namespace, "c", managed.AdminKubeconfig(f))
	cluster.Labels[f.name("env")] = "restored"
	cluster.Annotations = map[string]string{v1alpha1.OwnersAnnotation: `{"` + f.name("env") + `": "not-restored-yet"}`, "note": "mine"}
	management.Create(f, cluster)
	f.discard(cluster)
	f.waitResult(cluster, f.apply("other", f.sets("env", "other")+"removalDelay: 0s, "+having(f.configMaps(""))), "NoMatch")
	require.Equal(f, "restored", f.label(cluster, "env"))

	f.configMap("a")
	f.waitLabel(cluster, "env", "other")
	require.Equal(f, "mine", cluster.Annotations["note"])
}

func TestDeniedLabelIsReportedAndRetried(t *testing.T) {
	f := shared(t)
	cluster := f.register("c")
	management.Apply(f, "", fmt.Sprintf(`
apiVersion: admissionregistration.k8s.io/v1
kind: ValidatingAdmissionPolicy
metadata: {name: %[1]s}
spec:
  matchConstraints:
    resourceRules: [{apiGroups: [""], apiVersions: [v1], operations: [UPDATE], resources: [secrets]}]
  validations: [{expression: "object.metadata.namespace != '%[1]s' || !('%[2]s' in object.metadata.labels)"}]
---
apiVersion: admissionregistration.k8s.io/v1
kind: ValidatingAdmissionPolicyBinding
metadata: {name: %[1]s}
spec: {policyName: %[1]s, validationActions: [Deny]}
`, f.namespace, f.name("c")))
	harness.Eventually(f, func(c require.TestingT) {
		require.Error(c, management.Client.Patch(f.Context(), cluster.DeepCopy(), mergePatch(`{"metadata": {"labels": {"`+f.name("c")+`": "yes"}}}`), client.DryRunAll))
	})
	f.waitRefusal(cluster, f.classify("c", ""), "c", "cannot be written")
	management.Kubectl(f, "delete", "validatingadmissionpolicybinding,validatingadmissionpolicy", f.namespace)
	f.waitLabel(cluster, "c", "yes")
}

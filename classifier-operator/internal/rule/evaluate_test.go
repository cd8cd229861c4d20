package rule

import (
	"context"
	"encoding/json"
	"fmt"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"
	"pgregory.net/rapid"
	"sigs.k8s.io/yaml"

	"flotilla.dev/classifier-operator/api/v1alpha1"
	"flotilla.dev/classifier-operator/internal/observe"
	"flotilla.dev/classifier-operator/internal/script"
)

// fake is a cluster whose objects are the answers that scripts give on them.
type fake struct {
	objects  []*observe.Object
	notReady error
	calls    int
}

func (f *fake) add(answers ...script.Answer) *fake {
	for _, answer := range answers {
		object := &observe.Object{Revision: fmt.Sprint(len(f.objects))}
		object.Name = object.Revision
		object.JSON, _ = json.Marshal(answer)
		f.objects = append(f.objects, object)
	}
	return f
}

func (f *fake) Version(context.Context) (string, error) { return "v1.30.4", nil }
func (f *fake) Ready(context.Context) error             { return f.notReady }

func (f *fake) List(_ context.Context, query observe.Query, _ observe.Detail) (observe.Listing, error) {
	switch query.Kind.Kind {
	case "Absent":
		return observe.Listing{Absent: true}, nil
	case "Forbidden":
		return observe.Listing{}, observe.Problemf(v1alpha1.ReasonForbidden, "no")
	}
	return observe.Listing{Objects: f.objects}, nil
}

func (f *fake) Run(_ context.Context, _ script.Lane, _ script.Program, inputs [][]byte) (answers []script.Answer, _ error) {
	for _, input := range inputs {
		f.calls++
		var answer script.Answer
		_ = json.Unmarshal(input, &answer) // The aggregation's input is a list, which gives false.
		if answers = append(answers, answer); answer.OverLimit {
			break
		}
	}
	return answers, nil
}

func (f *fake) evaluator(t *testing.T, spec string) *Evaluator {
	t.Helper()
	var classifier v1alpha1.Classifier
	spec = strings.ReplaceAll(spec, "kind:", "version: v1, kind:")
	require.NoError(t, yaml.UnmarshalStrict([]byte("{classifierLabels: [{key: k}], "+spec+"}"), &classifier.Spec))
	rule := Compile(&classifier)
	require.NoError(t, rule.Check(new(fake)).Err)
	return NewEvaluator(rule, f)
}

func newer(selectors string) string {
	return "deployedResourceConstraint: {resourceSelectors: [" + selectors + "]}"
}

var (
	yes     = script.Answer{Matching: true}
	broken  = script.Answer{Failed: true, Message: "hunter2"}
	stopped = script.Answer{Failed: true, OverLimit: true, Message: "too long"}
)

func TestThreeValuedResults(t *testing.T) {
	cluster := new(fake).add(yes, broken, script.Answer{})
	for spec, want := range map[string]v1alpha1.Result{
		"":                                   v1alpha1.Match,
		newer("{kind: Absent}"):              v1alpha1.NoMatch,
		newer("{kind: Absent, maxCount: 0}"): v1alpha1.Match,
		"deployedResourceConstraints: [{kind: Absent, maxCount: 0}]":                                                     v1alpha1.NoMatch,
		"deployedResourceConstraints: [{kind: Pod, selector: {matchLabels: {a: b}}}]":                                    v1alpha1.Match,
		newer("{kind: Pod}, {kind: Forbidden}"):                                                                          v1alpha1.Unknown,
		newer("{kind: Forbidden}, {kind: Absent}"):                                                                       v1alpha1.NoMatch,
		newer("{kind: Pod, script: 'x=1'}"):                                                                              v1alpha1.Match,
		newer("{kind: Pod, script: 'x=1', minCount: 2}"):                                                                 v1alpha1.Unknown,
		newer("{kind: Pod, script: 'x=1', minCount: 3}"):                                                                 v1alpha1.NoMatch,
		"deployedResourceConstraint: {aggregatedClassification: 'x=1', resourceSelectors: [{kind: Pod}]}":                v1alpha1.NoMatch,
		"deployedResourceConstraint: {aggregatedClassification: 'x=1', resourceSelectors: [{kind: Pod, script: 'x=1'}]}": v1alpha1.Unknown,
		"deployedResourceConstraint: {aggregatedClassification: 'x=1', resourceSelectors: [{kind: Forbidden}]}":          v1alpha1.Unknown,
	} {
		require.Equal(t, want, cluster.evaluator(t, spec).Evaluate(t.Context(), cluster).Result, spec)
	}
}

func TestBoundsDecideOnlyWhatEveryCountAgreesOn(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		small := rapid.IntRange(0, 6)
		passed, failed, lowest := small.Draw(t, "passed"), small.Draw(t, "failed"), small.Draw(t, "min")
		highest := lowest + small.Draw(t, "width")
		seen := map[bool]bool{}
		for count := passed; count <= passed+failed; count++ {
			seen[lowest <= count && count <= highest] = true
		}
		result := withinBounds(passed, failed, lowest, highest)
		require.Equal(t, !seen[false], result == v1alpha1.Match)
		require.Equal(t, !seen[true], result == v1alpha1.NoMatch)
	})
}

func TestScriptsRunOncePerRevision(t *testing.T) {
	cluster := new(fake).add(yes, yes, broken)
	evaluator := cluster.evaluator(t, newer("{kind: Pod, script: 'x=1'}"))
	evaluator.Evaluate(t.Context(), cluster)
	evaluator.Evaluate(t.Context(), cluster.add(yes))
	require.Equal(t, 4, cluster.calls)
	evaluator.Forget()
	evaluator.Evaluate(t.Context(), cluster)
	require.Equal(t, 8, cluster.calls)
}

func TestALimitEndsTheEvaluation(t *testing.T) {
	cluster := new(fake).add(stopped, yes)
	evaluation := cluster.evaluator(t, newer("{kind: Pod, script: 'x=1'}, {kind: Pod, script: 'x=2'}")).Evaluate(t.Context(), cluster)
	require.Equal(t, v1alpha1.ReasonScriptError, evaluation.Reason)
	require.True(t, evaluation.OverLimit)
	require.Equal(t, 1, cluster.calls)
}

func TestAnUnhealthyServerConfirmsNothing(t *testing.T) {
	cluster := &fake{notReady: observe.Problemf(v1alpha1.ReasonUnreachable, "starting")}
	require.Equal(t, v1alpha1.Unknown, cluster.evaluator(t, newer("{kind: Pod}")).Confirm(t.Context(), cluster).Result)
}

func TestMessagesCannotQuoteSecrets(t *testing.T) {
	cluster := new(fake).add(broken)
	for kind, quoted := range map[string]bool{"Pod": true, "Secret": false, "secrets": false} {
		evaluation := cluster.evaluator(t, newer("{kind: "+kind+", script: 'x=1'}")).Evaluate(t.Context(), cluster)
		require.Equal(t, quoted, strings.Contains(fmt.Sprint(evaluation), broken.Message), kind)
	}
}

func TestFilterValuesStayText(t *testing.T) {
	evaluator := new(fake).evaluator(t, newer("{kind: Pod, name: 'a,b=c', fieldFilters: [{field: spec.x, operation: Different, value: 'd,e'}]}"))
	require.Equal(t, `metadata.name=a\,b\=c,spec.x!=d\,e`, evaluator.rule.selectors[0].query.Fields)
}

// Package report fills in ClassifierReports, and sums them up for a Classifier.
package report

import (
	"cmp"
	"maps"
	"slices"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/util/sets"

	"flotilla.dev/classifier-operator/api/v1alpha1"
	"flotilla.dev/classifier-operator/internal/observe"
	"flotilla.dev/classifier-operator/internal/ownership"
	"flotilla.dev/classifier-operator/internal/rule"
	"flotilla.dev/pkg/conditions"
	"flotilla.dev/pkg/names"
)

// Observation is what is known of a cluster now.
type Observation struct {
	// Problem is why the cluster is not connected.
	Problem *observe.Problem
	Version string
	// Results has one entry for each rule, sorted by name.
	Results []v1alpha1.ClassifierResult
}

// Unobserved is the Observation of a cluster that err keeps from being evaluated.
func Unobserved(rules rule.Set, err error) Observation {
	verdict := rule.Undecided(err)
	return Observation{
		Problem: observe.ProblemOf(err),
		Results: rules.Results(func(r *rule.Rule) v1alpha1.ClassifierResult { return r.Result(verdict) }),
	}
}

// SetConnected records the connection, unless the first attempt is still under way.
func SetConnected(report *v1alpha1.ClassifierReport, problem *observe.Problem) {
	switch {
	case problem == nil:
		conditions.Set(report, v1alpha1.ConditionConnected, metav1.ConditionTrue, "Connected", "The cluster is being evaluated")
	case problem.Reason != v1alpha1.ReasonPending:
		conditions.Set(report, v1alpha1.ConditionConnected, metav1.ConditionFalse, string(problem.Reason), problem.Message)
	default:
		return
	}
	report.Status.ObservedGeneration = report.Generation
}

// SetResults records the version and the results. What is still pending keeps
// its stored entry, so that a restart rewrites nothing.
func SetResults(report *v1alpha1.ClassifierReport, rules rule.Set, observation Observation) {
	results := rules.Results(func(r *rule.Rule) v1alpha1.ClassifierResult {
		result := r.Find(observation.Results)
		if pending(result) {
			result = r.Find(report.Status.Results)
			result.RemovalDue = false
		}
		return result
	})
	report.Status.Results = slices.DeleteFunc(results, pending)
	report.Status.KubernetesVersion = cmp.Or(observation.Version, report.Status.KubernetesVersion)
}

// SetLabels records the owners and the refusals, after SetResults. A Classifier
// whose stored result was kept also keeps its refusals.
func SetLabels(report *v1alpha1.ClassifierReport, rules rule.Set, observation Observation, plan ownership.Plan) {
	var managed []v1alpha1.ManagedLabel
	for _, key := range slices.Sorted(maps.Keys(plan.Owners)) {
		managed = append(managed, v1alpha1.ManagedLabel{Key: key, ClassifierName: plan.Owners[key]})
	}

	kept := sets.New[string]()
	for _, r := range rules {
		if pending(r.Find(observation.Results)) && !pending(r.Find(report.Status.Results)) {
			kept.Insert(r.Name)
		}
	}
	refused := slices.DeleteFunc(report.Status.UnmanagedLabels, func(l v1alpha1.UnmanagedLabel) bool { return !kept.Has(l.ClassifierName) })
	for _, step := range plan.Steps {
		if step.Action == ownership.Refuse {
			refused = append(refused, v1alpha1.UnmanagedLabel{
				Key: step.Key, ClassifierName: step.Classifier, FailureMessage: names.Clip(step.Why, v1alpha1.MaxMessageBytes),
			})
		}
	}
	slices.SortFunc(refused, func(a, b v1alpha1.UnmanagedLabel) int {
		return cmp.Or(cmp.Compare(a.Key, b.Key), cmp.Compare(a.ClassifierName, b.ClassifierName))
	})
	report.Status.ManagedLabels = managed[:min(len(managed), v1alpha1.MaxReportedLabels)]
	report.Status.UnmanagedLabels = refused[:min(len(refused), v1alpha1.MaxReportedLabels)]
}

func pending(result v1alpha1.ClassifierResult) bool {
	return result.Reason == v1alpha1.ReasonPending
}

package report

import (
	"cmp"
	"slices"

	"flotilla.dev/classifier-operator/api/v1alpha1"
	"flotilla.dev/classifier-operator/internal/rule"
	"flotilla.dev/pkg/names"
)

// Tally sums up one Classifier's results.
type Tally struct {
	Matching, NotMatching, Unknown, Conflicting int32
	// Pending is the part of Unknown that only needs time.
	Pending int32
	// Problems are the first few by cluster. Pending clusters only fill spare places.
	Problems []v1alpha1.Problem
}

// Count tallies the status of each cluster's report, by the cluster's name. The
// status is empty for a cluster that has no report yet.
func Count(r *rule.Rule, clusters map[string]*v1alpha1.ClassifierReportStatus) Tally {
	var (
		tally           Tally
		lasting, others []v1alpha1.Problem
	)
	for cluster, status := range clusters {
		result := r.Find(status.Results)
		problem := v1alpha1.Problem{Cluster: cluster, Reason: result.Reason, Message: result.Message}
		switch {
		case result.Result == v1alpha1.Match:
			tally.Matching++
		case result.Result == v1alpha1.NoMatch:
			tally.NotMatching++
		case pending(result):
			tally.Unknown++
			tally.Pending++
			others = append(others, problem)
			continue
		default:
			tally.Unknown++
			lasting = append(lasting, problem)
			continue
		}
		if i := slices.IndexFunc(status.UnmanagedLabels, func(l v1alpha1.UnmanagedLabel) bool { return l.ClassifierName == r.Name }); i >= 0 {
			label := status.UnmanagedLabels[i]
			tally.Conflicting++
			problem.Reason, problem.Message = v1alpha1.ReasonConflict, names.Clip(label.Key+": "+label.FailureMessage, v1alpha1.MaxMessageBytes)
			lasting = append(lasting, problem)
		}
	}
	lasting = first(lasting, v1alpha1.MaxProblems)
	tally.Problems = first(append(lasting, first(others, v1alpha1.MaxProblems-len(lasting))...), v1alpha1.MaxProblems)
	return tally
}

func first(problems []v1alpha1.Problem, n int) []v1alpha1.Problem {
	slices.SortFunc(problems, func(a, b v1alpha1.Problem) int { return cmp.Compare(a.Cluster, b.Cluster) })
	return problems[:min(n, len(problems))]
}

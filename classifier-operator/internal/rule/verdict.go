package rule

import (
	"slices"

	"flotilla.dev/classifier-operator/api/v1alpha1"
	"flotilla.dev/classifier-operator/internal/observe"
	"flotilla.dev/pkg/names"
)

// Verdict is a result and its cause. It holds nothing that changes while the
// result does not, such as a count, because each change rewrites a report.
type Verdict struct {
	Result  v1alpha1.Result `json:"result"`
	Reason  v1alpha1.Reason `json:"reason,omitempty"`
	Message string          `json:"message,omitempty"`
}

// Undecided is the verdict when err stood in the way.
func Undecided(err error) Verdict {
	problem := observe.ProblemOf(err)
	return Verdict{Result: v1alpha1.Unknown, Reason: problem.Reason, Message: problem.Message}
}

func decided(holds bool, otherwise string) Verdict {
	if holds {
		return Verdict{Result: v1alpha1.Match}
	}
	return Verdict{Result: v1alpha1.NoMatch, Message: otherwise}
}

// Check is the verdict on one constraint.
type Check struct {
	// Constraint is its place in the Classifier.
	Constraint string `json:"constraint"`
	Wanted     string `json:"wanted"`
	Observed   string `json:"observed,omitempty"`
	Verdict
}

// Evaluation is the verdict on a rule, and how it came about.
type Evaluation struct {
	Verdict
	Checks []Check `json:"checks,omitempty"`
	// OverLimit says that a script was stopped, and should not be rerun at once.
	OverLimit bool `json:"-"`
}

// Incomplete reports whether some constraint's data has yet to arrive.
func (e Evaluation) Incomplete() bool {
	return slices.ContainsFunc(e.Checks, func(c Check) bool { return c.Reason == v1alpha1.ReasonPending })
}

// all is a three-valued "and": one false check decides, whatever is unknown.
func all(checks []Check) Verdict {
	for _, deciding := range []v1alpha1.Result{v1alpha1.NoMatch, v1alpha1.Unknown} {
		if i := slices.IndexFunc(checks, func(c Check) bool { return c.Result == deciding }); i >= 0 {
			verdict := checks[i].Verdict
			verdict.Message = names.Clip(checks[i].Constraint+": "+verdict.Message, v1alpha1.MaxMessageBytes)
			return verdict
		}
	}
	if len(checks) == 0 {
		return Verdict{Result: v1alpha1.Match}
	}
	return checks[len(checks)-1].Verdict // The aggregation, which may have a message, comes last.
}

// withinBounds decides a count that is known to lie between passed and
// passed+failed, if every such count gives the same answer.
func withinBounds(passed, failed, lowest, highest int) v1alpha1.Result {
	switch {
	case passed >= lowest && passed+failed <= highest:
		return v1alpha1.Match
	case passed+failed < lowest || passed > highest:
		return v1alpha1.NoMatch
	}
	return v1alpha1.Unknown
}

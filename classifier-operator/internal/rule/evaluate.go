package rule

import (
	"bytes"
	"cmp"
	"context"
	"fmt"
	"math"
	"slices"
	"strconv"
	"strings"

	"flotilla.dev/classifier-operator/api/v1alpha1"
	"flotilla.dev/classifier-operator/internal/observe"
	"flotilla.dev/classifier-operator/internal/script"
	"flotilla.dev/classifier-operator/internal/version"
)

// Source is a view of a cluster, live or from watches.
type Source interface {
	Version(ctx context.Context) (string, error)
	List(ctx context.Context, query observe.Query, detail observe.Detail) (observe.Listing, error)
}

// LiveSource is a Source that asks the API server.
type LiveSource interface {
	Source
	Ready(ctx context.Context) error
}

// Scripts runs programs as script.Pool does.
type Scripts interface {
	Run(ctx context.Context, lane script.Lane, program script.Program, inputs [][]byte) ([]script.Answer, error)
}

// Evaluator judges one cluster by one rule, again and again. It remembers what
// scripts said of each object, so that a change costs one call, not one per
// object. It is not safe for concurrent use.
type Evaluator struct {
	rule    *Rule
	scripts Scripts
	// answers holds, for each selector, the answers by object revision.
	answers []map[string]script.Answer
	// overLimit is set once a script is stopped, for the rest of that evaluation.
	overLimit *script.Answer
}

// NewEvaluator returns an Evaluator that remembers nothing yet.
func NewEvaluator(rule *Rule, scripts Scripts) *Evaluator {
	return &Evaluator{rule: rule, scripts: scripts, answers: make([]map[string]script.Answer, len(rule.selectors))}
}

// Forget makes the next evaluation run every script again.
func (e *Evaluator) Forget() { clear(e.answers) }

// Evaluate judges a cluster that is known to be reachable.
func (e *Evaluator) Evaluate(ctx context.Context, source Source) Evaluation {
	if validity := e.rule.Check(e.scripts); validity.Err != nil {
		return Evaluation{Verdict: Undecided(observe.Problemf(v1alpha1.ReasonInvalidRule, "%v", validity.Err)), OverLimit: validity.Tentative}
	}
	e.overLimit = nil
	checks := e.checkVersions(ctx, source)
	var (
		resources [][]byte
		// gap is why the aggregation's input is not exactly known.
		gap error
	)
	for i, s := range e.rule.selectors {
		check, selected, err := e.checkSelector(ctx, source, i)
		checks = append(checks, check)
		if s.aggregated {
			gap = cmp.Or(gap, err)
			for _, object := range selected {
				resources = append(resources, object.JSON)
			}
		}
	}
	if e.rule.aggregation != nil {
		checks = append(checks, e.checkAggregation(ctx, resources, gap))
	}
	return Evaluation{Verdict: all(checks), Checks: checks, OverLimit: e.overLimit != nil}
}

// Confirm is Evaluate, but gives NoMatch only on the word of a healthy API server.
func (e *Evaluator) Confirm(ctx context.Context, source LiveSource) Evaluation {
	evaluation := e.Evaluate(ctx, source)
	if evaluation.Result == v1alpha1.NoMatch {
		if err := source.Ready(ctx); err != nil {
			evaluation.Verdict = Undecided(err)
		}
	}
	return evaluation
}

func (e *Evaluator) checkVersions(ctx context.Context, source Source) []Check {
	if len(e.rule.versions) == 0 {
		return nil
	}
	var actual version.Version
	observed, err := source.Version(ctx)
	if err == nil {
		actual, err = version.Parse(observed)
	}
	var checks []Check
	for _, v := range e.rule.versions {
		check := Check{Constraint: v.path, Wanted: fmt.Sprintf("%s %s", v.Comparison, v.Version), Observed: observed}
		if err != nil {
			check.Verdict = Undecided(err)
		} else {
			check.Verdict = decided(actual.Satisfies(v.Comparison, v.bound), fmt.Sprintf("%s is not %s", observed, check.Wanted))
		}
		checks = append(checks, check)
	}
	return checks
}

// checkSelector also returns the objects that passed, and an error unless they are all of them.
func (e *Evaluator) checkSelector(ctx context.Context, source Source, index int) (Check, []*observe.Object, error) {
	s := &e.rule.selectors[index]
	check := Check{Constraint: s.path, Wanted: s.wanted()}
	listing, err := source.List(ctx, s.query, s.detail)
	if err != nil {
		check.Verdict = Undecided(err)
		return check, nil, err
	}
	var selected []*observe.Object
	for _, object := range listing.Objects {
		if s.labels.Matches(&object.Labels) {
			selected = append(selected, object)
		}
	}
	if s.detail == observe.Content {
		slices.SortFunc(selected, func(a, b *observe.Object) int {
			return cmp.Or(strings.Compare(a.Namespace, b.Namespace), strings.Compare(a.Name, b.Name))
		})
	}
	failed := 0
	if s.program != nil {
		selected, failed, err = e.filter(ctx, index, selected)
	}

	check.Observed = strconv.Itoa(len(selected))
	if failed > 0 {
		check.Observed += fmt.Sprintf(", and %d undecided", failed)
	}
	switch result := withinBounds(len(selected), failed, s.min, s.max); {
	case listing.Absent:
		check.Observed = "no such kind"
		check.Verdict = decided(result == v1alpha1.Match && !s.needsKind, "the cluster has no kind "+s.query.Kind.GroupKind().String())
	case result == v1alpha1.Unknown:
		check.Verdict = Undecided(err)
	default:
		check.Verdict = decided(result == v1alpha1.Match, "the cluster does not have "+check.Wanted)
	}
	return check, selected, err
}

// filter runs a selector's program on objects. It returns those that passed,
// the number that it failed on, and the first failure.
func (e *Evaluator) filter(ctx context.Context, index int, objects []*observe.Object) (passed []*observe.Object, failed int, first error) {
	s, remembered := &e.rule.selectors[index], e.answers[index]
	var inputs [][]byte
	for _, object := range objects {
		if _, known := remembered[object.Revision]; !known {
			inputs = append(inputs, object.JSON)
		}
	}
	fresh := e.run(ctx, *s.program, inputs)

	e.answers[index] = make(map[string]script.Answer, len(objects))
	for _, object := range objects {
		answer, known := remembered[object.Revision]
		if !known {
			answer, fresh = fresh[0], fresh[1:]
		}
		if object.Revision != "" && !answer.OverLimit {
			e.answers[index][object.Revision] = answer
		}
		if answer.Matching {
			passed = append(passed, object)
		} else if answer.Failed {
			if failed++; first == nil {
				first = observe.Problemf(v1alpha1.ReasonScriptError, "on %s: %s", strings.TrimPrefix(object.String(), "/"), e.message(answer))
			}
		}
	}
	return passed, failed, first
}

func (e *Evaluator) checkAggregation(ctx context.Context, resources [][]byte, gap error) Check {
	check := Check{Constraint: "aggregatedClassification", Wanted: "matching = true"}
	if gap != nil {
		check.Verdict = Undecided(gap)
		return check
	}
	check.Observed = fmt.Sprintf("%d objects", len(resources))
	input := slices.Concat([]byte("["), bytes.Join(resources, []byte(",")), []byte("]"))
	switch answer := e.run(ctx, *e.rule.aggregation, [][]byte{input})[0]; {
	case answer.Failed:
		check.Verdict = Undecided(observe.Problemf(v1alpha1.ReasonScriptError, "%s", e.message(answer)))
	case answer.Matching:
		check.Verdict = Verdict{Result: v1alpha1.Match, Message: e.message(answer)}
	default:
		check.Verdict = decided(false, cmp.Or(e.message(answer), "the script answered false"))
	}
	return check
}

// run returns an answer for every input. Once a script has been stopped, the
// rest of the evaluation's inputs fail with it.
func (e *Evaluator) run(ctx context.Context, program script.Program, inputs [][]byte) []script.Answer {
	var answers []script.Answer
	if e.overLimit == nil && len(inputs) > 0 {
		var err error
		if answers, err = e.scripts.Run(ctx, e.rule.lane, program, inputs); err != nil {
			answers = []script.Answer{{Failed: true, OverLimit: true, Message: err.Error()}}
		}
		if last := answers[len(answers)-1]; last.OverLimit {
			e.overLimit = &last
		}
	}
	for len(answers) < len(inputs) {
		answers = append(answers, *e.overLimit)
	}
	return answers
}

// message returns what a script said, unless it could be quoting a Secret.
func (e *Evaluator) message(answer script.Answer) string {
	readsSecrets := slices.ContainsFunc(e.rule.selectors, func(s selector) bool {
		return s.detail == observe.Content && s.query.Kind.Group == "" && strings.HasPrefix(strings.ToLower(s.query.Kind.Kind), "secret")
	})
	if readsSecrets && answer.Message != "" && !answer.OverLimit {
		return "the script's message is withheld, because it reads Secrets"
	}
	return answer.Message
}

func (s *selector) wanted() string {
	kind := s.query.Kind.Kind
	switch {
	case s.max == math.MaxInt:
		return fmt.Sprintf("at least %d %s", s.min, kind)
	case s.min == s.max:
		return fmt.Sprintf("exactly %d %s", s.min, kind)
	}
	return fmt.Sprintf("%d to %d %s", s.min, s.max, kind)
}

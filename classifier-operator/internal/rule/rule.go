// Package rule turns Classifiers into rules and decides, in three-valued logic,
// whether a cluster meets them. The operator, the agent and explain all use it.
package rule

import (
	"cmp"
	"slices"
	"sync"
	"time"

	"k8s.io/apimachinery/pkg/labels"
	"k8s.io/apimachinery/pkg/types"

	"flotilla.dev/classifier-operator/api/v1alpha1"
	"flotilla.dev/classifier-operator/internal/observe"
	"flotilla.dev/classifier-operator/internal/script"
	"flotilla.dev/classifier-operator/internal/version"
)

// Rule is one generation of a Classifier, compiled. Its fields never change.
type Rule struct {
	Name       string
	UID        types.UID
	Generation int64
	// Labels are the ones it wants. A Classifier that is being deleted wants none.
	Labels       map[string]string
	Adopt        bool
	RemovalDelay time.Duration
	Deleting     bool
	// Needs is what must be read from a cluster.
	Needs observe.Needs

	versions    []versionBound
	selectors   []selector
	aggregation *script.Program
	lane        script.Lane
	// malformed lists the mistakes outside of scripts.
	malformed error
	checker   checker
}

type versionBound struct {
	v1alpha1.VersionConstraint
	path  string
	bound version.Version
}

type selector struct {
	path     string
	query    observe.Query
	detail   observe.Detail
	labels   labels.Selector
	program  *script.Program
	min, max int
	// needsKind makes the selector fail where its kind is absent.
	needsKind bool
	// aggregated passes the selected objects to the aggregation.
	aggregated bool
}

// HasScripts reports whether the rule's answer can change with the clock alone.
func (r *Rule) HasScripts() bool {
	return len(r.checker.sources) > 0
}

// Rivals reports whether two rules want the same key.
func (r *Rule) Rivals(other *Rule) bool {
	for key := range r.Labels {
		if _, shared := other.Labels[key]; shared {
			return true
		}
	}
	return false
}

// Result returns the rule's entry for a report.
func (r *Rule) Result(verdict Verdict) v1alpha1.ClassifierResult {
	return v1alpha1.ClassifierResult{
		ClassifierName: r.Name, ClassifierUID: r.UID, ObservedGeneration: r.Generation,
		Result: verdict.Result, Reason: verdict.Reason, Message: verdict.Message,
	}
}

// Find returns the rule's entry among results that are sorted by name, or a
// Pending one if there is none for this generation.
func (r *Rule) Find(results []v1alpha1.ClassifierResult) v1alpha1.ClassifierResult {
	i, found := slices.BinarySearchFunc(results, r.Name, func(result v1alpha1.ClassifierResult, name string) int {
		return cmp.Compare(result.ClassifierName, name)
	})
	if found && results[i].ClassifierUID == r.UID && results[i].ObservedGeneration == r.Generation {
		return results[i]
	}
	return r.Result(Undecided(observe.ErrPending))
}

// Set is every rule, oldest first, with ties broken by name.
type Set []*Rule

// ErrSurplus is why a surplus rule has no result.
var ErrSurplus = observe.Problemf(v1alpha1.ReasonTooMany,
	"only the oldest %d Classifiers are evaluated, and this one changes no label until some of them are deleted", v1alpha1.MaxClassifiers)

// Split returns the rules to evaluate, and the younger ones for which a report
// has no room. A Classifier that is being deleted is in neither.
func (s Set) Split() (evaluated, surplus Set) {
	living := slices.DeleteFunc(slices.Clone(s), func(r *Rule) bool { return r.Deleting })
	n := min(len(living), v1alpha1.MaxClassifiers)
	return living[:n:n], living[n:]
}

// Results returns what result makes of each rule that is evaluated, sorted by name.
func (s Set) Results(result func(*Rule) v1alpha1.ClassifierResult) []v1alpha1.ClassifierResult {
	evaluated, _ := s.Split()
	results := make([]v1alpha1.ClassifierResult, len(evaluated))
	for i, rule := range evaluated {
		results[i] = result(rule)
	}
	slices.SortFunc(results, func(a, b v1alpha1.ClassifierResult) int { return cmp.Compare(a.ClassifierName, b.ClassifierName) })
	return results
}

// Needs returns what must be read from a cluster for the rules that are evaluated.
func (s Set) Needs() observe.Needs {
	needs := observe.Needs{}
	evaluated, _ := s.Split()
	for _, rule := range evaluated {
		for query, detail := range rule.Needs {
			needs.Add(query, detail)
		}
	}
	return needs
}

// Compiler compiles each generation of a Classifier once, for all clusters.
// The zero value is ready to use.
type Compiler struct {
	mu    sync.Mutex
	rules map[string]*Rule
}

// Compile returns the rule of one Classifier.
func (c *Compiler) Compile(classifier *v1alpha1.Classifier) *Rule {
	c.mu.Lock()
	defer c.mu.Unlock()
	return c.compile(classifier)
}

// CompileAll returns the rules of all Classifiers, and forgets any others.
func (c *Compiler) CompileAll(classifiers []v1alpha1.Classifier) Set {
	c.mu.Lock()
	defer c.mu.Unlock()
	byAge := make([]*v1alpha1.Classifier, len(classifiers))
	for i := range classifiers {
		byAge[i] = &classifiers[i]
	}
	slices.SortFunc(byAge, func(a, b *v1alpha1.Classifier) int {
		return cmp.Or(a.CreationTimestamp.Compare(b.CreationTimestamp.Time), cmp.Compare(a.Name, b.Name))
	})
	set, kept := make(Set, len(byAge)), make(map[string]*Rule, len(byAge))
	for i, classifier := range byAge {
		set[i] = c.compile(classifier)
		kept[classifier.Name] = set[i]
	}
	c.rules = kept
	return set
}

// compile relies on the API server raising the generation when deletion begins.
func (c *Compiler) compile(classifier *v1alpha1.Classifier) *Rule {
	known := c.rules[classifier.Name]
	if known != nil && known.UID == classifier.UID && known.Generation == classifier.Generation {
		return known
	}
	rule := Compile(classifier)
	if known != nil {
		rule.lane = known.lane
	}
	if c.rules == nil {
		c.rules = map[string]*Rule{}
	}
	c.rules[classifier.Name] = rule
	return rule
}

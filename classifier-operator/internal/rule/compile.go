package rule

import (
	"cmp"
	"math"
	"regexp"
	"slices"
	"strings"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	metav1validation "k8s.io/apimachinery/pkg/apis/meta/v1/validation"
	"k8s.io/apimachinery/pkg/fields"
	"k8s.io/apimachinery/pkg/labels"
	"k8s.io/apimachinery/pkg/runtime/schema"
	"k8s.io/apimachinery/pkg/selection"
	"k8s.io/apimachinery/pkg/util/validation"
	"k8s.io/apimachinery/pkg/util/validation/field"

	"flotilla.dev/classifier-operator/api/v1alpha1"
	"flotilla.dev/classifier-operator/internal/observe"
	"flotilla.dev/classifier-operator/internal/script"
	"flotilla.dev/classifier-operator/internal/version"
)

// The limits of the CRD. Files given to explain never pass through admission,
// so its rules are checked here too; an integration test keeps the two in step.
const (
	maxLabels       = 64
	maxConstraints  = 32
	maxFieldFilters = 16
	maxCELRules     = 16
	maxValues       = 256
	maxName         = 253
	maxScript       = 65536
)

var (
	comparisons = []v1alpha1.Comparison{
		v1alpha1.Equal, v1alpha1.NotEqual, v1alpha1.GreaterThan, v1alpha1.GreaterThanOrEqualTo, v1alpha1.LessThan, v1alpha1.LessThanOrEqualTo,
	}
	labelOperations = []v1alpha1.Operation{v1alpha1.OperationEqual, v1alpha1.OperationDifferent, v1alpha1.OperationHas, v1alpha1.OperationDoesNotHave}
	fieldPath       = regexp.MustCompile(`^[-A-Za-z0-9_.]{1,253}$`)
)

// Compile always returns a rule. One with mistakes, which Check finds, is
// Unknown everywhere, so it keeps the labels that it has.
func Compile(classifier *v1alpha1.Classifier) *Rule {
	rule := &Rule{
		Name: classifier.Name, UID: classifier.UID, Generation: classifier.Generation,
		Deleting: classifier.DeletionTimestamp != nil, lane: script.NewLane(),
	}
	if rule.Deleting {
		return rule
	}
	c := compiler{rule: rule}
	c.spec(&classifier.Spec)
	if len(c.mistakes) > 0 {
		rule.malformed = c.mistakes.ToAggregate()
		return rule
	}
	rule.Needs = observe.Needs{}
	for _, s := range rule.selectors {
		rule.Needs.Add(s.query, s.detail)
	}
	return rule
}

type compiler struct {
	rule     *Rule
	mistakes field.ErrorList
}

func (c *compiler) spec(spec *v1alpha1.ClassifierSpec) {
	root := field.NewPath("spec")
	c.labels(root.Child("classifierLabels"), spec.ClassifierLabels)
	c.rule.Adopt, c.rule.RemovalDelay = spec.AdoptExistingLabels, v1alpha1.DefaultRemovalDelay
	if spec.RemovalDelay != nil {
		c.rule.RemovalDelay = spec.RemovalDelay.Duration
		c.require(c.rule.RemovalDelay >= 0, root.Child("removalDelay"), "must not be negative")
	}
	each(c, root.Child("kubernetesVersionConstraints"), spec.KubernetesVersionConstraints, maxConstraints, c.version)

	if constraint := spec.DeployedResourceConstraint; constraint != nil {
		path := root.Child("deployedResourceConstraint")
		if source := constraint.AggregatedClassification; source != "" {
			c.script(path.Child("aggregatedClassification"), source, script.Program{Lua: source})
			c.rule.aggregation = &script.Program{Lua: source, Global: "resources"}
		}
		each(c, path.Child("resourceSelectors"), constraint.ResourceSelectors, maxConstraints, func(path *field.Path, given v1alpha1.ResourceSelector) {
			s := selector{aggregated: c.rule.aggregation != nil}
			if !s.aggregated && given.MaxCount == nil {
				s.min = 1
			}
			c.selector(path, given, s)
		})
	}
	each(c, root.Child("deployedResourceConstraints"), spec.DeployedResourceConstraints, maxConstraints, func(path *field.Path, given v1alpha1.ResourceSelector) {
		c.selector(path, given, selector{needsKind: true})
	})
}

func (c *compiler) labels(path *field.Path, given []v1alpha1.Label) {
	c.require(len(given) > 0, path, "must have at least one label")
	c.rule.Labels = map[string]string{}
	each(c, path, given, maxLabels, func(path *field.Path, label v1alpha1.Label) {
		key, value := string(label.Key), string(label.Value)
		c.valid(path.Child("key"), key, validation.IsQualifiedName)
		c.valid(path.Child("value"), value, validation.IsValidLabelValue)
		c.require(!strings.HasPrefix(key, v1alpha1.Prefix), path.Child("key"), "keys under "+v1alpha1.Prefix+" are reserved")
		if _, repeated := c.rule.Labels[key]; repeated {
			c.mistakes = append(c.mistakes, field.Duplicate(path.Child("key"), key))
		}
		c.rule.Labels[key] = value
	})
}

func (c *compiler) version(path *field.Path, given v1alpha1.VersionConstraint) {
	bound, err := version.Parse(given.Version)
	c.check(path.Child("version"), err)
	c.length(path.Child("version"), given.Version, 64)
	oneOf(c, path.Child("comparison"), given.Comparison, comparisons)
	c.rule.versions = append(c.rule.versions, versionBound{VersionConstraint: given, path: shortPath(path), bound: bound})
}

// selector completes s, which holds the defaults of its form.
func (c *compiler) selector(path *field.Path, given v1alpha1.ResourceSelector, s selector) {
	s.path, s.query, s.labels, s.program = shortPath(path), c.query(path, given), c.labelSelector(path, given), c.program(path, given)
	if s.program != nil || s.aggregated {
		s.detail = observe.Content
	}
	s.max = math.MaxInt
	if given.MinCount != nil {
		s.min = int(*given.MinCount)
	}
	if given.MaxCount != nil {
		s.max = int(*given.MaxCount)
	}
	c.require(s.min >= 0, path.Child("minCount"), "must not be negative")
	c.require(s.min <= s.max, path.Child("maxCount"), "must not be negative or below minCount")
	c.rule.selectors = append(c.rule.selectors, s)
}

func (c *compiler) query(path *field.Path, given v1alpha1.ResourceSelector) observe.Query {
	if given.Group != "" {
		c.valid(path.Child("group"), given.Group, validation.IsDNS1123Subdomain)
		c.require(given.Group != "core" && given.Group != "v1", path.Child("group"), "the core group is the empty string")
	}
	c.valid(path.Child("version"), given.Version, validation.IsDNS1035Label)
	c.require(len(validation.IsDNS1035Label(strings.ToLower(given.Kind))) == 0, path.Child("kind"), "must be a kind like Deployment")
	if given.Namespace != "" {
		c.valid(path.Child("namespace"), given.Namespace, validation.IsDNS1123Label)
	}
	var terms []string
	if given.Name != "" {
		c.length(path.Child("name"), given.Name, maxName)
		terms = append(terms, fields.OneTermEqualSelector(metav1.ObjectNameField, given.Name).String())
	}
	each(c, path.Child("fieldFilters"), given.FieldFilters, maxFieldFilters, func(path *field.Path, filter v1alpha1.FieldFilter) {
		c.require(fieldPath.MatchString(filter.Field), path.Child("field"), "must be a path like status.phase")
		c.length(path.Child("value"), filter.Value, maxName)
		oneOf(c, path.Child("operation"), filter.Operation, labelOperations[:2])
		term := fields.OneTermEqualSelector
		if filter.Operation == v1alpha1.OperationDifferent {
			term = fields.OneTermNotEqualSelector
		}
		terms = append(terms, term(filter.Field, filter.Value).String())
	})
	slices.Sort(terms) // The same filters share a watch, whatever their order.
	return observe.Query{
		Kind:      schema.GroupVersionKind{Group: given.Group, Version: given.Version, Kind: given.Kind},
		Namespace: given.Namespace,
		Fields:    strings.Join(terms, ","),
	}
}

func (c *compiler) labelSelector(path *field.Path, given v1alpha1.ResourceSelector) labels.Selector {
	combined := labels.NewSelector()
	if given.Selector != nil {
		standard, path := given.Selector.Standard(), path.Child("selector")
		c.require(max(len(standard.MatchLabels), len(standard.MatchExpressions)) <= maxLabels, path, "at most 64 labels and 64 expressions")
		for i, expression := range standard.MatchExpressions {
			c.require(len(expression.Values) <= maxValues, path.Child("matchExpressions").Index(i).Child("values"), "at most 256 values")
		}
		mistakes := metav1validation.ValidateLabelSelector(standard, metav1validation.LabelSelectorValidationOptions{}, path)
		slices.SortFunc(mistakes, func(a, b *field.Error) int { return cmp.Compare(a.Error(), b.Error()) }) // They come in map order.
		c.mistakes = append(c.mistakes, mistakes...)
		if parsed, err := metav1.LabelSelectorAsSelector(standard); err == nil {
			combined = parsed
		} else if len(mistakes) == 0 {
			c.check(path, err)
		}
	}
	each(c, path.Child("labelFilters"), given.LabelFilters, maxLabels, func(path *field.Path, filter v1alpha1.LabelFilter) {
		c.valid(path.Child("key"), string(filter.Key), validation.IsQualifiedName)
		c.valid(path.Child("value"), string(filter.Value), validation.IsValidLabelValue)
		oneOf(c, path.Child("operation"), filter.Operation, labelOperations)
		operator, values := selection.Equals, []string{string(filter.Value)}
		switch filter.Operation {
		case v1alpha1.OperationDifferent:
			operator = selection.NotEquals
		case v1alpha1.OperationHas:
			operator, values = selection.Exists, nil
		case v1alpha1.OperationDoesNotHave:
			operator, values = selection.DoesNotExist, nil
		}
		// It can only fail for a key or a value that was refused above.
		if requirement, err := labels.NewRequirement(string(filter.Key), operator, values); err == nil {
			combined = combined.Add(*requirement)
		}
	})
	return combined
}

func (c *compiler) program(path *field.Path, given v1alpha1.ResourceSelector) *script.Program {
	c.require(given.Evaluate == "" || given.Script == "", path, "set evaluate or script, not both")
	c.script(path.Child("evaluate"), given.Evaluate, script.Program{Lua: given.Evaluate})
	c.script(path.Child("script"), given.Script, script.Program{Lua: given.Script})
	each(c, path.Child("evaluateCEL"), given.EvaluateCEL, maxCELRules, func(path *field.Path, rule v1alpha1.CELRule) {
		c.require(rule.Name != "", path.Child("name"), "must not be empty")
		c.length(path.Child("name"), rule.Name, maxName)
		c.require(rule.Rule != "", path.Child("rule"), "must not be empty")
		c.script(path.Child("rule"), rule.Rule, script.Program{CEL: []v1alpha1.CELRule{rule}})
	})
	program := &script.Program{Lua: cmp.Or(given.Evaluate, given.Script), Global: "obj", CEL: slices.Clone(given.EvaluateCEL)}
	if program.Lua == "" && len(program.CEL) == 0 {
		return nil
	}
	return program
}

// script leaves a text for Check to compile.
func (c *compiler) script(path *field.Path, text string, program script.Program) {
	if c.length(path, text, maxScript); text != "" {
		c.rule.checker.sources = append(c.rule.checker.sources, source{path: path, program: program})
	}
}

// shortPath returns the last element of a path, which is unique within a Classifier.
func shortPath(path *field.Path) string {
	text := path.String()
	return text[strings.LastIndexByte(text, '.')+1:]
}

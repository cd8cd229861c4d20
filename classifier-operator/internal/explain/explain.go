// Package explain shows what the operator would do, by running its evaluator
// and its planner on live reads. It never writes to a cluster.
package explain

import (
	"context"
	"fmt"
	"maps"
	"slices"

	"golang.org/x/sync/errgroup"
	"k8s.io/apimachinery/pkg/api/meta"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/client-go/rest"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"flotilla.dev/classifier-operator/api/v1alpha1"
	"flotilla.dev/classifier-operator/internal/fleet"
	"flotilla.dev/classifier-operator/internal/observe"
	"flotilla.dev/classifier-operator/internal/ownership"
	"flotilla.dev/classifier-operator/internal/rule"
	"flotilla.dev/pkg/remote"
)

const clustersAtOnce = 32

// Explanation is the whole answer. Its JSON form is the command's.
type Explanation struct {
	Clusters []Cluster `json:"clusters"`
}

// Cluster is the answer for one cluster.
type Cluster struct {
	Cluster           string           `json:"cluster"`
	KubernetesVersion string           `json:"kubernetesVersion,omitempty"`
	Classifiers       []Classifier     `json:"classifiers"`
	Labels            []ownership.Step `json:"labels"`
}

// Classifier is one Classifier's evaluation on one cluster.
type Classifier struct {
	Name string `json:"name"`
	rule.Evaluation
}

// HasUnknown reports whether any result is Unknown.
func (e Explanation) HasUnknown() bool {
	return slices.ContainsFunc(e.Clusters, func(c Cluster) bool {
		return slices.ContainsFunc(c.Classifiers, func(c Classifier) bool { return c.Result == v1alpha1.Unknown })
	})
}

// Target explains Classifiers on one cluster that has no labels yet.
func Target(ctx context.Context, scripts rule.Scripts, config *rest.Config, proposed []v1alpha1.Classifier) Explanation {
	e := newExplainer(scripts, nil, proposed)
	cluster, results := e.evaluate(ctx, config, nil)
	cluster.Cluster = config.Host
	cluster.Labels = append(cluster.Labels, ownership.Decide(ownership.State{}, e.rules, results).Steps...)
	return Explanation{Clusters: []Cluster{cluster}}
}

// Fleet explains the installed Classifiers, overlaid with proposed, on one
// registered cluster or, if only is nil, on all.
func Fleet(ctx context.Context, scripts rule.Scripts, reader client.Reader, proposed []v1alpha1.Classifier, only *fleet.Ref) (Explanation, error) {
	var installed v1alpha1.ClassifierList
	// Files can be tried before the operator is installed.
	if err := reader.List(ctx, &installed); err != nil && (!meta.IsNoMatchError(err) || len(proposed) == 0) {
		return Explanation{}, fmt.Errorf("cannot list the Classifiers: %w", err)
	}
	e := newExplainer(scripts, installed.Items, proposed)

	var members []func(context.Context) (*fleet.Member, error)
	for _, kind := range fleet.Kinds {
		keys, err := keysOf(ctx, reader, kind, only)
		if err != nil {
			return Explanation{}, fmt.Errorf("cannot list the %s clusters: %w", kind.Type, err)
		}
		for _, key := range keys {
			members = append(members, func(ctx context.Context) (*fleet.Member, error) { return kind.Get(ctx, reader, key) })
		}
	}
	clusters := make([]Cluster, len(members))
	group, groupCtx := errgroup.WithContext(ctx)
	group.SetLimit(clustersAtOnce)
	for i, get := range members {
		group.Go(func() error {
			member, err := get(groupCtx)
			if member != nil {
				clusters[i], err = e.member(groupCtx, reader, member)
			}
			return err
		})
	}
	if err := group.Wait(); err != nil {
		return Explanation{}, err
	}
	clusters = slices.DeleteFunc(clusters, func(c Cluster) bool { return c.Cluster == "" })
	if only != nil && len(clusters) == 0 {
		return Explanation{}, fmt.Errorf("the cluster %s is not registered", only)
	}
	return Explanation{Clusters: clusters}, nil
}

func keysOf(ctx context.Context, reader client.Reader, kind fleet.Kind, only *fleet.Ref) ([]client.ObjectKey, error) {
	switch {
	case only == nil:
		return kind.Keys(ctx, reader)
	case only.Type == kind.Type:
		return []client.ObjectKey{only.NamespacedName}, nil
	}
	return nil, nil
}

type explainer struct {
	rules   rule.Set
	needs   observe.Needs
	scripts rule.Scripts
}

// newExplainer overlays as applying would: an edit keeps a Classifier's age,
// and a new one is the youngest.
func newExplainer(scripts rule.Scripts, installed, proposed []v1alpha1.Classifier) *explainer {
	byName, youngest := map[string]v1alpha1.Classifier{}, metav1.Now()
	for _, classifier := range installed {
		byName[classifier.Name] = classifier
		if !classifier.CreationTimestamp.Before(&youngest) {
			youngest = metav1.NewTime(classifier.CreationTimestamp.Add(1))
		}
	}
	for _, classifier := range proposed {
		merged, exists := byName[classifier.Name]
		if !exists {
			merged.Name, merged.CreationTimestamp = classifier.Name, youngest
		}
		merged.Spec = classifier.Spec
		byName[classifier.Name] = merged
	}
	rules := new(rule.Compiler).CompileAll(slices.Collect(maps.Values(byName)))
	return &explainer{rules: rules, needs: rules.Needs(), scripts: scripts}
}

func (e *explainer) member(ctx context.Context, reader client.Reader, member *fleet.Member) (Cluster, error) {
	var kubeconfig remote.Kubeconfig
	problem := member.Problem
	if problem == nil {
		var err error
		kubeconfig, err = remote.Read(ctx, reader, member.Secret, member.SecretKey)
		if problem = member.KubeconfigProblem(err); err != nil && problem == nil {
			return Cluster{}, err
		}
	}
	cluster, results := e.evaluate(ctx, kubeconfig.Config, problem)
	cluster.Cluster = member.String()
	cluster.Labels = append(cluster.Labels, member.Plan(e.rules, results).Steps...)
	return cluster, nil
}

// evaluate takes every removal delay as having passed.
func (e *explainer) evaluate(ctx context.Context, config *rest.Config, problem *observe.Problem) (Cluster, []v1alpha1.ClassifierResult) {
	cluster := Cluster{Classifiers: []Classifier{}, Labels: []ownership.Step{}}
	var source *snapshot
	if problem == nil {
		var err error
		if source, err = newSnapshot(ctx, config, e.needs); err != nil {
			problem = observe.ProblemOf(err)
		} else {
			defer source.client.Close()
			cluster.KubernetesVersion = source.version
		}
	}
	results := e.rules.Results(func(r *rule.Rule) v1alpha1.ClassifierResult {
		var evaluation rule.Evaluation
		if problem != nil {
			evaluation.Verdict = rule.Undecided(problem)
		} else {
			evaluation = rule.NewEvaluator(r, e.scripts).Confirm(ctx, source)
		}
		cluster.Classifiers = append(cluster.Classifiers, Classifier{Name: r.Name, Evaluation: evaluation})
		result := r.Result(evaluation.Verdict)
		result.RemovalDue = result.Result == v1alpha1.NoMatch
		return result
	})
	_, surplus := e.rules.Split()
	for _, r := range surplus {
		cluster.Classifiers = append(cluster.Classifiers, Classifier{Name: r.Name, Evaluation: rule.Evaluation{Verdict: rule.Undecided(rule.ErrSurplus)}})
	}
	return cluster, results
}

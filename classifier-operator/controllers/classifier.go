package controllers

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"sync"
	"time"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/types"
	ctrl "sigs.k8s.io/controller-runtime"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/controller-runtime/pkg/controller/controllerutil"

	"flotilla.dev/classifier-operator/api/v1alpha1"
	"flotilla.dev/classifier-operator/internal/fleet"
	"flotilla.dev/classifier-operator/internal/observe"
	"flotilla.dev/classifier-operator/internal/report"
	"flotilla.dev/classifier-operator/internal/rule"
	"flotilla.dev/pkg/conditions"
	"flotilla.dev/pkg/names"
	"flotilla.dev/pkg/operator"
	"flotilla.dev/pkg/status"
)

// +kubebuilder:rbac:groups=classifier.flotilla.dev,resources=classifiers,verbs=list;watch;patch
// +kubebuilder:rbac:groups=classifier.flotilla.dev,resources=classifiers/status,verbs=patch

const (
	// statusInterval is the least time between two summaries of one Classifier.
	statusInterval = time.Second
	// gatherDelay gives the other clusters time to report the same change.
	gatherDelay = 250 * time.Millisecond
)

// ClassifierReconciler sums up each Classifier's results, and keeps a deleted
// one until its labels are gone.
type ClassifierReconciler struct {
	fleet *Fleet
	cache client.Reader
	// nextSummary holds, for each Classifier, the time.Time before which its status stays as it is.
	nextSummary sync.Map
}

// SetupWithManager adds the reconciler to the manager.
func (r *ClassifierReconciler) SetupWithManager(mgr ctrl.Manager, shared *Fleet) error {
	r.fleet, r.cache = shared, mgr.GetCache()
	return operator.NewController(mgr).
		For(&v1alpha1.Classifier{}).
		Watches(&v1alpha1.ClassifierReport{}, waking(r.reportChanged)).
		WatchesRawSource(&shared.classifiers).
		Complete(status.AsReconciler(mgr.GetClient(), mgr.GetEventRecorder(eventSource), r))
}

// reportChanged wakes every Classifier, once for a whole burst of changes.
func (r *ClassifierReconciler) reportChanged(client.Object) []types.NamespacedName {
	for key := range r.nextSummary.Range {
		r.fleet.classifiers.WakeAfter(key.(types.NamespacedName), gatherDelay)
	}
	return nil
}

// Reconcile implements status.Reconciler.
func (r *ClassifierReconciler) Reconcile(ctx context.Context, classifier *v1alpha1.Classifier, _ *status.Patcher) status.Outcome {
	key := client.ObjectKeyFromObject(classifier)
	next, _ := r.nextSummary.LoadOrStore(key, time.Now().Add(gatherDelay))
	if classifier.DeletionTimestamp == nil && controllerutil.AddFinalizer(classifier, v1alpha1.LabelsFinalizer) {
		return status.Outcome{}.RetryAfter(gatherDelay)
	}
	clusters, err := r.clusters(ctx)
	if classifier.DeletionTimestamp != nil && err == nil {
		if clusters = holding(clusters, classifier.UID); len(clusters) == 0 {
			controllerutil.RemoveFinalizer(classifier, v1alpha1.LabelsFinalizer)
			return status.Outcome{}
		}
	}
	if wait := time.Until(next.(time.Time)); wait > 0 {
		return status.Outcome{}.RetryAfter(wait)
	}
	if errors.Is(err, observe.ErrPending) {
		return status.Outcome{}.RetryAfter(gatherDelay)
	}
	r.nextSummary.Store(key, time.Now().Add(statusInterval))
	switch {
	case err != nil:
		return status.Unknown("ClustersUnknown", "Cannot list the registered clusters: %v", err).RetryAfter(statusInterval)
	case classifier.DeletionTimestamp != nil:
		return status.Waiting("RemovingLabels", "Waiting to remove labels from %d clusters, first %s. A paused cluster must be resumed",
			len(clusters), slices.MinFunc(clusters, func(a, b cluster) int { return cmp.Compare(a.String(), b.String()) }))
	}
	return r.sumUp(ctx, classifier, clusters)
}

// Forget implements status.Forgetter.
func (r *ClassifierReconciler) Forget(key types.NamespacedName) {
	r.nextSummary.Delete(key)
	forgetTally(key.Name)
}

// cluster is a registered cluster and the labeler that looks after it.
type cluster struct {
	fleet.Ref
	labeler *labeler
}

func (r *ClassifierReconciler) clusters(ctx context.Context) ([]cluster, error) {
	var clusters []cluster
	for _, l := range r.fleet.labelers {
		keys, err := l.directory.Keys(ctx)
		if err != nil {
			return nil, err
		}
		for _, key := range keys {
			clusters = append(clusters, cluster{Ref: fleet.Ref{Type: l.kind.Type, NamespacedName: key}, labeler: l})
		}
	}
	return clusters, nil
}

// holding returns the clusters that may still carry a deleted Classifier's labels.
func holding(clusters []cluster, classifier types.UID) []cluster {
	return slices.DeleteFunc(clusters, func(c cluster) bool { return c.labeler.links.hasReleased(c.NamespacedName, classifier) })
}

func (r *ClassifierReconciler) sumUp(ctx context.Context, classifier *v1alpha1.Classifier, clusters []cluster) status.Outcome {
	var reports v1alpha1.ClassifierReportList
	if err := r.cache.List(ctx, &reports, client.UnsafeDisableDeepCopy); err != nil {
		return status.Retry(err)
	}
	byKey := make(map[types.NamespacedName]*v1alpha1.ClassifierReportStatus, len(reports.Items))
	for i := range reports.Items {
		byKey[client.ObjectKeyFromObject(&reports.Items[i])] = &reports.Items[i].Status
	}
	statuses := make(map[string]*v1alpha1.ClassifierReportStatus, len(clusters))
	for _, c := range clusters {
		statuses[c.String()] = cmp.Or(byKey[c.Report()], &v1alpha1.ClassifierReportStatus{})
	}
	compiled := r.fleet.compiler.Compile(classifier)
	tally := report.Count(compiled, statuses)
	recordTally(classifier.Name, tally)

	s := &classifier.Status
	s.Matching, s.NotMatching, s.Unknown, s.Conflicting, s.Problems = &tally.Matching, &tally.NotMatching, &tally.Unknown, &tally.Conflicting, tally.Problems
	if surplus, err := r.isSurplus(ctx, classifier.Name); err != nil {
		return status.Retry(err)
	} else if surplus {
		s.Problems = nil // Each would call the result pending.
		// Without clusters, no report tells of the deletion that makes room.
		return status.Stalled(string(rule.ErrSurplus.Reason), "%s", rule.ErrSurplus.Message).RetryAfter(observe.MaxBackoff)
	}
	return judge(classifier, compiled.Check(r.fleet.scripts), tally)
}

func (r *ClassifierReconciler) isSurplus(ctx context.Context, name string) (bool, error) {
	var all v1alpha1.ClassifierList
	if err := r.cache.List(ctx, &all, client.UnsafeDisableDeepCopy); err != nil || len(all.Items) <= v1alpha1.MaxClassifiers {
		return false, err
	}
	_, surplus := r.fleet.compiler.CompileAll(all.Items).Split()
	return slices.ContainsFunc(surplus, func(r *rule.Rule) bool { return r.Name == name }), nil
}

func judge(classifier *v1alpha1.Classifier, validity rule.Validity, tally report.Tally) status.Outcome {
	if validity.Err != nil {
		invalid := status.Stalled(string(v1alpha1.ReasonInvalidRule), "%s", names.Clip(validity.Err.Error(), 2*v1alpha1.MaxMessageBytes))
		invalid.Mirror(classifier, v1alpha1.ConditionValid)
		classifier.Status.Problems = nil // Each would only repeat this.
		if validity.Tentative {
			return invalid.RetryAfter(observe.MaxBackoff)
		}
		return invalid
	}
	conditions.Set(classifier, v1alpha1.ConditionValid, metav1.ConditionTrue, "Compiled", "All rules compile")
	of := fmt.Sprintf("of %d clusters", tally.Matching+tally.NotMatching+tally.Unknown)
	switch {
	case tally.Unknown > tally.Pending:
		return status.Unknown("ResultsUnknown", "%d %s cannot be judged and keep their labels; see status.problems", tally.Unknown, of)
	case tally.Pending > 0:
		return status.Waiting(string(v1alpha1.ReasonPending), "%d %s are not evaluated yet", tally.Pending, of)
	case tally.Conflicting > 0:
		return status.Waiting(string(v1alpha1.ReasonConflict), "A label cannot be set on %d %s; see status.problems", tally.Conflicting, of)
	}
	return status.Ready("Evaluated", "%d %s match", tally.Matching, of)
}

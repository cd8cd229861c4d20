package controllers

import (
	"context"
	"errors"
	"fmt"
	"strings"

	corev1 "k8s.io/api/core/v1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	"k8s.io/apimachinery/pkg/types"
	"k8s.io/apimachinery/pkg/util/resourceversion"
	"k8s.io/apimachinery/pkg/util/sets"
	"k8s.io/client-go/tools/events"
	"k8s.io/client-go/util/workqueue"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/controller-runtime/pkg/reconcile"

	"flotilla.dev/classifier-operator/api/v1alpha1"
	"flotilla.dev/classifier-operator/internal/fleet"
	"flotilla.dev/classifier-operator/internal/observe"
	"flotilla.dev/classifier-operator/internal/ownership"
	"flotilla.dev/classifier-operator/internal/report"
	"flotilla.dev/classifier-operator/internal/rule"
	"flotilla.dev/pkg/names"
	"flotilla.dev/pkg/wake"
)

// maxEventBytes is the longest note that an Event takes.
const maxEventBytes = 1024

// labeler reconciles the clusters of one kind. It talks only to the management
// cluster; each cluster's link works in the background and wakes it.
type labeler struct {
	fleet     *Fleet
	kind      fleet.Kind
	directory fleet.Directory
	client    client.Client
	cache     client.Reader
	live      client.Reader
	recorder  events.EventRecorder
	// lifetime outlasts a reconcile, as connections do.
	lifetime context.Context
	wake     wake.Source
	links    links
	// quietRetries paces the retries that are not worth an error in the log.
	quietRetries workqueue.TypedRateLimiter[reconcile.Request]
}

// Reconcile brings one cluster's labels and report up to date.
func (l *labeler) Reconcile(ctx context.Context, request reconcile.Request) (reconcile.Result, error) {
	member, err := l.directory.Get(ctx, request.NamespacedName)
	if errors.As(err, new(*observe.Problem)) {
		return reconcile.Result{}, nil // The directory wakes every cluster when it recovers.
	}
	if err == nil {
		err = l.reconcile(ctx, fleet.Ref{Type: l.kind.Type, NamespacedName: request.NamespacedName}, member)
	}
	if stale(err) {
		return reconcile.Result{RequeueAfter: l.quietRetries.When(request)}, nil
	}
	l.quietRetries.Forget(request)
	return reconcile.Result{}, err
}

// stale reports whether a write failed only because it was based on an old read.
func stale(err error) bool {
	return apierrors.IsConflict(err) || apierrors.IsAlreadyExists(err) || apierrors.IsNotFound(err)
}

func (l *labeler) reconcile(ctx context.Context, ref fleet.Ref, member *fleet.Member) error {
	link := l.links.get(ref) // First, since a change to a Classifier wakes only the clusters that are linked.
	rules, unprotected, err := listRules(ctx, l.cache, &l.fleet.compiler)
	if err != nil {
		return err
	}
	if member, err = l.catchUp(ctx, link, member); err != nil {
		return err
	}
	stored, err := l.cachedReport(ctx, ref)
	if err != nil {
		return err
	}
	if member == nil {
		return l.forget(ctx, link, stored, rules)
	}
	if stored != nil && !belongsTo(stored, member) {
		return l.dropReport(ctx, link, stored)
	}

	// Labels matter more than the report, so they do not wait for it.
	stored, reportErr := l.ensureReport(ctx, member, stored)
	observation, err := l.observe(ctx, link, member, stored, rules)
	if err != nil {
		return err
	}
	for i, result := range observation.Results {
		if unprotected.Has(result.ClassifierName) {
			observation.Results[i].Result, observation.Results[i].Reason = v1alpha1.Unknown, v1alpha1.ReasonPending
		}
	}
	plan, labelErr := l.label(ctx, link, member, rules, observation)
	if stale(labelErr) {
		return labelErr
	}
	if labelErr == nil {
		l.noteReleased(link, member, rules, plan.OwnerNames())
	}
	if stored != nil {
		reportErr = l.saveReport(ctx, link, stored, rules, observation, plan)
	}
	return errors.Join(labelErr, reportErr)
}

// catchUp reads the cluster's object live while the cache may not show the last
// write, even one whose reply was lost. Otherwise a Classifier could be let go
// while a label that nobody has seen yet still names it.
func (l *labeler) catchUp(ctx context.Context, link *link, member *fleet.Member) (*fleet.Member, error) {
	if member == nil || link.patchedVersion == "" {
		return member, nil
	}
	if order, err := resourceversion.CompareResourceVersion(member.Object.ResourceVersion, link.patchedVersion); err == nil && order > 0 {
		link.patchedVersion = ""
		return member, nil
	}
	return l.kind.Get(ctx, l.live, member.NamespacedName)
}

// label writes labels and owners in one patch. If that fails, the plan that it
// returns describes the object as it still is.
func (l *labeler) label(ctx context.Context, link *link, member *fleet.Member, rules rule.Set, observation report.Observation) (ownership.Plan, error) {
	plan := member.Plan(rules, observation.Results)
	if !plan.Writes() {
		return plan, nil
	}
	link.patchedVersion = member.Object.ResourceVersion
	if err := l.client.Patch(ctx, member.Object.DeepCopy(), client.RawPatch(types.MergePatchType, plan.PatchFrom(member.Object))); err != nil {
		why := observe.Describe("the cluster's labels cannot be written", err).Message
		return plan.Failed(ownership.StateOf(member.Object), why), fmt.Errorf("labelling %s: %w", member.Ref, err)
	}
	l.announce(member, plan)
	return plan, nil
}

var eventReasons = map[ownership.Action]string{
	ownership.Add: "LabelAdded", ownership.Change: "LabelChanged", ownership.Remove: "LabelRemoved", ownership.Transfer: "LabelTransferred",
}

// announce puts the like changes of one patch into as few Events as hold them.
func (l *labeler) announce(member *fleet.Member, plan ownership.Plan) {
	for action, reason := range eventReasons {
		var notes []string
		for _, step := range plan.Steps {
			if step.Action != action {
				continue
			}
			labelChanges.WithLabelValues(strings.ToLower(string(action))).Inc()
			note := names.Clip(fmt.Sprintf("%s=%s: %s", step.Key, step.Value, step.Why), maxEventBytes)
			if last := len(notes) - 1; last >= 0 && len(notes[last])+len("; ")+len(note) <= maxEventBytes {
				notes[last] += "; " + note
			} else {
				notes = append(notes, note)
			}
		}
		for i, note := range notes {
			// The recorder drops an Event that differs from another only in its note.
			l.recorder.Eventf(member.Object, nil, corev1.EventTypeNormal, reason, fmt.Sprintf("Label%d", i+1), "%s", note)
		}
	}
}

// noteReleased records the deleted Classifiers that need not wait for this
// cluster. Only a reconcile that saw the deletion can tell: an earlier one may
// still be about to add a label.
func (l *labeler) noteReleased(link *link, member *fleet.Member, rules rule.Set, owners sets.Set[string]) {
	released := sets.New[types.UID]()
	for _, r := range rules {
		if r.Deleting && (!owners.Has(r.Name) || member.Object.DeletionTimestamp != nil) {
			released.Insert(r.UID)
		}
	}
	before := l.links.swapReleased(link, released)
	for _, r := range rules {
		if released.Has(r.UID) && !before.Has(r.UID) {
			l.fleet.classifiers.Wake(types.NamespacedName{Name: r.Name})
		}
	}
}

// forget lets go of a cluster that is no longer registered.
func (l *labeler) forget(ctx context.Context, link *link, stored *v1alpha1.ClassifierReport, rules rule.Set) error {
	link.disconnect()
	if stored != nil {
		return l.dropReport(ctx, link, stored) // Its deletion brings the cluster here once more.
	}
	l.links.remove(link)
	for _, r := range rules {
		l.fleet.classifiers.Wake(types.NamespacedName{Name: r.Name})
	}
	return nil
}

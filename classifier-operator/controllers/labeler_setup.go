package controllers

import (
	"context"
	"strings"

	"k8s.io/apimachinery/pkg/types"
	"k8s.io/client-go/util/workqueue"
	ctrl "sigs.k8s.io/controller-runtime"
	"sigs.k8s.io/controller-runtime/pkg/builder"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/controller-runtime/pkg/handler"
	"sigs.k8s.io/controller-runtime/pkg/reconcile"
	"sigs.k8s.io/controller-runtime/pkg/source"

	"flotilla.dev/classifier-operator/api/v1alpha1"
	"flotilla.dev/classifier-operator/internal/fleet"
	"flotilla.dev/pkg/operator"
)

type queue = workqueue.TypedRateLimitingInterface[reconcile.Request]

// setupCustomResource adds the labeler of a kind whose CRD may come and go.
func (l *labeler) setupCustomResource(ctx context.Context, mgr ctrl.Manager, shared *Fleet, kind fleet.Kind) error {
	directory, err := fleet.NewWatched(ctx, mgr.GetConfig(), kind, func(key types.NamespacedName) {
		if key.Name == "" {
			l.wakeAll(ctx)
		} else {
			l.wake.Wake(key)
		}
	})
	if err != nil {
		return err
	}
	return l.setup(ctx, mgr, shared, kind, directory, func() { go directory.Run() }).Complete(l)
}

// setup returns a controller with the watches that all kinds need. It calls
// started as soon as clusters can be woken.
func (l *labeler) setup(ctx context.Context, mgr ctrl.Manager, shared *Fleet, kind fleet.Kind, directory fleet.Directory, started func()) *builder.Builder {
	l.fleet, l.kind, l.directory, l.lifetime = shared, kind, directory, ctx
	l.client, l.cache, l.live, l.recorder = mgr.GetClient(), mgr.GetCache(), mgr.GetAPIReader(), mgr.GetEventRecorder(eventSource)
	l.quietRetries = operator.NewBackoff()
	shared.labelers = append(shared.labelers, l)

	return operator.NewController(mgr).
		Named(strings.ToLower(string(kind.Type))+"-cluster").
		WatchesRawSource(source.Func(func(ctx context.Context, q queue) error {
			defer started()
			return l.wake.Start(ctx, q)
		})).
		Watches(&v1alpha1.Classifier{}, waking(func(client.Object) []types.NamespacedName { return l.links.keys() }), builder.WithPredicates(ruleChanged())).
		Watches(fleet.NewSecret(), waking(func(secret client.Object) []types.NamespacedName {
			return l.links.usersOf(client.ObjectKeyFromObject(secret))
		})).
		Watches(&v1alpha1.ClassifierReport{}, waking(l.subjectOf))
}

func waking(clusters func(client.Object) []types.NamespacedName) handler.EventHandler {
	return handler.EnqueueRequestsFromMapFunc(func(_ context.Context, object client.Object) []reconcile.Request {
		var requests []reconcile.Request
		for _, key := range clusters(object) {
			requests = append(requests, reconcile.Request{NamespacedName: key})
		}
		return requests
	})
}

func (l *labeler) subjectOf(report client.Object) []types.NamespacedName {
	if ref := fleet.RefOf(report.(*v1alpha1.ClassifierReport)); ref.Type == l.kind.Type {
		return []types.NamespacedName{ref.NamespacedName}
	}
	return nil
}

// wakeAll wakes every cluster that exists, is linked, or has left a report behind.
func (l *labeler) wakeAll(ctx context.Context) {
	keys, err := l.directory.Keys(ctx)
	if err != nil {
		return // This is called again when the directory recovers.
	}
	keys = append(keys, l.links.keys()...)
	var reports v1alpha1.ClassifierReportList
	_ = l.cache.List(ctx, &reports, client.UnsafeDisableDeepCopy) // A cache fails only when the manager is stopping.
	for i := range reports.Items {
		keys = append(keys, l.subjectOf(&reports.Items[i])...)
	}
	for _, key := range keys {
		l.wake.Wake(key)
	}
}

// Package status runs the frame of a reconcile: read the object, let the
// operator's code edit it and name an Outcome, then write what changed, emit
// an Event and schedule the retry.
package status

import (
	"context"
	"errors"
	"sync"
	"time"

	corev1 "k8s.io/api/core/v1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	"k8s.io/apimachinery/pkg/types"
	"k8s.io/apimachinery/pkg/util/resourceversion"
	"k8s.io/client-go/tools/events"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/controller-runtime/pkg/reconcile"

	"flotilla.dev/pkg/conditions"
)

// cacheDelay is the pause after finding that the cache is behind the server.
const cacheDelay = 50 * time.Millisecond

// Object is a pointer to a kind whose status embeds conditions.Summary.
type Object[T any] interface {
	*T
	client.Object
	conditions.Holder
}

// Reconciler is an operator's logic for one kind. Its edits to the object are
// saved when it returns. It calls the Patcher only to store an intent, such as
// a finalizer, before acting on an outside system.
type Reconciler[O any] interface {
	Reconcile(ctx context.Context, object O, patcher *Patcher) Outcome
}

// Forgetter is a Reconciler that holds something in memory for each object.
type Forgetter interface {
	// Forget is called when the object no longer exists.
	Forget(key types.NamespacedName)
}

// AsReconciler adapts inner to controller-runtime.
func AsReconciler[T any, O Object[T]](c client.Client, recorder events.EventRecorder, inner Reconciler[O]) reconcile.Reconciler {
	return &frame[T, O]{client: c, recorder: recorder, inner: inner}
}

type frame[T any, O Object[T]] struct {
	client   client.Client
	recorder events.EventRecorder
	inner    Reconciler[O]
	// written holds the resource version of each write that the cache has yet to show.
	written sync.Map
}

func (f *frame[T, O]) Reconcile(ctx context.Context, request reconcile.Request) (reconcile.Result, error) {
	object := O(new(T))
	if err := f.client.Get(ctx, request.NamespacedName, object); apierrors.IsNotFound(err) {
		f.forget(request)
		return reconcile.Result{}, nil
	} else if err != nil {
		return reconcile.Result{}, err
	}
	readVersion := object.GetResourceVersion()
	if f.predatesLastWrite(request, readVersion) {
		return reconcile.Result{RequeueAfter: cacheDelay}, nil
	}

	patcher := NewPatcher(f.client, object)
	before := conditions.Get(object, conditions.Ready)
	outcome := f.inner.Reconcile(ctx, object, patcher)
	err := outcome.err
	if !apierrors.IsConflict(err) {
		err = save(ctx, object, patcher, outcome)
	}
	if version := object.GetResourceVersion(); version != readVersion {
		f.written.Store(request, version)
	}
	if after := conditions.Get(object, conditions.Ready); err == nil && (after.Status != before.Status || after.Reason != before.Reason) {
		f.recorder.Eventf(object, nil, outcome.eventType(), after.Reason, "Reconcile", "%s", after.Message)
	}
	return outcome.result(err)
}

func (f *frame[T, O]) forget(request reconcile.Request) {
	f.written.Delete(request)
	if inner, ok := f.inner.(Forgetter); ok {
		inner.Forget(request.NamespacedName)
	}
}

// predatesLastWrite spares the operator from deciding on, and acting on, a
// state that it has already replaced.
func (f *frame[T, O]) predatesLastWrite(request reconcile.Request, version string) bool {
	written, ok := f.written.Load(request)
	if !ok {
		return false
	}
	if order, err := resourceversion.CompareResourceVersion(version, written.(string)); err == nil && order < 0 {
		return true
	}
	f.written.Delete(request)
	return false
}

// save writes the object before its status, because an edit to the spec moves
// the generation that the conditions record.
func save[T any, O Object[T]](ctx context.Context, object O, patcher *Patcher, outcome Outcome) error {
	if err := patcher.SaveObject(ctx); err != nil {
		return err
	}
	outcome.Apply(object)
	if outcome.deferred || object.GetDeletionTimestamp() != nil && len(object.GetFinalizers()) == 0 {
		return nil
	}
	return patcher.SaveStatus(ctx)
}

func (o Outcome) eventType() string {
	if o.warning {
		return corev1.EventTypeWarning
	}
	return corev1.EventTypeNormal
}

// result schedules the next reconcile, given how saving the object went.
func (o Outcome) result(saveErr error) (reconcile.Result, error) {
	switch {
	case apierrors.IsConflict(saveErr), apierrors.IsNotFound(saveErr):
		return reconcile.Result{RequeueAfter: cacheDelay}, nil
	case saveErr == nil && o.retryAfter > 0:
		return reconcile.Result{RequeueAfter: o.retryAfter}, nil
	default:
		return reconcile.Result{}, errors.Join(o.err, saveErr)
	}
}

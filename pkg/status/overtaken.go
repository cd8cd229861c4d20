package status

import (
	"context"
	"sync"
	"time"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/client-go/tools/events"
	ctrl "sigs.k8s.io/controller-runtime"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/controller-runtime/pkg/client/interceptor"
	"sigs.k8s.io/controller-runtime/pkg/controller/controllerutil"
	"sigs.k8s.io/controller-runtime/pkg/event"
	"sigs.k8s.io/controller-runtime/pkg/predicate"
	"sigs.k8s.io/controller-runtime/pkg/reconcile"
)

const (
	// overtakenLimit bounds a clean-up that nobody can see, or end by removing a finalizer.
	overtakenLimit = 15 * time.Minute
	overtakenRetry = 5 * time.Second
)

// nowhere accepts every patch, and stores none.
var nowhere = interceptor.NewClient(nil, interceptor.Funcs{
	Patch: func(context.Context, client.WithWatch, client.Object, client.Patch, ...client.PatchOption) error {
		return nil
	},
	SubResourcePatch: func(context.Context, client.Client, string, client.Object, client.Patch, ...client.SubResourcePatchOption) error {
		return nil
	},
})

// Sharer is a Reconciler that leaves some objects of its kind to other managers.
type Sharer interface {
	// Serves reports whether an object is this manager's to reconcile.
	Serves(object client.Object) bool
}

// Finalizing is AsReconciler for a kind whose finalizer guards something outside.
//
// The API server looks for finalizers once, when a deletion begins. One that is
// added just then is stored and ignored, and its controller goes on to create
// things for an object that is about to vanish. Such an overtaken object is kept
// in memory, and reconciled as being deleted until it gives the finalizer up.
//
// The predicate belongs on the kind's watch, which must not select by label or
// field: leaving a selection looks the same.
func Finalizing[T any, O Object[T]](c client.Client, recorder events.EventRecorder, inner Reconciler[O], finalizer string) (reconcile.Reconciler, predicate.Predicate) {
	f := &finalizing[T, O]{frame: frame[T, O]{client: c, recorder: recorder, inner: inner}, finalizer: finalizer}
	return f, predicate.Funcs{DeleteFunc: f.noteDeletion}
}

type finalizing[T any, O Object[T]] struct {
	frame[T, O]
	finalizer string
	// overtaken holds an O for each request. It goes before a new object of its name.
	overtaken sync.Map
}

func (f *finalizing[T, O]) noteDeletion(e event.DeleteEvent) bool {
	if inner, ok := f.inner.(Sharer); ok && !inner.Serves(e.Object) {
		return true
	}
	// After a missed event, the last state is unknown: the finalizer may have been removed on purpose.
	if !e.DeleteStateUnknown && e.Object.GetDeletionTimestamp() == nil && controllerutil.ContainsFinalizer(e.Object, f.finalizer) {
		object := deepCopy(e.Object)
		object.SetDeletionTimestamp(new(metav1.Now()))
		f.overtaken.LoadOrStore(reconcile.Request{NamespacedName: client.ObjectKeyFromObject(object)}, object)
	}
	return true
}

func (f *finalizing[T, O]) Reconcile(ctx context.Context, request reconcile.Request) (reconcile.Result, error) {
	kept, overtaken := f.overtaken.Load(request)
	if !overtaken {
		return f.frame.Reconcile(ctx, request)
	}
	object := kept.(O)
	outcome := f.inner.Reconcile(ctx, object, NewPatcher(nowhere, object))
	if controllerutil.ContainsFinalizer(object, f.finalizer) {
		if time.Since(object.GetDeletionTimestamp().Time) < overtakenLimit {
			return reconcile.Result{RequeueAfter: overtakenRetry}, nil
		}
		ctrl.LoggerFrom(ctx).Error(outcome.err, "Giving up on an object that was deleted past its finalizer; look for orphans")
	}
	f.overtaken.Delete(request)
	f.forget(request)
	return f.frame.Reconcile(ctx, request)
}

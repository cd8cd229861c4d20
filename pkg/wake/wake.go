// Package wake lets pollers and other background work wake a controller's objects.
package wake

import (
	"context"
	"sync/atomic"
	"time"

	"k8s.io/apimachinery/pkg/types"
	"k8s.io/client-go/util/workqueue"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/controller-runtime/pkg/handler"
	"sigs.k8s.io/controller-runtime/pkg/reconcile"
)

type queue = workqueue.TypedRateLimitingInterface[reconcile.Request]

// Source is given to one controller with WatchesRawSource. Unlike a channel, it
// never blocks and holds each object once. The zero value is ready to use.
type Source struct {
	queue atomic.Pointer[queue]
}

// Start implements source.Source.
func (s *Source) Start(_ context.Context, q queue) error {
	s.queue.Store(&q)
	return nil
}

// Wake queues an object. It does nothing before the controller has started,
// since every object is reconciled then anyway.
func (s *Source) Wake(key types.NamespacedName) {
	s.WakeAfter(key, 0)
}

// After returns a watch's handler that wakes the changed object itself, with a delay.
func (s *Source) After(delay time.Duration) handler.EventHandler {
	return handler.EnqueueRequestsFromMapFunc(func(_ context.Context, object client.Object) []reconcile.Request {
		s.WakeAfter(client.ObjectKeyFromObject(object), delay)
		return nil
	})
}

// WakeAfter is Wake with a delay. Calls within the delay cause one reconcile.
func (s *Source) WakeAfter(key types.NamespacedName, delay time.Duration) {
	if q := s.queue.Load(); q != nil {
		(*q).AddAfter(reconcile.Request{NamespacedName: key}, delay)
	}
}

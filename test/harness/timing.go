package harness

import (
	"context"
	"time"

	"github.com/stretchr/testify/require"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/util/sets"
	"k8s.io/apimachinery/pkg/watch"
	toolscache "k8s.io/client-go/tools/cache"
	toolswatch "k8s.io/client-go/tools/watch"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"flotilla.dev/pkg/conditions"
)

const timingTimeout = 10 * time.Minute

// TimeUntil returns the time from the start of act until done accepts a change
// to an object of list's kind. It watches, because polling would take processor
// time from what is being measured.
func (c *Cluster) TimeUntil(t T, list client.ObjectList, namespace string, act func(), done func(watch.EventType, client.Object) bool) time.Duration {
	t.Helper()
	ctx, cancel := context.WithTimeout(t.Context(), timingTimeout)
	defer cancel()
	require.NoError(t, c.Client.List(ctx, list, client.InNamespace(namespace), client.Limit(1)))
	watcher := &toolscache.ListWatch{WatchFuncWithContext: func(ctx context.Context, options metav1.ListOptions) (watch.Interface, error) {
		return c.Client.Watch(ctx, list, &client.ListOptions{Namespace: namespace, Raw: &options})
	}}

	var ended time.Time
	result := make(chan error, 1)
	go func() {
		_, err := toolswatch.Until(ctx, list.GetResourceVersion(), watcher, func(event watch.Event) (bool, error) {
			object, ok := event.Object.(client.Object)
			return ok && done(event.Type, object), nil
		})
		ended = time.Now()
		result <- err
	}()
	started := time.Now()
	act()
	require.NoError(t, <-result)
	return ended.Sub(started)
}

// TimeUntilAll is TimeUntil for a number of objects, each of which reached must accept once.
func (c *Cluster) TimeUntilAll(t T, list client.ObjectList, namespace string, count int, act func(), reached func(watch.EventType, client.Object) bool) time.Duration {
	t.Helper()
	done := sets.New[string]()
	return c.TimeUntil(t, list, namespace, act, func(event watch.EventType, object client.Object) bool {
		if reached(event, object) {
			done.Insert(object.GetName())
		}
		return done.Len() == count
	})
}

// IsReady is for TimeUntil.
func IsReady(_ watch.EventType, object client.Object) bool {
	return conditions.IsTrue(object.(Object), conditions.Ready)
}

// IsGone is for TimeUntil.
func IsGone(event watch.EventType, _ client.Object) bool { return event == watch.Deleted }

// Time returns how long a command that must succeed takes, at the median of some runs.
func (c Command) Time(t T, runs int) time.Duration {
	t.Helper()
	times := make([]time.Duration, runs)
	for i := range times {
		began := time.Now()
		c.Output(t)
		times[i] = time.Since(began)
	}
	return Percentile(times, 50)
}

package lookup

import (
	"context"
	"reflect"
	"sync"
	"time"

	"github.com/prometheus/client_golang/prometheus"
	"github.com/prometheus/client_golang/prometheus/promauto"
	"k8s.io/apimachinery/pkg/types"
	"sigs.k8s.io/controller-runtime/pkg/metrics"

	"flotilla.dev/dns-monitor/api/v1alpha1"
	"flotilla.dev/dns-monitor/internal/schedule"
)

const (
	lookupsPerSecond = 1000
	lookupBurst      = 50
)

var lookups = promauto.With(metrics.Registry).NewCounterVec(prometheus.CounterOpts{
	Name: "flotilla_dns_lookups_total",
	Help: "Look-ups of routes, by the reason that they give the Resolved condition.",
}, []string{"result"})

// Tracker repeats each route's look-up in the background.
type Tracker struct {
	ctx     context.Context
	changed func(types.NamespacedName)
	// A new route's look-up does not queue behind the repeats of thousands of others.
	first, repeats *schedule.Queue

	mu     sync.Mutex
	routes map[types.NamespacedName]*tracked
}

type tracked struct {
	job    Job
	stop   context.CancelFunc
	result *Result
}

// NewTracker returns a Tracker that works until ctx ends, and calls changed
// whenever a route has a different result.
func NewTracker(ctx context.Context, changed func(types.NamespacedName)) *Tracker {
	return &Tracker{
		ctx:     ctx,
		changed: changed,
		first:   schedule.NewQueue(ctx, lookupsPerSecond, lookupBurst),
		repeats: schedule.NewQueue(ctx, lookupsPerSecond, lookupBurst),
		routes:  map[types.NamespacedName]*tracked{},
	}
}

// Follow makes job the route's look-up, and returns its latest result or, until
// there is one, nil. unresolvedSince carries the route's history over a restart.
func (t *Tracker) Follow(route types.NamespacedName, job Job, unresolvedSince time.Time) *Result {
	t.mu.Lock()
	defer t.mu.Unlock()
	if current, ok := t.routes[route]; ok {
		if reflect.DeepEqual(current.job, job) {
			return current.result
		}
		current.stop()
	}
	ctx, stop := context.WithCancel(t.ctx)
	entry := &tracked{job: job, stop: stop}
	t.routes[route] = entry
	t.first.After(ctx, 0, 1, func() { t.lookUp(ctx, route, entry, unresolvedSince) })
	return nil
}

// Forget ends a route's look-ups.
func (t *Tracker) Forget(route types.NamespacedName) {
	t.mu.Lock()
	defer t.mu.Unlock()
	if current, ok := t.routes[route]; ok {
		current.stop()
		delete(t.routes, route)
	}
}

// lookUp runs a job once, and schedules the next time.
func (t *Tracker) lookUp(ctx context.Context, route types.NamespacedName, entry *tracked, unresolvedSince time.Time) {
	result, ttl := entry.job.run(ctx)
	if ctx.Err() != nil {
		return
	}
	lookups.WithLabelValues(result.Reason()).Inc()
	if t.store(entry, &result) {
		t.changed(route)
	}
	delay := entry.job.retryDelay(time.Since(unresolvedSince))
	if result.Reason() == v1alpha1.ReasonResolved {
		delay = entry.job.refreshDelay(ttl)
		unresolvedSince = time.Now().Add(delay)
	}
	t.repeats.After(ctx, delay, 1, func() { t.lookUp(ctx, route, entry, unresolvedSince) })
}

func (t *Tracker) store(entry *tracked, result *Result) (changed bool) {
	t.mu.Lock()
	defer t.mu.Unlock()
	changed = !reflect.DeepEqual(entry.result, result)
	entry.result = result
	return changed
}

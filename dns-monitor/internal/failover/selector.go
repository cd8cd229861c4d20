// Package failover chooses among the candidates of a route, which HAProxy cannot
// health-check because it learns each target only when a connection arrives.
package failover

import (
	"cmp"
	"context"
	"net/netip"
	"slices"
	"sync"
	"time"

	"github.com/prometheus/client_golang/prometheus"
	"github.com/prometheus/client_golang/prometheus/promauto"
	"sigs.k8s.io/controller-runtime/pkg/log"
	"sigs.k8s.io/controller-runtime/pkg/metrics"

	"flotilla.dev/dns-monitor/internal/schedule"
)

const (
	checkInterval   = 5 * time.Second
	failuresToMove  = 2
	checksPerSecond = 200
	// firstProbesPerSecond paces an agent that starts with thousands of routes and no maps.
	firstProbesPerSecond = 2000
	firstProbeBurst      = 200
)

var failovers = promauto.With(metrics.Registry).NewCounterVec(prometheus.CounterOpts{
	Name: "flotilla_dns_failovers_total",
	Help: "Moves from a candidate that stopped answering to another.",
}, []string{"listener"})

// ID names one route on one listener.
type ID struct {
	Listener, Domain string
}

// Target is where one route may be reached from one listener.
type Target struct {
	ID
	Port uint16
	// Candidates has at least one address, the preferred first.
	Candidates []netip.Addr
	// Previous is the address in the map file, if there is one and it is still allowed.
	Previous netip.Addr
}

// Selector keeps a reachable candidate in use for each target.
type Selector struct {
	ctx           context.Context
	probe         Probe
	changed       func()
	first, checks *schedule.Queue

	mu      sync.Mutex
	watched map[ID]*watch
}

type watch struct {
	target Target
	ctx    context.Context
	stop   context.CancelFunc
	// inUse is invalid until the first probes have ended.
	inUse netip.Addr
}

// NewSelector returns a Selector that works until ctx ends, and calls changed
// whenever Choose would give another answer.
func NewSelector(ctx context.Context, probe Probe, changed func()) *Selector {
	return &Selector{
		ctx:     ctx,
		probe:   probe,
		changed: changed,
		first:   schedule.NewQueue(ctx, firstProbesPerSecond, firstProbeBurst),
		checks:  schedule.NewQueue(ctx, checksPerSecond, 1),
	}
}

// Choose returns the address to use for each target, and stops watching all
// others. It never waits: while a target's first probes run, it keeps its
// previous address or, lacking one, has none and makes complete false.
func (s *Selector) Choose(targets []Target) (chosen map[ID]netip.Addr, complete bool) {
	s.mu.Lock()
	defer s.mu.Unlock()
	chosen, complete = make(map[ID]netip.Addr, len(targets)), true
	watched := make(map[ID]*watch, len(s.watched))
	for _, target := range targets {
		if len(target.Candidates) == 1 {
			chosen[target.ID] = target.Candidates[0]
			continue
		}
		w := s.watchFor(target)
		watched[target.ID] = w
		switch {
		case w.inUse.IsValid():
			chosen[target.ID] = w.inUse
		case target.Previous.IsValid():
			chosen[target.ID] = target.Previous
		default:
			complete = false
		}
	}
	for id, w := range s.watched {
		if watched[id] != w {
			w.stop()
		}
	}
	s.watched = watched
	return chosen, complete
}

func (s *Selector) watchFor(target Target) *watch {
	old, known := s.watched[target.ID]
	if known && old.target.Port == target.Port && slices.Equal(old.target.Candidates, target.Candidates) {
		return old
	}
	ctx, stop := context.WithCancel(s.ctx)
	w := &watch{target: target, ctx: ctx, stop: stop}
	if !known && slices.Contains(target.Candidates, target.Previous) {
		w.inUse = target.Previous // The choice from before a restart.
		s.check(w, w.inUse, 0, time.Now())
		return w
	}
	s.find(s.first, w, 0, target.Candidates, func(found netip.Addr, _ time.Time) {
		s.use(w, cmp.Or(found, target.Candidates[0]))
	})
	return w
}

// find probes candidates after a delay, and tells then the first that is
// reachable, if any is, and when the probes began.
func (s *Selector) find(queue *schedule.Queue, w *watch, delay time.Duration, candidates []netip.Addr, then func(found netip.Addr, began time.Time)) {
	queue.After(w.ctx, delay, len(candidates), func() {
		began := time.Now()
		if found := s.firstReachable(w.ctx, candidates, w.target.Port); w.ctx.Err() == nil {
			then(found, began)
		}
	})
}

// check probes the address in use one interval after the last time, and goes on doing so.
func (s *Selector) check(w *watch, inUse netip.Addr, failures int, last time.Time) {
	s.find(s.checks, w, time.Until(last.Add(checkInterval)), []netip.Addr{inUse}, func(found netip.Addr, began time.Time) {
		switch {
		case found.IsValid():
			s.check(w, inUse, 0, began)
		case failures+1 < failuresToMove:
			s.check(w, inUse, failures+1, began)
		default:
			s.failOver(w, inUse, began)
		}
	})
}

func (s *Selector) failOver(w *watch, inUse netip.Addr, checked time.Time) {
	candidates := w.target.Candidates
	at := slices.Index(candidates, inUse)
	s.find(s.checks, w, 0, slices.Concat(candidates[at+1:], candidates[:at]), func(next netip.Addr, _ time.Time) {
		if !next.IsValid() {
			s.check(w, inUse, failuresToMove, checked)
			return
		}
		log.FromContext(w.ctx).Info("Failing over", "domain", w.target.Domain, "listener", w.target.Listener, "from", inUse, "to", next)
		failovers.WithLabelValues(w.target.Listener).Inc()
		s.use(w, next)
	})
}

func (s *Selector) use(w *watch, address netip.Addr) {
	s.mu.Lock()
	w.inUse = address
	s.mu.Unlock()
	s.changed()
	s.check(w, address, 0, time.Now())
}

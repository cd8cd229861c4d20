// Package failover chooses among the candidates of a route, which HAProxy cannot
// health-check because it learns each target only when a connection arrives.
package failover

import (
	"context"
	"net/netip"
	"slices"
	"sync"
	"time"

	"github.com/prometheus/client_golang/prometheus"
	"github.com/prometheus/client_golang/prometheus/promauto"
	"golang.org/x/time/rate"
	"sigs.k8s.io/controller-runtime/pkg/log"
	"sigs.k8s.io/controller-runtime/pkg/metrics"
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
	first, checks *rate.Limiter

	mu      sync.Mutex
	watched map[ID]*watch
}

type watch struct {
	target Target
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
		first:   rate.NewLimiter(firstProbesPerSecond, firstProbeBurst),
		checks:  rate.NewLimiter(checksPerSecond, 1),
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
	w := &watch{target: target, stop: stop}
	if !known && slices.Contains(target.Candidates, target.Previous) {
		w.inUse = target.Previous // The choice from before a restart.
	}
	go s.run(ctx, w, w.inUse)
	return w
}

func (s *Selector) run(ctx context.Context, w *watch, inUse netip.Addr) {
	candidates, port := w.target.Candidates, w.target.Port
	if !inUse.IsValid() {
		if inUse = s.firstReachable(ctx, s.first, candidates, port); !inUse.IsValid() {
			inUse = candidates[0]
		}
		s.use(w, inUse)
	}
	ticker := time.NewTicker(checkInterval)
	defer ticker.Stop()
	for failures := 0; ; {
		select {
		case <-ctx.Done():
			return
		case <-ticker.C:
		}
		if s.firstReachable(ctx, s.checks, []netip.Addr{inUse}, port).IsValid() {
			failures = 0
			continue
		}
		if failures++; failures < failuresToMove {
			continue
		}
		at := slices.Index(candidates, inUse)
		if next := s.firstReachable(ctx, s.checks, slices.Concat(candidates[at+1:], candidates[:at]), port); next.IsValid() {
			log.FromContext(ctx).Info("Failing over", "domain", w.target.Domain, "listener", w.target.Listener, "from", inUse, "to", next)
			failovers.WithLabelValues(w.target.Listener).Inc()
			inUse, failures = next, 0
			s.use(w, inUse)
		}
	}
}

func (s *Selector) use(w *watch, address netip.Addr) {
	s.mu.Lock()
	w.inUse = address
	s.mu.Unlock()
	s.changed()
}

// Package session keeps one cluster's results up to date, in the background.
// Rules are evaluated apart, so that a slow one delays no other.
package session

import (
	"context"
	"slices"
	"sync"
	"time"

	"golang.org/x/sync/singleflight"
	"k8s.io/apimachinery/pkg/types"
	"k8s.io/apimachinery/pkg/util/sets"
	"k8s.io/client-go/rest"

	"flotilla.dev/classifier-operator/api/v1alpha1"
	"flotilla.dev/classifier-operator/internal/observe"
	"flotilla.dev/classifier-operator/internal/report"
	"flotilla.dev/classifier-operator/internal/rule"
)

// gatherDelay is how long a result waits for others that are still pending, so
// that a new cluster is labelled in one write rather than one per Classifier.
const gatherDelay = 250 * time.Millisecond

// Session evaluates one cluster. None of its methods waits for the network.
type Session struct {
	ctx     context.Context
	stop    context.CancelFunc
	client  *observe.Client
	watcher *observe.Watcher
	scripts rule.Scripts
	notify  func()
	reads   singleflight.Group

	mu    sync.Mutex
	rules rule.Set
	// tasks exist only while the cluster is connected, so no result outlives an outage.
	tasks map[*rule.Rule]*task
	// clock counts the changes seen in the cluster.
	clock uint64
	// gathering says that a notification is on its way.
	gathering bool
	// heldBack says that Observe hid a result until another task has caught up.
	heldBack bool
}

// Start connects to a cluster. It calls notify when Observe has something new.
func Start(ctx context.Context, config *rest.Config, scripts rule.Scripts, notify func()) (*Session, error) {
	client, err := observe.NewClient(config)
	if err != nil {
		return nil, err
	}
	s := &Session{client: client, scripts: scripts, notify: notify, tasks: map[*rule.Rule]*task{}}
	s.ctx, s.stop = context.WithCancel(ctx)
	s.watcher = observe.NewWatcher(s.ctx, client, s)
	go s.watcher.Run()
	return s, nil
}

// Close ends all watches and connections.
func (s *Session) Close() { s.stop() }

// Observe makes rules the ones that are evaluated, and returns what is known.
// Removal delays are followed up for owners, the Classifiers that have labels to lose.
func (s *Session) Observe(rules rule.Set, owners sets.Set[string]) report.Observation {
	s.mu.Lock()
	defer s.mu.Unlock()
	if !slices.Equal(rules, s.rules) {
		s.rules = rules
		s.watcher.Need(rules.Needs())
		s.adjustTasks()
	}
	version, err := s.watcher.Version(s.ctx)
	if err != nil {
		return report.Unobserved(rules, err)
	}
	overtakers := s.overtakers()
	s.heldBack = overtakers.Len() > 0
	return report.Observation{Version: version, Results: rules.Results(func(r *rule.Rule) v1alpha1.ClassifierResult {
		t := s.tasks[r]
		if t == nil || overtakers.Has(t) {
			return r.Result(rule.Undecided(observe.ErrPending))
		}
		result := r.Result(t.verdict)
		if owners.Has(r.Name) && t.removalDue() {
			result.RemovalDue = !s.heirMayMatch(t)
			s.heldBack = s.heldBack || !result.RemovalDue
		}
		return result
	})}
}

// overtakers returns the tasks that have matched on a change which an older rule
// for the same key has yet to judge. Left alone, the faster would win the key.
func (s *Session) overtakers() sets.Set[*task] {
	found := sets.New[*task]()
	var olderAndBusy []*task
	for _, r := range s.rules {
		switch t := s.tasks[r]; {
		case t == nil:
		case t.behind(s.clock):
			olderAndBusy = append(olderAndBusy, t)
		case t.verdict.Result == v1alpha1.Match &&
			slices.ContainsFunc(olderAndBusy, func(older *task) bool { return older.behind(t.decidedAt) && older.rule.Rivals(r) }):
			found.Insert(t)
		}
	}
	return found
}

// heirMayMatch reports whether another rule for one of an owner's keys has yet to
// judge the change that ended the owner's match. Letting go now could leave a gap.
func (s *Session) heirMayMatch(owner *task) bool {
	for r, t := range s.tasks {
		if t != owner && t.behind(owner.decidedAt) && r.Rivals(owner.rule) {
			return true
		}
	}
	return false
}

// ConnectionChanged implements observe.Handler.
func (s *Session) ConnectionChanged() {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.adjustTasks()
	s.clock++
	for _, t := range s.tasks {
		t.schedule()
	}
	s.announce()
}

// ObjectChanged implements observe.Handler.
func (s *Session) ObjectChanged(query observe.Query, _ types.NamespacedName) {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.clock++
	for r, t := range s.tasks {
		if _, needed := r.Needs[query]; needed {
			t.schedule()
		}
	}
}

func (s *Session) adjustTasks() {
	wanted := sets.New[*rule.Rule]()
	if _, err := s.watcher.Version(s.ctx); err == nil {
		evaluated, _ := s.rules.Split()
		wanted.Insert(evaluated...)
	}
	for r, t := range s.tasks {
		if !wanted.Has(r) {
			t.stop()
			delete(s.tasks, r)
		}
	}
	s.clock++
	for r := range wanted {
		if s.tasks[r] == nil {
			s.tasks[r] = newTask(s, r)
			s.tasks[r].schedule()
		}
	}
}

// announce calls notify, at once unless more results are about to come.
func (s *Session) announce() {
	pending := false
	for _, t := range s.tasks {
		pending = pending || t.verdict.Reason == v1alpha1.ReasonPending
	}
	switch {
	case !pending:
		s.notify()
	case !s.gathering:
		s.gathering = true
		time.AfterFunc(gatherDelay, func() {
			s.mu.Lock()
			defer s.mu.Unlock()
			s.gathering = false
			s.notify()
		})
	}
}

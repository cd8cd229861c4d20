// Package runner takes an Infra's actions in the background, so that neither a
// slow cloud nor its rate limits hold up a worker.
package runner

import (
	"context"
	"sync"
	"time"

	"golang.org/x/sync/errgroup"
	"k8s.io/apimachinery/pkg/types"

	"flotilla.dev/infra-operator/internal/cloud"
	"flotilla.dev/infra-operator/internal/planner"
)

// callsAtOnce bounds the requests under way for one Infra.
const callsAtOnce = 8

// State is what has become of an Infra's last batch of actions.
type State struct {
	// Since is when this process first saw the Infra.
	Since   time.Time
	Running bool
	// Ended is when the last batch ended.
	Ended time.Time
	// Results are those that have yet to be stored.
	Results []planner.Result
}

// Runner runs one batch at a time for each Infra.
type Runner struct {
	ctx  context.Context
	wake func(types.NamespacedName)

	mu     sync.Mutex
	infras map[types.NamespacedName]*entry
}

type entry struct {
	State
	uid types.UID
}

// New returns a Runner that calls wake when a batch has ended.
func New(ctx context.Context, wake func(types.NamespacedName)) *Runner {
	return &Runner{ctx: ctx, wake: wake, infras: map[types.NamespacedName]*entry{}}
}

// State returns the state of an Infra, and must precede the other calls for it.
func (r *Runner) State(name types.NamespacedName, uid types.UID) State {
	r.mu.Lock()
	defer r.mu.Unlock()
	if e := r.infras[name]; e == nil || e.uid != uid {
		r.infras[name] = &entry{uid: uid, State: State{Since: time.Now()}}
	}
	return r.infras[name].State
}

// Stored drops the results, which the journal now holds.
func (r *Runner) Stored(name types.NamespacedName) {
	r.mu.Lock()
	defer r.mu.Unlock()
	r.infras[name].Results = nil
}

// Forget drops an Infra that is gone.
func (r *Runner) Forget(name types.NamespacedName) {
	r.mu.Lock()
	defer r.mu.Unlock()
	delete(r.infras, name)
}

// Start begins a batch.
func (r *Runner) Start(name types.NamespacedName, provider cloud.Provider, actions []cloud.Action) {
	r.mu.Lock()
	defer r.mu.Unlock()
	e := r.infras[name]
	e.Running = true
	go func() {
		results := make([]planner.Result, len(actions))
		var group errgroup.Group
		group.SetLimit(callsAtOnce)
		for i, action := range actions {
			group.Go(func() error {
				id, err := provider.Do(r.ctx, action)
				results[i] = planner.Result{Action: action, Created: id, Err: err, At: time.Now()}
				return nil
			})
		}
		_ = group.Wait() // The errors are in the results.

		r.mu.Lock()
		e.Running, e.Ended, e.Results = false, time.Now(), results
		r.mu.Unlock()
		r.wake(name)
	}()
}

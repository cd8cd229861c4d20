// Package background runs slow work for a reconciler without holding its worker.
package background

import (
	"context"
	"sync"
	"time"

	"k8s.io/apimachinery/pkg/types"

	"flotilla.dev/pkg/wake"
)

// patience is how long Run waits, so that quick work needs only one reconcile.
const patience = 250 * time.Millisecond

// Jobs runs at most one job per object, and wakes the object when a slow one ends.
// Jobs end with the process, so they must be safe to repeat. The zero value is ready to use.
type Jobs[R any] struct {
	wake.Source

	mu   sync.Mutex
	jobs map[types.NamespacedName]*job[R]
}

type job[R any] struct {
	intent string
	cancel func()
	done   chan struct{}
	result R
	// slow is true once Run has stopped waiting, and forgotten once nobody wants the result.
	slow, forgotten bool
}

// Run starts work unless it is running already, and returns its result, once,
// if it has ended. A job with another intent is first cancelled and waited for.
func (j *Jobs[R]) Run(ctx context.Context, key types.NamespacedName, intent string, work func(context.Context) R) (result R, done bool) {
	for {
		current, wanted := j.start(ctx, key, intent, work)
		if !j.await(key, current) {
			return result, false
		}
		if wanted {
			return current.result, true
		}
	}
}

func (j *Jobs[R]) start(ctx context.Context, key types.NamespacedName, intent string, work func(context.Context) R) (_ *job[R], wanted bool) {
	j.mu.Lock()
	defer j.mu.Unlock()
	if current := j.jobs[key]; current != nil {
		if current.intent != intent {
			current.forgotten = true
			current.cancel()
		}
		return current, !current.forgotten
	}
	ctx, cancel := context.WithCancel(context.WithoutCancel(ctx))
	started := &job[R]{intent: intent, cancel: cancel, done: make(chan struct{})}
	if j.jobs == nil {
		j.jobs = map[types.NamespacedName]*job[R]{}
	}
	j.jobs[key] = started
	go func() {
		defer cancel()
		started.result = work(ctx)
		j.mu.Lock()
		defer j.mu.Unlock()
		close(started.done)
		if started.slow {
			j.Wake(key)
		}
	}()
	return started, true
}

// await reports whether the job has ended, and drops it if so.
func (j *Jobs[R]) await(key types.NamespacedName, current *job[R]) bool {
	select {
	case <-current.done:
	case <-time.After(patience):
	}
	j.mu.Lock()
	defer j.mu.Unlock()
	return j.dropIfDone(key, current)
}

func (j *Jobs[R]) dropIfDone(key types.NamespacedName, current *job[R]) bool {
	select {
	case <-current.done:
		delete(j.jobs, key)
		return true
	default:
		current.slow = true
		return false
	}
}

// Forget cancels an object's job. One that is still running wakes the object
// when it ends, which leads here again.
func (j *Jobs[R]) Forget(key types.NamespacedName) {
	j.mu.Lock()
	defer j.mu.Unlock()
	if current := j.jobs[key]; current != nil {
		current.forgotten = true
		current.cancel()
		j.dropIfDone(key, current)
	}
}

// Package schedule runs the recurring work of thousands of routes without a
// goroutine for each. Waiting goroutines would be a fifth of a process's
// memory, and Go never frees all that they took.
package schedule

import (
	"context"
	"time"

	"golang.org/x/time/rate"
	"k8s.io/client-go/util/workqueue"
)

// Queue starts tasks in the order that they fall due, within a rate. It does not
// limit how many run at once, so one that hangs takes nothing from the others.
type Queue struct {
	tasks workqueue.TypedInterface[*task]
}

type task struct {
	ctx  context.Context
	cost int
	run  func()
}

// NewQueue returns a Queue that works until ctx ends.
func NewQueue(ctx context.Context, perSecond rate.Limit, burst int) *Queue {
	q := &Queue{tasks: workqueue.NewTyped[*task]()}
	context.AfterFunc(ctx, q.tasks.ShutDown)
	go q.dispatch(rate.NewLimiter(perSecond, burst))
	return q
}

// After calls run no sooner than delay, unless ctx has ended by then. The task
// counts cost times towards the rate.
func (q *Queue) After(ctx context.Context, delay time.Duration, cost int, run func()) {
	// client-go's delaying queue would keep the tasks that have left it in memory.
	time.AfterFunc(delay, func() { q.tasks.Add(&task{ctx: ctx, cost: cost, run: run}) })
}

func (q *Queue) dispatch(limiter *rate.Limiter) {
	for next, ended := q.tasks.Get(); !ended; next, ended = q.tasks.Get() {
		for paid := 0; paid < next.cost && limiter.Wait(next.ctx) == nil; {
			paid++
		}
		if next.ctx.Err() == nil {
			go next.run()
		}
		q.tasks.Done(next)
	}
}

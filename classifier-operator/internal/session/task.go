package session

import (
	"context"
	"time"

	"k8s.io/apimachinery/pkg/util/wait"

	"flotilla.dev/classifier-operator/api/v1alpha1"
	"flotilla.dev/classifier-operator/internal/observe"
	"flotilla.dev/classifier-operator/internal/rule"
)

const (
	// scriptInterval is how often scripts are rerun, since they may read the clock.
	scriptInterval = 10 * time.Minute
	// maxRest is the longest pause between evaluations of a cluster that keeps changing.
	maxRest = 200 * time.Millisecond
)

// task is one rule on one cluster. It has a goroutine only while it has work.
type task struct {
	session *Session
	rule    *rule.Rule
	ctx     context.Context
	stop    context.CancelFunc

	// Only the task's goroutine uses these.
	evaluator    *rule.Evaluator
	backoff      wait.Backoff
	scriptsRanAt time.Time

	// The session's lock guards the rest.
	verdict rule.Verdict
	// since is when the result and its reason began, and confirmed when it was last read live.
	since, confirmed time.Time
	// reconfirmAt is when a NoMatch is to be read live again, if ever.
	reconfirmAt time.Time
	// These are on the session's clock, with 0 for never: the first and the last
	// change that wait for an evaluation, the first that the running one covers,
	// and the last that the evaluation which began the result can have seen.
	firstQueued, lastQueued, running, decidedAt uint64
	working                                     bool
	alarm                                       *time.Timer
	alarmAt                                     time.Time
}

func newTask(s *Session, r *rule.Rule) *task {
	t := &task{
		session: s, rule: r, evaluator: rule.NewEvaluator(r, s.scripts), backoff: observe.NewBackoff(),
		scriptsRanAt: time.Now(), verdict: rule.Undecided(observe.ErrPending), since: time.Now(),
	}
	t.ctx, t.stop = context.WithCancel(s.ctx)
	context.AfterFunc(t.ctx, func() {
		s.mu.Lock()
		defer s.mu.Unlock()
		t.clearAlarm()
	})
	return t
}

// schedule asks for an evaluation.
func (t *task) schedule() {
	if t.lastQueued = t.session.clock; t.firstQueued == 0 {
		t.firstQueued = t.lastQueued
	}
	if !t.working {
		t.working = true
		go t.work()
	}
}

// scheduleAt asks for an evaluation no later than a time.
func (t *task) scheduleAt(at time.Time) {
	if t.ctx.Err() != nil || t.alarm != nil && !t.alarmAt.After(at) {
		return
	}
	t.clearAlarm()
	t.alarmAt, t.alarm = at, time.AfterFunc(time.Until(at), func() {
		t.session.mu.Lock()
		defer t.session.mu.Unlock()
		t.clearAlarm()
		t.session.clock++
		t.schedule()
	})
}

func (t *task) clearAlarm() {
	if t.alarm != nil {
		t.alarm.Stop()
		t.alarm = nil
	}
}

// behind reports whether a NoMatch may be about to end, over a change no later than moment.
func (t *task) behind(moment uint64) bool {
	unjudged := func(change uint64) bool { return change != 0 && change <= moment }
	return t.verdict.Result == v1alpha1.NoMatch && (unjudged(t.running) || unjudged(t.firstQueued))
}

// removalDue reports whether NoMatch was confirmed at both ends of the removal
// delay, and arranges the second confirmation. A timer alone would remove a
// label on the word of a watch that has silently hung.
func (t *task) removalDue() bool {
	if t.verdict.Result != v1alpha1.NoMatch {
		return false
	}
	due := t.since.Add(t.rule.RemovalDelay)
	if !t.confirmed.Before(due) {
		return true
	}
	if t.reconfirmAt.IsZero() {
		t.reconfirmAt = due
		t.scheduleAt(due)
	}
	return false
}

// round is one evaluation.
type round struct {
	began time.Time
	// moment is the last change that it covers.
	moment uint64
	// confirm says that a NoMatch must be read live.
	confirm bool
	// freshAfter is when a list must have been made to confirm it.
	freshAfter time.Time
}

func (t *task) work() {
	for {
		next, ok := t.begin()
		if !ok {
			return
		}
		evaluation, confirmed, retry := t.evaluate(next)
		rest := min(time.Since(next.began), maxRest)
		var retryAt time.Time
		if retry || evaluation.OverLimit {
			pause := t.backoff.Step()
			if retryAt = time.Now().Add(pause); evaluation.OverLimit {
				rest = pause // Not even a change in the cluster may rerun it sooner.
			}
		} else {
			t.backoff = observe.NewBackoff()
		}
		t.finish(evaluation.Verdict, confirmed, retryAt)
		observe.Sleep(t.ctx, rest)
	}
}

func (t *task) begin() (round, bool) {
	t.session.mu.Lock()
	defer t.session.mu.Unlock()
	if t.firstQueued == 0 || t.ctx.Err() != nil {
		t.working = false
		return round{}, false
	}
	t.running, t.firstQueued = t.firstQueued, 0
	now := time.Now()
	next := round{began: now, moment: t.lastQueued, freshAfter: now}
	next.confirm = t.verdict.Result != v1alpha1.NoMatch || !t.reconfirmAt.IsZero() && !now.Before(t.reconfirmAt)
	if t.verdict.Reason == v1alpha1.ReasonPending {
		next.freshAfter = t.since
	}
	return next, true
}

// evaluate judges from the watches, and then live if that gives a NoMatch that
// needs confirming. It asks for a retry if the two disagree.
func (t *task) evaluate(r round) (evaluation rule.Evaluation, confirmed, retry bool) {
	if r.began.Sub(t.scriptsRanAt) >= scriptInterval {
		t.evaluator.Forget()
		t.scriptsRanAt = r.began
	}
	evaluation = t.evaluator.Evaluate(t.ctx, t.session.watcher)
	if evaluation.Incomplete() {
		// Which constraint gets the blame must not depend on which list came first.
		evaluation.Verdict = rule.Undecided(observe.ErrPending)
	}
	if evaluation.Result != v1alpha1.NoMatch || !r.confirm {
		return evaluation, false, false
	}
	evaluation = t.evaluator.Confirm(t.ctx, live{session: t.session, round: r})
	return evaluation, true, evaluation.Result != v1alpha1.NoMatch
}

func (t *task) finish(verdict rule.Verdict, confirmed bool, retryAt time.Time) {
	t.session.mu.Lock()
	defer t.session.mu.Unlock()
	if t.ctx.Err() != nil {
		return
	}
	changed, now := verdict != t.verdict, time.Now()
	if verdict.Result != t.verdict.Result || verdict.Reason != t.verdict.Reason {
		t.since, t.decidedAt, t.reconfirmAt = now, t.session.clock, time.Time{}
	}
	if confirmed {
		t.confirmed, t.reconfirmAt = now, time.Time{}
	}
	t.verdict, t.running = verdict, 0

	for _, at := range []time.Time{retryAt, t.reconfirmAt} {
		if !at.IsZero() {
			t.scheduleAt(at)
		}
	}
	if t.rule.HasScripts() {
		t.scheduleAt(t.scriptsRanAt.Add(scriptInterval))
	}
	if changed || confirmed || t.session.heldBack {
		t.session.announce()
	}
}

// Package soak keeps changing an operator's objects while it injects faults, and
// checks the operator's promise. Each suite has a Subject; docs/soak.md lists them.
package soak

import (
	"context"
	"fmt"
	"math"
	"math/rand/v2"
	"sync/atomic"
	"time"

	"flotilla.dev/test/harness"
)

const (
	// faultsPerRound come between two rests, in which everything must settle.
	faultsPerRound = 50
	// settleTimeout outlasts the operators' back-offs on a busy machine.
	settleTimeout = 3 * time.Minute
	// breath is the time that the operator gets after a fault, and between two looks at it.
	breath = 250 * time.Millisecond
)

// Subject is an operator's objects and outside systems, with a record of what
// they should be. Its methods are called from one goroutine.
type Subject interface {
	// Change does one thing that a user might, without waiting for the result.
	Change()
	// Check returns how the promise is broken. It is called during faults too.
	Check() error
	// Settled returns what is still missing or left over, once the faults have ended.
	Settled() error
	// Clear deletes the objects, so that Settled shows what they leave behind.
	Clear()
}

// Scenario is one operator's soak.
type Scenario struct {
	Operator string
	// Variant tells an operator's scenarios apart.
	Variant string
	Promise string
	// Start starts the operator, and gives the rig its faults.
	Start func(*Rig) Subject
}

func (s Scenario) String() string {
	if s.Variant == "" {
		return s.Operator
	}
	return s.Operator + " " + s.Variant
}

// Options say how long a run is, and which.
type Options struct {
	Faults int
	// Seed fixes the faults, their order and their lengths.
	Seed uint64
}

// Rig is what a subject is built on.
type Rig struct {
	harness.T
	// Rand makes the subject's choices.
	Rand *rand.Rand

	faults []Fault
	// lasting holds, by target, what ends the latest fault.
	lasting map[string]func()
	// keepers restart the processes that have ended.
	keepers []func()
	// lastWrite is when the operator last wrote to the API server, in Unix nanoseconds.
	lastWrite atomic.Int64
	subject   Subject
	report    *Report
}

// Pick returns one of items.
func Pick[T any](r *Rig, items []T) T { return items[r.Rand.IntN(len(items))] }

// Run soaks an operator. Details of a failure go to standard error.
func Run(ctx context.Context, scenario Scenario, options Options) Report {
	report := Report{Scenario: scenario, Options: options}
	began := time.Now()
	report.Passed = harness.Run(ctx, func(t harness.T) {
		r := &Rig{T: t, Rand: rand.New(rand.NewPCG(options.Seed, 1)), lasting: map[string]func(){}, report: &report}
		r.subject = scenario.Start(r)
		defer r.endFaults()
		r.run(rand.New(rand.NewPCG(options.Seed, 2)))
	})
	report.Took = time.Since(began)
	return report
}

func (r *Rig) run(schedule *rand.Rand) {
	r.settle("before the first fault")
	for i, fault := range deal(schedule, r.faults, r.report.Faults) {
		r.change()
		r.change()
		// From 1 to 500 ms, most of them short, to land in quick and in slow steps of the work.
		time.Sleep(time.Duration(math.Pow(500, schedule.Float64()) * float64(time.Millisecond)))
		r.inject(fault, shortestFault+time.Duration(schedule.Int64N(int64(longestFault-shortestFault))))
		r.change()
		r.keepRunning()
		time.Sleep(breath)
		r.require(r.subject.Check(), fmt.Sprintf("after fault %d (%s)", i+1, fault.Name))
		if done := i + 1; done%faultsPerRound == 0 || done == r.report.Faults {
			r.settle(fmt.Sprintf("at rest after fault %d", done))
		}
	}
	r.subject.Clear()
	r.settle("after the objects were deleted")
}

func (r *Rig) change() {
	r.subject.Change()
	r.report.Changes++
}

func (r *Rig) keepRunning() {
	for _, keep := range r.keepers {
		keep()
	}
}

// settle ends the faults, and waits until the operator has caught up.
func (r *Rig) settle(when string) {
	r.endFaults()
	for deadline := time.Now().Add(settleTimeout); ; time.Sleep(breath) {
		r.keepRunning()
		r.require(r.subject.Check(), when)
		err := r.subject.Settled()
		if err == nil {
			return
		}
		if time.Now().After(deadline) {
			r.require(fmt.Errorf("%w, after %s without a fault", err, settleTimeout), when)
		}
	}
}

// require ends the run if the promise is broken, or the run was interrupted.
func (r *Rig) require(broken error, when string) {
	if r.Context().Err() != nil {
		r.FailNow()
	}
	if broken != nil {
		r.report.Broken = fmt.Errorf("%s: %w", when, broken)
		r.Logf("%s", r.report.Verdict())
		r.FailNow()
	}
}

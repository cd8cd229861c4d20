// Package scale takes the measurements that all five operators share: start-up,
// growth with ten times the objects, leader hand-over, and what is left when
// the objects have gone.
package scale

import (
	"fmt"
	"slices"
	"time"

	"flotilla.dev/test/harness"
)

const (
	growth, allowedGrowth = 10, 11.0
	// rest lets a process finish what it was doing before it is measured.
	rest = 3 * time.Second
)

// Workload is how an operator is loaded.
type Workload struct {
	// Objects names them, in the plural.
	Objects string
	// Usual is how many make a usual fleet.
	Usual int
	// Start runs the operator, without any such object, on a new cluster that is fit for so many.
	Start func(t harness.T, size int) Fleet
}

// Fleet is a running operator.
type Fleet struct {
	*harness.Cluster
	Manager *harness.Operator
	// Agent is nil unless the operator needs one.
	Agent *harness.Operator
	// Add creates more objects, and returns the time until the last has had its effect.
	Add func(count int) time.Duration
	// Inspect, if set, takes the operator's own measurements of the full fleet.
	Inspect func() []harness.Figure
	// Clear deletes the objects, and waits until the operator has cleaned up after them.
	Clear func()
}

type load struct {
	seconds, residentMiB float64
	figures              []harness.Figure
}

// Measure loads an operator at both sizes. Its garbage is collected only minutes
// later, so the caller does other work and then calls finish for the figures.
func Measure(t harness.T, w Workload) (finish func() (figures []harness.Figure, finished bool)) {
	var (
		small   load
		figures []harness.Figure
	)
	passed := harness.Run(t.Context(), func(t harness.T) {
		fleet := w.Start(t, w.Usual)
		figures = fleet.startUp(t)
		small = fleet.fill(t, w.Usual, w.Objects)
		figures = append(figures, small.figures...)
		figures = append(figures, fleet.handOver(t)...)
	})

	cleared, ended := make(chan struct{}), make(chan struct{})
	measureLarge := func(t harness.T) {
		fleet := w.Start(t, growth*w.Usual)
		time.Sleep(rest)
		before := fleet.holdings(t)
		large := fleet.fill(t, growth*w.Usual, w.Objects)
		figures = slices.Concat(figures, large.figures, []harness.Figure{
			{Measure: "Time for ten times the " + w.Objects, Value: large.seconds / small.seconds, Unit: "times", AtMost: new(allowedGrowth)},
			{Measure: "Memory for ten times the " + w.Objects, Value: large.residentMiB / small.residentMiB, Unit: "times", AtMost: new(allowedGrowth)},
		})
		full := fleet.holdings(t)
		fleet.Clear()
		close(cleared)
		figures = append(figures, fleet.awaitReturn(t, before, full)...)
	}
	go func() {
		defer close(ended)
		passed = passed && harness.Run(t.Context(), measureLarge)
	}()
	select {
	case <-cleared:
	case <-ended:
	}
	return func() ([]harness.Figure, bool) {
		<-ended
		return figures, passed
	}
}

func (f Fleet) processes() []*harness.Operator {
	if f.Agent == nil {
		return []*harness.Operator{f.Manager}
	}
	return []*harness.Operator{f.Manager, f.Agent}
}

// memory returns a figure for each process, and their sum.
func (f Fleet) memory(t harness.T, when string) (figures []harness.Figure, total float64) {
	time.Sleep(rest)
	for _, process := range f.processes() {
		resident := process.ResidentMiB(t)
		figures = append(figures, harness.Figure{Measure: fmt.Sprintf("%s: the %s's memory", when, process.From.Subcommand), Value: resident, Unit: "MiB"})
		total += resident
	}
	return figures, total
}

func (f Fleet) fill(t harness.T, count int, objects string) load {
	name, began := harness.Count(count)+" "+objects, time.Now()
	seconds := f.Add(count).Seconds()
	memory, resident := f.memory(t, name)
	writes := f.Requests(t, began, func(r harness.Request) bool {
		return r.IsWrite() && slices.ContainsFunc(f.processes(), func(p *harness.Operator) bool { return p.Account == r.Account })
	})
	figures := append([]harness.Figure{
		{Measure: name + ": all in effect", Value: seconds, Unit: "s"},
		{Measure: name + ": API writes for each, Events included", Value: float64(len(writes)) / float64(count)},
	}, memory...)
	if f.Inspect != nil {
		for _, figure := range f.Inspect() {
			figure.Measure = name + ": " + figure.Measure
			figures = append(figures, figure)
		}
	}
	return load{seconds: seconds, residentMiB: resident, figures: figures}
}

// Command bench measures the speed targets of the named operators, or of all,
// and fails if one is missed. Run it with 'make bench'.
package main

import (
	"context"
	"errors"
	"fmt"
	"math"
	"os"
	"os/signal"
	"runtime"
	"strconv"
	"strings"
	"syscall"
	"text/tabwriter"

	"flotilla.dev/test/harness"
	"flotilla.dev/test/scale"
	"flotilla.dev/test/suites"
)

func main() {
	if err := run(os.Args[1:]); err != nil {
		fmt.Fprintln(os.Stderr, "bench:", err)
		os.Exit(1)
	}
}

func run(operators []string) error {
	chosen, err := suites.Choose(operators)
	if err != nil {
		return err
	}
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt, syscall.SIGTERM)
	defer stop()

	var failures []string
	table := tabwriter.NewWriter(os.Stdout, 0, 0, 1, ' ', 0)
	fmt.Fprintln(table, "| Operator\t| Measure\t| Value\t| Target\t| Predecessor\t|\n|---\t|---\t|---\t|---\t|---\t|")
	harness.Run(harness.WithDefaultFlags(ctx), func(t harness.T) {
		var results []result
		for _, s := range chosen {
			if ctx.Err() == nil {
				results = append(results, start(t, s))
			}
		}
		fmt.Fprintln(os.Stderr, "==> Waiting for idle processes to give their memory back")
		for _, r := range results {
			figures, finished := r.finish()
			if !finished {
				failures = append(failures, r.operator+" did not finish")
			}
			for _, f := range figures {
				fmt.Fprintf(table, "| %s\t| %s\t| %s\t| %s\t| %s\t|\n", r.operator, f.Measure, amount(f.Value, f.Unit), target(f), f.Predecessor)
				if f.Missed() {
					failures = append(failures, r.operator+" missed: "+f.Measure)
				}
			}
		}
	})
	if err := table.Flush(); err != nil || failures == nil {
		return err
	}
	return errors.New(strings.Join(failures, "; "))
}

type result struct {
	operator string
	finish   func() (figures []harness.Figure, finished bool)
}

func start(t harness.T, s suites.Suite) result {
	fmt.Fprintf(os.Stderr, "==> Measuring %s on %d cores; this takes minutes\n", s.Operator, runtime.NumCPU())
	finishScale := scale.Measure(t, s.Workload)
	var figures []harness.Figure
	passed := harness.Run(t.Context(), func(t harness.T) { figures = s.Bench(t) })
	return result{s.Operator, func() ([]harness.Figure, bool) {
		more, finished := finishScale()
		return append(figures, more...), passed && finished
	}}
}

func target(f harness.Figure) (text string) {
	switch {
	case f.AtMost != nil:
		text = "≤ " + amount(*f.AtMost, f.Unit)
	case f.AtLeast != nil:
		text = "≥ " + amount(*f.AtLeast, f.Unit)
	}
	if f.Missed() {
		text += " MISSED"
	}
	return text
}

// amount shows three significant digits, or all those before the point.
func amount(value float64, unit string) string {
	number := strconv.FormatFloat(value, 'g', 3, 64)
	if math.Abs(value) >= 100 {
		number = harness.Count(int(math.Round(value)))
	}
	return strings.TrimSpace(number + " " + unit)
}

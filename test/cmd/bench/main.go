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
	"slices"
	"strconv"
	"strings"
	"syscall"
	"text/tabwriter"

	"flotilla.dev/test/classifier"
	"flotilla.dev/test/dns"
	"flotilla.dev/test/harness"
	"flotilla.dev/test/infra"
	"flotilla.dev/test/microvm"
	"flotilla.dev/test/scale"
	"flotilla.dev/test/storage"
)

type suite struct {
	operator string
	targets  func(harness.T) []harness.Figure
	workload scale.Workload
}

var suites = []suite{
	{"microvm-operator", microvm.Bench, microvm.Workload},
	{"classifier-operator", classifier.Bench, classifier.Workload},
	{"dns-monitor", dns.Bench, dns.Workload},
	{"storage-operator", storage.Bench, storage.Workload},
	{"infra-operator", infra.Bench, infra.Workload},
}

func main() {
	if err := run(os.Args[1:]); err != nil {
		fmt.Fprintln(os.Stderr, "bench:", err)
		os.Exit(1)
	}
}

func run(operators []string) error {
	for _, operator := range operators {
		if !slices.ContainsFunc(suites, func(s suite) bool { return s.operator == operator }) {
			return fmt.Errorf("there is no operator %q", operator)
		}
	}
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt, syscall.SIGTERM)
	defer stop()

	var failures []string
	table := tabwriter.NewWriter(os.Stdout, 0, 0, 1, ' ', 0)
	fmt.Fprintln(table, "| Operator\t| Measure\t| Value\t| Target\t| Predecessor\t|\n|---\t|---\t|---\t|---\t|---\t|")
	harness.Run(harness.WithDefaultFlags(ctx), func(t harness.T) {
		var results []result
		for _, s := range suites {
			if ctx.Err() == nil && (len(operators) == 0 || slices.Contains(operators, s.operator)) {
				results = append(results, s.start(t))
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

func (s suite) start(t harness.T) result {
	fmt.Fprintf(os.Stderr, "==> Measuring %s on %d cores; this takes minutes\n", s.operator, runtime.NumCPU())
	finishScale := scale.Measure(t, s.workload)
	var figures []harness.Figure
	passed := harness.Run(t.Context(), func(t harness.T) { figures = s.targets(t) })
	return result{s.operator, func() ([]harness.Figure, bool) {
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

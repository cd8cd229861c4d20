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
	"flotilla.dev/test/storage"
)

type suite struct {
	operator string
	measure  func(harness.T) []harness.Figure
}

var suites = []suite{
	{"microvm-operator", microvm.Bench},
	{"classifier-operator", classifier.Bench},
	{"dns-monitor", dns.Bench},
	{"storage-operator", storage.Bench},
	{"infra-operator", infra.Bench},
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

	table := tabwriter.NewWriter(os.Stdout, 0, 0, 2, ' ', 0)
	fmt.Fprintln(table, "OPERATOR\tMEASURE\tVALUE\tTARGET\tRESULT")
	var failures []string
	for _, s := range suites {
		if len(operators) > 0 && !slices.Contains(operators, s.operator) || ctx.Err() != nil {
			continue
		}
		fmt.Fprintf(os.Stderr, "==> Measuring %s on %d cores; this takes minutes\n", s.operator, runtime.NumCPU())
		var figures []harness.Figure
		if !harness.Run(ctx, func(t harness.T) { figures = s.measure(t) }) {
			failures = append(failures, s.operator+" did not finish")
		}
		for _, figure := range figures {
			target, result := judge(figure)
			fmt.Fprintf(table, "%s\t%s\t%s\t%s\t%s\n", s.operator, figure.Measure, amount(figure.Value, figure.Unit), target, result)
			if !figure.Met() {
				failures = append(failures, s.operator+" missed: "+figure.Measure)
			}
		}
	}
	if err := table.Flush(); err != nil || failures == nil {
		return err
	}
	return errors.New(strings.Join(failures, "; "))
}

func judge(figure harness.Figure) (target, result string) {
	switch {
	case figure.AtMost != nil:
		target = "at most " + amount(*figure.AtMost, figure.Unit)
	case figure.AtLeast != nil:
		target = "at least " + amount(*figure.AtLeast, figure.Unit)
	default:
		return "", ""
	}
	if figure.Met() {
		return target, "met"
	}
	return target, "MISSED"
}

// amount shows three significant digits, or all those before the point.
func amount(value float64, unit string) string {
	if math.Abs(value) >= 100 {
		return fmt.Sprintf("%.0f %s", value, unit)
	}
	return strconv.FormatFloat(value, 'g', 3, 64) + " " + unit
}

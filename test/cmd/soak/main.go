// Command soak injects faults into the named operators, or into all at once, and
// fails if one breaks its promise. Run it with 'make soak'.
package main

import (
	"context"
	"errors"
	"flag"
	"fmt"
	"math/rand/v2"
	"os"
	"os/signal"
	"slices"
	"sync"
	"syscall"

	"flotilla.dev/test/soak"
	"flotilla.dev/test/suites"
)

func main() {
	var options soak.Options
	flag.IntVar(&options.Faults, "faults", 200, "Faults for each operator")
	flag.Uint64Var(&options.Seed, "seed", rand.Uint64N(1_000_000), "Fixes the faults and their order; new each time")
	flag.Parse()
	if err := run(options, flag.Args()); err != nil {
		fmt.Fprintln(os.Stderr, "soak:", err)
		os.Exit(1)
	}
}

func scenarios(operators []string) (all []soak.Scenario, err error) {
	chosen, err := suites.Choose(operators)
	for _, suite := range chosen {
		all = append(all, suite.Soaks...)
	}
	return all, err
}

func run(options soak.Options, operators []string) error {
	if options.Faults < 1 {
		return fmt.Errorf("the number of faults must be at least 1, not %d", options.Faults)
	}
	chosen, err := scenarios(operators)
	if err != nil {
		return err
	}
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt, syscall.SIGTERM)
	defer stop()

	fmt.Fprintf(os.Stderr, "==> Injecting %d faults each, with seed %d; this takes minutes\n", options.Faults, options.Seed)
	reports := make([]soak.Report, len(chosen))
	var running sync.WaitGroup
	for i, scenario := range chosen {
		running.Go(func() {
			if reports[i] = soak.Run(ctx, scenario, options); ctx.Err() == nil {
				fmt.Printf("\n%s", reports[i])
			}
		})
	}
	running.Wait()
	if ctx.Err() != nil {
		return errors.New("interrupted")
	}

	fmt.Println()
	for _, report := range reports {
		fmt.Println(report.Verdict())
	}
	if slices.ContainsFunc(reports, func(r soak.Report) bool { return !r.Passed }) {
		return fmt.Errorf("failed with seed %d", options.Seed)
	}
	return nil
}

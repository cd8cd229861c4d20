package soak

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
	"text/tabwriter"
	"time"
)

// Report is what a run did and found.
type Report struct {
	Scenario Scenario
	Options
	// Tallies are sorted by name.
	Tallies []Tally
	Changes int
	Took    time.Duration
	// Passed is false if the promise is Broken, or the run could not go on.
	Passed bool
	Broken error
}

// Tally counts one kind of fault.
type Tally struct {
	Name     string
	Injected int
	// Busy counts those that began within a second of one of the operator's writes.
	Busy int
}

func (r *Report) count(name string, busy bool) {
	i, found := slices.BinarySearchFunc(r.Tallies, name, func(t Tally, name string) int { return cmp.Compare(t.Name, name) })
	if !found {
		r.Tallies = slices.Insert(r.Tallies, i, Tally{Name: name})
	}
	r.Tallies[i].Injected++
	if busy {
		r.Tallies[i].Busy++
	}
}

// Total adds the tallies up.
func (r Report) Total() Tally {
	total := Tally{Name: "all"}
	for _, tally := range r.Tallies {
		total.Injected += tally.Injected
		total.Busy += tally.Busy
	}
	return total
}

// Verdict says in one line how the run ended, and how to repeat one that failed.
func (r Report) Verdict() string {
	repeat := fmt.Sprintf("Repeat with: make soak ONLY=%s FAULTS=%d SEED=%d", r.Scenario.Operator, r.Faults, r.Seed)
	switch {
	case r.Broken != nil:
		return fmt.Sprintf("%s BROKE ITS PROMISE %s. %s", r.Scenario, strings.ReplaceAll(r.Broken.Error(), "\n", ": "), repeat)
	case !r.Passed:
		return fmt.Sprintf("%s FAILED, for the reason printed above. %s", r.Scenario, repeat)
	default:
		return fmt.Sprintf("%s kept its promise through %d faults and %d changes in %s, with seed %d",
			r.Scenario, r.Total().Injected, r.Changes, r.Took.Round(time.Second), r.Seed)
	}
}

// String returns the table of faults.
func (r Report) String() string {
	var text strings.Builder
	fmt.Fprintf(&text, "%s: %s\n", r.Scenario, r.Scenario.Promise)
	table := tabwriter.NewWriter(&text, 0, 0, 2, ' ', 0)
	fmt.Fprintln(table, "FAULT\tINJECTED\tWHILE BUSY")
	for _, tally := range append(slices.Clone(r.Tallies), r.Total()) {
		fmt.Fprintf(table, "%s\t%d\t%d\n", tally.Name, tally.Injected, tally.Busy)
	}
	_ = table.Flush() // A Builder takes every write.
	return text.String()
}

package harness

import (
	"math"
	"slices"
	"time"
)

// Figure is one row of the benchmark table.
type Figure struct {
	Measure string
	Value   float64
	Unit    string
	// AtMost and AtLeast are the target. A figure without either is only reported.
	AtMost, AtLeast *float64
}

// Met reports whether the value is within the target.
func (f Figure) Met() bool {
	return (f.AtMost == nil || f.Value <= *f.AtMost) && (f.AtLeast == nil || f.Value >= *f.AtLeast)
}

// Percentile returns the nearest-rank percentile of samples.
func Percentile(samples []time.Duration, percent float64) time.Duration {
	rank := int(math.Ceil(percent / 100 * float64(len(samples))))
	return slices.Sorted(slices.Values(samples))[max(rank, 1)-1]
}

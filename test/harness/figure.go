package harness

import (
	"math"
	"slices"
	"time"

	"golang.org/x/text/language"
	"golang.org/x/text/message"
)

// Figure is one row of the benchmark table.
type Figure struct {
	Measure string
	Value   float64
	Unit    string
	// AtMost and AtLeast are the target. A figure without either is only reported.
	AtMost, AtLeast *float64
	// Predecessor is the predecessor's figure; see Measured and FromSource.
	Predecessor string
}

// Measured marks a predecessor's figure that was taken by running it.
func Measured(figure string) string { return figure + " (measured)" }

// FromSource marks a predecessor's figure that was worked out from its source code.
func FromSource(figure string) string { return figure + " (from source)" }

// Count writes a number like 1,000.
func Count(n int) string { return message.NewPrinter(language.English).Sprint(n) }

// Missed reports whether the value is outside the target.
func (f Figure) Missed() bool {
	return f.AtMost != nil && f.Value > *f.AtMost || f.AtLeast != nil && f.Value < *f.AtLeast || math.IsNaN(f.Value)
}

// Percentile returns the nearest-rank percentile of samples.
func Percentile(samples []time.Duration, percent float64) time.Duration {
	rank := int(math.Ceil(percent / 100 * float64(len(samples))))
	return slices.Sorted(slices.Values(samples))[max(rank, 1)-1]
}

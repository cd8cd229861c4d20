package scale

import (
	"regexp"
	"slices"
	"strconv"
	"time"

	"github.com/stretchr/testify/require"

	"flotilla.dev/test/harness"
)

// returnTimeout covers client-go, which remembers an Event for up to twelve
// minutes, and Go, which collects garbage every two when idle.
const returnTimeout = 15 * time.Minute

// eventGoroutines covers the nine that a process starts with its first Event.
const eventGoroutines = 10

// holdings is what an operator's processes hold between them.
type holdings struct{ goroutines, sockets, heapMiB float64 }

func (f Fleet) holdings(t harness.T) (total holdings) {
	for _, process := range f.processes() {
		total.sockets += float64(process.Sockets(t))
		metrics := f.Scraper(t, process)(t)
		total.goroutines += sample(t, metrics, "go_goroutines")
		total.heapMiB += sample(t, metrics, "go_gc_heap_live_bytes") / (1 << 20)
	}
	return total
}

func sample(t harness.T, metrics, name string) float64 {
	match := regexp.MustCompile(`(?m)^` + name + ` (.+)$`).FindStringSubmatch(metrics)
	require.NotNil(t, match, "there is no metric %s", name)
	value, err := strconv.ParseFloat(match[1], 64)
	require.NoError(t, err)
	return value
}

// awaitReturn waits until the operator holds no more than it did, but for what its first object made it set up.
func (f Fleet) awaitReturn(t harness.T, before holdings) []harness.Figure {
	for deadline := time.Now().Add(returnTimeout); ; {
		time.Sleep(10 * time.Second)
		now := f.holdings(t)
		figures := []harness.Figure{
			{Measure: "After deleting those: goroutines above the start", Value: now.goroutines - before.goroutines, AtMost: new(eventGoroutines * float64(len(f.processes())))},
			{Measure: "After deleting those: connections above the start", Value: now.sockets - before.sockets, AtMost: new(2.0)},
			{Measure: "After deleting those: live heap above the start", Value: now.heapMiB - before.heapMiB, Unit: "MiB", AtMost: new(8.0)},
		}
		if !slices.ContainsFunc(figures, harness.Figure.Missed) || time.Now().After(deadline) {
			return figures
		}
	}
}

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

// What each process may keep, because its first object made it set that up.
const (
	// eventGoroutines covers the nine that start with the first Event.
	eventGoroutines = 10
	// cachesMiB covers decoders, and maps and queues that do not shrink.
	cachesMiB = 4
)

// goroutineRecord is the heap that Go keeps of every goroutine that has ended,
// for the next one. No program can free it.
const goroutineRecord = 480

// scavengeTime lets Go return the heap that it has just freed to the system.
const scavengeTime = time.Minute

// holdings is what an operator's processes hold between them.
type holdings struct{ goroutines, sockets, heapMiB, residentMiB float64 }

func (f Fleet) holdings(t harness.T) (total holdings) {
	for _, process := range f.processes() {
		total.sockets += float64(process.Sockets(t))
		total.residentMiB += process.ResidentMiB(t)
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

// awaitReturn waits until the operator holds no more than it did before it was full.
func (f Fleet) awaitReturn(t harness.T, before, full holdings) []harness.Figure {
	const after = "After deleting those: "
	processes, recordsMiB := float64(len(f.processes())), (full.goroutines-before.goroutines)*goroutineRecord/(1<<20)
	for deadline := time.Now().Add(returnTimeout); ; {
		time.Sleep(10 * time.Second)
		now := f.holdings(t)
		figures := []harness.Figure{
			{Measure: after + "goroutines above the start", Value: now.goroutines - before.goroutines, AtMost: new(eventGoroutines * processes)},
			{Measure: after + "connections above the start", Value: now.sockets - before.sockets, AtMost: new(2.0)},
			{Measure: after + "live heap above the start", Value: now.heapMiB - before.heapMiB, Unit: "MiB"},
			{Measure: after + "the same, less Go's records of ended goroutines", Value: now.heapMiB - before.heapMiB - recordsMiB, Unit: "MiB", AtMost: new(cachesMiB * processes)},
		}
		if !slices.ContainsFunc(figures, harness.Figure.Missed) || time.Now().After(deadline) {
			time.Sleep(scavengeTime)
			return append(figures, harness.Figure{Measure: after + "resident memory above the start", Value: f.holdings(t).residentMiB - before.residentMiB, Unit: "MiB"})
		}
	}
}

package scale

import (
	"slices"
	"strings"
	"time"

	"github.com/stretchr/testify/require"

	"flotilla.dev/pkg/operator"
	"flotilla.dev/test/harness"
)

// startUp restarts the manager, and times it until it holds the lease and has workers running.
func (f Fleet) startUp(t harness.T) []harness.Figure {
	var times []time.Duration
	for range 5 {
		f.Manager.Stop()
		logged, began := len(f.Manager.Log(t)), time.Now()
		f.Manager.Start(t)
		for !strings.Contains(f.Manager.Log(t)[logged:], "Starting workers") {
			require.Less(t, time.Since(began), harness.Timeout, "no worker has started")
			time.Sleep(5 * time.Millisecond)
		}
		times = append(times, time.Since(began))
		time.Sleep(time.Second) // The other controllers are still starting.
	}
	idle, _ := f.memory(t, "Idle")
	return append([]harness.Figure{{Measure: "Start-up, median of 5", Value: harness.Percentile(times, 50).Seconds(), Unit: "s"}}, idle...)
}

// handOver times the standby from the end of the leader to its first write, for an object made in between.
func (f Fleet) handOver(t harness.T) []harness.Figure {
	leader := f.Manager
	replace := func(end func(*harness.Process)) time.Duration {
		standby := f.StartOperator(t, leader.From)
		time.Sleep(rest)
		began := time.Now()
		end(leader.Process)
		ended := time.Now()
		leader = standby
		f.Add(1)
		writes := f.Requests(t, ended, func(r harness.Request) bool {
			return r.Account == leader.Account && r.IsWrite() && r.Resource != "events"
		})
		require.NotEmpty(t, writes)
		return writes[0].Received.Sub(began)
	}
	var graceful []time.Duration
	for range 5 {
		graceful = append(graceful, replace((*harness.Process).Stop))
	}
	return []harness.Figure{
		{Measure: "SIGTERM to the standby's first write, slowest of 5", Value: slices.Max(graceful).Seconds(), Unit: "s", AtMost: new(3.0)},
		{Measure: "SIGKILL to the standby's first write", Value: replace((*harness.Process).Kill).Seconds(), Unit: "s", AtMost: new(operator.LeaseDuration.Seconds() + 5)},
	}
}

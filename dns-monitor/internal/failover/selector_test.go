package failover

import (
	"context"
	"fmt"
	"net/netip"
	"sync"
	"testing"
	"testing/synctest"
	"time"

	"github.com/stretchr/testify/require"
)

var a, b, c = netip.MustParseAddr("10.0.0.1"), netip.MustParseAddr("10.0.0.2"), netip.MustParseAddr("10.0.0.3")

// network answers probes after a delay for each address, and is otherwise silent.
type network struct {
	*Selector
	mu     sync.Mutex
	delays map[netip.Addr]time.Duration
	probes int
}

func newNetwork(t *testing.T, delays map[netip.Addr]time.Duration) *network {
	n := &network{delays: delays}
	n.Selector = NewSelector(t.Context(), n.answer, func() {})
	return n
}

func (n *network) answer(ctx context.Context, target netip.AddrPort) bool {
	n.mu.Lock()
	delay, up := n.delays[target.Addr()]
	n.probes++
	n.mu.Unlock()
	if !up {
		delay = time.Hour
	}
	select {
	case <-ctx.Done():
		return false
	case <-time.After(delay):
		return true
	}
}

func (n *network) set(delays map[netip.Addr]time.Duration) {
	n.mu.Lock()
	defer n.mu.Unlock()
	n.delays = delays
}

func (n *network) probesDuring(period time.Duration) int {
	n.mu.Lock()
	n.probes = 0
	n.mu.Unlock()
	time.Sleep(period)
	n.mu.Lock()
	defer n.mu.Unlock()
	return n.probes
}

// after returns the choice for a target once some time has passed.
func (n *network) after(delay time.Duration, target Target) netip.Addr {
	n.Choose([]Target{target})
	time.Sleep(delay)
	synctest.Wait()
	chosen, _ := n.Choose([]Target{target})
	return chosen[target.ID]
}

func TestFirstChoice(t *testing.T) {
	for name, test := range map[string]struct {
		delays map[netip.Addr]time.Duration
		within time.Duration
		want   netip.Addr
	}{
		"all answer":          {map[netip.Addr]time.Duration{a: 0, b: 0, c: 0}, 0, a},
		"the first is slower": {map[netip.Addr]time.Duration{a: 100 * time.Millisecond, b: 0}, 100 * time.Millisecond, a},
		"the first is silent": {map[netip.Addr]time.Duration{b: time.Millisecond, c: 0}, headStart, b},
		"all are silent":      {nil, probeTimeout, a},
	} {
		t.Run(name, func(t *testing.T) {
			synctest.Test(t, func(t *testing.T) {
				require.Equal(t, test.want, newNetwork(t, test.delays).after(test.within, Target{Candidates: []netip.Addr{a, b, c}}))
			})
		})
	}
}

func TestFailOver(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		n := newNetwork(t, map[netip.Addr]time.Duration{a: 0, b: 0, c: 0})
		target := Target{Candidates: []netip.Addr{a, b, c}, Previous: b}
		require.Equal(t, b, n.after(time.Second, target), "the choice on disk stands")

		n.set(map[netip.Addr]time.Duration{a: 0, c: 0})
		require.Equal(t, b, n.after(7*time.Second, target), "one failure is not enough")
		require.Equal(t, c, n.after(5*time.Second, target), "the next candidate, within 15 seconds")

		n.set(nil)
		require.Equal(t, c, n.after(time.Minute, target), "none is reachable")
		n.set(map[netip.Addr]time.Duration{b: 0})
		require.Equal(t, b, n.after(10*time.Second, target))
	})
}

func TestNewCandidatesLeaveNoGap(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		n := newNetwork(t, map[netip.Addr]time.Duration{a: time.Second, b: time.Second})
		_, complete := n.Choose([]Target{{Candidates: []netip.Addr{b, c}}})
		require.False(t, complete)
		require.Equal(t, b, n.after(time.Second, Target{Candidates: []netip.Addr{b, c}}))

		moved := Target{Candidates: []netip.Addr{a, b}, Previous: b}
		require.Equal(t, b, n.after(0, moved))
		require.Equal(t, a, n.after(time.Second, moved))
	})
}

func TestChecksAreLimited(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		n := newNetwork(t, map[netip.Addr]time.Duration{a: 0})
		var targets []Target
		for i := range 3000 {
			targets = append(targets, Target{ID: ID{Domain: fmt.Sprint(i)}, Candidates: []netip.Addr{a, b}, Previous: a})
		}
		n.Choose(targets)
		time.Sleep(checkInterval)
		require.InDelta(t, 20*checksPerSecond, n.probesDuring(20*time.Second), 2)

		n.Choose([]Target{{Candidates: []netip.Addr{a}}})
		synctest.Wait()
		require.Zero(t, n.probesDuring(time.Minute), "neither removed targets nor a lone candidate")
	})
}

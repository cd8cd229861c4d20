package failover

import (
	"context"
	"net"
	"net/netip"
	"time"
)

const (
	probeTimeout = 2 * time.Second
	// headStart is how long a silent candidate holds back a later one that
	// answers. Firewalls drop packets, and a route should not wait out the timeout.
	headStart = 300 * time.Millisecond
)

// Probe reports whether an address takes connections.
type Probe func(ctx context.Context, address netip.AddrPort) bool

// DialTCP is the Probe that opens a connection and closes it again.
func DialTCP(ctx context.Context, address netip.AddrPort) bool {
	conn, err := new(net.Dialer).DialContext(ctx, "tcp", address.String())
	if err == nil {
		conn.Close()
	}
	return err == nil
}

// firstReachable probes candidates at once and returns the first, in their
// order, that answers; if none does, the address is invalid.
func (s *Selector) firstReachable(ctx context.Context, candidates []netip.Addr, port uint16) netip.Addr {
	ctx, cancel := context.WithTimeout(ctx, probeTimeout)
	defer cancel()
	type reply struct {
		index     int
		reachable bool
	}
	replies := make(chan reply, len(candidates))
	for i, candidate := range candidates {
		go func() { replies <- reply{i, s.probe(ctx, netip.AddrPortFrom(candidate, port))} }()
	}
	var (
		failed = make([]bool, len(candidates))
		// best is the first candidate that has answered, and first the first that still may.
		best, first = len(candidates), 0
		patience    <-chan time.Time
	)
	for first < best {
		select {
		case <-patience:
			return candidates[best]
		case r := <-replies:
			failed[r.index] = !r.reachable
			if r.reachable && patience == nil {
				patience = time.After(headStart)
			}
			if r.reachable {
				best = min(best, r.index)
			}
		}
		for first < best && failed[first] {
			first++
		}
	}
	if best == len(candidates) {
		return netip.Addr{}
	}
	return candidates[best]
}

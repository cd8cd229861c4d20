package dns

import (
	"fmt"
	"slices"
	"sync"
	"time"

	"k8s.io/apimachinery/pkg/util/wait"

	"flotilla.dev/dns-monitor/api/v1alpha1"
)

const (
	heldConnections = 20
	// probeInterval is about the shortest loss of the steady route that is sure to be seen.
	probeInterval = 25 * time.Millisecond
)

// soakTraffic holds connections open, and keeps making new ones to a route that never changes.
type soakTraffic struct {
	held []*connection

	// mu is held during a probe.
	mu   sync.Mutex
	lost error
}

func startTraffic(r *replica, steady *v1alpha1.SNIRoute) *soakTraffic {
	traffic := &soakTraffic{}
	var probing wait.Group
	probing.Start(func() {
		wait.Until(func() {
			traffic.mu.Lock()
			defer traffic.mu.Unlock()
			if traffic.lost == nil {
				traffic.lost = r.reach(api, "api."+steady.Spec.Domain, soakAddresses[0])
			}
		}, probeInterval, r.site.t.Context().Done())
	})
	r.site.t.Cleanup(func() {
		probing.Wait()
		traffic.release(len(traffic.held))
	})
	return traffic
}

// hold keeps a connection open in place of the oldest, or closes it.
func (t *soakTraffic) hold(conn *connection, keep bool) {
	if !keep {
		conn.Close()
		return
	}
	t.held = append(t.held, conn)
	t.release(max(len(t.held)-heldConnections, 0))
}

func (t *soakTraffic) release(oldest int) {
	for _, conn := range t.held[:oldest] {
		conn.Close()
	}
	t.held = slices.Delete(t.held, 0, oldest)
}

// without calls outage while there is no traffic.
func (t *soakTraffic) without(outage func()) {
	t.mu.Lock()
	defer t.mu.Unlock()
	t.release(len(t.held))
	outage()
}

func (t *soakTraffic) check() error {
	for _, conn := range t.held {
		if err := conn.ping(); err != nil {
			return fmt.Errorf("an open connection to %s was dropped: %w", conn.backend, err)
		}
	}
	t.mu.Lock()
	defer t.mu.Unlock()
	if t.lost != nil {
		return fmt.Errorf("a route that never changed was lost: %w", t.lost)
	}
	return nil
}

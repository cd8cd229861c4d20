package hosts

import (
	"context"
	"errors"
	"maps"
	"slices"
	"sync"
	"sync/atomic"
	"time"

	"flotilla.dev/microvm-operator/internal/flintlock"
)

// flintlock has no watch, so hosts are polled: the more is going on, the faster.
const (
	hurriedInterval   = 500 * time.Millisecond
	unsettledInterval = 2 * time.Second
	settledInterval   = 10 * time.Second
	// hurryPeriod is how long polls stay hurried after a create or a delete.
	hurryPeriod = 3 * time.Second
	// maxCalls bounds the calls under way to one host, polls aside.
	maxCalls = 16
)

// host is one connection and its poller.
type host struct {
	access flintlock.Access
	client flintlock.Client
	view   atomic.Pointer[View]
	calls  chan struct{}
	nudge  chan struct{}
	stop   context.CancelFunc

	mu         sync.Mutex
	watchers   map[*Watch]struct{}
	sessions   map[*Session]struct{}
	followers  map[*Session]struct{}
	hurryUntil time.Time
}

func startHost(ctx context.Context, dial flintlock.Factory, access flintlock.Access) *host {
	ctx, stop := context.WithCancel(ctx)
	h := &host{
		access:    access,
		calls:     make(chan struct{}, maxCalls),
		nudge:     make(chan struct{}, 1),
		stop:      stop,
		watchers:  map[*Watch]struct{}{},
		sessions:  map[*Session]struct{}{},
		followers: map[*Session]struct{}{},
	}
	var err error
	if h.client, err = dial(access); err != nil {
		h.view.Store(&View{Health: Unreachable, Err: err})
		return h
	}
	h.view.Store(&View{Since: time.Now()})
	go h.run(ctx)
	return h
}

func (h *host) run(ctx context.Context) {
	defer h.client.Close()
	for {
		started := time.Now()
		vms, err := h.client.List(ctx)
		if ctx.Err() != nil {
			return
		}
		if before := h.view.Load(); err != nil {
			h.publish(before, before.Failed(err))
		} else {
			h.publish(before, before.Listed(started, vms))
		}
		h.pause(ctx, time.Now())
	}
}

// pause waits for the next poll, which a nudge may bring forward.
func (h *host) pause(ctx context.Context, since time.Time) {
	for {
		select {
		case <-h.nudge:
		case <-time.After(time.Until(since.Add(h.interval()))):
			return
		case <-ctx.Done():
			return
		}
	}
}

func (h *host) interval() time.Duration {
	view := h.view.Load()
	h.mu.Lock()
	defer h.mu.Unlock()
	switch {
	case time.Now().Before(h.hurryUntil), view.Health == Faltering:
		return hurriedInterval
	case view.changing, view.Health == Unreachable, len(h.followers) > 0:
		return unsettledInterval
	default:
		return settledInterval
	}
}

// publish wakes the objects that the new view concerns, and no others.
func (h *host) publish(before, after *View) {
	h.view.Store(after)
	health := before.Health != after.Health || !errors.Is(before.Err, after.Err)
	h.mu.Lock()
	defer h.mu.Unlock()
	for session := range h.sessions {
		_, following := h.followers[session]
		if health || following || session.overtakenBy(before, after) || !slices.Equal(before.VMs[session.name], after.VMs[session.name]) {
			session.wake()
		}
	}
	// With followers, even an unchanged list can show that a claim holds no room.
	if health || len(h.followers) > 0 || !maps.EqualFunc(before.VMs, after.VMs, slices.Equal) {
		for watch := range h.watchers {
			watch.wake()
		}
	}
}

// update changes the host's subscribers or pace, and reports whether any subscriber is left.
func (h *host) update(change func()) (inUse bool) {
	h.mu.Lock()
	defer h.mu.Unlock()
	change()
	select {
	case h.nudge <- struct{}{}:
	default:
	}
	return len(h.watchers)+len(h.sessions) > 0
}

func (h *host) hurry() {
	h.update(func() { h.hurryUntil = time.Now().Add(hurryPeriod) })
}

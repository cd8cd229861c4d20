// Package hosts keeps one connection and one poller per host and set of
// credentials. Reconcilers read what the pollers saw and start calls in the
// background, so no worker ever waits for a host.
package hosts

import (
	"context"
	"slices"
	"sync"

	"k8s.io/apimachinery/pkg/types"

	"flotilla.dev/microvm-operator/internal/flintlock"
)

// Pool holds the hosts that are in use. A host is closed with its last user.
type Pool struct {
	ctx  context.Context
	dial flintlock.Factory

	mu    sync.Mutex
	hosts map[flintlock.Access]*host
}

// NewPool returns a pool whose connections last no longer than ctx.
func NewPool(ctx context.Context, dial flintlock.Factory) *Pool {
	return &Pool{ctx: ctx, dial: dial, hosts: map[flintlock.Access]*host{}}
}

func (p *Pool) join(access flintlock.Access, subscribe func(*host)) *host {
	p.mu.Lock()
	defer p.mu.Unlock()
	h := p.hosts[access]
	if h == nil {
		h = startHost(p.ctx, p.dial, access)
		p.hosts[access] = h
	}
	h.update(func() { subscribe(h) })
	return h
}

func (p *Pool) leave(h *host, unsubscribe func()) {
	p.mu.Lock()
	defer p.mu.Unlock()
	if !h.update(unsubscribe) {
		h.stop()
		delete(p.hosts, h.access)
	}
}

// Users holds the watches and sessions of one controller's objects. Calls for
// one object must not overlap, which a controller's queue ensures.
type Users struct {
	pool *Pool
	wake func(types.NamespacedName)

	mu       sync.Mutex
	watches  map[types.NamespacedName]*Watch
	sessions map[types.NamespacedName]*Session
}

// Users returns an empty set of users. wake must not block.
func (p *Pool) Users(wake func(types.NamespacedName)) *Users {
	return &Users{pool: p, wake: wake, watches: map[types.NamespacedName]*Watch{}, sessions: map[types.NamespacedName]*Session{}}
}

// Watch is an object's interest in everything on some hosts.
type Watch struct {
	hosts []*host
	wake  func()
}

// Watch returns the views of hosts, and from now on wakes the object when one
// changes. It replaces the object's earlier watch.
func (u *Users) Watch(name types.NamespacedName, accesses []flintlock.Access) []*View {
	watch := &Watch{wake: func() { u.wake(name) }}
	views := make([]*View, len(accesses))
	for i, access := range accesses {
		h := u.pool.join(access, func(h *host) { h.watchers[watch] = struct{}{} })
		if !slices.Contains(watch.hosts, h) {
			watch.hosts = append(watch.hosts, h)
		}
		views[i] = h.view.Load()
	}
	u.replace(name, watch, nil)
	return views
}

// Session returns the session of a machine's VM. It replaces the machine's
// watch, and any session with another access or claim.
func (u *Users) Session(name types.NamespacedName, claim string, access flintlock.Access) *Session {
	if session := u.Held(name); session != nil && session.claim == claim && session.host.access == access {
		return session
	}
	session := newSession(u.pool.ctx, name, claim, func() { u.wake(name) })
	session.host = u.pool.join(access, func(h *host) { h.sessions[session] = struct{}{} })
	u.replace(name, nil, session)
	return session
}

// Held returns the machine's session, or nil.
func (u *Users) Held(name types.NamespacedName) *Session {
	u.mu.Lock()
	defer u.mu.Unlock()
	return u.sessions[name]
}

// Release ends an object's watch or session.
func (u *Users) Release(name types.NamespacedName) {
	u.replace(name, nil, nil)
}

// replace lets go of the old subscription only after the new one is in place,
// which keeps the hosts that they share open.
func (u *Users) replace(name types.NamespacedName, watch *Watch, session *Session) {
	u.mu.Lock()
	oldWatch, oldSession := swap(u.watches, name, watch), swap(u.sessions, name, session)
	u.mu.Unlock()
	if oldWatch != nil {
		for _, h := range oldWatch.hosts {
			u.pool.leave(h, func() { delete(h.watchers, oldWatch) })
		}
	}
	if oldSession != nil {
		oldSession.cancel()
		h := oldSession.host
		u.pool.leave(h, func() {
			delete(h.sessions, oldSession)
			delete(h.followers, oldSession)
		})
	}
}

func swap[V any](entries map[types.NamespacedName]*V, name types.NamespacedName, value *V) *V {
	old := entries[name]
	delete(entries, name)
	if value != nil {
		entries[name] = value
	}
	return old
}

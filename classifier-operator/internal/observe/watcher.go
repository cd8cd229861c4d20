package observe

import (
	"context"
	"sync"
	"time"

	"k8s.io/apimachinery/pkg/runtime/schema"
	"k8s.io/apimachinery/pkg/types"
	"k8s.io/utils/ptr"
)

// minProbeGap lets all the watches that broke together share one probe.
const minProbeGap = 200 * time.Millisecond

var crdQuery = Query{Kind: schema.GroupVersionKind{Group: "apiextensions.k8s.io", Version: "v1", Kind: "CustomResourceDefinition"}}

// Handler hears from a Watcher, on the Watcher's goroutines.
type Handler interface {
	// ConnectionChanged says that Version has a new answer.
	ConnectionChanged()
	// ObjectChanged says that List has. The zero key stands for any object.
	ObjectChanged(query Query, key types.NamespacedName)
}

// Watcher answers from memory, and never waits for the network. It keeps one
// watch for each query while the cluster answers, and otherwise only probes.
type Watcher struct {
	ctx     context.Context
	client  *Client
	handler Handler
	// doubt asks for a probe ahead of time.
	doubt Signal

	mu       sync.Mutex
	version  string
	problem  *Problem
	needs    Needs
	mirrors  map[Query]*mirror
	crds     *mirror
	crdUsers map[Signal]struct{}
}

// NewWatcher returns a Watcher that lives as long as ctx, once Run is called.
func NewWatcher(ctx context.Context, client *Client, handler Handler) *Watcher {
	return &Watcher{
		ctx: ctx, client: client, handler: handler, doubt: NewSignal(),
		problem: ErrPending, mirrors: map[Query]*mirror{}, crdUsers: map[Signal]struct{}{},
	}
}

// Run probes the cluster until the Watcher's context ends, then closes the client.
func (w *Watcher) Run() {
	defer w.client.Close()
	backoff := NewBackoff()
	for {
		version, err := w.client.Version(w.ctx)
		if w.ctx.Err() != nil {
			return
		}
		if w.setConnection(version, err) {
			w.handler.ConnectionChanged()
		}
		if err != nil {
			w.client.Close() // A socket that hangs must not be used again.
			Sleep(w.ctx, backoff.Step())
			continue
		}
		backoff = NewBackoff()
		if w.doubt.Wait(w.ctx, PollInterval) {
			Sleep(w.ctx, minProbeGap)
		}
	}
}

func (w *Watcher) setConnection(version string, err error) (changed bool) {
	w.mu.Lock()
	defer w.mu.Unlock()
	var problem *Problem
	if err != nil {
		problem = ProblemOf(err)
	}
	changed = version != w.version || !ptr.Equal(problem, w.problem)
	w.version, w.problem = version, problem
	w.adjustMirrors()
	return changed
}

// Need replaces the set of queries that are watched.
func (w *Watcher) Need(needs Needs) {
	w.mu.Lock()
	defer w.mu.Unlock()
	w.needs = needs
	w.adjustMirrors()
}

func (w *Watcher) adjustMirrors() {
	needs := w.needs
	if w.problem != nil {
		needs = nil
	}
	for query, m := range w.mirrors {
		if detail, needed := needs[query]; !needed || detail != m.detail {
			m.stop()
			delete(w.mirrors, query)
		}
	}
	for query, detail := range needs {
		if w.mirrors[query] == nil {
			w.mirrors[query] = w.startMirror(query, detail, func(key types.NamespacedName) { w.handler.ObjectChanged(query, key) })
		}
	}
}

// followCRDs sends on changed for each change to a CRD, until stop is called.
func (w *Watcher) followCRDs(changed Signal) (stop func()) {
	w.mu.Lock()
	defer w.mu.Unlock()
	w.crdUsers[changed] = struct{}{}
	if w.crds == nil {
		w.crds = w.startMirror(crdQuery, Revisions, func(types.NamespacedName) {
			w.mu.Lock()
			defer w.mu.Unlock()
			for user := range w.crdUsers {
				user.Send()
			}
		})
	} else {
		changed.Send() // The CRD may have come since the caller looked.
	}
	return func() {
		w.mu.Lock()
		defer w.mu.Unlock()
		if delete(w.crdUsers, changed); len(w.crdUsers) == 0 {
			w.crds.stop()
			w.crds = nil
		}
	}
}

// Version returns the cluster's version, or why it is not connected.
func (w *Watcher) Version(context.Context) (string, error) {
	w.mu.Lock()
	defer w.mu.Unlock()
	if w.problem != nil {
		return "", w.problem
	}
	return w.version, nil
}

// List answers a query that is needed, in no particular order.
func (w *Watcher) List(_ context.Context, query Query, detail Detail) (Listing, error) {
	m, err := w.mirror(query, detail)
	if err != nil {
		return Listing{}, err
	}
	return m.listing()
}

// Get returns one object of a query that is needed with its Content, or nil if there is none.
func (w *Watcher) Get(query Query, key types.NamespacedName) (*Object, error) {
	m, err := w.mirror(query, Content)
	if err != nil {
		return nil, err
	}
	return m.get(key)
}

func (w *Watcher) mirror(query Query, detail Detail) (*mirror, error) {
	w.mu.Lock()
	defer w.mu.Unlock()
	if w.problem != nil {
		return nil, w.problem
	}
	if m := w.mirrors[query]; m != nil && m.detail >= detail {
		return m, nil
	}
	return nil, ErrPending
}

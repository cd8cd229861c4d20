package observe

import (
	"context"
	"errors"
	"maps"
	"slices"
	"sync"
	"time"

	"github.com/prometheus/client_golang/prometheus"
	"github.com/prometheus/client_golang/prometheus/promauto"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/types"
	"k8s.io/apimachinery/pkg/util/wait"
	"k8s.io/apimachinery/pkg/watch"
	"k8s.io/utils/ptr"
	"sigs.k8s.io/controller-runtime/pkg/metrics"

	"flotilla.dev/classifier-operator/api/v1alpha1"
)

const (
	minWatchLife = 10 * time.Minute
	// discoveryLag is how long after a change to a CRD its kind is looked for.
	discoveryLag = 3 * time.Second
	// tooLargePause spares both sides from listing half a gigabyte over and over.
	tooLargePause = 10 * time.Minute
)

var openWatches = promauto.With(metrics.Registry).NewGauge(prometheus.GaugeOpts{
	Name: "flotilla_classifier_open_watches",
	Help: "Watches that are open on clusters.",
})

// mirror keeps the answer to one Query. A client-go informer will not do: it
// goes on serving its last state, as synced, while it cannot reach the server.
type mirror struct {
	watcher *Watcher
	query   Query
	detail  Detail
	// changed gets the object's key, or the zero key if anything may have changed.
	changed func(types.NamespacedName)
	stop    context.CancelFunc

	// size is that of the objects. Only the mirror's goroutine uses it.
	size int64

	mu      sync.Mutex
	problem *Problem
	objects map[types.NamespacedName]*Object
	// current has the same objects, unless they are nil after a change.
	current Listing
}

func (w *Watcher) startMirror(query Query, detail Detail, changed func(types.NamespacedName)) *mirror {
	ctx, stop := context.WithCancel(w.ctx)
	m := &mirror{watcher: w, query: query, detail: detail, changed: changed, stop: stop, problem: ErrPending}
	go m.run(ctx)
	return m
}

func (m *mirror) listing() (Listing, error) {
	m.mu.Lock()
	defer m.mu.Unlock()
	if m.problem != nil {
		return Listing{}, m.problem
	}
	if m.current.Objects == nil {
		m.current.Objects = slices.AppendSeq(make([]*Object, 0, len(m.objects)), maps.Values(m.objects))
	}
	return m.current, nil
}

func (m *mirror) get(key types.NamespacedName) (*Object, error) {
	m.mu.Lock()
	defer m.mu.Unlock()
	if m.problem != nil {
		return nil, m.problem
	}
	return m.objects[key], nil
}

func (m *mirror) run(ctx context.Context) {
	backoff := NewBackoff()
	for ctx.Err() == nil {
		began := time.Now()
		err := m.listAndWatch(ctx)
		if err == nil && time.Since(began) > discoveryLag || time.Since(began) > 2*RequestTimeout {
			backoff = NewBackoff()
		}
		if err != nil && ctx.Err() == nil {
			problem := describeRead("watch", m.query, err)
			m.replace(Listing{}, problem)
			if problem.Reason == v1alpha1.ReasonUnreachable {
				m.watcher.doubt.Send()
			}
			if problem.Reason == v1alpha1.ReasonTooLarge {
				Sleep(ctx, tooLargePause)
			}
		}
		Sleep(ctx, backoff.Step())
	}
}

// listAndWatch returns nil when it is time to list again.
func (m *mirror) listAndWatch(ctx context.Context) error {
	found, err := m.watcher.client.list(ctx, m.query, m.detail)
	switch {
	case err != nil:
		return err
	case found.Absent:
		m.replace(found.Listing, nil)
		m.awaitKind(ctx)
		return nil
	case !found.resource.watchable:
		m.replace(found.Listing, nil)
		Sleep(ctx, PollInterval)
		return nil
	}
	// The list counts only once it is certain that changes to it will be seen.
	published := false
	publish := func() {
		if !published {
			m.replace(found.Listing, nil)
			published, found.Listing = true, Listing{}
		}
	}
	for err == nil {
		err = m.follow(ctx, found.resource, &found.resourceVersion, publish)
	}
	if published && mustRelist(err) {
		return nil
	}
	return err
}

// follow applies the events of one watch, and advances resourceVersion.
func (m *mirror) follow(ctx context.Context, resource *Resource, resourceVersion *string, opened func()) error {
	life := wait.Jitter(minWatchLife, 1)
	watchCtx, cancel := context.WithTimeout(ctx, life+RequestTimeout)
	defer cancel()
	watchCtx, restartCount := countingFromEvent(watchCtx)
	opening := time.AfterFunc(RequestTimeout, cancel)
	stream, err := m.watcher.client.watch(watchCtx, resource, m.query, m.detail, metav1.ListOptions{
		ResourceVersion: *resourceVersion, AllowWatchBookmarks: true, TimeoutSeconds: new(int64(life.Seconds())),
	})
	if err == nil {
		defer stream.Stop()
	}
	if !opening.Stop() {
		return context.DeadlineExceeded
	} else if err != nil {
		return err
	}
	openWatches.Inc()
	defer openWatches.Dec()
	opened()

	began := time.Now()
	for event := range stream.ResultChan() {
		restartCount()
		if event.Type == watch.Error {
			return apierrors.FromObject(event.Object)
		}
		object, err := newObject(event.Object, m.detail)
		if err != nil {
			return err
		}
		*resourceVersion = event.Object.(metav1.Object).GetResourceVersion()
		if event.Type != watch.Bookmark && m.apply(event.Type, object) {
			m.changed(object.NamespacedName)
		}
		if m.size > m.watcher.client.limits.listing {
			return errTooMuch
		}
	}
	// client-go also reports a dropped connection as a watch that is already over.
	if time.Since(began) < time.Second {
		return errors.New("the connection was closed")
	}
	if ctx.Err() == nil {
		m.watcher.doubt.Send() // The server may have been replaced by another version.
	}
	return ctx.Err()
}

// awaitKind returns when the kind no longer seems to be absent.
func (m *mirror) awaitKind(ctx context.Context) {
	crdChanged := NewSignal()
	defer m.watcher.followCRDs(crdChanged)()
	var lastChange time.Time
	for {
		pause := PollInterval
		if since := time.Since(lastChange); since < discoveryLag {
			pause = since + 50*time.Millisecond
		}
		if crdChanged.Wait(ctx, pause) {
			lastChange = time.Now()
		}
		if resource, err := m.watcher.client.discover(ctx, m.query.Kind); resource != nil || err != nil || ctx.Err() != nil {
			return
		}
	}
}

// apply reports whether the event changed anything that the mirror keeps.
func (m *mirror) apply(event watch.EventType, object *Object) bool {
	m.mu.Lock()
	defer m.mu.Unlock()
	old, known := m.objects[object.NamespacedName]
	switch {
	case event == watch.Deleted:
		delete(m.objects, object.NamespacedName)
	case known && m.detail == Labels && slices.Equal(old.Labels, object.Labels):
		return false
	default:
		m.objects[object.NamespacedName] = object
	}
	m.size += m.objects[object.NamespacedName].size() - old.size()
	m.current = Listing{}
	return true
}

func (m *mirror) replace(listing Listing, problem *Problem) {
	objects := make(map[types.NamespacedName]*Object, len(listing.Objects))
	m.size = 0
	for _, object := range listing.Objects {
		m.size += object.size()
		objects[object.NamespacedName] = object
	}
	m.mu.Lock()
	repeated := problem != nil && ptr.Equal(problem, m.problem)
	m.problem, m.objects, m.current = problem, objects, listing
	m.mu.Unlock()
	if !repeated {
		m.changed(types.NamespacedName{})
	}
}

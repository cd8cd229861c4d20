package inventory

import (
	"cmp"
	"context"
	"slices"
	"sync"
	"time"

	"k8s.io/apimachinery/pkg/types"

	"flotilla.dev/infra-operator/internal/cloud"
)

const (
	// watchInterval is the time between listings while something is changing.
	watchInterval = time.Second
	// maxErrorInterval caps the back-off after failed listings.
	maxErrorInterval = 30 * time.Second
	// errorsTolerated is how many listings in a row may fail before anybody is told.
	errorsTolerated = 2
)

// Listing is one Infra's share of the latest complete listing.
type Listing struct {
	cloud.Inventory
	// At is when the listing was asked for; zero until one has succeeded.
	At time.Time
	// Err is set while listings keep failing.
	Err error
}

// Region polls one region for all the Infras in it.
type Region struct {
	cloud.Provider
	Catalog Catalog

	wake  func(types.NamespacedName)
	stop  context.CancelFunc
	nudge chan struct{}

	mu       sync.Mutex
	byOwner  map[string]cloud.Inventory
	at       time.Time
	failures int
	err      error
	members  map[types.NamespacedName]member
}

type member struct {
	uid types.UID
	// watching asks for frequent listings.
	watching bool
}

// Listing returns what the cloud holds for an Infra.
func (r *Region) Listing(owner types.UID) Listing {
	r.mu.Lock()
	defer r.mu.Unlock()
	return Listing{Inventory: r.byOwner[string(owner)], At: r.at, Err: r.err}
}

// Watch says whether an Infra waits for the listing to change.
func (r *Region) Watch(name types.NamespacedName, watching bool) {
	r.mu.Lock()
	defer r.mu.Unlock()
	r.members[name] = member{uid: r.members[name].uid, watching: watching}
	select {
	case r.nudge <- struct{}{}:
	default:
	}
}

func (r *Region) run(ctx context.Context, cluster string, period time.Duration) {
	for lastSync := (time.Time{}); ctx.Err() == nil; {
		started := time.Now()
		inventory, err := r.List(ctx, cluster)
		everybody := time.Since(lastSync) >= period
		if everybody {
			lastSync = started
		}
		r.publish(started, ByOwner(inventory, cluster), err, everybody)
		r.pause(ctx, started, time.Now(), period)
	}
}

func (r *Region) pause(ctx context.Context, started, ended time.Time, period time.Duration) {
	for {
		next := started.Add(period)
		r.mu.Lock()
		for _, m := range r.members {
			if m.watching {
				next = time.Time{}
			}
		}
		if r.failures > 0 {
			next = ended.Add(min(watchInterval<<min(r.failures-1, 5), maxErrorInterval))
		}
		r.mu.Unlock()
		select {
		case <-r.nudge:
		case <-time.After(max(time.Until(next), time.Until(ended.Add(watchInterval)))):
			return
		case <-ctx.Done():
			return
		}
	}
}

// publish wakes the Infras that are watching or whose resources have changed.
func (r *Region) publish(at time.Time, byOwner map[string]cloud.Inventory, err error, everybody bool) {
	r.mu.Lock()
	defer r.mu.Unlock()
	before, wasFailing := r.byOwner, r.err != nil
	if err == nil {
		r.byOwner, r.at, r.failures, r.err = byOwner, at, 0, nil
	} else if r.failures++; r.failures > errorsTolerated && (r.err == nil || cloud.AnswerOf(r.err) != cloud.AnswerOf(err)) {
		r.err = err // The first of its kind stays: the text varies, and ends up in status.
	}
	everybody = everybody || before == nil || wasFailing != (r.err != nil)
	for name, m := range r.members {
		old, current := before[string(m.uid)], r.byOwner[string(m.uid)]
		if everybody || m.watching || !slices.Equal(old.Instances, current.Instances) || !slices.Equal(old.Volumes, current.Volumes) {
			r.wake(name)
		}
	}
}

// ByOwner splits a cluster's resources by Infra, each in a stable order.
func ByOwner(inventory cloud.Inventory, cluster string) map[string]cloud.Inventory {
	// Pages can overlap while resources come and go.
	slices.SortFunc(inventory.Instances, func(a, b cloud.Instance) int { return cmp.Compare(a.ID, b.ID) })
	slices.SortFunc(inventory.Volumes, func(a, b cloud.Volume) int { return cmp.Compare(a.ID, b.ID) })
	byOwner := map[string]cloud.Inventory{}
	for _, instance := range slices.CompactFunc(inventory.Instances, func(a, b cloud.Instance) bool { return a.ID == b.ID }) {
		if own := byOwner[instance.Owner]; instance.Cluster == cluster {
			own.Instances = append(own.Instances, instance)
			byOwner[instance.Owner] = own
		}
	}
	for _, volume := range slices.CompactFunc(inventory.Volumes, func(a, b cloud.Volume) bool { return a.ID == b.ID }) {
		if own := byOwner[volume.Owner]; volume.Cluster == cluster {
			own.Volumes = append(own.Volumes, volume)
			byOwner[volume.Owner] = own
		}
	}
	return byOwner
}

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

// Region polls one region for all the Infras in it. It lists everything once a
// period, and in between only the resources of the Infras that are watching.
type Region struct {
	cloud.Provider
	Catalog Catalog

	wake  func(types.NamespacedName)
	stop  context.CancelFunc
	nudge chan struct{}

	mu      sync.Mutex
	byOwner map[string]cloud.Inventory
	// at is the time of the last listing of everything, and laterAt that of each owner's since.
	at       time.Time
	laterAt  map[string]time.Time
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
	return Listing{Inventory: r.byOwner[string(owner)], At: cmp.Or(r.laterAt[string(owner)], r.at), Err: r.err}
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
	for syncDue := (time.Time{}); ctx.Err() == nil; {
		started := time.Now()
		var owners []string
		if started.Before(syncDue) {
			owners = r.watchers()
		}
		inventory, err := r.List(ctx, cluster, owners...)
		if err == nil && owners == nil {
			syncDue = started.Add(period)
		}
		r.publish(started, owners, ByOwner(inventory, cluster), err)
		r.pause(ctx, syncDue)
	}
}

func (r *Region) watchers() (owners []string) {
	r.mu.Lock()
	defer r.mu.Unlock()
	for _, m := range r.members {
		if m.watching {
			owners = append(owners, string(m.uid))
		}
	}
	return owners
}

func (r *Region) pause(ctx context.Context, syncDue time.Time) {
	r.mu.Lock()
	failures := r.failures
	r.mu.Unlock()
	select {
	case <-time.After(min(watchInterval<<min(max(failures-1, 0), 5), maxErrorInterval)):
	case <-ctx.Done():
	}
	for failures == 0 && r.watchers() == nil {
		select {
		case <-r.nudge:
		case <-time.After(time.Until(syncDue)):
			return
		case <-ctx.Done():
			return
		}
	}
}

// publish stores a listing of some owners or, if they are nil, of all. It wakes the Infras that have news.
func (r *Region) publish(at time.Time, owners []string, byOwner map[string]cloud.Inventory, err error) {
	r.mu.Lock()
	defer r.mu.Unlock()
	wasFailing := r.err != nil
	switch {
	case err != nil:
		if r.failures++; r.failures > errorsTolerated && (r.err == nil || cloud.AnswerOf(r.err) != cloud.AnswerOf(err)) {
			r.err = err // The first of its kind stays: the text varies, and ends up in status.
		}
	case owners == nil:
		r.byOwner, r.at, r.laterAt, r.failures, r.err = byOwner, at, map[string]time.Time{}, 0, nil
	default:
		for _, owner := range owners {
			r.byOwner[owner], r.laterAt[owner] = byOwner[owner], at
		}
		r.failures, r.err = 0, nil
	}
	everybody := owners == nil && err == nil || wasFailing != (r.err != nil)
	for name, m := range r.members {
		if everybody || m.watching || r.laterAt[string(m.uid)].Equal(at) {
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

// Package inventory lists each region once for all the Infras in it.
package inventory

import (
	"context"
	"sync"
	"time"

	"github.com/prometheus/client_golang/prometheus"
	"k8s.io/apimachinery/pkg/types"

	infrav1 "flotilla.dev/infra-operator/api/v1alpha1"
	"flotilla.dev/infra-operator/internal/cloud"
)

// lookupPatience lets a quick look-up spare its Infras a second reconcile.
const lookupPatience = 500 * time.Millisecond

// Regions holds a poller for each region that has an Infra.
type Regions struct {
	ctx       context.Context
	platforms map[infrav1.Platform]cloud.Platform
	cluster   string
	period    time.Duration
	wake      func(types.NamespacedName)

	mu      sync.Mutex
	regions map[location]*Region
}

type location struct {
	platform infrav1.Platform
	region   string
}

// NewRegions returns pollers that list a cluster's resources at least once a
// period, and call wake for the Infras that a listing concerns.
func NewRegions(ctx context.Context, platforms map[infrav1.Platform]cloud.Platform, cluster string, period time.Duration, wake func(types.NamespacedName)) *Regions {
	return &Regions{ctx: ctx, platforms: platforms, cluster: cluster, period: period, wake: wake, regions: map[location]*Region{}}
}

// Join returns a region, which from now on wakes the Infra.
func (r *Regions) Join(infra *infrav1.Infra, regionName string) (*Region, error) {
	r.mu.Lock()
	defer r.mu.Unlock()
	where := location{infra.Spec.Platform, regionName}
	region := r.regions[where]
	if region == nil {
		provider, err := r.platforms[where.platform].Open(regionName)
		if err != nil {
			return nil, err
		}
		ctx, stop := context.WithCancel(r.ctx)
		region = &Region{
			Provider: provider, Catalog: Catalog{patience: lookupPatience},
			wake: r.wake, stop: stop, nudge: make(chan struct{}, 1), members: map[types.NamespacedName]member{},
		}
		r.regions[where] = region
		go region.run(ctx, r.cluster, r.period)
	}
	region.mu.Lock()
	defer region.mu.Unlock()
	name := types.NamespacedName{Namespace: infra.Namespace, Name: infra.Name}
	region.members[name] = member{uid: infra.UID, watching: region.members[name].watching}
	return region, nil
}

// Leave forgets an Infra, and stops polling the regions that have no other.
func (r *Regions) Leave(name types.NamespacedName) {
	r.mu.Lock()
	defer r.mu.Unlock()
	for where, region := range r.regions {
		region.mu.Lock()
		if delete(region.members, name); len(region.members) == 0 {
			region.stop()
			delete(r.regions, where)
		}
		region.mu.Unlock()
	}
}

var orphans = prometheus.NewDesc("flotilla_infra_orphans",
	"Instances and volumes that have this cluster's tag but no Infra. They are left alone.", []string{"platform", "region"}, nil)

// Describe implements prometheus.Collector.
func (r *Regions) Describe(descriptions chan<- *prometheus.Desc) { descriptions <- orphans }

// Collect implements prometheus.Collector.
func (r *Regions) Collect(metrics chan<- prometheus.Metric) {
	r.mu.Lock()
	defer r.mu.Unlock()
	for where, region := range r.regions {
		metrics <- prometheus.MustNewConstMetric(orphans, prometheus.GaugeValue, float64(region.orphans()), string(where.platform), where.region)
	}
}

func (r *Region) orphans() (count int) {
	r.mu.Lock()
	defer r.mu.Unlock()
	known := map[string]bool{}
	for _, m := range r.members {
		known[string(m.uid)] = true
	}
	for owner, inventory := range r.byOwner {
		if known[owner] {
			continue
		}
		count += len(inventory.Volumes)
		for _, instance := range inventory.Instances {
			if !instance.Ended() {
				count++
			}
		}
	}
	return count
}

package inventory

import (
	"context"
	"fmt"
	"sync"
	"time"

	"flotilla.dev/infra-operator/internal/cloud"
)

// unknownFlavorTTL is how long the cloud's word holds that it has no such flavor.
const unknownFlavorTTL = 10 * time.Minute

// Flavors remembers a region's instance types, which never change.
type Flavors struct {
	mu      sync.Mutex
	known   map[string]cloud.Flavor
	unknown map[string]time.Time
}

// Lookup returns those of the named flavors that the cloud has.
func (f *Flavors) Lookup(ctx context.Context, provider cloud.Provider, names []string) (map[string]cloud.Flavor, error) {
	f.mu.Lock()
	defer f.mu.Unlock()
	if f.known == nil {
		f.known, f.unknown = map[string]cloud.Flavor{}, map[string]time.Time{}
	}
	found := map[string]cloud.Flavor{}
	for _, name := range names {
		if _, known := f.known[name]; !known && time.Since(f.unknown[name]) > unknownFlavorTTL {
			switch flavor, err := provider.Flavor(ctx, name); cloud.AnswerOf(err) {
			case cloud.Done:
				f.known[name] = flavor
			case cloud.Absent:
				f.unknown[name] = time.Now()
			default:
				return nil, fmt.Errorf("looking up flavor %s: %w", name, err)
			}
		}
		if flavor, known := f.known[name]; known {
			found[name] = flavor
		}
	}
	return found, nil
}

package inventory

import (
	"context"
	"fmt"
	"time"

	"flotilla.dev/infra-operator/internal/cloud"
)

const (
	// A flavor never changes, whereas an image can be withdrawn and a zone closed.
	flavorTTL = 365 * 24 * time.Hour
	imageTTL  = time.Minute
	zoneTTL   = time.Minute
)

// Catalog remembers what a region offers. Its look-ups run in the background,
// and each is shared by all who ask. The zero value waits for their answers.
type Catalog struct {
	// patience, if set, is how long after a look-up's start it is still waited for.
	patience time.Duration

	flavors memo[cloud.Flavor]
	images  memo[cloud.Image]
	zones   memo[string]
}

// Flavors returns those of the named flavors that the cloud has.
func (c *Catalog) Flavors(ctx context.Context, provider cloud.Provider, names []string) (map[string]cloud.Flavor, error) {
	return existing(names, func(name string) (cloud.Flavor, error) {
		return c.flavors.lookUp(ctx, name, flavorTTL, provider.Flavor).await(c.patience)
	})
}

// Images returns those of the named images that can be launched.
func (c *Catalog) Images(ctx context.Context, provider cloud.Provider, names []string) (map[string]cloud.Image, error) {
	return existing(names, func(name string) (cloud.Image, error) {
		return c.images.lookUp(ctx, name, imageTTL, provider.Image).await(c.patience)
	})
}

// Zone returns the zone of a subnet or, without one, the region's first.
func (c *Catalog) Zone(ctx context.Context, provider cloud.Provider, subnet string) (string, error) {
	return c.zones.lookUp(ctx, subnet, zoneTTL, provider.Zone).await(c.patience)
}

func existing[T any](names []string, get func(string) (T, error)) (map[string]T, error) {
	found := map[string]T{}
	for _, name := range names {
		switch value, err := get(name); cloud.AnswerOf(err) {
		case cloud.Done:
			found[name] = value
		case cloud.Absent:
		default:
			return nil, fmt.Errorf("looking up %s: %w", name, err)
		}
	}
	return found, nil
}

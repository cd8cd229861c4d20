package inventory

import (
	"context"
	"fmt"
	"sync"
	"time"

	"flotilla.dev/infra-operator/internal/cloud"
)

const (
	// A flavor never changes, whereas an image can be withdrawn.
	flavorTTL  = 365 * 24 * time.Hour
	imageTTL   = time.Minute
	absenceTTL = time.Minute
)

// Catalog remembers what a region offers. The zero value is ready to use.
type Catalog struct {
	flavors memo[cloud.Flavor]
	images  memo[cloud.Image]
}

// Flavors returns those of the named flavors that the cloud has.
func (c *Catalog) Flavors(ctx context.Context, provider cloud.Provider, names []string) (map[string]cloud.Flavor, error) {
	return c.flavors.lookUp(ctx, names, flavorTTL, provider.Flavor)
}

// Images returns those of the named images that can be launched.
func (c *Catalog) Images(ctx context.Context, provider cloud.Provider, names []string) (map[string]cloud.Image, error) {
	return c.images.lookUp(ctx, names, imageTTL, provider.Image)
}

type memo[T any] struct {
	// mu is held during calls, so that many Infras cause one.
	mu      sync.Mutex
	entries map[string]memoEntry[T]
}

type memoEntry[T any] struct {
	value   T
	exists  bool
	expires time.Time
}

func (m *memo[T]) lookUp(ctx context.Context, names []string, ttl time.Duration, ask func(context.Context, string) (T, error)) (map[string]T, error) {
	m.mu.Lock()
	defer m.mu.Unlock()
	if m.entries == nil {
		m.entries = map[string]memoEntry[T]{}
	}
	found := map[string]T{}
	for _, name := range names {
		if time.Now().After(m.entries[name].expires) {
			switch value, err := ask(ctx, name); cloud.AnswerOf(err) {
			case cloud.Done:
				m.entries[name] = memoEntry[T]{value: value, exists: true, expires: time.Now().Add(ttl)}
			case cloud.Absent:
				m.entries[name] = memoEntry[T]{expires: time.Now().Add(absenceTTL)}
			default:
				return nil, fmt.Errorf("looking up %s: %w", name, err)
			}
		}
		if entry := m.entries[name]; entry.exists {
			found[name] = entry.value
		}
	}
	return found, nil
}

package inventory

import (
	"context"
	"sync/atomic"
	"testing"
	"testing/synctest"
	"time"

	"github.com/stretchr/testify/require"

	"flotilla.dev/infra-operator/internal/cloud"
)

// slowCloud has one flavor, and answers after a delay.
type slowCloud struct {
	cloud.Provider
	delay, calls atomic.Int64
}

func (s *slowCloud) Flavor(ctx context.Context, name string) (cloud.Flavor, error) {
	s.calls.Add(1)
	select {
	case <-ctx.Done():
		return cloud.Flavor{}, ctx.Err()
	case <-time.After(time.Duration(s.delay.Load())):
	}
	if name != "small" {
		return cloud.Flavor{}, cloud.NoSuch("instance type", name)
	}
	return cloud.Flavor{VCPU: 2}, nil
}

func TestAHangingLookUpHoldsNoWorker(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		provider, catalog := &slowCloud{}, &Catalog{patience: lookupPatience}
		ask := func() (map[string]cloud.Flavor, error) {
			return catalog.Flavors(t.Context(), provider, []string{"small"})
		}
		provider.delay.Store(int64(time.Hour))
		began := time.Now()
		for range 100 {
			_, err := ask()
			require.ErrorIs(t, err, ErrPending)
		}
		require.Equal(t, lookupPatience, time.Since(began))
		require.EqualValues(t, 1, provider.calls.Load())

		time.Sleep(time.Minute)
		provider.delay.Store(int64(5 * time.Second))
		_, err := ask()
		require.ErrorIs(t, err, context.DeadlineExceeded, "the failure stands while the call is repeated")

		time.Sleep(time.Minute)
		flavors, err := ask()
		require.NoError(t, err)
		require.EqualValues(t, 2, flavors["small"].VCPU)
		require.EqualValues(t, 2, provider.calls.Load())
	})
}

func TestTheZeroCatalogWaitsAndForgetsAnAbsence(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		provider, catalog := &slowCloud{}, &Catalog{}
		provider.delay.Store(int64(5 * time.Second))
		for _, step := range []struct {
			pause time.Duration
			calls int64
		}{{0, 2}, {time.Second, 2}, {absenceTTL, 3}} {
			time.Sleep(step.pause)
			flavors, err := catalog.Flavors(t.Context(), provider, []string{"small", "misspelt"})
			require.NoError(t, err)
			require.Equal(t, map[string]cloud.Flavor{"small": {VCPU: 2}}, flavors)
			require.Equal(t, step.calls, provider.calls.Load())
		}
	})
}

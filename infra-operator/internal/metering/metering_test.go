package metering_test

import (
	"math/big"
	"testing"
	"time"

	"github.com/stretchr/testify/require"
	"k8s.io/apimachinery/pkg/api/resource"
	"pgregory.net/rapid"

	infrav1 "flotilla.dev/infra-operator/api/v1alpha1"
	"flotilla.dev/infra-operator/internal/metering"
)

func price(unit string, cents int64) infrav1.Price {
	return infrav1.Price{Unit: resource.MustParse(unit), Price: cents}
}

func TestKnownCosts(t *testing.T) {
	prices := map[string]infrav1.Price{infrav1.ResourceCPU: price("10", 112), infrav1.ResourceMemory: price("10Gi", 55), infrav1.ResourceVolume: price("100Gi", 35)}
	_, hour := metering.Hourly(infrav1.Quantities{VCPU: 4, MemoryMiB: 8192, VolumeGiB: 134}, prices)
	require.Equal(t, "135.700000", hour)
	_, minute := metering.Bill(infrav1.Quantities{VCPU: 4 * 60, MemoryMiB: 8192 * 60, VolumeGiB: 134 * 60}, prices)
	require.Equal(t, "2.261667", minute)
	_, unpriced := metering.Hourly(infrav1.Quantities{VCPU: 4}, nil)
	require.Equal(t, "0.000000", unpriced)

	// 0.0000005 and 0.0000015 cents lie half way, and go to the even digit.
	for cents, want := range map[int64]string{1: "0.000000", 3: "0.000002"} {
		_, total := metering.Hourly(infrav1.Quantities{VCPU: 1}, map[string]infrav1.Price{infrav1.ResourceCPU: price("2M", cents)})
		require.Equal(t, want, total)
	}
}

func TestCostIsWithinHalfAMillionthOfExact(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		used, cents, unit := rapid.Int64Min(0).Draw(t, "used"), rapid.Int64Min(0).Draw(t, "price"), rapid.Int64Min(1).Draw(t, "unit")
		_, total := metering.Bill(infrav1.Quantities{MemoryMiB: used}, map[string]infrav1.Price{
			infrav1.ResourceMemory: {Unit: *resource.NewQuantity(unit, resource.BinarySI), Price: cents},
		})
		exact := big.NewRat(used, unit)
		exact.Mul(exact, big.NewRat(cents, 3600)).Mul(exact, big.NewRat(1<<20, 1))
		billed, ok := new(big.Rat).SetString(total)
		require.True(t, ok)
		require.LessOrEqual(t, billed.Abs(billed.Sub(billed, exact)).Cmp(big.NewRat(5, 10_000_000)), 0)
	})
}

// Whatever the intervals, crashes and missing price lists, the records join up
// and hold every second of use once.
func TestUsageDoesNotDependOnTheWindows(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		infra, prices := &infrav1.Infra{}, &infrav1.InfraResource{}
		state := &infra.Status.Metering
		first := time.Unix(rapid.Int64Range(1e9, 2e9).Draw(t, "start"), 0)
		now, records := first, map[string]*infrav1.InfraUsage{}
		store := func(end time.Time) *infrav1.InfraUsageSpec {
			record := metering.Record(infra, end, prices)
			if records[record.Name] == nil {
				records[record.Name] = record
			}
			return &records[record.Name].Spec
		}

		var vcpu, want int64
		metering.Observe(state, now, metering.Reading{})
		for range rapid.IntRange(1, 30).Draw(t, "steps") {
			seconds := rapid.Int64Range(0, 600).Draw(t, "seconds")
			now, want = now.Add(time.Duration(seconds)*time.Second), want+vcpu*seconds
			prices.Spec.Interval = rapid.SampledFrom([]int32{1, 2, 7, 60}).Draw(t, "interval")
			switch step := rapid.SampledFrom([]string{"observe", "crash", "suspend"}).Draw(t, "step"); step {
			case "crash":
				if end := metering.WindowEnd(state, &prices.Spec); !state.Suspended && !end.After(now) {
					store(end)
				}
			case "suspend":
				vcpu = 0
				metering.Suspend(state, now)
			default:
				for end := metering.WindowEnd(state, &prices.Spec); !state.Suspended && !end.After(now); end = metering.WindowEnd(state, &prices.Spec) {
					require.Zero(t, end.Unix()%int64(prices.Spec.Interval*60))
					metering.Close(state, store(end))
				}
				vcpu = rapid.Int64Range(0, 8).Draw(t, "vcpu")
				metering.Observe(state, now, metering.Reading{Quantities: infrav1.Quantities{VCPU: vcpu}})
			}
		}
		for state.WindowStart.Time.Before(now) {
			metering.Close(state, store(now))
		}

		starts := map[int64]*infrav1.InfraUsageSpec{}
		for name, record := range records {
			_, start, _ := metering.ParseRecordName(name)
			starts[start.Unix()] = &record.Spec
		}
		var got int64
		at := first.Unix()
		for range records {
			require.Contains(t, starts, at)
			used := starts[at].Resources[infrav1.ResourceCPU].Used
			require.GreaterOrEqual(t, used, int64(0))
			got, at = got+used, starts[at].End.Unix()
		}
		require.Equal(t, now.Unix(), at)
		require.Equal(t, want, got)
	})
}

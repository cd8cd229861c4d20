package metering

import (
	"math/big"

	"gopkg.in/inf.v0"
	"k8s.io/apimachinery/pkg/api/resource"

	infrav1 "flotilla.dev/infra-operator/api/v1alpha1"
)

const (
	secondsPerHour = 3600
	decimalPlaces  = 6
)

// Bill prices a use in quantity-seconds. Each line is exact until its one
// rounding, and the total is the sum of the rounded lines.
func Bill(used infrav1.Quantities, prices map[string]infrav1.Price) (lines map[string]infrav1.UsageLine, total string) {
	lines = map[string]infrav1.UsageLine{}
	sum := inf.NewDec(0, decimalPlaces)
	for name, measure := range map[string]struct{ used, scale int64 }{
		infrav1.ResourceCPU:    {used.VCPU, 1},
		infrav1.ResourceMemory: {used.MemoryMiB, 1 << 20},
		infrav1.ResourceVolume: {used.VolumeGiB, 1 << 30},
	} {
		price, priced := prices[name]
		if !priced {
			price.Unit = *resource.NewQuantity(measure.scale, resource.BinarySI)
		}
		unit := price.Unit.DeepCopy() // AsDec changes its receiver.
		cost := new(inf.Dec).QuoRound(
			product(price.Price, measure.used, measure.scale),
			new(inf.Dec).Mul(unit.AsDec(), product(secondsPerHour)),
			decimalPlaces, inf.RoundHalfEven)
		sum.Add(sum, cost)
		lines[name] = infrav1.UsageLine{Used: measure.used, Unit: price.Unit, Price: price.Price, Cost: cost.String()}
	}
	return lines, sum.String()
}

// Hourly prices quantities for one hour.
func Hourly(quantities infrav1.Quantities, prices map[string]infrav1.Price) (map[string]infrav1.UsageLine, string) {
	return Bill(add(infrav1.Quantities{}, quantities, secondsPerHour), prices)
}

func product(factors ...int64) *inf.Dec {
	result := big.NewInt(1)
	for _, factor := range factors {
		result.Mul(result, big.NewInt(factor))
	}
	return inf.NewDecBig(result, 0)
}

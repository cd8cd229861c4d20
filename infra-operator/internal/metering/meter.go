// Package metering turns what an Infra uses into exact records without gaps.
//
// Use is counted in whole quantity-seconds. Status holds the open window, and
// only changes when the quantities do or a window closes.
package metering

import (
	"fmt"
	"strconv"
	"strings"
	"time"

	"k8s.io/apimachinery/pkg/api/equality"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/types"

	infrav1 "flotilla.dev/infra-operator/api/v1alpha1"
)

// Observe notes what is in use from now on. The first call opens the first window.
func Observe(m *infrav1.Metering, now time.Time, reading Reading) {
	if m.WindowStart.IsZero() {
		m.WindowStart, m.Since = second(now.Unix()), second(now.Unix())
	}
	if m.Suspended || m.Current != reading.Quantities || !equality.Semantic.DeepEqual(m.Hosts, reading.Hosts) {
		accrue(m, now.Unix())
		m.Current, m.Hosts, m.Suspended = reading.Quantities, reading.Hosts, false
	}
}

// Suspend stops counting until the next Observe. The open window stays open,
// since there are no prices to close it with.
func Suspend(m *infrav1.Metering, now time.Time) {
	if !m.WindowStart.IsZero() && !m.Suspended {
		Observe(m, now, Reading{})
		m.Suspended = true
	}
}

// WindowEnd returns the end of the open window: the first multiple of the
// interval that has all accrued use before it.
func WindowEnd(m *infrav1.Metering, prices *infrav1.InfraResourceSpec) time.Time {
	return NextBoundary(max(m.WindowStart.Unix(), m.Since.Unix()-1), prices)
}

// NextBoundary returns the first multiple of the interval after a Unix time.
func NextBoundary(after int64, prices *infrav1.InfraResourceSpec) time.Time {
	interval := int64(prices.Interval) * 60
	return time.Unix((after/interval+1)*interval, 0)
}

// Record returns the record that closes the open window at end.
func Record(infra *infrav1.Infra, end time.Time, prices *infrav1.InfraResource) *infrav1.InfraUsage {
	m := infra.Status.Metering
	accrue(&m, end.Unix())
	usage := &infrav1.InfraUsage{
		ObjectMeta: metav1.ObjectMeta{Namespace: prices.Namespace, Name: fmt.Sprintf("%s-%d", infra.UID, m.WindowStart.Unix())},
		Spec: infrav1.InfraUsageSpec{
			Infra:        infrav1.InfraReference{Namespace: infra.Namespace, Name: infra.Name, UID: infra.UID},
			ResourceName: prices.Spec.ResourceName,
			Start:        m.WindowStart,
			End:          m.Since,
			Hosts:        m.Hosts,
		},
	}
	usage.Spec.Resources, usage.Spec.Total = Bill(m.Accrued, prices.Spec.Resources)
	return usage
}

// ParseRecordName returns the Infra and the start of a record, if name is a record's.
func ParseRecordName(name string) (infra types.UID, start time.Time, ok bool) {
	i := strings.LastIndex(name, "-")
	seconds, err := strconv.ParseInt(name[i+1:], 10, 64)
	return types.UID(name[:max(i, 0)]), time.Unix(seconds, 0), i > 0 && err == nil
}

// Close moves the cursor past a stored record. That may be one from before a
// crash, with another end than the record that was just attempted.
func Close(m *infrav1.Metering, record *infrav1.InfraUsageSpec) {
	accrue(m, record.End.Unix())
	m.WindowStart = record.End
	m.Accrued = add(m.Accrued, infrav1.Quantities{
		VCPU:      record.Resources[infrav1.ResourceCPU].Used,
		MemoryMiB: record.Resources[infrav1.ResourceMemory].Used,
		VolumeGiB: record.Resources[infrav1.ResourceVolume].Used,
	}, -1)
}

// accrue counts up to a time. A clock that has gone back counts nothing twice.
func accrue(m *infrav1.Metering, until int64) {
	if seconds := until - m.Since.Unix(); seconds > 0 {
		m.Accrued, m.Since = add(m.Accrued, m.Current, seconds), second(until)
	}
}

// add returns a + b × factor.
func add(a, b infrav1.Quantities, factor int64) infrav1.Quantities {
	return infrav1.Quantities{VCPU: a.VCPU + b.VCPU*factor, MemoryMiB: a.MemoryMiB + b.MemoryMiB*factor, VolumeGiB: a.VolumeGiB + b.VolumeGiB*factor}
}

func second(unix int64) metav1.Time { return metav1.Unix(unix, 0) }

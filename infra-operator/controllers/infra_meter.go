package controllers

import (
	"context"
	"errors"
	"time"

	apierrors "k8s.io/apimachinery/pkg/api/errors"
	"sigs.k8s.io/controller-runtime/pkg/client"

	infrav1 "flotilla.dev/infra-operator/api/v1alpha1"
	"flotilla.dev/infra-operator/internal/metering"
)

// +kubebuilder:rbac:groups=infra.flotilla.dev,resources=infrausages,verbs=create;get

const (
	// maxClosings bounds the records that one reconcile writes after downtime.
	maxClosings = 50
	// closingRetry is the pause after a record could not be stored.
	closingRetry = 10 * time.Second
)

// meter is an Infra's metering during one reconcile.
type meter struct {
	client client.Client
	infra  *infrav1.Infra
	// prices is nil while nothing is metered.
	prices *infrav1.InfraResource
	now    time.Time
	// err is why the windows that have ended could not be closed.
	err error
}

// openMeter closes the windows that have ended, with the last observed quantities.
func (r *InfraReconciler) openMeter(ctx context.Context, infra *infrav1.Infra) *meter {
	m := &meter{client: r.client, infra: infra, now: time.Now()}
	if m.prices, m.err = metering.ActivePrices(ctx, r.client, r.MeteringNamespace); m.err == nil && m.prices == nil {
		metering.Suspend(&infra.Status.Metering, m.now)
	}
	for closed := 0; closed < maxClosings && m.err == nil && m.behind(); closed++ {
		m.err = m.close(ctx, m.windowEnd())
	}
	return m
}

func (m *meter) counting() bool {
	return m.prices != nil && !m.infra.Status.Metering.WindowStart.IsZero() && !m.infra.Status.Metering.Suspended
}

func (m *meter) windowEnd() time.Time {
	return metering.WindowEnd(&m.infra.Status.Metering, &m.prices.Spec)
}

func (m *meter) behind() bool { return m.counting() && !m.windowEnd().After(m.now) }

// observe notes a reading. While windows are being caught up with, it waits its
// turn; while they cannot be stored, the open one grows instead.
func (m *meter) observe(reading metering.Reading) {
	if m.prices != nil && (!m.behind() || m.err != nil) {
		metering.Observe(&m.infra.Status.Metering, m.now, reading)
	}
}

// nextClosing returns the time until there is a window to close; zero for never.
func (m *meter) nextClosing() time.Duration {
	switch {
	case m.err != nil:
		return closingRetry
	case m.counting():
		return max(time.Until(m.windowEnd()), time.Millisecond)
	default:
		return 0
	}
}

// finish stores the last record of an Infra that is going.
func (m *meter) finish(ctx context.Context) error {
	if m.err == nil && m.behind() {
		return errors.New("earlier usage records are still being written")
	}
	for m.err == nil && m.counting() && m.infra.Status.Metering.WindowStart.Unix() < m.now.Unix() {
		m.err = m.close(ctx, m.now)
	}
	return m.err
}

// close stores a record and then moves the cursor. After a crash between the
// two, the record that already exists is the one that counts.
func (m *meter) close(ctx context.Context, end time.Time) error {
	record := metering.Record(m.infra, end, m.prices)
	err := m.client.Create(ctx, record)
	if apierrors.IsAlreadyExists(err) {
		name := client.ObjectKeyFromObject(record)
		record = &infrav1.InfraUsage{}
		err = m.client.Get(ctx, name, record)
	}
	if err == nil && !record.Spec.End.After(record.Spec.Start.Time) {
		err = errors.New("InfraUsage " + record.Name + " does not end after its start: delete it")
	}
	if err == nil {
		metering.Close(&m.infra.Status.Metering, &record.Spec)
	}
	return err
}

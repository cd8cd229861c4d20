package agent

import (
	"context"
	"time"

	"github.com/prometheus/client_golang/prometheus"
	"github.com/prometheus/client_golang/prometheus/promauto"
	ctrl "sigs.k8s.io/controller-runtime"
	"sigs.k8s.io/controller-runtime/pkg/metrics"

	"flotilla.dev/dns-monitor/internal/haproxy"
)

const (
	// reloadTime is how long a reload may take before it counts as failed.
	reloadTime = 5 * time.Second
	// reloadRetry is long, because HAProxy pauses its listeners for about two
	// seconds whenever it tries in vain to bind a port.
	reloadRetry = 5 * time.Minute
)

var reloads = promauto.With(metrics.Registry).NewCounter(prometheus.CounterOpts{
	Name: "flotilla_dns_reloads_total",
	Help: "Reloads that the agent has asked HAProxy for.",
})

// reloader remembers the last reload, so that one is never asked for twice.
type reloader struct {
	replaced    haproxy.Worker
	fingerprint string
	at          time.Time
}

// reload has a worker replaced by one with the given configuration, and returns
// when to look again.
func (r *reloader) reload(ctx context.Context, dir haproxy.Dir, worker haproxy.Worker, fingerprint string) (time.Duration, error) {
	log := ctrl.LoggerFrom(ctx)
	if elapsed := time.Since(r.at); worker == r.replaced {
		if elapsed < reloadTime {
			return reloadTime - elapsed, nil
		}
		if fingerprint == r.fingerprint && elapsed < reloadRetry {
			log.Error(nil, "HAProxy has not loaded the new configuration and still serves the old one; its own log says why")
			return driftInterval, nil
		}
	}
	log.Info("Reloading HAProxy, because its configuration has changed")
	if err := dir.Reload(ctx); err != nil {
		return 0, err
	}
	reloads.Inc()
	*r = reloader{replaced: worker, fingerprint: fingerprint, at: time.Now()}
	return reloadTime, nil
}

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
	// reloadRetry is long, because a failed reload can interrupt HAProxy's listeners.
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
func (r *reloader) reload(ctx context.Context, dir haproxy.Dir, worker haproxy.Worker, config haproxy.Config) (time.Duration, error) {
	log := ctrl.LoggerFrom(ctx)
	if elapsed := time.Since(r.at); worker == r.replaced {
		if elapsed < reloadTime {
			return reloadTime - elapsed, nil
		}
		if config.Fingerprint == r.fingerprint && elapsed < reloadRetry {
			log.Error(nil, "HAProxy has not loaded the new configuration and still serves the old one; its own log says why")
			return driftInterval, nil
		}
	}
	if err := worker.CheckPorts(config); err != nil {
		log.Error(err, "HAProxy keeps its old configuration, because a new listener's port is taken; free it or choose another")
		return driftInterval, nil
	}
	log.Info("Reloading HAProxy, because its configuration has changed")
	if err := dir.Reload(ctx); err != nil {
		return 0, err
	}
	reloads.Inc()
	*r = reloader{replaced: worker, fingerprint: config.Fingerprint, at: time.Now()}
	return reloadTime, nil
}

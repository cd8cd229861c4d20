package flintlock

import (
	"path"
	"time"

	"github.com/prometheus/client_golang/prometheus"
	"github.com/prometheus/client_golang/prometheus/promauto"
	"google.golang.org/grpc/status"
	"sigs.k8s.io/controller-runtime/pkg/metrics"
)

var callSeconds = promauto.With(metrics.Registry).NewHistogramVec(prometheus.HistogramOpts{
	Name: "flotilla_microvm_host_call_duration_seconds",
	Help: "Calls to flintlock hosts, by method and gRPC code.",
}, []string{"method", "code"})

func observeCall(method string, err error, took time.Duration) {
	callSeconds.WithLabelValues(path.Base(method), status.Code(err).String()).Observe(took.Seconds())
}

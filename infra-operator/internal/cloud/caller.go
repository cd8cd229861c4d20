package cloud

import (
	"cmp"
	"context"
	"strings"
	"sync"
	"time"

	"github.com/prometheus/client_golang/prometheus"
	"github.com/prometheus/client_golang/prometheus/promauto"
	"golang.org/x/time/rate"
	"k8s.io/apimachinery/pkg/util/wait"
	"sigs.k8s.io/controller-runtime/pkg/metrics"
)

// CallTimeout bounds one request to a cloud.
const CallTimeout = 30 * time.Second

var (
	calls = promauto.With(metrics.Registry).NewCounterVec(prometheus.CounterOpts{
		Name: "flotilla_infra_cloud_calls_total",
		Help: "Requests to the clouds, by platform, action and outcome.",
	}, []string{"platform", "action", "outcome"})

	throttleBackoff = wait.Backoff{Duration: 100 * time.Millisecond, Factor: 2, Jitter: 1, Steps: 6}
)

// Caller paces the requests to one region. The SDKs' own retries are off: they
// would hide from the planner that a create's first attempt may have succeeded.
type Caller struct {
	Platform string
	// Classify turns the SDK's error into an *Error if the cloud answered.
	Classify func(error) error

	limiters sync.Map // of *rate.Limiter, by action
}

// Call makes a request within the action's rate, and repeats it only while it is throttled.
func (c *Caller) Call(ctx context.Context, action string, request func(context.Context) error) (err error) {
	limiter, _ := c.limiters.LoadOrStore(action, newLimiter(action))
	waitErr := wait.ExponentialBackoffWithContext(ctx, throttleBackoff, func(ctx context.Context) (bool, error) {
		if err := limiter.(*rate.Limiter).Wait(ctx); err != nil {
			return false, err
		}
		ctx, cancel := context.WithTimeout(ctx, CallTimeout)
		defer cancel()
		if err = request(ctx); err != nil {
			err = c.Classify(err)
		}
		calls.WithLabelValues(c.Platform, action, AnswerOf(err).String()).Inc()
		return AnswerOf(err) != Throttled, nil
	})
	return cmp.Or(err, waitErr)
}

// newLimiter follows EC2's token buckets, which are also within those of ECS.
func newLimiter(action string) *rate.Limiter {
	switch {
	case action == "RunInstances", action == "StartInstances":
		return rate.NewLimiter(2, 5)
	case strings.HasPrefix(action, "Describe"), strings.HasPrefix(action, "List"):
		return rate.NewLimiter(20, 50)
	default:
		return rate.NewLimiter(5, 50)
	}
}

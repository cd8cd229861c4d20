package operator

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"net/http"
	"time"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/runtime"
	clientgoscheme "k8s.io/client-go/kubernetes/scheme"
	"k8s.io/client-go/util/workqueue"
	ctrl "sigs.k8s.io/controller-runtime"
	"sigs.k8s.io/controller-runtime/pkg/cache"
	"sigs.k8s.io/controller-runtime/pkg/client"
	ctrlconfig "sigs.k8s.io/controller-runtime/pkg/config"
	"sigs.k8s.io/controller-runtime/pkg/controller"
	"sigs.k8s.io/controller-runtime/pkg/healthz"
	"sigs.k8s.io/controller-runtime/pkg/metrics/filters"
	metricsserver "sigs.k8s.io/controller-runtime/pkg/metrics/server"
)

// Every manager's role includes these rules. Leader election reports through
// core Events, and the metrics server checks its callers with the two reviews.
//
// +kubebuilder:rbac:groups=events.k8s.io,resources=events,verbs=create;patch
// +kubebuilder:rbac:groups=authentication.k8s.io,resources=tokenreviews,verbs=create
// +kubebuilder:rbac:groups=authorization.k8s.io,resources=subjectaccessreviews,verbs=create
// +kubebuilder:rbac:groups=coordination.k8s.io,resources=leases,verbs=get;create;update,namespace=flotilla-system
// +kubebuilder:rbac:groups="",resources=events,verbs=create;patch,namespace=flotilla-system

const (
	// LeaseDuration is how long a standby waits for a leader that has died.
	LeaseDuration = 15 * time.Second
	// leaseRetryPeriod bounds how long a standby takes to see a released lease:
	// client-go waits up to 2.2 times this long between tries.
	leaseRetryPeriod = 750 * time.Millisecond
	// reconcileTimeout is the deadline of every call that sets no shorter one.
	reconcileTimeout = 2 * time.Minute
	// A failed reconcile is tried again after a delay that doubles between these.
	firstRetry, longestRetry = 5 * time.Millisecond, 30 * time.Second
)

// NewController begins a controller whose back-off is bounded. The delay also
// doubles when a woken object fails, so under controller-runtime's bound of
// 1000 s a few seconds of outage can stall an object for many minutes.
func NewController(mgr ctrl.Manager) *ctrl.Builder {
	return ctrl.NewControllerManagedBy(mgr).WithOptions(controller.Options{RateLimiter: NewBackoff()}) //nolint:forbidigo // This is the one place.
}

// NewBackoff returns the delays between an object's retries.
func NewBackoff() workqueue.TypedRateLimiter[ctrl.Request] {
	return workqueue.NewTypedItemExponentialFailureRateLimiter[ctrl.Request](firstRetry, longestRetry)
}

func newManager(binary string, config Config, f *flags) (ctrl.Manager, error) {
	options, err := managerOptions(binary, config, f)
	if err != nil {
		return nil, err
	}
	restConfig, namespace, err := f.kubeconfig.Load()
	if err != nil {
		return nil, err
	}
	options.LeaderElectionNamespace = cmp.Or(f.leaseNamespace, namespace)
	if err := checkCluster(restConfig, options.Scheme, config.Requires); err != nil {
		return nil, err
	}
	mgr, err := ctrl.NewManager(restConfig, options)
	if err != nil {
		return nil, err
	}
	return mgr, errors.Join(
		mgr.AddHealthzCheck("process", healthz.Ping),
		mgr.AddReadyzCheck("caches", cachesSynced(mgr.GetCache())),
	)
}

func managerOptions(binary string, config Config, f *flags) (ctrl.Options, error) {
	if f.concurrency < 1 {
		return ctrl.Options{}, fmt.Errorf("--concurrency must be at least 1, not %d", f.concurrency)
	}
	options := ctrl.Options{
		Scheme:                        runtime.NewScheme(),
		LeaderElection:                f.leaderElect,
		LeaderElectionID:              binary + ".flotilla.dev",
		LeaderElectionReleaseOnCancel: true, // Safe, because the process ends with the manager.
		LeaseDuration:                 new(LeaseDuration),
		RetryPeriod:                   new(leaseRetryPeriod),
		HealthProbeBindAddress:        f.probeAddress.String(),
		PprofBindAddress:              f.profileAddress.String(),
		Metrics: metricsserver.Options{
			BindAddress:    f.metricsAddress.String(),
			SecureServing:  true,
			FilterProvider: filters.WithAuthenticationAndAuthorization,
		},
		Controller: ctrlconfig.Controller{MaxConcurrentReconciles: f.concurrency, ReconciliationTimeout: reconcileTimeout},
		Cache:      cache.Options{DefaultTransform: cache.TransformStripManagedFields()},
		// Reading one Secret must not pull every Secret into memory.
		Client: client.Options{Cache: &client.CacheOptions{DisableFor: []client.Object{&corev1.Secret{}}}},
	}
	err := errors.Join(clientgoscheme.AddToScheme(options.Scheme), config.Schemes.AddToScheme(options.Scheme))
	if err == nil && config.Configure != nil {
		err = config.Configure(&options)
	}
	return options, err
}

func cachesSynced(caches cache.Cache) healthz.Checker {
	return func(request *http.Request) error {
		ctx, cancel := context.WithTimeout(request.Context(), 500*time.Millisecond)
		defer cancel()
		if !caches.WaitForCacheSync(ctx) {
			return errors.New("the caches have not synced")
		}
		return nil
	}
}

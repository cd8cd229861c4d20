// Package agent keeps one HAProxy equal to an SNIProxy and its routes.
package agent

import (
	"context"
	"errors"
	"net/http"
	"net/netip"
	"sync/atomic"
	"time"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/fields"
	"k8s.io/apimachinery/pkg/util/wait"
	"k8s.io/client-go/util/workqueue"
	ctrl "sigs.k8s.io/controller-runtime"
	"sigs.k8s.io/controller-runtime/pkg/builder"
	"sigs.k8s.io/controller-runtime/pkg/cache"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/controller-runtime/pkg/controller"
	"sigs.k8s.io/controller-runtime/pkg/handler"
	"sigs.k8s.io/controller-runtime/pkg/source"

	"flotilla.dev/dns-monitor/api/v1alpha1"
	"flotilla.dev/dns-monitor/internal/failover"
	"flotilla.dev/dns-monitor/internal/haproxy"
	"flotilla.dev/pkg/conditions"
	"flotilla.dev/pkg/operator"
	"flotilla.dev/pkg/predicates"
	"flotilla.dev/pkg/wake"
)

// The two reviews let the metrics server check its callers, and store nothing.
//
// +kubebuilder:rbac:groups=dns.flotilla.dev,resources=sniproxies;sniroutes,verbs=list;watch,roleName=dns-monitor-agent
// +kubebuilder:rbac:groups=authentication.k8s.io,resources=tokenreviews,verbs=create,roleName=dns-monitor-agent
// +kubebuilder:rbac:groups=authorization.k8s.io,resources=subjectaccessreviews,verbs=create,roleName=dns-monitor-agent

const (
	workerPollInterval = 250 * time.Millisecond
	minBackoff         = 20 * time.Millisecond
	maxBackoff         = 2 * time.Second
)

// Agent serves one SNIProxy through the HAProxy that runs in Dir.
type Agent struct {
	ProxyName   string
	Dir         haproxy.Dir
	BindAddress netip.Addr
	// OwnPorts are those of the agent's probes and metrics, which HAProxy cannot have.
	OwnPorts []int32

	client   client.Reader
	selector *failover.Selector
	reloader reloader
	pacer    pacer
	// warm is set once every route has had a target. Until then a new replica takes no traffic.
	warm bool
	// holding says that HAProxy holds the maps.
	holding atomic.Bool
}

// CacheOnlyOwn keeps other proxies and their routes out of the cache.
func (a *Agent) CacheOnlyOwn(options *cache.Options) {
	options.ByObject = map[client.Object]cache.ByObject{
		&v1alpha1.SNIProxy{}: {Field: fields.OneTermEqualSelector("metadata.name", a.ProxyName)},
		&v1alpha1.SNIRoute{}: {Field: fields.OneTermEqualSelector(v1alpha1.ProxyNameField, a.ProxyName), Transform: operator.Transform(trim)},
	}
}

// trim drops what no plan depends on.
func trim(route *v1alpha1.SNIRoute) {
	route.Labels, route.Annotations = nil, nil
	route.Status.Conditions = []metav1.Condition{{Type: conditions.Ready, Status: conditions.Get(route, conditions.Ready).Status}}
}

// SetupWithManager starts the agent with the manager. Candidates are probed until ctx ends.
func (a *Agent) SetupWithManager(ctx context.Context, mgr ctrl.Manager) error {
	// Every change is the same request, so a burst of them costs one pass.
	request := ctrl.Request{NamespacedName: client.ObjectKey{Name: a.ProxyName}}
	anyChange := handler.EnqueueRequestsFromMapFunc(func(context.Context, client.Object) []ctrl.Request { return []ctrl.Request{request} })
	var chosen wake.Source
	a.client, a.pacer = mgr.GetClient(), newPacer()
	a.selector = failover.NewSelector(ctx, failover.DialTCP, func() { chosen.Wake(request.NamespacedName) })
	return errors.Join(
		mgr.AddHealthzCheck("files", func(*http.Request) error { return a.Dir.CheckConfig() }),
		mgr.AddReadyzCheck("haproxy", a.checkReady),
		operator.NewController(mgr).
			Named("haproxy").
			WithOptions(controller.Options{
				MaxConcurrentReconciles: 1,
				RateLimiter:             workqueue.NewTypedItemExponentialFailureRateLimiter[ctrl.Request](minBackoff, maxBackoff),
			}).
			Watches(&v1alpha1.SNIProxy{}, anyChange, builder.WithPredicates(predicates.IntentChanged())).
			Watches(&v1alpha1.SNIRoute{}, handler.EnqueueRequestsFromMapFunc(func(_ context.Context, route client.Object) []ctrl.Request {
				// An update comes here in both versions, so only routes that are not served before or after are skipped.
				if !route.(*v1alpha1.SNIRoute).Serving() {
					return nil
				}
				return []ctrl.Request{request}
			})).
			WatchesRawSource(&chosen).
			WatchesRawSource(source.Func(func(ctx context.Context, queue workqueue.TypedRateLimitingInterface[ctrl.Request]) error {
				queue.Add(request) // A proxy that was deleted while the agent was down causes no event.
				go a.watchWorker(ctx, func() { queue.Add(request) })
				return nil
			})).
			Complete(a),
	)
}

// watchWorker calls changed when HAProxy starts, stops or reloads, because a new
// worker may have read the files just before a change.
func (a *Agent) watchWorker(ctx context.Context, changed func()) {
	var last haproxy.Worker
	wait.UntilWithContext(ctx, func(ctx context.Context) {
		if worker, _ := a.Dir.Worker(ctx); worker != last { // The pass that follows reports the error.
			last = worker
			changed()
		}
	}, workerPollInterval)
}

func (a *Agent) checkReady(*http.Request) error {
	if !a.holding.Load() {
		return errors.New("HAProxy does not hold the maps")
	}
	return nil
}

package controllers

import (
	"context"
	"time"

	"github.com/prometheus/client_golang/prometheus"
	"github.com/prometheus/client_golang/prometheus/promauto"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/types"
	ctrl "sigs.k8s.io/controller-runtime"
	"sigs.k8s.io/controller-runtime/pkg/builder"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/controller-runtime/pkg/handler"
	"sigs.k8s.io/controller-runtime/pkg/metrics"

	"flotilla.dev/dns-monitor/api/v1alpha1"
	"flotilla.dev/dns-monitor/internal/policy"
	"flotilla.dev/pkg/conditions"
	"flotilla.dev/pkg/operator"
	"flotilla.dev/pkg/predicates"
	"flotilla.dev/pkg/status"
	"flotilla.dev/pkg/wake"
)

// +kubebuilder:rbac:groups=dns.flotilla.dev,resources=sniproxies/status,verbs=patch

// countDelay gathers a burst of route changes into one write of the counts.
const countDelay = 500 * time.Millisecond

// The values of the state label.
const (
	stateReady      = "ready"
	stateStale      = "stale"
	stateUnresolved = "unresolved"
	stateRefused    = "refused"
)

var routeCount = promauto.With(metrics.Registry).NewGaugeVec(prometheus.GaugeOpts{
	Name: "flotilla_dns_routes",
	Help: "Routes of each proxy, by state: ready, stale (serving while DNS fails), unresolved or refused.",
}, []string{"proxy", "state"})

// SNIProxyReconciler counts a proxy's routes.
type SNIProxyReconciler struct {
	Client client.Client
}

// SetupWithManager starts the controller with the manager.
func (r *SNIProxyReconciler) SetupWithManager(mgr ctrl.Manager) error {
	var counts wake.Source
	recount := handler.EnqueueRequestsFromMapFunc(func(_ context.Context, route client.Object) []ctrl.Request {
		counts.WakeAfter(client.ObjectKey{Name: route.(*v1alpha1.SNIRoute).Spec.ProxyName}, countDelay)
		return nil
	})
	return operator.NewController(mgr).
		For(&v1alpha1.SNIProxy{}, builder.WithPredicates(predicates.IntentChanged())).
		Watches(&v1alpha1.SNIProxy{}, counts.After(countDelay)).
		Watches(&v1alpha1.SNIRoute{}, recount).
		WatchesRawSource(&counts).
		Complete(status.AsReconciler(r.Client, mgr.GetEventRecorder(reporter), r))
}

// Forget implements status.Forgetter.
func (r *SNIProxyReconciler) Forget(key types.NamespacedName) {
	routeCount.DeletePartialMatch(prometheus.Labels{"proxy": key.Name})
}

// Reconcile implements status.Reconciler.
func (r *SNIProxyReconciler) Reconcile(ctx context.Context, proxy *v1alpha1.SNIProxy, _ *status.Patcher) status.Outcome {
	if _, err := policy.New(proxy); err != nil {
		return status.Stalled(v1alpha1.ReasonInvalidSpec, "Correct the %v", err)
	}
	routes, err := listRoutes(ctx, r.Client, routesOf(proxy))
	if err != nil {
		return status.Retry(err)
	}
	counts := map[string]int32{stateReady: 0, stateStale: 0, stateUnresolved: 0, stateRefused: 0}
	for i := range routes {
		counts[stateOf(&routes[i])]++
	}
	for state, count := range counts {
		routeCount.WithLabelValues(proxy.Name, state).Set(float64(count))
	}
	proxy.Status.Routes, proxy.Status.ReadyRoutes = int32(len(routes)), counts[stateReady]+counts[stateStale]
	return status.Ready(v1alpha1.ReasonConfigured, "Its Ready routes are served wherever 'dns-monitor agent --proxy %s' runs", proxy.Name)
}

func stateOf(route *v1alpha1.SNIRoute) string {
	switch {
	case route.Serving() && conditions.Get(route, v1alpha1.Resolved).Status == metav1.ConditionTrue:
		return stateReady
	case route.Serving():
		return stateStale
	case conditions.Get(route, v1alpha1.Accepted).Status == metav1.ConditionFalse:
		return stateRefused
	default:
		return stateUnresolved
	}
}

package controllers

import (
	"context"
	"net/netip"
	"strings"
	"time"

	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/types"
	ctrl "sigs.k8s.io/controller-runtime"
	"sigs.k8s.io/controller-runtime/pkg/builder"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/controller-runtime/pkg/handler"

	"flotilla.dev/dns-monitor/api/v1alpha1"
	"flotilla.dev/dns-monitor/internal/lookup"
	"flotilla.dev/dns-monitor/internal/policy"
	"flotilla.dev/pkg/conditions"
	"flotilla.dev/pkg/operator"
	"flotilla.dev/pkg/predicates"
	"flotilla.dev/pkg/status"
	"flotilla.dev/pkg/wake"
)

// +kubebuilder:rbac:groups=dns.flotilla.dev,resources=sniroutes/status,verbs=patch

// SNIRouteReconciler accepts or refuses a route and records its addresses.
type SNIRouteReconciler struct {
	Client    client.Client
	APIReader client.Reader

	lookups *lookup.Tracker
}

// SetupWithManager starts the controller with the manager. Look-ups run until ctx ends.
func (r *SNIRouteReconciler) SetupWithManager(ctx context.Context, mgr ctrl.Manager) error {
	var answered wake.Source
	r.lookups = lookup.NewTracker(ctx, answered.Wake)
	intent := builder.WithPredicates(predicates.IntentChanged())
	return operator.NewController(mgr).
		For(&v1alpha1.SNIRoute{}).
		WatchesRawSource(&answered).
		Watches(&v1alpha1.SNIRoute{}, r.routes(rivalsOf), intent).
		Watches(&v1alpha1.SNIProxy{}, r.routes(routesOf), intent).
		Watches(namespaceMetadata(), r.routes(routesIn), intent).
		Complete(status.AsReconciler(r.Client, mgr.GetEventRecorder(reporter), r))
}

func rivalsOf(route client.Object) client.ListOption {
	return client.MatchingFields{claimIndex: claimOf(route.(*v1alpha1.SNIRoute))}
}

func routesOf(proxy client.Object) client.ListOption {
	return client.MatchingFields{v1alpha1.ProxyNameField: proxy.GetName()}
}

func routesIn(namespace client.Object) client.ListOption {
	return client.InNamespace(namespace.GetName())
}

func (r *SNIRouteReconciler) routes(filter func(client.Object) client.ListOption) handler.EventHandler {
	return handler.EnqueueRequestsFromMapFunc(func(ctx context.Context, object client.Object) []ctrl.Request {
		return wake.Listed(ctx, r.Client, &v1alpha1.SNIRouteList{}, filter(object))
	})
}

// Forget implements status.Forgetter.
func (r *SNIRouteReconciler) Forget(key types.NamespacedName) { r.lookups.Forget(key) }

// Reconcile implements status.Reconciler.
func (r *SNIRouteReconciler) Reconcile(ctx context.Context, route *v1alpha1.SNIRoute, _ *status.Patcher) status.Outcome {
	var proxy v1alpha1.SNIProxy
	if err := r.Client.Get(ctx, client.ObjectKey{Name: route.Spec.ProxyName}, &proxy); apierrors.IsNotFound(err) {
		// The addresses stay, so that a proxy can be recreated even while DNS is down.
		return r.refuse(route, status.Waiting(v1alpha1.ReasonProxyNotFound, "There is no SNIProxy %s; create it", route.Spec.ProxyName))
	} else if err != nil {
		return status.Retry(err)
	}
	p, err := policy.New(&proxy)
	if err != nil {
		return status.Retry(err)
	}
	namespace, err := getNamespace(ctx, r.Client, r.APIReader, route.Namespace)
	if err != nil {
		return status.Retry(err)
	}
	rivals, err := listRoutes(ctx, r.Client, rivalsOf(route))
	if err != nil {
		return status.Retry(err)
	}
	if refusal := p.Accept(route, namespace, rivals); refusal != nil {
		route.Status.Addresses = nil
		return r.refuse(route, status.Stalled(refusal.Reason, "%s", refusal.Message))
	}

	key := client.ObjectKeyFromObject(route)
	if len(route.Spec.Addresses) > 0 {
		r.lookups.Forget(key)
		addresses, _ := p.Networks.Split(policy.ParseAddresses(route.Spec.Addresses))
		return accept(route, addresses, status.Ready(v1alpha1.ReasonStatic, "The addresses are those of the spec"))
	}
	job := lookup.NewJob(p, route.Spec.Domain)
	result := r.lookups.Follow(key, job, unresolvedSince(route))
	if result == nil {
		// The status stands until the first answer, so a restart writes nothing.
		return status.Outcome{}
	}
	return accept(route, job.Addresses(*result, policy.ParseAddresses(route.Status.Addresses)), describe(job, *result))
}

func (r *SNIRouteReconciler) refuse(route *v1alpha1.SNIRoute, outcome status.Outcome) status.Outcome {
	r.lookups.Forget(client.ObjectKeyFromObject(route))
	conditions.Remove(route, v1alpha1.Resolved)
	return outcome.Also(v1alpha1.Accepted)
}

func accept(route *v1alpha1.SNIRoute, addresses []netip.Addr, resolution status.Outcome) status.Outcome {
	conditions.Set(route, v1alpha1.Accepted, metav1.ConditionTrue, v1alpha1.ReasonAccepted, "The route may serve its domain")
	resolution.Mirror(route, v1alpha1.Resolved)
	route.Status.Addresses = policy.FormatAddresses(addresses)
	switch {
	case len(addresses) == 0:
		return resolution
	case conditions.IsTrue(route, v1alpha1.Resolved):
		return status.Ready(v1alpha1.ReasonRouted, "Connections go to %s", strings.Join(route.Status.Addresses, ", "))
	default:
		return status.Ready(v1alpha1.ReasonLastGoodAddresses, "DNS is failing, so connections still go to %s; see the Resolved condition",
			strings.Join(route.Status.Addresses, ", ")).Warning()
	}
}

func describe(job lookup.Job, result lookup.Result) status.Outcome {
	switch reason := result.Reason(); reason {
	case v1alpha1.ReasonResolved:
		return status.Ready(reason, "The addresses are those of %s", job.Name)
	case v1alpha1.ReasonLookupFailed:
		return status.Waiting(reason, "Cannot look up %s: %s; check the proxy's dns.servers", job.Name, result.Fault()).Warning()
	case v1alpha1.ReasonAddressNotAllowed:
		return status.Waiting(reason, "The proxy's allowedNetworks allow no address of %s; change the record or the networks. It has %s",
			job.Name, strings.Join(policy.FormatAddresses(result.Refused), ", ")).Warning()
	default:
		return status.Waiting(reason, "Waiting for an address record for %s", job.Name)
	}
}

func unresolvedSince(route *v1alpha1.SNIRoute) time.Time {
	if resolved := conditions.Get(route, v1alpha1.Resolved); resolved.Status == metav1.ConditionFalse {
		return resolved.LastTransitionTime.Time
	}
	return time.Now()
}

package controllers

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"sync"

	corev1 "k8s.io/api/core/v1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	corev1client "k8s.io/client-go/kubernetes/typed/core/v1"
	ctrl "sigs.k8s.io/controller-runtime"
	"sigs.k8s.io/controller-runtime/pkg/builder"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/controller-runtime/pkg/event"
	"sigs.k8s.io/controller-runtime/pkg/predicate"

	"flotilla.dev/dns-monitor/api/v1alpha1"
	"flotilla.dev/dns-monitor/internal/podwatch"
	"flotilla.dev/dns-monitor/internal/policy"
	"flotilla.dev/pkg/operator"
	"flotilla.dev/pkg/predicates"
	"flotilla.dev/pkg/wake"
)

// +kubebuilder:rbac:groups="",resources=pods,verbs=list;watch
// +kubebuilder:rbac:groups=dns.flotilla.dev,resources=sniroutes,verbs=create;delete

// PodReconciler creates the route of each cluster that a pod installs. A request
// names a namespace, because the many pods of one installation want the same route.
type PodReconciler struct {
	Client    client.Client
	APIReader client.Reader

	pods  *podwatch.Watcher
	found wake.Source
	// warned holds, for each namespace that has any, the set of its warnings that have been given.
	warned sync.Map
}

// SetupWithManager starts the controller with the manager. Pods are watched until ctx ends.
func (r *PodReconciler) SetupWithManager(ctx context.Context, mgr ctrl.Manager) error {
	core, err := corev1client.NewForConfigAndClient(mgr.GetConfig(), mgr.GetHTTPClient())
	if err != nil {
		return err
	}
	r.pods = podwatch.New(ctx, core.Pods(metav1.NamespaceAll), r.wake)
	onlyDeletions := predicate.Funcs{
		CreateFunc: func(event.CreateEvent) bool { return false },
		UpdateFunc: func(event.UpdateEvent) bool { return false },
	}
	return operator.NewController(mgr).
		Named("pod").
		WatchesRawSource(&r.found).
		Watches(&v1alpha1.SNIRoute{}, enqueueNamed(client.Object.GetNamespace), builder.WithPredicates(onlyDeletions)).
		Watches(namespaceMetadata(), enqueueNamed(client.Object.GetName), builder.WithPredicates(predicates.Changed(client.Object.GetLabels))).
		Watches(&v1alpha1.SNIProxy{}, enqueueNamed(func(client.Object) string { return metav1.NamespaceAll }), builder.WithPredicates(predicates.IntentChanged())).
		Complete(r)
}

func (r *PodReconciler) wake(namespace string) { r.found.Wake(client.ObjectKey{Name: namespace}) }

// Reconcile implements reconcile.Reconciler.
func (r *PodReconciler) Reconcile(ctx context.Context, request ctrl.Request) (ctrl.Result, error) {
	var proxies v1alpha1.SNIProxyList
	if err := r.Client.List(ctx, &proxies, client.UnsafeDisableDeepCopy); err != nil {
		return ctrl.Result{}, err
	}
	discovering := slices.DeleteFunc(proxies.Items, func(proxy v1alpha1.SNIProxy) bool { return proxy.Spec.Discovery == nil })
	if request.Name == metav1.NamespaceAll {
		r.rescan(discovering)
		return ctrl.Result{}, nil
	}
	pods := r.pods.In(request.Name)
	if len(pods) == 0 {
		r.warned.Delete(request.Name)
		return ctrl.Result{}, nil
	}
	namespace, err := getNamespace(ctx, r.Client, r.APIReader, request.Name)
	if err != nil || namespace.DeletionTimestamp != nil {
		return ctrl.Result{}, err
	}
	var warnings []warning
	for i := range discovering {
		more, discoverErr := r.discover(ctx, &discovering[i], namespace, pods)
		warnings, err = append(warnings, more...), errors.Join(err, discoverErr)
	}
	return ctrl.Result{}, errors.Join(err, r.warn(ctx, request.Name, warnings))
}

// rescan follows a change to any proxy.
func (r *PodReconciler) rescan(discovering []v1alpha1.SNIProxy) {
	var variables []string
	for i := range discovering {
		variables = append(variables, discovering[i].Spec.Discovery.EnvVar)
	}
	r.pods.Watch(variables)
	for _, namespace := range r.pods.Namespaces() {
		r.wake(namespace)
	}
}

func (r *PodReconciler) discover(ctx context.Context, proxy *v1alpha1.SNIProxy, namespace *metav1.ObjectMeta, pods []*podwatch.Pod) ([]warning, error) {
	p, err := policy.New(proxy)
	if err != nil || !p.Selects(namespace) {
		return nil, err
	}
	byValue := map[string][]*podwatch.Pod{}
	for _, pod := range pods {
		if value := pod.Value(p.Spec.Discovery.EnvVar); value != "" {
			byValue[value] = append(byValue[value], pod)
		}
	}
	var warnings []warning
	for value, installers := range byValue {
		refusal, ensureErr := r.ensureRoute(ctx, p, namespace.Name, value)
		err = errors.Join(err, ensureErr)
		if refusal != nil {
			for _, pod := range installers {
				warnings = append(warnings, warning{pod: pod.Name, uid: pod.UID, proxy: p.Name, Refusal: *refusal})
			}
		}
	}
	return warnings, err
}

func (r *PodReconciler) ensureRoute(ctx context.Context, p *policy.Policy, namespace, value string) (*policy.Refusal, error) {
	wanted, refusal := p.Discover(namespace, value)
	if refusal != nil {
		return refusal, nil
	}
	var existing v1alpha1.SNIRoute
	switch err := r.Client.Get(ctx, client.ObjectKeyFromObject(wanted), &existing, client.UnsafeDisableDeepCopy); {
	case apierrors.IsNotFound(err):
		return nil, r.create(ctx, wanted)
	case err != nil, claimOf(&existing) == claimOf(wanted):
		return nil, err
	case existing.Discovered() && existing.Spec.ProxyName == p.Name:
		// baseDomain has changed. The deletion brings the namespace back here.
		return nil, deleteDiscovered(ctx, r.Client, &existing)
	default:
		return &policy.Refusal{
			Reason:  v1alpha1.ReasonRouteNameTaken,
			Message: fmt.Sprintf("the hand-written SNIRoute %s has the name that it needs; rename that one", existing.Name),
		}, nil
	}
}

func (r *PodReconciler) create(ctx context.Context, object client.Object) error {
	if err := r.Client.Create(ctx, object); !apierrors.HasStatusCause(err, corev1.NamespaceTerminatingCause) {
		return client.IgnoreAlreadyExists(err)
	}
	return nil
}

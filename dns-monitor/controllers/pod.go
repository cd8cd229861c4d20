package controllers

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	corev1 "k8s.io/api/core/v1"
	eventsv1 "k8s.io/api/events/v1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	corev1client "k8s.io/client-go/kubernetes/typed/core/v1"
	ctrl "sigs.k8s.io/controller-runtime"
	"sigs.k8s.io/controller-runtime/pkg/builder"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/controller-runtime/pkg/event"
	"sigs.k8s.io/controller-runtime/pkg/handler"
	"sigs.k8s.io/controller-runtime/pkg/predicate"

	"flotilla.dev/dns-monitor/api/v1alpha1"
	"flotilla.dev/dns-monitor/internal/podwatch"
	"flotilla.dev/dns-monitor/internal/policy"
	"flotilla.dev/pkg/names"
	"flotilla.dev/pkg/predicates"
	"flotilla.dev/pkg/wake"
)

// +kubebuilder:rbac:groups="",resources=pods,verbs=list;watch
// +kubebuilder:rbac:groups=dns.flotilla.dev,resources=sniroutes,verbs=create;delete

// PodReconciler creates the route of each cluster that a pod installs.
type PodReconciler struct {
	Client    client.Client
	APIReader client.Reader

	pods *podwatch.Watcher
}

// SetupWithManager starts the controller with the manager. Pods are watched until ctx ends.
func (r *PodReconciler) SetupWithManager(ctx context.Context, mgr ctrl.Manager) error {
	core, err := corev1client.NewForConfigAndClient(mgr.GetConfig(), mgr.GetHTTPClient())
	if err != nil {
		return err
	}
	var found wake.Source
	r.pods = podwatch.New(ctx, core.Pods(metav1.NamespaceAll), found.Wake)
	onlyDeletions := predicate.Funcs{
		CreateFunc: func(event.CreateEvent) bool { return false },
		UpdateFunc: func(event.UpdateEvent) bool { return false },
	}
	return ctrl.NewControllerManagedBy(mgr).
		Named("pod").
		WatchesRawSource(&found).
		Watches(&v1alpha1.SNIRoute{}, r.podsIn(client.Object.GetNamespace), builder.WithPredicates(onlyDeletions)).
		Watches(namespaceMetadata(), r.podsIn(client.Object.GetName), builder.WithPredicates(predicates.Changed(client.Object.GetLabels))).
		Watches(&v1alpha1.SNIProxy{}, handler.EnqueueRequestsFromMapFunc(func(context.Context, client.Object) []ctrl.Request {
			return []ctrl.Request{allPods}
		}), builder.WithPredicates(predicates.IntentChanged())).
		Complete(r)
}

// allPods is the request that follows a change to any proxy.
var allPods ctrl.Request

func (r *PodReconciler) podsIn(namespace func(client.Object) string) handler.EventHandler {
	return handler.EnqueueRequestsFromMapFunc(func(_ context.Context, object client.Object) []ctrl.Request {
		r.pods.Announce(namespace(object))
		return nil
	})
}

// Reconcile implements reconcile.Reconciler.
func (r *PodReconciler) Reconcile(ctx context.Context, request ctrl.Request) (ctrl.Result, error) {
	var proxies v1alpha1.SNIProxyList
	if err := r.Client.List(ctx, &proxies, client.UnsafeDisableDeepCopy); err != nil {
		return ctrl.Result{}, err
	}
	discovering := slices.DeleteFunc(proxies.Items, func(proxy v1alpha1.SNIProxy) bool { return proxy.Spec.Discovery == nil })
	if request == allPods {
		r.rescan(discovering)
		return ctrl.Result{}, nil
	}
	pod := r.pods.Get(request.NamespacedName)
	if pod == nil {
		return ctrl.Result{}, nil
	}
	namespace, err := getNamespace(ctx, r.Client, r.APIReader, pod.Namespace)
	if err != nil || namespace.DeletionTimestamp != nil {
		return ctrl.Result{}, err
	}
	for i := range discovering {
		err = errors.Join(err, r.discover(ctx, &discovering[i], namespace, pod))
	}
	return ctrl.Result{}, err
}

func (r *PodReconciler) rescan(discovering []v1alpha1.SNIProxy) {
	var variables []string
	for i := range discovering {
		variables = append(variables, discovering[i].Spec.Discovery.EnvVar)
	}
	r.pods.Watch(variables)
	r.pods.Announce(metav1.NamespaceAll)
}

func (r *PodReconciler) discover(ctx context.Context, proxy *v1alpha1.SNIProxy, namespace *metav1.ObjectMeta, pod *podwatch.Pod) error {
	p, err := policy.New(proxy)
	value := pod.Value(proxy.Spec.Discovery.EnvVar)
	if err != nil || value == "" || !p.Selects(namespace) {
		return err
	}
	wanted, err := p.Discover(pod.Namespace, value)
	if err != nil {
		return r.warn(ctx, pod, p.Name, v1alpha1.ReasonInvalidClusterID, err.Error())
	}
	var existing v1alpha1.SNIRoute
	switch err := r.Client.Get(ctx, client.ObjectKeyFromObject(wanted), &existing); {
	case apierrors.IsNotFound(err):
		return r.create(ctx, wanted)
	case err != nil, claimOf(&existing) == claimOf(wanted):
		return err
	case existing.Discovered() && existing.Spec.ProxyName == p.Name:
		// baseDomain has changed. The deletion brings the pod back here.
		return deleteDiscovered(ctx, r.Client, &existing)
	default:
		return r.warn(ctx, pod, p.Name, v1alpha1.ReasonRouteNameTaken,
			fmt.Sprintf("the hand-written SNIRoute %s has the name that it needs; rename that one", existing.Name))
	}
}

// warn gives a pod an Event whose name is derived from its cause. Unlike a
// recorder's, it stays one Event across reconciles and restarts.
func (r *PodReconciler) warn(ctx context.Context, pod *podwatch.Pod, proxy, reason, cause string) error {
	return r.create(ctx, &eventsv1.Event{
		ObjectMeta: metav1.ObjectMeta{
			Namespace: pod.Namespace,
			Name:      names.Hashed(strings.Join([]string{pod.Name, string(pod.UID), proxy, strings.ToLower(reason)}, "."), names.MaxObject),
		},
		Regarding:           corev1.ObjectReference{APIVersion: "v1", Kind: "Pod", Namespace: pod.Namespace, Name: pod.Name, UID: pod.UID},
		EventTime:           metav1.NowMicro(),
		Type:                corev1.EventTypeWarning,
		Reason:              reason,
		Action:              "Discover",
		Note:                fmt.Sprintf("SNIProxy %s makes no route for this pod: %s", proxy, cause),
		ReportingController: reporter,
		ReportingInstance:   reporter,
	})
}

func (r *PodReconciler) create(ctx context.Context, object client.Object) error {
	if err := r.Client.Create(ctx, object); !apierrors.HasStatusCause(err, corev1.NamespaceTerminatingCause) {
		return client.IgnoreAlreadyExists(err)
	}
	return nil
}

// Package controllers holds the manager's reconcilers.
package controllers

import (
	"context"
	"errors"

	corev1 "k8s.io/api/core/v1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	ctrl "sigs.k8s.io/controller-runtime"
	"sigs.k8s.io/controller-runtime/pkg/cache"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/controller-runtime/pkg/handler"

	"flotilla.dev/dns-monitor/api/v1alpha1"
	"flotilla.dev/pkg/operator"
)

// +kubebuilder:rbac:groups="",resources=namespaces,verbs=get;list;watch
// +kubebuilder:rbac:groups=dns.flotilla.dev,resources=sniproxies;sniroutes,verbs=list;watch

const (
	// reporter is the source of the manager's Events.
	reporter = "dns-monitor"
	// claimIndex finds the routes that want the same domain on the same proxy.
	claimIndex = "claim"
)

func claimOf(route *v1alpha1.SNIRoute) string {
	return route.Spec.ProxyName + "/" + route.Spec.Domain
}

// TrimCache keeps what the reconcilers do not read out of the manager's cache.
func TrimCache(options *cache.Options) {
	options.ByObject = map[client.Object]cache.ByObject{
		namespaceMetadata(): {Transform: operator.Transform(func(namespace client.Object) { namespace.SetAnnotations(nil) })},
	}
}

// Setup adds all reconcilers to a manager.
func Setup(ctx context.Context, mgr ctrl.Manager) error {
	index := func(name string, value func(*v1alpha1.SNIRoute) string) error {
		return mgr.GetFieldIndexer().IndexField(ctx, &v1alpha1.SNIRoute{}, name, func(route client.Object) []string {
			return []string{value(route.(*v1alpha1.SNIRoute))}
		})
	}
	c, reader := mgr.GetClient(), mgr.GetAPIReader()
	return errors.Join(
		index(claimIndex, claimOf),
		index(v1alpha1.ProxyNameField, func(route *v1alpha1.SNIRoute) string { return route.Spec.ProxyName }),
		(&PodReconciler{Client: c, APIReader: reader}).SetupWithManager(ctx, mgr),
		(&NamespaceReconciler{Client: c, APIReader: reader}).SetupWithManager(mgr),
		(&SNIRouteReconciler{Client: c, APIReader: reader}).SetupWithManager(ctx, mgr),
		(&SNIProxyReconciler{Client: c}).SetupWithManager(mgr),
	)
}

// enqueueNamed turns an event into the request for a name.
func enqueueNamed(name func(client.Object) string) handler.EventHandler {
	return handler.EnqueueRequestsFromMapFunc(func(_ context.Context, object client.Object) []ctrl.Request {
		return []ctrl.Request{{NamespacedName: client.ObjectKey{Name: name(object)}}}
	})
}

func namespaceMetadata() *metav1.PartialObjectMetadata {
	return &metav1.PartialObjectMetadata{TypeMeta: metav1.TypeMeta{APIVersion: corev1.SchemeGroupVersion.String(), Kind: "Namespace"}}
}

// getNamespace returns a namespace's metadata. One that is gone looks like one
// that is terminating. Only the API server can say that it is gone, because the
// cache may learn of a pod or a route before it learns of their namespace.
func getNamespace(ctx context.Context, cached, live client.Reader, name string) (*metav1.ObjectMeta, error) {
	namespace := namespaceMetadata()
	err := cached.Get(ctx, client.ObjectKey{Name: name}, namespace)
	if apierrors.IsNotFound(err) {
		err = live.Get(ctx, client.ObjectKey{Name: name}, namespace)
	}
	if apierrors.IsNotFound(err) {
		return &metav1.ObjectMeta{Name: name, DeletionTimestamp: new(metav1.Now())}, nil
	}
	return &namespace.ObjectMeta, err
}

// listRoutes returns routes that share memory with the cache, and must not be edited.
func listRoutes(ctx context.Context, c client.Reader, filter client.ListOption) ([]v1alpha1.SNIRoute, error) {
	var routes v1alpha1.SNIRouteList
	err := c.List(ctx, &routes, filter, client.UnsafeDisableDeepCopy)
	return routes.Items, err
}

// deleteDiscovered deletes a route unless it has changed since it was seen to be the manager's own.
func deleteDiscovered(ctx context.Context, c client.Writer, route *v1alpha1.SNIRoute) error {
	unchanged := client.Preconditions{UID: &route.UID, ResourceVersion: &route.ResourceVersion}
	return client.IgnoreNotFound(c.Delete(ctx, route.DeepCopy(), unchanged))
}

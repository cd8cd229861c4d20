package controllers

import (
	"context"
	"errors"

	ctrl "sigs.k8s.io/controller-runtime"
	"sigs.k8s.io/controller-runtime/pkg/builder"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"flotilla.dev/dns-monitor/api/v1alpha1"
	"flotilla.dev/pkg/operator"
	"flotilla.dev/pkg/predicates"
)

// +kubebuilder:rbac:groups=dns.flotilla.dev,resources=sniroutes,verbs=delete

// NamespaceReconciler deletes the discovered routes of a namespace that is
// terminating or gone, without waiting for Kubernetes to empty it.
type NamespaceReconciler struct {
	Client    client.Client
	APIReader client.Reader
}

// SetupWithManager starts the controller with the manager.
func (r *NamespaceReconciler) SetupWithManager(mgr ctrl.Manager) error {
	return operator.NewController(mgr).
		For(namespaceMetadata(), builder.WithPredicates(predicates.Changed(client.Object.GetDeletionTimestamp))).
		Watches(&v1alpha1.SNIRoute{}, enqueueNamed(client.Object.GetNamespace), builder.WithPredicates(predicates.Changed((*v1alpha1.SNIRoute).Discovered))).
		Complete(r)
}

// Reconcile implements reconcile.Reconciler.
func (r *NamespaceReconciler) Reconcile(ctx context.Context, request ctrl.Request) (ctrl.Result, error) {
	namespace, err := getNamespace(ctx, r.Client, r.APIReader, request.Name)
	if err != nil || namespace.DeletionTimestamp == nil {
		return ctrl.Result{}, err
	}
	routes, err := listRoutes(ctx, r.Client, client.InNamespace(request.Name))
	for i := range routes {
		if route := &routes[i]; route.Discovered() && route.DeletionTimestamp == nil {
			err = errors.Join(err, deleteDiscovered(ctx, r.Client, route))
		}
	}
	return ctrl.Result{}, err
}

package controllers

import (
	"context"

	ctrl "sigs.k8s.io/controller-runtime"

	"flotilla.dev/classifier-operator/internal/fleet"
)

// +kubebuilder:rbac:groups=cluster.x-k8s.io,resources=clusters,verbs=get;list;watch;patch
// +kubebuilder:rbac:groups=apiextensions.k8s.io,resources=customresourcedefinitions,verbs=list;watch

// ClusterReconciler labels Cluster API's Clusters, whenever their CRD is installed.
type ClusterReconciler struct{ labeler }

// SetupWithManager adds the reconciler to the manager and to the fleet.
func (r *ClusterReconciler) SetupWithManager(ctx context.Context, mgr ctrl.Manager, shared *Fleet) error {
	return r.setupCustomResource(ctx, mgr, shared, fleet.Capi)
}

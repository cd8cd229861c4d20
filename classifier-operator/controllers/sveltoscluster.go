package controllers

import (
	"context"

	ctrl "sigs.k8s.io/controller-runtime"

	"flotilla.dev/classifier-operator/internal/fleet"
)

// +kubebuilder:rbac:groups=lib.projectsveltos.io,resources=sveltosclusters,verbs=get;list;watch;patch

// SveltosClusterReconciler labels SveltosClusters, whenever their CRD is installed.
type SveltosClusterReconciler struct{ labeler }

// SetupWithManager adds the reconciler to the manager and to the fleet.
func (r *SveltosClusterReconciler) SetupWithManager(ctx context.Context, mgr ctrl.Manager, shared *Fleet) error {
	return r.setupCustomResource(ctx, mgr, shared, fleet.Sveltos)
}

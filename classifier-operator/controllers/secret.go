package controllers

import (
	"context"

	ctrl "sigs.k8s.io/controller-runtime"
	"sigs.k8s.io/controller-runtime/pkg/builder"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/controller-runtime/pkg/handler"
	"sigs.k8s.io/controller-runtime/pkg/predicate"

	"flotilla.dev/classifier-operator/internal/fleet"
)

// +kubebuilder:rbac:groups="",resources=secrets,verbs=get;list;watch;patch

// SecretReconciler labels the kubeconfig Secrets that are registered as clusters.
type SecretReconciler struct{ labeler }

// SetupWithManager adds the reconciler to the manager and to the fleet. The
// manager's cache should pass Secrets through fleet.TrimSecret.
func (r *SecretReconciler) SetupWithManager(ctx context.Context, mgr ctrl.Manager, shared *Fleet) error {
	directory, err := fleet.NewSecretDirectory(ctx, mgr.GetCache())
	if err != nil {
		return err
	}
	// A Secret that loses the label is woken like any whose kubeconfig changed.
	registered := predicate.NewPredicateFuncs(func(secret client.Object) bool { return fleet.IsCluster(secret) })
	return r.setup(ctx, mgr, shared, fleet.Secret, directory, func() {}).
		Watches(fleet.NewSecret(), &handler.EnqueueRequestForObject{}, builder.WithPredicates(registered)).
		Complete(r)
}

package controllers

import (
	"context"

	ctrl "sigs.k8s.io/controller-runtime"
	"sigs.k8s.io/controller-runtime/pkg/builder"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/controller-runtime/pkg/handler"
	"sigs.k8s.io/controller-runtime/pkg/reconcile"

	"flotilla.dev/pkg/operator"
	"flotilla.dev/pkg/predicates"
	"flotilla.dev/pkg/status"
	"flotilla.dev/pkg/wake"
	"flotilla.dev/storage-operator/api/v1alpha1"
	"flotilla.dev/storage-operator/internal/provisioner"
)

// +kubebuilder:rbac:groups=storage.flotilla.dev,resources=storageprovisioners,verbs=list;watch
// +kubebuilder:rbac:groups=storage.flotilla.dev,resources=storageprovisioners/status,verbs=patch

// StorageProvisionerReconciler reports whether a provisioner serves its name.
type StorageProvisionerReconciler struct {
	Cluster
	Registry *ProvisionerRegistry
}

// SetupWithManager wakes all of a namespace's provisioners when one changes, since they may be rivals.
func (r *StorageProvisionerReconciler) SetupWithManager(mgr ctrl.Manager) error {
	rivals := func(ctx context.Context, changed client.Object) []reconcile.Request {
		return wake.Listed(ctx, r.Client, &v1alpha1.StorageProvisionerList{}, client.InNamespace(changed.GetNamespace()))
	}
	return operator.NewController(mgr).
		For(&v1alpha1.StorageProvisioner{}).
		Watches(&v1alpha1.StorageProvisioner{}, handler.EnqueueRequestsFromMapFunc(rivals), builder.WithPredicates(predicates.IntentChanged())).
		Complete(status.AsReconciler(r.Client, r.Recorder, r))
}

// Reconcile implements status.Reconciler.
func (r *StorageProvisionerReconciler) Reconcile(ctx context.Context, object *v1alpha1.StorageProvisioner, _ *status.Patcher) status.Outcome {
	if object.Namespace != r.Registry.Namespace {
		return status.Stalled("WrongNamespace", "StorageProvisioners are honoured only in the namespace %s: create it there", r.Registry.Namespace)
	}
	objects, err := r.Registry.List(ctx)
	if err != nil {
		return status.Retry(err)
	}
	if serving := provisioner.Serving(objects, object.Spec.Name); serving != nil && serving.Name != object.Name {
		return status.Stalled("Duplicate", "The older StorageProvisioner %s serves %s; delete it to promote this one", serving.Name, object.Spec.Name)
	}
	if err := provisioner.Validate(&object.Spec); err != nil {
		return status.Stalled("InvalidSpec", "%v", err)
	}
	return status.Ready("Serving", "Serving the StorageClasses whose provisioner is %s", object.Spec.Name)
}

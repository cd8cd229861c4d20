package controllers

import (
	"context"

	apierrors "k8s.io/apimachinery/pkg/api/errors"
	"k8s.io/apimachinery/pkg/api/resource"
	ctrl "sigs.k8s.io/controller-runtime"
	"sigs.k8s.io/controller-runtime/pkg/reconcile"

	infrav1 "flotilla.dev/microvm-operator/api/v1alpha1"
	"flotilla.dev/pkg/operator"
	"flotilla.dev/pkg/predicates"
	"flotilla.dev/pkg/status"
)

// +kubebuilder:rbac:groups=infrastructure.cluster.x-k8s.io,resources=microvmmachinetemplates,verbs=list;watch
// +kubebuilder:rbac:groups=infrastructure.cluster.x-k8s.io,resources=microvmmachinetemplates/status,verbs=patch

// MicrovmMachineTemplateReconciler publishes the size of a template's machines.
type MicrovmMachineTemplateReconciler struct {
	*shared
}

// SetupWithManager adds the controller.
func (r *MicrovmMachineTemplateReconciler) SetupWithManager(mgr ctrl.Manager) error {
	return operator.NewController(mgr).For(&infrav1.MicrovmMachineTemplate{}).Complete(reconcile.AsReconciler(r.client, r))
}

// Reconcile implements reconcile.ObjectReconciler.
func (r *MicrovmMachineTemplateReconciler) Reconcile(ctx context.Context, template *infrav1.MicrovmMachineTemplate) (ctrl.Result, error) {
	if !r.Serves(template) || predicates.Paused(template) {
		return ctrl.Result{}, nil
	}
	patcher := status.NewPatcher(r.client, template)
	spec := &template.Spec.Template.Spec
	template.Status.Capacity = infrav1.MachineCapacity{
		CPU:    *resource.NewQuantity(spec.VCPU, resource.DecimalSI),
		Memory: *resource.NewQuantity(spec.MemoryMB<<20, resource.BinarySI),
	}
	if err := patcher.SaveStatus(ctx); !apierrors.IsConflict(err) && !apierrors.IsNotFound(err) {
		return ctrl.Result{}, err
	}
	return ctrl.Result{}, nil // The change that got in the way comes back through the watch.
}

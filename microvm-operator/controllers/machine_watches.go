package controllers

import (
	"context"
	"errors"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/types"
	clusterv1 "sigs.k8s.io/cluster-api/api/core/v1beta2"
	ctrl "sigs.k8s.io/controller-runtime"
	"sigs.k8s.io/controller-runtime/pkg/builder"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/controller-runtime/pkg/handler"

	infrav1 "flotilla.dev/microvm-operator/api/v1alpha1"
	"flotilla.dev/pkg/operator"
	"flotilla.dev/pkg/predicates"
	"flotilla.dev/pkg/status"
	"flotilla.dev/pkg/wake"
)

// SetupWithManager adds the controller.
func (r *MicrovmMachineReconciler) SetupWithManager(mgr ctrl.Manager) error {
	intent := builder.WithPredicates(predicates.IntentChanged())
	reconciler, deletions := status.Finalizing(r.client, r.recorder, r, infrav1.MachineFinalizer)
	return operator.NewController(mgr).
		For(&infrav1.MicrovmMachine{}, builder.WithPredicates(deletions)).
		Watches(&clusterv1.Machine{}, handler.EnqueueRequestsFromMapFunc(machineOfOwner), intent).
		Watches(&clusterv1.Cluster{}, handler.EnqueueRequestsFromMapFunc(func(ctx context.Context, cluster client.Object) []ctrl.Request {
			return r.machinesOf(ctx, cluster.GetNamespace(), cluster.GetName())
		}), builder.WithPredicates(predicates.Changed(factsOf))).
		Watches(&infrav1.MicrovmCluster{}, handler.EnqueueRequestsFromMapFunc(func(ctx context.Context, infra client.Object) []ctrl.Request {
			return r.machinesOf(ctx, infra.GetNamespace(), clusterName(infra))
		}), intent).
		WatchesMetadata(&corev1.Secret{}, handler.EnqueueRequestsFromMapFunc(r.machinesNeeding)).
		WatchesRawSource(&r.wake).
		WatchesRawSource(r.ledgerFilled).
		Complete(reconciler)
}

func machineOfOwner(_ context.Context, owner client.Object) []ctrl.Request {
	ref := owner.(*clusterv1.Machine).Spec.InfrastructureRef
	if ref.Kind != "MicrovmMachine" {
		return nil
	}
	return []ctrl.Request{{NamespacedName: types.NamespacedName{Namespace: owner.GetNamespace(), Name: ref.Name}}}
}

func (r *MicrovmMachineReconciler) machinesOf(ctx context.Context, namespace, cluster string) []ctrl.Request {
	return wake.Listed(ctx, r.client, &infrav1.MicrovmMachineList{}, indexed(namespace, byCluster, cluster)...)
}

// machinesNeeding returns the machines that a Secret bootstraps or holds credentials for.
func (r *MicrovmMachineReconciler) machinesNeeding(ctx context.Context, secret client.Object) (requests []ctrl.Request) {
	var owners clusterv1.MachineList
	var infras infrav1.MicrovmClusterList
	needing := indexed(secret.GetNamespace(), bySecret, secret.GetName())
	if err := errors.Join(r.client.List(ctx, &owners, needing...), r.client.List(ctx, &infras, needing...)); err != nil {
		ctrl.LoggerFrom(ctx).Error(err, "Cannot find the machines that need a Secret")
	}
	for i := range owners.Items {
		requests = append(requests, machineOfOwner(ctx, &owners.Items[i])...)
	}
	for i := range infras.Items {
		requests = append(requests, r.machinesOf(ctx, secret.GetNamespace(), clusterName(&infras.Items[i]))...)
	}
	return requests
}

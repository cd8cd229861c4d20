package controllers

import (
	"context"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/types"
	clusterv1 "sigs.k8s.io/cluster-api/api/core/v1beta2"
	ctrl "sigs.k8s.io/controller-runtime"
	"sigs.k8s.io/controller-runtime/pkg/builder"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/controller-runtime/pkg/controller/controllerutil"
	"sigs.k8s.io/controller-runtime/pkg/handler"

	infrav1 "flotilla.dev/microvm-operator/api/v1alpha1"
	"flotilla.dev/microvm-operator/internal/hosts"
	"flotilla.dev/microvm-operator/internal/workload"
	"flotilla.dev/pkg/operator"
	"flotilla.dev/pkg/predicates"
	"flotilla.dev/pkg/status"
	"flotilla.dev/pkg/wake"
)

// +kubebuilder:rbac:groups=infrastructure.cluster.x-k8s.io,resources=microvmclusters,verbs=list;watch;patch
// +kubebuilder:rbac:groups=infrastructure.cluster.x-k8s.io,resources=microvmclusters/status,verbs=patch

// MicrovmClusterReconciler reports on a cluster's hosts and its API server.
type MicrovmClusterReconciler struct {
	*shared
	hosts  *hosts.Users
	prober *workload.Prober
	wake   wake.Source
}

// SetupWithManager adds the controller.
func (r *MicrovmClusterReconciler) SetupWithManager(mgr ctrl.Manager) error {
	by := func(index string, value func(client.Object) string) handler.MapFunc {
		return func(ctx context.Context, object client.Object) []ctrl.Request {
			return wake.Listed(ctx, r.client, &infrav1.MicrovmClusterList{}, indexed(object.GetNamespace(), index, value(object))...)
		}
	}
	// Machines come and go by the hundred, so their cluster is woken with a delay.
	ofMachine := handler.EnqueueRequestsFromMapFunc(func(ctx context.Context, machine client.Object) []ctrl.Request {
		for _, request := range by(byCluster, clusterName)(ctx, machine) {
			r.wakeSoon(request.NamespacedName)
		}
		return nil
	})
	return operator.NewController(mgr).
		For(&infrav1.MicrovmCluster{}, builder.WithPredicates(predicates.IntentChanged())).
		Watches(&infrav1.MicrovmCluster{}, r.wake.After(clusterStatusDelay)).
		Watches(&clusterv1.Cluster{}, handler.EnqueueRequestsFromMapFunc(by(byCluster, client.Object.GetName)), builder.WithPredicates(predicates.Changed(factsOf))).
		Watches(&infrav1.MicrovmMachine{}, ofMachine, builder.WithPredicates(predicates.Changed(entryOf))).
		WatchesMetadata(&corev1.Secret{}, handler.EnqueueRequestsFromMapFunc(by(bySecret, client.Object.GetName))).
		WatchesRawSource(&r.wake).
		WatchesRawSource(r.ledgerFilled).
		Complete(status.AsReconciler(r.client, r.recorder, r))
}

// Reconcile implements status.Reconciler.
func (r *MicrovmClusterReconciler) Reconcile(ctx context.Context, infra *infrav1.MicrovmCluster, _ *status.Patcher) status.Outcome {
	cluster, err := find[clusterv1.Cluster](ctx, r.client, infra.Namespace, clusterName(infra))
	switch {
	case err != nil:
		return status.Retry(err)
	case !r.Serves(infra) || r.notePause(infra, cluster):
		r.Forget(client.ObjectKeyFromObject(infra))
		return status.Outcome{}
	case infra.DeletionTimestamp != nil:
		return r.release(ctx, infra)
	case cluster == nil || ownerName(infra, "Cluster") == "":
		return status.Waiting(infrav1.ReasonWaitingForCluster, "No Cluster owns this MicrovmCluster; name it in a Cluster's spec.infrastructureRef")
	}
	controllerutil.AddFinalizer(infra, infrav1.ClusterFinalizer)
	metav1.SetMetaDataLabel(&infra.ObjectMeta, clusterv1.ClusterNameLabel, cluster.Name)

	if own := infra.Spec.ControlPlaneEndpoint; own.Host != "" && own.Port != 0 || cluster.Spec.ControlPlaneEndpoint.IsValid() {
		infra.Status.Initialization.Provisioned = true
	}
	infra.Status.Ready = infra.Status.Initialization.Provisioned
	if err := r.reportAPIServer(ctx, infra); err != nil {
		return status.Retry(err)
	}
	outcome := r.reportHosts(ctx, infra)
	if !infra.Status.Initialization.Provisioned {
		return status.Stalled(infrav1.ReasonWaitingForEndpoint, "Set the host and port of spec.controlPlaneEndpoint, here or on the Cluster")
	}
	return outcome
}

// Forget implements status.Forgetter.
func (r *MicrovmClusterReconciler) Forget(infra types.NamespacedName) {
	r.hosts.Release(infra)
	r.prober.Forget(infra)
	r.credentials.Forget(infra)
	orphans.DeleteLabelValues(infra.Namespace, infra.Name)
}

// release lets the MicrovmCluster go once no machine needs its settings.
func (r *MicrovmClusterReconciler) release(ctx context.Context, infra *infrav1.MicrovmCluster) status.Outcome {
	var machines infrav1.MicrovmMachineList
	if cluster := clusterName(infra); cluster != "" {
		if err := r.client.List(ctx, &machines, append(indexed(infra.Namespace, byCluster, cluster), client.Limit(1))...); err != nil {
			return status.Retry(err)
		}
	}
	if len(machines.Items) > 0 {
		return status.Waiting(infrav1.ReasonWaitingForMachines, "Deletion waits until the cluster's MicrovmMachines are gone")
	}
	controllerutil.RemoveFinalizer(infra, infrav1.ClusterFinalizer)
	return status.Outcome{}
}

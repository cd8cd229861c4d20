package controllers

import (
	"context"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/types"
	clusterv1 "sigs.k8s.io/cluster-api/api/core/v1beta2"

	infrav1 "flotilla.dev/microvm-operator/api/v1alpha1"
	"flotilla.dev/pkg/status"
)

// family holds the objects around a MicrovmMachine, straight from the cache.
// Any may be nil: they appear after the machine, and can vanish before it.
type family struct {
	machine *clusterv1.Machine
	cluster *clusterv1.Cluster
	infra   *infrav1.MicrovmCluster
}

func (r *MicrovmMachineReconciler) familyOf(ctx context.Context, machine *infrav1.MicrovmMachine) (f family, err error) {
	if f.machine, err = find[clusterv1.Machine](ctx, r.client, machine.Namespace, ownerName(machine, "Machine")); err != nil {
		return f, err
	}
	name := clusterName(machine)
	if f.machine != nil {
		name = f.machine.Spec.ClusterName
	}
	if name == "" {
		return f, nil
	}
	if f.cluster, err = find[clusterv1.Cluster](ctx, r.client, machine.Namespace, name); err != nil {
		return f, err
	}
	if f.cluster != nil {
		if ref := f.cluster.Spec.InfrastructureRef; ref.Kind == "MicrovmCluster" {
			f.infra, err = find[infrav1.MicrovmCluster](ctx, r.client, machine.Namespace, ref.Name)
		}
		return f, err
	}
	var infras infrav1.MicrovmClusterList
	if err = r.client.List(ctx, &infras, indexed(machine.Namespace, byCluster, name)...); len(infras.Items) == 1 {
		f.infra = &infras.Items[0]
	}
	return f, err
}

// label gives the machine what watches, placement and deletion need to know of
// its owner, which may be gone by then. Cluster API usually has done so already.
func (f family) label(machine *infrav1.MicrovmMachine) {
	if f.machine == nil {
		return
	}
	metav1.SetMetaDataLabel(&machine.ObjectMeta, clusterv1.ClusterNameLabel, f.machine.Spec.ClusterName)
	for _, key := range []string{clusterv1.MachineControlPlaneLabel, clusterv1.MachineDeploymentNameLabel} {
		if value, ok := f.machine.Labels[key]; ok && !metav1.HasLabel(machine.ObjectMeta, key) {
			metav1.SetMetaDataLabel(&machine.ObjectMeta, key, value)
		}
	}
}

// mayCreate reports whether all is in place for a new VM, and if not, what is missing.
func (r *MicrovmMachineReconciler) mayCreate(ctx context.Context, f family) (bool, status.Outcome) {
	waiting := func(message string) (bool, status.Outcome) {
		return false, status.Waiting(infrav1.ReasonWaitingForClusterInfra, "%s", message)
	}
	switch {
	case f.machine == nil:
		return waiting("No Machine owns this MicrovmMachine yet")
	case f.cluster == nil:
		return waiting("The Machine's Cluster does not exist")
	case f.infra == nil:
		return waiting("The Cluster has no MicrovmCluster")
	case f.infra.DeletionTimestamp != nil:
		return waiting("The MicrovmCluster is being deleted")
	case !factsOf(f.cluster).Provisioned:
		return waiting("The Cluster's infrastructure is not provisioned yet; see the MicrovmCluster")
	}
	secret := bootstrapSecret(f.machine)
	if secret == "" {
		return false, status.Waiting(infrav1.ReasonWaitingForBootstrapData, "The Machine names no bootstrap Secret yet; see its bootstrap configuration")
	}
	version, err := r.credentials.Version(ctx, types.NamespacedName{Namespace: f.machine.Namespace, Name: secret})
	if err == nil && version == "" {
		return false, status.Waiting(infrav1.ReasonWaitingForBootstrapData, "Secret %s does not exist", secret)
	}
	return err == nil, status.Retry(err)
}

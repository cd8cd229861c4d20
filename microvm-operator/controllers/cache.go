package controllers

import (
	"context"
	"errors"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	clusterv1 "sigs.k8s.io/cluster-api/api/core/v1beta2"
	"sigs.k8s.io/controller-runtime/pkg/cache"
	"sigs.k8s.io/controller-runtime/pkg/client"

	infrav1 "flotilla.dev/microvm-operator/api/v1alpha1"
	"flotilla.dev/pkg/operator"
)

const (
	// byCluster indexes MicrovmMachines and MicrovmClusters by the name of their Cluster.
	byCluster = "cluster"
	// bySecret indexes Machines and MicrovmClusters by the Secrets that they need.
	bySecret = "secret"
)

// CacheOptions keeps of other controllers' objects only what is read.
func CacheOptions() map[client.Object]cache.ByObject {
	return map[client.Object]cache.ByObject{
		// kubectl apply copies a Secret's content into an annotation.
		&corev1.Secret{}: {Transform: operator.Transform(func(secret *metav1.PartialObjectMetadata) {
			secret.Annotations, secret.Labels, secret.OwnerReferences = nil, nil, nil
		})},
		&clusterv1.Machine{}: {Transform: operator.Transform(func(machine *clusterv1.Machine) {
			machine.Annotations, machine.OwnerReferences, machine.Status = nil, nil, clusterv1.MachineStatus{}
		})},
	}
}

func addIndexes(ctx context.Context, indexer client.FieldIndexer) error {
	cluster := func(object client.Object) []string { return []string{clusterName(object)} }
	return errors.Join(
		indexer.IndexField(ctx, &infrav1.MicrovmMachine{}, byCluster, cluster),
		indexer.IndexField(ctx, &infrav1.MicrovmCluster{}, byCluster, cluster),
		indexer.IndexField(ctx, &infrav1.MicrovmCluster{}, bySecret, func(object client.Object) []string {
			spec := &object.(*infrav1.MicrovmCluster).Spec
			return []string{spec.TLSSecretRef, spec.Placement.StaticPool.BasicAuthSecret, kubeconfigSecret(object).Name}
		}),
		indexer.IndexField(ctx, &clusterv1.Machine{}, bySecret, func(object client.Object) []string {
			return []string{bootstrapSecret(object.(*clusterv1.Machine))}
		}),
	)
}

// indexed selects from the cache without copying, so the items must not be edited.
func indexed(namespace, index, value string) []client.ListOption {
	return []client.ListOption{client.InNamespace(namespace), client.MatchingFields{index: value}, client.UnsafeDisableDeepCopy}
}

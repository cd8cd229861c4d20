package controllers

// This file holds the conventions of Cluster API's provider contract.

import (
	"cmp"
	"context"
	"slices"
	"strings"

	corev1 "k8s.io/api/core/v1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/types"
	"k8s.io/utils/ptr"
	clusterv1 "sigs.k8s.io/cluster-api/api/core/v1beta2"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"flotilla.dev/pkg/conditions"
	"flotilla.dev/pkg/predicates"
)

// +kubebuilder:rbac:groups=cluster.x-k8s.io,resources=clusters;machines,verbs=list;watch

// deleteForMove is the annotation that clusterctl move puts on an original just before deleting it.
const deleteForMove = "clusterctl.cluster.x-k8s.io/delete-for-move"

// ownerName returns the name of the object's owner of a Cluster API kind, or "".
func ownerName(object client.Object, kind string) string {
	for _, owner := range object.GetOwnerReferences() {
		if owner.Kind == kind && strings.HasPrefix(owner.APIVersion, clusterv1.GroupVersion.Group+"/") {
			return owner.Name
		}
	}
	return ""
}

// clusterName returns the name of the object's Cluster. The label outlives the owner.
func clusterName(object client.Object) string {
	return cmp.Or(ownerName(object, "Cluster"), object.GetLabels()[clusterv1.ClusterNameLabel])
}

func isControlPlane(object client.Object) bool {
	_, labelled := object.GetLabels()[clusterv1.MachineControlPlaneLabel]
	return labelled
}

func kubeconfigSecret(object client.Object) types.NamespacedName {
	return types.NamespacedName{Namespace: object.GetNamespace(), Name: clusterName(object) + "-kubeconfig"}
}

func bootstrapSecret(machine *clusterv1.Machine) string {
	return ptr.Deref(machine.Spec.Bootstrap.DataSecretName, "")
}

// find reads an object from the cache, and returns nil if there is none. The
// object must not be edited.
func find[T any, O interface {
	*T
	client.Object
}](ctx context.Context, reader client.Reader, namespace, name string) (O, error) {
	object := O(new(T))
	err := reader.Get(ctx, types.NamespacedName{Namespace: namespace, Name: name}, object, client.UnsafeDisableDeepCopy)
	if apierrors.IsNotFound(err) {
		return nil, nil
	}
	return object, err
}

// Serves implements status.Sharer.
func (s *shared) Serves(object client.Object) bool {
	_, external := object.GetAnnotations()[clusterv1.ManagedByAnnotation]
	return !external && predicates.MatchesWatchFilter(object, s.watchFilter)
}

// notePause sets the Paused condition and returns its value. cluster may be nil.
func (s *shared) notePause(object interface {
	client.Object
	conditions.Holder
}, cluster *clusterv1.Cluster) bool {
	// cluster-api-provider-microvm stored conditions that are not valid any more.
	summary := object.StatusSummary()
	summary.Conditions = slices.DeleteFunc(summary.Conditions, func(c metav1.Condition) bool { return c.Reason == "" })

	paused := predicates.Paused(object) || cluster != nil && ptr.Deref(cluster.Spec.Paused, false)
	value, reason, message := metav1.ConditionFalse, clusterv1.NotPausedReason, ""
	if paused {
		value, reason, message = metav1.ConditionTrue, clusterv1.PausedReason, "Nothing is created or deleted until the pause ends"
	}
	// The Cluster's pause comes through another watch, which may lag or have lost the Cluster already.
	if _, moved := object.GetAnnotations()[deleteForMove]; moved && object.GetDeletionTimestamp() != nil {
		paused, value, reason = true, metav1.ConditionTrue, clusterv1.PausedReason
		message = "This object has moved to another management cluster. If it has not, remove the annotation " + deleteForMove
	}
	if wasPaused := conditions.Get(object, clusterv1.PausedCondition).Status == metav1.ConditionTrue; wasPaused != paused {
		s.recorder.Eventf(object, nil, corev1.EventTypeNormal, reason, "Pause", "%s", cmp.Or(message, "The pause has ended"))
	}
	conditions.Set(object, clusterv1.PausedCondition, value, reason, message)
	return paused
}

// clusterFacts is the part of a Cluster that the reconcilers read.
type clusterFacts struct {
	Paused, Provisioned bool
	Endpoint            clusterv1.APIEndpoint
	Infrastructure      clusterv1.ContractVersionedObjectReference
}

func factsOf(cluster *clusterv1.Cluster) clusterFacts {
	return clusterFacts{
		Paused:         ptr.Deref(cluster.Spec.Paused, false),
		Provisioned:    ptr.Deref(cluster.Status.Initialization.InfrastructureProvisioned, false),
		Endpoint:       cluster.Spec.ControlPlaneEndpoint,
		Infrastructure: cluster.Spec.InfrastructureRef,
	}
}

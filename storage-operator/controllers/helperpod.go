package controllers

import (
	"context"
	"fmt"
	"time"

	corev1 "k8s.io/api/core/v1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/types"
	ctrl "sigs.k8s.io/controller-runtime"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/controller-runtime/pkg/controller/controllerutil"
	"sigs.k8s.io/controller-runtime/pkg/handler"
	"sigs.k8s.io/controller-runtime/pkg/reconcile"

	"flotilla.dev/pkg/conditions"
	"flotilla.dev/pkg/operator"
	"flotilla.dev/pkg/status"
	"flotilla.dev/storage-operator/api/v1alpha1"
	"flotilla.dev/storage-operator/internal/lifecycle"
	"flotilla.dev/storage-operator/internal/provisioner"
)

// +kubebuilder:rbac:groups="",resources=pods,verbs=get;create;delete,namespace=flotilla-system

const (
	reasonCannotStart = "PodCannotStart"
	maxPodBackoff     = 5 * time.Minute
)

// HelperPodReconciler does for the volumes of Pod provisioners what the agent does for the others.
type HelperPodReconciler struct {
	Cluster
	Namespace string
}

// SetupWithManager registers the reconciler.
func (r *HelperPodReconciler) SetupWithManager(mgr ctrl.Manager) error {
	volumeOfPod := func(_ context.Context, pod client.Object) []reconcile.Request {
		name := pod.GetLabels()[v1alpha1.HelperLabel]
		return when(name != "", reconcile.Request{NamespacedName: named(name)})
	}
	return operator.NewController(mgr).Named("helperpod").
		For(&v1alpha1.NodeVolume{}).
		Watches(&corev1.Pod{}, handler.EnqueueRequestsFromMapFunc(volumeOfPod)).
		Complete(status.AsReconciler(r.Client, r.Recorder, r))
}

// Reconcile implements status.Reconciler. A pod is deleted only in a later
// reconcile than the one that records its result, so no result is ever lost.
func (r *HelperPodReconciler) Reconcile(ctx context.Context, volume *v1alpha1.NodeVolume, _ *status.Patcher) status.Outcome {
	if volume.Spec.Provisioner.Type != v1alpha1.TypePod {
		return status.Outcome{}
	}
	providing := volume.Spec.Action == v1alpha1.ActionProvide
	provided := conditions.Get(volume, conditions.Ready).Status == metav1.ConditionTrue || volume.IsPublished()
	switch {
	case providing && provided:
		if err := r.deletePods(ctx, volume, ""); err != nil {
			return status.Retry(err)
		}
		return providedByPod
	case providing:
		return r.run(ctx, volume, provisioner.Provision, &volume.Status.Provisioner)
	case volume.IsReclaimed():
		return status.Retry(r.deletePods(ctx, volume, ""))
	}
	// The two pods must never run together, so this does not trust the cache.
	last, err := find[corev1.Pod](ctx, r.Live, r.podKey(volume, provisioner.Provision, volume.Status.Provisioner))
	switch {
	case err != nil:
		return status.Retry(err)
	case neverRan(volume, last):
		return reclaimed(volume, "The provisioner's pod never ran, so there is nothing to remove")
	case last != nil:
		return waitingOr(client.IgnoreNotFound(r.Client.Delete(ctx, last)), "Waiting for pod %s to end", last.Name)
	default:
		return r.run(ctx, volume, provisioner.Deprovision, &volume.Status.Deprovisioner)
	}
}

var providedByPod = status.Ready(v1alpha1.ReasonProvided, "The provisioner's pod has made the volume")

// neverRan spares a volume a deprovisioner that could not start either.
func neverRan(volume *v1alpha1.NodeVolume, last *corev1.Pod) bool {
	ready := conditions.Get(volume, conditions.Ready)
	aboutProvisioner := ready.ObservedGeneration < volume.Generation
	return ready.Reason == reasonCannotStart && aboutProvisioner && volume.Status.Provisioner.Failures == 0 &&
		(last == nil || lifecycle.StartFailure(last) != "")
}

func reclaimed(volume *v1alpha1.NodeVolume, message string) status.Outcome {
	conditions.Set(volume, v1alpha1.Reclaimed, metav1.ConditionTrue, v1alpha1.ReasonDiscarded, message)
	return status.Waiting(v1alpha1.ReasonDiscarded, "%s", message)
}

func waitingOr(err error, format string, args ...any) status.Outcome {
	if err != nil {
		return status.Retry(err)
	}
	return status.Waiting(v1alpha1.ReasonWorking, format, args...)
}

// podKey names each attempt, so that a repeated create cannot start a second pod.
func (r *HelperPodReconciler) podKey(volume *v1alpha1.NodeVolume, step provisioner.Step, failures v1alpha1.PodFailures) types.NamespacedName {
	return types.NamespacedName{Namespace: r.Namespace, Name: fmt.Sprintf("%s-%.5s-%s-%d", volume.Name, volume.UID, step, failures.Failures)}
}

func (r *HelperPodReconciler) run(ctx context.Context, volume *v1alpha1.NodeVolume, step provisioner.Step, failures *v1alpha1.PodFailures) status.Outcome {
	key := r.podKey(volume, step, *failures)
	if wait := time.Until(failures.RetryTime.Time); wait > 0 {
		return status.Outcome{}.RetryAfter(wait) // The failed pod stays meanwhile, for its logs.
	}
	if err := r.deletePods(ctx, volume, key.Name); err != nil {
		return status.Retry(err)
	}
	pod, err := find[corev1.Pod](ctx, r.Client, key)
	switch {
	case err != nil:
		return status.Retry(err)
	case pod == nil:
		return r.start(ctx, volume, step, key)
	case pod.Status.Phase == corev1.PodSucceeded && step == provisioner.Provision:
		return providedByPod
	case pod.Status.Phase == corev1.PodSucceeded:
		return reclaimed(volume, "The deprovisioner's pod has removed the volume")
	case pod.Status.Phase == corev1.PodFailed:
		backoff := min(2*time.Second<<min(failures.Failures, 10), maxPodBackoff)
		*failures = v1alpha1.PodFailures{Failures: failures.Failures + 1, RetryTime: metav1.NewTime(time.Now().Add(backoff))}
		return status.Failed("PodFailed", fmt.Errorf("pod %s failed and will be retried: %s", key, lifecycle.Failure(pod))).RetryAfter(backoff)
	case lifecycle.StartFailure(pod) != "":
		return status.Stalled(reasonCannotStart, "Pod %s cannot start: %s", key, lifecycle.StartFailure(pod))
	default:
		return waitingOr(nil, "Waiting for pod %s", key)
	}
}

func (r *HelperPodReconciler) start(ctx context.Context, volume *v1alpha1.NodeVolume, step provisioner.Step, key types.NamespacedName) status.Outcome {
	spec, err := provisioner.PodSpec(volume, step)
	if err != nil {
		return status.Stalled(reasonCannotStart, "%v", err)
	}
	pod := &corev1.Pod{
		ObjectMeta: metav1.ObjectMeta{Namespace: key.Namespace, Name: key.Name, Labels: map[string]string{v1alpha1.HelperLabel: volume.Name}},
		Spec:       spec,
	}
	if err := controllerutil.SetOwnerReference(volume, pod, r.Client.Scheme()); err != nil {
		return status.Retry(err)
	}
	err = client.IgnoreAlreadyExists(r.Client.Create(ctx, pod))
	if apierrors.IsInvalid(err) || apierrors.IsForbidden(err) {
		return status.Failed(reasonCannotStart, fmt.Errorf("the API server refuses the %s's pod: %w", step, err)).RetryAfter(time.Minute)
	}
	return waitingOr(err, "Waiting for pod %s", key)
}

// deletePods deletes a volume's pods, except the one called keep.
func (r *HelperPodReconciler) deletePods(ctx context.Context, volume *v1alpha1.NodeVolume, keep string) error {
	var pods corev1.PodList
	if err := r.Client.List(ctx, &pods, client.InNamespace(r.Namespace), client.MatchingFields{byHelped: volume.Name}); err != nil {
		return err
	}
	for _, pod := range pods.Items {
		if pod.Name != keep && pod.DeletionTimestamp == nil {
			if err := client.IgnoreNotFound(r.Client.Delete(ctx, &pod)); err != nil {
				return err
			}
		}
	}
	return nil
}

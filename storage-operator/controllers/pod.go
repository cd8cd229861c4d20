package controllers

import (
	"context"
	"errors"
	"slices"
	"sync"

	batchv1 "k8s.io/api/batch/v1"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/fields"
	"k8s.io/apimachinery/pkg/types"
	"k8s.io/client-go/util/workqueue"
	ctrl "sigs.k8s.io/controller-runtime"
	"sigs.k8s.io/controller-runtime/pkg/builder"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/controller-runtime/pkg/controller/controllerutil"
	"sigs.k8s.io/controller-runtime/pkg/event"
	"sigs.k8s.io/controller-runtime/pkg/handler"
	"sigs.k8s.io/controller-runtime/pkg/reconcile"

	"flotilla.dev/pkg/operator"
	"flotilla.dev/pkg/predicates"
	"flotilla.dev/pkg/status"
	"flotilla.dev/storage-operator/api/v1alpha1"
	"flotilla.dev/storage-operator/internal/lifecycle"
	"flotilla.dev/storage-operator/internal/provisioner"
)

// +kubebuilder:rbac:groups="",resources=pods,verbs=list;watch
// +kubebuilder:rbac:groups=batch,resources=jobs,verbs=get;list;watch
// +kubebuilder:rbac:groups="",resources=persistentvolumeclaims,verbs=patch;delete
// +kubebuilder:rbac:groups=storage.flotilla.dev,resources=nodevolumes/status,verbs=patch

// claimProtection keeps a claim for as long as any pod names it, even a finished one.
const claimProtection = "kubernetes.io/pvc-protection"

// PodReconciler records how a claim's pods ended, and deletes the claim once
// they are done with it. A request names the claim.
type PodReconciler struct {
	Cluster

	mu sync.Mutex
	// departed holds deleted pods until they are recorded. A Job's pod can be
	// deleted within milliseconds of finishing.
	departed map[reconcile.Request][]corev1.Pod
}

// SetupWithManager registers the reconciler.
func (r *PodReconciler) SetupWithManager(mgr ctrl.Manager) error {
	r.departed = map[reconcile.Request][]corev1.Pod{}
	return operator.NewController(mgr).Named("pod").
		Watches(&corev1.Pod{}, handler.EnqueueRequestsFromMapFunc(claimsOfPod)).
		Watches(&corev1.Pod{}, handler.Funcs{DeleteFunc: r.rememberDeparted}).
		Watches(&batchv1.Job{}, handler.EnqueueRequestsFromMapFunc(r.claimsOfJob), builder.WithPredicates(predicates.Changed(lifecycle.JobFinished))).
		Watches(&corev1.PersistentVolumeClaim{}, &handler.EnqueueRequestForObject{}).
		Watches(&v1alpha1.NodeVolume{}, handler.EnqueueRequestsFromMapFunc(claimOfVolume)).
		Complete(r)
}

func claimsOfPod(_ context.Context, pod client.Object) (requests []reconcile.Request) {
	for _, claim := range lifecycle.Claims(pod.(*corev1.Pod)) {
		requests = append(requests, reconcile.Request{NamespacedName: types.NamespacedName{Namespace: pod.GetNamespace(), Name: claim}})
	}
	return requests
}

// claimsOfJob also asks the NodeVolumes, because the Job's pods may be gone.
func (r *PodReconciler) claimsOfJob(ctx context.Context, job client.Object) (requests []reconcile.Request) {
	var pods corev1.PodList
	var volumes v1alpha1.NodeVolumeList
	err := errors.Join(
		r.Client.List(ctx, &pods, client.InNamespace(job.GetNamespace()), client.MatchingFields{byJob: job.GetName()}),
		r.Client.List(ctx, &volumes, client.MatchingFields{byJob: job.GetNamespace() + "/" + job.GetName()}),
	)
	if err != nil {
		ctrl.LoggerFrom(ctx).Error(err, "Cannot find a Job's claims")
	}
	for i := range pods.Items {
		requests = append(requests, claimsOfPod(ctx, &pods.Items[i])...)
	}
	for i := range volumes.Items {
		requests = append(requests, claimOfVolume(ctx, &volumes.Items[i])...)
	}
	return requests
}

func (r *PodReconciler) rememberDeparted(ctx context.Context, deletion event.DeleteEvent, queue workqueue.TypedRateLimitingInterface[reconcile.Request]) {
	r.mu.Lock()
	defer r.mu.Unlock()
	for _, request := range claimsOfPod(ctx, deletion.Object) {
		r.departed[request] = append(r.departed[request], *deletion.Object.(*corev1.Pod))
		queue.Add(request)
	}
}

// Reconcile implements reconcile.Reconciler.
func (r *PodReconciler) Reconcile(ctx context.Context, request reconcile.Request) (reconcile.Result, error) {
	r.mu.Lock()
	departed := r.departed[request]
	delete(r.departed, request)
	r.mu.Unlock()
	err := r.reconcile(ctx, request.NamespacedName, departed)
	if err != nil && len(departed) > 0 {
		r.mu.Lock()
		defer r.mu.Unlock()
		r.departed[request] = append(departed, r.departed[request]...)
	}
	return after(0, err)
}

func (r *PodReconciler) reconcile(ctx context.Context, key types.NamespacedName, departed []corev1.Pod) error {
	claim, err := find[corev1.PersistentVolumeClaim](ctx, r.Client, key)
	if claim == nil {
		return err
	}
	volume, err := find[v1alpha1.NodeVolume](ctx, r.Client, named(provisioner.VolumeName(claim)))
	if volume == nil || claim.Spec.VolumeName != volume.Name || volume.Spec.CacheRef == nil && !volume.Spec.Provisioner.DeprovisionOnPodCompletion {
		return err
	}
	pods, err := r.podsNaming(ctx, key)
	if err != nil {
		return err
	}
	if done, err := r.record(ctx, r.Client, claim, volume, pods, departed); !done {
		return err
	}
	if pods, err = r.recheck(ctx, key, pods); err != nil {
		return err
	}
	if done, err := r.record(ctx, r.Live, claim, volume, pods, nil); !done {
		return err
	}
	return r.deprovision(ctx, claim)
}

// recheck asks the API server for a claim's pods, because the cache may lack one
// that has just been created. Pods that have succeeded are taken from the cache:
// they never change, and a namespace of Jobs keeps one for each claim that it has had.
func (r *PodReconciler) recheck(ctx context.Context, claim types.NamespacedName, cached []corev1.Pod) ([]corev1.Pod, error) {
	var others corev1.PodList
	err := r.Live.List(ctx, &others, client.InNamespace(claim.Namespace),
		client.MatchingFieldsSelector{Selector: fields.OneTermNotEqualSelector("status.phase", string(corev1.PodSucceeded))})
	return slices.Concat(
		slices.DeleteFunc(cached, func(pod corev1.Pod) bool { return pod.Status.Phase != corev1.PodSucceeded }),
		slices.DeleteFunc(others.Items, func(pod corev1.Pod) bool { return !slices.Contains(lifecycle.Claims(&pod), claim.Name) }),
	), err
}

// record saves what the pods say about a volume, and reports whether they are done with it.
func (r *PodReconciler) record(ctx context.Context, reader client.Reader, claim *corev1.PersistentVolumeClaim, volume *v1alpha1.NodeVolume, pods, departed []corev1.Pod) (bool, error) {
	patcher := status.NewPatcher(r.Client, volume)
	if ref := volume.Spec.CacheRef; ref != nil && ref.Mode == v1alpha1.ModeDirectory && lifecycle.LeavesStraggler(volume.Status.Usage, pods, departed) {
		metav1.SetMetaDataAnnotation(&volume.ObjectMeta, lifecycle.StragglerAnnotation, "true")
	}
	volume.Status.Usage = lifecycle.Observe(volume.Status.Usage, claim, slices.Concat(pods, departed))
	if volume.Spec.CacheRef != nil {
		volume.Spec.Commit, _ = provisioner.CommitPolicy(claim)
	}
	if err := errors.Join(patcher.SaveObject(ctx), patcher.SaveStatus(ctx)); err != nil || !lifecycle.Completed(volume, volume.Status.Usage, claim, pods) {
		return false, err
	}
	for _, name := range lifecycle.Jobs(volume.Status.Usage, pods) {
		job, err := find[batchv1.Job](ctx, reader, types.NamespacedName{Namespace: claim.Namespace, Name: name})
		if err != nil || job != nil && !lifecycle.JobFinished(job) {
			return false, err
		}
	}
	return true, nil
}

// deprovision takes two reconciles, so that the protection goes only after a
// check that was made when no new pod could be scheduled onto the claim.
func (r *PodReconciler) deprovision(ctx context.Context, claim *corev1.PersistentVolumeClaim) error {
	if claim.DeletionTimestamp != nil {
		return r.edit(ctx, claim, func() { controllerutil.RemoveFinalizer(claim, claimProtection) })
	}
	if err := r.deleteUnchanged(ctx, claim); err != nil {
		return err
	}
	r.Recorder.Eventf(claim, nil, corev1.EventTypeNormal, "Deprovisioning", "Delete", "Deleting the claim, because its pods have finished")
	return nil
}

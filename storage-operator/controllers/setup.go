// Package controllers holds the reconcilers of storage-operator's manager.
package controllers

import (
	"context"
	"errors"
	"time"

	batchv1 "k8s.io/api/batch/v1"
	corev1 "k8s.io/api/core/v1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	"k8s.io/apimachinery/pkg/types"
	"k8s.io/client-go/tools/events"
	ctrl "sigs.k8s.io/controller-runtime"
	"sigs.k8s.io/controller-runtime/pkg/cache"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/controller-runtime/pkg/reconcile"

	"flotilla.dev/pkg/operator"
	"flotilla.dev/pkg/status"
	"flotilla.dev/storage-operator/api/v1alpha1"
	"flotilla.dev/storage-operator/internal/lifecycle"
	"flotilla.dev/storage-operator/internal/registry"
)

const (
	// conflictDelay is the pause after finding that the cache is behind the server.
	conflictDelay = 50 * time.Millisecond
	// maxEventBytes is the longest message that an Event takes.
	maxEventBytes = 1024
)

// Options are the manager's own flags.
type Options struct {
	// Namespace holds the StorageProvisioners, their Secrets and their pods.
	Namespace string
	// NodeLostAfter is how long a Node must be absent before its data is given up.
	NodeLostAfter time.Duration
}

// Cluster is the reconcilers' way to the API server.
type Cluster struct {
	// Client reads from the manager's cache.
	Client client.Client
	// Live reads from the server. Whatever removes something asks it first.
	Live     client.Reader
	Recorder events.EventRecorder
}

// CacheOptions keeps only the few fields of pods and Jobs that the reconcilers read.
func CacheOptions(options Options) map[client.Object]cache.ByObject {
	return map[client.Object]cache.ByObject{
		&corev1.Pod{}: {Transform: operator.Transform(func(pod *corev1.Pod) {
			if pod.Namespace != options.Namespace || pod.Labels[v1alpha1.HelperLabel] == "" {
				*pod = *lifecycle.TrimPod(pod)
			}
		})},
		&batchv1.Job{}: {Transform: operator.Transform(func(job *batchv1.Job) { *job = *lifecycle.TrimJob(job) })},
	}
}

// Setup adds all the reconcilers to a manager.
func Setup(ctx context.Context, mgr ctrl.Manager, options Options) error {
	cluster := Cluster{Client: mgr.GetClient(), Live: mgr.GetAPIReader(), Recorder: mgr.GetEventRecorder("storage-operator")}
	provisioners := &ProvisionerRegistry{Reader: cluster.Client, Namespace: options.Namespace}
	nodes := &Nodes{Cluster: cluster, LostAfter: options.NodeLostAfter}
	images := registry.Opener{Reader: cluster.Live, Namespace: options.Namespace}
	return errors.Join(
		addIndexes(ctx, mgr.GetFieldIndexer()),
		(&StorageProvisionerReconciler{Cluster: cluster, Registry: provisioners}).SetupWithManager(mgr),
		(&PersistentVolumeClaimReconciler{Cluster: cluster, Provisioners: provisioners, Nodes: nodes}).SetupWithManager(mgr),
		(&PersistentVolumeReconciler{Cluster: cluster, Nodes: nodes}).SetupWithManager(mgr),
		(&PodReconciler{Cluster: cluster}).SetupWithManager(mgr),
		(&HelperPodReconciler{Cluster: cluster, Namespace: options.Namespace}).SetupWithManager(mgr),
		(&CacheReconciler{Cluster: cluster, Provisioners: provisioners, Nodes: nodes, Images: images}).SetupWithManager(mgr),
	)
}

// find returns nil if the object does not exist.
func find[T any, O interface {
	*T
	client.Object
}](ctx context.Context, reader client.Reader, key types.NamespacedName) (O, error) {
	object := O(new(T))
	if err := reader.Get(ctx, key, object); err != nil {
		return nil, client.IgnoreNotFound(err)
	}
	return object, nil
}

func named(name string) types.NamespacedName { return types.NamespacedName{Name: name} }

// after ends a reconcile. Losing a race is no error, only a reason to look again.
func after(delay time.Duration, err error) (reconcile.Result, error) {
	switch {
	case apierrors.IsConflict(err), apierrors.IsNotFound(err):
		return reconcile.Result{RequeueAfter: conflictDelay}, nil
	case err != nil:
		return reconcile.Result{}, err
	default:
		return reconcile.Result{RequeueAfter: delay}, nil
	}
}

// deleteUnchanged deletes an object only if it is still as it was read.
func (c Cluster) deleteUnchanged(ctx context.Context, object client.Object) error {
	return c.Client.Delete(ctx, object, client.Preconditions{UID: new(object.GetUID()), ResourceVersion: new(object.GetResourceVersion())})
}

// edit writes a change to metadata or spec only if the object is still as it was read.
func (c Cluster) edit(ctx context.Context, object client.Object, change func()) error {
	patcher := status.NewPatcher(c.Client, object)
	change()
	return patcher.SaveObject(ctx)
}

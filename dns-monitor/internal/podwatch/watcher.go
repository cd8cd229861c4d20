// Package podwatch watches every pod of a cluster for a few environment
// variables. The manager's cache would hold a whole Pod struct for each, and
// could not learn of another variable once it had dropped the rest.
package podwatch

import (
	"context"
	"runtime/debug"
	"slices"
	"sync"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/apimachinery/pkg/watch"
	corev1client "k8s.io/client-go/kubernetes/typed/core/v1"
	"k8s.io/client-go/tools/cache"
)

// Watcher holds the pods of a cluster, reduced to the watched variables.
type Watcher struct {
	ctx   context.Context
	pods  corev1client.PodInterface
	found func(namespace string)

	mu        sync.Mutex
	variables []string
	stop      context.CancelFunc
	store     cache.Indexer
}

// New returns a Watcher that works until ctx ends, and calls found with the
// namespace of each new pod that has a watched variable. It is idle until Watch names one.
func New(ctx context.Context, pods corev1client.PodInterface, found func(namespace string)) *Watcher {
	return &Watcher{ctx: ctx, pods: pods, found: found, stop: func() {}, store: emptyStore()}
}

func byNamespace() cache.Indexers {
	return cache.Indexers{cache.NamespaceIndex: cache.MetaNamespaceIndexFunc}
}

func emptyStore() cache.Indexer { return cache.NewIndexer(cache.MetaNamespaceKeyFunc, byNamespace()) }

// Watch sets the variables to look for. If they differ, all pods are read again.
func (w *Watcher) Watch(variables []string) {
	variables = slices.Compact(slices.Sorted(slices.Values(variables)))
	w.mu.Lock()
	defer w.mu.Unlock()
	if slices.Equal(variables, w.variables) {
		return
	}
	w.stop()
	w.variables, w.store = variables, emptyStore()
	if len(variables) == 0 {
		return
	}
	store, informer := cache.NewInformerWithOptions(cache.InformerOptions{
		ListerWatcher: &cache.ListWatch{ListWithContextFunc: w.list, WatchFuncWithContext: w.watch},
		ObjectType:    &corev1.Pod{},
		Indexers:      byNamespace(),
		Transform: func(object any) (any, error) {
			if full, ok := object.(*corev1.Pod); ok {
				return reduce(full, variables), nil
			}
			return object, nil
		},
		Handler: cache.ResourceEventHandlerFuncs{
			AddFunc: w.announce,
			UpdateFunc: func(old, current any) {
				// The environment of a pod never changes, but its name can be reused.
				if old.(*Pod).UID != current.(*Pod).UID {
					w.announce(current)
				}
			},
		},
	})
	ctx, stop := context.WithCancel(w.ctx)
	w.store, w.stop = store.(cache.Indexer), stop
	go informer.RunWithContext(ctx)
	go func() {
		// Decoding every pod leaves several times as much garbage as is kept.
		if cache.WaitForCacheSync(ctx.Done(), informer.HasSynced) {
			debug.FreeOSMemory()
		}
	}()
}

func (w *Watcher) list(ctx context.Context, options metav1.ListOptions) (runtime.Object, error) {
	return w.pods.List(ctx, options)
}

func (w *Watcher) watch(ctx context.Context, options metav1.ListOptions) (watch.Interface, error) {
	return w.pods.Watch(ctx, options)
}

func (w *Watcher) announce(object any) {
	if pod := object.(*Pod); len(pod.variables) > 0 {
		w.found(pod.Namespace)
	}
}

// In returns the pods of a namespace that have been seen so far.
func (w *Watcher) In(namespace string) []*Pod {
	objects, _ := w.currentStore().ByIndex(cache.NamespaceIndex, namespace) // The index exists.
	pods := make([]*Pod, len(objects))
	for i, object := range objects {
		pods[i] = object.(*Pod)
	}
	return pods
}

// Namespaces returns the namespaces of the pods that have been seen so far.
func (w *Watcher) Namespaces() []string {
	return w.currentStore().ListIndexFuncValues(cache.NamespaceIndex)
}

func (w *Watcher) currentStore() cache.Indexer {
	w.mu.Lock()
	defer w.mu.Unlock()
	return w.store
}

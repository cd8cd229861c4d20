package controllers

import (
	"context"
	"sync"
	"time"

	corev1 "k8s.io/api/core/v1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	"k8s.io/apimachinery/pkg/api/meta"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"sigs.k8s.io/controller-runtime/pkg/builder"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/controller-runtime/pkg/handler"
	"sigs.k8s.io/controller-runtime/pkg/predicate"
	"sigs.k8s.io/controller-runtime/pkg/reconcile"

	"flotilla.dev/pkg/wake"
	"flotilla.dev/storage-operator/api/v1alpha1"
)

// +kubebuilder:rbac:groups="",resources=nodes,verbs=get;list;watch

// Nodes knows which nodes exist, and for how long the others have been absent.
// A restart of the manager starts that time again, which errs on the side of waiting.
type Nodes struct {
	Cluster
	LostAfter time.Duration

	absentSince sync.Map
}

func nodeMetadata() *metav1.PartialObjectMetadata {
	return &metav1.PartialObjectMetadata{TypeMeta: metav1.TypeMeta{APIVersion: corev1.SchemeGroupVersion.String(), Kind: "Node"}}
}

// Get returns nil only if the API server says that there is no such node.
func (n *Nodes) Get(ctx context.Context, name string) (*metav1.PartialObjectMetadata, error) {
	node := nodeMetadata()
	err := n.Client.Get(ctx, named(name), node)
	if apierrors.IsNotFound(err) {
		err = n.Live.Get(ctx, named(name), node)
	}
	if err != nil {
		return nil, client.IgnoreNotFound(err)
	}
	return node, nil
}

// Lost reports whether a node is to be given up. For one that is absent but not
// yet lost, it also returns the time that remains.
func (n *Nodes) Lost(ctx context.Context, name string) (lost bool, remaining time.Duration, err error) {
	if node, err := n.Get(ctx, name); node != nil || err != nil {
		return false, 0, err
	}
	since, known := n.absentSince.LoadOrStore(name, time.Now())
	if !known {
		n.forgetUnused(ctx)
	}
	remaining = time.Until(since.(time.Time).Add(n.LostAfter))
	return remaining <= 0, max(remaining, 0), nil
}

// forgetUnused drops the lost nodes that nothing refers to any more. An
// autoscaler never uses a name again, so no event would.
func (n *Nodes) forgetUnused(ctx context.Context) {
	for name, since := range n.absentSince.Range {
		used := func(list client.ObjectList) bool {
			err := n.Client.List(ctx, list, client.MatchingFields{byNode: name.(string)}, client.UnsafeDisableDeepCopy)
			return err != nil || meta.LenList(list) > 0
		}
		if time.Since(since.(time.Time)) > n.LostAfter && !used(&v1alpha1.NodeVolumeList{}) && !used(&v1alpha1.CacheList{}) {
			n.absentSince.Delete(name)
		}
	}
}

// watch wakes the objects that the index byNode gives, when a node comes, goes or is relabelled.
func (n *Nodes) watch(controller *builder.Builder, newList func() client.ObjectList) *builder.Builder {
	affected := func(ctx context.Context, node client.Object) []reconcile.Request {
		n.absentSince.Delete(node.GetName())
		return wake.Listed(ctx, n.Client, newList(), client.MatchingFields{byNode: node.GetName()})
	}
	return controller.Watches(nodeMetadata(), handler.EnqueueRequestsFromMapFunc(affected), builder.WithPredicates(predicate.LabelChangedPredicate{}))
}

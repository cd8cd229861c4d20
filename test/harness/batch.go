package harness

import (
	"github.com/stretchr/testify/require"
	"golang.org/x/sync/errgroup"
	"k8s.io/apimachinery/pkg/api/meta"
	"k8s.io/apimachinery/pkg/runtime"
	"sigs.k8s.io/controller-runtime/pkg/client"
)

// CreateMany creates objects several at a time, and returns them.
func (c *Cluster) CreateMany(t T, count int, object func(i int) client.Object) []client.Object {
	t.Helper()
	objects := make([]client.Object, count)
	for i := range objects {
		objects[i] = object(i)
	}
	ForEach(t, objects, func(object client.Object) error { return c.Client.Create(t.Context(), object) })
	return objects
}

// DeleteMany is Delete for several objects at a time.
func (c *Cluster) DeleteMany(t T, objects []client.Object) {
	t.Helper()
	ForEach(t, objects, func(object client.Object) error { return c.Client.Delete(t.Context(), object) })
}

// DeleteAll is DeleteMany for a namespace's objects of list's kind. The API
// server's own call for that times out at a few thousand.
func (c *Cluster) DeleteAll(t T, list client.ObjectList, namespace string) {
	t.Helper()
	require.NoError(t, c.Client.List(t.Context(), list, client.InNamespace(namespace)))
	objects, err := meta.ExtractList(list)
	require.NoError(t, err)
	ForEach(t, objects, func(object runtime.Object) error { return c.Client.Delete(t.Context(), object.(client.Object)) })
}

// ForEach makes a call that must succeed for each item, eight at a time.
func ForEach[I any](t T, items []I, call func(I) error) {
	t.Helper()
	var group errgroup.Group
	group.SetLimit(8)
	for _, item := range items {
		group.Go(func() error { return call(item) })
	}
	require.NoError(t, group.Wait())
}

package harness

import (
	"github.com/stretchr/testify/require"
	"golang.org/x/sync/errgroup"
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

package operator

import (
	toolscache "k8s.io/client-go/tools/cache"
	"sigs.k8s.io/controller-runtime/pkg/client"
)

// Transform returns a cache transform that drops an object's managed fields and
// then lets trim drop whatever else the operator never reads.
func Transform[O client.Object](trim func(O)) toolscache.TransformFunc {
	return func(item any) (any, error) {
		if object, ok := item.(O); ok {
			object.SetManagedFields(nil)
			trim(object)
		}
		return item, nil
	}
}

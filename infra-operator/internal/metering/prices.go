package metering

import (
	"cmp"
	"context"
	"slices"

	"sigs.k8s.io/controller-runtime/pkg/client"

	infrav1 "flotilla.dev/infra-operator/api/v1alpha1"
)

// ActivePrices returns the oldest price list in the metering namespace, or nil.
func ActivePrices(ctx context.Context, reader client.Reader, namespace string) (*infrav1.InfraResource, error) {
	var lists infrav1.InfraResourceList
	if err := reader.List(ctx, &lists, client.InNamespace(namespace)); err != nil || len(lists.Items) == 0 {
		return nil, err
	}
	return new(slices.MinFunc(lists.Items, func(a, b infrav1.InfraResource) int {
		return cmp.Or(a.CreationTimestamp.Compare(b.CreationTimestamp.Time), cmp.Compare(a.Name, b.Name))
	})), nil
}

package controllers

import (
	"context"

	"sigs.k8s.io/controller-runtime/pkg/client"

	"flotilla.dev/storage-operator/api/v1alpha1"
	"flotilla.dev/storage-operator/internal/provisioner"
)

// Provisioners looks up provisioners.
type Provisioners interface {
	// Get returns the settings behind a StorageClass's provisioner, or nil if that is somebody else.
	Get(ctx context.Context, name string) (*v1alpha1.StorageProvisionerSpec, error)
	// List returns the StorageProvisioners that are honoured.
	List(ctx context.Context) ([]v1alpha1.StorageProvisioner, error)
}

// ProvisionerRegistry holds the built-in provisioners and those of one
// namespace. It keeps no state of its own, so it is never out of date.
type ProvisionerRegistry struct {
	Reader    client.Reader
	Namespace string
}

// Get implements Provisioners.
func (r *ProvisionerRegistry) Get(ctx context.Context, name string) (*v1alpha1.StorageProvisionerSpec, error) {
	objects, err := r.List(ctx)
	if err != nil {
		return nil, err
	}
	return provisioner.Resolve(objects, name), nil
}

// List implements Provisioners.
func (r *ProvisionerRegistry) List(ctx context.Context) ([]v1alpha1.StorageProvisioner, error) {
	var list v1alpha1.StorageProvisionerList
	err := r.Reader.List(ctx, &list, client.InNamespace(r.Namespace))
	return list.Items, err
}

// Package site gathers what the planner needs to know beyond the inventory. The
// manager and the plan command share it.
package site

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"maps"
	"slices"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"sigs.k8s.io/controller-runtime/pkg/client"

	infrav1 "flotilla.dev/infra-operator/api/v1alpha1"
	"flotilla.dev/infra-operator/internal/cloud"
	"flotilla.dev/infra-operator/internal/inventory"
	"flotilla.dev/infra-operator/internal/planner"
)

// +kubebuilder:rbac:groups="",resources=namespaces,resourceNames=kube-system,verbs=get

// ErrInvalidSpec marks the errors that trying again cannot mend.
var ErrInvalidSpec = errors.New("the spec cannot be used")

// Site is one cluster and its clouds.
type Site struct {
	// Cluster is the value of the cluster tag.
	Cluster   string
	Platforms map[infrav1.Platform]cloud.Platform
}

// New identifies the cluster by the UID of kube-system.
func New(ctx context.Context, reader client.Reader, platforms map[infrav1.Platform]cloud.Platform) (Site, error) {
	var namespace corev1.Namespace
	if err := reader.Get(ctx, client.ObjectKey{Name: metav1.NamespaceSystem}, &namespace); err != nil {
		return Site{}, fmt.Errorf("identifying the cluster: %w", err)
	}
	return Site{Cluster: string(namespace.UID), Platforms: platforms}, nil
}

// Region returns an Infra's region, which is empty if nobody has named one.
func (s Site) Region(infra *infrav1.Infra) string {
	return cmp.Or(infra.Status.Region, string(cmp.Or(infra.Spec.RegionIDs...)), s.Platforms[infra.Spec.Platform].Region)
}

// Input resolves the spec and looks up its flavors and images. It fixes the
// region and the zone in the Infra's status. Even beside an error, the result
// is enough to tear down with and, if it has Flavors, to meter.
func (s Site) Input(ctx context.Context, infra *infrav1.Infra, provider cloud.Provider, catalog *inventory.Catalog, own cloud.Inventory) (input planner.Input, err error) {
	platform := s.Platforms[infra.Spec.Platform]
	input = planner.Input{Infra: infra, Cluster: s.Cluster, Inventory: own, Subnet: cmp.Or(string(infra.Spec.SubnetID), platform.Subnet)}
	for _, id := range infra.Spec.SecurityGroupIDs {
		input.SecurityGroups = append(input.SecurityGroups, string(id))
	}
	if input.SecurityGroups == nil {
		input.SecurityGroups = platform.SecurityGroups
	}

	if input.Flavors, err = catalog.Flavors(ctx, provider, flavorsInUse(own)); err != nil || infra.DeletionTimestamp != nil {
		return input, err
	}
	if input.Groups, err = planner.Groups(&infra.Spec); err != nil {
		return input, fmt.Errorf("%w: %w", ErrInvalidSpec, err)
	}
	var flavors, newImages []string
	for _, group := range input.Groups {
		flavors = append(flavors, group.Flavor)
		if slices.ContainsFunc(own.Instances, func(i cloud.Instance) bool {
			return !i.Ended() && i.Slot.Group == group.Index && i.Image != group.Image
		}) {
			newImages = append(newImages, group.Image)
		}
	}
	wanted, err := catalog.Flavors(ctx, provider, flavors)
	if err != nil {
		return input, err
	}
	maps.Copy(input.Flavors, wanted)
	if input.Images, err = catalog.Images(ctx, provider, newImages); err != nil {
		return input, err
	}

	zone := cmp.Or(infra.Status.AvailabilityZone, string(infra.Spec.AvailabilityZone), string(cmp.Or(infra.Spec.ZoneIDs...)))
	if zone == "" {
		zone, err = catalog.Zone(ctx, provider, input.Subnet)
	}
	if answer := cloud.AnswerOf(err); answer == cloud.Refused || answer == cloud.Absent {
		return input, fmt.Errorf("%w: it has no zone: %w", ErrInvalidSpec, err)
	} else if err != nil {
		return input, fmt.Errorf("looking up the zone: %w", err)
	}
	infra.Status.Region, infra.Status.AvailabilityZone = s.Region(infra), zone
	return input, nil
}

func flavorsInUse(own cloud.Inventory) (names []string) {
	for _, instance := range own.Instances {
		if !instance.Ended() {
			names = append(names, instance.Flavor)
		}
	}
	return names
}

package observe

import (
	"context"
	"slices"
	"strings"

	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime/schema"

	"flotilla.dev/classifier-operator/api/v1alpha1"
)

// Resource is where a kind is served.
type Resource struct {
	schema.GroupVersionResource
	namespaced, watchable bool
}

// Resolve returns nil if a healthy API server serves no version of the kind.
// Only the kind's own group is asked, so another that is broken does no harm.
func (c *Client) Resolve(ctx context.Context, kind schema.GroupVersionKind) (*Resource, error) {
	if known, ok := c.resources.Load(kind); ok {
		return known.(*Resource), nil
	}
	resource, err := c.discover(ctx, kind)
	if resource == nil && err == nil {
		if err := c.Ready(ctx); err != nil {
			return nil, err
		}
		resource, err = c.discover(ctx, kind)
	}
	if resource != nil {
		c.resources.Store(kind, resource)
	}
	return resource, err
}

func (c *Client) discover(ctx context.Context, kind schema.GroupVersionKind) (*Resource, error) {
	versions, err := c.versionsOf(ctx, kind.Group)
	if err != nil {
		return nil, Describe("cannot discover "+kind.Group, err)
	}
	if i := slices.Index(versions, kind.Version); i > 0 {
		versions[0], versions[i] = versions[i], versions[0]
	}
	for _, version := range versions {
		groupVersion := schema.GroupVersion{Group: kind.Group, Version: version}
		found, err := c.findKind(ctx, groupVersion, kind.Kind)
		switch {
		case err != nil:
			return nil, Describe("cannot discover "+groupVersion.String(), err)
		case found == nil:
			continue
		case version != kind.Version:
			return nil, Problemf(v1alpha1.ReasonVersionNotServed, "%s is served as %s, but not as %s", kind.GroupKind(), version, kind.Version)
		case !slices.Contains(found.Verbs, "list"):
			return nil, Problemf(v1alpha1.ReasonInvalidRule, "%s cannot be listed", kind.GroupKind())
		}
		return &Resource{
			GroupVersionResource: groupVersion.WithResource(found.Name),
			namespaced:           found.Namespaced,
			watchable:            slices.Contains(found.Verbs, "watch"),
		}, nil
	}
	return nil, nil
}

func (c *Client) versionsOf(ctx context.Context, group string) ([]string, error) {
	if group == "" {
		return []string{"v1"}, nil
	}
	var served metav1.APIGroup
	if err := c.getJSON(ctx, &served, "apis", group); err != nil && !apierrors.IsNotFound(err) {
		return nil, err
	}
	var versions []string
	for _, version := range served.Versions {
		versions = append(versions, version.Version)
	}
	return versions, nil
}

// findKind also takes the spellings that kubectl does, such as "nodes".
// Treating those as an absent kind would remove labels over a slip of the pen.
func (c *Client) findKind(ctx context.Context, groupVersion schema.GroupVersion, kind string) (*metav1.APIResource, error) {
	root := "apis"
	if groupVersion.Group == "" {
		root = "api"
	}
	var served metav1.APIResourceList
	if err := c.getJSON(ctx, &served, root, groupVersion.String()); err != nil {
		return nil, err
	}
	for _, resource := range served.APIResources {
		if !strings.Contains(resource.Name, "/") && (strings.EqualFold(resource.Kind, kind) || strings.EqualFold(resource.Name, kind)) {
			return &resource, nil
		}
	}
	return nil, nil
}

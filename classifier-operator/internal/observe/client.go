package observe

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"net/http"
	"sync"
	"time"

	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/runtime"
	apiversion "k8s.io/apimachinery/pkg/version"
	"k8s.io/apimachinery/pkg/watch"
	"k8s.io/client-go/dynamic"
	"k8s.io/client-go/metadata"
	"k8s.io/client-go/rest"
	"k8s.io/client-go/tools/pager"

	"flotilla.dev/classifier-operator/api/v1alpha1"
	"flotilla.dev/classifier-operator/internal/version"
	"flotilla.dev/pkg/names"
	"flotilla.dev/pkg/remote"
)

// Client reads a cluster afresh on every call.
type Client struct {
	// Dynamic shares the Client's connection.
	Dynamic dynamic.Interface

	connection *remote.Connection
	rest       rest.Interface
	metadata   metadata.Interface
	limits     limits
	// resources maps each kind that was found to its *Resource.
	resources sync.Map
}

// NewClient returns a Client without contacting the cluster.
func NewClient(config *rest.Config) (*Client, error) {
	return newClient(config, limits{reply: maxReplyMiB << 20, listing: maxListingMiB << 20})
}

func newClient(config *rest.Config, limits limits) (*Client, error) {
	config = rest.CopyConfig(config)
	config.Wrap(func(inner http.RoundTripper) http.RoundTripper { return boundedReplies{inner, limits.reply} })
	connection, err := remote.Connect(config)
	if err != nil {
		return nil, err
	}
	restClient, err := rest.UnversionedRESTClientForConfigAndClient(dynamic.ConfigFor(connection.Config), connection.HTTP)
	if err != nil {
		return nil, err
	}
	metadataClient, err := metadata.NewForConfigAndClient(connection.Config, connection.HTTP)
	if err != nil {
		return nil, err
	}
	return &Client{Dynamic: dynamic.New(restClient), connection: connection, rest: restClient, metadata: metadataClient, limits: limits}, nil
}

// Close closes the Client's sockets.
func (c *Client) Close() { c.connection.CloseSockets() }

// Version returns the API server's gitVersion, which version.Parse accepts.
func (c *Client) Version(ctx context.Context) (string, error) {
	var info apiversion.Info
	if err := c.getJSON(ctx, &info, "version"); err != nil {
		return "", Describe("cannot reach "+c.connection.Config.Host, err)
	}
	if _, err := version.Parse(info.GitVersion); err != nil {
		return "", Problemf(v1alpha1.ReasonUnreachable, "%s does not report a Kubernetes version", c.connection.Config.Host)
	}
	return names.Clip(info.GitVersion, v1alpha1.MaxMessageBytes), nil
}

// Ready fails while the API server is starting or stopping, when it may deny
// things that exist.
func (c *Client) Ready(ctx context.Context) error {
	if _, err := c.get(ctx, "readyz"); err != nil {
		return Describe("cannot confirm that the cluster is healthy at /readyz", err)
	}
	return nil
}

func (c *Client) get(ctx context.Context, path ...string) ([]byte, error) {
	ctx, cancel := context.WithTimeout(ctx, RequestTimeout)
	defer cancel()
	return c.rest.Get().AbsPath(path...).SetHeader("Accept", runtime.ContentTypeJSON).Do(ctx).Raw()
}

func (c *Client) getJSON(ctx context.Context, into any, path ...string) error {
	body, err := c.get(ctx, path...)
	if err != nil {
		return err
	}
	return json.Unmarshal(body, into)
}

// List makes a consistent list.
func (c *Client) List(ctx context.Context, query Query, detail Detail) (Listing, error) {
	found, err := c.list(ctx, query, detail)
	return found.Listing, err
}

// listed is a Listing and the point from which to watch it.
type listed struct {
	Listing
	resource        *Resource
	resourceVersion string
}

func (c *Client) list(ctx context.Context, query Query, detail Detail) (listed, error) {
	found, err := c.listPages(ctx, query, detail)
	// The kind has been removed, or the list has outlived its continue token.
	if mustRelist(err) {
		c.resources.Delete(query.Kind)
		found, err = c.listPages(ctx, query, detail)
	}
	if err != nil {
		return listed{}, describeRead("list", query, err)
	}
	found.ListedAt = time.Now()
	return found, nil
}

func mustRelist(err error) bool {
	return apierrors.IsNotFound(err) || apierrors.IsResourceExpired(err) || apierrors.IsGone(err)
}

func (c *Client) listPages(ctx context.Context, query Query, detail Detail) (listed, error) {
	resource, err := c.Resolve(ctx, query.Kind)
	switch {
	case err != nil:
		return listed{}, err
	case resource == nil:
		return listed{Listing: Listing{Absent: true}}, nil
	case query.Namespace != "" && !resource.namespaced:
		return listed{}, Problemf(v1alpha1.ReasonInvalidRule, "%s is not namespaced: remove namespace", query.Kind.Kind)
	}
	found := listed{resource: resource}
	pages := pager.New(func(ctx context.Context, options metav1.ListOptions) (runtime.Object, error) {
		ctx, cancel := context.WithTimeout(ctx, RequestTimeout)
		defer cancel()
		page, err := c.listPage(ctx, resource, query, detail, options)
		if err == nil {
			found.resourceVersion = page.GetResourceVersion()
		}
		return page, err
	})
	pages.PageBufferSize = 1
	var size int64
	err = pages.EachListItem(ctx, metav1.ListOptions{FieldSelector: query.Fields}, func(item runtime.Object) error {
		object, err := newObject(item, detail)
		if size += object.size(); size > c.limits.listing {
			return errTooMuch
		}
		found.Objects = append(found.Objects, object)
		return err
	})
	return found, err
}

type page interface {
	runtime.Object
	metav1.ListInterface
}

func (c *Client) listPage(ctx context.Context, resource *Resource, query Query, detail Detail, options metav1.ListOptions) (page, error) {
	if detail == Content {
		return c.Dynamic.Resource(resource.GroupVersionResource).Namespace(query.Namespace).List(ctx, options)
	}
	return c.metadata.Resource(resource.GroupVersionResource).Namespace(query.Namespace).List(ctx, options)
}

func (c *Client) watch(ctx context.Context, resource *Resource, query Query, detail Detail, options metav1.ListOptions) (watch.Interface, error) {
	options.FieldSelector = query.Fields
	if detail == Content {
		return c.Dynamic.Resource(resource.GroupVersionResource).Namespace(query.Namespace).Watch(ctx, options)
	}
	return c.metadata.Resource(resource.GroupVersionResource).Namespace(query.Namespace).Watch(ctx, options)
}

func describeRead(verb string, query Query, err error) *Problem {
	if apierrors.IsBadRequest(err) && query.Fields != "" {
		return Problemf(v1alpha1.ReasonInvalidRule, "the API server rejects the field selector for %s: %v", query.Kind.Kind, err)
	}
	if errors.Is(err, errTooMuch) {
		return Problemf(v1alpha1.ReasonTooLarge, "the objects of kind %s take over %d MiB: narrow them with namespace or fieldFilters", query.Kind.Kind, maxListingMiB)
	}
	return Describe(fmt.Sprintf("cannot %s %s", verb, query.Kind.GroupKind()), err)
}

func newObject(item runtime.Object, detail Detail) (*Object, error) {
	meta, ok := item.(metav1.Object)
	if !ok {
		return nil, fmt.Errorf("the API server sent a %T in place of an object", item)
	}
	object := &Object{Labels: NewLabelSet(meta.GetLabels())}
	object.Namespace, object.Name = meta.GetNamespace(), meta.GetName()
	if detail >= Revisions && meta.GetResourceVersion() != "" {
		object.Revision = object.String() + "@" + meta.GetResourceVersion()
	}
	var err error
	if whole, ok := item.(*unstructured.Unstructured); ok {
		whole.SetManagedFields(nil)
		object.JSON, err = json.Marshal(whole.Object)
	}
	return object, err
}

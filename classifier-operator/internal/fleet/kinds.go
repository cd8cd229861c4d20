package fleet

import (
	"cmp"
	"context"
	"encoding/json"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/api/meta"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/runtime/schema"
	"k8s.io/apimachinery/pkg/types"
	"k8s.io/utils/ptr"
	clusterv1 "sigs.k8s.io/cluster-api/api/core/v1beta2"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"flotilla.dev/classifier-operator/api/v1alpha1"
	"flotilla.dev/classifier-operator/internal/observe"
	"flotilla.dev/pkg/predicates"
	"flotilla.dev/pkg/remote"
)

var (
	errDeleting    = observe.Problemf(v1alpha1.ReasonDeleting, "the cluster is being deleted, so its labels are frozen")
	errPaused      = observe.Problemf(v1alpha1.ReasonPaused, "the cluster is paused, so its labels are frozen")
	errNotReady    = observe.Problemf(v1alpha1.ReasonNotReady, "the cluster's object does not say that it is ready")
	errUnsupported = observe.Problemf(v1alpha1.ReasonUnsupported, "clusters in pullMode or with workloadIdentity have no kubeconfig to use")
)

// Kind is one way to register a cluster.
type Kind struct {
	Type v1alpha1.ClusterType
	GVK  schema.GroupVersionKind
	// decode reads an object's JSON. It is nil for Secrets, of which only metadata is read.
	decode func([]byte) (registration, error)
}

// The kinds of object that stand for clusters.
var (
	Capi    = Kind{v1alpha1.ClusterTypeCapi, clusterv1.GroupVersion.WithKind(clusterv1.ClusterKind), decodeCapi}
	Sveltos = Kind{v1alpha1.ClusterTypeSveltos, schema.GroupVersionKind{Group: "lib.projectsveltos.io", Version: "v1beta1", Kind: "SveltosCluster"}, decodeSveltos}
	Secret  = Kind{v1alpha1.ClusterTypeSecret, corev1.SchemeGroupVersion.WithKind("Secret"), nil}

	Kinds = []Kind{Capi, Secret, Sveltos}
)

// registration is what an object of any kind says about its cluster.
type registration struct {
	metadata                   metav1.ObjectMeta
	secret, key                string
	paused, ready, unsupported bool
}

func decodeCapi(data []byte) (registration, error) {
	var cluster clusterv1.Cluster
	err := json.Unmarshal(data, &cluster)
	return registration{
		metadata: cluster.ObjectMeta, secret: cluster.Name + "-kubeconfig", key: remote.DefaultKey,
		paused: ptr.Deref(cluster.Spec.Paused, false),
		ready: ptr.Deref(cluster.Status.Initialization.ControlPlaneInitialized, false) ||
			meta.IsStatusConditionTrue(cluster.Status.Conditions, clusterv1.ClusterControlPlaneInitializedCondition),
	}, err
}

func decodeSveltos(data []byte) (registration, error) {
	var cluster struct {
		Metadata metav1.ObjectMeta `json:"metadata"`
		Spec     struct {
			KubeconfigName    string           `json:"kubeconfigName"`
			KubeconfigKeyName string           `json:"kubeconfigKeyName"`
			Paused            bool             `json:"paused"`
			PullMode          bool             `json:"pullMode"`
			WorkloadIdentity  *json.RawMessage `json:"workloadIdentity"`
		} `json:"spec"`
		Status struct {
			Ready bool `json:"ready"`
		} `json:"status"`
	}
	err := json.Unmarshal(data, &cluster)
	spec := cluster.Spec
	return registration{
		metadata: cluster.Metadata, secret: cmp.Or(spec.KubeconfigName, cluster.Metadata.Name+"-sveltos-kubeconfig"), key: spec.KubeconfigKeyName,
		paused: spec.Paused, ready: cluster.Status.Ready, unsupported: spec.PullMode || spec.WorkloadIdentity != nil,
	}, err
}

// IsCluster reports whether a Secret registers a cluster.
func IsCluster(secret metav1.Object) bool {
	return secret.GetLabels()[v1alpha1.ClusterLabel] == "true"
}

// NewSecret returns an empty object into which a Secret's metadata can be read.
func NewSecret() *metav1.PartialObjectMetadata {
	secret := &metav1.PartialObjectMetadata{}
	secret.SetGroupVersionKind(Secret.GVK)
	return secret
}

func secretMember(secret *metav1.PartialObjectMetadata) *Member {
	return Secret.member(registration{metadata: secret.ObjectMeta, secret: secret.Name, ready: true})
}

func (k Kind) fromJSON(data []byte) (*Member, error) {
	found, err := k.decode(data)
	if err != nil {
		return nil, err
	}
	return k.member(found), nil
}

func (k Kind) member(r registration) *Member {
	object := &metav1.PartialObjectMetadata{ObjectMeta: r.metadata}
	object.SetGroupVersionKind(k.GVK)
	member := &Member{
		Ref: Ref{Type: k.Type, NamespacedName: client.ObjectKeyFromObject(object)}, Object: object,
		Secret: types.NamespacedName{Namespace: object.Namespace, Name: r.secret}, SecretKey: r.key,
	}
	switch {
	case object.DeletionTimestamp != nil:
		member.Problem = errDeleting
	case r.paused || predicates.Paused(object):
		member.Problem = errPaused
	case r.unsupported:
		member.Problem = errUnsupported
	case !r.ready:
		member.Problem = errNotReady
	}
	return member
}

// Get returns a cluster of this kind, or nil if there is none.
func (k Kind) Get(ctx context.Context, reader client.Reader, key types.NamespacedName) (*Member, error) {
	if k.decode == nil {
		secret := NewSecret()
		if err := reader.Get(ctx, key, secret); err != nil || !IsCluster(secret) {
			return nil, client.IgnoreNotFound(err)
		}
		return secretMember(secret), nil
	}
	object := &unstructured.Unstructured{}
	object.SetGroupVersionKind(k.GVK)
	if err := reader.Get(ctx, key, object); err != nil {
		return nil, ignoreAbsent(err)
	}
	data, err := object.MarshalJSON()
	if err != nil {
		return nil, err
	}
	return k.fromJSON(data)
}

// Keys lists the clusters of this kind.
func (k Kind) Keys(ctx context.Context, reader client.Reader, options ...client.ListOption) ([]types.NamespacedName, error) {
	if k.decode == nil {
		options = append(options, client.MatchingLabels{v1alpha1.ClusterLabel: "true"})
	}
	list := &metav1.PartialObjectMetadataList{}
	list.SetGroupVersionKind(k.GVK.GroupVersion().WithKind(k.GVK.Kind + "List"))
	if err := reader.List(ctx, list, options...); err != nil {
		return nil, ignoreAbsent(err)
	}
	keys := make([]types.NamespacedName, len(list.Items))
	for i := range list.Items {
		keys[i] = client.ObjectKeyFromObject(&list.Items[i])
	}
	return keys, nil
}

func ignoreAbsent(err error) error {
	if meta.IsNoMatchError(err) {
		return nil
	}
	return client.IgnoreNotFound(err)
}

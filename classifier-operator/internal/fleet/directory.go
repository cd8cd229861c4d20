package fleet

import (
	"context"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/types"
	"k8s.io/client-go/rest"
	"sigs.k8s.io/controller-runtime/pkg/cache"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/controller-runtime/pkg/log"

	"flotilla.dev/classifier-operator/api/v1alpha1"
	"flotilla.dev/classifier-operator/internal/observe"
	"flotilla.dev/pkg/predicates"
)

// Directory knows the clusters of one kind from memory. An error means that it
// cannot tell, never that there is none.
type Directory interface {
	// Get returns nil if there is no such cluster.
	Get(ctx context.Context, key types.NamespacedName) (*Member, error)
	Keys(ctx context.Context) ([]types.NamespacedName, error)
}

const clusterIndex = "cluster"

// secrets is the Directory of Secrets, in the manager's cache.
type secrets struct {
	cache cache.Cache
}

// NewSecretDirectory needs a cache whose transform for Secrets is TrimSecret.
func NewSecretDirectory(ctx context.Context, c cache.Cache) (Directory, error) {
	return secrets{c}, c.IndexField(ctx, NewSecret(), clusterIndex, func(secret client.Object) []string {
		if IsCluster(secret) {
			return []string{"true"}
		}
		return nil
	})
}

func (s secrets) Get(ctx context.Context, key types.NamespacedName) (*Member, error) {
	return Secret.Get(ctx, s.cache, key)
}

func (s secrets) Keys(ctx context.Context) ([]types.NamespacedName, error) {
	return Secret.Keys(ctx, s.cache, client.MatchingFields{clusterIndex: "true"}, client.UnsafeDisableDeepCopy)
}

// TrimSecret keeps of each Secret's metadata only what is used. kubectl copies
// a Secret's whole content into an annotation.
func TrimSecret(secret *metav1.PartialObjectMetadata) {
	whole := secret.ObjectMeta
	secret.ObjectMeta = metav1.ObjectMeta{
		Namespace: whole.Namespace, Name: whole.Name, UID: whole.UID,
		ResourceVersion: whole.ResourceVersion, DeletionTimestamp: whole.DeletionTimestamp,
	}
	if IsCluster(&whole) {
		secret.Labels = whole.Labels
		for _, key := range []string{v1alpha1.OwnersAnnotation, predicates.PausedAnnotation} {
			if value, set := whole.Annotations[key]; set {
				metav1.SetMetaDataAnnotation(&secret.ObjectMeta, key, value)
			}
		}
	}
}

// Watched is the Directory of a kind whose CRD may come and go, which the
// manager's cache cannot follow.
type Watched struct {
	// Run follows the kind until the context given to NewWatched ends.
	Run func()

	kind    Kind
	query   observe.Query
	watcher *observe.Watcher
	changed func(types.NamespacedName)
}

// NewWatched calls changed for each change, with the zero key if any cluster may have changed.
func NewWatched(ctx context.Context, config *rest.Config, kind Kind, changed func(types.NamespacedName)) (*Watched, error) {
	reader, err := observe.NewClient(config)
	if err != nil {
		return nil, err
	}
	w := &Watched{kind: kind, query: observe.Query{Kind: kind.GVK}, changed: changed}
	w.watcher = observe.NewWatcher(ctx, reader, w)
	w.watcher.Need(observe.Needs{w.query: observe.Content})
	w.Run = w.watcher.Run
	return w, nil
}

// ConnectionChanged implements observe.Handler. A new list follows it anyway.
func (w *Watched) ConnectionChanged() {}

// ObjectChanged implements observe.Handler.
func (w *Watched) ObjectChanged(_ observe.Query, key types.NamespacedName) {
	if _, err := w.watcher.Get(w.query, key); err != nil {
		log.Log.Error(err, "Cannot follow clusters", "type", w.kind.Type)
	}
	w.changed(key)
}

// Get implements Directory.
func (w *Watched) Get(_ context.Context, key types.NamespacedName) (*Member, error) {
	object, err := w.watcher.Get(w.query, key)
	if object == nil {
		return nil, ignoreOtherVersions(err)
	}
	return w.kind.fromJSON(object.JSON)
}

// Keys implements Directory.
func (w *Watched) Keys(ctx context.Context) ([]types.NamespacedName, error) {
	listing, err := w.watcher.List(ctx, w.query, observe.Content)
	keys := make([]types.NamespacedName, len(listing.Objects))
	for i, object := range listing.Objects {
		keys[i] = object.NamespacedName
	}
	return keys, ignoreOtherVersions(err)
}

// ignoreOtherVersions keeps an older Cluster API, whose clusters cannot be
// labelled, from holding up the other types.
func ignoreOtherVersions(err error) error {
	if err != nil && observe.ProblemOf(err).Reason == v1alpha1.ReasonVersionNotServed {
		return nil
	}
	return err
}

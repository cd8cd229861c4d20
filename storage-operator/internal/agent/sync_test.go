package agent

import (
	"io"
	"log"
	"net/http"
	"net/http/httptest"
	"os"
	"path"
	"sync"
	"testing"
	"time"

	inmemory "github.com/google/go-containerregistry/pkg/registry"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"k8s.io/apimachinery/pkg/types"

	"flotilla.dev/storage-operator/api/v1alpha1"
	"flotilla.dev/storage-operator/internal/provisioner"
	"flotilla.dev/storage-operator/internal/store"
)

// slowRegistry is an in-memory registry that holds back manifests, and a node that pulls from it.
type slowRegistry struct {
	t        *testing.T
	settings *v1alpha1.Registry
	node     *cacheCopy
	root     string
	// held has a *heldPull for each image ID.
	held sync.Map
}

type heldPull struct{ asked, release, ended chan struct{} }

func newSlowRegistry(t *testing.T) *slowRegistry {
	r, next := &slowRegistry{t: t, root: t.TempDir()}, inmemory.New(inmemory.Logger(log.New(io.Discard, "", 0)))
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, request *http.Request) {
		if pull, held := r.held.LoadAndDelete(path.Base(request.URL.Path)); held {
			close(pull.(*heldPull).asked)
			select {
			case <-pull.(*heldPull).release:
			case <-request.Context().Done():
			}
		}
		next.ServeHTTP(w, request)
	}))
	t.Cleanup(server.Close)
	r.settings = &v1alpha1.Registry{Repository: server.Listener.Addr().String() + "/caches", Insecure: true}
	a := &agent{lifetime: t.Context(), copies: map[copyKey]*cacheCopy{}}
	r.node = a.copyOf(r.openStore(r.root), "uid", types.NamespacedName{Namespace: "ci", Name: "app"})
	return r
}

func (r *slowRegistry) openStore(dir string) *store.Store {
	s, err := store.Open(dir)
	require.NoError(r.t, err)
	r.t.Cleanup(s.Close)
	return s
}

// startPull pushes a snapshot from another store, and has the node ask for it.
func (r *slowRegistry) startPull(generation int64) *heldPull {
	t, ctx, other := r.t, r.t.Context(), r.openStore(r.t.TempDir())
	_, err := other.Volume("v").Checkout(ctx, store.Checkout{Cache: "uid", Mode: v1alpha1.ModeDirectory, Perms: 0o777})
	require.NoError(t, err)
	require.NoError(t, os.WriteFile(store.DataPath(other.Path(), "v", false)+"/file", nil, 0o644))
	_, err = other.Volume("v").Commit(ctx, 2)
	require.NoError(t, err)
	pinned, err := other.Cache("uid").Pin()
	require.NoError(t, err)
	defer pinned.Close()
	image, err := r.node.openImage(ctx, r.settings)
	require.NoError(t, err)
	imageID, err := image.Push(ctx, pinned, func() (bool, error) { return true, nil })
	require.NoError(t, err)

	cache := &v1alpha1.Cache{
		Spec:   v1alpha1.CacheSpec{Mode: v1alpha1.ModeDirectory},
		Status: v1alpha1.CacheStatus{Image: provisioner.Image(r.settings, "ci", "uid"), LastImageID: imageID, LastImageGeneration: generation},
	}
	volume := &v1alpha1.NodeVolume{Spec: v1alpha1.NodeVolumeSpec{Provisioner: v1alpha1.StorageProvisionerSpec{Registry: r.settings}}}
	pull := &heldPull{asked: make(chan struct{}), release: make(chan struct{}), ended: make(chan struct{})}
	r.held.Store(imageID, pull)
	go func() {
		defer close(pull.ended)
		r.node.catchUp(ctx, cache, volume)
	}()
	return pull
}

func (p *heldPull) finish() {
	close(p.release)
	<-p.ended
}

func TestOfOverlappingPullsTheNewerStays(t *testing.T) {
	r := newSlowRegistry(t)
	older := r.startPull(1)
	<-older.asked
	newer := r.startPull(2)
	select {
	case <-newer.asked:
	case <-time.After(200 * time.Millisecond):
	}
	older.finish()
	newer.finish()
	head, err := r.node.Head()
	require.NoError(t, err)
	assert.EqualValues(t, 2, head.Generation)
}

func TestAPullDoesNotBringADeletedCacheBack(t *testing.T) {
	r := newSlowRegistry(t)
	pull := r.startPull(1)
	<-pull.asked
	require.NoError(t, r.node.reset())
	pull.finish()
	assert.NoDirExists(t, r.root+"/caches/uid")
}

package registry

import (
	"bytes"
	"encoding/json"
	"io"
	"log"
	"net/http"
	"net/http/httptest"
	"os"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	"github.com/google/go-containerregistry/pkg/authn"
	"github.com/google/go-containerregistry/pkg/name"
	inmemory "github.com/google/go-containerregistry/pkg/registry"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"flotilla.dev/storage-operator/api/v1alpha1"
	"flotilla.dev/storage-operator/internal/store"
)

// These tests use Directory caches, which need no root, and the library's
// in-memory registry, in front of which they can put faults.

type fault func(w http.ResponseWriter, r *http.Request, next http.Handler)

func startRegistry(t *testing.T) (*Image, *atomic.Pointer[fault]) {
	t.Helper()
	var current atomic.Pointer[fault]
	next := inmemory.New(inmemory.Logger(log.New(io.Discard, "", 0)))
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if f := current.Load(); f != nil && strings.Contains(r.URL.Path, "/blobs/") {
			(*f)(w, r, next)
		} else {
			next.ServeHTTP(w, r)
		}
	}))
	t.Cleanup(server.Close)
	image, err := NewImage(server.Listener.Addr().String()+"/caches/app:main", dockerConfig{}, true)
	require.NoError(t, err)
	return image, &current
}

func newStore(t *testing.T) *store.Store {
	t.Helper()
	s, err := store.Open(t.TempDir())
	require.NoError(t, err)
	t.Cleanup(s.Close)
	return s
}

func commit(t *testing.T, s *store.Store) *store.Pinned {
	t.Helper()
	_, err := s.Volume("v").Checkout(t.Context(), store.Checkout{Cache: "c", Mode: v1alpha1.ModeDirectory, Perms: 0o777})
	require.NoError(t, err)
	require.NoError(t, os.WriteFile(store.DataPath(s.Path(), "v", false)+"/file", []byte("content"), 0o644))
	_, err = s.Volume("v").Commit(t.Context(), 2)
	require.NoError(t, err)
	pinned, err := s.Cache("c").Pin()
	require.NoError(t, err)
	t.Cleanup(pinned.Close)
	return pinned
}

func newest() (bool, error) { return true, nil }

var anyDirectory = Wanted{Mode: v1alpha1.ModeDirectory}

func TestFailedPullsLeaveNothing(t *testing.T) {
	image, current := startRegistry(t)
	_, err := image.Push(t.Context(), commit(t, newStore(t)), newest)
	require.NoError(t, err)
	recorded := func(r *http.Request, next http.Handler) []byte {
		recorder := httptest.NewRecorder()
		next.ServeHTTP(recorder, r)
		return recorder.Body.Bytes()
	}
	for message, f := range map[string]fault{
		"error verifying sha256": func(w http.ResponseWriter, r *http.Request, next http.Handler) {
			body := recorded(r, next)
			body[4]++ // The gzip header's time, which only the digest covers.
			_, _ = w.Write(body)
		},
		"no progress for 2s": func(w http.ResponseWriter, r *http.Request, next http.Handler) {
			_, _ = w.Write(recorded(r, next)[:20])
			w.(http.Flusher).Flush()
			<-r.Context().Done()
		},
		"404": func(w http.ResponseWriter, _ *http.Request, _ http.Handler) { w.WriteHeader(http.StatusNotFound) },
	} {
		current.Store(&f)
		image.pullPatience = 2 * time.Second
		s := newStore(t)
		err := image.Pull(t.Context(), s.Cache("c"), anyDirectory)
		require.ErrorContains(t, err, message)
		assert.False(t, IsNotFound(err))
		left, err := os.ReadDir(s.Path() + "/caches/c/layers")
		require.NoError(t, err)
		assert.Empty(t, left)
		assert.NoFileExists(t, s.Path()+"/caches/c/snapshot.json")
	}
}

func TestPushSendsEachLayerOnce(t *testing.T) {
	image, current := startRegistry(t)
	pinned := commit(t, newStore(t))
	first, err := image.Push(t.Context(), pinned, newest)
	require.NoError(t, err)
	current.Store(new(fault(func(w http.ResponseWriter, r *http.Request, next http.Handler) {
		assert.Equal(t, http.MethodHead, r.Method)
		next.ServeHTTP(w, r)
	})))
	second, err := image.Push(t.Context(), pinned, newest)
	require.NoError(t, err)
	assert.Equal(t, first, second)
}

func TestAnOvertakenPushMovesNoTag(t *testing.T) {
	image, _ := startRegistry(t)
	imageID, err := image.Push(t.Context(), commit(t, newStore(t)), func() (bool, error) { return false, nil })
	require.NoError(t, err)
	assert.Empty(t, imageID)
	assert.True(t, IsNotFound(image.Pull(t.Context(), newStore(t).Cache("c"), anyDirectory)))
}

func TestACommitDuringAPullStays(t *testing.T) {
	image, _ := startRegistry(t)
	_, err := image.Push(t.Context(), commit(t, newStore(t)), newest)
	require.NoError(t, err)
	s := newStore(t)
	local := commit(t, s) // The caller saw no snapshot.
	require.NoError(t, image.Pull(t.Context(), s.Cache("c"), anyDirectory))
	head, err := s.Cache("c").Head()
	require.NoError(t, err)
	assert.Equal(t, local.Snapshot, head)
}

func TestPlainHTTPAndUnknownCertificatesNeedInsecure(t *testing.T) {
	handler := inmemory.New(inmemory.Logger(log.New(io.Discard, "", 0)))
	for message, start := range map[string]func(*httptest.Server){"plain HTTP": (*httptest.Server).Start, "certificate": (*httptest.Server).StartTLS} {
		server := httptest.NewUnstartedServer(handler)
		server.Config.ErrorLog = log.New(io.Discard, "", 0)
		start(server)
		defer server.Close()
		pull := func(insecure bool) error {
			image, err := NewImage(server.Listener.Addr().String()+"/app", dockerConfig{}, insecure)
			require.NoError(t, err)
			return image.Pull(t.Context(), newStore(t).Cache("c"), anyDirectory)
		}
		require.ErrorContains(t, pull(false), message)
		assert.True(t, IsNotFound(pull(true)))
	}
}

func TestAnImageMustNameItsRegistry(t *testing.T) {
	for _, reference := range []string{"app", "team/app:main", "https://host.test/app", "host.test/App", ""} {
		_, err := NewImage(reference, dockerConfig{}, false)
		require.Error(t, err, reference)
	}
}

// TestFormat1Decodes spells the format out, because every later release must read it.
func TestFormat1Decodes(t *testing.T) {
	digest := "sha256:" + strings.Repeat("a", 64)
	text := []byte(`{"schemaVersion":2,
		"annotations":{"dev.flotilla.layerfs.format":"1","dev.flotilla.layerfs.mode":"Overlay","dev.flotilla.layerfs.snapshot":"abc"},
		"layers":[{"digest":"` + digest + `","size":5,"annotations":{"dev.flotilla.layerfs.diff-id":"` + digest + `"}}]}`)
	snapshot, blobs, err := manifest(text).decode()
	require.NoError(t, err)
	assert.Equal(t, store.Snapshot{ID: "abc", Mode: v1alpha1.ModeOverlay}, snapshot)
	assert.Equal(t, []store.Blob{{Digest: digest, Size: 5, DiffID: digest}}, blobs)

	for _, change := range [][3]string{{`:"1"`, `:"2"`, `format "2"`}, {`:"1"`, `:""`, "not a cache"}, {"abc", "../x", "invalid"}, {"Overlay", "Other", "invalid"}} {
		_, _, err := manifest(bytes.Replace(text, []byte(change[0]), []byte(change[1]), 1)).decode()
		require.ErrorContains(t, err, change[2])
	}
}

func TestCredentialsGoOnlyToTheirRegistry(t *testing.T) {
	var config dockerConfig
	require.NoError(t, json.Unmarshal([]byte(`{"auths": {
		"https://Host.test/": {"username": "host"}, "host.test/team": {"auth": "dGVhbTpw"}, "https://index.docker.io/v1/": {"username": "hub"}}}`), &config))
	for repository, user := range map[string]string{
		"host.test/app": "host", "host.test/team/app": "team", "host.test/teams": "host", "docker.io/me/app": "hub",
		"host.test.other.test/app": "", "host.test:5000/app": "",
	} {
		parsed, err := name.NewRepository(repository)
		require.NoError(t, err)
		authenticator, err := config.Resolve(parsed)
		require.NoError(t, err)
		credentials, err := authn.Authorization(t.Context(), authenticator)
		require.NoError(t, err)
		assert.Equal(t, user, credentials.Username, repository)
	}
}

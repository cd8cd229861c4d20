package storage

import (
	"archive/tar"
	"bytes"
	"io"
	"os"
	"testing"

	"github.com/google/go-containerregistry/pkg/name"
	v1 "github.com/google/go-containerregistry/pkg/v1"
	"github.com/google/go-containerregistry/pkg/v1/mutate"
	"github.com/google/go-containerregistry/pkg/v1/remote"
	"github.com/google/go-containerregistry/pkg/v1/tarball"
	"github.com/google/go-containerregistry/pkg/v1/validate"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	corev1 "k8s.io/api/core/v1"

	"flotilla.dev/storage-operator/api/v1alpha1"
	"flotilla.dev/storage-operator/roottest"
	"flotilla.dev/test/harness"
	"flotilla.dev/test/registry"
)

// sharing is two hosts that share a namespace's caches through a real registry.
type sharing struct {
	one, two  cacheHost
	registry  *registry.Registry
	secret    *corev1.Secret
	namespace string
}

func newSharing(t *testing.T, password string) sharing {
	t.Helper()
	roottest.Require(t)
	s := sharing{registry: registry.Start(t), namespace: shared.Namespace(t, "test")}
	s.secret = &corev1.Secret{
		ObjectMeta: meta(harness.SystemNamespace, s.namespace), Type: corev1.SecretTypeDockerConfigJson,
		Data: map[string][]byte{corev1.DockerConfigJsonKey: s.registry.DockerConfig(password)},
	}
	shared.Create(t, s.secret)
	shared.Apply(t, "", harness.Example(t, binary, "registry.yaml",
		"shared-cache", s.namespace, "registry.example.com", s.registry.Host, "cache-registry", s.secret.Name))
	one, two := newHost(t, s.registry.TrustEnv), newHost(t, s.registry.TrustEnv)
	p := provisionerNamed(s.namespace)
	shared.Edit(t, p, func() { p.Spec.Nodes = newProvisioner(v1alpha1.TypeCache, one, two).Spec.Nodes })
	shared.WaitReady(t, p)
	s.one, s.two = cacheHost{one, s.namespace, s.namespace}, cacheHost{two, s.namespace, s.namespace}
	return s
}

func (s sharing) waitPushed(t *testing.T, generation int64) *v1alpha1.Cache {
	t.Helper()
	cache := cacheIn(s.namespace)
	shared.WaitFor(t, cache, func(c require.TestingT) {
		require.Equal(c, generation, cache.Status.LastImageGeneration, "%+v", cache.Status)
	})
	return cache
}

func (s sharing) image(t *testing.T, cache *v1alpha1.Cache) (name.Tag, v1.Image, error) {
	t.Helper()
	tag, err := name.NewTag(cache.Status.Image)
	require.NoError(t, err)
	image, err := remote.Image(tag, s.registry.Options()...)
	return tag, image, err
}

func TestScenario11_Registry(t *testing.T) {
	t.Parallel()
	s, outside := newSharing(t, registry.Password), harness.TempDir(t)
	require.NoError(t, os.WriteFile(outside+"/victim", []byte("untouched"), 0o600))
	untouched := roottest.Describe(t, outside, exactTimes)

	t.Log("A second node restores the cache, also when its volume is asked for at once.")
	s.one.commit(t, "deleted", "soon")
	v := s.one.checkout(t)
	v.write(t, "file", "from one")
	require.NoError(t, os.Remove(v.path+"/deleted"))
	require.NoError(t, os.Symlink(outside, v.path+"/escape"))
	want := v.describe(t)
	shared.release(t, v)
	v = s.two.checkout(t)
	require.Equal(t, want, v.describe(t))
	cache := s.waitPushed(t, 2)
	assert.Equal(t, s.registry.Host+"/caches/"+s.namespace+":"+string(cache.UID), cache.Status.Image)
	shared.WaitFor(t, cache, func(c require.TestingT) {
		require.NotNil(c, cache.Status.Node(s.two.node.Name))
		require.Equal(c, cache.Status.LastImageID, cache.Status.Node(s.two.node.Name).LastImageID)
	})
	_, image, err := s.image(t, cache)
	require.NoError(t, err)
	require.NoError(t, validate.Image(image))
	require.NoError(t, os.Remove(v.path+"/escape"))
	v.write(t, "file", "from two")
	shared.release(t, v)
	s.waitPushed(t, 3)

	t.Log("With the registry down, claims bind to what the node has, and the push completes later.")
	s.registry.Stop()
	v = s.one.checkout(t)
	assert.Equal(t, want, v.describe(t))
	waitEvent(t, v.claim, "PullFailed", "connection refused")
	require.NoError(t, os.Remove(v.path+"/escape"))
	v.write(t, "file", "offline")
	shared.release(t, v)
	waitEvent(t, cache, "PushFailed", "connection refused")
	s.one.agent.Restart(t)
	s.registry.Start(t)
	cache = s.waitPushed(t, 4)
	assert.Equal(t, map[string]string{"file": "offline"}, s.two.content(t))

	t.Log("Layers that reach outside are refused.")
	top := tar.Header{Typeflag: tar.TypeDir, Name: "./"}
	for _, headers := range [][]tar.Header{
		{top, {Name: "../../../../../../../../.." + outside + "/new"}},
		{top, {Typeflag: tar.TypeSymlink, Name: "link", Linkname: outside}, {Name: "link/victim"}},
		{top, {Typeflag: tar.TypeLink, Name: "link", Linkname: outside + "/victim"}},
		{{Typeflag: tar.TypeSymlink, Name: ".", Linkname: outside}},
	} {
		s.addLayer(t, cache, headers)
		v = s.two.checkout(t)
		waitEvent(t, v.claim, "PullFailed", "archive entry")
		assert.Equal(t, map[string]string{"file": "offline"}, v.files(t))
		shared.release(t, v)
	}
	assert.Equal(t, untouched, roottest.Describe(t, outside, exactTimes))
}

// addLayer publishes a snapshot with one more layer, as if another node had pushed it.
func (s sharing) addLayer(t *testing.T, cache *v1alpha1.Cache, headers []tar.Header) {
	t.Helper()
	var files bytes.Buffer
	archive := tar.NewWriter(&files)
	for _, header := range headers {
		require.NoError(t, archive.WriteHeader(&header))
	}
	require.NoError(t, archive.Close())
	layer, err := tarball.LayerFromOpener(func() (io.ReadCloser, error) { return io.NopCloser(bytes.NewReader(files.Bytes())), nil })
	require.NoError(t, err)
	diffID, err := layer.DiffID()
	require.NoError(t, err)
	tag, image, err := s.image(t, cache)
	require.NoError(t, err)
	image, err = mutate.Append(image, mutate.Addendum{Layer: layer, Annotations: map[string]string{"dev.flotilla.layerfs.diff-id": diffID.String()}})
	require.NoError(t, err)
	require.NoError(t, remote.Write(tag.Tag("altered"), image, s.registry.Options()...))
	digest, err := image.Digest()
	require.NoError(t, err)
	shared.EditStatus(t, cache, func() {
		cache.Status.CacheGeneration++
		cache.Status.LastImageID, cache.Status.LastImageGeneration = digest.String(), cache.Status.CacheGeneration
	})
}

func TestALatePushDoesNotReplaceANewerOne(t *testing.T) {
	t.Parallel()
	s := newSharing(t, "wrong-password")
	first, second := s.one.checkout(t), s.two.checkout(t)
	first.write(t, "file", "older")
	second.write(t, "file", "newer")
	shared.release(t, first)
	waitEvent(t, cacheIn(s.namespace), "PushFailed", "UNAUTHORIZED")
	assert.NotContains(t, s.one.agent.Log(t), "wrong-password")
	s.one.agent.Kill()

	shared.Edit(t, s.secret, func() { s.secret.Data[corev1.DockerConfigJsonKey] = s.registry.DockerConfig(registry.Password) })
	shared.release(t, second)
	imageID := s.waitPushed(t, 2).Status.LastImageID
	s.one.agent.Restart(t)
	assert.Equal(t, map[string]string{"file": "newer"}, s.one.content(t))
	_, image, err := s.image(t, s.waitPushed(t, 2))
	require.NoError(t, err)
	digest, err := image.Digest()
	require.NoError(t, err)
	assert.Equal(t, imageID, digest.String())
}

func TestDeletingACacheDeletesItsImage(t *testing.T) {
	t.Parallel()
	for _, test := range []struct{ insecure bool }{{true}, {false}} {
		s := newSharing(t, registry.Password)
		p := provisionerNamed(s.namespace)
		// Unlike these agents, the shared manager does not know this registry's authority.
		shared.Edit(t, p, func() { p.Spec.Registry.Insecure = test.insecure })
		s.one.commit(t, "file", "content")
		cache := s.waitPushed(t, 1)
		shared.Delete(t, cache.DeepCopy())
		shared.WaitGone(t, cache.DeepCopy())
		assert.Empty(t, entries(t, s.one.root, "caches"))
		if _, _, err := s.image(t, cache); test.insecure {
			require.ErrorContains(t, err, "MANIFEST_UNKNOWN")
		} else {
			require.NoError(t, err)
			waitEvent(t, cache, "ImageLeft", "certificate")
		}
	}
}

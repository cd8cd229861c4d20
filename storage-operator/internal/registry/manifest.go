package registry

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"regexp"

	v1 "github.com/google/go-containerregistry/pkg/v1"
	"github.com/google/go-containerregistry/pkg/v1/static"
	"github.com/google/go-containerregistry/pkg/v1/types"

	"flotilla.dev/storage-operator/api/v1alpha1"
	"flotilla.dev/storage-operator/internal/store"
)

// The annotations that make an OCI image a snapshot.
const (
	formatAnnotation   = "dev.flotilla.layerfs.format"
	modeAnnotation     = "dev.flotilla.layerfs.mode"
	snapshotAnnotation = "dev.flotilla.layerfs.snapshot"
	diffIDAnnotation   = "dev.flotilla.layerfs.diff-id"

	formatVersion = "1"
)

var validID = regexp.MustCompile(`^[0-9a-z]{1,64}$`)

// manifest is an encoded OCI manifest, in the form that the library pushes.
type manifest []byte

func (m manifest) RawManifest() ([]byte, error)        { return m, nil }
func (m manifest) MediaType() (types.MediaType, error) { return types.OCIManifestSchema1, nil }

// encode returns a snapshot's manifest and its image configuration, which is
// there only because registries insist on one.
func encode(snapshot *store.Snapshot, blobs []store.Blob) (manifest, v1.Layer, error) {
	config := v1.ConfigFile{OS: "linux", Architecture: "unknown", RootFS: v1.RootFS{Type: "layers"}}
	result := v1.Manifest{SchemaVersion: 2, MediaType: types.OCIManifestSchema1, Annotations: map[string]string{
		formatAnnotation: formatVersion, modeAnnotation: string(snapshot.Mode), snapshotAnnotation: snapshot.ID,
	}}
	for _, blob := range blobs {
		digest, digestErr := v1.NewHash(blob.Digest)
		diffID, diffIDErr := v1.NewHash(blob.DiffID)
		if err := errors.Join(digestErr, diffIDErr); err != nil {
			return nil, nil, err
		}
		config.RootFS.DiffIDs = append(config.RootFS.DiffIDs, diffID)
		result.Layers = append(result.Layers, v1.Descriptor{
			MediaType: types.OCILayer, Digest: digest, Size: blob.Size, Annotations: map[string]string{diffIDAnnotation: blob.DiffID},
		})
	}
	configText, err := json.Marshal(config)
	if err != nil {
		return nil, nil, err
	}
	result.Config.MediaType = types.OCIConfigJSON
	if result.Config.Digest, result.Config.Size, err = v1.SHA256(bytes.NewReader(configText)); err != nil {
		return nil, nil, err
	}
	text, err := json.Marshal(result)
	return text, static.NewLayer(configText, types.OCIConfigJSON), err
}

func (m manifest) decode() (snapshot store.Snapshot, blobs []store.Blob, err error) {
	parsed, err := v1.ParseManifest(bytes.NewReader(m))
	if err != nil {
		return snapshot, nil, err
	}
	snapshot = store.Snapshot{ID: parsed.Annotations[snapshotAnnotation], Mode: v1alpha1.CacheMode(parsed.Annotations[modeAnnotation])}
	maxLayers := map[v1alpha1.CacheMode]int{v1alpha1.ModeOverlay: store.MaxLayers, v1alpha1.ModeDirectory: 1}[snapshot.Mode]
	switch format := parsed.Annotations[formatAnnotation]; {
	case format == "":
		return snapshot, nil, errors.New("the image is not a cache")
	case format != formatVersion:
		return snapshot, nil, fmt.Errorf("the image has format %.10q, and this release knows only format %s", format, formatVersion)
	case !validID.MatchString(snapshot.ID) || len(parsed.Layers) == 0 || len(parsed.Layers) > maxLayers:
		return snapshot, nil, errors.New("the image has an invalid snapshot ID, mode or number of layers")
	}
	for _, layer := range parsed.Layers {
		diffID, err := v1.NewHash(layer.Annotations[diffIDAnnotation])
		if err != nil {
			return snapshot, nil, fmt.Errorf("layer %s: %w", layer.Digest, err)
		}
		blobs = append(blobs, store.Blob{Digest: layer.Digest.String(), Size: layer.Size, DiffID: diffID.String()})
	}
	return snapshot, blobs, nil
}

package registry

import (
	"bytes"
	"context"
	"fmt"
	"io"

	v1 "github.com/google/go-containerregistry/pkg/v1"
	"github.com/google/go-containerregistry/pkg/v1/partial"
	"github.com/google/go-containerregistry/pkg/v1/remote"

	"flotilla.dev/storage-operator/api/v1alpha1"
	"flotilla.dev/storage-operator/internal/store"
)

// Push sends the layers that the registry lacks. It then asks isNewest, moves
// the tag if so, and returns the image's digest; otherwise it returns "".
func (i *Image) Push(ctx context.Context, pinned *store.Pinned, isNewest func() (bool, error)) (imageID string, err error) {
	defer func() {
		if err != nil {
			err = fmt.Errorf("pushing %s: %w", i.ref, err)
		}
	}()
	blobs := make([]store.Blob, len(pinned.Layers))
	for n, layer := range pinned.Layers {
		if blobs[n], err = i.pushLayer(ctx, layer, pinned.Snapshot.Mode); err != nil {
			return "", err
		}
	}
	if newest, err := isNewest(); !newest {
		return "", err
	}
	text, config, err := encode(pinned.Snapshot, blobs)
	if err != nil {
		return "", err
	}
	err = i.call(ctx, pushPatience, func(_ func(), options ...remote.Option) error {
		if err := remote.WriteLayer(i.ref.Context(), config, options...); err != nil {
			return err
		}
		return remote.Put(i.ref, text, options...)
	})
	if err != nil {
		return "", err
	}
	digest, _, err := v1.SHA256(bytes.NewReader(text))
	return digest.String(), err
}

func (i *Image) pushLayer(ctx context.Context, layer *store.Layer, mode v1alpha1.CacheMode) (store.Blob, error) {
	known, err := layer.Blob()
	if err != nil {
		return store.Blob{}, err
	}
	if known != nil {
		if present, err := i.has(ctx, *known); present || err != nil {
			return *known, err
		}
	}
	stream := &streamedLayer{pack: func(w io.Writer) error { return layer.Pack(ctx, w, mode) }}
	err = i.call(ctx, pushPatience, func(progress func(), options ...remote.Option) error {
		stream.progress = progress
		defer stream.stop()
		return remote.WriteLayer(i.ref.Context(), stream, options...)
	})
	if err != nil {
		return store.Blob{}, err
	}
	blob := *stream.blob.Load()
	return blob, layer.SetBlob(blob)
}

func (i *Image) has(ctx context.Context, blob store.Blob) (present bool, err error) {
	err = i.call(ctx, i.pullPatience, func(_ func(), options ...remote.Option) error {
		layer, err := remote.Layer(i.ref.Context().Digest(blob.Digest), options...)
		if err == nil {
			present, err = partial.Exists(layer)
		}
		return err
	})
	return present, err
}

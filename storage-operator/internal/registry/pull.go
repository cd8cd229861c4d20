package registry

import (
	"context"
	"fmt"
	"io"

	"github.com/google/go-containerregistry/pkg/v1/remote"
	"github.com/klauspost/pgzip"

	"flotilla.dev/storage-operator/api/v1alpha1"
	"flotilla.dev/storage-operator/internal/store"
)

// Wanted says which snapshot to pull.
type Wanted struct {
	// ImageID is its digest. Without one, it is whatever the tag points at.
	ImageID    string
	Generation int64
	Mode       v1alpha1.CacheMode
	// Replaces is the local snapshot that the caller found to be older, if any.
	Replaces *store.Snapshot
}

// Pull makes a snapshot in the registry the cache's own.
func (i *Image) Pull(ctx context.Context, cache store.Cache, wanted Wanted) error {
	ref := i.ref
	if wanted.ImageID != "" {
		ref = ref.Context().Digest(wanted.ImageID)
	}
	var found *remote.Descriptor
	err := i.call(ctx, i.pullPatience, func(_ func(), options ...remote.Option) (err error) {
		found, err = remote.Get(ref, options...)
		return err
	})
	if err != nil {
		return fmt.Errorf("pulling %s: %w", i.ref, err)
	}
	snapshot, blobs, err := manifest(found.Manifest).decode()
	snapshot.ImageID, snapshot.Generation = found.Digest.String(), wanted.Generation
	switch {
	case err != nil:
	case snapshot.Mode != wanted.Mode:
		err = fmt.Errorf("the image has mode %s, not %s", snapshot.Mode, wanted.Mode)
	case wanted.Replaces == nil || wanted.Replaces.ImageID != snapshot.ImageID || wanted.Replaces.Generation != snapshot.Generation:
		err = cache.Import(ctx, snapshot, blobs, wanted.Replaces, func(blob store.Blob, unpack func(io.Reader) error) error {
			return i.fetch(ctx, blob, unpack)
		})
	}
	if err != nil {
		// Not wrapped: a missing layer must not pass for a missing image.
		return fmt.Errorf("pulling %s: %s", i.ref, err.Error())
	}
	return nil
}

func (i *Image) fetch(ctx context.Context, blob store.Blob, unpack func(io.Reader) error) error {
	return i.call(ctx, i.pullPatience, func(progress func(), options ...remote.Option) error {
		layer, err := remote.Layer(i.ref.Context().Digest(blob.Digest), options...)
		if err != nil {
			return err
		}
		compressed, err := layer.Compressed()
		if err != nil {
			return err
		}
		defer compressed.Close()
		archive, err := pgzip.NewReaderN(io.TeeReader(compressed, progressWriter(progress)), blockSize, blocksInFlight)
		if err != nil {
			return err
		}
		defer func() { _ = archive.Close() }() // Reading has reported any error.
		// Unpacking is progress too, since a few compressed bytes can stand for many files.
		plain := io.TeeReader(archive, progressWriter(progress))
		if err := unpack(plain); err != nil {
			return err
		}
		// The library checks the digest when the last byte is read.
		if _, err := io.Copy(io.Discard, plain); err != nil {
			return err
		}
		_, err = io.Copy(io.Discard, compressed)
		return err
	})
}

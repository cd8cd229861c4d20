package registry

import (
	"bufio"
	"crypto/sha256"
	"errors"
	"fmt"
	"hash"
	"io"
	"sync"
	"sync/atomic"

	v1 "github.com/google/go-containerregistry/pkg/v1"
	"github.com/google/go-containerregistry/pkg/v1/stream"
	"github.com/google/go-containerregistry/pkg/v1/types"
	"github.com/klauspost/pgzip"

	"flotilla.dev/storage-operator/internal/store"
)

// gzip works on this many blocks of this size at once.
const (
	blockSize      = 1 << 20
	blocksInFlight = 8
)

// streamedLayer packs a layer while it is being sent, so a push needs no disk
// space. Unlike the library's own, it compresses on several cores and can start again.
type streamedLayer struct {
	pack     func(io.Writer) error
	progress func()
	// blob is known once the layer has been read to its end.
	blob atomic.Pointer[store.Blob]

	mu      sync.Mutex
	readers []io.Closer
	packing sync.WaitGroup
}

func (l *streamedLayer) Compressed() (io.ReadCloser, error) {
	reader, writer := io.Pipe()
	l.mu.Lock()
	defer l.mu.Unlock()
	l.readers = append(l.readers, reader)
	l.packing.Go(func() { writer.CloseWithError(l.compress(writer)) })
	return reader, nil
}

// stop waits until the layer's files are no longer being read.
func (l *streamedLayer) stop() {
	l.mu.Lock()
	defer l.mu.Unlock()
	for _, reader := range l.readers {
		reader.Close()
	}
	l.packing.Wait()
}

func (l *streamedLayer) compress(w io.Writer) error {
	compressed, plain := &digester{Hash: sha256.New()}, &digester{Hash: sha256.New()}
	zip, err := pgzip.NewWriterLevel(io.MultiWriter(w, compressed, progressWriter(l.progress)), pgzip.BestSpeed)
	if err != nil {
		return err
	}
	if err := zip.SetConcurrency(blockSize, blocksInFlight); err != nil {
		return err
	}
	buffered := bufio.NewWriterSize(io.MultiWriter(zip, plain), 64<<10)
	if err = l.pack(buffered); err == nil {
		err = buffered.Flush()
	}
	if closeErr := zip.Close(); err == nil {
		err = closeErr
	}
	if err == nil {
		l.blob.Store(&store.Blob{Digest: compressed.digest(), Size: compressed.size, DiffID: plain.digest()})
	}
	return err
}

func (l *streamedLayer) Digest() (v1.Hash, error) {
	if blob := l.blob.Load(); blob != nil {
		return v1.NewHash(blob.Digest)
	}
	return v1.Hash{}, stream.ErrNotComputed
}

func (l *streamedLayer) Size() (int64, error) {
	if blob := l.blob.Load(); blob != nil {
		return blob.Size, nil
	}
	return 0, stream.ErrNotComputed
}

func (l *streamedLayer) MediaType() (types.MediaType, error)  { return types.OCILayer, nil }
func (l *streamedLayer) DiffID() (v1.Hash, error)             { return v1.Hash{}, stream.ErrNotComputed }
func (l *streamedLayer) Uncompressed() (io.ReadCloser, error) { return nil, errors.ErrUnsupported }

type digester struct {
	hash.Hash
	size int64
}

func (d *digester) Write(p []byte) (int, error) {
	d.size += int64(len(p))
	return d.Hash.Write(p)
}

func (d *digester) digest() string { return fmt.Sprintf("sha256:%x", d.Sum(nil)) }

package observe

import (
	"cmp"
	"context"
	"errors"
	"io"
	"net/http"
	"sync/atomic"
)

// A tenant may register a server of its own, and the manager's memory is every cluster's.
const (
	maxReplyMiB   = 256
	maxListingMiB = 512
	// objectOverhead is about what an Object and its place in a mirror take, and labelOverhead a label.
	objectOverhead, labelOverhead = 160, 24
)

var errTooMuch = errors.New("too many objects")

// limits bounds what a cluster can make a Client read and keep, in bytes.
type limits struct{ reply, listing int64 }

// size is about how much memory an object takes, or 0 for nil.
func (o *Object) size() int64 {
	if o == nil {
		return 0
	}
	size := objectOverhead + len(o.Namespace) + len(o.Name) + len(o.Revision) + len(o.JSON)
	for _, label := range o.Labels {
		size += labelOverhead + len(label.key.Value()) + len(label.value)
	}
	return int64(size)
}

type countKey struct{}

// countingFromEvent makes the limit on a reply apply to each event of a watch, if
// restart is called after each. client-go reads a JSON event whole before it checks the size.
func countingFromEvent(ctx context.Context) (_ context.Context, restart func()) {
	read := new(atomic.Int64)
	return context.WithValue(ctx, countKey{}, read), func() { read.Store(0) }
}

// boundedReplies fails a reply at the limit.
type boundedReplies struct {
	http.RoundTripper
	limit int64
}

func (b boundedReplies) RoundTrip(request *http.Request) (*http.Response, error) {
	reply, err := b.RoundTripper.RoundTrip(request)
	if err == nil {
		read, _ := request.Context().Value(countKey{}).(*atomic.Int64)
		reply.Body = boundedBody{reply.Body, cmp.Or(read, new(atomic.Int64)), b.limit}
	}
	return reply, err
}

type boundedBody struct {
	io.ReadCloser
	read  *atomic.Int64
	limit int64
}

func (b boundedBody) Read(into []byte) (int, error) {
	n, err := b.ReadCloser.Read(into)
	if b.read.Add(int64(n)) > b.limit {
		return 0, &http.MaxBytesError{Limit: b.limit}
	}
	return n, err
}

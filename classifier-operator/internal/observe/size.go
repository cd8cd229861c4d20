package observe

import (
	"errors"
	"net/http"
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

// boundedReplies fails a reply at the limit. It leaves watches alone: client-go bounds each of their events.
type boundedReplies struct {
	http.RoundTripper
	limit int64
}

func (b boundedReplies) RoundTrip(request *http.Request) (*http.Response, error) {
	reply, err := b.RoundTripper.RoundTrip(request)
	if err == nil && (reply.StatusCode != http.StatusOK || !request.URL.Query().Has("watch")) {
		reply.Body = http.MaxBytesReader(nil, reply.Body, b.limit)
	}
	return reply, err
}

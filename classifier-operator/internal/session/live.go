package session

import (
	"context"
	"fmt"

	"flotilla.dev/classifier-operator/internal/observe"
)

// live reads the cluster afresh. Rules that the same change woke share their
// calls, each of which is then certain to have begun after that change.
type live struct {
	session *Session
	round
}

func (l live) Version(context.Context) (string, error) {
	return shared(l, "version", l.session.client.Version)
}

func (l live) Ready(context.Context) error {
	_, err := shared(l, "ready", func(ctx context.Context) (struct{}, error) { return struct{}{}, l.session.client.Ready(ctx) })
	return err
}

func (l live) List(ctx context.Context, query observe.Query, detail observe.Detail) (observe.Listing, error) {
	// A rule's first result usually comes from a list that was made for it.
	if listing, err := l.session.watcher.List(ctx, query, detail); err == nil && listing.ListedAt.After(l.freshAfter) {
		return listing, nil
	}
	return shared(l, fmt.Sprintf("%q %d", query, detail), func(ctx context.Context) (observe.Listing, error) {
		return l.session.client.List(ctx, query, detail)
	})
}

// shared reads under the session's context, since the first caller may be
// stopped while others still wait.
func shared[T any](l live, what string, read func(context.Context) (T, error)) (T, error) {
	value, err, _ := l.session.reads.Do(fmt.Sprint(l.moment, what), func() (any, error) { return read(l.session.ctx) })
	return value.(T), err
}

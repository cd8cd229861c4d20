package explain

import (
	"context"
	"sync"

	"k8s.io/client-go/rest"

	"flotilla.dev/classifier-operator/internal/observe"
)

// snapshot is a rule.LiveSource that reads each thing once, however many rules ask.
type snapshot struct {
	client  *observe.Client
	version string
	ready   func() error
	lists   map[observe.Query]func() (observe.Listing, error)
}

func newSnapshot(ctx context.Context, config *rest.Config, needs observe.Needs) (*snapshot, error) {
	client, err := observe.NewClient(config)
	if err != nil {
		return nil, err
	}
	s := &snapshot{client: client, lists: map[observe.Query]func() (observe.Listing, error){}}
	if s.version, err = client.Version(ctx); err != nil {
		client.Close()
		return nil, err
	}
	s.ready = sync.OnceValue(func() error { return client.Ready(ctx) })
	for query, detail := range needs {
		s.lists[query] = sync.OnceValues(func() (observe.Listing, error) { return client.List(ctx, query, detail) })
	}
	return s, nil
}

func (s *snapshot) Version(context.Context) (string, error) { return s.version, nil }

func (s *snapshot) Ready(context.Context) error { return s.ready() }

func (s *snapshot) List(_ context.Context, query observe.Query, _ observe.Detail) (observe.Listing, error) {
	return s.lists[query]()
}

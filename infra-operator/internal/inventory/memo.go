package inventory

import (
	"context"
	"errors"
	"sync"
	"time"

	"flotilla.dev/infra-operator/internal/cloud"
)

const (
	lookupTimeout = 15 * time.Second
	absenceTTL    = time.Minute
	failureTTL    = time.Second
)

// ErrPending says that a look-up is still running. The Infra should watch, and ask again.
var ErrPending = errors.New("the cloud has not answered yet")

// memo holds the latest look-up of each name.
type memo[T any] struct {
	mu      sync.Mutex
	lookups map[string]*lookup[T]
}

type lookup[T any] struct {
	began time.Time
	// meanwhile is the answer until done is closed, after which the rest may be read.
	meanwhile error
	done      chan struct{}

	value   T
	err     error
	expires time.Time
}

// lookUp returns a name's look-up, which it begins if the last has expired.
func (m *memo[T]) lookUp(ctx context.Context, name string, ttl time.Duration, ask func(context.Context, string) (T, error)) *lookup[T] {
	m.mu.Lock()
	defer m.mu.Unlock()
	last := m.lookups[name]
	if last != nil && (!last.ended() || time.Now().Before(last.expires)) {
		return last
	}
	next := &lookup[T]{began: time.Now(), meanwhile: ErrPending, done: make(chan struct{})}
	if last != nil && last.failed() {
		next.meanwhile = last.err // Whoever asks seldom would otherwise never hear of a hanging cloud.
	}
	if m.lookups == nil {
		m.lookups = map[string]*lookup[T]{}
	}
	m.lookups[name] = next
	go func() {
		defer close(next.done)
		ctx, cancel := context.WithTimeout(context.WithoutCancel(ctx), lookupTimeout)
		defer cancel()
		if next.value, next.err = ask(ctx, name); next.failed() {
			ttl = failureTTL
		} else if next.err != nil {
			ttl = absenceTTL
		}
		next.expires = time.Now().Add(ttl)
	}()
	return next
}

func (l *lookup[T]) failed() bool { return l.err != nil && cloud.AnswerOf(l.err) != cloud.Absent }

func (l *lookup[T]) ended() bool {
	select {
	case <-l.done:
		return true
	default:
		return false
	}
}

// await waits until the look-up is patience old or, if that is zero, has ended.
func (l *lookup[T]) await(patience time.Duration) (value T, err error) {
	var tired <-chan time.Time
	if patience > 0 {
		tired = time.After(time.Until(l.began.Add(patience)))
	}
	select {
	case <-l.done:
	case <-tired:
	}
	if !l.ended() {
		return value, l.meanwhile
	}
	return l.value, l.err
}

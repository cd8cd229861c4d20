// Package observe is the adapter for reading a cluster: a Client that asks the
// API server each time, and a Watcher that keeps answers up to date. Both tell
// "there is none" from "could not find out", and every error is a *Problem.
package observe

import (
	"context"
	"crypto/x509"
	"errors"
	"fmt"
	"math"
	"net"
	"net/http"
	"time"

	apierrors "k8s.io/apimachinery/pkg/api/errors"
	"k8s.io/apimachinery/pkg/runtime/schema"
	"k8s.io/apimachinery/pkg/types"
	"k8s.io/apimachinery/pkg/util/wait"

	"flotilla.dev/classifier-operator/api/v1alpha1"
	"flotilla.dev/pkg/names"
)

const (
	// RequestTimeout is the deadline of one call, or one page of a list.
	RequestTimeout = 30 * time.Second
	// PollInterval is how often that is read which cannot be watched.
	PollInterval = time.Minute
	// MaxBackoff is the longest pause between retries.
	MaxBackoff = 30 * time.Second
)

// Query is what the API server is asked to list.
type Query struct {
	Kind      schema.GroupVersionKind
	Namespace string
	// Fields is a field selector.
	Fields string
}

// Detail is how much of each object is needed.
type Detail int

const (
	// Labels is the name and the labels. Other changes go unnoticed.
	Labels Detail = iota
	// Revisions also notices every change.
	Revisions
	// Content is the whole object but for its managedFields.
	Content
)

// Needs is a set of queries, each with the most that anybody needs of it.
type Needs map[Query]Detail

// Add includes a query.
func (n Needs) Add(query Query, detail Detail) {
	n[query] = max(n[query], detail)
}

// Object is an immutable copy of as much of an object as was needed.
type Object struct {
	types.NamespacedName
	Labels LabelSet
	// Revision identifies the content, for kinds that have resource versions.
	Revision string
	JSON     []byte
}

// Listing is the answer to a Query. It is shared and must not be changed.
type Listing struct {
	Objects []*Object
	// Absent says that the cluster has no such kind.
	Absent bool
	// ListedAt is when the API server gave exactly this answer. It is zero once a watch has amended it.
	ListedAt time.Time
}

// Problem is why something could not be found out. Its message is the same
// each time that the same thing is wrong, so that it can be stored in status.
type Problem struct { //nolint:errname // It is more often a cluster's state than a failed call.
	Reason  v1alpha1.Reason
	Message string
}

// ErrPending stands for an answer that has not come yet.
var ErrPending = Problemf(v1alpha1.ReasonPending, "not evaluated yet")

// Problemf returns a Problem whose message fits in a report.
func Problemf(reason v1alpha1.Reason, format string, args ...any) *Problem {
	return &Problem{Reason: reason, Message: names.Clip(fmt.Sprintf(format, args...), v1alpha1.MaxMessageBytes)}
}

func (p *Problem) Error() string { return p.Message }

// ProblemOf returns the Problem in err, or describes err as a failed call.
func ProblemOf(err error) *Problem {
	return Describe("cannot reach the cluster", err)
}

// Describe returns the Problem in err, or makes one from what failed. It leaves
// out what varies, such as local ports, and the bodies of replies.
func Describe(what string, err error) *Problem {
	if problem, ok := errors.AsType[*Problem](err); ok {
		return problem
	}
	if _, ok := errors.AsType[*http.MaxBytesError](err); ok {
		return Problemf(v1alpha1.ReasonTooLarge, "%s: the reply is over %d MiB", what, maxReplyMiB)
	}
	if status, ok := errors.AsType[*apierrors.StatusError](err); ok {
		reason, code := v1alpha1.ReasonUnreachable, int(status.ErrStatus.Code)
		if code == http.StatusForbidden {
			reason = v1alpha1.ReasonForbidden
		}
		return Problemf(reason, "%s: the API server answered %d %s", what, code, http.StatusText(code))
	}
	return Problemf(v1alpha1.ReasonUnreachable, "%s: %s", what, lastingCause(err))
}

// lastingCause words a failed call the same on every attempt.
func lastingCause(err error) string {
	// Its text names the resolver that was asked, and a local port.
	if lookup, ok := errors.AsType[*net.DNSError](err); ok {
		if lookup.IsNotFound {
			return "the host " + lookup.Name + " does not exist"
		}
		return "cannot look up " + lookup.Name + " in DNS"
	}
	// Its text holds the current time.
	if invalid, ok := errors.AsType[x509.CertificateInvalidError](err); ok && invalid.Reason == x509.Expired {
		return "the server's certificate has expired or is not yet valid"
	}
	for errors.Unwrap(err) != nil {
		err = errors.Unwrap(err)
	}
	return err.Error()
}

// NewBackoff returns the pauses between retries.
func NewBackoff() wait.Backoff {
	// The jitter comes on top of the cap.
	return wait.Backoff{Duration: 200 * time.Millisecond, Factor: 2, Jitter: 0.2, Steps: math.MaxInt, Cap: MaxBackoff * 5 / 6}
}

// Signal wakes one goroutine. Signals that arrive while it is busy count as one.
type Signal chan struct{}

// NewSignal returns a Signal that has not been sent.
func NewSignal() Signal { return make(Signal, 1) }

// Send never blocks.
func (s Signal) Send() {
	select {
	case s <- struct{}{}:
	default:
	}
}

// Wait returns true on a signal, and false after timeout or the end of ctx.
func (s Signal) Wait(ctx context.Context, timeout time.Duration) bool {
	select {
	case <-s:
		return true
	case <-ctx.Done():
	case <-time.After(timeout):
	}
	return false
}

// Sleep pauses until duration has passed or ctx ends.
func Sleep(ctx context.Context, duration time.Duration) {
	Signal(nil).Wait(ctx, duration)
}

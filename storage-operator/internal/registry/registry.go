// Package registry moves snapshots between a store and an OCI registry.
package registry

import (
	"context"
	"crypto/tls"
	"errors"
	"fmt"
	"net/http"
	"strings"
	"time"

	"github.com/google/go-containerregistry/pkg/authn"
	"github.com/google/go-containerregistry/pkg/name"
	"github.com/google/go-containerregistry/pkg/v1/remote"
	"github.com/google/go-containerregistry/pkg/v1/remote/transport"
)

const (
	// PullPatience is how long a pull may go without progress.
	PullPatience = 30 * time.Second
	// pushPatience is longer, because a registry may copy a whole blob before it answers.
	pushPatience = 5 * time.Minute
)

var (
	verifyingTransport = httpsOnly{remote.DefaultTransport}
	insecureTransport  = func() http.RoundTripper {
		t := remote.DefaultTransport.(*http.Transport).Clone()
		t.TLSClientConfig = &tls.Config{InsecureSkipVerify: true}
		return t
	}()
)

// Image is one cache's image in a registry.
type Image struct {
	ref     name.Reference
	options []remote.Option
	// pullPatience is PullPatience, except in tests.
	pullPatience time.Duration
}

// NewImage checks a reference, which must name its registry. It contacts nobody.
func NewImage(reference string, keychain authn.Keychain, insecure bool) (*Image, error) {
	nameOptions, roundTripper := []name.Option{name.WithDefaultRegistry("")}, http.RoundTripper(verifyingTransport)
	if insecure {
		nameOptions, roundTripper = append(nameOptions, name.Insecure), insecureTransport
	}
	ref, err := name.NewTag(reference, nameOptions...)
	if err != nil || ref.RegistryStr() == "" || strings.Contains(reference, "://") {
		return nil, errors.New("an image must be a host, a lower-case path and an optional tag, such as registry.example.com/caches/app:main")
	}
	return &Image{ref: ref, pullPatience: PullPatience, options: []remote.Option{
		remote.WithAuthFromKeychain(keychain),
		remote.WithTransport(roundTripper),
		remote.WithRetryBackoff(remote.Backoff{Duration: 200 * time.Millisecond, Factor: 3, Jitter: 0.1, Steps: 3}),
	}}, nil
}

// call makes a request, which fails once progress has not been called for patience.
func (i *Image) call(ctx context.Context, patience time.Duration, request func(progress func(), options ...remote.Option) error) error {
	ctx, cancel := context.WithCancelCause(ctx)
	defer cancel(nil)
	timer := time.AfterFunc(patience, func() { cancel(fmt.Errorf("no progress for %s", patience)) })
	defer timer.Stop()
	err := request(func() { timer.Reset(patience) }, append([]remote.Option{remote.WithContext(ctx)}, i.options...)...)
	if err != nil && ctx.Err() != nil {
		return context.Cause(ctx)
	}
	return err
}

// Delete removes the image. It goes by digest, which all registries that delete at all accept.
func (i *Image) Delete(ctx context.Context) error {
	err := i.call(ctx, i.pullPatience, func(_ func(), options ...remote.Option) error {
		found, err := remote.Head(i.ref, options...)
		if err != nil {
			return err
		}
		// Some registries keep a tagged manifest, and others refuse to delete tags.
		tagErr := remote.Delete(i.ref, options...)
		if err := remote.Delete(i.ref.Context().Digest(found.Digest.String()), options...); tagErr != nil {
			return err
		}
		return nil
	})
	if IsNotFound(err) {
		return nil
	}
	return err
}

// IsNotFound reports whether the registry said that it has no such thing.
func IsNotFound(err error) bool {
	refusal, ok := errors.AsType[*transport.Error](err)
	return ok && refusal.StatusCode == http.StatusNotFound
}

// httpsOnly stops the library from falling back to plain HTTP for private addresses.
type httpsOnly struct{ next http.RoundTripper }

func (t httpsOnly) RoundTrip(request *http.Request) (*http.Response, error) {
	if request.URL.Scheme != "https" {
		if request.Body != nil {
			request.Body.Close()
		}
		return nil, errors.New("plain HTTP is not allowed")
	}
	return t.next.RoundTrip(request)
}

// progressWriter reports each write.
type progressWriter func()

func (progress progressWriter) Write(p []byte) (int, error) {
	progress()
	return len(p), nil
}

package soak

import (
	"io"
	"log"
	"math/rand/v2"
	"net/http"
	"net/http/httptest"
	"net/http/httputil"
	"net/url"
	"sync/atomic"
	"time"

	"github.com/stretchr/testify/require"

	"flotilla.dev/test/harness"
)

const (
	// share is the part of the calls that are throttled, or lose their replies.
	share        = 0.4
	longestDelay = 400 * time.Millisecond
)

type trouble int32

const (
	none trouble = iota
	delaying
	dropping
	throttling
	forbidding
	unreachable
)

// Proxy stands in front of a real HTTP server on loopback, and gives it faults.
type Proxy struct {
	// Host is its address and port, and CA the certificate to trust there.
	Host string
	CA   []byte

	name    string
	server  *httptest.Server
	trouble atomic.Int32
}

// Upstream is the server behind a Proxy.
type Upstream struct {
	// Name is what the table of faults calls it.
	Name      string
	URL       string
	Transport http.RoundTripper
	// Spare, if set, sees every request, and exempts those that it returns true for.
	Spare func(*http.Request) bool
}

// StartProxy runs a proxy, and adds the faults that delay, drop and throttle its calls.
func (r *Rig) StartProxy(upstream Upstream) *Proxy {
	target, err := url.Parse(upstream.URL)
	require.NoError(r, err)
	p, quiet := &Proxy{name: upstream.Name}, log.New(io.Discard, "", 0)
	forward := func(w http.ResponseWriter, request *http.Request, reply func(*http.Response) error) {
		proxy := httputil.NewSingleHostReverseProxy(target)
		proxy.Transport, proxy.ErrorLog, proxy.ModifyResponse = upstream.Transport, quiet, reply
		proxy.ErrorHandler = func(http.ResponseWriter, *http.Request, error) { panic(http.ErrAbortHandler) }
		proxy.ServeHTTP(w, request)
	}
	p.server = httptest.NewUnstartedServer(http.HandlerFunc(func(w http.ResponseWriter, request *http.Request) {
		switch now, hit := trouble(p.trouble.Load()), rand.Float64() < share; {
		case upstream.Spare != nil && upstream.Spare(request):
			forward(w, request, nil)
		case now == unreachable:
			panic(http.ErrAbortHandler)
		case now == forbidding:
			http.Error(w, "forbidden by the soak", http.StatusForbidden)
		case now == throttling && hit:
			http.Error(w, "throttled by the soak", http.StatusTooManyRequests)
		case now == dropping && hit:
			forward(w, request, func(*http.Response) error { return http.ErrAbortHandler })
		default:
			p.delay()
			forward(w, request, func(response *http.Response) error {
				response.Body = laggingBody{response.Body, p}
				return nil
			})
		}
	}))
	p.server.EnableHTTP2, p.server.Config.ErrorLog = true, quiet
	p.server.StartTLS()
	r.Cleanup(func() {
		p.server.CloseClientConnections()
		p.server.Close()
	})
	p.Host, p.CA = p.server.Listener.Addr().String(), harness.ServerCA(p.server)
	r.Add(p.fault("calls delayed", 7, delaying), p.fault("replies dropped", 10, dropping), p.fault("calls throttled", 6, throttling))
	return p
}

// Outages returns the faults that let no call through. Both cut the open connections.
func (p *Proxy) Outages() []Fault {
	return []Fault{p.fault("unreachable", 6, unreachable), p.fault("access denied", 4, forbidding)}
}

func (p *Proxy) fault(name string, weight int, kind trouble) Fault {
	return Fault{Name: p.name + ": " + name, Weight: weight, Target: p.name, Inject: func() func() {
		p.trouble.Store(int32(kind))
		if kind == unreachable || kind == forbidding {
			p.server.CloseClientConnections()
		}
		return func() { p.trouble.Store(int32(none)) }
	}}
}

func (p *Proxy) delay() {
	if trouble(p.trouble.Load()) == delaying {
		time.Sleep(rand.N(longestDelay))
	}
}

// laggingBody delays what is already streaming, so that the caches behind watches go stale.
type laggingBody struct {
	io.ReadCloser
	proxy *Proxy
}

func (b laggingBody) Read(into []byte) (int, error) {
	defer b.proxy.delay()
	return b.ReadCloser.Read(into)
}

// Package flintlocksim simulates flintlockd: its gRPC API, its states and its
// errors, without a hypervisor. No guest ever boots.
package flintlocksim

import (
	"cmp"
	"context"
	"crypto/tls"
	"crypto/x509"
	"encoding/base64"
	"net"
	"path"
	"slices"
	"sync"
	"time"

	"github.com/stretchr/testify/require"
	microvmv1 "github.com/weaveworks-liquidmetal/flintlock/api/services/microvm/v1alpha1"
	"google.golang.org/grpc"
	"google.golang.org/grpc/codes"
	"google.golang.org/grpc/credentials"
	"google.golang.org/grpc/metadata"
	"google.golang.org/grpc/status"

	"flotilla.dev/test/harness"
)

// The hypervisors that flintlockd has.
const (
	Firecracker     = "firecracker"
	CloudHypervisor = "cloudhypervisor"
)

// Options are a host's fixed settings.
type Options struct {
	// Provider is the default hypervisor; Firecracker if empty.
	Provider string
	// Delay is how long creating or deleting takes; one second if zero.
	Delay time.Duration
	// RetryDelay is the unit of the wait after a failed start; 20 seconds if zero.
	RetryDelay time.Duration
	// Certificate turns TLS on, and ClientCAs then demands client certificates.
	Certificate *tls.Certificate
	ClientCAs   *x509.CertPool
}

// Behaviour is what a test may change while a host runs.
type Behaviour struct {
	// Token, if set, must come with every call.
	Token string
	// Hang leaves every call unanswered and without effect.
	Hang bool
	// Latency holds every call back. It then takes effect even if its caller has gone.
	Latency time.Duration
	// Throttle refuses every call, as a rate limit in front of the host would.
	Throttle bool
	// LoseReplies is the number of creates that will be stored but not answered.
	LoseReplies int
	// FailAfterStoring is the number of creates that will be stored and answered with an error.
	FailAfterStoring int
	// HoldReplies stores creates and keeps their callers waiting.
	HoldReplies bool
	// CreateLate makes the next creates time out, and take effect after these delays.
	CreateLate []time.Duration
	// FailStarts makes every attempt to start a new VM fail.
	FailStarts bool
	// GetError and DeleteError, if set, answer every such call.
	GetError, DeleteError error
}

// Counts is what a host has served.
type Counts struct {
	Connections, Creates, Deletes, Gets, Lists int
}

// Calls returns the number of all calls.
func (c Counts) Calls() int { return c.Creates + c.Deletes + c.Gets + c.Lists }

// Host is one simulated flintlockd on loopback.
type Host struct {
	// Endpoint is its host:port.
	Endpoint string

	options Options
	server  *grpc.Server

	mu        sync.Mutex
	behaviour Behaviour
	counts    Counts
	vms       map[string]*vm
}

// Start runs a host until t ends.
func Start(t harness.T, options Options) *Host {
	t.Helper()
	options.Provider = cmp.Or(options.Provider, Firecracker)
	options.Delay = cmp.Or(options.Delay, time.Second)
	options.RetryDelay = cmp.Or(options.RetryDelay, 20*time.Second)
	h := &Host{Endpoint: harness.Address(t), options: options, vms: map[string]*vm{}}
	h.Resume(t)
	t.Cleanup(h.Stop)
	return h
}

// Stop closes the port and every connection. The VMs stay.
func (h *Host) Stop() { h.server.Stop() }

// Resume serves again after Stop.
func (h *Host) Resume(t harness.T) {
	t.Helper()
	options := []grpc.ServerOption{
		grpc.UnaryInterceptor(func(ctx context.Context, request any, info *grpc.UnaryServerInfo, handle grpc.UnaryHandler) (any, error) {
			if err := h.admit(ctx, info.FullMethod); err != nil {
				return nil, err
			}
			return handle(ctx, request)
		}),
		grpc.StreamInterceptor(func(server any, stream grpc.ServerStream, info *grpc.StreamServerInfo, handle grpc.StreamHandler) error {
			if err := h.admit(stream.Context(), info.FullMethod); err != nil {
				return err
			}
			return handle(server, stream)
		}),
	}
	if h.options.Certificate != nil {
		config := &tls.Config{MinVersion: tls.VersionTLS13, Certificates: []tls.Certificate{*h.options.Certificate}, ClientCAs: h.options.ClientCAs}
		if config.ClientCAs != nil {
			config.ClientAuth = tls.RequireAndVerifyClientCert
		}
		options = append(options, grpc.Creds(credentials.NewTLS(config)))
	}
	listener, err := net.Listen("tcp", h.Endpoint)
	require.NoError(t, err)
	server := grpc.NewServer(options...)
	microvmv1.RegisterMicroVMServer(server, service{Host: h})
	h.server = server
	go func() { _ = server.Serve(countingListener{listener, h}) }() // It ends with Stop.
}

// Change edits the host's behaviour.
func (h *Host) Change(edit func(*Behaviour)) {
	h.mu.Lock()
	defer h.mu.Unlock()
	edit(&h.behaviour)
}

// Counts returns what the host has served so far.
func (h *Host) Counts() Counts {
	h.mu.Lock()
	defer h.mu.Unlock()
	return h.counts
}

func (h *Host) admit(ctx context.Context, method string) error {
	h.mu.Lock()
	switch path.Base(method) {
	case "CreateMicroVM":
		h.counts.Creates++
	case "DeleteMicroVM":
		h.counts.Deletes++
	case "GetMicroVM":
		h.counts.Gets++
	default:
		h.counts.Lists++
	}
	behaviour := h.behaviour
	h.mu.Unlock()

	time.Sleep(behaviour.Latency)
	if behaviour.Throttle {
		return status.Error(codes.ResourceExhausted, "too many calls")
	}
	if behaviour.Hang {
		<-ctx.Done()
		return status.FromContextError(ctx.Err()).Err()
	}
	want := "Basic " + base64.StdEncoding.EncodeToString([]byte(behaviour.Token))
	if behaviour.Token != "" && !slices.Contains(metadata.ValueFromIncomingContext(ctx, "authorization"), want) {
		return status.Error(codes.Unauthenticated, "invalid auth token")
	}
	return nil
}

type countingListener struct {
	net.Listener
	host *Host
}

func (l countingListener) Accept() (net.Conn, error) {
	connection, err := l.Listener.Accept()
	if err == nil {
		l.host.mu.Lock()
		defer l.host.mu.Unlock()
		l.host.counts.Connections++
	}
	return connection, err
}

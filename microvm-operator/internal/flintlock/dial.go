package flintlock

import (
	"context"
	"encoding/base64"
	"time"

	microvmv1 "github.com/weaveworks-liquidmetal/flintlock/api/services/microvm/v1alpha1"
	"google.golang.org/grpc"
	"google.golang.org/grpc/backoff"
	"google.golang.org/grpc/credentials"
	"google.golang.org/grpc/credentials/insecure"
	"google.golang.org/grpc/keepalive"
	"google.golang.org/grpc/metadata"
)

const (
	callTimeout = 10 * time.Second
	// maxListBytes bounds a list, which is unpaged and includes all user-data.
	maxListBytes = 256 << 20
)

// Factory makes the client of a host. It does not touch the network.
type Factory func(Access) (Client, error)

// NewFactory returns the Factory of real gRPC clients.
func NewFactory(allowPlaintext bool) Factory {
	return func(access Access) (Client, error) {
		proxy, err := access.proxyAddress()
		if err != nil {
			return nil, err
		}
		transport := insecure.NewCredentials()
		local := isLoopback(access.Endpoint) && (proxy == "" || isLoopback(proxy))
		if access.TLS != (TLS{}) {
			config, err := access.TLS.Config()
			if err != nil {
				return nil, err
			}
			transport = credentials.NewTLS(config)
		} else if !local && !allowPlaintext {
			return nil, ErrPlaintextRefused
		}

		reconnect := backoff.DefaultConfig
		reconnect.MaxDelay = 2 * time.Second
		options := []grpc.DialOption{
			grpc.WithTransportCredentials(transport),
			grpc.WithUnaryInterceptor(interceptor(access)),
			grpc.WithDefaultCallOptions(grpc.MaxCallRecvMsgSize(maxListBytes)),
			grpc.WithConnectParams(grpc.ConnectParams{Backoff: reconnect, MinConnectTimeout: callTimeout}),
			// Servers refuse more frequent pings. Timeout also ends a connection
			// whose data goes unacknowledged, as after a host loses power.
			grpc.WithKeepaliveParams(keepalive.ClientParameters{Time: 5 * time.Minute, Timeout: 2 * callTimeout}),
			// Only the MicrovmCluster chooses a proxy, never the environment.
			grpc.WithNoProxy(),
		}
		if proxy != "" {
			options = append(options, grpc.WithContextDialer(throughProxy(proxy)))
		}
		// passthrough leaves the name for the dialer, or the proxy, to resolve.
		connection, err := grpc.NewClient("passthrough:///"+access.Endpoint, options...)
		if err != nil {
			return nil, err
		}
		return &client{Closer: connection, api: microvmv1.NewMicroVMClient(connection)}, nil
	}
}

// interceptor gives each call its deadline and its token, and counts it.
func interceptor(access Access) grpc.UnaryClientInterceptor {
	return func(ctx context.Context, method string, request, reply any, connection *grpc.ClientConn, invoke grpc.UnaryInvoker, options ...grpc.CallOption) error {
		ctx, cancel := context.WithTimeout(ctx, callTimeout)
		defer cancel()
		if access.Token != "" {
			ctx = metadata.AppendToOutgoingContext(ctx, "authorization", "Basic "+base64.StdEncoding.EncodeToString([]byte(access.Token)))
		}
		started := time.Now()
		err := invoke(ctx, method, request, reply, connection, options...)
		observeCall(method, err, time.Since(started))
		return err
	}
}

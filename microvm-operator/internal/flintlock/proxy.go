package flintlock

import (
	"bufio"
	"context"
	"errors"
	"fmt"
	"net"
	"net/http"
	"net/url"
)

// throughProxy returns a dialer that opens HTTP CONNECT tunnels. The one in
// flintlock's client library waits for ever on a silent proxy, and drops the
// host's first bytes if they arrive together with the proxy's answer.
func throughProxy(proxy string) func(context.Context, string) (net.Conn, error) {
	return func(ctx context.Context, target string) (net.Conn, error) {
		connection, err := new(net.Dialer).DialContext(ctx, "tcp", proxy)
		if err != nil {
			return nil, err
		}
		stop := context.AfterFunc(ctx, func() { connection.Close() })
		defer stop()
		t := &tunnel{Conn: connection, reader: bufio.NewReader(connection)}
		if err := t.open(target); err != nil {
			connection.Close()
			return nil, fmt.Errorf("proxy %s: %w", proxy, err)
		}
		return t, nil
	}
}

type tunnel struct {
	net.Conn
	reader *bufio.Reader
}

func (t *tunnel) Read(p []byte) (int, error) { return t.reader.Read(p) }

func (t *tunnel) open(target string) error {
	request := &http.Request{Method: http.MethodConnect, URL: &url.URL{Host: target}}
	if err := request.Write(t); err != nil {
		return err
	}
	response, err := http.ReadResponse(t.reader, request) //nolint:bodyclose // The body is the tunnel.
	if err != nil {
		return err
	}
	if response.StatusCode != http.StatusOK {
		return errors.New(response.Status)
	}
	return nil
}

package dns

import (
	"bufio"
	"crypto/tls"
	"errors"
	"fmt"
	"io"
	"net"
	"strconv"
	"strings"
	"time"

	"github.com/stretchr/testify/require"

	"flotilla.dev/test/harness"
)

const connectionTimeout = 30 * time.Second

// backends plays the clusters: TLS servers that say which address they are, and
// then echo. They share a certificate that HAProxy has never seen, so a finished
// handshake shows that TLS was passed through.
type backends struct {
	certificate tls.Certificate
}

func newBackends(t harness.T) backends {
	t.Helper()
	return backends{harness.NewAuthority(t).Issue(t).Certificate}
}

// listen serves one port of a loopback address until the listener is closed or t ends.
func (b backends) listen(t harness.T, address string, port int32) net.Listener {
	t.Helper()
	require.True(t, net.ParseIP(address).IsLoopback(), address)
	listener, err := tls.Listen("tcp", hostPort(address, port), &tls.Config{Certificates: []tls.Certificate{b.certificate}})
	require.NoError(t, err)
	serveEach(t, listener, func(conn net.Conn) {
		if _, err := fmt.Fprintln(conn, listener.Addr()); err == nil {
			_, _ = io.Copy(conn, conn) // The client notices a failure.
		}
	})
	return listener
}

func serveEach(t harness.T, listener net.Listener, handle func(net.Conn)) {
	t.Cleanup(func() { listener.Close() })
	go func() {
		for {
			conn, err := listener.Accept()
			if err != nil {
				return
			}
			go func() {
				defer conn.Close()
				handle(conn)
			}()
		}
	}()
}

// connection is a TLS connection to a backend.
type connection struct {
	net.Conn
	// backend is the IP:port that answered.
	backend string
	lines   *bufio.Reader
}

// dial connects to a proxy with a server name, which may be empty.
func (b backends) dial(proxy, serverName string) (*connection, error) {
	conn, err := tls.DialWithDialer(&net.Dialer{Timeout: connectionTimeout}, "tcp", proxy, &tls.Config{
		ServerName:         serverName,
		InsecureSkipVerify: true, // The certificate is pinned instead, since it stands for any name.
		VerifyConnection: func(state tls.ConnectionState) error {
			if string(state.PeerCertificates[0].Raw) != string(b.certificate.Certificate[0]) {
				return errors.New("the certificate is not the backends'")
			}
			return nil
		},
	})
	if err != nil {
		return nil, err
	}
	c := &connection{Conn: conn, lines: bufio.NewReader(conn)}
	if c.backend, err = c.readLine(); err != nil {
		_ = conn.Close()
		return nil, err
	}
	return c, nil
}

func (c *connection) readLine() (string, error) {
	if err := c.SetReadDeadline(time.Now().Add(connectionTimeout)); err != nil {
		return "", err
	}
	line, err := c.lines.ReadString('\n')
	return strings.TrimSpace(line), err
}

// ping fails unless the connection still carries data both ways.
func (c *connection) ping() error {
	if _, err := fmt.Fprintln(c, "ping"); err != nil {
		return err
	}
	if line, err := c.readLine(); err != nil || line != "ping" {
		return errors.Join(fmt.Errorf("the echo was %q", line), err)
	}
	return nil
}

func hostPort(address string, port int32) string {
	return net.JoinHostPort(address, strconv.Itoa(int(port)))
}

package flintlock

import (
	"cmp"
	"crypto/tls"
	"crypto/x509"
	"errors"
	"fmt"
	"net"
	"net/netip"
	"net/url"
	"strings"
)

// ErrPlaintextRefused means that a host was not called, because the bootstrap
// data, which holds a cluster's CA keys, would cross a network unencrypted.
var ErrPlaintextRefused = errors.New("plaintext beyond loopback is refused: " +
	"set spec.tlsSecretRef on the MicrovmCluster, or start the manager with --allow-plaintext-hosts")

// Access is all that is needed to call one host. Equal values share a connection.
type Access struct {
	Endpoint string
	// Proxy is the URL of an HTTP CONNECT proxy, or empty.
	Proxy string
	Token string
	TLS   TLS
}

// String keeps the credentials out of logs.
func (a Access) String() string { return a.Endpoint }

// TLS holds PEM data. The zero value means plaintext.
type TLS struct {
	CA, Certificate, Key string
}

// Config parses the PEM data.
func (t TLS) Config() (*tls.Config, error) {
	config := &tls.Config{MinVersion: tls.VersionTLS13, RootCAs: x509.NewCertPool()}
	if !config.RootCAs.AppendCertsFromPEM([]byte(t.CA)) {
		return nil, errors.New("ca.crt is missing or holds no PEM certificate")
	}
	if t.Certificate != "" || t.Key != "" {
		pair, err := tls.X509KeyPair([]byte(t.Certificate), []byte(t.Key))
		if err != nil {
			return nil, fmt.Errorf("tls.crt and tls.key are not a pair: %w", err)
		}
		config.Certificates = []tls.Certificate{pair}
	}
	return config, nil
}

// Canonical returns one spelling for all the ways to write an endpoint.
func Canonical(endpoint string) string {
	host, port, err := net.SplitHostPort(endpoint)
	if err != nil {
		return endpoint
	}
	return net.JoinHostPort(CanonicalHost(host), port)
}

// CanonicalHost returns one spelling for all the ways to write a name or an address.
func CanonicalHost(host string) string {
	if address, err := netip.ParseAddr(host); err == nil {
		return address.String()
	}
	return strings.TrimSuffix(strings.ToLower(host), ".")
}

// proxyAddress returns the proxy's host:port, or "" without a proxy.
func (a Access) proxyAddress() (string, error) {
	if a.Proxy == "" {
		return "", nil
	}
	proxy, err := url.Parse(a.Proxy)
	if err != nil || proxy.Hostname() == "" {
		return "", errors.New("spec.microvmProxy.endpoint is not a URL like http://proxy.example.com:3128")
	}
	return net.JoinHostPort(proxy.Hostname(), cmp.Or(proxy.Port(), "80")), nil
}

// isLoopback judges by spelling alone: what a name resolves to can change.
func isLoopback(hostPort string) bool {
	host, _, _ := net.SplitHostPort(hostPort)
	address, err := netip.ParseAddr(host)
	return CanonicalHost(host) == "localhost" || err == nil && address.IsLoopback()
}

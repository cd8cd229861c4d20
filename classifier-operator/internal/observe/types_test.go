package observe

import (
	"crypto/tls"
	"crypto/x509"
	"fmt"
	"net"
	"net/url"
	"syscall"
	"testing"

	"github.com/stretchr/testify/assert"
)

// A message that differs between retries rewrites a report, and every Classifier's status.
func TestTheSameFaultHasTheSameMessage(t *testing.T) {
	for want, attempt := range map[string]func(n int) error{
		"connection reset": func(n int) error {
			return &net.OpError{Op: "read", Source: &net.TCPAddr{Port: n}, Err: syscall.ECONNRESET}
		},
		"certificate has expired": func(n int) error {
			return &tls.CertificateVerificationError{Err: x509.CertificateInvalidError{Reason: x509.Expired, Detail: fmt.Sprint("current time ", n)}}
		},
		"cannot look up api.test": func(n int) error {
			return &net.OpError{Op: "dial", Err: &net.DNSError{Name: "api.test", Err: fmt.Sprintf("read udp 127.0.0.1:%d: i/o timeout", n)}}
		},
		"api.test does not exist": func(n int) error {
			return &net.OpError{Op: "dial", Err: &net.DNSError{Name: "api.test", Server: fmt.Sprint("127.0.0.", n), IsNotFound: true}}
		},
	} {
		first, second := ProblemOf(&url.Error{Err: attempt(1)}), ProblemOf(&url.Error{Err: attempt(2)})
		assert.Equal(t, first, second)
		assert.Contains(t, first.Message, want)
	}
}

package harness

import (
	"crypto/ecdsa"
	"crypto/elliptic"
	"crypto/rand"
	"crypto/tls"
	"crypto/x509"
	"net"
	"time"

	"github.com/stretchr/testify/require"
	"k8s.io/client-go/util/cert"
	"k8s.io/client-go/util/keyutil"
)

// Authority is a throw-away certificate authority.
type Authority struct {
	// PEM is its certificate, which Pool trusts.
	PEM  []byte
	Pool *x509.CertPool

	certificate *x509.Certificate
	key         *ecdsa.PrivateKey
}

// Identity is a certificate that serves for a server or a client.
type Identity struct {
	tls.Certificate
	CertificatePEM, KeyPEM []byte
}

// NewAuthority makes an authority.
func NewAuthority(t T) *Authority {
	t.Helper()
	key, err := ecdsa.GenerateKey(elliptic.P256(), rand.Reader)
	require.NoError(t, err)
	certificate, err := cert.NewSelfSignedCACert(cert.Config{CommonName: "flotilla-test"}, key)
	require.NoError(t, err)
	pem, err := cert.EncodeCertificates(certificate)
	require.NoError(t, err)
	pool := x509.NewCertPool()
	pool.AddCert(certificate)
	return &Authority{PEM: pem, Pool: pool, certificate: certificate, key: key}
}

// Issue signs a certificate for Loopback and for host names.
func (a *Authority) Issue(t T, names ...string) Identity {
	t.Helper()
	key, err := ecdsa.GenerateKey(elliptic.P256(), rand.Reader)
	require.NoError(t, err)
	der, err := x509.CreateCertificate(rand.Reader, &x509.Certificate{
		DNSNames:    names,
		IPAddresses: []net.IP{net.ParseIP(Loopback)},
		NotAfter:    time.Now().AddDate(1, 0, 0),
		ExtKeyUsage: []x509.ExtKeyUsage{x509.ExtKeyUsageServerAuth, x509.ExtKeyUsageClientAuth},
	}, a.certificate, key.Public(), a.key)
	require.NoError(t, err)
	identity := Identity{Certificate: tls.Certificate{Certificate: [][]byte{der}, PrivateKey: key}}
	identity.CertificatePEM, err = cert.EncodeCertificates(&x509.Certificate{Raw: der})
	require.NoError(t, err)
	identity.KeyPEM, err = keyutil.MarshalPrivateKeyToPEM(key)
	require.NoError(t, err)
	return identity
}

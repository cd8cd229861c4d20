package e2e

import (
	"crypto/tls"
	"io"
	"net"
	"slices"
	"strconv"
	"time"

	"github.com/stretchr/testify/require"
	corev1 "k8s.io/api/core/v1"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"flotilla.dev/dns-monitor/api/v1alpha1"
	"flotilla.dev/test/dnsserver"
	"flotilla.dev/test/harness"
	"flotilla.dev/test/node"
)

const (
	dnsMonitor = "dns-monitor"
	proxyName  = "dns-monitor-proxy-ci"
	// domain is the one that the examples lead to.
	domain = "ci-ln-demo-abc12.ci.example.com"
)

func routeThroughProxy(t harness.T, s *site) live {
	s.install(t, dnsMonitor, settings{
		values:     []string{"proxies.ci.ports.api=16443", "haproxy.image.repository=" + haproxyRepository, "haproxy.image.tag=" + haproxyTag},
		components: []string{"proxy"},
	})
	resolver := dnsserver.Start(t)
	resolver.Set("api-int."+domain, 30, simulators)
	authority := harness.NewAuthority(t)
	port := startEcho(t, authority.Issue(t, "api."+domain).Certificate)
	// The second listener shows that HAProxy may bind a low port.
	s.Apply(t, "", harness.Example(t, dnsMonitor, "sniproxy.yaml", "10.0.0.2:53", fromPods(resolver.Address),
		"targetPort: 6443", "targetPort: "+port, "port: 10443, targetPort: 443, addressOffsets: [0, 1]", "port: 443, targetPort: "+port))
	tenant := &corev1.Namespace{ObjectMeta: named("", "ci-ln-demo")}
	s.Create(t, tenant)
	s.Ensure(t, &corev1.ServiceAccount{ObjectMeta: named(tenant.Name, "default")})
	s.Apply(t, tenant.Name, harness.Example(t, dnsMonitor, "installer-pod.yaml", "registry.example.com/installer:4.18", node.Image))
	route := &v1alpha1.SNIRoute{ObjectMeta: named(tenant.Name, "ci-abc12")}

	dial := func() (net.Conn, error) {
		service := &corev1.Service{ObjectMeta: named(harness.SystemNamespace, proxyName)}
		s.Refresh(t, service)
		return tls.DialWithDialer(&net.Dialer{Timeout: 5 * time.Second}, "tcp", service.Spec.ClusterIP+":16443",
			&tls.Config{ServerName: "api." + domain, RootCAs: authority.Pool})
	}
	connect := func() (conn net.Conn) {
		s.WaitReady(t, route)
		s.waitRollout(t, dnsMonitor, proxyName)
		harness.Eventually(t, func(c require.TestingT) {
			var err error
			conn, err = dial()
			require.NoError(c, err)
		})
		requireEcho(t, conn)
		return conn
	}
	s.outliveProxies(t, connect())
	return live{
		intact: func() {
			require.NoError(t, connect().Close())
			s.waitMetrics(t, dnsMonitor, `flotilla_dns_routes\{proxy="ci",state="ready"\} 1`, `flotilla_dns_config_loaded\{proxy="ci"\} 1`, "flotilla_dns_lookups_total")
		},
		remove: func() {
			s.Delete(t, tenant)
			s.WaitGone(t, route)
			harness.Eventually(t, func(c require.TestingT) {
				conn, err := dial()
				if err == nil {
					conn.Close()
				}
				require.ErrorIs(c, err, io.EOF)
			})
		},
	}
}

// outliveProxies deletes the proxy's pods. The one that carries conn must stay until conn closes, and no longer.
func (s *site) outliveProxies(t harness.T, conn net.Conn) {
	s.Kubectl(t, "delete", "pods", "--namespace", harness.SystemNamespace, "--selector", "app.kubernetes.io/component="+proxyName, "--wait=false")
	waitStopping := func(count int) {
		harness.Eventually(t, func(c require.TestingT) {
			pods := s.pods(t, client.MatchingLabels{"app.kubernetes.io/component": proxyName})
			require.Len(c, slices.DeleteFunc(pods, func(pod corev1.Pod) bool { return pod.DeletionTimestamp == nil }), count)
		})
	}
	waitStopping(1)
	requireEcho(t, conn)
	require.NoError(t, conn.Close())
	waitStopping(0)
}

// startEcho plays a cluster's API server, and returns its port.
func startEcho(t harness.T, certificate tls.Certificate) string {
	port := strconv.Itoa(harness.Port(t))
	listener, err := tls.Listen("tcp", net.JoinHostPort(harness.Loopback, port), &tls.Config{Certificates: []tls.Certificate{certificate}})
	require.NoError(t, err)
	t.Cleanup(func() { listener.Close() })
	go func() {
		for conn, err := listener.Accept(); err == nil; conn, err = listener.Accept() {
			go func(conn net.Conn) {
				defer conn.Close()
				_, _ = io.Copy(conn, conn) // The client notices a failure.
			}(conn)
		}
	}()
	return port
}

func requireEcho(t harness.T, conn net.Conn) {
	require.NoError(t, conn.SetDeadline(time.Now().Add(harness.Timeout)))
	_, err := io.WriteString(conn, "ping")
	require.NoError(t, err)
	echo, err := io.ReadAll(io.LimitReader(conn, 4))
	require.NoError(t, err)
	require.Equal(t, "ping", string(echo))
}

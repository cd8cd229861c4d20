package lookup

import (
	"net"
	"net/netip"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/miekg/dns"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"flotilla.dev/dns-monitor/api/v1alpha1"
	"flotilla.dev/dns-monitor/internal/policy"
)

var bothFamilies = policy.Networks{netip.MustParsePrefix("10.0.0.0/8"), netip.MustParsePrefix("fd00::/8")}

// serve runs a server on loopback that lets edit shape each reply.
func serve(t *testing.T, edit func(reply *dns.Msg)) netip.AddrPort {
	conn, err := net.ListenPacket("udp", "127.0.0.1:0")
	require.NoError(t, err)
	t.Cleanup(func() { _ = conn.Close() })
	server := &dns.Server{PacketConn: conn, Handler: dns.HandlerFunc(func(w dns.ResponseWriter, query *dns.Msg) {
		reply := new(dns.Msg).SetReply(query)
		reply.RecursionAvailable = true
		edit(reply)
		_ = w.WriteMsg(reply)
	})}
	go func() { _ = server.ActivateAndServe() }()
	return netip.MustParseAddrPort(conn.LocalAddr().String())
}

// always gives the same records to every question.
func always(t *testing.T, lines ...string) func(*dns.Msg) {
	var records []dns.RR
	for _, line := range lines {
		record, err := dns.NewRR(line)
		require.NoError(t, err)
		records = append(records, record)
	}
	return func(reply *dns.Msg) { reply.Answer = records }
}

func job(servers ...netip.AddrPort) Job {
	return Job{Name: "api.test", Servers: servers, Networks: bothFamilies, RetryInterval: 2 * time.Second, MaxInterval: time.Minute}
}

func TestOnlyTheNamesOwnChainCounts(t *testing.T) {
	result, ttl := job(serve(t, always(t,
		"other.test. 1 A 10.0.0.66", "LB.test. 90 A 10.0.0.2", "lb.test. 90 A 10.0.0.1", "lb.test. 90 A 192.0.2.1",
		"lb.test. 80 AAAA fd00::1", "lb.test. 80 AAAA ::ffff:10.0.0.67", "API.test. 40 CNAME lb.test.",
	))).run(t.Context())
	assert.Equal(t, []string{"10.0.0.1", "10.0.0.2", "fd00::1"}, policy.FormatAddresses(result.Allowed))
	assert.Equal(t, []string{"192.0.2.1", "::ffff:10.0.0.67"}, policy.FormatAddresses(result.Refused))
	assert.Equal(t, 40*time.Second, ttl)
}

func TestAbsenceIsToldFromFailure(t *testing.T) {
	for name, c := range map[string]struct {
		edit  func(*dns.Msg)
		fault string
	}{
		"NXDOMAIN":     {func(reply *dns.Msg) { reply.Rcode = dns.RcodeNameError }, ""},
		"no such type": {always(t), ""},
		"SERVFAIL":     {func(reply *dns.Msg) { reply.Rcode = dns.RcodeServerFailure }, "answered SERVFAIL"},
		"referral":     {func(reply *dns.Msg) { reply.RecursionAvailable = false }, "neither recursive nor authoritative"},
		"alias loop":   {always(t, "api.test. CNAME b.test.", "b.test. CNAME api.test."), "more than 8 CNAME records"},
	} {
		t.Run(name, func(t *testing.T) {
			result, _ := job(serve(t, c.edit)).run(t.Context())
			if c.fault == "" {
				assert.Equal(t, v1alpha1.ReasonNotFound, result.Reason())
			} else {
				assert.Contains(t, result.Fault(), c.fault)
			}
		})
	}
}

func TestServersAreTriedInOrderUntilOneKnows(t *testing.T) {
	refusing := serve(t, func(reply *dns.Msg) { reply.Rcode = dns.RcodeRefused })
	denying := serve(t, func(reply *dns.Msg) { reply.Rcode = dns.RcodeNameError })
	knowing := serve(t, always(t, "api.test. A 10.0.0.1"))
	result, _ := job(refusing, knowing, denying).run(t.Context())
	assert.Equal(t, v1alpha1.ReasonResolved, result.Reason())
	result, _ = job(refusing, denying, knowing).run(t.Context())
	assert.Equal(t, v1alpha1.ReasonNotFound, result.Reason())
}

func TestNameTooLongForDNS(t *testing.T) {
	long := job(serve(t, always(t)))
	long.Name = strings.Repeat("label.", 43) + "test"
	result, _ := long.run(t.Context())
	assert.Contains(t, result.Fault(), "too long")
}

func TestOnlyTheFailedFamilyKeepsItsAllowedAddresses(t *testing.T) {
	previous := policy.ParseAddresses([]string{"10.0.0.1", "192.0.2.1", "fd00::1"})
	found := policy.ParseAddresses([]string{"10.0.0.2"})
	for want, result := range map[string]Result{
		"10.0.0.2":         {Allowed: found},
		"10.0.0.2 fd00::1": {Allowed: found, Fault6: "timed out"},
		"10.0.0.1":         {Fault4: "timed out"},
		"":                 {},
	} {
		assert.Equal(t, want, strings.Join(policy.FormatAddresses(job().Addresses(result, previous)), " "))
	}
}

func TestDelays(t *testing.T) {
	assert.Equal(t, 2*time.Second, job().refreshDelay(0))
	assert.Equal(t, 30*time.Second, job().refreshDelay(30*time.Second))
	assert.Equal(t, time.Minute, job().refreshDelay(time.Hour))
	assert.Equal(t, 2*time.Second, job().retryDelay(59*time.Minute))
	assert.Equal(t, time.Minute, job().retryDelay(time.Hour))
}

func TestSystemServers(t *testing.T) {
	path := filepath.Join(t.TempDir(), "resolv.conf")
	require.NoError(t, os.WriteFile(path, []byte("search svc.cluster.local\nnameserver 127.0.0.53\nnameserver ::1\noptions ndots:5\n"), 0o600))
	servers, err := systemServers(path)
	require.NoError(t, err)
	assert.Equal(t, []netip.AddrPort{netip.MustParseAddrPort("127.0.0.53:53"), netip.MustParseAddrPort("[::1]:53")}, servers)

	require.NoError(t, os.WriteFile(path, nil, 0o600))
	_, err = systemServers(path)
	assert.ErrorContains(t, err, "names no server")
}

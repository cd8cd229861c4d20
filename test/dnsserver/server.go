// Package dnsserver is an authoritative DNS server on loopback, whose records
// and faults the caller sets.
package dnsserver

import (
	"net"
	"slices"
	"strings"
	"sync"
	"time"

	"github.com/miekg/dns"
	"github.com/stretchr/testify/require"

	"flotilla.dev/test/harness"
)

// Fault is a way of not answering.
type Fault int

// The faults. Those with a response code have its value.
const (
	None     Fault = 0
	ServFail Fault = dns.RcodeServerFailure
	Refused  Fault = dns.RcodeRefused
	// Silent drops every query.
	Silent Fault = -1
	// Slow answers after slowDelay, with the records as they were when asked.
	Slow Fault = -2
)

const slowDelay = 1500 * time.Millisecond

// Server answers over UDP and TCP. Like many real ones, it rotates the order of
// a name's records with each answer, and leaves following a CNAME to the client.
type Server struct {
	// Address is its IP:port.
	Address string

	mu      sync.Mutex
	records map[string][]dns.RR
	queries map[string]int
	fault   Fault
	ageing  bool
}

// Start runs a server without records until t ends.
func Start(t harness.T) *Server {
	t.Helper()
	s := &Server{Address: harness.Address(t), records: map[string][]dns.RR{}, queries: map[string]int{}}
	udp, err := net.ListenPacket("udp", s.Address)
	require.NoError(t, err)
	t.Cleanup(func() { _ = udp.Close() })
	tcp, err := net.Listen("tcp", s.Address)
	require.NoError(t, err)
	t.Cleanup(func() { tcp.Close() })
	for _, server := range []*dns.Server{{PacketConn: udp, Handler: s}, {Listener: tcp, Handler: s}} {
		go func() { _ = server.ActivateAndServe() }() // It ends with its socket.
	}
	return s
}

// Set replaces the records of a name. A value that is no IP address is the
// target of a CNAME. Without values, the name no longer exists.
func (s *Server) Set(name string, ttl uint32, values ...string) {
	name = dns.CanonicalName(name)
	header := func(recordType uint16) dns.RR_Header {
		return dns.RR_Header{Name: name, Rrtype: recordType, Class: dns.ClassINET, Ttl: ttl}
	}
	var records []dns.RR
	for _, value := range values {
		switch ip := net.ParseIP(value); {
		case ip == nil:
			records = append(records, &dns.CNAME{Hdr: header(dns.TypeCNAME), Target: dns.Fqdn(value)})
		case strings.Contains(value, ":"):
			records = append(records, &dns.AAAA{Hdr: header(dns.TypeAAAA), AAAA: ip})
		default:
			records = append(records, &dns.A{Hdr: header(dns.TypeA), A: ip})
		}
	}
	s.mu.Lock()
	defer s.mu.Unlock()
	s.records[name] = records
}

// Fail sets how every query fails from now on.
func (s *Server) Fail(fault Fault) {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.fault = fault
}

// AgeTTLs makes TTLs fall with each answer and then start over, as a cache's do.
func (s *Server) AgeTTLs() {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.ageing = true
}

// Queries returns how often a name has been asked for.
func (s *Server) Queries(name string) int {
	s.mu.Lock()
	defer s.mu.Unlock()
	return s.queries[dns.CanonicalName(name)]
}

// ServeDNS implements dns.Handler.
func (s *Server) ServeDNS(w dns.ResponseWriter, query *dns.Msg) {
	reply, fault := s.answer(query)
	switch fault {
	case Silent:
		return
	case Slow:
		time.Sleep(slowDelay)
	}
	if w.LocalAddr().Network() == "udp" {
		reply.Truncate(dns.MinMsgSize)
	}
	_ = w.WriteMsg(reply) // The client may have given up.
}

func (s *Server) answer(query *dns.Msg) (*dns.Msg, Fault) {
	question := query.Question[0]
	name := dns.CanonicalName(question.Name)
	s.mu.Lock()
	defer s.mu.Unlock()
	s.queries[name]++
	if s.fault > None {
		return new(dns.Msg).SetRcode(query, int(s.fault)), s.fault
	}
	reply := new(dns.Msg).SetReply(query)
	reply.Authoritative = true
	records := s.records[name]
	if len(records) == 0 {
		reply.Rcode = dns.RcodeNameError
		return reply, s.fault
	}
	turn := s.queries[name] % len(records)
	for _, record := range slices.Concat(records[turn:], records[:turn]) {
		record = dns.Copy(record)
		header := record.Header()
		if s.ageing {
			header.Ttl -= uint32(s.queries[name]) % (header.Ttl + 1)
		}
		if header.Rrtype == question.Qtype || header.Rrtype == dns.TypeCNAME {
			reply.Answer = append(reply.Answer, record)
		}
	}
	return reply, s.fault
}

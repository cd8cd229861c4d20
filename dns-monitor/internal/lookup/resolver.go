// Package lookup finds the addresses of routes in DNS and keeps them current.
package lookup

import (
	"context"
	"errors"
	"fmt"
	"math"
	"net"
	"net/netip"
	"strings"
	"time"

	"github.com/miekg/dns"

	"flotilla.dev/dns-monitor/internal/policy"
)

const (
	serverTimeout = 2 * time.Second
	// lookupTimeout bounds a chain of aliases across slow servers.
	lookupTimeout = 20 * time.Second
	maxAliases    = 8
	maxServers    = 4
	dnsPort       = 53
	// udpSize avoids fragmentation; a larger answer comes over TCP.
	udpSize = 1232
)

// answer is what DNS holds for one name and address family.
type answer struct {
	addresses []netip.Addr
	// ttl is the smallest on the way to the addresses, in seconds.
	ttl uint32
}

// resolve follows a name's aliases to its addresses. A name without any is no
// error. The text of an error is the same for the same fault, because it goes
// into a route's status, which must not change with every attempt.
func resolve(ctx context.Context, servers []netip.AddrPort, name string, recordType uint16) (answer, error) {
	if _, fits := dns.IsDomainName(name); !fits {
		return answer{}, errors.New("the name is too long for DNS")
	}
	ctx, cancel := context.WithTimeout(ctx, lookupTimeout)
	defer cancel()
	found := answer{ttl: math.MaxUint32}
	var reply *dns.Msg
	for range maxAliases + 1 {
		// A recursive server sends the whole chain; an authoritative one stops at its zone's edge.
		if reply == nil || !mentions(reply, name) {
			var err error
			if reply, err = ask(ctx, servers, name, recordType); err != nil {
				return answer{}, err
			}
		}
		alias := found.read(reply, name, recordType)
		if alias == "" || reply.Rcode == dns.RcodeNameError {
			return found, nil
		}
		name = alias
	}
	return answer{}, fmt.Errorf("more than %d CNAME records in a row", maxAliases)
}

func mentions(reply *dns.Msg, name string) bool {
	for _, record := range reply.Answer {
		if strings.EqualFold(record.Header().Name, name) {
			return true
		}
	}
	return false
}

// read takes a name's own addresses from a reply, or returns its alias.
func (a *answer) read(reply *dns.Msg, name string, recordType uint16) (alias string) {
	for _, record := range reply.Answer {
		header := record.Header()
		if !strings.EqualFold(header.Name, name) || (header.Rrtype != recordType && header.Rrtype != dns.TypeCNAME) {
			continue
		}
		a.ttl = min(a.ttl, header.Ttl)
		var ip net.IP
		switch record := record.(type) {
		case *dns.CNAME:
			return record.Target
		case *dns.A:
			ip = record.A.To4()
		case *dns.AAAA:
			ip = record.AAAA
		}
		if address, ok := netip.AddrFromSlice(ip); ok {
			a.addresses = append(a.addresses, address)
		}
	}
	return ""
}

// ask returns the first reply that says whether the name exists.
func ask(ctx context.Context, servers []netip.AddrPort, name string, recordType uint16) (*dns.Msg, error) {
	var faults []string
	for _, server := range servers {
		reply, err := exchange(ctx, server, new(dns.Msg).SetQuestion(name, recordType).SetEdns0(udpSize, false))
		fault := faultOf(reply, err)
		if fault == "" {
			return reply, nil
		}
		faults = append(faults, server.String()+" "+fault)
	}
	return nil, errors.New(strings.Join(faults, ", "))
}

func exchange(ctx context.Context, server netip.AddrPort, question *dns.Msg) (*dns.Msg, error) {
	ctx, cancel := context.WithTimeout(ctx, serverTimeout)
	defer cancel()
	reply, _, err := (&dns.Client{Net: "udp"}).ExchangeContext(ctx, question, server.String())
	if reply != nil && reply.Truncated {
		reply, _, err = (&dns.Client{Net: "tcp"}).ExchangeContext(ctx, question, server.String())
	}
	return reply, err
}

func faultOf(reply *dns.Msg, err error) string {
	netErr, isNetErr := errors.AsType[net.Error](err)
	switch {
	case isNetErr && netErr.Timeout():
		return "timed out"
	case isNetErr:
		return "is unreachable"
	case err != nil:
		return "sent a malformed reply"
	case reply.Rcode == dns.RcodeNameError:
		return ""
	case reply.Rcode != dns.RcodeSuccess:
		return "answered " + dns.RcodeToString[reply.Rcode]
	case len(reply.Answer) == 0 && !reply.Authoritative && !reply.RecursionAvailable:
		// A referral looks like "no such record", but means "ask elsewhere".
		return "is neither recursive nor authoritative for the name"
	default:
		return ""
	}
}

// systemServers reads the name servers of a resolv.conf.
func systemServers(path string) ([]netip.AddrPort, error) {
	config, err := dns.ClientConfigFromFile(path)
	if err != nil {
		return nil, fmt.Errorf("dns.servers is not set: %w", err)
	}
	var servers []netip.AddrPort
	for _, address := range policy.ParseAddresses(config.Servers) {
		servers = append(servers, netip.AddrPortFrom(address, dnsPort))
	}
	if len(servers) == 0 {
		return nil, fmt.Errorf("dns.servers is not set, and %s names no server", path)
	}
	return servers[:min(len(servers), maxServers)], nil
}

package lookup

import (
	"cmp"
	"context"
	"math"
	"net/netip"
	"slices"
	"sync"
	"time"

	"github.com/miekg/dns"

	"flotilla.dev/dns-monitor/api/v1alpha1"
	"flotilla.dev/dns-monitor/internal/policy"
)

const (
	resolvConf = "/etc/resolv.conf"
	// eagerPeriod is how long a route without an answer is retried quickly:
	// about the time that installing a cluster takes.
	eagerPeriod = time.Hour
)

// Job is the look-up of one route.
type Job struct {
	// Name has no trailing dot.
	Name string
	// Servers is empty for those of resolv.conf.
	Servers                    []netip.AddrPort
	Networks                   policy.Networks
	RetryInterval, MaxInterval time.Duration
}

// NewJob returns the look-up of a domain under a proxy's settings.
func NewJob(p *policy.Policy, domain string) Job {
	return Job{
		Name:          p.Spec.DNS.Record + "." + domain,
		Servers:       p.Servers,
		Networks:      p.Networks,
		RetryInterval: p.Spec.DNS.RetryInterval.Duration,
		MaxInterval:   p.Spec.DNS.MaxInterval.Duration,
	}
}

// Result is the outcome of a Job. Record order and TTLs do not show in it.
type Result struct {
	// Allowed and Refused are the addresses found, sorted.
	Allowed, Refused []netip.Addr
	// Fault4 and Fault6 say why nothing is known about an address family.
	Fault4, Fault6 string
}

// Fault says why a part of the answer is missing, if one is.
func (r Result) Fault() string { return cmp.Or(r.Fault4, r.Fault6) }

// Reason is the reason of the Resolved condition.
func (r Result) Reason() string {
	switch {
	case r.Fault() != "":
		return v1alpha1.ReasonLookupFailed
	case len(r.Allowed) > 0:
		return v1alpha1.ReasonResolved
	case len(r.Refused) > 0:
		return v1alpha1.ReasonAddressNotAllowed
	default:
		return v1alpha1.ReasonNotFound
	}
}

// Addresses returns the addresses to use: those found and, for a family whose
// look-up failed, the previous ones that are still allowed.
func (j Job) Addresses(result Result, previous []netip.Addr) []netip.Addr {
	addresses := slices.Clone(result.Allowed)
	for _, address := range previous {
		if (address.Is4() && result.Fault4 != "") || (address.Is6() && result.Fault6 != "") {
			addresses = append(addresses, address)
		}
	}
	addresses, _ = j.Networks.Split(addresses)
	return addresses[:min(len(addresses), v1alpha1.MaxAddresses)]
}

// run looks the name up in every family of the allowed networks, and also returns the smallest TTL.
func (j Job) run(ctx context.Context) (Result, time.Duration) {
	var (
		result Result
		v4, v6 answer
		group  sync.WaitGroup
	)
	if slices.ContainsFunc(j.Networks, func(n netip.Prefix) bool { return n.Addr().Is6() }) {
		group.Go(func() { v6, result.Fault6 = j.runFamily(ctx, dns.TypeAAAA) })
	}
	if slices.ContainsFunc(j.Networks, func(n netip.Prefix) bool { return n.Addr().Is4() }) {
		group.Go(func() { v4, result.Fault4 = j.runFamily(ctx, dns.TypeA) })
	}
	group.Wait()
	ttl := uint32(math.MaxUint32)
	for _, found := range []answer{v4, v6} {
		if len(found.addresses) > 0 {
			ttl = min(ttl, found.ttl)
		}
	}
	result.Allowed, result.Refused = j.Networks.Split(slices.Concat(v4.addresses, v6.addresses))
	return result, time.Duration(ttl) * time.Second
}

func (j Job) runFamily(ctx context.Context, recordType uint16) (found answer, fault string) {
	var err error
	servers := j.Servers
	if len(servers) == 0 {
		if servers, err = systemServers(resolvConf); err != nil {
			return answer{}, err.Error()
		}
	}
	if found, err = resolve(ctx, servers, dns.Fqdn(j.Name), recordType); err != nil {
		return answer{}, err.Error()
	}
	return found, ""
}

// refreshDelay is the time until the next look-up after a good answer.
func (j Job) refreshDelay(ttl time.Duration) time.Duration {
	return min(max(ttl, j.RetryInterval), j.MaxInterval)
}

// retryDelay is the time until the next look-up after so long without a good answer.
func (j Job) retryDelay(unresolvedFor time.Duration) time.Duration {
	if unresolvedFor < eagerPeriod {
		return j.RetryInterval
	}
	return j.MaxInterval
}

package policy

import (
	"net/netip"
	"slices"
)

// localRanges reach the proxy's own host or link, where a cloud's metadata
// service lives. A wide entry such as 0.0.0.0/0 must not open them.
var localRanges = []netip.Prefix{
	netip.MustParsePrefix("127.0.0.0/8"),
	netip.MustParsePrefix("169.254.0.0/16"),
	netip.MustParsePrefix("::1/128"),
	netip.MustParsePrefix("fe80::/10"),
}

// Networks is a proxy's allowedNetworks.
type Networks []netip.Prefix

// Allows reports whether the proxy may connect to an address.
func (n Networks) Allows(address netip.Addr) bool {
	// An IPv4-mapped address would pass as IPv6 and then be dialled as IPv4.
	if address.IsUnspecified() || address.IsMulticast() || address.Is4In6() {
		return false
	}
	minBits := 0
	for _, local := range localRanges {
		if local.Contains(address) {
			minBits = local.Bits()
		}
	}
	return slices.ContainsFunc(n, func(network netip.Prefix) bool {
		return network.Bits() >= minBits && network.Contains(address)
	})
}

// Split returns the allowed and the other addresses, each sorted and without repeats.
func (n Networks) Split(addresses []netip.Addr) (allowed, refused []netip.Addr) {
	for _, address := range slices.Compact(slices.SortedFunc(slices.Values(addresses), netip.Addr.Compare)) {
		if n.Allows(address) {
			allowed = append(allowed, address)
		} else {
			refused = append(refused, address)
		}
	}
	return allowed, refused
}

// Candidates adds each offset to each allowed address, and returns the allowed
// sums by address and then offset.
func (n Networks) Candidates(addresses []netip.Addr, offsets []int32) []netip.Addr {
	var candidates []netip.Addr
	allowed, _ := n.Split(addresses)
	offsets = slices.Sorted(slices.Values(offsets))
	for _, address := range allowed {
		for _, offset := range offsets {
			sum := address
			for range offset {
				sum = sum.Next() // Past the last address it is invalid, and in no network.
			}
			if n.Allows(sum) && !slices.Contains(candidates, sum) {
				candidates = append(candidates, sum)
			}
		}
	}
	return candidates
}

// ParseAddresses returns the texts that are IP addresses.
func ParseAddresses(texts []string) []netip.Addr {
	addresses := make([]netip.Addr, 0, len(texts))
	for _, text := range texts {
		if address, err := netip.ParseAddr(text); err == nil {
			addresses = append(addresses, address)
		}
	}
	return addresses
}

// FormatAddresses is the reverse of ParseAddresses.
func FormatAddresses(addresses []netip.Addr) []string {
	var texts []string
	for _, address := range addresses {
		texts = append(texts, address.String())
	}
	return texts
}

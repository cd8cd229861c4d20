// Package policy decides who may claim a domain and where a proxy may connect.
// The manager and the agent both apply it.
package policy

import (
	"fmt"
	"net/netip"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/labels"

	"flotilla.dev/dns-monitor/api/v1alpha1"
)

// Policy is an SNIProxy with its fields parsed.
type Policy struct {
	// Name is the proxy's name.
	Name     string
	Spec     v1alpha1.SNIProxySpec
	Networks Networks
	Servers  []netip.AddrPort

	selector labels.Selector
}

// New parses a proxy. It fails only for a spec that the CRD would refuse.
func New(proxy *v1alpha1.SNIProxy) (*Policy, error) {
	p := &Policy{Name: proxy.Name, Spec: proxy.Spec, selector: labels.Everything()}
	for _, text := range proxy.Spec.AllowedNetworks {
		network, err := netip.ParsePrefix(text)
		if err != nil {
			return nil, fmt.Errorf("allowedNetworks of SNIProxy %s: %w", p.Name, err)
		}
		p.Networks = append(p.Networks, network)
	}
	for _, text := range proxy.Spec.DNS.Servers {
		server, err := netip.ParseAddrPort(text)
		if err != nil {
			return nil, fmt.Errorf("dns.servers of SNIProxy %s: %w", p.Name, err)
		}
		p.Servers = append(p.Servers, server)
	}
	if discovery := proxy.Spec.Discovery; discovery != nil && discovery.NamespaceSelector != nil {
		var err error
		if p.selector, err = metav1.LabelSelectorAsSelector(discovery.NamespaceSelector.Standard()); err != nil {
			return nil, fmt.Errorf("discovery.namespaceSelector of SNIProxy %s: %w", p.Name, err)
		}
	}
	return p, nil
}

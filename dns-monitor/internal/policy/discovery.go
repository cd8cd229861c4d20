package policy

import (
	"regexp"
	"strings"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/labels"
	"k8s.io/utils/ptr"

	"flotilla.dev/dns-monitor/api/v1alpha1"
	"flotilla.dev/pkg/names"
)

// clusterID has no hyphen, so the last hyphen of a domain's first label always
// ends the namespace, and two namespaces never derive the same domain.
var clusterID = regexp.MustCompile(`^[A-Za-z0-9]+$`)

// Selects reports whether discovery covers a namespace.
func (p *Policy) Selects(namespace *metav1.ObjectMeta) bool {
	return p.selectsName(namespace.Name) && p.selector.Matches(labels.Set(namespace.Labels))
}

func (p *Policy) selectsName(namespace string) bool {
	return p.Spec.Discovery != nil && strings.HasPrefix(namespace, ptr.Deref(p.Spec.Discovery.NamespacePrefix, ""))
}

// Discover returns the route for a value of discovery.envVar in a selected
// namespace. A refusal leaves the value out, since it ends up in an Event.
func (p *Policy) Discover(namespace, value string) (*v1alpha1.SNIRoute, *Refusal) {
	discovery := p.Spec.Discovery
	if !clusterID.MatchString(value) {
		return nil, refuse(v1alpha1.ReasonInvalidClusterID, "the value of %s may hold only letters and digits", discovery.EnvVar)
	}
	value = strings.ToLower(value)
	label := namespace + "-" + value
	if len(label) > names.MaxLabel {
		return nil, refuse(v1alpha1.ReasonInvalidClusterID, "the namespace, a hyphen and the value of %s must fit %d characters", discovery.EnvVar, names.MaxLabel)
	}
	return &v1alpha1.SNIRoute{
		ObjectMeta: metav1.ObjectMeta{
			Namespace: namespace,
			Name:      p.Name + "-" + value,
			Labels:    map[string]string{v1alpha1.DiscoveredLabel: p.Name},
		},
		Spec: v1alpha1.SNIRouteSpec{ProxyName: p.Name, Domain: label + "." + discovery.BaseDomain},
	}, nil
}

// derives reports whether some pod in a namespace could yield a domain.
func (p *Policy) derives(namespace, domain string) bool {
	label, base, _ := strings.Cut(domain, ".")
	value, inNamespace := strings.CutPrefix(label, namespace+"-")
	return inNamespace && base == p.Spec.Discovery.BaseDomain && clusterID.MatchString(value)
}

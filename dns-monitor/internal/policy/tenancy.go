package policy

import (
	"cmp"
	"fmt"
	"strings"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"flotilla.dev/dns-monitor/api/v1alpha1"
)

// Refusal is why a route is not made, or not accepted.
type Refusal struct {
	Reason, Message string
}

func refuse(reason, format string, args ...any) *Refusal {
	return &Refusal{Reason: reason, Message: fmt.Sprintf(format, args...)}
}

// Accept judges a route, given its namespace and all of the proxy's routes for
// the same domain. It returns nil for the one route that may serve the domain.
func (p *Policy) Accept(route *v1alpha1.SNIRoute, namespace *metav1.ObjectMeta, rivals []v1alpha1.SNIRoute) *Refusal {
	if !p.isAdmin(route) && !p.Selects(namespace) {
		return p.refuseNamespace(route)
	}
	if refusal := p.CheckClaim(route); refusal != nil {
		return refusal
	}
	// A valid rival is the administrator's or shares the route's namespace, so no
	// other namespace's labels matter.
	winner := route
	for i := range rivals {
		if rival := &rivals[i]; p.Precedence(rival, winner) < 0 && p.CheckClaim(rival) == nil {
			winner = rival
		}
	}
	if winner.Namespace != route.Namespace || winner.Name != route.Name {
		return refuse(v1alpha1.ReasonConflict, "SNIRoute %s/%s has precedence for this domain; delete one of the two", winner.Namespace, winner.Name)
	}
	return nil
}

// CheckClaim is the part of Accept that needs nothing but the route.
func (p *Policy) CheckClaim(route *v1alpha1.SNIRoute) *Refusal {
	switch {
	case route.DeletionTimestamp != nil:
		return refuse(v1alpha1.ReasonDeleting, "The route is withdrawn, and waits for another controller's finalizer")
	case p.isAdmin(route):
		if _, refused := p.Networks.Split(ParseAddresses(route.Spec.Addresses)); len(refused) > 0 {
			return refuse(v1alpha1.ReasonAddressNotAllowed, "The allowedNetworks of SNIProxy %s do not allow %s; change the addresses or the networks",
				p.Name, strings.Join(FormatAddresses(refused), ", "))
		}
	case !p.selectsName(route.Namespace):
		return p.refuseNamespace(route)
	case !p.derives(route.Namespace, route.Spec.Domain):
		return refuse(v1alpha1.ReasonDomainNotAllowed, "A route in this namespace needs a domain of the form %s-<letters and digits>.%s",
			route.Namespace, p.Spec.Discovery.BaseDomain)
	case len(route.Spec.Addresses) > 0:
		return refuse(v1alpha1.ReasonAddressNotAllowed, "Only routes in namespace %s may give addresses; remove spec.addresses", p.Spec.AdminNamespace)
	}
	return nil
}

func (p *Policy) refuseNamespace(route *v1alpha1.SNIRoute) *Refusal {
	return refuse(v1alpha1.ReasonDomainNotAllowed, "The discovery of SNIProxy %s does not select namespace %s; select it, or create the route in %s",
		p.Name, route.Namespace, p.Spec.AdminNamespace)
}

// Precedence orders the routes for one domain, the winner first.
func (p *Policy) Precedence(a, b *v1alpha1.SNIRoute) int {
	switch {
	case p.isAdmin(a) == p.isAdmin(b):
		return cmp.Or(a.CreationTimestamp.Compare(b.CreationTimestamp.Time), strings.Compare(a.Name, b.Name))
	case p.isAdmin(a):
		return -1
	default:
		return 1
	}
}

func (p *Policy) isAdmin(route *v1alpha1.SNIRoute) bool {
	return route.Namespace == p.Spec.AdminNamespace
}

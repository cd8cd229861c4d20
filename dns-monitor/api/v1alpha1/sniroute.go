package v1alpha1

import (
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"flotilla.dev/pkg/conditions"
)

const (
	// DiscoveredLabel marks a route that the manager made, and holds its proxy's name.
	DiscoveredLabel = "dns.flotilla.dev/discovered-for"
	// ProxyNameField selects the routes of one proxy.
	ProxyNameField = "spec.proxyName"
	// MaxAddresses is the most addresses that a route has.
	MaxAddresses = 16
)

// SNIRoute sends the connections for one cluster's domain to that cluster.
//
// +kubebuilder:object:root=true
// +kubebuilder:resource:categories=flotilla
// +kubebuilder:subresource:status
// +kubebuilder:selectablefield:JSONPath=`.spec.proxyName`
// +kubebuilder:selectablefield:JSONPath=`.spec.domain`
// +kubebuilder:printcolumn:name="Proxy",type=string,JSONPath=`.spec.proxyName`,priority=1
// +kubebuilder:printcolumn:name="Domain",type=string,JSONPath=`.spec.domain`
// +kubebuilder:printcolumn:name="Addresses",type=string,JSONPath=`.status.addresses`
// +kubebuilder:printcolumn:name="Ready",type=string,JSONPath=`.status.conditions[?(@.type=="Ready")].status`
// +kubebuilder:printcolumn:name="Reason",type=string,JSONPath=`.status.conditions[?(@.type=="Ready")].reason`
// +kubebuilder:printcolumn:name="Age",type=date,JSONPath=`.metadata.creationTimestamp`
type SNIRoute struct {
	metav1.TypeMeta `json:",inline"`
	// metadata is the standard object metadata.
	// +optional
	metav1.ObjectMeta `json:"metadata,omitempty"`

	// spec names the domain and its proxy.
	// +required
	Spec SNIRouteSpec `json:"spec"`
	// status holds the addresses in use.
	// +optional
	Status SNIRouteStatus `json:"status,omitzero"`
}

// SNIRouteSpec names a domain and its proxy.
type SNIRouteSpec struct {
	// proxyName is the SNIProxy that serves the route. It cannot be changed.
	// +required
	// +kubebuilder:validation:MaxLength=63
	// +kubebuilder:validation:XValidation:rule="!format.dns1123Subdomain().validate(self).hasValue()",message="must be the name of an SNIProxy"
	// +kubebuilder:validation:XValidation:rule="self == oldSelf",message="proxyName cannot be changed; create another route"
	ProxyName string `json:"proxyName"`

	// domain is the cluster's domain, such as lab.example.com. It cannot be changed.
	// +required
	// +kubebuilder:validation:MaxLength=244
	// +kubebuilder:validation:XValidation:rule=`self.matches('^[a-z0-9]([-a-z0-9]{0,61}[a-z0-9])?([.][a-z0-9]([-a-z0-9]{0,61}[a-z0-9])?)*$')`,message="must be a DNS name in lower case, without a trailing dot"
	// +kubebuilder:validation:XValidation:rule="self == oldSelf",message="domain cannot be changed; create another route"
	Domain string `json:"domain"`

	// addresses replace the look-up. Only routes in the proxy's adminNamespace may give them.
	// +optional
	// +listType=set
	// +kubebuilder:validation:MaxItems=16
	// +kubebuilder:validation:items:MaxLength=45
	// +kubebuilder:validation:items:XValidation:rule="isIP(self)",message="must be an IP address, such as 10.0.0.5 or fd00::5"
	Addresses []string `json:"addresses,omitempty"`
}

// SNIRouteStatus is all that the agents need to serve a route.
type SNIRouteStatus struct {
	conditions.Summary `json:",inline"`

	// addresses are the allowed addresses in use, sorted.
	// +optional
	// +listType=atomic
	// +kubebuilder:validation:MaxItems=16
	// +kubebuilder:validation:items:MaxLength=45
	Addresses []string `json:"addresses,omitempty"`
}

// StatusSummary implements conditions.Holder.
func (r *SNIRoute) StatusSummary() *conditions.Summary { return &r.Status.Summary }

// Serving reports whether the agents should serve the route. It ignores the
// generation, so that an edit leaves no gap before the manager has judged it.
func (r *SNIRoute) Serving() bool {
	return r.DeletionTimestamp == nil && conditions.Get(r, conditions.Ready).Status == metav1.ConditionTrue
}

// Discovered reports whether the manager made the route.
func (r *SNIRoute) Discovered() bool {
	return r.Labels[DiscoveredLabel] == r.Spec.ProxyName
}

// SNIRouteList is a list of SNIRoutes.
//
// +kubebuilder:object:root=true
type SNIRouteList struct {
	metav1.TypeMeta `json:",inline"`
	metav1.ListMeta `json:"metadata,omitempty"`
	Items           []SNIRoute `json:"items"`
}

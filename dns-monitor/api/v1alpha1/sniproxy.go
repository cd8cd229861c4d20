package v1alpha1

import (
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"flotilla.dev/pkg/conditions"
	"flotilla.dev/pkg/selectors"
)

// MaxBaseDomain is the longest discovery.baseDomain.
const MaxBaseDomain = 180

// SNIProxy is one entry point: the ports that HAProxy listens on, the networks
// that it may reach, and who may add routes to it.
//
// +kubebuilder:object:root=true
// +kubebuilder:resource:scope=Cluster,categories=flotilla
// +kubebuilder:subresource:status
// +kubebuilder:printcolumn:name="Base domain",type=string,JSONPath=`.spec.discovery.baseDomain`
// +kubebuilder:printcolumn:name="Routes",type=integer,JSONPath=`.status.routes`
// +kubebuilder:printcolumn:name="Ready routes",type=integer,JSONPath=`.status.readyRoutes`
// +kubebuilder:printcolumn:name="Ready",type=string,JSONPath=`.status.conditions[?(@.type=="Ready")].status`
// +kubebuilder:printcolumn:name="Networks",type=string,JSONPath=`.spec.allowedNetworks`,priority=1
// +kubebuilder:printcolumn:name="Age",type=date,JSONPath=`.metadata.creationTimestamp`
// +kubebuilder:validation:XValidation:rule="size(self.metadata.name) <= 63",message="the name of an SNIProxy has at most 63 characters"
type SNIProxy struct {
	metav1.TypeMeta `json:",inline"`
	// metadata is the standard object metadata.
	// +optional
	metav1.ObjectMeta `json:"metadata,omitempty"`

	// spec describes the entry point.
	// +required
	Spec SNIProxySpec `json:"spec"`
	// status counts the proxy's routes.
	// +optional
	Status SNIProxyStatus `json:"status,omitzero"`
}

// SNIProxySpec describes an entry point.
type SNIProxySpec struct {
	// adminNamespace is the namespace whose routes may claim any domain and give their own addresses.
	// +required
	// +kubebuilder:validation:MaxLength=63
	// +kubebuilder:validation:XValidation:rule="!format.dns1123Label().validate(self).hasValue()",message="must be the name of a namespace"
	AdminNamespace string `json:"adminNamespace"`

	// allowedNetworks are the CIDRs that contain every target. A loopback or
	// link-local target needs an entry that lies wholly inside its own range.
	// +required
	// +listType=atomic
	// +kubebuilder:validation:MinItems=1
	// +kubebuilder:validation:MaxItems=32
	// +kubebuilder:validation:items:MaxLength=49
	// +kubebuilder:validation:items:XValidation:rule="isCIDR(self) && cidr(self) == cidr(self).masked()",message="must be a CIDR without host bits, such as 10.0.0.0/8 or fd00::/8"
	AllowedNetworks []string `json:"allowedNetworks"`

	// discovery turns on routes for installer pods, and lets the selected namespaces write their own.
	// +optional
	Discovery *Discovery `json:"discovery,omitempty"`

	// dns says how the address of a domain is looked up.
	// +optional
	// +kubebuilder:default={retryInterval: "2s", maxInterval: "60s"}
	DNS DNS `json:"dns,omitzero"`

	// idleTimeout is how long a connection may stay silent, from 1s to 576h.
	// +optional
	// +kubebuilder:default="1h"
	// +kubebuilder:validation:Type=string
	// +kubebuilder:validation:MaxLength=32
	// +kubebuilder:validation:XValidation:rule="duration(self) >= duration('1s') && duration(self) <= duration('576h')",message="must be a duration from 1s to 576h"
	IdleTimeout metav1.Duration `json:"idleTimeout,omitzero"`

	// listeners are the ports that HAProxy serves.
	// +optional
	// +listType=map
	// +listMapKey=name
	// +kubebuilder:default={{name: api, port: 16443, targetPort: 6443}, {name: ingress, port: 10443, targetPort: 443, addressOffsets: {0, 1}}}
	// +kubebuilder:validation:MinItems=1
	// +kubebuilder:validation:MaxItems=16
	// +kubebuilder:validation:XValidation:rule="self.all(a, self.exists_one(b, a.port == b.port))",message="each listener needs a port of its own"
	Listeners []Listener `json:"listeners,omitempty"`
}

// Discovery derives the domain <namespace>-<value>.<baseDomain> from a pod's environment.
type Discovery struct {
	// baseDomain is the domain under which the clusters are installed.
	// +required
	// +kubebuilder:validation:MaxLength=180
	// +kubebuilder:validation:XValidation:rule=`self.matches('^[a-z0-9]([-a-z0-9]{0,61}[a-z0-9])?([.][a-z0-9]([-a-z0-9]{0,61}[a-z0-9])?)*$')`,message="must be a DNS name in lower case, without a trailing dot"
	BaseDomain string `json:"baseDomain"`

	// namespacePrefix begins the name of every selected namespace. Empty matches all.
	// +optional
	// +kubebuilder:default="ci-ln-"
	// +kubebuilder:validation:MaxLength=63
	// +kubebuilder:validation:XValidation:rule="self.matches('^([a-z0-9][-a-z0-9]*)?$')",message="must be the start of a namespace's name, without wildcards"
	NamespacePrefix *string `json:"namespacePrefix,omitempty"`

	// namespaceSelector must also match a selected namespace's labels.
	// +optional
	NamespaceSelector *selectors.LabelSelector `json:"namespaceSelector,omitempty"`

	// envVar is the environment variable whose value identifies a cluster.
	// +optional
	// +kubebuilder:default=JOB_NAME_HASH
	// +kubebuilder:validation:MaxLength=253
	// +kubebuilder:validation:XValidation:rule="self.matches('^[-._a-zA-Z0-9]+$')",message="must be the name of an environment variable"
	EnvVar string `json:"envVar,omitempty"`
}

// DNS says how the address of a domain is looked up.
//
// +kubebuilder:validation:XValidation:rule="duration(self.retryInterval) <= duration(self.maxInterval)",message="retryInterval cannot exceed maxInterval"
type DNS struct {
	// servers are IP:port entries, tried in order. The default is the manager's resolv.conf.
	// +optional
	// +listType=atomic
	// +kubebuilder:validation:MaxItems=4
	// +kubebuilder:validation:items:MaxLength=53
	// +kubebuilder:validation:items:XValidation:rule=`self.matches('^([0-9.]+|[[][0-9a-fA-F]*:[0-9a-fA-F:]+[]]):[1-9][0-9]{0,4}$') && isIP(self.substring(0, self.lastIndexOf(':')).replace('[', '').replace(']', '')) && int(self.substring(self.lastIndexOf(':') + 1)) <= 65535`,message="must be IP:port, such as 10.0.0.2:53 or [fd00::2]:53"
	Servers []string `json:"servers,omitempty"`

	// record is the label that is looked up under each domain.
	// +optional
	// +kubebuilder:default=api-int
	// +kubebuilder:validation:MaxLength=63
	// +kubebuilder:validation:XValidation:rule="!format.dns1123Label().validate(self).hasValue()",message="must be one DNS label in lower case"
	Record string `json:"record,omitempty"`

	// retryInterval is the shortest time between two look-ups of a route, and
	// the time between them during the first hour without an answer.
	// +optional
	// +kubebuilder:default="2s"
	// +kubebuilder:validation:Type=string
	// +kubebuilder:validation:MaxLength=32
	// +kubebuilder:validation:XValidation:rule="duration(self) >= duration('1s')",message="must be a duration of at least 1s"
	RetryInterval metav1.Duration `json:"retryInterval,omitzero"`

	// maxInterval is the longest time between two look-ups of a route.
	// +optional
	// +kubebuilder:default="60s"
	// +kubebuilder:validation:Type=string
	// +kubebuilder:validation:MaxLength=32
	// +kubebuilder:validation:XValidation:rule="duration(self) >= duration('1s')",message="must be a duration of at least 1s"
	MaxInterval metav1.Duration `json:"maxInterval,omitzero"`
}

// Listener passes the connections to one port on to one port of the clusters.
type Listener struct {
	// name identifies the listener in logs and names its map file.
	// +required
	// +kubebuilder:validation:MaxLength=63
	// +kubebuilder:validation:XValidation:rule="!format.dns1123Label().validate(self).hasValue()",message="must be one DNS label in lower case"
	Name string `json:"name"`

	// port is where HAProxy listens.
	// +required
	// +kubebuilder:validation:Minimum=1
	// +kubebuilder:validation:Maximum=65535
	Port int32 `json:"port"`

	// targetPort is where the clusters listen.
	// +required
	// +kubebuilder:validation:Minimum=1
	// +kubebuilder:validation:Maximum=65535
	TargetPort int32 `json:"targetPort"`

	// hosts are the prefixes of a route's domain that are served, such as api or
	// *.apps. A leading * matches one to four labels.
	// +optional
	// +listType=set
	// +kubebuilder:default={"*"}
	// +kubebuilder:validation:MinItems=1
	// +kubebuilder:validation:MaxItems=8
	// +kubebuilder:validation:items:MaxLength=127
	// +kubebuilder:validation:items:XValidation:rule=`self.matches('^([*]|[a-z0-9]([-a-z0-9]{0,61}[a-z0-9])?)([.][a-z0-9]([-a-z0-9]{0,61}[a-z0-9])?)*$')`,message="must be DNS labels in lower case, of which only the first may be *, such as api or *.apps"
	Hosts []string `json:"hosts,omitempty"`

	// addressOffsets are added to each address of a route to give the candidates for its target.
	// +optional
	// +listType=set
	// +kubebuilder:default={0}
	// +kubebuilder:validation:MinItems=1
	// +kubebuilder:validation:MaxItems=4
	// +kubebuilder:validation:items:Minimum=0
	// +kubebuilder:validation:items:Maximum=255
	AddressOffsets []int32 `json:"addressOffsets,omitempty"`
}

// SNIProxyStatus counts a proxy's routes.
type SNIProxyStatus struct {
	conditions.Summary `json:",inline"`

	// routes is the number of SNIRoutes that name this proxy.
	// +optional
	// +kubebuilder:default=0
	Routes int32 `json:"routes"`
	// readyRoutes is the number of those that are Ready.
	// +optional
	// +kubebuilder:default=0
	ReadyRoutes int32 `json:"readyRoutes"`
}

// StatusSummary implements conditions.Holder.
func (p *SNIProxy) StatusSummary() *conditions.Summary { return &p.Status.Summary }

// SNIProxyList is a list of SNIProxies.
//
// +kubebuilder:object:root=true
type SNIProxyList struct {
	metav1.TypeMeta `json:",inline"`
	metav1.ListMeta `json:"metadata,omitempty"`
	Items           []SNIProxy `json:"items"`
}

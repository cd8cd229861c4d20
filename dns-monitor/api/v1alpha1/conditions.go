package v1alpha1

// The conditions that an SNIRoute has beside Ready.
const (
	// Accepted says whether the route may serve its domain.
	Accepted = "Accepted"
	// Resolved says whether the route's addresses are current.
	Resolved = "Resolved"
)

// The reasons of an SNIRoute's conditions.
const (
	ReasonAccepted          = "Accepted"
	ReasonProxyNotFound     = "ProxyNotFound"
	ReasonDomainNotAllowed  = "DomainNotAllowed"
	ReasonAddressNotAllowed = "AddressNotAllowed"
	ReasonConflict          = "Conflict"
	ReasonDeleting          = "Deleting"

	ReasonResolved     = "Resolved"
	ReasonStatic       = "Static"
	ReasonNotFound     = "NotFound"
	ReasonLookupFailed = "LookupFailed"

	ReasonRouted            = "Routed"
	ReasonLastGoodAddresses = "LastGoodAddresses"
)

// The reasons of an SNIProxy's Ready condition.
const (
	ReasonConfigured  = "Configured"
	ReasonInvalidSpec = "InvalidSpec"
)

// The reasons of the Warning events about a pod that yields no route.
const (
	ReasonInvalidClusterID = "InvalidClusterID"
	ReasonRouteNameTaken   = "RouteNameTaken"
)

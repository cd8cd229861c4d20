package v1alpha1

// Reasons of an Infra's Ready condition.
const (
	ReasonRunning             = "Running"
	ReasonProvisioning        = "Provisioning"
	ReasonTerminating         = "Terminating"
	ReasonPlatformUnavailable = "PlatformUnavailable"
	ReasonCloudUnreachable    = "CloudUnreachable"
	ReasonInvalidSpec         = "InvalidSpec"
	ReasonGroupChanged        = "GroupChanged"
	ReasonKeyUnavailable      = "KeyUnavailable"
	ReasonInvalidFlavor       = "InvalidFlavor"
	ReasonInvalidImage        = "InvalidImage"
	ReasonLaunchFailed        = "LaunchFailed"
	ReasonChangeFailed        = "ChangeFailed"
	ReasonReplacementRequired = "ReplacementRequired"
	ReasonShrinkRefused       = "ShrinkRefused"
	ReasonNeedsAttention      = "NeedsAttention"
)

// Reasons of an InfraResource's Ready condition.
const (
	ReasonActive  = "Active"
	ReasonIgnored = "Ignored"
)

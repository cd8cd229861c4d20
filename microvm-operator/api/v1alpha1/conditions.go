package v1alpha1

// Conditions beside the shared ones and Cluster API's Paused.
const (
	// HostsReachable is true of a cluster while all of its hosts answer.
	HostsReachable = "HostsReachable"
	// LoadBalancerAvailable is true of a cluster while its API server answers.
	LoadBalancerAvailable = "LoadBalancerAvailable"
	// MicrovmReady repeats a machine's Ready condition.
	MicrovmReady = "MicrovmReady"
)

// Reasons of a cluster's conditions.
const (
	ReasonProvisioned          = "Provisioned"
	ReasonWaitingForCluster    = "WaitingForCluster"
	ReasonWaitingForEndpoint   = "WaitingForEndpoint"
	ReasonWaitingForMachines   = "WaitingForMachines"
	ReasonContactingHosts      = "ContactingHosts"
	ReasonAnswering            = "Answering"
	ReasonWaitingForKubeconfig = "WaitingForKubeconfig"
	ReasonKubeconfigInvalid    = "KubeconfigInvalid"
	ReasonNotAnswering         = "NotAnswering"
)

// Reasons that a host cannot be used, on clusters and machines alike.
const (
	ReasonHostUnreachable    = "HostUnreachable"
	ReasonCredentialsInvalid = "CredentialsInvalid"
	ReasonPlaintextRefused   = "PlaintextRefused"
)

// Reasons of a machine's conditions.
const (
	ReasonMicrovmRunning          = "MicrovmRunning"
	ReasonWaitingForClusterInfra  = "WaitingForClusterInfra"
	ReasonWaitingForBootstrapData = "WaitingForBootstrapData"
	ReasonNoHostAvailable         = "NoHostAvailable"
	ReasonCreateRejected          = "CreateRejected"
	ReasonMicrovmPending          = "MicrovmPending"
	ReasonMicrovmProvisionFailed  = "MicrovmProvisionFailed"
	ReasonMicrovmNotFound         = "MicrovmNotFound"
	ReasonMicrovmUnknownState     = "MicrovmUnknownState"
	ReasonMicrovmDeleting         = "MicrovmDeleting"
	ReasonMicrovmDeleteFailed     = "MicrovmDeleteFailed"
)

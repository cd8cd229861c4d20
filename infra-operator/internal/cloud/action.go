package cloud

import "strings"

// Verb is the kind of an Action.
type Verb string

// The verbs. Launch and CreateVolume are idempotent by their token.
const (
	ImportKey    Verb = "import-key"
	DeleteKey    Verb = "delete-key"
	Launch       Verb = "launch"
	Start        Verb = "start"
	Stop         Verb = "stop"
	SetFlavor    Verb = "set-flavor"
	Terminate    Verb = "terminate"
	CreateVolume Verb = "create-volume"
	Attach       Verb = "attach"
	Detach       Verb = "detach"
	Grow         Verb = "grow"
	Retype       Verb = "retype"
	DeleteVolume Verb = "delete-volume"
	// Check asks by ID about a resource that the listing lacks, and fails with
	// Absent if it has ended or is no longer tagged as ours.
	Check Verb = "check"
)

// Creates reports whether the verb makes an instance or a volume.
func (v Verb) Creates() bool { return v == Launch || v == CreateVolume }

// Action is one call to the cloud. Only the fields that its verb needs are set.
type Action struct {
	Verb Verb
	// Tags are those of the resource, or to give it.
	Tags
	// ID is the resource, unless it is yet to be made.
	ID string
	// InstanceID is what a volume is attached to or detached from.
	InstanceID string

	Flavor, Image string
	// Disk is the volume as it should be; for Launch, the root volume.
	Disk               Disk
	Zone, Subnet       string
	SecurityGroups     []string
	KeyName, PublicKey string

	// Repeat means that an earlier call with the token may have succeeded.
	Repeat bool
	// Destroys says what data is lost for good, if any.
	Destroys string
}

// Call identifies the action among those of one Infra.
func (a Action) Call() string {
	if a.Verb == ImportKey || a.Verb == DeleteKey {
		return string(a.Verb)
	}
	return strings.TrimSpace(string(a.Verb) + " " + a.Place() + " " + a.ID)
}

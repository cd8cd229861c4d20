package cloud

import "errors"

// Answer is the meaning of a call's end.
type Answer int

const (
	// Unknown means that the call may or may not have had its effect.
	Unknown Answer = iota
	// Done means success.
	Done
	// Refused means that the call had no effect, and a repeat will fare no better soon.
	Refused
	// Throttled means that the call had no effect, because there are too many.
	Throttled
	// NotYet means that the resource is in the wrong state.
	NotYet
	// Exists means that an earlier call has made the resource.
	Exists
	// Absent means that the cloud does not know the resource, or not yet.
	Absent
)

func (a Answer) String() string {
	return [...]string{"unknown", "done", "refused", "throttled", "not-yet", "exists", "absent"}[a]
}

// Error is a cloud's answer to a call.
type Error struct {
	Answer        Answer
	Code, Message string
}

func (e *Error) Error() string { return e.Code + ": " + e.Message }

// ErrEnded is the answer to a Check of a resource that has ended.
var ErrEnded = &Error{Answer: Absent, Code: "NotFound", Message: "the resource has ended"}

// NoSuch is the answer to a look-up that found nothing.
func NoSuch(kind, name string) error {
	return &Error{Answer: Absent, Code: "NotFound", Message: "the region has no " + kind + " " + name}
}

// AnswerOf returns the meaning of a call's error.
func AnswerOf(err error) Answer {
	if err == nil {
		return Done
	}
	if answered, ok := errors.AsType[*Error](err); ok {
		return answered.Answer
	}
	return Unknown
}

// CheckIn answers a Check from what a look-up by ID found.
func CheckIn(found Inventory, action Action) error {
	ours := func(tags Tags) bool { return tags.Cluster == action.Cluster && tags.Owner == action.Owner }
	for _, instance := range found.Instances {
		if ours(instance.Tags) && instance.State != Terminated {
			return nil
		}
	}
	for _, volume := range found.Volumes {
		if ours(volume.Tags) {
			return nil
		}
	}
	return ErrEnded
}

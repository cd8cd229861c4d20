package cloud

import (
	"fmt"
	"iter"
	"maps"
	"slices"
	"strings"
)

// The tags by which resources are listed.
const (
	ClusterTag = "flotilla:cluster"
	OwnerTag   = "flotilla:uid"
)

// RootDevice is the device tag of a root volume.
const RootDevice = "root"

// Slot is a machine's place in an Infra.
type Slot struct {
	Group, Ordinal int32
}

// NoSlot is the slot of a resource whose slot tag is missing or damaged.
var NoSlot = Slot{-1, -1}

func (s Slot) String() string { return fmt.Sprintf("%d-%d", s.Group, s.Ordinal) }

// Tags say whose a resource is and what for. They are stored in the cloud, so
// their keys and formats must never change. No key has a slash, which EC2
// refuses when it shows tags in instance metadata.
type Tags struct {
	// Cluster is the UID of kube-system, and Owner that of the Infra.
	Cluster, Owner string
	Slot           Slot
	Roles          string
	// Device is empty on instances.
	Device string
	// Token is the client token of the call that made the resource.
	Token string
	Name  string
}

// Place names an instance's slot, or a volume's slot and device.
func (t Tags) Place() string { return t.Slot.String() + t.Device }

// ParsePlace is the inverse of Place for instances and data volumes.
func ParsePlace(place string) (slot Slot, device string) {
	if i := strings.Index(place, "/"); i >= 0 {
		place, device = place[:i], place[i:]
	}
	return parseSlot(place), device
}

func parseSlot(text string) (slot Slot) {
	if _, err := fmt.Sscanf(text, "%d-%d", &slot.Group, &slot.Ordinal); err != nil || slot.String() != text || slot.Group < 0 || slot.Ordinal < 0 {
		return NoSlot
	}
	return slot
}

func (t *Tags) text() map[string]*string {
	return map[string]*string{
		ClusterTag: &t.Cluster, OwnerTag: &t.Owner, "flotilla:roles": &t.Roles,
		"flotilla:device": &t.Device, "flotilla:token": &t.Token, "Name": &t.Name,
	}
}

const slotTag = "flotilla:slot"

// All yields the tags that are set, in a fixed order: a repeated create must be
// identical to count as a repeat.
func (t Tags) All() iter.Seq2[string, string] {
	return func(yield func(string, string) bool) {
		text := t.text()
		for _, key := range slices.Sorted(maps.Keys(text)) {
			if *text[key] != "" && !yield(key, *text[key]) {
				return
			}
		}
		if t.Slot != NoSlot {
			yield(slotTag, t.Slot.String())
		}
	}
}

// ParseTags reads a cloud's list of tags.
func ParseTags[T any](list []T, pair func(T) (key, value string)) Tags {
	tags := Tags{Slot: NoSlot}
	text := tags.text()
	for _, tag := range list {
		if key, value := pair(tag); text[key] != nil {
			*text[key] = value
		} else if key == slotTag {
			tags.Slot = parseSlot(value)
		}
	}
	return tags
}

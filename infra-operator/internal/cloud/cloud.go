// Package cloud is what the planner knows of a cloud, whichever it is.
package cloud

import (
	"context"
	"slices"
)

// Provider is one region of one cloud. Its errors are *Error whenever the cloud answered.
type Provider interface {
	// List returns everything with the cluster's tag, or fails. Given some
	// owners, it may go by their tag instead.
	List(ctx context.Context, cluster string, owners ...string) (Inventory, error)
	// Flavor describes an instance type.
	Flavor(ctx context.Context, name string) (Flavor, error)
	// Image describes an image, which is Absent unless it can be launched.
	Image(ctx context.Context, id string) (Image, error)
	// Zone returns the zone of a subnet or, without one, the region's first.
	Zone(ctx context.Context, subnet string) (string, error)
	// Do makes one call, and returns the ID of what it created.
	Do(ctx context.Context, action Action) (id string, err error)
}

// Platform opens the regions of one cloud.
type Platform struct {
	// Open returns a region's Provider without calling the cloud.
	Open func(region string) (Provider, error)
	// Region, Subnet and SecurityGroups are the defaults; any may be empty.
	Region, Subnet string
	SecurityGroups []string
}

// Flavor is an instance type.
type Flavor struct {
	VCPU, MemoryMiB int64
	// Arch is amd64 or arm64.
	Arch string
	// LocalStorage is erased when the instance stops.
	LocalStorage bool
}

// Image is a machine image.
type Image struct {
	// Arch is amd64 or arm64.
	Arch string
}

// Inventory is a set of resources.
type Inventory struct {
	Instances []Instance
	Volumes   []Volume
}

// InstanceState is the state of an instance, in EC2's words.
type InstanceState string

// The states of an instance.
const (
	Pending      InstanceState = "pending"
	Running      InstanceState = "running"
	Stopping     InstanceState = "stopping"
	Stopped      InstanceState = "stopped"
	ShuttingDown InstanceState = "shutting-down"
	Terminated   InstanceState = "terminated"
)

// Instance is a machine.
type Instance struct {
	Tags
	ID                  string
	State               InstanceState
	Flavor, Image       string
	PrivateIP, PublicIP string
	// RootAs is the AttachedAs of the root volume.
	RootAs string
	// Reason says why the instance ended, if the cloud knows.
	Reason string
}

// Ended reports whether the instance will never run again.
func (i Instance) Ended() bool { return i.State == ShuttingDown || i.State == Terminated }

// VolumeState is the state of a volume.
type VolumeState string

// The states of a volume.
const (
	Available VolumeState = "available"
	Attached  VolumeState = "attached"
	// Changing is any state that ends by itself in Available or Attached.
	Changing VolumeState = "changing"
	Deleting VolumeState = "deleting"
	Broken   VolumeState = "broken"
)

// Volume is a disk.
type Volume struct {
	Tags
	ID         string
	State      VolumeState
	InstanceID string
	Disk       Disk
	// AttachedAs tells the root volume from others that came with the image, and
	// so have the same tags: it equals the instance's RootAs.
	AttachedAs string
}

// Disk is the size in GiB and the type of a volume.
type Disk struct {
	Size int32
	Type string
}

// Changing reports whether a resource is between two lasting states.
func (i Inventory) Changing() bool {
	return slices.ContainsFunc(i.Instances, func(i Instance) bool {
		return i.State == Pending || i.State == Stopping || i.State == ShuttingDown
	}) || slices.ContainsFunc(i.Volumes, func(v Volume) bool {
		return v.State == Changing || v.State == Deleting
	})
}

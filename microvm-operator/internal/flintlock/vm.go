package flintlock

import (
	"encoding/base64"
	"errors"

	"github.com/weaveworks-liquidmetal/flintlock/api/types"
	"github.com/weaveworks-liquidmetal/flintlock/client/cloudinit"
	"go.yaml.in/yaml/v2"
	k8stypes "k8s.io/apimachinery/pkg/types"
)

// State is a VM's state on its host.
type State = types.MicroVMStatus_MicroVMState

// The states that flintlockd is known to report.
const (
	Pending  = types.MicroVMStatus_PENDING
	Created  = types.MicroVMStatus_CREATED
	Failed   = types.MicroVMStatus_FAILED
	Deleting = types.MicroVMStatus_DELETING
)

// Platform marks the VMs of Cluster API providers.
const Platform = "liquid_metal"

// VM is what is kept of a microVM. It never holds the user-data.
type VM struct {
	Origin
	UID string
	// Name need not be unique on a host.
	Name  k8stypes.NamespacedName
	Size  Size
	State State
}

// Origin is the part of a VM's meta-data that says whose it is. Labels cannot
// serve, because hosts discard them.
type Origin struct {
	Platform string `yaml:"platform"`
	Cluster  string `yaml:"cluster_name"`
	Claim    string `yaml:"claim"`
}

// Size is the size of a VM, or the sum of several.
type Size struct {
	VMs, VCPU, MemoryMB int64
}

// Plus returns the sum of two sizes.
func (s Size) Plus(other Size) Size {
	return Size{VMs: s.VMs + other.VMs, VCPU: s.VCPU + other.VCPU, MemoryMB: s.MemoryMB + other.MemoryMB}
}

// Minus returns the difference of two sizes.
func (s Size) Minus(other Size) Size {
	return s.Plus(Size{VMs: -other.VMs, VCPU: -other.VCPU, MemoryMB: -other.MemoryMB})
}

func newVM(vm *types.MicroVM, origin Origin) VM {
	spec := vm.GetSpec()
	return VM{
		Origin: origin,
		UID:    spec.GetUid(),
		Name:   k8stypes.NamespacedName{Namespace: spec.GetNamespace(), Name: spec.GetId()},
		Size:   Size{VMs: 1, VCPU: int64(spec.GetVcpu()), MemoryMB: int64(spec.GetMemoryInMb())},
		State:  vm.GetStatus().GetState(),
	}
}

func replyVM(vm *types.MicroVM) (VM, error) {
	if vm.GetSpec().GetUid() == "" {
		return VM{}, errors.New("the host's reply names no microVM")
	}
	return newVM(vm, originOf(vm)), nil
}

// originOf returns no origin for meta-data that it cannot read, since anybody
// may create VMs on a host.
func originOf(vm *types.MicroVM) Origin {
	var origin Origin
	text, err := base64.StdEncoding.DecodeString(vm.GetSpec().GetMetadata()[cloudinit.InstanceDataKey])
	if err != nil || yaml.Unmarshal(text, &origin) != nil {
		return Origin{}
	}
	return origin
}

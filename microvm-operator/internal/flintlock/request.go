package flintlock

import (
	"cmp"
	"crypto/sha256"
	"maps"
	"net"
	"strings"

	"github.com/weaveworks-liquidmetal/flintlock/api/types"
	"google.golang.org/protobuf/encoding/protowire"

	infrav1 "flotilla.dev/microvm-operator/api/v1alpha1"
)

const (
	defaultKernelFile = "boot/vmlinux"
	// virtiofsSourceField is VolumeSource.virtiofs_source, which is newer than
	// the generated types.
	virtiofsSourceField = 2
)

// Request describes a VM to create.
type Request = types.MicroVMSpec

// Guest is what a VM needs beyond its MicrovmMachine.
type Guest struct {
	Cluster       string
	ClusterKeys   infrav1.SSHPublicKeys
	BootstrapData []byte
}

// NewRequest describes the VM of a machine that has been placed.
func NewRequest(machine *infrav1.MicrovmMachine, guest Guest) (*Request, error) {
	metadata, err := cloudInit(machine, guest)
	if err != nil {
		return nil, err
	}
	spec := &machine.Spec
	request := &Request{
		Id:         machine.Name,
		Namespace:  machine.Namespace,
		Labels:     map[string]string{},
		Vcpu:       int32(spec.VCPU),
		MemoryInMb: int32(spec.MemoryMB),
		Kernel: &types.Kernel{
			Image:            spec.Kernel.Image,
			Filename:         new(cmp.Or(spec.Kernel.Filename, defaultKernelFile)),
			Cmdline:          plain(spec.KernelCmdline),
			AddNetworkConfig: true,
		},
		RootVolume: volume(spec.RootVolume),
		Metadata:   metadata,
		Provider:   optional(spec.Provider),
	}
	maps.Copy(request.Labels, plain(spec.Labels))
	request.Labels["cluster-name"] = guest.Cluster
	request.RootVolume.MountPoint = nil
	if spec.Initrd != nil {
		request.Initrd = &types.Initrd{Image: spec.Initrd.Image, Filename: optional(spec.Initrd.Filename)}
	}
	for _, v := range spec.Volumes {
		request.AdditionalVolumes = append(request.AdditionalVolumes, volume(v))
	}
	for _, device := range spec.NetworkInterfaces {
		request.Interfaces = append(request.Interfaces, networkInterface(device, machine.Claim()))
	}
	return request, nil
}

func volume(v infrav1.Volume) *types.Volume {
	source := &types.VolumeSource{ContainerSource: optional(v.Image)}
	if v.VirtiofsPath != "" {
		tag := protowire.AppendTag(nil, virtiofsSourceField, protowire.BytesType)
		source.ProtoReflect().SetUnknown(protowire.AppendString(tag, v.VirtiofsPath))
	}
	return &types.Volume{Id: v.ID, IsReadOnly: v.ReadOnly, MountPoint: optional(v.MountPoint), Source: source}
}

func networkInterface(device infrav1.NetworkInterface, claim string) *types.NetworkInterface {
	result := &types.NetworkInterface{
		DeviceId: device.GuestDeviceName,
		Type:     types.NetworkInterface_TAP,
		// Hypervisors take colons only.
		GuestMac: new(cmp.Or(strings.ReplaceAll(device.GuestMAC, "-", ":"), derivedMAC(claim, device.GuestDeviceName))),
	}
	if device.Type == infrav1.InterfaceMacvtap {
		result.Type = types.NetworkInterface_MACVTAP
	}
	if device.Address == "" {
		return result
	}
	result.Address = &types.StaticAddress{Address: device.Address}
	if device.Gateway != "" {
		// flintlockd wants the gateway as a CIDR too.
		_, prefixLength, _ := strings.Cut(device.Address, "/")
		result.Address.Gateway = new(string(device.Gateway) + "/" + prefixLength)
	}
	for _, server := range device.Nameservers {
		result.Address.Nameservers = append(result.Address.Nameservers, string(server))
	}
	return result
}

// derivedMAC returns a locally administered unicast address, the same for every
// attempt to create a machine's VM.
func derivedMAC(claim, device string) string {
	sum := sha256.Sum256([]byte(claim + "/" + device))
	sum[0] = sum[0]&^0b01 | 0b10
	return net.HardwareAddr(sum[:6]).String()
}

func optional(value string) *string {
	if value == "" {
		return nil
	}
	return &value
}

func plain(values map[string]infrav1.Value) map[string]string {
	result := make(map[string]string, len(values))
	for key, value := range values {
		result[key] = string(value)
	}
	return result
}

package flintlocksim

import (
	"errors"
	"fmt"
	"net"
	"regexp"
	"strings"

	"github.com/weaveworks-liquidmetal/flintlock/api/types"
	"github.com/weaveworks-liquidmetal/flintlock/client/cloudinit"
	"google.golang.org/protobuf/encoding/protowire"
)

var deviceName = regexp.MustCompile(`^[a-z][a-z0-9_]*$`)

// Virtiofs returns a volume's virtiofs_source, which the generated types lack.
func Virtiofs(volume *types.Volume) string {
	unknown := volume.GetSource().ProtoReflect().GetUnknown()
	number, kind, length := protowire.ConsumeTag(unknown)
	if length < 0 || number != 2 || kind != protowire.BytesType {
		return ""
	}
	path, _ := protowire.ConsumeString(unknown[length:])
	return path
}

// validate refuses what flintlockd refuses. Capacity is not among it.
func validate(spec *types.MicroVMSpec, provider string) error {
	var failures []string
	demand := func(field string, holds bool) {
		if !holds {
			failures = append(failures, field)
		}
	}
	demand("ID", spec.GetId() != "")
	demand("VCPU", spec.GetVcpu() >= 1 && spec.GetVcpu() <= 64)
	demand("MemoryInMb", spec.GetMemoryInMb() >= 1024 && spec.GetMemoryInMb() <= 32768)
	demand("Kernel.Image", spec.GetKernel().GetImage() != "")
	demand("Kernel.Filename", spec.GetKernel().GetFilename() != "")
	demand("RootVolume", spec.GetRootVolume().GetSource().GetContainerSource() != "" && Virtiofs(spec.GetRootVolume()) == "")

	shares, ids := 0, map[string]bool{}
	for _, volume := range append([]*types.Volume{spec.GetRootVolume()}, spec.GetAdditionalVolumes()...) {
		demand("Volume.ID", volume.GetId() != "" && !ids[volume.GetId()])
		demand("Volume.Source", (volume.GetSource().GetContainerSource() == "") != (Virtiofs(volume) == ""))
		ids[volume.GetId()] = true
		if Virtiofs(volume) != "" {
			shares++
		}
	}
	demand("AdditionalVolumes", shares <= 1)

	demand("NetworkInterfaces", len(spec.GetInterfaces()) > 0)
	macvtap, devices := false, map[string]bool{}
	for _, device := range spec.GetInterfaces() {
		demand("GuestDeviceName", deviceName.MatchString(device.GetDeviceId()) && !devices[device.GetDeviceId()])
		devices[device.GetDeviceId()] = true
		_, err := net.ParseMAC(device.GetGuestMac())
		demand("GuestMAC", device.GetGuestMac() == "" || err == nil)
		if static := device.GetAddress(); static != nil {
			demand("StaticAddress.Address", isCIDR(static.GetAddress()))
			demand("StaticAddress.Gateway", static.Gateway == nil || isCIDR(static.GetGateway()))
		}
		macvtap = macvtap || device.GetType() == types.NetworkInterface_MACVTAP
	}

	switch {
	case failures != nil:
		return fmt.Errorf("validation failures found: %s", strings.Join(failures, ", "))
	case provider != Firecracker && provider != CloudHypervisor:
		return fmt.Errorf("microvm provider %s isn't available", provider)
	case provider == Firecracker && macvtap:
		return errors.New("macvtap network interfaces not supported by the microvm provider")
	case provider == Firecracker && shares > 0:
		return errors.New("virtiofs not supported by the microvm provider")
	default:
		return Decode(spec, cloudinit.InstanceDataKey, new(map[string]string))
	}
}

func isCIDR(text string) bool {
	_, _, err := net.ParseCIDR(text)
	return err == nil
}

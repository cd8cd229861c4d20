package v1alpha1

// MicrovmMachineSpec describes a VM.
// +kubebuilder:validation:XValidation:rule="!has(self.volumes) || self.volumes.all(v, v.id != self.rootVolume.id)",message="a volume has the same id as rootVolume"
type MicrovmMachineSpec struct {
	// vcpu is the number of virtual CPUs.
	// +kubebuilder:validation:Minimum=1
	// +kubebuilder:validation:Maximum=64
	VCPU int64 `json:"vcpu"`

	// memoryMb is the memory in MiB.
	// +kubebuilder:validation:Minimum=1024
	// +kubebuilder:validation:Maximum=32768
	MemoryMB int64 `json:"memoryMb"`

	// kernel is the kernel to boot. Its filename defaults to boot/vmlinux.
	Kernel ImageFile `json:"kernel"`

	// initrd is an initial RAM disk.
	// +optional
	Initrd *ImageFile `json:"initrd,omitempty"`

	// kernelCmdline is added to the hypervisor's kernel arguments.
	// +optional
	// +kubebuilder:validation:MaxProperties=128
	// +kubebuilder:validation:XValidation:rule="self.all(key, size(key) <= 317)",message="each key has at most 317 characters"
	KernelCmdline map[string]Value `json:"kernelCmdline,omitempty"`

	// rootVolume is the root file system. Its mountPoint is ignored.
	// +kubebuilder:validation:XValidation:rule=`self.?virtiofsPath.orValue("") == ""`,message="the root volume must be an image, not a virtiofsPath"
	RootVolume Volume `json:"rootVolume"`

	// volumes are further disks.
	// +optional
	// +listType=map
	// +listMapKey=id
	// +kubebuilder:validation:MaxItems=32
	// +kubebuilder:validation:XValidation:rule=`self.filter(v, v.?virtiofsPath.orValue("") != "").size() <= 1`,message="at most one volume may have a virtiofsPath"
	Volumes []Volume `json:"volumes,omitempty"`

	// networkInterfaces are the guest's network devices.
	// +listType=map
	// +listMapKey=guestDeviceName
	// +kubebuilder:validation:MinItems=1
	// +kubebuilder:validation:MaxItems=32
	NetworkInterfaces []NetworkInterface `json:"networkInterfaces"`

	// labels are sent to the host with the VM.
	// +optional
	// +kubebuilder:validation:MaxProperties=128
	// +kubebuilder:validation:XValidation:rule="self.all(key, size(key) <= 317)",message="each key has at most 317 characters"
	Labels map[string]Value `json:"labels,omitempty"`

	// provider is the hypervisor, such as firecracker or cloudhypervisor. Empty
	// means the host's default.
	// +optional
	// +kubebuilder:validation:MaxLength=63
	Provider string `json:"provider,omitempty"`

	// sshPublicKeys replace those of the MicrovmCluster, unless empty.
	// +optional
	SSHPublicKeys SSHPublicKeys `json:"sshPublicKeys,omitempty"`

	// providerID is set by the operator. A new machine that already has one adopts
	// that VM, if it has the machine's name and namespace.
	// +optional
	// +kubebuilder:validation:MaxLength=512
	// +kubebuilder:validation:XValidation:rule=`self == "" || self.matches("^microvm://[^/]{1,250}:[0-9]{1,5}/[^/]+$")`,message="must be microvm://<host>:<port>/<uid>"
	ProviderID string `json:"providerID,omitempty"`
}

// Value is the value of a kernel argument or of a VM's label.
// +kubebuilder:validation:MaxLength=4096
type Value string

// ImageFile is a file in a container image.
type ImageFile struct {
	// image is the container image.
	// +kubebuilder:validation:MinLength=1
	// +kubebuilder:validation:MaxLength=1024
	Image string `json:"image"`

	// filename is the file's path in the image.
	// +optional
	// +kubebuilder:validation:MaxLength=1024
	Filename string `json:"filename,omitempty"`
}

// Volume is a disk or a shared directory.
// +kubebuilder:validation:XValidation:rule=`(self.?image.orValue("") == "") != (self.?virtiofsPath.orValue("") == "")`,message="set exactly one of image and virtiofsPath"
type Volume struct {
	// id is unique among the machine's volumes.
	// +kubebuilder:validation:MinLength=1
	// +kubebuilder:validation:MaxLength=253
	ID string `json:"id"`

	// image is the container image that holds the disk's content.
	// +optional
	// +kubebuilder:validation:MaxLength=1024
	Image string `json:"image,omitempty"`

	// virtiofsPath is a directory on the host to share. It needs cloudhypervisor.
	// +optional
	// +kubebuilder:validation:MaxLength=1024
	VirtiofsPath string `json:"virtiofsPath,omitempty"`

	// readOnly forbids writing.
	// +optional
	// +kubebuilder:default=false
	ReadOnly bool `json:"readOnly,omitempty"`

	// mountPoint is where the guest mounts the volume.
	// +optional
	// +kubebuilder:validation:MaxLength=1024
	MountPoint string `json:"mountPoint,omitempty"`
}

// InterfaceType is the kind of device on the host.
// +kubebuilder:validation:Enum=tap;macvtap
type InterfaceType string

// The kinds of device on the host.
const (
	InterfaceTap     InterfaceType = "tap"
	InterfaceMacvtap InterfaceType = "macvtap"
)

// NetworkInterface is one of the guest's network devices.
// +kubebuilder:validation:XValidation:rule=`self.?address.orValue("") != "" || (!has(self.gateway) && !has(self.nameservers))`,message="gateway and nameservers need an address"
// +kubebuilder:validation:XValidation:rule="!has(self.gateway) || !has(self.address) || self.gateway.contains(':') == self.address.contains(':')",message="gateway and address must both be IPv4 or both IPv6"
type NetworkInterface struct {
	// guestDeviceName is the device's name in the guest.
	// +kubebuilder:validation:MaxLength=63
	// +kubebuilder:validation:Pattern=`^[a-z][a-z0-9_]*$`
	GuestDeviceName string `json:"guestDeviceName"`

	// type is the kind of device on the host. macvtap needs cloudhypervisor.
	Type InterfaceType `json:"type"`

	// guestMac is the MAC address. Absent means one made for this machine.
	// +optional
	// +kubebuilder:validation:MaxLength=17
	// +kubebuilder:validation:XValidation:rule=`self == "" || self.matches("^(?i)[0-9a-f]{2}((:[0-9a-f]{2}){5}|(-[0-9a-f]{2}){5})$")`,message="must be a MAC address, such as 02:00:5e:10:00:01"
	GuestMAC string `json:"guestMac,omitempty"`

	// address is a static address with its prefix length. Absent means DHCP.
	// +optional
	// +kubebuilder:validation:MaxLength=49
	// +kubebuilder:validation:XValidation:rule=`self == "" || isCIDR(self)`,message="must be an address with a prefix length, such as 192.0.2.5/24"
	Address string `json:"address,omitempty"`

	// gateway is the default router.
	// +optional
	Gateway IP `json:"gateway,omitempty"`

	// nameservers are the DNS servers.
	// +optional
	// +listType=atomic
	// +kubebuilder:validation:MaxItems=8
	Nameservers []IP `json:"nameservers,omitempty"`
}

// IP is an IPv4 or IPv6 address.
// +kubebuilder:validation:MaxLength=45
// +kubebuilder:validation:XValidation:rule="isIP(self)",message="must be an IP address, without a prefix length"
type IP string

// SSHPublicKeys lists the guest's users.
// +listType=atomic
// +kubebuilder:validation:MaxItems=64
type SSHPublicKeys []SSHPublicKey

// SSHPublicKey is a user and the keys that may log in as that user.
type SSHPublicKey struct {
	// user is the account's name.
	// +kubebuilder:validation:MinLength=1
	// +kubebuilder:validation:MaxLength=256
	User string `json:"user"`

	// authorizedKeys are lines of authorized_keys.
	// +listType=atomic
	// +kubebuilder:validation:MaxItems=256
	// +kubebuilder:validation:items:MaxLength=16384
	AuthorizedKeys []string `json:"authorizedKeys"`
}

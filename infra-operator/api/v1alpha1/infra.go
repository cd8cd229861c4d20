package v1alpha1

import (
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"flotilla.dev/pkg/conditions"
)

// Finalizer keeps an Infra until nothing of it is left in the cloud.
const Finalizer = "infra.flotilla.dev/cleanup"

// Infra is a set of cloud machines with their disks and an SSH key.
//
// +kubebuilder:object:root=true
// +kubebuilder:subresource:status
// +kubebuilder:resource:path=infras,categories=flotilla
// +kubebuilder:printcolumn:name=Platform,type=string,JSONPath=`.spec.platform`
// +kubebuilder:printcolumn:name=Zone,type=string,JSONPath=`.status.availabilityZone`
// +kubebuilder:printcolumn:name=Status,type=string,JSONPath=`.status.status`
// +kubebuilder:printcolumn:name=Ready,type=string,JSONPath=`.status.conditions[?(@.type=="Ready")].status`
// +kubebuilder:printcolumn:name=Reason,type=string,JSONPath=`.status.conditions[?(@.type=="Ready")].reason`
// +kubebuilder:printcolumn:name=Message,type=string,JSONPath=`.status.conditions[?(@.type=="Ready")].message`,priority=1
// +kubebuilder:printcolumn:name=Age,type=date,JSONPath=`.metadata.creationTimestamp`
type Infra struct {
	metav1.TypeMeta   `json:",inline"`
	metav1.ObjectMeta `json:"metadata,omitempty"`

	// spec describes the machines. The operator never writes to it.
	Spec InfraSpec `json:"spec"`
	// status is what the operator last saw, and what it must remember.
	// +optional
	Status InfraStatus `json:"status,omitzero"`
}

// StatusSummary implements conditions.Holder.
func (i *Infra) StatusSummary() *conditions.Summary { return &i.Status.Summary }

// InfraList is a list of Infras.
// +kubebuilder:object:root=true
type InfraList struct {
	metav1.TypeMeta `json:",inline"`
	metav1.ListMeta `json:"metadata,omitempty"`
	Items           []Infra `json:"items"`
}

// Platform is a cloud.
// +kubebuilder:validation:Enum=aws;aliyun
type Platform string

// The clouds.
const (
	AWS    Platform = "aws"
	Aliyun Platform = "aliyun"
)

// ID is the identifier of a region, a zone, a subnet or a security group.
// +kubebuilder:validation:MaxLength=64
// +kubebuilder:validation:Pattern=`^[a-z0-9][a-z0-9-]*$`
type ID string

// InfraSpec describes the machines.
//
// +kubebuilder:validation:XValidation:rule="(has(self.regionIDs) ? self.regionIDs : []) == (has(oldSelf.regionIDs) ? oldSelf.regionIDs : [])",message="regionIDs is immutable"
// +kubebuilder:validation:XValidation:rule=`(has(self.zoneIDs) ? self.zoneIDs : []) == (has(oldSelf.zoneIDs) ? oldSelf.zoneIDs : []) && (has(self.availabilityZone) ? self.availabilityZone : "") == (has(oldSelf.availabilityZone) ? oldSelf.availabilityZone : "")`,message="availabilityZone and zoneIDs are immutable"
// +kubebuilder:validation:XValidation:rule=`(has(self.securityGroupIDs) ? self.securityGroupIDs : []) == (has(oldSelf.securityGroupIDs) ? oldSelf.securityGroupIDs : []) && (has(self.subnetID) ? self.subnetID : "") == (has(oldSelf.subnetID) ? oldSelf.subnetID : "")`,message="subnetID and securityGroupIDs are immutable"
// +kubebuilder:validation:XValidation:rule=`(has(self.ssh) && has(self.ssh.pkName) ? self.ssh.pkName : "") == (has(oldSelf.ssh) && has(oldSelf.ssh.pkName) ? oldSelf.ssh.pkName : "")`,message="ssh.pkName is immutable"
// +kubebuilder:validation:XValidation:rule="self.platform != 'aws' || !has(self.hosts) || self.hosts.all(h, h.image.matches('^ami-[0-9a-f]+$'))",message="on aws, image must be an AMI's ID, such as ami-12c6146b"
// +kubebuilder:validation:XValidation:rule="!has(self.hosts) || self.hosts.all(h, !has(h.disks) || h.disks.all(d, !has(d.volumeType) || d.volumeType.startsWith('cloud') == (self.platform == 'aliyun')))",message="a volumeType belongs to the other platform: those of aliyun begin with 'cloud'"
type InfraSpec struct {
	// platform is the cloud. aliyun is experimental.
	// +optional
	// +kubebuilder:default=aws
	// +kubebuilder:validation:XValidation:rule="self == oldSelf",message="platform is immutable"
	Platform Platform `json:"platform,omitempty"`

	// regionIDs gives the region by its first entry. The default is the operator's region.
	// +optional
	// +listType=atomic
	// +kubebuilder:validation:MaxItems=16
	RegionIDs []ID `json:"regionIDs,omitempty"`

	// availabilityZone is the zone of all machines. The default is the first of
	// zoneIDs, then the subnet's zone, then the region's first.
	// +optional
	AvailabilityZone ID `json:"availabilityZone,omitempty"`

	// zoneIDs gives the zone by its first entry, unless availabilityZone is set.
	// +optional
	// +listType=atomic
	// +kubebuilder:validation:MaxItems=16
	ZoneIDs []ID `json:"zoneIDs,omitempty"`

	// subnetID is an existing subnet or vSwitch. The default is the operator's,
	// then that of AWS's default VPC.
	// +optional
	SubnetID ID `json:"subnetID,omitempty"`

	// securityGroupIDs are existing security groups. The default is the
	// operator's, then the default group of the VPC on AWS.
	// +optional
	// +listType=atomic
	// +kubebuilder:validation:MaxItems=16
	SecurityGroupIDs []ID `json:"securityGroupIDs,omitempty"`

	// ssh says how to log in.
	// +optional
	SSH SSH `json:"ssh,omitzero"`

	// allowDataLoss permits replacing machines and deleting unused volumes.
	// +optional
	AllowDataLoss bool `json:"allowDataLoss,omitempty"`

	// hosts are groups of equal machines.
	// +optional
	// +listType=atomic
	// +kubebuilder:validation:MaxItems=20
	// +kubebuilder:validation:XValidation:rule="self.map(h, (has(h.count) ? h.count : 0) * (2 + (has(h.disks) ? h.disks.filter(d, d.type == 'data').size() : 0))).sum() <= 4000",message="an Infra holds at most 4,000 instances and volumes in all"
	// +kubebuilder:validation:XValidation:rule="self.all(a, !has(a.index) || self.exists_one(b, has(b.index) && b.index == a.index))",message="two groups have the same index"
	Hosts []HostGroup `json:"hosts,omitempty"`
}

// SSH says how to log in. The fields that must be empty have room for a whole
// key, because a length error would hide the message of the rule.
// +kubebuilder:validation:XValidation:rule="(!has(self.passwd) || size(self.passwd) == 0) && (!has(self.pkData) || size(self.pkData) == 0) && (!has(self.pkPasswd) || size(self.pkPasswd) == 0)",message="passwd, pkData and pkPasswd must be empty, because anybody who can read the Infra would see them: use the generated Secret, or pkName"
type SSH struct {
	// pkName is an existing key pair, which is never deleted. Without it the
	// operator makes a key and stores it in the Secret <name>-ssh.
	// +optional
	// +kubebuilder:validation:MaxLength=255
	PkName string `json:"pkName,omitempty"`

	// user is copied into the Secret.
	// +optional
	// +kubebuilder:validation:MaxLength=256
	User string `json:"user,omitempty"`

	// port is copied into the Secret.
	// +optional
	// +kubebuilder:validation:Minimum=0
	// +kubebuilder:validation:Maximum=65535
	Port int32 `json:"port,omitempty"`

	// passwd must be empty.
	// +optional
	// +kubebuilder:validation:MaxLength=16384
	Passwd string `json:"passwd,omitempty"`

	// pkData must be empty.
	// +optional
	// +kubebuilder:validation:MaxLength=16384
	PkData string `json:"pkData,omitempty"`

	// pkPasswd must be empty.
	// +optional
	// +kubebuilder:validation:MaxLength=16384
	PkPasswd string `json:"pkPasswd,omitempty"`

	// pk is ignored; Sealos manifests have it.
	// +optional
	// +kubebuilder:validation:MaxLength=4096
	Pk string `json:"pk,omitempty"`
}

// A rule on a stored value of the wrong type ends in an error, which blocks every
// write to the object. So the rules on keys stand here, where self != self excuses
// such a value: CEL cannot compare it. The schema refuses a new one.

// HostGroup is a number of equal machines.
// +kubebuilder:validation:XValidation:rule="!has(self.resources) || self.resources.all(key, size(key) <= 317) || self != self",message="each key of resources has at most 317 characters"
// +kubebuilder:validation:XValidation:rule="!has(self.metadata) || self.metadata.all(m, !has(m.labels) || m.labels.all(key, size(key) <= 317)) || self != self",message="each key of labels has at most 317 characters"
type HostGroup struct {
	// index is the group's identity. The default is its position in the list.
	// +optional
	// +kubebuilder:validation:Minimum=0
	// +kubebuilder:validation:Maximum=9999
	Index *int32 `json:"index,omitempty"`

	// roles say what the machines are for. They cannot change while the group has machines.
	// +listType=atomic
	// +kubebuilder:validation:MinItems=1
	// +kubebuilder:validation:MaxItems=10
	// +kubebuilder:validation:items:MaxLength=63
	// +kubebuilder:validation:items:Pattern=`^[A-Za-z0-9][A-Za-z0-9._-]*$`
	Roles []string `json:"roles"`

	// count is the number of machines.
	// +optional
	// +kubebuilder:validation:Minimum=0
	// +kubebuilder:validation:Maximum=100
	Count int32 `json:"count,omitempty"`

	// flavor is the instance type, such as t3.medium.
	// +kubebuilder:validation:MaxLength=64
	// +kubebuilder:validation:Pattern=`^[a-z0-9][a-z0-9.-]*$`
	Flavor string `json:"flavor"`

	// arch, if set, must be the flavor's architecture.
	// +optional
	// +kubebuilder:validation:Enum=amd64;arm64
	Arch string `json:"arch,omitempty"`

	// image is the ID of the image to boot.
	// +kubebuilder:validation:MinLength=1
	// +kubebuilder:validation:MaxLength=255
	Image string `json:"image"`

	// disks are each machine's disks. Without a root disk it gets one of 40 GiB.
	// +optional
	// +listType=atomic
	// +kubebuilder:validation:MaxItems=10
	// +kubebuilder:validation:XValidation:rule="self.filter(d, d.type == 'root').size() <= 1",message="at most one disk may be the root disk"
	// +kubebuilder:validation:XValidation:rule="self.all(a, !has(a.device) || self.exists_one(b, has(b.device) && b.device == a.device))",message="two disks have the same device"
	Disks []Disk `json:"disks,omitempty"`

	// resources is ignored; Sealos manifests have it.
	// +optional
	Resources SealosResources `json:"resources,omitempty"`

	// metadata is ignored; Sealos wrote its observations here.
	// +optional
	Metadata SealosMachines `json:"metadata,omitempty"`
}

// DiskType says what a disk is for.
// +kubebuilder:validation:Enum=root;data
type DiskType string

// The types of disk.
const (
	RootDisk DiskType = "root"
	DataDisk DiskType = "data"
)

// Disk is a volume of each machine in a group.
type Disk struct {
	// type is root, which ends with its machine, or data, which outlives it.
	// +optional
	// +kubebuilder:default=data
	Type DiskType `json:"type,omitempty"`

	// capacity is the size in GiB. It can grow but not shrink.
	// +kubebuilder:validation:Minimum=1
	// +kubebuilder:validation:Maximum=65536
	Capacity int32 `json:"capacity"`

	// volumeType defaults to gp3 on AWS and to cloud_essd on Aliyun.
	// +optional
	// +kubebuilder:validation:Enum=gp3;gp2;standard;io1;io2;sc1;st1;cloud_essd;cloud;cloud_efficiency;cloud_ssd;cloud_auto
	VolumeType string `json:"volumeType,omitempty"`

	// device is a data disk's identity. The defaults are /dev/sdf, /dev/sdg and
	// so on, by position among the data disks.
	// +optional
	// +kubebuilder:validation:MaxLength=32
	// +kubebuilder:validation:Pattern=`^/dev/[a-z][a-z0-9]*$`
	Device string `json:"device,omitempty"`

	// id is ignored; Sealos wrote its observations here.
	// +optional
	ID SealosIDs `json:"id,omitempty"`
}

package aws

import (
	"context"
	"errors"
	"slices"
	"strings"

	"github.com/aws/aws-sdk-go-v2/aws"
	"github.com/aws/aws-sdk-go-v2/service/ec2"
	"github.com/aws/aws-sdk-go-v2/service/ec2/types"

	"flotilla.dev/infra-operator/internal/cloud"
)

// The largest pages that EC2 serves.
const (
	instancesPerPage = 1000
	volumesPerPage   = 500
)

// maxFilterValues is the most that a filter takes.
const maxFilterValues = 200

func (p *provider) List(ctx context.Context, cluster string, owners ...string) (inventory cloud.Inventory, err error) {
	tagged := []types.Filter{{Name: new("tag:" + cloud.ClusterTag), Values: []string{cluster}}}
	if 0 < len(owners) && len(owners) <= maxFilterValues {
		tagged = []types.Filter{{Name: new("tag:" + cloud.OwnerTag), Values: owners}}
	}
	if inventory.Instances, err = p.instances(ctx, &ec2.DescribeInstancesInput{Filters: tagged, MaxResults: new(int32(instancesPerPage))}); err != nil {
		return cloud.Inventory{}, err
	}
	inventory.Volumes, err = p.volumes(ctx, &ec2.DescribeVolumesInput{Filters: tagged, MaxResults: new(int32(volumesPerPage))})
	return inventory, err
}

func (p *provider) check(ctx context.Context, action cloud.Action) (err error) {
	var found cloud.Inventory
	if action.Device == "" {
		found.Instances, err = p.instances(ctx, &ec2.DescribeInstancesInput{InstanceIds: []string{action.ID}})
	} else {
		found.Volumes, err = p.volumes(ctx, &ec2.DescribeVolumesInput{VolumeIds: []string{action.ID}})
	}
	if err != nil {
		return err
	}
	return cloud.CheckIn(found, action)
}

func (p *provider) instances(ctx context.Context, input *ec2.DescribeInstancesInput) (instances []cloud.Instance, err error) {
	for {
		page, err := call(ctx, p, p.ec2.DescribeInstances, input)
		if err != nil {
			return nil, err
		}
		for _, reservation := range page.Reservations {
			for _, instance := range reservation.Instances {
				instances = append(instances, instanceOf(&instance))
			}
		}
		if input.NextToken = page.NextToken; aws.ToString(page.NextToken) == "" {
			return instances, nil
		}
	}
}

func (p *provider) volumes(ctx context.Context, input *ec2.DescribeVolumesInput) (volumes []cloud.Volume, err error) {
	for {
		page, err := call(ctx, p, p.ec2.DescribeVolumes, input)
		if err != nil {
			return nil, err
		}
		for _, volume := range page.Volumes {
			if volume.State != types.VolumeStateDeleted {
				volumes = append(volumes, volumeOf(&volume))
			}
		}
		if input.NextToken = page.NextToken; aws.ToString(page.NextToken) == "" {
			return volumes, nil
		}
	}
}

func tagsOf(tags []types.Tag) cloud.Tags {
	return cloud.ParseTags(tags, func(tag types.Tag) (string, string) { return aws.ToString(tag.Key), aws.ToString(tag.Value) })
}

func instanceOf(instance *types.Instance) cloud.Instance {
	result := cloud.Instance{
		Tags:      tagsOf(instance.Tags),
		ID:        aws.ToString(instance.InstanceId),
		State:     cloud.Pending,
		Flavor:    string(instance.InstanceType),
		Image:     aws.ToString(instance.ImageId),
		RootAs:    aws.ToString(instance.RootDeviceName),
		PrivateIP: aws.ToString(instance.PrivateIpAddress),
		PublicIP:  aws.ToString(instance.PublicIpAddress),
	}
	if instance.State != nil {
		result.State = cloud.InstanceState(instance.State.Name)
	}
	if instance.StateReason != nil {
		result.Reason = aws.ToString(instance.StateReason.Message)
	}
	return result
}

func volumeOf(volume *types.Volume) cloud.Volume {
	result := cloud.Volume{
		Tags:  tagsOf(volume.Tags),
		ID:    aws.ToString(volume.VolumeId),
		State: cloud.Changing,
		Disk:  cloud.Disk{Size: aws.ToInt32(volume.Size), Type: string(volume.VolumeType)},
	}
	switch volume.State {
	case types.VolumeStateAvailable:
		result.State = cloud.Available
	case types.VolumeStateDeleting:
		result.State = cloud.Deleting
	case types.VolumeStateError:
		result.State = cloud.Broken
	case types.VolumeStateInUse:
		for _, attachment := range volume.Attachments {
			result.InstanceID, result.AttachedAs = aws.ToString(attachment.InstanceId), aws.ToString(attachment.Device)
			if attachment.State == types.VolumeAttachmentStateAttached || attachment.State == types.VolumeAttachmentStateBusy {
				result.State = cloud.Attached
			}
		}
	}
	return result
}

func (p *provider) Flavor(ctx context.Context, name string) (cloud.Flavor, error) {
	output, err := call(ctx, p, p.ec2.DescribeInstanceTypes, &ec2.DescribeInstanceTypesInput{InstanceTypes: []types.InstanceType{types.InstanceType(name)}})
	if err != nil {
		return cloud.Flavor{}, err
	}
	if len(output.InstanceTypes) == 0 {
		return cloud.Flavor{}, cloud.NoSuch("instance type", name)
	}
	info := output.InstanceTypes[0]
	if info.VCpuInfo == nil || info.MemoryInfo == nil || info.ProcessorInfo == nil {
		return cloud.Flavor{}, errors.New("EC2's description of " + name + " is incomplete")
	}
	return cloud.Flavor{
		VCPU:         int64(aws.ToInt32(info.VCpuInfo.DefaultVCpus)),
		MemoryMiB:    aws.ToInt64(info.MemoryInfo.SizeInMiB),
		Arch:         archOf(info.ProcessorInfo.SupportedArchitectures...),
		LocalStorage: aws.ToBool(info.InstanceStorageSupported),
	}, nil
}

func (p *provider) Zone(ctx context.Context, subnet string) (string, error) {
	if subnet != "" {
		output, err := call(ctx, p, p.ec2.DescribeSubnets, &ec2.DescribeSubnetsInput{SubnetIds: []string{subnet}})
		if err != nil {
			return "", err
		}
		if len(output.Subnets) == 0 {
			return "", cloud.NoSuch("subnet", subnet)
		}
		return aws.ToString(output.Subnets[0].AvailabilityZone), nil
	}
	output, err := call(ctx, p, p.ec2.DescribeAvailabilityZones, &ec2.DescribeAvailabilityZonesInput{})
	if err != nil {
		return "", err
	}
	var zones []string
	for _, zone := range output.AvailabilityZones {
		// A Local Zone's name can sort before those of the region's own zones.
		if zone.State == types.AvailabilityZoneStateAvailable && zone.ParentZoneName == nil {
			zones = append(zones, aws.ToString(zone.ZoneName))
		}
	}
	if len(zones) == 0 {
		return "", errors.New("the region has no available zone")
	}
	return slices.Min(zones), nil
}

func (p *provider) Image(ctx context.Context, id string) (cloud.Image, error) {
	image, err := p.image(ctx, id)
	if err != nil {
		return cloud.Image{}, err
	}
	return cloud.Image{Arch: archOf(image.Architecture)}, nil
}

func archOf[T ~string](architectures ...T) string {
	if slices.ContainsFunc(architectures, func(arch T) bool { return strings.HasPrefix(string(arch), "arm64") }) {
		return "arm64"
	}
	return "amd64"
}

func (p *provider) image(ctx context.Context, id string) (*types.Image, error) {
	output, err := call(ctx, p, p.ec2.DescribeImages, &ec2.DescribeImagesInput{ImageIds: []string{id}})
	if err != nil {
		return nil, err
	}
	if len(output.Images) == 0 || output.Images[0].State != types.ImageStateAvailable {
		return nil, cloud.NoSuch("available image", id)
	}
	return &output.Images[0], nil
}

// rootDevice returns the name under which an image's root volume is configured.
func (p *provider) rootDevice(ctx context.Context, id string) (*string, error) {
	if device, known := p.rootDevices.Load(id); known {
		return device.(*string), nil
	}
	image, err := p.image(ctx, id)
	if err != nil {
		return nil, err
	}
	p.rootDevices.Store(id, image.RootDeviceName)
	return image.RootDeviceName, nil
}

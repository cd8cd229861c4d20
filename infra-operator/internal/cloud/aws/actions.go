package aws

import (
	"context"
	"fmt"

	"github.com/aws/aws-sdk-go-v2/aws"
	"github.com/aws/aws-sdk-go-v2/service/ec2"
	"github.com/aws/aws-sdk-go-v2/service/ec2/types"

	"flotilla.dev/infra-operator/internal/cloud"
)

// provisionedIOPS is the least that io1 and io2 volumes may have.
const provisionedIOPS = 100

func (p *provider) Do(ctx context.Context, a cloud.Action) (id string, err error) {
	ids := []string{a.ID}
	switch a.Verb {
	case cloud.Launch:
		return p.launch(ctx, a)
	case cloud.CreateVolume:
		return p.createVolume(ctx, a)
	case cloud.Check:
		err = p.check(ctx, a)
	case cloud.ImportKey:
		_, err = call(ctx, p, p.ec2.ImportKeyPair, &ec2.ImportKeyPairInput{
			KeyName: &a.KeyName, PublicKeyMaterial: []byte(a.PublicKey), TagSpecifications: []types.TagSpecification{tagging(types.ResourceTypeKeyPair, a.Tags)},
		})
	case cloud.DeleteKey:
		_, err = call(ctx, p, p.ec2.DeleteKeyPair, &ec2.DeleteKeyPairInput{KeyName: &a.KeyName})
	case cloud.Start:
		_, err = call(ctx, p, p.ec2.StartInstances, &ec2.StartInstancesInput{InstanceIds: ids})
	case cloud.Stop:
		_, err = call(ctx, p, p.ec2.StopInstances, &ec2.StopInstancesInput{InstanceIds: ids})
	case cloud.Terminate:
		_, err = call(ctx, p, p.ec2.TerminateInstances, &ec2.TerminateInstancesInput{InstanceIds: ids})
	case cloud.SetFlavor:
		_, err = call(ctx, p, p.ec2.ModifyInstanceAttribute, &ec2.ModifyInstanceAttributeInput{InstanceId: &a.ID, InstanceType: &types.AttributeValue{Value: &a.Flavor}})
	case cloud.Attach:
		_, err = call(ctx, p, p.ec2.AttachVolume, &ec2.AttachVolumeInput{VolumeId: &a.ID, InstanceId: &a.InstanceID, Device: &a.Device})
	case cloud.Detach:
		_, err = call(ctx, p, p.ec2.DetachVolume, &ec2.DetachVolumeInput{VolumeId: &a.ID, InstanceId: &a.InstanceID})
	case cloud.Grow:
		_, err = call(ctx, p, p.ec2.ModifyVolume, &ec2.ModifyVolumeInput{VolumeId: &a.ID, Size: &a.Disk.Size})
	case cloud.Retype:
		// EBS allows four modifications a day, so this one also grows the volume.
		_, err = call(ctx, p, p.ec2.ModifyVolume, &ec2.ModifyVolumeInput{VolumeId: &a.ID, Size: &a.Disk.Size, VolumeType: types.VolumeType(a.Disk.Type), Iops: iops(a.Disk)})
	case cloud.DeleteVolume:
		_, err = call(ctx, p, p.ec2.DeleteVolume, &ec2.DeleteVolumeInput{VolumeId: &a.ID})
	default:
		err = fmt.Errorf("unknown action %q", a.Verb)
	}
	return "", err
}

func (p *provider) launch(ctx context.Context, a cloud.Action) (string, error) {
	rootDevice, err := p.rootDevice(ctx, a.Image)
	if err != nil {
		return "", err
	}
	rootTags := a.Tags
	rootTags.Device = cloud.RootDevice
	input := &ec2.RunInstancesInput{
		ClientToken:      &a.Token,
		MinCount:         new(int32(1)),
		MaxCount:         new(int32(1)),
		ImageId:          &a.Image,
		InstanceType:     types.InstanceType(a.Flavor),
		KeyName:          &a.KeyName,
		Placement:        &types.Placement{AvailabilityZone: &a.Zone},
		SecurityGroupIds: a.SecurityGroups,
		BlockDeviceMappings: []types.BlockDeviceMapping{{DeviceName: rootDevice, Ebs: &types.EbsBlockDevice{
			VolumeSize: &a.Disk.Size, VolumeType: types.VolumeType(a.Disk.Type), Iops: iops(a.Disk), DeleteOnTermination: new(true),
		}}},
		TagSpecifications: []types.TagSpecification{tagging(types.ResourceTypeInstance, a.Tags), tagging(types.ResourceTypeVolume, rootTags)},
	}
	if a.Subnet != "" {
		input.SubnetId = &a.Subnet
	}
	output, err := call(ctx, p, p.ec2.RunInstances, input)
	if err != nil || len(output.Instances) == 0 {
		return "", err
	}
	return aws.ToString(output.Instances[0].InstanceId), nil
}

func (p *provider) createVolume(ctx context.Context, a cloud.Action) (string, error) {
	output, err := call(ctx, p, p.ec2.CreateVolume, &ec2.CreateVolumeInput{
		ClientToken:       &a.Token,
		AvailabilityZone:  &a.Zone,
		Size:              &a.Disk.Size,
		VolumeType:        types.VolumeType(a.Disk.Type),
		Iops:              iops(a.Disk),
		TagSpecifications: []types.TagSpecification{tagging(types.ResourceTypeVolume, a.Tags)},
	})
	if err != nil {
		return "", err
	}
	return aws.ToString(output.VolumeId), nil
}

func iops(disk cloud.Disk) *int32 {
	if disk.Type == "io1" || disk.Type == "io2" {
		return new(int32(provisionedIOPS))
	}
	return nil
}

func tagging(resource types.ResourceType, tags cloud.Tags) types.TagSpecification {
	specification := types.TagSpecification{ResourceType: resource}
	for key, value := range tags.All() {
		specification.Tags = append(specification.Tags, types.Tag{Key: &key, Value: &value})
	}
	return specification
}

package aliyun

import (
	"cmp"
	"context"
	"math"
	"slices"

	ecs "github.com/alibabacloud-go/ecs-20140526/v7/client"
	"github.com/alibabacloud-go/tea/tea"

	"flotilla.dev/infra-operator/internal/cloud"
)

const (
	// idsPerCall is the most IDs that a describe takes, and also fits one page.
	idsPerCall = 100
	// maxOwners is the most that are listed apart, at two calls each.
	maxOwners = 5
)

type tagFilter = ecs.ListTagResourcesRequestTag

// List finds IDs first, because describes that filter by tag stop at 1,000 results.
func (p *provider) List(ctx context.Context, cluster string, owners ...string) (inventory cloud.Inventory, err error) {
	tags := []*tagFilter{{Key: new(cloud.ClusterTag), Value: &cluster}}
	if 0 < len(owners) && len(owners) <= maxOwners {
		tags = nil
		for _, owner := range owners {
			tags = append(tags, &tagFilter{Key: new(cloud.OwnerTag), Value: &owner})
		}
	}
	if inventory.Instances, err = describeTagged(ctx, p, "instance", tags, p.instances); err != nil {
		return cloud.Inventory{}, err
	}
	inventory.Volumes, err = describeTagged(ctx, p, "disk", tags, p.disks)
	return inventory, err
}

// describeTagged returns the resources that have any of the tags.
func describeTagged[T any](ctx context.Context, p *provider, kind string, tags []*tagFilter, describe func(context.Context, ...string) ([]T, error)) (all []T, err error) {
	var ids []string
	for _, wanted := range tags {
		some, err := p.taggedIDs(ctx, kind, wanted)
		if err != nil {
			return nil, err
		}
		ids = append(ids, some...)
	}
	slices.Sort(ids)
	for chunk := range slices.Chunk(slices.Compact(ids), idsPerCall) {
		some, err := describe(ctx, chunk...)
		if err != nil {
			return nil, err
		}
		all = append(all, some...)
	}
	return all, nil
}

func (p *provider) taggedIDs(ctx context.Context, kind string, wanted *tagFilter) (ids []string, err error) {
	request := &ecs.ListTagResourcesRequest{RegionId: p.region, ResourceType: &kind, Tag: []*tagFilter{wanted}}
	for more := true; more; more = tea.StringValue(request.NextToken) != "" {
		page, err := call(ctx, p, (*ecs.Client).ListTagResourcesWithContext, request)
		if err != nil {
			return nil, err
		}
		if page.Body == nil || page.Body.TagResources == nil {
			return nil, errIncomplete("ListTagResources")
		}
		for _, row := range page.Body.TagResources.TagResource {
			ids = append(ids, tea.StringValue(row.ResourceId))
		}
		request.NextToken = page.Body.NextToken
	}
	return ids, nil
}

func (p *provider) check(ctx context.Context, action cloud.Action) (err error) {
	var found cloud.Inventory
	if action.Device == "" {
		found.Instances, err = p.instances(ctx, action.ID)
	} else {
		found.Volumes, err = p.disks(ctx, action.ID)
	}
	if err != nil {
		return err
	}
	return cloud.CheckIn(found, action)
}

func (p *provider) instances(ctx context.Context, ids ...string) (instances []cloud.Instance, err error) {
	request := &ecs.DescribeInstancesRequest{RegionId: p.region, InstanceIds: jsonList(ids...), MaxResults: new(int32(idsPerCall))}
	for more := true; more; more = tea.StringValue(request.NextToken) != "" {
		page, err := call(ctx, p, (*ecs.Client).DescribeInstancesWithContext, request)
		if err != nil {
			return nil, err
		}
		if page.Body == nil || page.Body.Instances == nil {
			return nil, errIncomplete("DescribeInstances")
		}
		for _, instance := range page.Body.Instances.Instance {
			instances = append(instances, instanceOf(instance))
		}
		request.NextToken = page.Body.NextToken
	}
	return instances, nil
}

func (p *provider) disks(ctx context.Context, ids ...string) (volumes []cloud.Volume, err error) {
	request := &ecs.DescribeDisksRequest{RegionId: p.region, DiskIds: jsonList(ids...), MaxResults: new(int32(idsPerCall))}
	for more := true; more; more = tea.StringValue(request.NextToken) != "" {
		page, err := call(ctx, p, (*ecs.Client).DescribeDisksWithContext, request)
		if err != nil {
			return nil, err
		}
		if page.Body == nil || page.Body.Disks == nil {
			return nil, errIncomplete("DescribeDisks")
		}
		for _, disk := range page.Body.Disks.Disk {
			volumes = append(volumes, volumeOf(disk))
		}
		request.NextToken = page.Body.NextToken
	}
	return volumes, nil
}

var (
	instanceStates = map[string]cloud.InstanceState{"Running": cloud.Running, "Stopping": cloud.Stopping, "Stopped": cloud.Stopped}
	volumeStates   = map[string]cloud.VolumeState{"Available": cloud.Available, "In_use": cloud.Attached}
)

func instanceOf(instance *ecs.DescribeInstancesResponseBodyInstancesInstance) cloud.Instance {
	result := cloud.Instance{
		Tags:   cloud.Tags{Slot: cloud.NoSlot},
		ID:     tea.StringValue(instance.InstanceId),
		State:  cmp.Or(instanceStates[tea.StringValue(instance.Status)], cloud.Pending),
		Flavor: tea.StringValue(instance.InstanceType),
		Image:  tea.StringValue(instance.ImageId),
		RootAs: "system",
	}
	if instance.Tags != nil {
		result.Tags = cloud.ParseTags(instance.Tags.Tag, func(tag *ecs.DescribeInstancesResponseBodyInstancesInstanceTagsTag) (string, string) {
			return tea.StringValue(tag.TagKey), tea.StringValue(tag.TagValue)
		})
	}
	if vpc := instance.VpcAttributes; vpc != nil && vpc.PrivateIpAddress != nil {
		result.PrivateIP = tea.StringValue(cmp.Or(vpc.PrivateIpAddress.IpAddress...))
	}
	if instance.PublicIpAddress != nil {
		result.PublicIP = tea.StringValue(cmp.Or(instance.PublicIpAddress.IpAddress...))
	}
	if instance.EipAddress != nil {
		result.PublicIP = cmp.Or(result.PublicIP, tea.StringValue(instance.EipAddress.IpAddress))
	}
	return result
}

func volumeOf(disk *ecs.DescribeDisksResponseBodyDisksDisk) cloud.Volume {
	result := cloud.Volume{
		Tags:       cloud.Tags{Slot: cloud.NoSlot},
		ID:         tea.StringValue(disk.DiskId),
		State:      cmp.Or(volumeStates[tea.StringValue(disk.Status)], cloud.Changing),
		InstanceID: tea.StringValue(disk.InstanceId),
		AttachedAs: tea.StringValue(disk.Type),
		Disk:       cloud.Disk{Size: tea.Int32Value(disk.Size), Type: tea.StringValue(disk.Category)},
	}
	if disk.Tags != nil {
		result.Tags = cloud.ParseTags(disk.Tags.Tag, func(tag *ecs.DescribeDisksResponseBodyDisksDiskTagsTag) (string, string) {
			return tea.StringValue(tag.TagKey), tea.StringValue(tag.TagValue)
		})
	}
	if result.Device == "" { // A launch gives the system disk the instance's own tags.
		result.Device = cloud.RootDevice
	}
	return result
}

func (p *provider) Flavor(ctx context.Context, name string) (cloud.Flavor, error) {
	output, err := call(ctx, p, (*ecs.Client).DescribeInstanceTypesWithContext, &ecs.DescribeInstanceTypesRequest{InstanceTypes: []*string{&name}})
	if err != nil {
		return cloud.Flavor{}, err
	}
	if output.Body == nil || output.Body.InstanceTypes == nil || len(output.Body.InstanceTypes.InstanceType) == 0 {
		return cloud.Flavor{}, cloud.NoSuch("instance type", name)
	}
	info := output.Body.InstanceTypes.InstanceType[0]
	flavor := cloud.Flavor{
		VCPU:         int64(tea.Int32Value(info.CpuCoreCount)),
		MemoryMiB:    int64(math.Round(float64(tea.Float32Value(info.MemorySize)) * 1024)),
		Arch:         "amd64",
		LocalStorage: tea.Int32Value(info.LocalStorageAmount) > 0,
	}
	if tea.StringValue(info.CpuArchitecture) == "ARM" {
		flavor.Arch = "arm64"
	}
	return flavor, nil
}

func (p *provider) Image(ctx context.Context, id string) (cloud.Image, error) {
	output, err := call(ctx, p, (*ecs.Client).DescribeImagesWithContext, &ecs.DescribeImagesRequest{RegionId: p.region, ImageId: &id})
	if err != nil {
		return cloud.Image{}, err
	}
	if output.Body == nil || output.Body.Images == nil || len(output.Body.Images.Image) == 0 {
		return cloud.Image{}, cloud.NoSuch("available image", id)
	}
	if tea.StringValue(output.Body.Images.Image[0].Architecture) == "arm64" {
		return cloud.Image{Arch: "arm64"}, nil
	}
	return cloud.Image{Arch: "amd64"}, nil
}

func (p *provider) Zone(ctx context.Context, subnet string) (string, error) {
	if subnet == "" {
		return "", errNoNetwork
	}
	//nolint:staticcheck // Its successor would bring in the whole VPC SDK.
	output, err := call(ctx, p, (*ecs.Client).DescribeVSwitchesWithContext, &ecs.DescribeVSwitchesRequest{RegionId: p.region, VSwitchId: &subnet})
	if err != nil {
		return "", err
	}
	if output.Body == nil || output.Body.VSwitches == nil || len(output.Body.VSwitches.VSwitch) == 0 {
		return "", cloud.NoSuch("vSwitch", subnet)
	}
	return tea.StringValue(output.Body.VSwitches.VSwitch[0].ZoneId), nil
}

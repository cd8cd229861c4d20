package aliyun

import (
	"cmp"
	"context"
	"fmt"
	"strconv"

	ecs "github.com/alibabacloud-go/ecs-20140526/v7/client"
	"github.com/alibabacloud-go/tea/tea"

	"flotilla.dev/infra-operator/internal/cloud"
)

// publicMbits is the outbound bandwidth; asking for any gives a public address.
const publicMbits = 10

var errNoNetwork = &cloud.Error{
	Answer: cloud.Refused, Code: "NoNetwork",
	Message: "Aliyun needs a vSwitch and a security group: set subnetID and securityGroupIDs, or --aliyun-subnet-id and --aliyun-security-group-ids",
}

func (p *provider) Do(ctx context.Context, a cloud.Action) (id string, err error) {
	switch a.Verb {
	case cloud.Launch:
		return p.launch(ctx, a)
	case cloud.CreateVolume:
		return p.createDisk(ctx, a)
	case cloud.Check:
		err = p.check(ctx, a)
	case cloud.ImportKey:
		request := &ecs.ImportKeyPairRequest{RegionId: p.region, ResourceGroupId: p.resourceGroup, KeyPairName: &a.KeyName, PublicKeyBody: &a.PublicKey}
		for key, value := range a.All() {
			request.Tag = append(request.Tag, &ecs.ImportKeyPairRequestTag{Key: &key, Value: &value})
		}
		_, err = call(ctx, p, (*ecs.Client).ImportKeyPairWithContext, request)
	case cloud.DeleteKey:
		_, err = call(ctx, p, (*ecs.Client).DeleteKeyPairsWithContext, &ecs.DeleteKeyPairsRequest{RegionId: p.region, KeyPairNames: jsonList(a.KeyName)})
	case cloud.Start:
		_, err = call(ctx, p, (*ecs.Client).StartInstanceWithContext, &ecs.StartInstanceRequest{InstanceId: &a.ID})
	case cloud.Stop:
		// The other mode gives up the public address and may not get the capacity back.
		_, err = call(ctx, p, (*ecs.Client).StopInstanceWithContext, &ecs.StopInstanceRequest{InstanceId: &a.ID, StoppedMode: new("KeepCharging")})
	case cloud.Terminate:
		_, err = call(ctx, p, (*ecs.Client).DeleteInstanceWithContext, &ecs.DeleteInstanceRequest{InstanceId: &a.ID, Force: new(true)})
	case cloud.SetFlavor:
		_, err = call(ctx, p, (*ecs.Client).ModifyInstanceSpecWithContext, &ecs.ModifyInstanceSpecRequest{InstanceId: &a.ID, InstanceType: &a.Flavor})
	case cloud.Attach:
		_, err = call(ctx, p, (*ecs.Client).AttachDiskWithContext, &ecs.AttachDiskRequest{DiskId: &a.ID, InstanceId: &a.InstanceID, DeleteWithInstance: new(false)})
	case cloud.Detach:
		_, err = call(ctx, p, (*ecs.Client).DetachDiskWithContext, &ecs.DetachDiskRequest{DiskId: &a.ID, InstanceId: &a.InstanceID})
	case cloud.Grow:
		_, err = call(ctx, p, (*ecs.Client).ResizeDiskWithContext, &ecs.ResizeDiskRequest{DiskId: &a.ID, NewSize: &a.Disk.Size, Type: new("online")})
	case cloud.Retype:
		_, err = call(ctx, p, (*ecs.Client).ModifyDiskSpecWithContext, &ecs.ModifyDiskSpecRequest{DiskId: &a.ID, DiskCategory: &a.Disk.Type})
	case cloud.DeleteVolume:
		_, err = call(ctx, p, (*ecs.Client).DeleteDiskWithContext, &ecs.DeleteDiskRequest{DiskId: &a.ID})
	default:
		err = fmt.Errorf("unknown action %q", a.Verb)
	}
	return "", err
}

func (p *provider) launch(ctx context.Context, a cloud.Action) (string, error) {
	if a.Subnet == "" || len(a.SecurityGroups) == 0 {
		return "", errNoNetwork
	}
	request := &ecs.RunInstancesRequest{
		RegionId:                p.region,
		ResourceGroupId:         p.resourceGroup,
		ClientToken:             &a.Token,
		Amount:                  new(int32(1)),
		InstanceName:            &a.Name,
		ImageId:                 &a.Image,
		InstanceType:            &a.Flavor,
		KeyPairName:             &a.KeyName,
		ZoneId:                  &a.Zone,
		VSwitchId:               &a.Subnet,
		SecurityGroupIds:        tea.StringSlice(a.SecurityGroups),
		InstanceChargeType:      new("PostPaid"),
		InternetMaxBandwidthOut: new(int32(publicMbits)),
		SystemDisk:              &ecs.RunInstancesRequestSystemDisk{Size: new(strconv.Itoa(int(a.Disk.Size))), Category: &a.Disk.Type},
	}
	for key, value := range a.All() {
		request.Tag = append(request.Tag, &ecs.RunInstancesRequestTag{Key: &key, Value: &value})
	}
	output, err := call(ctx, p, (*ecs.Client).RunInstancesWithContext, request)
	if err != nil || output.Body == nil || output.Body.InstanceIdSets == nil {
		return "", err
	}
	return tea.StringValue(cmp.Or(output.Body.InstanceIdSets.InstanceIdSet...)), nil
}

func (p *provider) createDisk(ctx context.Context, a cloud.Action) (string, error) {
	request := &ecs.CreateDiskRequest{
		RegionId: p.region, ResourceGroupId: p.resourceGroup, ClientToken: &a.Token, ZoneId: &a.Zone, Size: &a.Disk.Size, DiskCategory: &a.Disk.Type,
	}
	for key, value := range a.All() {
		request.Tag = append(request.Tag, &ecs.CreateDiskRequestTag{Key: &key, Value: &value})
	}
	output, err := call(ctx, p, (*ecs.Client).CreateDiskWithContext, request)
	if err != nil || output.Body == nil {
		return "", err
	}
	return tea.StringValue(output.Body.DiskId), nil
}

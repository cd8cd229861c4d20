package cloudsim

import (
	"maps"
	"net/url"
	"slices"
	"strings"
)

const (
	ecsDefaultPage = 10
	ecsMaxIDs      = 100
)

// ecsFlavors holds the vCPUs and GiB of the instance types that the fake has.
var ecsFlavors = map[string][2]int{"ecs.c7.large": {2, 4}, "ecs.c7.xlarge": {4, 8}}

func (e *ECS) describe(action string, params url.Values) (object, string) {
	items := []object{}
	paged := func(outer, inner string, defaultSize, maxSize int) (object, string) {
		items, next := page(&e.gate, items, params, defaultSize, maxSize)
		return object{outer: object{inner: items}, "NextToken": next}, ""
	}
	ids := slices.DeleteFunc(append(list(params, "InstanceIds"), list(params, "DiskIds")...), e.hidden)
	if len(ids) > ecsMaxIDs {
		return nil, "InvalidParameter.TooManyIds"
	}

	switch action {
	case "ListTagResources":
		for _, id := range e.tagged(params) {
			items = append(items, object{"ResourceId": id, "TagKey": params.Get("Tag.1.Key"), "TagValue": params.Get("Tag.1.Value")})
		}
		return paged("TagResources", "TagResource", 50, 50)
	case "DescribeInstances":
		for _, id := range ids {
			if instance := e.instances[id]; instance != nil {
				items = append(items, e.describeInstance(instance))
			}
		}
		return paged("Instances", "Instance", ecsDefaultPage, 100)
	case "DescribeDisks":
		for _, id := range ids {
			if d := e.disks[id]; d != nil {
				items = append(items, describeDisk(d))
			}
		}
		return paged("Disks", "Disk", ecsDefaultPage, 500)
	case "DescribeInstanceTypes":
		if size, known := ecsFlavors[params.Get("InstanceTypes.1")]; known {
			items = append(items, object{"CpuCoreCount": size[0], "MemorySize": size[1], "CpuArchitecture": "X86"})
		}
		return paged("InstanceTypes", "InstanceType", ecsDefaultPage, 1600)
	case "DescribeImages":
		if strings.HasSuffix(params.Get("ImageId"), ".vhd") {
			items = append(items, object{"Architecture": "x86_64"})
		}
		return paged("Images", "Image", ecsDefaultPage, 100)
	case "DescribeVSwitches":
		if params.Get("VSwitchId") == VSwitch {
			items = append(items, object{"VSwitchId": VSwitch, "ZoneId": AliyunZone})
		}
		return paged("VSwitches", "VSwitch", ecsDefaultPage, 50)
	default:
		return nil, "InvalidAction.NotFound"
	}
}

// tagged returns the listed resources of the requested type that have the requested tag.
func (e *ECS) tagged(params url.Values) []string {
	tags := map[string]map[string]string{}
	if params.Get("ResourceType") == "instance" {
		for id, instance := range e.instances {
			tags[id] = instance.Tags
		}
	} else {
		for id, d := range e.disks {
			tags[id] = d.Tags
		}
	}
	return slices.DeleteFunc(slices.Sorted(maps.Keys(tags)), func(id string) bool {
		return e.hidden(id) || tags[id][params.Get("Tag.1.Key")] != params.Get("Tag.1.Value")
	})
}

func (e *ECS) describeInstance(instance *Instance) object {
	status := map[string]string{"running": "Running", "stopped": "Stopped"}[instance.State]
	if e.booting(instance.ID) {
		status = "Starting"
	}
	return object{
		"InstanceId": instance.ID, "Status": status, "InstanceType": instance.Flavor, "ImageId": instance.Image, "Tags": ecsTags(instance.Tags),
		"VpcAttributes":   object{"PrivateIpAddress": object{"IpAddress": []string{"192.0.2.1"}}},
		"PublicIpAddress": object{"IpAddress": []string{"203.0.113.1"}},
	}
}

func describeDisk(d *disk) object {
	result := object{"DiskId": d.ID, "Status": "Available", "Type": "data", "InstanceId": d.InstanceID, "Size": d.Size, "Category": d.Type, "Tags": ecsTags(d.Tags)}
	if d.InstanceID != "" {
		result["Status"] = "In_use"
	}
	if d.system {
		result["Type"] = "system"
	}
	return result
}

func ecsTags(tags map[string]string) object {
	var list []object
	for key, value := range tags {
		list = append(list, object{"TagKey": key, "TagValue": value})
	}
	return object{"Tag": list}
}

package cloudsim

import (
	"encoding/json"
	"fmt"
	"maps"
	"net/http"
	"net/http/httptest"
	"net/url"
	"slices"
	"strconv"
	"strings"

	"flotilla.dev/test/harness"
)

// The only vSwitch of the fake ECS, and its zone.
const (
	VSwitch    = "vsw-simulated"
	AliyunZone = "cn-hangzhou-h"
)

// ECS is a fake of the calls that infra-operator makes to Aliyun, written from
// the SDK's documentation. It checks no signature.
type ECS struct {
	gate
	url       string
	serial    int
	instances map[string]*Instance
	disks     map[string]*disk
	keyPairs  map[string]bool
}

type disk struct {
	Volume
	system, deleteWithInstance bool
}

// object is a JSON object of a reply.
type object map[string]any

// StartECS serves an empty account until t ends.
func StartECS(t harness.T) *ECS {
	e := &ECS{instances: map[string]*Instance{}, disks: map[string]*disk{}, keyPairs: map[string]bool{}}
	e.init()
	e.serve, e.fail, e.throttled = e.carryOut, ecsError, ecsError(http.StatusBadRequest, "Throttling", "Request was denied due to request throttling.")
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		w.Header().Set("Content-Type", "application/json")
		e.handle(w, r.Header.Get("X-Acs-Action"), r.URL.Query())
	}))
	t.Cleanup(server.Close)
	e.url = server.URL
	return e
}

// Env implements Cloud.
func (e *ECS) Env() []string {
	return []string{"ALIYUN_REGION_ID=cn-hangzhou", "ALIYUN_ACCESS_KEY_ID=simulated", "ALIYUN_ACCESS_KEY_SECRET=very-secret"}
}

// Args implements Cloud.
func (e *ECS) Args() []string {
	return []string{"--aliyun-endpoint", e.url, "--aliyun-subnet-id", VSwitch, "--aliyun-security-group-ids", "sg-simulated"}
}

// Plant implements Cloud.
func (e *ECS) Plant(keyPair string, tags map[string]string) string {
	e.mu.Lock()
	defer e.mu.Unlock()
	id := e.newID("i")
	e.keyPairs[keyPair], e.instances[id] = true, &Instance{ID: id, State: "running", Flavor: "ecs.c7.large", Tags: tags}
	return id
}

// State implements Cloud.
func (e *ECS) State() State {
	e.mu.Lock()
	defer e.mu.Unlock()
	state := State{KeyPairs: slices.Sorted(maps.Keys(e.keyPairs))}
	for _, id := range slices.Sorted(maps.Keys(e.instances)) {
		state.Instances = append(state.Instances, *e.instances[id])
	}
	for _, id := range slices.Sorted(maps.Keys(e.disks)) {
		state.Volumes = append(state.Volumes, e.disks[id].Volume)
	}
	return state
}

func (e *ECS) newID(prefix string) string {
	e.serial++
	id := fmt.Sprintf("%s-%06d", prefix, e.serial)
	e.created(id)
	return id
}

func ecsReply(status int, body object) reply {
	body["RequestId"] = "0"
	text, _ := json.Marshal(body) // It holds only strings, numbers and lists.
	return reply{status, text}
}

func ecsError(status int, code, message string) reply {
	return ecsReply(status, object{"Code": code, "Message": message})
}

func (e *ECS) carryOut(action string, params url.Values) reply {
	result, code := object{}, ""
	switch {
	case strings.HasPrefix(action, "Describe"), action == "ListTagResources":
		result, code = e.describe(action, params)
	case action == "RunInstances":
		result, code = e.launch(params)
	case action == "CreateDisk":
		result["DiskId"] = e.newDisk(params, "Size", "DiskCategory").ID
	case strings.Contains(action, "KeyPair"):
		code = e.changeKeyPair(action, params)
	case params.Has("DiskId"):
		code = e.changeDisk(action, params)
	default:
		code = e.changeInstance(action, params)
	}
	if code != "" {
		return ecsError(http.StatusBadRequest, code, "refused by the simulator")
	}
	return ecsReply(http.StatusOK, result)
}

func (e *ECS) launch(params url.Values) (object, string) {
	switch {
	case params.Get("VSwitchId") != VSwitch || params.Get("ZoneId") != AliyunZone:
		return nil, "InvalidVSwitchId.NotFound"
	case !params.Has("SecurityGroupIds.1") || params.Get("InstanceChargeType") != "PostPaid":
		return nil, "MissingParameter"
	case !e.keyPairs[params.Get("KeyPairName")]:
		return nil, "InvalidKeyPairName.NotFound"
	}
	id := e.newID("i")
	e.started(id)
	e.instances[id] = &Instance{
		ID: id, State: "running", Flavor: params.Get("InstanceType"), Image: params.Get("ImageId"), KeyPair: params.Get("KeyPairName"), Tags: tagsIn(params, "Tag"),
	}
	root := e.newDisk(params, "SystemDisk.Size", "SystemDisk.Category")
	root.InstanceID, root.system, root.deleteWithInstance = id, true, true
	return object{"InstanceIdSets": object{"InstanceIdSet": []string{id}}}, ""
}

func (e *ECS) newDisk(params url.Values, sizeKey, typeKey string) *disk {
	size, _ := strconv.Atoi(params.Get(sizeKey))
	d := &disk{Volume: Volume{ID: e.newID("d"), Size: size, Type: params.Get(typeKey), Tags: tagsIn(params, "Tag")}}
	e.disks[d.ID] = d
	return d
}

func (e *ECS) changeKeyPair(action string, params url.Values) string {
	if name := params.Get("KeyPairName"); action == "ImportKeyPair" {
		if e.keyPairs[name] {
			return "KeyPair.AlreadyExist"
		}
		e.keyPairs[name] = true
	}
	for _, name := range list(params, "KeyPairNames") {
		for _, instance := range e.instances {
			if instance.KeyPair == name {
				return "InstanceKeyPairLimitExceeded"
			}
		}
		delete(e.keyPairs, name)
	}
	return ""
}

func (e *ECS) changeInstance(action string, params url.Values) string {
	instance := e.instances[params.Get("InstanceId")]
	if instance == nil {
		return "InvalidInstanceId.NotFound"
	}
	switch stopped := instance.State == "stopped"; {
	case e.booting(instance.ID):
		return "IncorrectInstanceStatus.Initializing"
	case action == "StopInstance" && !stopped:
		instance.State = "stopped"
	case action == "StartInstance" && stopped:
		instance.State = "running"
		e.started(instance.ID)
	case action == "ModifyInstanceSpec" && stopped:
		instance.Flavor = params.Get("InstanceType")
	case action == "DeleteInstance" && (stopped || params.Get("Force") == "true"):
		delete(e.instances, instance.ID)
		for id, d := range e.disks {
			if d.InstanceID == instance.ID {
				if d.InstanceID = ""; d.deleteWithInstance {
					delete(e.disks, id)
				}
			}
		}
	default:
		return "IncorrectInstanceStatus"
	}
	return ""
}

func (e *ECS) changeDisk(action string, params url.Values) string {
	d, instance := e.disks[params.Get("DiskId")], params.Get("InstanceId")
	if d == nil {
		return "InvalidDiskId.NotFound"
	}
	size, _ := strconv.Atoi(params.Get("NewSize"))
	switch attached := d.InstanceID != ""; {
	case action == "AttachDisk" && (e.instances[instance] == nil || e.booting(instance)):
		return "IncorrectInstanceStatus"
	case action == "AttachDisk" && !attached:
		d.InstanceID, d.deleteWithInstance = instance, params.Get("DeleteWithInstance") == "true"
	case action == "DetachDisk" && d.InstanceID == instance:
		d.InstanceID = ""
	case action == "DeleteDisk" && !attached:
		delete(e.disks, d.ID)
	case action == "ResizeDisk" && size > d.Size && params.Get("Type") == "online":
		d.Size = size
	case action == "ModifyDiskSpec":
		d.Type = params.Get("DiskCategory")
	default:
		return "IncorrectDiskStatus"
	}
	return ""
}

// list reads a parameter that holds a JSON array.
func list(params url.Values, key string) (items []string) {
	_ = json.Unmarshal([]byte(params.Get(key)), &items) // Anything else is an empty list.
	return items
}

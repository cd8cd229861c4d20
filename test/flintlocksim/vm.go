package flintlocksim

import (
	"cmp"
	"encoding/base64"
	"slices"
	"time"

	"github.com/oklog/ulid/v2"
	"github.com/weaveworks-liquidmetal/flintlock/api/types"
	"github.com/weaveworks-liquidmetal/flintlock/client/cloudinit"
	"github.com/weaveworks-liquidmetal/flintlock/client/cloudinit/userdata"
	"go.yaml.in/yaml/v2"
	"google.golang.org/protobuf/proto"
)

const maxRetries = 10

type vm struct {
	// request is what was sent, and spec what is returned. Neither changes.
	request, spec *types.MicroVMSpec
	created       time.Time
	failing       bool
	deleting      bool
	forced        *types.MicroVMStatus_MicroVMState
}

// VMs returns the VMs as a list call would.
func (h *Host) VMs() []*types.MicroVM { return h.list("", "") }

// Request returns the create request of a VM as it was sent, or nil.
func (h *Host) Request(uid string) *types.MicroVMSpec {
	h.mu.Lock()
	defer h.mu.Unlock()
	if v := h.vms[uid]; v != nil {
		return v.request
	}
	return nil
}

// Add stores a VM without checking it, as if somebody else had created it.
func (h *Host) Add(request *types.MicroVMSpec) *types.MicroVM {
	v := &vm{request: request, spec: h.stored(request), created: time.Now()}
	h.mu.Lock()
	defer h.mu.Unlock()
	v.failing = h.behaviour.FailStarts
	h.vms[v.spec.GetUid()] = v
	return h.describe(v)
}

// Remove makes a VM vanish at once.
func (h *Host) Remove(uid string) {
	h.mu.Lock()
	defer h.mu.Unlock()
	delete(h.vms, uid)
}

// ForceState holds a VM in a state, even one that flintlockd does not have, until it is deleted.
func (h *Host) ForceState(uid string, state types.MicroVMStatus_MicroVMState) {
	h.mu.Lock()
	defer h.mu.Unlock()
	h.vms[uid].forced = &state
}

func (h *Host) describe(v *vm) *types.MicroVM {
	status := &types.MicroVMStatus{}
	age := time.Since(v.created) - h.options.Delay
	switch {
	case v.deleting:
		status.State = types.MicroVMStatus_DELETING
	case v.forced != nil:
		status.State = *v.forced
	case v.failing:
		for ; age >= 0 && status.Retry <= maxRetries; age -= h.options.RetryDelay * time.Duration(status.Retry) {
			status.Retry++
		}
		if status.Retry > maxRetries {
			status.State = types.MicroVMStatus_FAILED
		}
	case age >= 0:
		status.State = types.MicroVMStatus_CREATED
	}
	return &types.MicroVM{Spec: v.spec, Status: status}
}

func (h *Host) provider(spec *types.MicroVMSpec) string {
	return cmp.Or(spec.GetProvider(), h.options.Provider)
}

// stored returns what flintlockd makes of a request.
func (h *Host) stored(request *types.MicroVMSpec) *types.MicroVMSpec {
	spec := proto.CloneOf(request)
	spec.Uid = new(ulid.Make().String())
	spec.Namespace = cmp.Or(spec.Namespace, "default")
	spec.Labels, spec.Provider, spec.CreatedAt, spec.UpdatedAt, spec.DeletedAt = nil, nil, nil, nil, nil
	if spec.Metadata == nil {
		spec.Metadata = map[string]string{}
	}

	instance := map[string]string{}
	rewrite(spec, cloudinit.InstanceDataKey, "", &instance, func() {
		instance["instance_id"] = cmp.Or(instance["instance_id"], spec.GetUid())
	})
	for _, volume := range spec.AdditionalVolumes {
		if volume.MountPoint != nil {
			var vendor userdata.UserData // It drops comments and unknown keys.
			rewrite(spec, cloudinit.VendorDataKey, "## template: jinja\n#cloud-config\n\n", &vendor, func() {
				vendor.Mounts = append(vendor.Mounts, userdata.Mount{volume.GetId(), volume.GetMountPoint()})
			})
		}
		volume.MountPoint = nil
	}
	if spec.RootVolume != nil {
		spec.RootVolume.MountPoint = nil
	}
	if h.provider(request) == Firecracker && !slices.ContainsFunc(spec.Interfaces, func(i *types.NetworkInterface) bool { return i.GetDeviceId() == "eth0" }) {
		spec.Interfaces = slices.Insert(spec.Interfaces, 0, &types.NetworkInterface{DeviceId: "eth0", Type: types.NetworkInterface_TAP})
	}
	return spec
}

// rewrite edits a metadata document through the type of document. One that does
// not parse is left as it is.
func rewrite[D any](spec *types.MicroVMSpec, key, header string, document *D, edit func()) {
	if Decode(spec, key, document) != nil {
		return
	}
	edit()
	if text, err := yaml.Marshal(document); err == nil {
		spec.Metadata[key] = base64.StdEncoding.EncodeToString(append([]byte(header), text...))
	}
}

// Decode parses one of a VM's metadata documents.
func Decode[D any](spec *types.MicroVMSpec, key string, document *D) error {
	text, err := base64.StdEncoding.DecodeString(spec.GetMetadata()[key])
	if err != nil {
		return err
	}
	return yaml.Unmarshal(text, document)
}

package status

import (
	"context"
	"encoding/json"
	"fmt"
	"reflect"

	"k8s.io/apimachinery/pkg/types"
	"sigs.k8s.io/controller-runtime/pkg/client"
)

// Patcher writes the edits made to an object in memory. It makes no call when
// there are none, and fails with a conflict if the stored object has changed
// since it was read. Edits to the half that was not written stay in memory.
type Patcher struct {
	client client.Client
	object client.Object
	// The object as it was when each half was last read or written.
	savedObject, savedStatus client.Object
}

// NewPatcher starts to track object, which must not have been edited yet.
func NewPatcher(c client.Client, object client.Object) *Patcher {
	saved := deepCopy(object)
	return &Patcher{client: c, object: object, savedObject: saved, savedStatus: saved}
}

// SaveObject writes the edits to metadata and spec.
func (p *Patcher) SaveObject(ctx context.Context) error {
	return p.save(&p.savedObject, false, func(reply client.Object, patch client.Patch) error {
		return p.client.Patch(ctx, reply, patch)
	})
}

// SaveStatus writes the edits to status.
func (p *Patcher) SaveStatus(ctx context.Context) error {
	return p.save(&p.savedStatus, true, func(reply client.Object, patch client.Patch) error {
		return p.client.Status().Patch(ctx, reply, patch)
	})
}

func (p *Patcher) save(saved *client.Object, status bool, send func(client.Object, client.Patch) error) error {
	patch, err := lockedPatch(*saved, p.object, status)
	if patch == nil {
		return err
	}
	reply := deepCopy(p.object)
	if err := send(reply, client.RawPatch(types.MergePatchType, patch)); err != nil {
		return fmt.Errorf("saving %s: %w", p.object.GetName(), err)
	}
	*saved = deepCopy(p.object)
	for _, version := range []client.Object{p.object, p.savedObject, p.savedStatus} {
		version.SetResourceVersion(reply.GetResourceVersion())
		version.SetGeneration(reply.GetGeneration())
	}
	return nil
}

// lockedPatch returns the merge patch for one half of an object, or nil if that
// half is unchanged.
func lockedPatch(before, after client.Object, status bool) ([]byte, error) {
	if reflect.DeepEqual(before, after) { // The usual case, and far cheaper than a diff.
		return nil, nil
	}
	diff, err := client.MergeFrom(before).Data(after)
	if err != nil {
		return nil, err
	}
	var patch struct {
		Metadata map[string]json.RawMessage `json:"metadata"`
		Spec     json.RawMessage            `json:"spec,omitempty"`
		Status   json.RawMessage            `json:"status,omitempty"`
	}
	if err := json.Unmarshal(diff, &patch); err != nil {
		return nil, err
	}
	if status {
		patch.Metadata, patch.Spec = nil, nil
	} else {
		patch.Status = nil
	}
	if patch.Metadata == nil {
		if patch.Spec == nil && patch.Status == nil {
			return nil, nil
		}
		patch.Metadata = map[string]json.RawMessage{}
	}
	if patch.Metadata["resourceVersion"], err = json.Marshal(after.GetResourceVersion()); err != nil {
		return nil, err
	}
	return json.Marshal(patch)
}

func deepCopy(object client.Object) client.Object {
	return object.DeepCopyObject().(client.Object)
}

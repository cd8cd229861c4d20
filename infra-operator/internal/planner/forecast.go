package planner

import (
	"cmp"
	"fmt"
	"slices"
	"time"

	"flotilla.dev/infra-operator/internal/cloud"
)

// Outlook is where repeated planning leads in a cloud that does as it is told.
type Outlook struct {
	Actions []cloud.Action
	// Final is the plan that has no more actions, and Inventory the cloud by then.
	Final     Plan
	Inventory cloud.Inventory
}

// Forecast plays the planner against a model of the cloud until it has nothing left to do.
func Forecast(input Input) Outlook {
	input.Infra = input.Infra.DeepCopy()
	m := model{Inventory: cloud.Inventory{Instances: slices.Clone(input.Inventory.Instances), Volumes: slices.Clone(input.Inventory.Volumes)}}
	var outlook Outlook
	for {
		// Each step comes so much later that every wait is over.
		m.settle()
		input.Now = input.Now.Add(input.Window + maxRefusalDelay + time.Minute)
		input.Inventory, input.ListedAt = m.Inventory, input.Now
		plan := Decide(input)
		if len(plan.Actions) == 0 {
			outlook.Final, outlook.Inventory = plan, m.Inventory
			return outlook
		}
		input.Infra.Status.Journal = plan.Journal
		for _, action := range plan.Actions {
			id, err := m.do(action)
			Record(&input.Infra.Status.Journal, Result{Action: action, Created: id, Err: err, At: input.Now})
			if action.Verb != cloud.Check {
				outlook.Actions = append(outlook.Actions, action)
			}
		}
	}
}

type model struct {
	cloud.Inventory
	serial int
}

// settle ends every transition.
func (m *model) settle() {
	ended := map[string]bool{}
	next := map[cloud.InstanceState]cloud.InstanceState{cloud.Pending: cloud.Running, cloud.Stopping: cloud.Stopped, cloud.ShuttingDown: cloud.Terminated}
	for i, instance := range m.Instances {
		m.Instances[i].State = cmp.Or(next[instance.State], instance.State)
		ended[instance.ID] = instance.Ended()
	}
	m.Volumes = slices.DeleteFunc(m.Volumes, func(v cloud.Volume) bool {
		return v.State == cloud.Deleting || v.Device == cloud.RootDevice && ended[v.InstanceID]
	})
	for i, volume := range m.Volumes {
		switch {
		case ended[volume.InstanceID], volume.State == cloud.Changing && volume.InstanceID == "":
			m.Volumes[i].State, m.Volumes[i].InstanceID = cloud.Available, ""
		case volume.State == cloud.Changing:
			m.Volumes[i].State = cloud.Attached
		}
	}
}

func (m *model) do(a cloud.Action) (id string, err error) {
	instance, volume := &cloud.Instance{}, &cloud.Volume{}
	if i := slices.IndexFunc(m.Instances, func(i cloud.Instance) bool { return i.ID == a.ID }); i >= 0 {
		instance = &m.Instances[i]
	} else if i := slices.IndexFunc(m.Volumes, func(v cloud.Volume) bool { return v.ID == a.ID }); i >= 0 {
		volume = &m.Volumes[i]
	}
	if a.Verb.Creates() {
		m.serial++
		id = fmt.Sprintf("%s%d", NewIDPrefix, m.serial)
	}
	switch a.Verb {
	case cloud.Launch:
		m.Instances = append(m.Instances, cloud.Instance{Tags: a.Tags, ID: id, State: cloud.Pending, Flavor: a.Flavor, Image: a.Image})
		a.Device = cloud.RootDevice
		m.Volumes = append(m.Volumes, cloud.Volume{Tags: a.Tags, ID: id + "-root", State: cloud.Attached, InstanceID: id, Disk: a.Disk})
	case cloud.CreateVolume:
		m.Volumes = append(m.Volumes, cloud.Volume{Tags: a.Tags, ID: id, State: cloud.Available, Disk: a.Disk})
	case cloud.Start:
		instance.State = cloud.Pending
	case cloud.Stop:
		instance.State = cloud.Stopping
	case cloud.Terminate:
		instance.State = cloud.ShuttingDown
	case cloud.SetFlavor:
		instance.Flavor = a.Flavor
	case cloud.Attach:
		volume.State, volume.InstanceID = cloud.Attached, a.InstanceID
	case cloud.Detach:
		volume.State, volume.InstanceID = cloud.Available, ""
	case cloud.Grow, cloud.Retype:
		volume.Disk = a.Disk
	case cloud.DeleteVolume:
		volume.State = cloud.Deleting
	case cloud.Check:
		err = cloud.ErrEnded
	}
	return id, err
}

// NewIDPrefix begins the made-up IDs of the resources that a Forecast creates.
const NewIDPrefix = "new-"

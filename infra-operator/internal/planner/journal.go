package planner

import (
	"cmp"
	"maps"
	"slices"
	"strings"
	"time"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	infrav1 "flotilla.dev/infra-operator/api/v1alpha1"
	"flotilla.dev/infra-operator/internal/cloud"
)

// youth is the age below which an instance's end counts as a failed launch.
const youth = 5 * time.Minute

// sighting is an instance or a data volume in the listing.
type sighting struct {
	cloud.Tags
	id    string
	ended bool
	// reason says why it ended.
	reason string
}

// readJournal works out which resource holds each place.
func (p *planning) readJournal() {
	stored := &p.Infra.Status.Journal
	p.Journal = infrav1.Journal{KeyPair: stored.KeyPair, Generation: p.Infra.Generation}
	p.retries, p.kept, p.resources = map[string]infrav1.Retry{}, map[string]bool{}, map[string]*infrav1.Resource{}
	if stored.Generation == p.Infra.Generation {
		for _, retry := range stored.Retries {
			p.retries[retry.Call] = retry
		}
	}

	sightings := p.sightings()
	byPlace := map[string][]sighting{}
	for _, s := range sightings {
		byPlace[s.Place()] = append(byPlace[s.Place()], s)
	}
	for _, resource := range stored.Resources {
		if p.follow(&resource, byPlace[resource.Place]) {
			p.resources[resource.Place] = &resource
		}
	}
	// Tags alone are enough to carry on, should the journal be lost.
	for _, s := range sightings {
		if !s.ended && p.resources[s.Place()] == nil {
			p.resources[s.Place()] = &infrav1.Resource{Place: s.Place(), State: infrav1.Listed, ID: s.id}
		}
	}

	p.instances, p.volumes, p.roots, p.live = map[string]cloud.Instance{}, map[string]cloud.Volume{}, map[string]cloud.Volume{}, map[string]bool{}
	for _, instance := range p.Inventory.Instances {
		p.live[instance.ID] = !instance.Ended()
		if p.holds(instance.Tags, instance.ID) {
			p.instances[instance.Place()] = instance
		}
	}
	for _, volume := range p.Inventory.Volumes {
		if volume.Device == cloud.RootDevice {
			p.roots[volume.InstanceID+volume.AttachedAs] = volume
		} else if p.holds(volume.Tags, volume.ID) {
			p.volumes[volume.Place()] = volume
		}
	}
}

// sightings puts attached volumes first, to be preferred over copies with the same tags.
func (p *planning) sightings() (all []sighting) {
	for _, i := range p.Inventory.Instances {
		all = append(all, sighting{Tags: i.Tags, id: i.ID, ended: i.Ended(), reason: i.Reason})
	}
	for _, attached := range []bool{true, false} {
		for _, v := range p.Inventory.Volumes {
			if v.Device != cloud.RootDevice && attached == (v.InstanceID != "") {
				all = append(all, sighting{Tags: v.Tags, id: v.ID, ended: v.State == cloud.Deleting})
			}
		}
	}
	return all
}

func (p *planning) holds(tags cloud.Tags, id string) bool {
	resource := p.resources[tags.Place()]
	return resource != nil && resource.ID == id
}

// follow brings a journal entry up to date, and reports whether its resource may still exist.
func (p *planning) follow(resource *infrav1.Resource, candidates []sighting) bool {
	for _, s := range candidates {
		if s.id != resource.ID && (resource.ID != "" || s.Token != resource.Token) {
			continue
		}
		if s.ended {
			p.ended(resource, s.reason)
			return false
		}
		resource.State, resource.ID, resource.Token = infrav1.Listed, s.id, ""
		return true
	}

	switch {
	case resource.State == infrav1.Gone:
		p.ended(resource, "")
		return false
	case !resource.Ending && !p.outlasted(resource):
		p.wait("Waiting for the cloud to list %s", resource.Place)
	case resource.ID == "":
		return false
	default:
		tags := p.ownerTags()
		tags.Slot, tags.Device = cloud.ParsePlace(resource.Place)
		p.want(cloud.Action{Verb: cloud.Check, Tags: tags, ID: resource.ID})
	}
	p.Watch = true
	return true
}

// outlasted reports whether the cloud would know the resource by now. Until then
// it may deny one that it has already listed, even when asked by ID.
func (p *planning) outlasted(resource *infrav1.Resource) bool {
	return p.ListedAt.Sub(resource.At.Time) > p.Window && (resource.State != infrav1.Requested || p.ListedAt.Sub(p.Since) > p.Window)
}

// ended delays the next launch if an instance died young.
func (p *planning) ended(resource *infrav1.Resource, reason string) {
	slot, device := cloud.ParsePlace(resource.Place)
	if device != "" {
		return
	}
	call := launchCall(slot)
	if resource.Ending || p.Now.Sub(resource.At.Time) >= youth {
		delete(p.retries, call)
		return
	}
	p.DiedAtLaunch++
	p.retries[call] = refused(p.retries[call], call, p.Now, "the instance ended soon after its launch: "+cmp.Or(reason, "no reason given"))
}

func launchCall(slot cloud.Slot) string {
	return cloud.Action{Verb: cloud.Launch, Tags: cloud.Tags{Slot: slot}}.Call()
}

// create makes the resource of a place, unless it exists or is about to be listed.
func (p *planning) create(action cloud.Action) {
	resource := p.resources[action.Place()]
	switch {
	case resource == nil:
		action.Token = p.NewToken()
		if p.want(action) {
			p.resources[action.Place()] = &infrav1.Resource{Place: action.Place(), State: infrav1.Requested, Token: action.Token, At: metav1.NewTime(p.Now)}
		}
	case resource.State == infrav1.Requested:
		action.Token, action.Repeat = resource.Token, true
		p.want(action)
	}
}

func (p *planning) writeJournal() {
	for _, place := range slices.Sorted(maps.Keys(p.resources)) {
		p.Journal.Resources = append(p.Journal.Resources, *p.resources[place])
	}
	// A slot's failed launches count on while its next instance lives, in case that dies too.
	for _, slot := range p.slots {
		p.kept[launchCall(slot)] = true
	}
	for call, retry := range p.retries {
		if p.kept[call] {
			p.Journal.Retries = append(p.Journal.Retries, retry)
		}
	}
	slices.SortFunc(p.Journal.Retries, func(a, b infrav1.Retry) int { return strings.Compare(a.Call, b.Call) })
}

package cloudsim

import (
	"maps"
	"net/http"
	"net/http/httptest"
	"net/url"
	"regexp"
	"slices"
	"strconv"

	"github.com/stretchr/testify/assert"

	"flotilla.dev/test/harness"
)

// Image and OtherImage are AMIs that Moto knows.
const (
	Image      = "ami-12c6146b"
	OtherImage = "ami-1e749f67"
)

// metadataTagKey is EC2's rule for accounts that show tags in instance metadata.
var metadataTagKey = regexp.MustCompile(`^[0-9a-zA-Z\-_+=,.@:]+$`)

// EC2 is an account in Moto, behind a proxy that is as strict as EC2.
type EC2 struct {
	gate
	t       harness.T
	url     string
	moto    *Moto
	account int64
	// died holds the instances that DieAtLaunch ended.
	died map[string]bool
}

// NewAccount serves an empty account until t ends.
func (m *Moto) NewAccount(t harness.T) *EC2 {
	e := &EC2{t: t, moto: m, account: m.accounts.Add(1), died: map[string]bool{}}
	e.init()
	e.serve, e.fail, e.throttled = e.carryOut, ec2Error, ec2Error(http.StatusServiceUnavailable, "RequestLimitExceeded", "Request limit exceeded.")
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if r.ParseForm() == nil {
			e.handle(w, r.Form.Get("Action"), r.Form)
		}
	}))
	t.Cleanup(server.Close)
	e.url = server.URL
	e.Do("DescribeImages", "ImageId.1", Image) // Moto sets an account up on first use, which is slow.
	return e
}

// Env implements Cloud.
func (e *EC2) Env() []string {
	return []string{"AWS_ENDPOINT_URL=" + e.url, "AWS_REGION=" + Region, "AWS_ACCESS_KEY_ID=simulated", "AWS_SECRET_ACCESS_KEY=very-secret", "AWS_EC2_METADATA_DISABLED=true"}
}

// Args implements Cloud.
func (e *EC2) Args() []string { return nil }

// Do makes a call as somebody else would, with parameters in pairs. It is not counted.
func (e *EC2) Do(action string, pairs ...string) {
	e.mu.Lock()
	defer e.mu.Unlock()
	e.direct(action, values(pairs...))
}

// DefaultSubnet returns the default VPC's subnet in a zone.
func (e *EC2) DefaultSubnet(zone string) string {
	e.mu.Lock()
	defer e.mu.Unlock()
	return e.direct("DescribeSubnets", values("Filter.1.Name", "availability-zone", "Filter.1.Value.1", zone)).at("subnetSet", "item", "subnetId").Text
}

// Plant implements Cloud.
func (e *EC2) Plant(keyPair string, tags map[string]string) string {
	e.mu.Lock()
	defer e.mu.Unlock()
	e.direct("CreateKeyPair", values("KeyName", keyPair, "KeyType", "ed25519"))
	launch := values("ImageId", Image, "MinCount", "1", "MaxCount", "1", "TagSpecification.1.ResourceType", "instance")
	return e.direct("RunInstances", withTags(launch, "TagSpecification.1.Tag", tags)).at("instancesSet", "item", "instanceId").Text
}

// State implements Cloud.
func (e *EC2) State() (state State) {
	e.mu.Lock()
	defer e.mu.Unlock()
	for _, reservation := range e.direct("DescribeInstances", values("MaxResults", "100000")).at("reservationSet").Children {
		i := reservation.at("instancesSet", "item")
		if phase := i.at("instanceState", "name").Text; phase != "terminated" {
			state.Instances = append(state.Instances, Instance{
				ID: i.at("instanceId").Text, State: phase, Flavor: i.at("instanceType").Text, Image: i.at("imageId").Text, KeyPair: i.at("keyName").Text, Tags: i.tags(),
			})
		}
	}
	for _, v := range e.direct("DescribeVolumes", values()).at("volumeSet").Children {
		// Moto makes an untagged volume of its own for each image.
		if size, _ := strconv.Atoi(v.at("size").Text); len(v.tags()) > 0 {
			state.Volumes = append(state.Volumes, Volume{
				ID: v.at("volumeId").Text, Type: v.at("volumeType").Text, InstanceID: v.at("attachmentSet", "item", "instanceId").Text, Size: size, Tags: v.tags(),
			})
		}
	}
	for _, key := range e.direct("DescribeKeyPairs", values()).at("keySet").Children {
		state.KeyPairs = append(state.KeyPairs, key.at("keyName").Text)
	}
	return state
}

func values(pairs ...string) url.Values {
	params := url.Values{}
	for pair := range slices.Chunk(pairs, 2) {
		params.Set(pair[0], pair[1])
	}
	return params
}

func (e *EC2) direct(action string, params url.Values) *node {
	answer := e.moto.call(e.account, action, params)
	assert.Equal(e.t, http.StatusOK, answer.status, "%s: %s", action, answer.body)
	return parse(answer)
}

func (e *EC2) carryOut(action string, params url.Values) reply {
	if action == "DescribeInstances" || action == "DescribeVolumes" {
		return e.describe(action, params)
	}
	if code := e.objection(action, params); code != "" {
		return ec2Error(http.StatusBadRequest, code, "EC2 refuses this, although Moto would not")
	}
	answer := e.moto.call(e.account, action, params)
	if answer.status != http.StatusOK {
		return answer
	}
	switch result := parse(answer); action {
	case "CreateVolume":
		e.created(result.at("volumeId").Text)
	case "StartInstances":
		e.started(params.Get("InstanceId.1"))
	case "RunInstances":
		instance := result.at("instancesSet", "item")
		id := instance.at("instanceId").Text
		e.created(id)
		e.created(instance.at("blockDeviceMapping", "item", "ebs", "volumeId").Text)
		e.started(id)
		if e.died[id] = e.faults.DieAtLaunch; e.died[id] {
			e.direct("TerminateInstances", values("InstanceId.1", id))
		}
	}
	return answer
}

// objection returns the code with which EC2 refuses what Moto accepts.
func (e *EC2) objection(action string, params url.Values) string {
	lookUp := func(action, key string, path ...string) *node {
		return parse(e.moto.call(e.account, action, values(key+".1", params.Get(key)))).at(path...)
	}
	state := func() string {
		return lookUp("DescribeInstances", "InstanceId", "reservationSet", "item", "instancesSet", "item", "instanceState", "name").Text
	}
	volume := func(field string) string {
		return lookUp("DescribeVolumes", "VolumeId", "volumeSet", "item", field).Text
	}
	switch action {
	case "RunInstances":
		for key := range tagsIn(params, "TagSpecification.1.Tag") {
			if !metadataTagKey.MatchString(key) {
				return "InvalidParameterValue"
			}
		}
	case "ModifyInstanceAttribute":
		if state() != "stopped" {
			return "IncorrectInstanceState"
		}
	case "AttachVolume":
		if e.booting(params.Get("InstanceId")) || state() == "terminated" {
			return "IncorrectState"
		} else if volume("status") == "in-use" {
			return "VolumeInUse"
		}
	case "ModifyVolume":
		wanted, _ := strconv.Atoi(params.Get("Size"))
		if current, _ := strconv.Atoi(volume("size")); wanted < current {
			return "InvalidParameterValue"
		}
	}
	return ""
}

// describe does the paging itself, after hiding what is too new to be listed.
func (e *EC2) describe(action string, params url.Values) reply {
	if params.Has("MaxResults") && (params.Has("InstanceId.1") || params.Has("VolumeId.1")) {
		return ec2Error(http.StatusBadRequest, "InvalidParameterCombination", "MaxResults cannot accompany IDs")
	}
	for key, code := range map[string]string{"InstanceId.1": "InvalidInstanceID.NotFound", "VolumeId.1": "InvalidVolume.NotFound"} {
		if e.hidden(params.Get(key)) {
			return ec2Error(http.StatusBadRequest, code, "the ID does not exist")
		}
	}
	whole := maps.Clone(params)
	if whole.Del("NextToken"); whole.Has("MaxResults") {
		whole.Set("MaxResults", "100000")
	}
	set, maxPage, idFilter, idPath := "volumeSet", 500, "volume-id", []string{"volumeId"}
	if action == "DescribeInstances" {
		set, maxPage, idFilter, idPath = "reservationSet", 1000, "instance-id", []string{"instancesSet", "item", "instanceId"}
	}
	answer := e.moto.call(e.account, action, e.preselected(whole, idFilter))
	if answer.status != http.StatusOK {
		return answer
	}

	result := parse(answer)
	if action == "DescribeInstances" {
		for _, reservation := range result.at(set).Children {
			e.amend(reservation.at("instancesSet", "item"))
		}
	}
	listed := slices.DeleteFunc(result.at(set).Children, func(item *node) bool { return e.hidden(item.at(idPath...).Text) })
	result.at(set).Children, result.at("nextToken").Text = page(&e.gate, listed, params, maxPage, maxPage)
	return result.reply()
}

func (e *EC2) amend(instance *node) {
	id, state := instance.at("instanceId").Text, instance.at("instanceState", "name")
	if e.died[id] {
		instance.at("stateReason", "message").Text = "Client.InternalError: Client error on launch"
	} else if state.Text == "running" && e.booting(id) {
		state.Text = "pending"
	}
}

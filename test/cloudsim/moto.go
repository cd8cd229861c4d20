package cloudsim

import (
	"encoding/xml"
	"fmt"
	"io"
	"maps"
	"net/http"
	"net/url"
	"strconv"
	"strings"
	"sync/atomic"

	"flotilla.dev/test/harness"
)

// Region is the region of the simulated EC2.
const Region = "us-east-1"

// Moto is a running moto_server, which can hold many accounts.
type Moto struct {
	url      string
	accounts atomic.Int64
}

// StartMoto runs Moto until t ends.
func StartMoto(t harness.T) *Moto {
	t.Helper()
	port := strconv.Itoa(harness.Port(t))
	m := &Moto{url: "http://" + harness.Loopback + ":" + port}
	harness.Command{
		Path: harness.Program(t, "moto_server"),
		Args: []string{"--host", harness.Loopback, "--port", port},
		Env:  []string{"MOTO_ENABLE_KEYPAIR_VALIDATION=true", "MOTO_ENABLE_AMI_VALIDATION=true"},
	}.Start(t).WaitHTTP(t, m.url+"/moto-api/")
	return m
}

// call sends a request to one of Moto's accounts. Moto checks no signature, but
// takes the region from it.
func (m *Moto) call(account int64, action string, params url.Values) reply {
	params = maps.Clone(params)
	params.Set("Action", action)
	params.Set("Version", "2016-11-15")
	request, _ := http.NewRequest(http.MethodPost, m.url, strings.NewReader(params.Encode())) // The URL is ours.
	request.Header.Set("Content-Type", "application/x-www-form-urlencoded")
	request.Header.Set("Authorization", "AWS4-HMAC-SHA256 Credential=simulated/20200101/"+Region+"/ec2/aws4_request, SignedHeaders=host, Signature=0")
	request.Header.Set("X-Moto-Account-Id", fmt.Sprintf("%012d", account))
	response, err := http.DefaultClient.Do(request)
	if err != nil {
		return ec2Error(http.StatusBadGateway, "Unavailable", "Moto does not answer")
	}
	defer response.Body.Close()
	body, err := io.ReadAll(response.Body)
	if err != nil {
		return ec2Error(http.StatusBadGateway, "Unavailable", "Moto's answer broke off")
	}
	return reply{status: response.StatusCode, body: body}
}

func ec2Error(status int, code, message string) reply {
	return reply{status, fmt.Appendf(nil, "<Response><Errors><Error><Code>%s</Code><Message>%s</Message></Error></Errors><RequestID>0</RequestID></Response>", code, message)}
}

// node is any XML element, so that a reply can be edited without knowing all of it.
type node struct {
	XMLName  xml.Name
	Text     string  `xml:",chardata"`
	Children []*node `xml:",any"`
}

// parse returns an empty element for what is not XML.
func parse(answer reply) *node {
	root := &node{}
	_ = xml.Unmarshal(answer.body, root)
	return root
}

// at returns the first element along a path, and creates what is missing.
func (n *node) at(path ...string) *node {
	if len(path) == 0 {
		return n
	}
	for _, child := range n.Children {
		if child.XMLName.Local == path[0] {
			return child.at(path[1:]...)
		}
	}
	n.Children = append(n.Children, &node{XMLName: xml.Name{Local: path[0]}})
	return n.at(path...)
}

func (n *node) tags() map[string]string {
	tags := map[string]string{}
	for _, item := range n.at("tagSet").Children {
		tags[item.at("key").Text] = item.at("value").Text
	}
	return tags
}

func (n *node) reply() reply {
	body, _ := xml.Marshal(n) // It was parsed from XML.
	return reply{http.StatusOK, body}
}

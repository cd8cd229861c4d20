package harness

import (
	"bytes"
	"encoding/json"
	"fmt"
	"net/http"
	"os"
	"slices"
	"strings"
	"time"

	"github.com/stretchr/testify/require"
	auditv1 "k8s.io/apiserver/pkg/apis/audit/v1"
)

// AuditPolicy makes the API server record every request of the service accounts
// in the operators' namespaces. Unlike a comparison of resource versions, that also shows
// the writes that changed nothing.
const AuditPolicy = `apiVersion: audit.k8s.io/v1
kind: Policy
omitStages: [RequestReceived]
rules:
- {level: Metadata, userGroups: ["system:serviceaccounts:` + SystemNamespace + `", "system:serviceaccounts:` + StorageNamespace + `"]}
`

// Request is one call to the API server.
type Request struct {
	Account string
	Verb    string
	// Resource is like "pods" or "pods/status", and empty for a path like /version.
	Resource        string
	Namespace, Name string
	URI             string
	Code            int32
	Received        time.Time
}

// IsWrite reports whether the request tried to change anything, leader election aside.
func (r Request) IsWrite() bool {
	// Only the election reports through core Events.
	election := r.Resource == "leases" || r.Resource == "events" && strings.HasPrefix(r.URI, "/api/v1/")
	return !slices.Contains([]string{"get", "list", "watch"}, r.Verb) && !election && !strings.HasSuffix(r.Resource, "reviews")
}

// LackedPermission reports whether the account's role did not allow the request.
func (r Request) LackedPermission() bool {
	// Creating an Event in a namespace that is being deleted is also a 403.
	return r.Code == http.StatusForbidden && r.Resource != "events"
}

func (r Request) String() string {
	return fmt.Sprintf("%s %s: %s %s (%d)", r.Received.Format(time.StampMilli), r.Account, r.Verb, r.URI, r.Code)
}

// Requests returns the calls that the operators' service accounts have made
// since a time, and that keep accepts.
func (c *Cluster) Requests(t T, since time.Time, keep func(Request) bool) []Request {
	t.Helper()
	log, err := os.ReadFile(c.AuditLog)
	require.NoError(t, err)
	var requests []Request
	for line := range bytes.Lines(log[:bytes.LastIndexByte(log, '\n')+1]) {
		var event auditv1.Event
		require.NoError(t, json.Unmarshal(line, &event))
		if event.Verb == "watch" && event.Stage != auditv1.StageResponseStarted {
			continue
		}
		if request := requestOf(&event); !request.Received.Before(since) && keep(request) {
			requests = append(requests, request)
		}
	}
	return requests
}

func requestOf(event *auditv1.Event) Request {
	request := Request{
		Account:  event.User.Username[strings.LastIndex(event.User.Username, ":")+1:],
		Verb:     event.Verb,
		URI:      event.RequestURI,
		Received: event.RequestReceivedTimestamp.Time,
	}
	if ref := event.ObjectRef; ref != nil {
		request.Resource = strings.TrimSuffix(ref.Resource+"/"+ref.Subresource, "/")
		request.Namespace, request.Name = ref.Namespace, ref.Name
	}
	if event.ResponseStatus != nil {
		request.Code = event.ResponseStatus.Code
	}
	return request
}

// RequireSettled fails if an operator writes during the coming period, to the
// given namespaces or, with none given, anywhere. It first lets writes that are
// under way finish, which takes a second of silence. Make the period longer than
// the operator's timers, or restart the operator in during, which may be nil.
func (c *Cluster) RequireSettled(t T, period time.Duration, during func(), namespaces ...string) {
	t.Helper()
	writesSince := func(since time.Time) []Request {
		return c.Requests(t, since, func(r Request) bool {
			return r.IsWrite() && (len(namespaces) == 0 || slices.Contains(namespaces, r.Namespace))
		})
	}
	start := time.Now()
	for range 10 {
		time.Sleep(time.Second)
		if len(writesSince(start)) == 0 {
			break
		}
		start = time.Now()
	}
	if during != nil {
		during()
	}
	time.Sleep(period)
	require.Empty(t, writesSince(start), "settled objects caused writes")
}

// RequireNothingForbidden fails if a role lacked a permission that its account needed.
func (c *Cluster) RequireNothingForbidden(t T, account string) {
	t.Helper()
	require.Empty(t, c.Requests(t, time.Time{}, func(r Request) bool { return r.Account == account && r.LackedPermission() }))
}

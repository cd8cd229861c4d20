// Package cloudsim simulates the two clouds on loopback: EC2 as Moto behind a
// proxy that adds what Moto lacks, and ECS as a small fake. Both can lag,
// throttle, page and lose replies.
package cloudsim

import (
	"math/rand/v2"
	"net/http"
	"net/url"
	"regexp"
	"slices"
	"strconv"
	"sync"
	"time"
)

// Cloud is one simulated account.
type Cloud interface {
	// Env and Args point infra-operator at the account, and at nothing else.
	Env() []string
	Args() []string
	// State returns what exists, whatever listings show.
	State() State
	// Plant creates an instance with tags, and a key pair, that are somebody else's.
	Plant(keyPair string, tags map[string]string) (id string)
	Change(func(*Faults))
	Calls() []Call
}

// State is what an account holds. It has no terminated instances.
type State struct {
	Instances []Instance
	Volumes   []Volume
	KeyPairs  []string
}

// Instance is a machine.
type Instance struct {
	ID, State, Flavor, Image, KeyPair string
	Tags                              map[string]string
}

// Volume is a disk.
type Volume struct {
	ID, Type, InstanceID string
	Size                 int
	Tags                 map[string]string
}

// Faults is what a test may change while a cloud runs.
type Faults struct {
	// Boot is how long an instance takes to start.
	Boot time.Duration
	// Lag is how long a resource that is created from now on stays out of listings.
	Lag time.Duration
	// Latency holds every call back. It then takes effect even if its caller has gone.
	Latency time.Duration
	// PageSize, if set, caps every page.
	PageSize int
	// Throttle is the share of calls that are throttled.
	Throttle float64
	// FailPages is the number of requests for a later page that will fail.
	FailPages int
	// DropReplies is the share of creates that take effect but are not answered.
	DropReplies float64
	// DropOnly, if set, is a pattern of the actions that DropReplies is for.
	DropOnly string
	// DieAtLaunch ends every new instance at once. Only EC2 has it.
	DieAtLaunch bool
	// Refuse maps an action to the code with which it is refused.
	Refuse map[string]string
}

// Call is a request that reached the cloud.
type Call struct {
	Action string
	Params url.Values
	At     time.Time
}

type reply struct {
	status int
	body   []byte
}

type tokenUse struct {
	params string
	reply  reply
}

// gate is what both clouds do before and after a request's own effect. It
// serves one request at a time.
type gate struct {
	// serve carries a request out, and fail words an error.
	serve     func(action string, params url.Values) reply
	fail      func(status int, code, message string) reply
	throttled reply

	mu     sync.Mutex
	random *rand.Rand
	faults Faults
	calls  []Call
	tokens map[string]tokenUse
	// listedFrom and runningFrom hold when each resource shows, and has booted.
	listedFrom, runningFrom map[string]time.Time
}

func (g *gate) init() {
	g.random = rand.New(rand.NewPCG(1, 2))
	g.tokens, g.listedFrom, g.runningFrom = map[string]tokenUse{}, map[string]time.Time{}, map[string]time.Time{}
}

// Change edits the faults.
func (g *gate) Change(edit func(*Faults)) {
	g.mu.Lock()
	defer g.mu.Unlock()
	edit(&g.faults)
}

// Calls returns every request so far, the throttled ones included.
func (g *gate) Calls() []Call {
	g.mu.Lock()
	defer g.mu.Unlock()
	return slices.Clone(g.calls)
}

func (g *gate) handle(w http.ResponseWriter, action string, params url.Values) {
	var latency time.Duration
	g.Change(func(f *Faults) { latency = f.Latency })
	time.Sleep(latency)
	answer, drop := g.answer(action, params)
	if drop {
		panic(http.ErrAbortHandler)
	}
	w.WriteHeader(answer.status)
	_, _ = w.Write(answer.body) // The caller may have been killed.
}

func (g *gate) answer(action string, params url.Values) (answer reply, drop bool) {
	g.mu.Lock()
	defer g.mu.Unlock()
	g.calls = append(g.calls, Call{Action: action, Params: params, At: time.Now()})
	token := params.Get("ClientToken")
	previous, repeated := g.tokens[token]
	switch {
	case g.random.Float64() < g.faults.Throttle:
		return g.throttled, false
	case g.faults.Refuse[action] != "":
		return g.fail(http.StatusBadRequest, g.faults.Refuse[action], "refused by the simulator"), false
	case params.Has("NextToken") && g.faults.FailPages > 0:
		g.faults.FailPages--
		return g.fail(http.StatusInternalServerError, "InternalError", "a page failed"), false
	case len(token) > 64:
		return g.fail(http.StatusBadRequest, "InvalidParameterValue", "the client token is too long"), false
	case repeated && previous.params != params.Encode():
		return g.fail(http.StatusBadRequest, "IdempotentParameterMismatch", "the client token was used with other parameters"), false
	case repeated:
		answer = previous.reply
	default:
		if answer = g.serve(action, params); token != "" && answer.status == http.StatusOK {
			g.tokens[token] = tokenUse{params: params.Encode(), reply: answer}
		}
	}
	return answer, (token != "" || action == "ImportKeyPair") && regexp.MustCompile(g.faults.DropOnly).MatchString(action) && g.random.Float64() < g.faults.DropReplies
}

func (g *gate) created(id string)      { g.listedFrom[id] = time.Now().Add(g.faults.Lag) }
func (g *gate) started(id string)      { g.runningFrom[id] = time.Now().Add(g.faults.Boot) }
func (g *gate) hidden(id string) bool  { return time.Now().Before(g.listedFrom[id]) }
func (g *gate) booting(id string) bool { return time.Now().Before(g.runningFrom[id]) }

// page returns the items that a request asks for, and the token of the next page.
func page[T any](g *gate, items []T, params url.Values, defaultSize, maxSize int) ([]T, string) {
	size, err := strconv.Atoi(params.Get("MaxResults"))
	if err != nil {
		size = defaultSize
	}
	if size = min(size, maxSize); g.faults.PageSize > 0 {
		size = min(size, g.faults.PageSize)
	}
	offset, _ := strconv.Atoi(params.Get("NextToken"))
	if items = items[min(offset, len(items)):]; len(items) <= size {
		return items, ""
	}
	return items[:size], strconv.Itoa(offset + size)
}

// tagsIn reads the parameters prefix.1.Key, prefix.1.Value and so on.
func tagsIn(params url.Values, prefix string) map[string]string {
	tags := map[string]string{}
	for i := 1; params.Has(prefix + "." + strconv.Itoa(i) + ".Key"); i++ {
		tags[params.Get(prefix+"."+strconv.Itoa(i)+".Key")] = params.Get(prefix + "." + strconv.Itoa(i) + ".Value")
	}
	return tags
}

func withTags(params url.Values, prefix string, tags map[string]string) url.Values {
	i := 0
	for key, value := range tags {
		i++
		params.Set(prefix+"."+strconv.Itoa(i)+".Key", key)
		params.Set(prefix+"."+strconv.Itoa(i)+".Value", value)
	}
	return params
}

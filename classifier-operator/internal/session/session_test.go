package session

import (
	"context"
	"fmt"
	"net/http"
	"net/http/httptest"
	"sync/atomic"
	"testing"
	"testing/synctest"
	"time"

	"github.com/stretchr/testify/require"
	"k8s.io/apimachinery/pkg/util/sets"
	"k8s.io/client-go/rest"
	"sigs.k8s.io/yaml"

	"flotilla.dev/classifier-operator/api/v1alpha1"
	"flotilla.dev/classifier-operator/internal/observe"
	"flotilla.dev/classifier-operator/internal/rule"
	"flotilla.dev/classifier-operator/internal/script"
)

const scriptTime = 900 * time.Millisecond

// simulated is an API server without sockets, so that synctest's clock can skip
// the session's timers. Its lists never answer, and its scripts are slow.
type simulated struct {
	*Session
	rules rule.Set

	minor, requests, notices atomic.Int32
}

// simulate starts a session with Kubernetes 1.30, and rules that all want one key.
func simulate(t *testing.T, constraints ...string) *simulated {
	s := &simulated{}
	s.minor.Store(30)
	for i, constraint := range constraints {
		var classifier v1alpha1.Classifier
		classifier.Name = fmt.Sprint(i)
		require.NoError(t, yaml.UnmarshalStrict([]byte("{classifierLabels: [{key: k}], removalDelay: 0s, "+constraint+"}"), &classifier.Spec))
		s.rules = append(s.rules, rule.Compile(&classifier))
		require.NoError(t, s.rules[i].Check(s).Err)
	}
	var err error
	s.Session, err = Start(t.Context(), &rest.Config{Host: "http://127.0.0.1", Transport: s, QPS: -1}, s, func() { s.notices.Add(1) })
	require.NoError(t, err)
	s.after(0)
	return s
}

func (s *simulated) RoundTrip(request *http.Request) (*http.Response, error) {
	s.requests.Add(1)
	reply := httptest.NewRecorder()
	reply.Header().Set("Content-Type", "application/json")
	switch request.URL.Path {
	case "/readyz":
	case "/version":
		fmt.Fprintf(reply, `{"gitVersion": "v1.%d.0"}`, s.minor.Load())
	case "/api/v1":
		fmt.Fprint(reply, `{"resources": [{"name": "nodes", "kind": "Node", "verbs": ["list", "watch"]}]}`)
	default:
		<-request.Context().Done()
		return nil, request.Context().Err()
	}
	return reply.Result(), nil
}

func (s *simulated) Run(ctx context.Context, _ script.Lane, program script.Program, _ [][]byte) ([]script.Answer, error) {
	observe.Sleep(ctx, scriptTime)
	return []script.Answer{{Matching: program.Lua == "matching"}}, nil
}

// after returns the results once some time has passed, with the first rule as the key's owner.
func (s *simulated) after(delay time.Duration) []v1alpha1.ClassifierResult {
	time.Sleep(delay)
	synctest.Wait()
	return s.Observe(s.rules, sets.New("0")).Results
}

func onVersion(version string) string {
	return fmt.Sprintf("kubernetesVersionConstraints: [{comparison: Equal, version: %q}]", version)
}

func TestVersionIsReadOnceAMinute(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		s := simulate(t, onVersion("1.30"))
		require.Equal(t, v1alpha1.Match, s.after(time.Second)[0].Result)
		s.requests.Store(0)
		s.after(10 * time.Minute)
		require.EqualValues(t, 10, s.requests.Load())

		s.minor.Store(31)
		s.notices.Store(0)
		require.Equal(t, v1alpha1.NoMatch, s.after(time.Minute)[0].Result)
		require.Positive(t, s.notices.Load())
	})
}

func TestStalledListIsUnreachableAfterThirtySeconds(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		s := simulate(t, `deployedResourceConstraint: {resourceSelectors: [{group: "", version: v1, kind: Node}]}`, onVersion("1.30"))
		results := s.after(29 * time.Second)
		require.Equal(t, v1alpha1.ReasonPending, results[0].Reason)
		require.Equal(t, v1alpha1.Match, results[1].Result, "other rules do not wait")

		stalled := s.after(2 * time.Second)[0]
		require.Equal(t, v1alpha1.ReasonUnreachable, stalled.Reason)
		require.Contains(t, stalled.Message, "cannot list Node")
		require.Equal(t, stalled, s.after(5 * time.Minute)[0], "retries rewrite no report")
	})
}

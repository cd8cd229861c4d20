package classifier

import (
	"context"
	"fmt"
	"io"
	"log"
	"net/http"
	"net/http/httptest"
	"net/http/httputil"
	"net/url"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	"github.com/stretchr/testify/require"
	corev1 "k8s.io/api/core/v1"
	"k8s.io/client-go/rest"
	clientcmdapi "k8s.io/client-go/tools/clientcmd/api"

	"flotilla.dev/test/harness"
)

// registerThrough adds the managed cluster behind a proxy, for the faults that
// a real API server cannot be made to show on cue. The proxy passes on each
// request that intercept does not answer.
func (f *fixture) registerThrough(intercept func(http.ResponseWriter, *http.Request) bool) *corev1.Secret {
	target, err := url.Parse(f.managed.Config.Host)
	require.NoError(f, err)
	proxy := httputil.NewSingleHostReverseProxy(target)
	proxy.ErrorLog = log.New(io.Discard, "", 0)
	proxy.Transport, err = rest.TransportFor(f.managed.Config)
	require.NoError(f, err)
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if !intercept(w, r) {
			proxy.ServeHTTP(w, r)
		}
	}))
	f.Cleanup(server.Close)
	return f.registerWith("c", editKubeconfig(f, f.managed.AdminKubeconfig(f), func(cluster *clientcmdapi.Cluster, _ *clientcmdapi.AuthInfo) {
		*cluster = clientcmdapi.Cluster{Server: server.URL}
	}))
}

func answer(w http.ResponseWriter, code int, body string) bool {
	w.Header().Set("Content-Type", "application/json")
	w.WriteHeader(code)
	fmt.Fprint(w, body)
	w.(http.Flusher).Flush()
	return true
}

// isWatch reports whether a request watches the test's ConfigMaps.
func (f *fixture) isWatch(r *http.Request) bool {
	return strings.HasSuffix(r.URL.Path, f.namespace+"/configmaps") && r.URL.Query().Has("watch")
}

func TestStartingServerThatDeniesAKindChangesNoLabel(t *testing.T) {
	f := shared(t)
	var starting atomic.Bool
	starting.Store(true)
	cluster := f.registerThrough(func(w http.ResponseWriter, r *http.Request) bool {
		return starting.Load() && (r.URL.Path == "/readyz" && answer(w, http.StatusInternalServerError, "") ||
			strings.HasPrefix(r.URL.Path, "/apis/rbac.") && answer(w, http.StatusNotFound, ""))
	})
	none := f.classify("none", having("{group: rbac.authorization.k8s.io, version: v1, kind: ClusterRole, maxCount: 0}"))
	empty := f.classify("empty", having(f.configMaps("")))
	history := f.history(cluster, "none")
	require.Contains(f, f.waitResult(cluster, none, "Unreachable"), "/readyz")
	require.Contains(f, f.waitResult(cluster, empty, "Unreachable"), "/readyz")

	starting.Store(false)
	f.waitResult(cluster, none, "NoMatch")
	f.waitResult(cluster, empty, "NoMatch")
	require.Equal(f, []string{""}, history())
}

func TestSilentWatchRemovesNoLabel(t *testing.T) {
	f := shared(t)
	deletion := make(chan string, 1)
	var lists atomic.Int32
	cluster := f.registerThrough(func(w http.ResponseWriter, r *http.Request) bool {
		if !f.isWatch(r) {
			if strings.HasSuffix(r.URL.Path, f.namespace+"/configmaps") {
				lists.Add(1)
			}
			return false
		}
		// The watch tells of one deletion, and of nothing after it.
		answer(w, http.StatusOK, "")
		select {
		case name := <-deletion:
			fmt.Fprintf(w, `{"type": "DELETED", "object": {"apiVersion": "meta.k8s.io/v1", "kind": "PartialObjectMetadata", "metadata": {"namespace": %q, "name": %q}}}`, f.namespace, name)
			w.(http.Flusher).Flush()
			<-r.Context().Done()
		case <-r.Context().Done():
		}
		return true
	})
	object := f.configMap("only")
	classifier := f.apply("c", f.sets("c", "yes")+"removalDelay: 10s, "+having(f.configMaps("")))
	f.waitLabel(cluster, "c", "yes")
	require.EqualValues(f, 1, lists.Load())
	history := f.history(cluster, "c")

	managed.Delete(f, object)
	deletion <- object.Name
	f.waitResult(cluster, classifier, "NoMatch")
	f.configMap("only")
	f.waitResult(cluster, classifier, "Match")
	require.Equal(f, []string{"yes"}, history())
}

func TestExpiredWatchIsListedAgain(t *testing.T) {
	f := shared(t)
	expire := make(chan struct{})
	var watches atomic.Int32
	cluster := f.registerThrough(func(w http.ResponseWriter, r *http.Request) bool {
		if !f.isWatch(r) || watches.Add(1) > 1 {
			return false
		}
		answer(w, http.StatusOK, "")
		select {
		case <-expire:
			fmt.Fprint(w, `{"type": "ERROR", "object": {"apiVersion": "v1", "kind": "Status", "status": "Failure", "reason": "Expired", "code": 410}}`)
		case <-r.Context().Done():
		}
		return true
	})
	f.waitResult(cluster, f.classify("c", having(f.configMaps(""))), "NoMatch")
	f.configMap("unseen")
	harness.Consistently(f, time.Second, func() { require.Empty(f, f.label(cluster, "c")) })
	close(expire)
	f.waitLabel(cluster, "c", "yes")
}

func TestSelectorsShareOneMetadataWatch(t *testing.T) {
	f := shared(t)
	var metadata, whole atomic.Int32
	cluster := f.registerThrough(func(_ http.ResponseWriter, r *http.Request) bool {
		if f.isWatch(r) {
			open := &whole
			if strings.Contains(r.Header.Get("Accept"), "PartialObjectMetadata") {
				open = &metadata
			}
			open.Add(1)
			context.AfterFunc(r.Context(), func() { open.Add(-1) })
		}
		return false
	})
	waitWatches := func(wantMetadata, wantWhole int32) {
		harness.Eventually(f, func(c require.TestingT) {
			require.Equal(c, []int32{wantMetadata, wantWhole}, []int32{metadata.Load(), whole.Load()})
		})
	}
	one := f.classify("one", having(f.configMaps(""), f.configMaps("labelFilters: [{key: a, operation: Has}]")))
	two := f.classify("two", having(f.configMaps("minCount: 2")))
	f.waitResult(cluster, one, "NoMatch")
	f.waitResult(cluster, two, "NoMatch")
	waitWatches(1, 0)
	scripted := f.classify("scripted", having(f.configMaps("evaluate: "+lua("true"))))
	waitWatches(0, 1)
	management.Delete(f, scripted, one)
	waitWatches(1, 0)
	management.Delete(f, two)
	waitWatches(0, 0)
}

func TestKindThatCannotBeWatchedIsListed(t *testing.T) {
	f := shared(t)
	const group = "/apis/metrics.example.com"
	replies := map[string]string{
		group:                `{"versions": [{"version": "v1"}]}`,
		group + "/v1":        `{"resources": [{"name": "gauges", "kind": "Gauge", "verbs": ["get", "list"]}]}`,
		group + "/v1/gauges": `{"apiVersion": "metrics.example.com/v1", "kind": "GaugeList", "items": [{"metadata": {"name": "a"}, "load": 9}, {"metadata": {"name": "b"}, "load": 1}]}`,
	}
	cluster := f.registerThrough(func(w http.ResponseWriter, r *http.Request) bool {
		reply, simulated := replies[r.URL.Path]
		return simulated && !r.URL.Query().Has("watch") && answer(w, http.StatusOK, reply)
	})
	f.classify("c", having("{group: metrics.example.com, version: v1, kind: Gauge, minCount: 1, maxCount: 1, evaluate: "+lua("obj.load > 5")+"}"))
	f.waitLabel(cluster, "c", "yes")
}

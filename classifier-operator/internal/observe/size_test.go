package observe

import (
	"fmt"
	"net/http"
	"net/http/httptest"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	"github.com/stretchr/testify/require"
	"k8s.io/apimachinery/pkg/runtime/schema"
	"k8s.io/apimachinery/pkg/types"
	"k8s.io/client-go/rest"

	"flotilla.dev/classifier-operator/api/v1alpha1"
)

var nodes = Query{Kind: schema.GroupVersionKind{Version: "v1", Kind: "Node"}}

type unheard struct{}

func (unheard) ConnectionChanged()                        {}
func (unheard) ObjectChanged(Query, types.NamespacedName) {}

func node(name string) string {
	return fmt.Sprintf(`{"apiVersion": "v1", "kind": "Node", "metadata": {"name": %q, "labels": {"padding": %q}}}`, name, strings.Repeat("x", 10_000))
}

func nodeList(w http.ResponseWriter, next string, items ...string) {
	fmt.Fprintf(w, `{"apiVersion": "v1", "kind": "NodeList", "metadata": {"continue": %q}, "items": [%s]}`, next, strings.Join(items, ","))
}

// watchNodes follows a simulated server's Nodes, with limits of 1 MiB.
func watchNodes(t *testing.T, serve func(w http.ResponseWriter, r *http.Request, watch bool)) *Watcher {
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		w.Header().Set("Content-Type", "application/json")
		switch r.URL.Path {
		case "/version":
			fmt.Fprint(w, `{"gitVersion": "v1.30.0"}`)
		case "/api/v1":
			fmt.Fprint(w, `{"resources": [{"name": "nodes", "kind": "Node", "verbs": ["list", "watch"]}]}`)
		default:
			serve(w, r, r.URL.Query().Has("watch"))
		}
	}))
	t.Cleanup(server.Close)
	client, err := newClient(&rest.Config{Host: server.URL, QPS: -1}, limits{reply: 1 << 20, listing: 1 << 20})
	require.NoError(t, err)
	watcher := NewWatcher(t.Context(), client, unheard{})
	watcher.Need(Needs{nodes: Content})
	go watcher.Run()
	return watcher
}

func TestAnEndlessAnswerIsRefused(t *testing.T) {
	for name, serve := range map[string]func(http.ResponseWriter, *http.Request, bool){
		"one reply": func(w http.ResponseWriter, r *http.Request, _ bool) {
			for r.Context().Err() == nil {
				fmt.Fprint(w, node("same"))
			}
		},
		"pages": func(w http.ResponseWriter, _ *http.Request, _ bool) { nodeList(w, "more", node("same")) },
		"events": func(w http.ResponseWriter, r *http.Request, watch bool) {
			for i := 0; watch && r.Context().Err() == nil; i++ {
				fmt.Fprintf(w, `{"type": "ADDED", "object": %s}`, node(fmt.Sprint(i)))
			}
			nodeList(w, "")
		},
	} {
		t.Run(name, func(t *testing.T) {
			var requests atomic.Int32
			watcher := watchNodes(t, func(w http.ResponseWriter, r *http.Request, watch bool) {
				requests.Add(1)
				serve(w, r, watch)
			})
			require.Eventually(t, func() bool {
				_, err := watcher.List(t.Context(), nodes, Content)
				return err != nil && ProblemOf(err).Reason == v1alpha1.ReasonTooLarge
			}, time.Minute, 10*time.Millisecond)
			if name != "pages" { // Those are fetched ahead, so one may still be on its way.
				made := requests.Load()
				require.Never(t, func() bool { return requests.Load() > made }, time.Second, 10*time.Millisecond, "it is not listed again at once")
			}
		})
	}
}

func TestAnEndlessEventEndsItsWatch(t *testing.T) {
	const plenty = 128 << 20 // Far more than the limit and the sockets' buffers.
	sent := make(chan int, 1)
	watchNodes(t, func(w http.ResponseWriter, _ *http.Request, watch bool) {
		if !watch {
			nodeList(w, "")
			return
		}
		total, err := fmt.Fprint(w, `{"type": "`)
		for padding := strings.Repeat("x", 1<<16); err == nil && total < plenty; total += len(padding) {
			_, err = fmt.Fprint(w, padding)
		}
		select {
		case sent <- total:
		default:
		}
	})
	require.Less(t, <-sent, plenty)
}

func TestWhatIsReplacedOrDeletedDoesNotCount(t *testing.T) {
	watcher := watchNodes(t, func(w http.ResponseWriter, r *http.Request, watch bool) {
		if !watch {
			nodeList(w, "", node("same"))
			return
		}
		for i := range 300 {
			fmt.Fprintf(w, `{"type": "MODIFIED", "object": %s}`, node("same"))
			fmt.Fprintf(w, `{"type": "ADDED", "object": %s}{"type": "DELETED", "object": %[1]s}`, node(fmt.Sprint(i)))
		}
		fmt.Fprintf(w, `{"type": "ADDED", "object": %s}`, node("last"))
		w.(http.Flusher).Flush()
		<-r.Context().Done()
	})
	require.Eventually(t, func() bool {
		last, _ := watcher.Get(nodes, types.NamespacedName{Name: "last"})
		return last != nil
	}, time.Minute, 10*time.Millisecond)
}

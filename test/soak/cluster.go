package soak

import (
	"net/http"
	"strings"
	"time"

	"github.com/stretchr/testify/require"
	"k8s.io/client-go/rest"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"flotilla.dev/test/harness"
)

// Attach adds the faults of the cluster that an operator is installed in. What
// is started from the result meets them; its Client meets only the restarts.
func (r *Rig) Attach(cluster *harness.Cluster) *harness.Cluster {
	front, _ := r.front("API server", cluster, func(request *http.Request) bool {
		// Leaders change when the rig says so.
		lease := strings.Contains(request.URL.Path, "/leases")
		if !lease && request.Method != http.MethodGet {
			r.lastWrite.Store(time.Now().UnixNano())
		}
		return lease
	})
	return front
}

// AttachRemote is Attach for a cluster that is one of the operator's outside systems.
func (r *Rig) AttachRemote(name string, cluster *harness.Cluster) *harness.Cluster {
	front, proxy := r.front(name, cluster, nil)
	r.Add(proxy.Outages()...)
	return front
}

// Delete deletes an object on condition that it has not changed since it was
// read. A plain deletion can overtake a finalizer that is being added, and
// what the operator then keeps in memory would not survive the next kill.
func (r *Rig) Delete(cluster *harness.Cluster, object client.Object) {
	harness.Eventually(r, func(c require.TestingT) {
		require.NoError(c, cluster.Client.Get(r.Context(), client.ObjectKeyFromObject(object), object))
		require.NoError(c, cluster.Client.Delete(r.Context(), object, client.Preconditions{ResourceVersion: new(object.GetResourceVersion())}))
	})
}

func (r *Rig) front(name string, cluster *harness.Cluster, spare func(*http.Request) bool) (*harness.Cluster, *Proxy) {
	// Callers bring their own tokens.
	transport, err := rest.TransportFor(rest.AnonymousClientConfig(cluster.Config))
	require.NoError(r, err)
	proxy := r.StartProxy(Upstream{Name: name, URL: cluster.Config.Host, Transport: transport, Spare: spare})
	r.Add(Fault{Name: name + ": restarted", Weight: 2, Inject: func() func() {
		cluster.StopAPIServer(r)
		cluster.StartAPIServer(r)
		return nil
	}})
	front := *cluster
	front.Config = &rest.Config{Host: "https://" + proxy.Host, TLSClientConfig: rest.TLSClientConfig{CAData: proxy.CA}}
	return &front, proxy
}

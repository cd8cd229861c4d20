package agent

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"maps"
	"slices"
	"time"

	"github.com/prometheus/client_golang/prometheus"
	"github.com/prometheus/client_golang/prometheus/promauto"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	"k8s.io/apimachinery/pkg/util/sets"
	ctrl "sigs.k8s.io/controller-runtime"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/controller-runtime/pkg/metrics"

	"flotilla.dev/dns-monitor/api/v1alpha1"
	"flotilla.dev/dns-monitor/internal/haproxy"
	"flotilla.dev/dns-monitor/internal/policy"
	"flotilla.dev/dns-monitor/internal/routing"
)

const driftInterval = 30 * time.Second

var (
	mapUpdates = promauto.With(metrics.Registry).NewCounterVec(prometheus.CounterOpts{
		Name: "flotilla_dns_map_updates_total",
		Help: "Updates of a listener's map in the running HAProxy.",
	}, []string{"listener"})
	configLoaded = promauto.With(metrics.Registry).NewGaugeVec(prometheus.GaugeOpts{
		Name: "flotilla_dns_config_loaded",
		Help: "1 while HAProxy runs with all of the proxy's listeners and settings, else 0.",
	}, []string{"proxy"})
)

// desired is what HAProxy should be running.
type desired struct {
	// config is nil while there is no proxy; the last one then stays.
	config *haproxy.Config
	// maps is by listener. Every other map should be empty.
	maps map[string]haproxy.Map
	// renamed takes the running worker's name for a port to the proxy's, where they differ.
	renamed map[string]string
	// complete says that no route is waiting for its first probes.
	complete bool
	// allListeners says that none had to be left out.
	allListeners bool
}

// Reconcile runs a pass as soon as one is due.
func (a *Agent) Reconcile(ctx context.Context, _ ctrl.Request) (ctrl.Result, error) {
	began := time.Now()
	if began.Before(a.pacer.next) {
		return after(a.pacer.next.Sub(began), nil)
	}
	defer func() { a.pacer.spent(began, time.Now()) }()
	return a.pass(ctx)
}

// pass makes the files, and then HAProxy, equal to the proxy and its
// routes. It starts from what it finds, so the same pass repairs drift and
// finishes the work of an agent that crashed.
func (a *Agent) pass(ctx context.Context) (ctrl.Result, error) {
	files, err := a.Dir.ReadMaps()
	if err != nil {
		return ctrl.Result{}, err
	}
	worker, workerErr := a.Dir.Worker(ctx)
	want, err := a.plan(ctx, files, worker)
	if err != nil {
		return ctrl.Result{}, err
	}
	// A full disk must not keep a withdrawn route in service.
	writeErr := a.writeFiles(files, want)

	loaded := configLoaded.WithLabelValues(a.ProxyName)
	if workerErr != nil {
		a.holding.Store(false)
		loaded.Set(0)
		ctrl.LoggerFrom(ctx).Info("Waiting for HAProxy", "cause", workerErr.Error())
		return after(driftInterval, writeErr)
	}
	if err := errors.Join(a.updateMaps(ctx, want), writeErr); err != nil {
		return ctrl.Result{}, err
	}
	a.warm = a.warm || want.complete
	a.holding.Store(a.warm)

	loaded.Set(0)
	switch {
	case want.config == nil:
		return after(driftInterval, nil)
	case worker.Fingerprint != want.config.Fingerprint:
		return after(a.reloader.reload(ctx, a.Dir, worker, *want.config))
	case want.allListeners:
		loaded.Set(1)
	}
	return after(driftInterval, a.removeUnused(files, want))
}

func after(delay time.Duration, err error) (ctrl.Result, error) {
	if err != nil {
		return ctrl.Result{}, err
	}
	return ctrl.Result{RequeueAfter: delay}, nil
}

func (a *Agent) plan(ctx context.Context, files map[string]haproxy.MapFile, worker haproxy.Worker) (desired, error) {
	var proxy v1alpha1.SNIProxy
	if err := a.client.Get(ctx, client.ObjectKey{Name: a.ProxyName}, &proxy); apierrors.IsNotFound(err) {
		ctrl.LoggerFrom(ctx).Info("The SNIProxy does not exist, so nothing is routed")
		a.selector.Choose(nil)
		return desired{complete: true}, nil
	} else if err != nil {
		return desired{}, err
	}
	var routes v1alpha1.SNIRouteList
	if err := a.client.List(ctx, &routes, client.UnsafeDisableDeepCopy); err != nil {
		return desired{}, err
	}
	want := desired{allListeners: true, renamed: map[string]string{}}
	proxy.Spec.Listeners = slices.DeleteFunc(proxy.Spec.Listeners, func(listener v1alpha1.Listener) bool {
		taken := slices.Contains(a.OwnPorts, listener.Port)
		if taken {
			want.allListeners = false
			ctrl.LoggerFrom(ctx).Error(nil, "A listener is left out, because the agent serves its probes or metrics on that port; move one of them",
				"listener", listener.Name, "port", listener.Port)
		}
		return taken
	})
	p, err := policy.New(&proxy)
	if err != nil {
		return desired{}, err
	}
	config, err := haproxy.Render(
		haproxy.Settings{BindAddress: a.BindAddress, IdleTimeout: proxy.Spec.IdleTimeout.Duration, Listeners: proxy.Spec.Listeners},
		fmt.Sprintf("SNIProxy %s, generation %d", proxy.Name, proxy.Generation))
	if err != nil {
		return desired{}, err
	}
	previous := maps.Clone(files)
	for _, listener := range proxy.Spec.Listeners {
		if old := worker.ListenerOn(listener.Port); old != "" && old != listener.Name {
			want.renamed[old] = listener.Name
			if _, written := files[listener.Name]; !written {
				previous[listener.Name] = files[old]
			}
		}
	}
	plan := routing.NewPlan(p, routes.Items, previous)
	chosen, complete := a.selector.Choose(plan.Targets)
	want.config, want.maps, want.complete = &config, plan.Maps(chosen), complete
	return want, nil
}

// writeFiles writes the configuration last, so that HAProxy can start from the
// directory at any moment.
func (a *Agent) writeFiles(files map[string]haproxy.MapFile, want desired) error {
	for listener := range sets.KeySet(files).Union(sets.KeySet(want.maps)) {
		if err := a.Dir.WriteMap(listener, files[listener], want.maps[listener]); err != nil {
			return err
		}
	}
	if want.config == nil {
		return nil
	}
	return a.Dir.WriteConfig(*want.config)
}

// updateMaps goes by the maps that the worker has, so that routes keep changing
// even if it cannot load a new configuration.
func (a *Agent) updateMaps(ctx context.Context, want desired) error {
	listeners, err := a.Dir.Listeners(ctx)
	if err != nil {
		return err
	}
	for _, listener := range listeners {
		changed, err := a.Dir.UpdateMap(ctx, listener, want.maps[cmp.Or(want.renamed[listener], listener)])
		if err != nil {
			return err
		}
		if changed {
			mapUpdates.WithLabelValues(listener).Inc()
		}
	}
	return nil
}

func (a *Agent) removeUnused(files map[string]haproxy.MapFile, want desired) error {
	for listener := range sets.KeySet(files).Difference(sets.KeySet(want.maps)) {
		if err := a.Dir.RemoveMap(listener); err != nil {
			return err
		}
	}
	return nil
}

// Package workload finds out whether the API servers of provisioned clusters answer.
package workload

import (
	"context"
	"sync"
	"time"

	"k8s.io/apimachinery/pkg/types"
	"k8s.io/apimachinery/pkg/util/wait"
	"k8s.io/client-go/discovery"

	"flotilla.dev/pkg/remote"
)

const (
	// Interval is the time between two probes of a cluster.
	Interval = 30 * time.Second
	timeout  = 10 * time.Second
)

// Result is how a probe ended.
type Result struct {
	// Done is false until a cluster's first probe has ended.
	Done bool
	Err  error
}

// Prober probes in the background, so that a dead cluster holds up no worker.
type Prober struct {
	ctx       context.Context
	getConfig remote.ConfigGetter
	wake      func(types.NamespacedName)

	mu     sync.Mutex
	probes map[types.NamespacedName]*probe
}

type probe struct {
	secretVersion string
	stop          context.CancelFunc
	result        Result
}

// NewProber returns a Prober that calls wake after each probe.
func NewProber(ctx context.Context, getConfig remote.ConfigGetter, wake func(types.NamespacedName)) *Prober {
	return &Prober{ctx: ctx, getConfig: getConfig, wake: wake, probes: map[types.NamespacedName]*probe{}}
}

// Latest returns the last result for a cluster, and keeps probing it until
// Forget. A new version of its kubeconfig Secret is tried at once.
func (p *Prober) Latest(cluster, secret types.NamespacedName, secretVersion string) Result {
	p.mu.Lock()
	defer p.mu.Unlock()
	if current := p.probes[cluster]; current != nil {
		if current.secretVersion == secretVersion {
			return current.result
		}
		current.stop()
	}
	ctx, stop := context.WithCancel(p.ctx)
	current := &probe{secretVersion: secretVersion, stop: stop}
	p.probes[cluster] = current
	go wait.UntilWithContext(ctx, func(ctx context.Context) {
		err := p.ask(ctx, secret)
		p.mu.Lock()
		current.result = Result{Done: true, Err: err}
		p.mu.Unlock()
		p.wake(cluster)
	}, Interval)
	return Result{}
}

// Forget stops probing a cluster.
func (p *Prober) Forget(cluster types.NamespacedName) {
	p.mu.Lock()
	defer p.mu.Unlock()
	if current := p.probes[cluster]; current != nil {
		current.stop()
		delete(p.probes, cluster)
	}
}

func (p *Prober) ask(ctx context.Context, secret types.NamespacedName) error {
	ctx, cancel := context.WithTimeout(ctx, timeout)
	defer cancel()
	config, err := p.getConfig(ctx, secret, "value")
	if err != nil {
		return err
	}
	server, err := discovery.NewDiscoveryClientForConfig(config)
	if err != nil {
		return err
	}
	return server.RESTClient().Get().AbsPath("/version").Do(ctx).Error()
}

package agent

import (
	"context"
	"encoding/json"
	"slices"
	"sync"
	"time"

	appsv1 "k8s.io/api/apps/v1"
	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/api/meta"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/fields"
	"k8s.io/apimachinery/pkg/runtime/schema"
	"k8s.io/apimachinery/pkg/types"
	"k8s.io/apimachinery/pkg/util/sets"
	"k8s.io/client-go/rest"

	"flotilla.dev/classifier-operator/api/v1alpha1"
	"flotilla.dev/classifier-operator/internal/observe"
	"flotilla.dev/classifier-operator/internal/rule"
)

// repairInterval is how often the objects that are not watched are checked.
const repairInterval = 10 * time.Minute

// Installer keeps one cluster's agent installed, in the background.
type Installer struct {
	issuer     *Issuer
	report     types.NamespacedName
	owner      metav1.OwnerReference
	client     *observe.Client
	watcher    *observe.Watcher
	deployment observe.Query
	notify     func()
	work       observe.Signal
	stop       context.CancelFunc
	stopped    chan struct{}

	mu sync.Mutex
	// kinds are those that the agent must be able to read; nil until Observe is called.
	kinds sets.Set[schema.GroupVersionKind]
	// failure is how the last installation ended.
	failure error
}

// Install starts an Installer, which calls notify when Observe has something new.
func (i *Issuer) Install(ctx context.Context, config *rest.Config, report types.NamespacedName, owner metav1.OwnerReference, notify func()) (*Installer, error) {
	client, err := observe.NewClient(config)
	if err != nil {
		return nil, err
	}
	own := func(kind schema.GroupVersionKind) observe.Query {
		return observe.Query{Kind: kind, Namespace: Namespace, Fields: fields.OneTermEqualSelector(metav1.ObjectNameField, report.Name).String()}
	}
	ctx, stop := context.WithCancel(ctx)
	installer := &Installer{
		issuer: i, report: report, owner: owner, client: client, deployment: own(appsv1.SchemeGroupVersion.WithKind("Deployment")),
		notify: notify, work: observe.NewSignal(), stop: stop, stopped: make(chan struct{}), failure: observe.ErrPending,
	}
	installer.watcher = observe.NewWatcher(ctx, client, installer)
	installer.watcher.Need(observe.Needs{installer.deployment: observe.Content, own(corev1.SchemeGroupVersion.WithKind("Secret")): observe.Revisions})
	go installer.watcher.Run()
	go installer.run(ctx)
	return installer, nil
}

// Close returns once nothing more will be installed. It leaves the agent running.
func (i *Installer) Close() {
	i.stop()
	<-i.stopped
}

// Observe lets the agent read what rules need. It returns why the agent's
// results cannot be believed, or nil if they can.
func (i *Installer) Observe(rules rule.Set) error {
	kinds := sets.New[schema.GroupVersionKind]()
	for query := range rules.Needs() {
		kinds.Insert(query.Kind)
	}
	i.mu.Lock()
	defer i.mu.Unlock()
	if i.kinds == nil || !i.kinds.Equal(kinds) {
		i.kinds = kinds
		i.work.Send()
	}
	object, err := i.watcher.Get(i.deployment, types.NamespacedName{Namespace: Namespace, Name: i.report.Name})
	if err != nil {
		return err
	}
	if i.failure != nil {
		return i.failure
	}
	var deployment appsv1.Deployment
	if object == nil || json.Unmarshal(object.JSON, &deployment) != nil || deployment.Status.AvailableReplicas == 0 {
		return observe.Problemf(v1alpha1.ReasonAgentUnavailable, "the Deployment %s/%s in the managed cluster has no available pod", Namespace, i.report.Name)
	}
	return nil
}

// ConnectionChanged implements observe.Handler.
func (i *Installer) ConnectionChanged() {
	i.work.Send()
	i.notify()
}

// ObjectChanged implements observe.Handler.
func (i *Installer) ObjectChanged(observe.Query, types.NamespacedName) { i.ConnectionChanged() }

func (i *Installer) run(ctx context.Context) {
	defer close(i.stopped)
	backoff, pause := observe.NewBackoff(), repairInterval
	for i.work.Wait(ctx, pause); ctx.Err() == nil; i.work.Wait(ctx, pause) {
		i.mu.Lock()
		kinds := i.kinds
		i.mu.Unlock()
		if _, err := i.watcher.Version(ctx); err != nil || kinds == nil {
			pause = repairInterval
			continue
		}
		var err error
		if pause, err = i.install(ctx, kinds); err != nil {
			pause = backoff.Step()
		} else {
			backoff = observe.NewBackoff()
		}
		i.mu.Lock()
		i.failure = err
		i.mu.Unlock()
		i.notify()
		// However fast somebody else edits the objects, the answer comes at a walk.
		observe.Sleep(ctx, 200*time.Millisecond)
	}
}

// install returns how soon it must run again.
func (i *Installer) install(ctx context.Context, kinds sets.Set[schema.GroupVersionKind]) (time.Duration, error) {
	reads, pause := i.resolve(ctx, kinds)
	ctx, cancel := context.WithTimeout(ctx, observe.RequestTimeout)
	defer cancel()
	managed := store{client: i.client.Dynamic, cluster: "managed"}
	credential, err := i.issuer.issue(ctx, managed, i.report, i.owner)
	if err != nil {
		return 0, err
	}
	_, err = managed.ensure(ctx, append([]placed{namespace()}, workload(i.report, i.issuer.image, reads, credential)...)...)
	return min(pause, time.Until(credential.renewAt)), err
}

// resolve names the kinds as RBAC does. One that the cluster does not have yet
// gets its usual plural, so that the agent can read it as soon as it arrives,
// and is looked up again soon in case the plural is irregular.
func (i *Installer) resolve(ctx context.Context, kinds sets.Set[schema.GroupVersionKind]) (reads []schema.GroupResource, pause time.Duration) {
	ctx, cancel := context.WithTimeout(ctx, observe.RequestTimeout)
	defer cancel()
	pause = repairInterval
	for kind := range kinds {
		if resource, _ := i.client.Resolve(ctx, kind); resource != nil { // The agent reports any error itself.
			reads = append(reads, resource.GroupResource())
		} else {
			guess, _ := meta.UnsafeGuessKindToResource(kind)
			reads, pause = append(reads, guess.GroupResource()), observe.PollInterval
		}
	}
	return reads, pause
}

// Uninstall removes a report's agent from a managed cluster. The namespace
// stays, since other agents or objects may be in it.
func Uninstall(ctx context.Context, config *rest.Config, report types.NamespacedName) error {
	client, err := observe.NewClient(config)
	if err != nil {
		return err
	}
	defer client.Close()
	ctx, cancel := context.WithTimeout(ctx, observe.RequestTimeout)
	defer cancel()
	objects := workload(report, "", nil, credential{})
	slices.Reverse(objects)
	return store{client: client.Dynamic, cluster: "managed"}.remove(ctx, objects...)
}

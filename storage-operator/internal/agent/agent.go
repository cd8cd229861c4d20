// Package agent makes, commits and removes the volumes of one node.
package agent

import (
	"context"
	"errors"
	"sync"

	"github.com/prometheus/client_golang/prometheus"
	"github.com/prometheus/client_golang/prometheus/promauto"
	"k8s.io/apimachinery/pkg/fields"
	"k8s.io/client-go/tools/events"
	ctrl "sigs.k8s.io/controller-runtime"
	"sigs.k8s.io/controller-runtime/pkg/cache"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/controller-runtime/pkg/manager"
	"sigs.k8s.io/controller-runtime/pkg/metrics"

	"flotilla.dev/pkg/wake"
	"flotilla.dev/storage-operator/api/v1alpha1"
	"flotilla.dev/storage-operator/internal/registry"
)

// +kubebuilder:rbac:groups=storage.flotilla.dev,resources=nodevolumes,verbs=list;watch,roleName=storage-operator-agent
// +kubebuilder:rbac:groups=storage.flotilla.dev,resources=caches,verbs=get;list;watch,roleName=storage-operator-agent
// +kubebuilder:rbac:groups=storage.flotilla.dev,resources=nodevolumes/status;caches/status,verbs=patch,roleName=storage-operator-agent
// +kubebuilder:rbac:groups="",resources=secrets,verbs=get,namespace=flotilla-system,roleName=storage-operator-agent
// +kubebuilder:rbac:groups=events.k8s.io,resources=events,verbs=create;patch,roleName=storage-operator-agent
// +kubebuilder:rbac:groups=authentication.k8s.io,resources=tokenreviews,verbs=create,roleName=storage-operator-agent
// +kubebuilder:rbac:groups=authorization.k8s.io,resources=subjectaccessreviews,verbs=create,roleName=storage-operator-agent

var (
	checkouts = promauto.With(metrics.Registry).NewCounterVec(prometheus.CounterOpts{
		Name: "flotilla_storage_cache_volumes_total",
		Help: "Cache volumes made, by whether they started from a snapshot (hit) or empty (miss).",
	}, []string{"result"})
	commits = promauto.With(metrics.Registry).NewCounterVec(prometheus.CounterOpts{
		Name: "flotilla_storage_commits_total",
		Help: "Cache volumes reclaimed, by outcome: committed, unchanged, discarded or failed.",
	}, []string{"outcome"})
	registryErrors = promauto.With(metrics.Registry).NewCounterVec(prometheus.CounterOpts{
		Name: "flotilla_storage_registry_errors_total",
		Help: "Failed attempts to push or pull a snapshot.",
	}, []string{"operation"})
	unknownDirectories = promauto.With(metrics.Registry).NewGauge(prometheus.GaugeOpts{
		Name: "flotilla_storage_unknown_directories",
		Help: "Volume directories on this node that have no NodeVolume.",
	})
)

// Options are the agent's own flags.
type Options struct {
	NodeName string
	// Namespace holds the registries' Secrets.
	Namespace string
	Roots     []string
}

type agent struct {
	node     string
	roots    *roots
	client   client.Client
	live     client.Reader
	recorder events.EventRecorder
	images   registry.Opener
	// lifetime bounds the work that belongs to no single volume.
	lifetime context.Context
	// tidy wakes the reconciler of a Cache's copies.
	tidy wake.Source

	mu     sync.Mutex
	copies map[copyKey]*cacheCopy
}

// CacheOptions limits the agent's view to its own node's volumes.
func CacheOptions(options Options) map[client.Object]cache.ByObject {
	return map[client.Object]cache.ByObject{
		&v1alpha1.NodeVolume{}: {Field: fields.OneTermEqualSelector("spec.nodeName", options.NodeName)},
	}
}

// Setup opens the roots and adds the agent's controllers to a manager.
func Setup(ctx context.Context, mgr ctrl.Manager, options Options) error {
	roots, err := openRoots(options.Roots)
	if err != nil {
		return err
	}
	a := &agent{
		node: options.NodeName, roots: roots, lifetime: ctrl.LoggerInto(ctx, mgr.GetLogger()), copies: map[copyKey]*cacheCopy{},
		client: mgr.GetClient(), live: mgr.GetAPIReader(), recorder: mgr.GetEventRecorder("storage-operator-agent"),
		images: registry.Opener{Reader: mgr.GetAPIReader(), Namespace: options.Namespace},
	}
	return errors.Join(
		a.findCopies(),
		(&volumeReconciler{agent: a}).setupWithManager(mgr),
		(&copyReconciler{agent: a}).setupWithManager(mgr),
		mgr.Add(manager.RunnableFunc(a.reportUnknownDirectories)),
	)
}

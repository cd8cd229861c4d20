package operator

import (
	"fmt"
	"slices"
	"time"

	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/client-go/discovery"
	"k8s.io/client-go/rest"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/controller-runtime/pkg/client/apiutil"
)

const preflightTimeout = 10 * time.Second

// checkCluster names the reason why a manager could not work against this
// cluster. Left alone, the manager would retry for minutes before giving up.
func checkCluster(config *rest.Config, scheme *runtime.Scheme, required []client.Object) error {
	config = rest.CopyConfig(config)
	config.Timeout = preflightTimeout
	server, err := discovery.NewDiscoveryClientForConfig(config)
	if err != nil {
		return fmt.Errorf("cannot use the kubeconfig: %w", err)
	}
	if _, err := server.ServerVersion(); apierrors.IsUnauthorized(err) {
		return fmt.Errorf("the API server at %s rejected the credentials: %w", config.Host, err)
	} else if err != nil {
		return fmt.Errorf("cannot reach the API server at %s: %w", config.Host, err)
	}
	for _, object := range required {
		kind, err := apiutil.GVKForObject(object, scheme)
		if err != nil {
			return err
		}
		served, err := server.ServerResourcesForGroupVersion(kind.GroupVersion().String())
		if client.IgnoreNotFound(err) != nil {
			return fmt.Errorf("cannot find out whether the API server at %s serves %s: %w", config.Host, kind.Kind, err)
		}
		if err != nil || !slices.ContainsFunc(served.APIResources, func(r metav1.APIResource) bool { return r.Kind == kind.Kind }) {
			return fmt.Errorf("the CRD for %s (%s) is not installed in the cluster at %s: install it first",
				kind.Kind, kind.GroupVersion(), config.Host)
		}
	}
	return nil
}

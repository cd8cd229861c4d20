package operator

import (
	"fmt"
	"strings"

	"k8s.io/apimachinery/pkg/util/validation"
	ctrl "sigs.k8s.io/controller-runtime"
	"sigs.k8s.io/controller-runtime/pkg/cache"

	"flotilla.dev/pkg/names"
)

// CheckNamespace refuses a flag's value that cannot be the name of a namespace.
func CheckNamespace(flag, namespace string) error {
	if problems := validation.IsDNS1123Label(namespace); problems != nil {
		return fmt.Errorf("%s %q is not a namespace: %s", flag, namespace, strings.Join(problems, "; "))
	}
	return nil
}

// ServeNamespace confines a manager to the value of its --namespace flag, if that is set.
func ServeNamespace(options *ctrl.Options, namespace string) error {
	if namespace == "" {
		return nil
	}
	options.Cache.DefaultNamespaces = map[string]cache.Config{namespace: {}}
	SeparateLease(options, "namespace="+namespace)
	return CheckNamespace("--namespace", namespace)
}

// SeparateLease keeps deployments that serve different shares of the objects
// from waiting for each other's lease.
func SeparateLease(options *ctrl.Options, share string) {
	options.LeaderElectionID += "-" + names.Hash(share)
}

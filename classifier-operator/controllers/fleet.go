// Package controllers holds classifier-operator's reconcilers: one for
// Classifiers, one for each type of cluster, and the agent's.
package controllers

import (
	"context"
	"errors"
	"slices"

	"k8s.io/apimachinery/pkg/types"
	"k8s.io/apimachinery/pkg/util/sets"
	ctrl "sigs.k8s.io/controller-runtime"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/controller-runtime/pkg/predicate"

	"flotilla.dev/classifier-operator/api/v1alpha1"
	"flotilla.dev/classifier-operator/internal/agent"
	"flotilla.dev/classifier-operator/internal/rule"
	"flotilla.dev/classifier-operator/internal/script"
	"flotilla.dev/pkg/predicates"
	"flotilla.dev/pkg/wake"
)

const eventSource = "classifier-operator"

// Fleet is what the manager's reconcilers share.
type Fleet struct {
	Mode ReportMode
	// ControlPlaneEndpoint and AgentImage are used in AgentSendReportsNoGateway.
	ControlPlaneEndpoint, AgentImage string

	compiler rule.Compiler
	scripts  *script.Pool
	issuer   *agent.Issuer
	labelers []*labeler
	// classifiers wakes the ClassifierReconciler.
	classifiers wake.Source
}

// SetupWithManager adds all of the manager's reconcilers. Connections to
// clusters last no longer than ctx.
func (f *Fleet) SetupWithManager(ctx context.Context, mgr ctrl.Manager) error {
	var err error
	if f.issuer, err = agent.NewIssuer(mgr.GetConfig(), f.ControlPlaneEndpoint, f.AgentImage); err != nil {
		return err
	}
	f.scripts = script.NewPool()
	return errors.Join(
		new(ClusterReconciler).SetupWithManager(ctx, mgr, f),
		new(SveltosClusterReconciler).SetupWithManager(ctx, mgr, f),
		new(SecretReconciler).SetupWithManager(ctx, mgr, f),
		new(ClassifierReconciler).SetupWithManager(mgr, f),
	)
}

// listRules compiles the cached Classifiers. It also names those that have no
// finalizer yet, whose labels nobody would remove if they were deleted now.
func listRules(ctx context.Context, reader client.Reader, compiler *rule.Compiler) (rules rule.Set, unprotected sets.Set[string], err error) {
	var list v1alpha1.ClassifierList
	if err := reader.List(ctx, &list, client.UnsafeDisableDeepCopy); err != nil {
		return nil, nil, err
	}
	unprotected = sets.New[string]()
	for i := range list.Items {
		if classifier := &list.Items[i]; !slices.Contains(classifier.Finalizers, v1alpha1.LabelsFinalizer) {
			unprotected.Insert(classifier.Name)
		}
	}
	return compiler.CompileAll(list.Items), unprotected, nil
}

// ruleChanged passes the events that change what listRules returns.
func ruleChanged() predicate.Predicate {
	type identity struct {
		UID        types.UID
		Generation int64
		Finalizers []string
	}
	return predicates.Changed(func(c *v1alpha1.Classifier) identity { return identity{c.UID, c.Generation, c.Finalizers} })
}

package controllers

import (
	"context"

	"k8s.io/apimachinery/pkg/types"
	"k8s.io/apimachinery/pkg/util/sets"
	"k8s.io/client-go/rest"
	ctrl "sigs.k8s.io/controller-runtime"
	"sigs.k8s.io/controller-runtime/pkg/builder"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"flotilla.dev/classifier-operator/api/v1alpha1"
	"flotilla.dev/classifier-operator/internal/report"
	"flotilla.dev/classifier-operator/internal/rule"
	"flotilla.dev/classifier-operator/internal/script"
	"flotilla.dev/classifier-operator/internal/session"
	"flotilla.dev/pkg/conditions"
	"flotilla.dev/pkg/operator"
	"flotilla.dev/pkg/status"
	"flotilla.dev/pkg/wake"
)

// Each agent also gets a Role that reaches its own report alone.
//
// +kubebuilder:rbac:roleName=classifier-operator-agent,groups=classifier.flotilla.dev,resources=classifiers,verbs=list;watch

// AgentReconciler evaluates the cluster that it runs in, and writes the version
// and the results to that cluster's report in the management cluster.
type AgentReconciler struct {
	Report types.NamespacedName
	// Cluster is the one to evaluate.
	Cluster *rest.Config

	cache    client.Reader
	compiler rule.Compiler
	session  *session.Session
	wake     wake.Source
}

// SetupWithManager adds the reconciler to a manager whose cache holds no other report.
func (r *AgentReconciler) SetupWithManager(ctx context.Context, mgr ctrl.Manager) error {
	var err error
	r.cache = mgr.GetCache()
	if r.session, err = session.Start(ctx, r.Cluster, script.NewPool(), func() { r.wake.Wake(r.Report) }); err != nil {
		return err
	}
	return operator.NewController(mgr).
		For(&v1alpha1.ClassifierReport{}).
		Watches(&v1alpha1.Classifier{}, waking(func(client.Object) []types.NamespacedName { return []types.NamespacedName{r.Report} }), builder.WithPredicates(ruleChanged())).
		WatchesRawSource(&r.wake).
		// A report has no Ready condition, so no Event is ever recorded.
		Complete(status.AsReconciler(mgr.GetClient(), mgr.GetEventRecorder(eventSource), r))
}

// Reconcile implements status.Reconciler.
func (r *AgentReconciler) Reconcile(ctx context.Context, stored *v1alpha1.ClassifierReport, _ *status.Patcher) status.Outcome {
	rules, _, err := listRules(ctx, r.cache, &r.compiler)
	if err != nil {
		return status.Retry(err)
	}
	owners := sets.New[string]()
	for _, label := range stored.Status.ManagedLabels {
		owners.Insert(label.ClassifierName)
	}
	observation := r.session.Observe(rules, owners)
	// Otherwise the operator is reporting why it does not believe the agent.
	if conditions.IsTrue(stored, v1alpha1.ConditionConnected) {
		report.SetResults(stored, rules, observation)
	}
	return status.Outcome{}
}

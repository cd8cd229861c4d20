package controllers

import (
	"context"
	"fmt"
	"slices"
	"time"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/controller-runtime/pkg/controller/controllerutil"
	"sigs.k8s.io/controller-runtime/pkg/log"

	"flotilla.dev/classifier-operator/api/v1alpha1"
	"flotilla.dev/classifier-operator/internal/agent"
	"flotilla.dev/classifier-operator/internal/fleet"
	"flotilla.dev/classifier-operator/internal/observe"
	"flotilla.dev/classifier-operator/internal/ownership"
	"flotilla.dev/classifier-operator/internal/report"
	"flotilla.dev/classifier-operator/internal/rule"
	"flotilla.dev/pkg/status"
)

// +kubebuilder:rbac:groups=classifier.flotilla.dev,resources=classifierreports,verbs=list;watch;create;patch;delete
// +kubebuilder:rbac:groups=classifier.flotilla.dev,resources=classifierreports/status,verbs=patch

// cachedReport returns nil if the cluster has no report.
func (l *labeler) cachedReport(ctx context.Context, ref fleet.Ref) (*v1alpha1.ClassifierReport, error) {
	stored := &v1alpha1.ClassifierReport{}
	if err := l.cache.Get(ctx, ref.Report(), stored); err != nil {
		return nil, client.IgnoreNotFound(err)
	}
	return stored, nil
}

// belongsTo is false for the report of an earlier cluster of the same name, and
// for one that is on its way out.
func belongsTo(stored *v1alpha1.ClassifierReport, member *fleet.Member) bool {
	return stored.DeletionTimestamp == nil &&
		slices.ContainsFunc(stored.OwnerReferences, func(owner metav1.OwnerReference) bool { return owner.UID == member.Object.UID })
}

// ensureReport returns the report as it now is in the API server, or nil.
func (l *labeler) ensureReport(ctx context.Context, member *fleet.Member, stored *v1alpha1.ClassifierReport) (*v1alpha1.ClassifierReport, error) {
	if member.Object.DeletionTimestamp != nil {
		return stored, nil
	}
	var err error
	withAgent := l.fleet.Mode == AgentSendReportsNoGateway
	if stored == nil {
		key := member.Report()
		stored = &v1alpha1.ClassifierReport{
			ObjectMeta: metav1.ObjectMeta{Namespace: key.Namespace, Name: key.Name, OwnerReferences: []metav1.OwnerReference{member.OwnerReference()}},
			Spec:       v1alpha1.ClassifierReportSpec{ClusterNamespace: member.Namespace, ClusterName: member.Name, ClusterType: member.Type},
		}
		if withAgent {
			stored.Finalizers = []string{v1alpha1.AgentFinalizer}
		}
		err = l.client.Create(ctx, stored)
	} else if withAgent && !controllerutil.ContainsFinalizer(stored, v1alpha1.AgentFinalizer) {
		patcher := status.NewPatcher(l.client, stored)
		controllerutil.AddFinalizer(stored, v1alpha1.AgentFinalizer)
		err = patcher.SaveObject(ctx)
	}
	if err != nil {
		return nil, fmt.Errorf("making the report of %s: %w", member.Ref, err)
	}
	return stored, nil
}

func (l *labeler) saveReport(ctx context.Context, link *link, stored *v1alpha1.ClassifierReport, rules rule.Set, observation report.Observation, plan ownership.Plan) error {
	patcher := status.NewPatcher(l.client, stored)
	collecting := l.fleet.Mode == CollectFromManagementCluster
	report.SetConnected(stored, observation.Problem)
	// An agent writes the results while Connected is true, and the operator while it is false.
	if collecting || observation.Problem != nil && observation.Problem.Reason != v1alpha1.ReasonPending {
		report.SetResults(stored, rules, observation)
		for i := range stored.Status.Results {
			stored.Status.Results[i].RemovalDue = false // It has been acted on already.
		}
	}
	report.SetLabels(stored, rules, observation, plan)
	if err := patcher.SaveStatus(ctx); err != nil || !collecting {
		return err
	}
	return l.retireAgent(ctx, link, stored)
}

// dropReport deletes a report, and so its agent.
func (l *labeler) dropReport(ctx context.Context, link *link, stored *v1alpha1.ClassifierReport) error {
	if stored.DeletionTimestamp == nil {
		return l.client.Delete(ctx, stored, client.Preconditions{UID: &stored.UID})
	}
	return l.retireAgent(ctx, link, stored)
}

// retireAgent revokes the credential of a report's agent, if it has one, and
// removes the agent. For as long as the report stays, it keeps trying to reach
// the cluster; for one that is being deleted, it tries once.
func (l *labeler) retireAgent(ctx context.Context, link *link, stored *v1alpha1.ClassifierReport) error {
	if !controllerutil.ContainsFinalizer(stored, v1alpha1.AgentFinalizer) {
		return nil
	}
	if !link.revoked {
		if link.installer != nil {
			link.disconnect()
		}
		if err := l.fleet.issuer.Revoke(ctx, link.ref.Report()); err != nil {
			return fmt.Errorf("revoking the agent of %s: %w", link.ref, err)
		}
		link.revoked = true
	}
	lastChance := stored.DeletionTimestamp != nil
	if config := link.kubeconfig.Config; config == nil && !lastChance {
		return nil
	} else if config != nil && !l.uninstalled(ctx, link, lastChance) {
		return nil
	}
	patcher := status.NewPatcher(l.client, stored)
	controllerutil.RemoveFinalizer(stored, v1alpha1.AgentFinalizer)
	return patcher.SaveObject(ctx)
}

// uninstalled removes the agent in the background, and wakes the cluster to ask again.
func (l *labeler) uninstalled(ctx context.Context, link *link, lastChance bool) bool {
	start := func(delay time.Duration) {
		done, config, wake := make(chan error, 1), link.kubeconfig.Config, l.waker(link)
		link.uninstall = done
		go func() {
			observe.Sleep(l.lifetime, delay)
			done <- agent.Uninstall(l.lifetime, config, link.ref.Report())
			wake()
		}()
	}
	if link.uninstall == nil {
		start(0)
	}
	select {
	case err := <-link.uninstall:
		if err != nil {
			log.FromContext(ctx).Error(err, "Cannot remove the agent, whose credential is revoked", "retrying", !lastChance)
		}
		if err == nil || lastChance {
			link.uninstall = nil
			return true
		}
		start(observe.MaxBackoff)
	default:
	}
	return false
}

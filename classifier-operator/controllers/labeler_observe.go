package controllers

import (
	"context"

	"sigs.k8s.io/controller-runtime/pkg/controller/controllerutil"

	"flotilla.dev/classifier-operator/api/v1alpha1"
	"flotilla.dev/classifier-operator/internal/fleet"
	"flotilla.dev/classifier-operator/internal/observe"
	"flotilla.dev/classifier-operator/internal/ownership"
	"flotilla.dev/classifier-operator/internal/report"
	"flotilla.dev/classifier-operator/internal/rule"
	"flotilla.dev/classifier-operator/internal/session"
	"flotilla.dev/pkg/remote"
)

// observe connects or disconnects a cluster as its object and its Secret
// require, and returns what is known of it. The report may be nil.
func (l *labeler) observe(ctx context.Context, link *link, member *fleet.Member, stored *v1alpha1.ClassifierReport, rules rule.Set) (report.Observation, error) {
	l.links.follow(link, member.Secret)
	if member.Problem != nil {
		link.disconnect()
		// Only a cluster that is being deleted is contacted again, to remove its agent.
		if member.Problem.Reason != v1alpha1.ReasonDeleting {
			link.origin, link.kubeconfig = origin{}, remote.Kubeconfig{}
		}
		return report.Unobserved(rules, member.Problem), nil
	}
	if err := l.loadKubeconfig(ctx, link, member); err != nil {
		return report.Observation{}, err
	}
	if link.problem != nil {
		return report.Unobserved(rules, link.problem), nil //nolint:nilerr // A bad kubeconfig is a result, which no retry changes.
	}
	if l.fleet.Mode == AgentSendReportsNoGateway {
		return l.observeThroughAgent(link, member, stored, rules)
	}
	if link.session == nil {
		var err error
		if link.session, err = session.Start(l.lifetime, link.kubeconfig.Config, l.fleet.scripts, l.waker(link)); err != nil {
			return report.Observation{}, err
		}
	}
	return link.session.Observe(rules, ownership.StateOf(member.Object).OwnerNames()), nil
}

func (l *labeler) waker(link *link) func() {
	return func() { l.wake.Wake(link.ref.NamespacedName) }
}

// loadKubeconfig fetches the Secret if its cached metadata has changed, and
// disconnects if the kubeconfig in it has.
func (l *labeler) loadKubeconfig(ctx context.Context, link *link, member *fleet.Member) error {
	var kubeconfig remote.Kubeconfig
	secret := fleet.NewSecret()
	err := l.cache.Get(ctx, member.Secret, secret)
	now := origin{uid: secret.UID, resourceVersion: secret.ResourceVersion, key: member.SecretKey}
	if err == nil {
		if now == link.origin {
			return nil
		}
		kubeconfig, err = remote.Read(ctx, l.live, member.Secret, member.SecretKey)
	}
	problem := member.KubeconfigProblem(err)
	if err != nil && problem == nil {
		return err
	}
	if kubeconfig.Digest != link.kubeconfig.Digest {
		link.disconnect()
	}
	link.origin, link.kubeconfig, link.problem = now, kubeconfig, problem
	return nil
}

// observeThroughAgent believes the report for as long as the agent is available.
func (l *labeler) observeThroughAgent(link *link, member *fleet.Member, stored *v1alpha1.ClassifierReport, rules rule.Set) (report.Observation, error) {
	if stored == nil || !controllerutil.ContainsFinalizer(stored, v1alpha1.AgentFinalizer) {
		return report.Unobserved(rules, observe.ErrPending), nil // Nobody would revoke a credential issued now.
	}
	if link.installer == nil {
		installer, err := l.fleet.issuer.Install(l.lifetime, link.kubeconfig.Config, link.ref.Report(), member.OwnerReference(), l.waker(link))
		if err != nil {
			return report.Observation{}, err
		}
		link.installer, link.revoked, link.uninstall = installer, false, nil
	}
	if err := link.installer.Observe(rules); err != nil {
		return report.Unobserved(rules, err), nil
	}
	return report.Observation{
		Results: rules.Results(func(r *rule.Rule) v1alpha1.ClassifierResult { return r.Find(stored.Status.Results) }),
	}, nil
}

package controllers

import (
	"cmp"
	"context"
	"errors"
	"slices"
	"time"

	"github.com/prometheus/client_golang/prometheus"
	"github.com/prometheus/client_golang/prometheus/promauto"
	corev1 "k8s.io/api/core/v1"
	ctrl "sigs.k8s.io/controller-runtime"
	"sigs.k8s.io/controller-runtime/pkg/metrics"

	infrav1 "flotilla.dev/infra-operator/api/v1alpha1"
	"flotilla.dev/infra-operator/internal/cloud"
	"flotilla.dev/infra-operator/internal/planner"
	"flotilla.dev/infra-operator/internal/site"
	"flotilla.dev/pkg/names"
	"flotilla.dev/pkg/status"
)

var launchFailures = promauto.With(metrics.Registry).NewCounter(prometheus.CounterOpts{
	Name: "flotilla_infra_launch_failures_total",
	Help: "Launches that were refused, or whose instance ended within five minutes.",
})

// retried lists the problems that the operator keeps working on.
var retried = []string{infrav1.ReasonLaunchFailed, infrav1.ReasonChangeFailed}

// report writes a plan into the status.
func report(infra *infrav1.Infra, plan planner.Plan) status.Outcome {
	current := &infra.Status
	current.Journal, current.Phase, current.Hosts, current.UnusedVolumes = plan.Journal, plan.Phase, plan.Hosts, plan.UnusedVolumes
	launchFailures.Add(float64(plan.DiedAtLaunch))

	var outcome status.Outcome
	switch {
	case len(plan.Problems) > 0 && slices.Contains(retried, plan.Problems[0].Reason):
		outcome = status.Waiting(plan.Problems[0].Reason, "%s", plan.Problems[0].Message).Warning()
	case len(plan.Problems) > 0:
		outcome = status.Stalled(plan.Problems[0].Reason, "%s", plan.Problems[0].Message)
	case infra.DeletionTimestamp != nil:
		outcome = status.Waiting(infrav1.ReasonTerminating, "%s", cmp.Or(plan.Waiting, "Nothing is left in the cloud"))
	case plan.Waiting != "":
		outcome = status.Waiting(infrav1.ReasonProvisioning, "%s", plan.Waiting)
	default:
		outcome = status.Ready(infrav1.ReasonRunning, "All machines run and have their disks")
	}
	if plan.Due.IsZero() {
		return outcome
	}
	return outcome.RetryAfter(max(time.Until(plan.Due), time.Millisecond))
}

// lookupProblem reports why there was not enough to plan with.
func lookupProblem(infra *infrav1.Infra, err error) status.Outcome {
	if !errors.Is(err, site.ErrInvalidSpec) {
		return status.Failed(infrav1.ReasonCloudUnreachable, err)
	}
	if infra.Status.Phase != infrav1.Running {
		infra.Status.Phase = infrav1.Failed
	}
	return status.Stalled(infrav1.ReasonInvalidSpec, "Nothing is changed: %v", err)
}

// announce logs a call, and emits an Event if it changed the cloud or was refused.
func (r *InfraReconciler) announce(ctx context.Context, infra *infrav1.Infra, result planner.Result) {
	answer := cloud.AnswerOf(result.Err)
	ctrl.LoggerFrom(ctx).Info("Called the cloud", "call", result.Call(), "answer", answer.String(), "created", result.Created, "error", result.Err)
	// Events with equal reason and action merge into one, so the action is the whole call.
	action := names.Clip(result.Call(), maxEventAction)
	switch answer {
	case cloud.Done:
		r.recorder.Eventf(infra, nil, corev1.EventTypeNormal, "CloudChanged", action, "%s %s", result.Call(), result.Created)
	case cloud.Refused:
		r.recorder.Eventf(infra, nil, corev1.EventTypeWarning, "CloudRefused", action, "%s: %s", result.Call(), names.Clip(result.Err.Error(), maxEventError))
		if result.Verb == cloud.Launch {
			launchFailures.Inc()
		}
	}
}

// The API server's limits on an Event, less room for the call.
const (
	maxEventAction = 128
	maxEventError  = 800
)

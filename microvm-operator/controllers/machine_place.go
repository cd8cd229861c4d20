package controllers

import (
	"context"
	"slices"
	"time"

	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/controller-runtime/pkg/controller/controllerutil"

	infrav1 "flotilla.dev/microvm-operator/api/v1alpha1"
	"flotilla.dev/microvm-operator/internal/hosts"
	"flotilla.dev/microvm-operator/internal/placement"
	"flotilla.dev/pkg/status"
)

// firstAnswerGrace is how long placement waits for a host that has only just
// been called. Without it, the first host to answer would get every machine.
const firstAnswerGrace = time.Second

// place chooses a new machine's host, stores the claim, and goes on to create its VM.
func (r *MicrovmMachineReconciler) place(ctx context.Context, machine *infrav1.MicrovmMachine, family family, patcher *status.Patcher) status.Outcome {
	name := client.ObjectKeyFromObject(machine)
	if ready, outcome := r.mayCreate(ctx, family); !ready {
		r.hosts.Release(name)
		return outcome
	}
	set, err := r.credentials.Load(ctx, family.infra)
	if err != nil {
		r.hosts.Release(name)
		return credentialsProblem(err)
	}

	entry := entryOf(machine)
	need := placement.Need{Size: entry.Size, ControlPlane: isControlPlane(machine), FailureDomain: family.machine.Spec.FailureDomain}
	pool := slices.DeleteFunc(slices.Clone(family.infra.Spec.Placement.StaticPool.Hosts), func(host infrav1.Host) bool { return !need.Admits(host) })
	views := r.hosts.Watch(name, set.ForPool(pool))
	for _, view := range views {
		if left := firstAnswerGrace - time.Since(view.Since); view.Health == hosts.Contacting && left > 0 {
			return status.Outcome{}.RetryAfter(left)
		}
	}
	if entry, err = r.ledger.Reserve(entry, need, pool, views); err != nil {
		if len(views) > 0 && !slices.ContainsFunc(views, func(view *hosts.View) bool { return !misconfigured(view) }) {
			return hostProblem(pool[0].String(), views[0].Err)
		}
		return status.Waiting(infrav1.ReasonNoHostAvailable, "Waiting for a host: %v", err)
	}

	controllerutil.AddFinalizer(machine, infrav1.MachineFinalizer)
	metav1.SetMetaDataAnnotation(&machine.ObjectMeta, infrav1.HostAnnotation, entry.Endpoint)
	metav1.SetMetaDataAnnotation(&machine.ObjectMeta, infrav1.ClaimAnnotation, entry.Claim)
	if err := patcher.SaveObject(ctx); err != nil {
		if apierrors.IsConflict(err) { // After any other error the claim may have been stored.
			r.ledger.Cancel(name)
		}
		return status.Retry(err)
	}
	r.hosts.Session(name, entry.Claim, set.For(entry.Endpoint)).MarkUnsent()
	return r.reconcileVM(ctx, machine, family, patcher)
}

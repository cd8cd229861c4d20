package controllers

import (
	"context"
	"errors"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/types"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/controller-runtime/pkg/controller/controllerutil"

	infrav1 "flotilla.dev/microvm-operator/api/v1alpha1"
	"flotilla.dev/microvm-operator/internal/credentials"
	"flotilla.dev/microvm-operator/internal/flintlock"
	"flotilla.dev/microvm-operator/internal/hosts"
	"flotilla.dev/microvm-operator/internal/lifecycle"
	"flotilla.dev/pkg/status"
	"flotilla.dev/pkg/wake"
)

// +kubebuilder:rbac:groups=infrastructure.cluster.x-k8s.io,resources=microvmmachines,verbs=list;watch;patch
// +kubebuilder:rbac:groups=infrastructure.cluster.x-k8s.io,resources=microvmmachines/status,verbs=patch

// MicrovmMachineReconciler keeps exactly one VM for each MicrovmMachine.
type MicrovmMachineReconciler struct {
	*shared
	hosts *hosts.Users
	wake  wake.Source
}

// Reconcile implements status.Reconciler.
func (r *MicrovmMachineReconciler) Reconcile(ctx context.Context, machine *infrav1.MicrovmMachine, patcher *status.Patcher) status.Outcome {
	family, err := r.familyOf(ctx, machine)
	if err != nil {
		return status.Retry(err)
	}
	served := r.Serves(machine)
	if served {
		family.label(machine)
	}
	if !served || r.notePause(machine, family.cluster) {
		r.Forget(client.ObjectKeyFromObject(machine))
		return status.Outcome{}
	}

	var outcome status.Outcome
	switch endpoint, _ := machine.Location(); {
	case endpoint != "":
		outcome = r.reconcileVM(ctx, machine, family, patcher)
	case machine.DeletionTimestamp != nil:
		controllerutil.RemoveFinalizer(machine, infrav1.MachineFinalizer)
	default:
		outcome = r.place(ctx, machine, family, patcher)
	}
	return outcome.Also(infrav1.MicrovmReady)
}

// Forget implements status.Forgetter.
func (r *MicrovmMachineReconciler) Forget(machine types.NamespacedName) {
	r.hosts.Release(machine)
}

// reconcileVM takes one step for a machine that has a host.
func (r *MicrovmMachineReconciler) reconcileVM(ctx context.Context, machine *infrav1.MicrovmMachine, family family, patcher *status.Patcher) status.Outcome {
	deleting := machine.DeletionTimestamp != nil
	session, outcome := r.session(ctx, machine, family)
	if session == nil {
		return outcome
	}
	endpoint, uid := machine.Location()
	seen := session.Observe()
	plan := lifecycle.Decide(lifecycle.Machine{Claim: machine.Claim(), UID: uid, Deleting: deleting}, seen)
	session.Follow(plan.Follow)
	adopted := plan.VM != nil && plan.UID != seen.Created && (uid == "" || machine.Status.FailureDomain == "")

	// Which VM is the machine's is stored before any other is deleted.
	if plan.UID != uid {
		machine.Spec.ProviderID = infrav1.ProviderID(endpoint, plan.UID)
	}
	if !deleting {
		controllerutil.AddFinalizer(machine, infrav1.MachineFinalizer)
	}
	if err := patcher.SaveObject(ctx); err != nil {
		return status.Retry(err)
	}
	if adopted {
		r.recorder.Eventf(machine, nil, corev1.EventTypeNormal, "MicrovmAdopted", "Adopt", "Adopted microVM %s on host %s", plan.UID, endpoint)
	}

	switch {
	case plan.Phase == lifecycle.Deleted:
		controllerutil.RemoveFinalizer(machine, infrav1.MachineFinalizer)
	case plan.Delete != nil:
		if plan.Delete.UID != plan.UID {
			r.recorder.Eventf(machine, nil, corev1.EventTypeWarning, "DuplicateDeleted", "Delete", "Deleting microVM %s, the late result of an earlier create", plan.Delete.UID)
		}
		session.Delete(*plan.Delete)
	case plan.Check:
		session.Check(plan.UID)
	case plan.Create:
		request, outcome := r.request(ctx, machine, family)
		if request == nil {
			session.Follow(false)
			return outcome
		}
		session.Create(request)
	}
	return report(machine, plan, seen)
}

// session returns the machine's session with its host, or nil and the reason.
func (r *MicrovmMachineReconciler) session(ctx context.Context, machine *infrav1.MicrovmMachine, family family) (*hosts.Session, status.Outcome) {
	name := client.ObjectKeyFromObject(machine)
	outcome := status.Waiting(infrav1.ReasonWaitingForClusterInfra, "The MicrovmCluster, which says how to reach the host, does not exist")
	if family.infra != nil {
		set, err := r.credentials.Load(ctx, family.infra)
		if err == nil {
			endpoint, _ := machine.Location()
			return r.hosts.Session(name, machine.Claim(), set.For(endpoint)), status.Outcome{}
		}
		if outcome = credentialsProblem(err); !errors.Is(err, credentials.ErrInvalid) {
			return nil, outcome
		}
	}
	// Deleting a namespace takes its Secrets before its machines. The open
	// connection still serves to delete their VMs.
	if machine.DeletionTimestamp != nil {
		return r.hosts.Held(name), outcome
	}
	return nil, outcome
}

// request describes the machine's VM, or returns nil and what is missing.
func (r *MicrovmMachineReconciler) request(ctx context.Context, machine *infrav1.MicrovmMachine, family family) (*flintlock.Request, status.Outcome) {
	if ready, outcome := r.mayCreate(ctx, family); !ready {
		return nil, outcome
	}
	secret := bootstrapSecret(family.machine)
	data, err := r.credentials.Data(ctx, machine.Namespace, secret)
	if err != nil {
		return nil, status.Retry(err)
	}
	if len(data["value"]) == 0 {
		return nil, status.Waiting(infrav1.ReasonWaitingForBootstrapData, "Secret %s has no key 'value'", secret)
	}
	request, err := flintlock.NewRequest(machine, flintlock.Guest{
		Cluster:       family.cluster.Name,
		ClusterKeys:   family.infra.Spec.SSHPublicKeys,
		BootstrapData: data["value"],
	})
	return request, status.Retry(err)
}

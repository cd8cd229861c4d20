package controllers

import (
	"fmt"
	"net/netip"

	clusterv1 "sigs.k8s.io/cluster-api/api/core/v1beta2"

	infrav1 "flotilla.dev/microvm-operator/api/v1alpha1"
	"flotilla.dev/microvm-operator/internal/flintlock"
	"flotilla.dev/microvm-operator/internal/hosts"
	"flotilla.dev/microvm-operator/internal/lifecycle"
	"flotilla.dev/pkg/status"
)

// report writes what a plan found into the machine's status.
func report(machine *infrav1.MicrovmMachine, plan lifecycle.Plan, seen hosts.Observation) status.Outcome {
	host, _ := machine.Location()
	current := &machine.Status
	if plan.Phase == lifecycle.Creating && seen.Fresh {
		return status.Deferred(hosts.ReplyGrace)
	}
	switch plan.Phase {
	case lifecycle.Undecided, lifecycle.Deleted:
		return status.Outcome{}
	case lifecycle.HostUnreachable:
		current.VMState = infrav1.VMStateUnknown
		return hostProblem(host, seen.HostErr)
	case lifecycle.Deleting:
		current.Ready = false
		if seen.Err != nil {
			return status.Waiting(infrav1.ReasonMicrovmDeleteFailed, "Host %s failed to delete the microVM; trying again: %s", host, flintlock.Describe(seen.Err)).Warning()
		}
		return status.Waiting(infrav1.ReasonMicrovmDeleting, "Waiting for host %s to confirm that the microVM is gone", host)
	}

	current.FailureDomain, current.Addresses = host, addresses(machine)
	current.Ready, current.FailureReason, current.FailureMessage = false, "", ""
	switch {
	case plan.Phase == lifecycle.Vanished:
		return fail(current, infrav1.VMStateDeleted, infrav1.ReasonMicrovmNotFound, fmt.Sprintf("Host %s has no microVM %s of this name", host, plan.UID))
	case plan.Phase == lifecycle.Creating && flintlock.IsRefusal(seen.CreateErr):
		current.VMState = infrav1.VMStatePending
		return status.Waiting(infrav1.ReasonCreateRejected, "Host %s refused to create the microVM: %s", host, flintlock.Describe(seen.CreateErr)).Warning()
	case plan.Phase == lifecycle.Creating, plan.VM.State == flintlock.Pending:
		current.VMState = infrav1.VMStatePending
		return status.Waiting(infrav1.ReasonMicrovmPending, "Creating the microVM on host %s", host)
	case plan.VM.State == flintlock.Created:
		current.VMState, current.Ready, current.Initialization.Provisioned = infrav1.VMStateRunning, true, true
		return status.Ready(infrav1.ReasonMicrovmRunning, "MicroVM %s runs on host %s", plan.UID, host)
	case plan.VM.State == flintlock.Failed:
		return fail(current, infrav1.VMStateFailed, infrav1.ReasonMicrovmProvisionFailed, fmt.Sprintf("Host %s gave up on microVM %s; only flintlockd's log says why", host, plan.UID))
	case plan.VM.State == flintlock.Deleting:
		current.VMState = infrav1.VMStateDeleted
		return status.Waiting(infrav1.ReasonMicrovmDeleting, "Somebody else is deleting microVM %s on host %s", plan.UID, host).Warning()
	default:
		current.VMState = infrav1.VMStateUnknown
		return status.Waiting(infrav1.ReasonMicrovmUnknownState, "Host %s reports state %s, which this version does not know", host, plan.VM.State).Warning()
	}
}

func fail(current *infrav1.MicrovmMachineStatus, state infrav1.VMState, reason, message string) status.Outcome {
	message += ". It is never recreated: delete the Machine, or let a MachineHealthCheck replace it"
	current.VMState, current.FailureReason, current.FailureMessage = state, reason, message
	return status.Stalled(reason, "%s", message)
}

func addresses(machine *infrav1.MicrovmMachine) clusterv1.MachineAddresses {
	result := clusterv1.MachineAddresses{{Type: clusterv1.MachineHostName, Address: machine.Name}}
	for _, device := range machine.Spec.NetworkInterfaces {
		if prefix, err := netip.ParsePrefix(device.Address); err == nil {
			result = append(result, clusterv1.MachineAddress{Type: clusterv1.MachineInternalIP, Address: prefix.Addr().String()})
		}
	}
	return result
}

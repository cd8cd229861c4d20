package controllers

import (
	"context"

	toolscache "k8s.io/client-go/tools/cache"
	"k8s.io/client-go/util/workqueue"
	clusterv1 "sigs.k8s.io/cluster-api/api/core/v1beta2"
	"sigs.k8s.io/controller-runtime/pkg/cache"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/controller-runtime/pkg/reconcile"
	"sigs.k8s.io/controller-runtime/pkg/source"

	infrav1 "flotilla.dev/microvm-operator/api/v1alpha1"
	"flotilla.dev/microvm-operator/internal/flintlock"
	"flotilla.dev/microvm-operator/internal/lifecycle"
	"flotilla.dev/microvm-operator/internal/placement"
)

// feedLedger keeps the ledger equal to the stored machines, paused and filtered
// ones included. The source that it returns starts once the ledger is complete.
func feedLedger(ctx context.Context, informers cache.Informers, ledger *placement.Ledger) (source.Source, error) {
	informer, err := informers.GetInformer(ctx, &infrav1.MicrovmMachine{})
	if err != nil {
		return nil, err
	}
	record := func(item any) {
		if entry := entryOf(item.(*infrav1.MicrovmMachine)); entry.Endpoint != "" {
			ledger.Record(entry)
		}
	}
	registration, err := informer.AddEventHandler(toolscache.ResourceEventHandlerFuncs{
		AddFunc:    record,
		UpdateFunc: func(_, item any) { record(item) },
		DeleteFunc: func(item any) {
			if tombstone, ok := item.(toolscache.DeletedFinalStateUnknown); ok {
				item = tombstone.Obj
			}
			machine := item.(*infrav1.MicrovmMachine)
			ledger.Forget(client.ObjectKeyFromObject(machine), machine.UID)
		},
	})
	return source.Func(func(ctx context.Context, _ workqueue.TypedRateLimitingInterface[reconcile.Request]) error {
		toolscache.WaitForCacheSync(ctx.Done(), registration.HasSynced)
		return ctx.Err()
	}), err
}

func entryOf(machine *infrav1.MicrovmMachine) placement.Entry {
	endpoint, uid := machine.Location()
	group := "deployment/" + machine.Labels[clusterv1.MachineDeploymentNameLabel]
	if isControlPlane(machine) {
		group = "control-plane"
	}
	return placement.Entry{
		Machine:  lifecycle.Machine{Claim: machine.Claim(), UID: uid},
		Name:     client.ObjectKeyFromObject(machine),
		Object:   machine.UID,
		Endpoint: endpoint,
		Group:    machine.Namespace + "/" + clusterName(machine) + "/" + group,
		Size:     flintlock.Size{VMs: 1, VCPU: machine.Spec.VCPU, MemoryMB: machine.Spec.MemoryMB},
	}
}

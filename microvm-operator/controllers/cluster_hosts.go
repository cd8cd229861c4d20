package controllers

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/prometheus/client_golang/prometheus"
	"github.com/prometheus/client_golang/prometheus/promauto"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/controller-runtime/pkg/metrics"

	infrav1 "flotilla.dev/microvm-operator/api/v1alpha1"
	"flotilla.dev/microvm-operator/internal/credentials"
	"flotilla.dev/microvm-operator/internal/flintlock"
	"flotilla.dev/microvm-operator/internal/hosts"
	"flotilla.dev/pkg/conditions"
	"flotilla.dev/pkg/names"
	"flotilla.dev/pkg/status"
)

const (
	maxOrphansShown = 20
	maxHostText     = 512
)

var orphans = promauto.With(metrics.Registry).NewGaugeVec(prometheus.GaugeOpts{
	Name: "flotilla_microvm_orphans",
	Help: "VMs on a MicrovmCluster's hosts that look like its own but belong to no machine.",
}, []string{"namespace", "name"})

// reportHosts sets the hosts' status, the failure domains and HostsReachable,
// and returns what they mean for Ready.
func (r *MicrovmClusterReconciler) reportHosts(ctx context.Context, infra *infrav1.MicrovmCluster) status.Outcome {
	pool := infra.Spec.Placement.StaticPool.Hosts
	set, err := r.credentials.Load(ctx, infra)
	var views []*hosts.View
	switch {
	case err == nil:
		views = r.hosts.Watch(client.ObjectKeyFromObject(infra), set.ForPool(pool))
	case errors.Is(err, credentials.ErrInvalid):
		r.hosts.Release(client.ObjectKeyFromObject(infra))
		views = slices.Repeat([]*hosts.View{{Health: hosts.Unreachable, Err: err}}, len(pool))
	default:
		return status.Retry(err)
	}

	previous := map[string]infrav1.HostStatus{}
	for _, host := range infra.Status.Hosts {
		previous[host.Endpoint] = host
	}
	infra.Status.Hosts, infra.Status.FailureDomains = nil, nil
	var down []string
	var firstDown, reachable, orphanCount int
	for i, host := range pool {
		current, hostOrphans := r.hostStatus(infra, previous[host.Endpoint], views[i])
		current.Endpoint = host.Endpoint
		orphanCount += hostOrphans
		if current.Reachable {
			reachable++
		} else if current.Message != "" {
			if down = append(down, host.String()); len(down) == 1 {
				firstDown = i
			}
		}
		infra.Status.Hosts = append(infra.Status.Hosts, current)
		infra.Status.FailureDomains = append(infra.Status.FailureDomains, infrav1.FailureDomain{
			Name:         host.Endpoint,
			ControlPlane: new(host.AllowsControlPlane() && !host.Capacity.Drained() && current.Message == ""),
		})
	}
	orphans.WithLabelValues(infra.Namespace, infra.Name).Set(float64(orphanCount))

	cause := views[firstDown]
	switch {
	case reachable == len(pool):
		conditions.Set(infra, infrav1.HostsReachable, metav1.ConditionTrue, infrav1.ReasonAnswering, "Every host answers")
	case len(down) == 0:
		conditions.Set(infra, infrav1.HostsReachable, metav1.ConditionUnknown, infrav1.ReasonContactingHosts, "Waiting for the hosts' first answers")
	case cause.Health == hosts.Unreachable:
		conditions.Set(infra, infrav1.HostsReachable, metav1.ConditionFalse, hostReason(cause.Err),
			fmt.Sprintf("%d of %d hosts cannot be used (status.hosts says why): %s", len(down), len(pool), strings.Join(down, ", ")))
	}
	switch {
	case reachable > 0:
		return status.Ready(infrav1.ReasonProvisioned, "Machines can be placed")
	case len(down) < len(pool):
		return status.Waiting(infrav1.ReasonContactingHosts, "Waiting for the hosts' first answers")
	case cause.Health == hosts.Unreachable:
		return hostProblem(down[0], cause.Err)
	default:
		return status.Outcome{}
	}
}

// hostStatus returns a host's status and its number of orphans. Where the view
// has no verdict yet, as after a restart, the previous status stands.
func (r *MicrovmClusterReconciler) hostStatus(infra *infrav1.MicrovmCluster, current infrav1.HostStatus, view *hosts.View) (infrav1.HostStatus, int) {
	switch view.Health {
	case hosts.Answering:
		current.Reachable, current.Message = true, ""
	case hosts.Unreachable:
		current.Reachable, current.Message = false, names.Clip(flintlock.Describe(view.Err), maxHostText)
	}
	if view.ListedAt.IsZero() {
		return current, len(current.Orphans)
	}
	current.VMs, current.UsedVCPU, current.UsedMemoryMB = view.Used.VMs, view.Used.VCPU, view.Used.MemoryMB

	var found []string
	for name, vms := range view.VMs {
		for _, vm := range vms {
			if name.Namespace == infra.Namespace && vm.Platform == flintlock.Platform &&
				(vm.Cluster == "" || vm.Cluster == clusterName(infra)) && !r.ledger.Owns(vm) {
				found = append(found, names.Clip(name.Name+"/"+vm.UID, maxHostText))
			}
		}
	}
	slices.Sort(found)
	current.Orphans = found[:min(len(found), maxOrphansShown)]
	return current, len(found)
}

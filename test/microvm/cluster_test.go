package microvm

import (
	"encoding/base64"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/require"
	"github.com/weaveworks-liquidmetal/flintlock/api/types"
	clusterv1 "sigs.k8s.io/cluster-api/api/core/v1beta2"

	infrav1 "flotilla.dev/microvm-operator/api/v1alpha1"
	"flotilla.dev/pkg/conditions"
	"flotilla.dev/test/flintlocksim"
)

// foreignVM describes a VM that somebody else made.
func foreignVM(namespace, name, metaData string) *types.MicroVMSpec {
	return &types.MicroVMSpec{
		Namespace: namespace, Id: name, Vcpu: 1, MemoryInMb: 1024,
		Metadata: map[string]string{"meta-data": base64.StdEncoding.EncodeToString([]byte(metaData))},
	}
}

func TestScenario02_ClusterWaitsForAnEndpoint(t *testing.T) {
	s := prepare(t, 2)
	s.infra.Spec.ControlPlaneEndpoint = infrav1.APIEndpoint{}
	s.infra.Spec.Placement.StaticPool.Hosts[1].ControlPlaneAllowed = new(false)
	s.create()
	s.WaitReason(t, s.infra, conditions.Ready, infrav1.ReasonWaitingForEndpoint)
	require.False(t, s.infra.Status.Initialization.Provisioned)

	s.Edit(t, s.owner, func() { s.owner.Spec.ControlPlaneEndpoint = clusterv1.APIEndpoint{Host: "127.0.0.1", Port: 6443} })
	s.WaitReady(t, s.infra)
	require.True(t, s.infra.Status.Initialization.Provisioned)
	require.True(t, s.infra.Status.Ready)
	require.Equal(t, infrav1.FailureDomains{
		{Name: s.hosts[0].Endpoint, ControlPlane: new(true)},
		{Name: s.hosts[1].Endpoint, ControlPlane: new(false)},
	}, s.infra.Status.FailureDomains)

	s.Edit(t, s.infra, func() { s.infra.Spec.Placement.StaticPool.Hosts[0].Capacity.VCPU = new(int64(0)) })
	s.WaitReady(t, s.infra)
	require.False(t, *s.infra.Status.FailureDomains[0].ControlPlane, "a drained host would hold a replacement for ever")

	for _, host := range s.hosts {
		host.Stop()
	}
	s.WaitReason(t, s.infra, conditions.Ready, infrav1.ReasonHostUnreachable)
	require.True(t, s.infra.Status.Initialization.Provisioned)
}

func TestClusterReportsItsAPIServer(t *testing.T) {
	s := prepare(t, 1)
	s.create()
	s.WaitReason(t, s.infra, infrav1.LoadBalancerAvailable, infrav1.ReasonWaitingForKubeconfig)
	working := string(s.AccountKubeconfig(t, "workload"))
	secret := s.secret("edge-kubeconfig", map[string]string{"value": "x"})
	s.Create(t, secret)
	for _, step := range []struct{ kubeconfig, reason string }{
		{working, infrav1.ReasonAnswering},
		{strings.Replace(working, "token:", "tokenFile:", 1), infrav1.ReasonKubeconfigInvalid},
		{strings.Replace(working, strings.TrimSuffix(s.Config.Host, "/"), "https://"+s.hosts[0].Endpoint, 1), infrav1.ReasonNotAnswering},
	} {
		s.Edit(t, secret, func() { secret.Data["value"] = []byte(step.kubeconfig) })
		s.WaitReason(t, s.infra, infrav1.LoadBalancerAvailable, step.reason)
		s.WaitReady(t, s.infra)
	}
}

func TestScenario13_OrphansSurviveAndAreNeverAdopted(t *testing.T) {
	s := prepare(t, 1)
	host := s.hosts[0]
	namesake := host.Add(foreignVM(s.namespace, "worker", "{platform: liquid_metal, cluster_name: edge, claim: another}")).Spec.GetUid()
	nameless := host.Add(foreignVM(s.namespace, "old", "{platform: liquid_metal}")).Spec.GetUid()
	host.Add(foreignVM(s.namespace, "neighbour", "{platform: liquid_metal, cluster_name: other}"))
	host.Add(foreignVM("elsewhere", "stranger", "{platform: liquid_metal, cluster_name: edge}"))
	host.Add(foreignVM(s.namespace, "by-hand", "[not, a, map"))
	s.create()

	m := s.running("worker")
	require.NotEqual(t, namesake, m.uid())
	s.WaitFor(t, s.infra, func(c require.TestingT) {
		require.Equal(c, []infrav1.HostStatus{{
			Endpoint: host.Endpoint, Reachable: true, VMs: 6, UsedVCPU: 7, UsedMemoryMB: 7168,
			Orphans: []string{"old/" + nameless, "worker/" + namesake},
		}}, s.infra.Status.Hosts)
	})

	thief := s.add("thief", func(m machine) { m.Spec.ProviderID = infrav1.ProviderID(host.Endpoint, nameless) })
	s.reason(thief, infrav1.ReasonMicrovmNotFound)
	s.remove(thief)
	s.remove(m)
	s.Delete(t, s.infra)
	s.WaitGone(t, s.infra)
	require.Len(t, host.VMs(), 5)
	require.Equal(t, 1, host.Counts().Deletes)
}

func TestScenario14_LargeListsCapacityAndNoWritesWhenSettled(t *testing.T) {
	s := prepare(t, 2)
	for range 5 {
		large := foreignVM("elsewhere", "large", "{}")
		large.Metadata["user-data"] = strings.Repeat("A", 1<<20)
		s.hosts[0].Add(large)
	}
	s.hosts[1].Stop()
	s.create()
	template := &infrav1.MicrovmMachineTemplate{ObjectMeta: s.meta("small")}
	template.Spec.Template.Spec = s.draft("").Spec
	s.Create(t, template)
	s.WaitFor(t, template, func(c require.TestingT) {
		require.Equal(c, "2", template.Status.Capacity.CPU.String())
		require.Equal(c, "2Gi", template.Status.Capacity.Memory.String())
	})

	s.running("worker")
	pinned := s.add("pinned", func(m machine) { m.owner.Spec.FailureDomain = s.hosts[1].Endpoint })
	s.reason(pinned, infrav1.ReasonNoHostAvailable)
	s.WaitReason(t, s.infra, infrav1.HostsReachable, infrav1.ReasonHostUnreachable)
	s.WaitFor(t, s.infra, func(c require.TestingT) { require.EqualValues(c, 6, s.infra.Status.Hosts[0].VMs) })
	s.RequireSettled(t, 12*time.Second, func() { s.manager.Restart(t) }, s.namespace)
}

func TestWatchFilterAndExternalManagement(t *testing.T) {
	s := prepare(t, 1, "--watch-filter", "blue")
	blue := map[string]string{clusterv1.WatchLabel: "blue"}
	s.infra.Labels, s.infra.Annotations = blue, map[string]string{clusterv1.ManagedByAnnotation: "somebody"}
	s.create()
	ignored := s.add("ignored")
	served := s.running("served", func(m machine) { m.Labels = blue })
	s.requireVMsOf(t, served)
	s.Refresh(t, ignored.MicrovmMachine)
	s.Refresh(t, s.infra)
	require.Zero(t, ignored.Status)
	require.Zero(t, s.infra.Status)
}

func TestAStatusThatArrivesLateIsCorrected(t *testing.T) {
	s := prepare(t, 1)
	worker := s.create().running("worker")
	s.RequireCorrected(t, worker.MicrovmMachine, s.infra)
}

func TestLeaderHandsOverAndTheStandbyWritesNothing(t *testing.T) {
	t.Parallel()
	s := prepareOn(t, startPool(t, 1, flintlocksim.Options{}), "--leader-elect")
	s.create()
	first := s.running("first")
	standby := s.StartManager(t, binary, "--leader-elect", "--namespace", s.namespace)
	second := s.running("second")
	require.NotContains(t, standby.Log(t), "Starting workers")
	require.Equal(t, 1, s.hosts.counts().Connections)

	s.manager.Stop()
	require.Zero(t, s.manager.ExitCode())
	s.requireVMsOf(t, first, second, s.running("third"))
}

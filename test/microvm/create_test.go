package microvm

import (
	"encoding/base64"
	"errors"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/require"
	"github.com/weaveworks-liquidmetal/flintlock/api/types"
	"github.com/weaveworks-liquidmetal/flintlock/client/cloudinit/userdata"
	clusterv1 "sigs.k8s.io/cluster-api/api/core/v1beta2"

	infrav1 "flotilla.dev/microvm-operator/api/v1alpha1"
	"flotilla.dev/pkg/conditions"
	"flotilla.dev/test/flintlocksim"
	"flotilla.dev/test/harness"
)

func TestScenario03_MachineWaitsThenRunsAsSpecified(t *testing.T) {
	s := prepare(t, 1)
	host := s.hosts[0]
	s.infra.Spec.SSHPublicKeys = infrav1.SSHPublicKeys{{User: "ops", AuthorizedKeys: []string{"ssh-ed25519 AAAA ops"}}}
	s.create()
	m := s.add("1234", func(m machine) {
		m.owner.Spec.Bootstrap.DataSecretName = new("later")
		m.Spec.Provider, m.Spec.Labels, m.Spec.KernelCmdline = "cloudhypervisor", map[string]infrav1.Value{"team": "a"}, map[string]infrav1.Value{"quiet": ""}
		m.Spec.Initrd = &infrav1.ImageFile{Image: "initrd", Filename: "initrd.img"}
		m.Spec.RootVolume.MountPoint = "/"
		m.Spec.Volumes = []infrav1.Volume{{ID: "modules", Image: "modules", ReadOnly: true, MountPoint: "/lib/modules"}, {ID: "share", VirtiofsPath: "/srv"}}
		m.Spec.NetworkInterfaces = append(m.Spec.NetworkInterfaces, infrav1.NetworkInterface{
			GuestDeviceName: "eth2", Type: infrav1.InterfaceMacvtap, GuestMAC: "02-00-00-00-00-01",
			Address: "192.0.2.5/24", Gateway: "192.0.2.1", Nameservers: []infrav1.IP{"192.0.2.53"},
		})
	})
	s.reason(m, infrav1.ReasonWaitingForBootstrapData)
	require.Empty(t, m.Finalizers)
	require.Zero(t, host.Counts().Creates)

	s.Create(t, s.secret("later", map[string]string{"value": bootstrapData}))
	s.ready(m)
	s.requireVMsOf(t, m)
	s.WaitEvent(t, m.MicrovmMachine, infrav1.ReasonMicrovmRunning)
	require.True(t, conditions.IsTrue(m, infrav1.MicrovmReady))
	require.True(t, m.Status.Ready)
	require.True(t, m.Status.Initialization.Provisioned)
	require.Equal(t, infrav1.VMStateRunning, m.Status.VMState)
	require.Equal(t, host.Endpoint, m.Status.FailureDomain)
	require.Equal(t, clusterv1.MachineAddresses{{Type: "Hostname", Address: "1234"}, {Type: "InternalIP", Address: "192.0.2.5"}}, m.Status.Addresses)

	request := host.Request(m.uid())
	require.Equal(t, []string{s.namespace, "1234", "cloudhypervisor"}, []string{request.Namespace, request.Id, request.GetProvider()})
	require.Equal(t, []int32{2, 2048}, []int32{request.Vcpu, request.MemoryInMb})
	require.Equal(t, map[string]string{"team": "a", "cluster-name": "edge"}, request.Labels)
	require.EqualExportedValues(t, &types.Kernel{Image: "kernel", Filename: new("boot/vmlinux"), Cmdline: map[string]string{"quiet": ""}, AddNetworkConfig: true}, request.Kernel)
	require.EqualExportedValues(t, &types.Initrd{Image: "initrd", Filename: new("initrd.img")}, request.Initrd)
	require.EqualExportedValues(t, &types.Volume{Id: "root", Source: &types.VolumeSource{ContainerSource: new("node")}}, request.RootVolume)
	require.EqualExportedValues(t, &types.Volume{
		Id: "modules", IsReadOnly: true, MountPoint: new("/lib/modules"), Source: &types.VolumeSource{ContainerSource: new("modules")},
	}, request.AdditionalVolumes[0])
	require.Equal(t, "/srv", flintlocksim.Virtiofs(request.AdditionalVolumes[1]))
	require.Regexp(t, `^.[26ae](:..){5}$`, request.Interfaces[0].GetGuestMac())
	require.EqualExportedValues(t, &types.NetworkInterface{
		DeviceId: "eth2", Type: types.NetworkInterface_MACVTAP, GuestMac: new("02:00:00:00:00:01"),
		Address: &types.StaticAddress{Address: "192.0.2.5/24", Gateway: new("192.0.2.1/24"), Nameservers: []string{"192.0.2.53"}},
	}, request.Interfaces[1])

	require.Equal(t, base64.StdEncoding.EncodeToString([]byte(bootstrapData)), request.Metadata["user-data"])
	var meta map[string]string
	require.NoError(t, flintlocksim.Decode(request, "meta-data", &meta))
	require.Equal(t, map[string]string{
		"local_hostname": "1234", "platform": "liquid_metal", "vm_host": host.Endpoint, "cluster_name": "edge", "claim": m.Claim(),
	}, meta)
	var vendor userdata.UserData
	require.NoError(t, flintlocksim.Decode(request, "vendor-data", &vendor))
	require.Equal(t, userdata.UserData{
		HostName:     "1234",
		Users:        []userdata.User{{Name: "ops", SSHAuthorizedKeys: []string{"ssh-ed25519 AAAA ops"}}},
		BootCommands: []string{"ln -sf /run/systemd/resolve/stub-resolv.conf /etc/resolv.conf"},
	}, vendor)

	s.running(strings.Repeat("n", 253))
}

func TestScenario04_LostRepliesLeaveOneVM(t *testing.T) {
	s := prepare(t, 1)
	s.hosts[0].Change(func(b *flintlocksim.Behaviour) {
		b.LoseReplies, b.FailAfterStoring, b.CreateLate = 3, 3, []time.Duration{3 * time.Second}
	})
	machines := s.create().addMany("worker", 7)
	s.ready(machines...)
	s.requireVMsOf(t, machines...)
	require.Equal(t, 7, s.hosts.counts().Creates)
	s.WaitEvent(t, machines[0].MicrovmMachine, "MicrovmAdopted")
}

func TestScenario04_VeryLateCreateIsDeleted(t *testing.T) {
	s := prepare(t, 1)
	host := s.hosts[0]
	host.Change(func(b *flintlocksim.Behaviour) { b.CreateLate = []time.Duration{time.Hour} })
	started := time.Now()
	m := s.create().running("worker")
	require.Greater(t, time.Since(started), 15*time.Second)
	require.Equal(t, 2, host.Counts().Creates)

	host.Add(host.Request(m.uid())) // The first create arrives.
	s.WaitEvent(t, m.MicrovmMachine, "DuplicateDeleted")
	harness.Eventually(t, func(c require.TestingT) { s.requireVMsOf(c, m) })
}

func TestScenario04_KilledMidCreateLeavesOneVM(t *testing.T) {
	s := prepare(t, 2)
	s.create().WaitReason(t, s.infra, infrav1.HostsReachable, infrav1.ReasonAnswering)
	s.hosts[0].Change(func(b *flintlocksim.Behaviour) { b.HoldReplies = true })
	s.hosts[1].Change(func(b *flintlocksim.Behaviour) { b.CreateLate = []time.Duration{time.Hour} })
	machines := s.addMany("worker", 2)
	s.waitForCreates(2)
	s.manager.Restart(t)
	s.ready(machines...)
	s.requireVMsOf(t, machines...)
	require.Equal(t, 1, s.hosts[0].Counts().Creates)
}

func TestRejectedCreateQuotesTheHost(t *testing.T) {
	s := prepare(t, 1)
	m := s.create().add("worker", func(m machine) { m.Spec.NetworkInterfaces[0].Type = infrav1.InterfaceMacvtap })
	require.Contains(t, s.reason(m, infrav1.ReasonCreateRejected), "macvtap network interfaces not supported")
	s.remove(m)
	require.Empty(t, s.hosts.vms())
}

func TestScenario10_FailedAndVanishedVMsAreNeverRecreated(t *testing.T) {
	t.Parallel()
	s := prepareOn(t, startPool(t, 1, flintlocksim.Options{RetryDelay: time.Millisecond}))
	host := s.hosts[0]
	vanished, odd := s.create().running("vanished"), s.running("odd")
	host.Change(func(b *flintlocksim.Behaviour) {
		b.FailStarts, b.GetError = true, errors.New("containerd: socket not found")
	})
	failed := s.add("failed")
	host.Remove(vanished.uid())
	host.ForceState(odd.uid(), 9)
	s.reason(odd, infrav1.ReasonMicrovmUnknownState)
	s.reason(failed, infrav1.ReasonMicrovmProvisionFailed)
	require.Equal(t, infrav1.VMStateFailed, failed.Status.VMState)
	require.Equal(t, infrav1.ReasonMicrovmProvisionFailed, failed.Status.FailureReason)

	// An error that merely contains "not found" confirms nothing.
	harness.Eventually(t, func(c require.TestingT) { require.Greater(c, host.Counts().Gets, 1) })
	s.Refresh(t, vanished.MicrovmMachine)
	require.Empty(t, vanished.Status.FailureReason)
	host.Change(func(b *flintlocksim.Behaviour) { b.GetError = nil })
	s.reason(vanished, infrav1.ReasonMicrovmNotFound)
	require.NotEmpty(t, vanished.Status.FailureMessage)
	require.False(t, vanished.Status.Ready)
	require.True(t, vanished.Status.Initialization.Provisioned)

	s.WaitFor(t, s.infra, func(c require.TestingT) { require.EqualValues(c, 2, s.infra.Status.Hosts[0].VMs) })
	s.RequireSettled(t, 22*time.Second, func() { s.manager.Restart(t) }, s.namespace)
	require.Equal(t, 3, host.Counts().Creates)
}

package flintlocksim_test

import (
	"testing"
	"time"

	"github.com/stretchr/testify/require"
	microvmv1 "github.com/weaveworks-liquidmetal/flintlock/api/services/microvm/v1alpha1"
	"github.com/weaveworks-liquidmetal/flintlock/api/types"
	"google.golang.org/grpc"
	"google.golang.org/grpc/codes"
	"google.golang.org/grpc/credentials/insecure"
	"google.golang.org/grpc/status"

	"flotilla.dev/test/flintlocksim"
	"flotilla.dev/test/harness"
)

func connect(t *testing.T, options flintlocksim.Options) (*flintlocksim.Host, microvmv1.MicroVMClient) {
	host := flintlocksim.Start(t, options)
	connection, err := grpc.NewClient("passthrough:///"+host.Endpoint, grpc.WithTransportCredentials(insecure.NewCredentials()))
	require.NoError(t, err)
	t.Cleanup(func() { require.NoError(t, connection.Close()) })
	return host, microvmv1.NewMicroVMClient(connection)
}

func request(edit func(*types.MicroVMSpec)) *microvmv1.CreateMicroVMRequest {
	spec := &types.MicroVMSpec{
		Id: "vm", Namespace: "ns", Vcpu: 1, MemoryInMb: 1024,
		Kernel:     &types.Kernel{Image: "kernel", Filename: new("vmlinux")},
		RootVolume: &types.Volume{Id: "root", Source: &types.VolumeSource{ContainerSource: new("root")}},
		Interfaces: []*types.NetworkInterface{{DeviceId: "eth1", Type: types.NetworkInterface_TAP}},
	}
	edit(spec)
	return &microvmv1.CreateMicroVMRequest{Microvm: spec}
}

func TestCreateIsNotIdempotentAndForgetsFields(t *testing.T) {
	host, api := connect(t, flintlocksim.Options{Delay: time.Hour})
	create := request(func(spec *types.MicroVMSpec) {
		spec.Uid, spec.Labels, spec.Provider = new("mine"), map[string]string{"a": "b"}, new("firecracker")
		spec.AdditionalVolumes = []*types.Volume{{Id: "data", MountPoint: new("/data"), Source: spec.RootVolume.Source}}
	})
	for range 2 {
		_, err := api.CreateMicroVM(t.Context(), create)
		require.NoError(t, err)
	}
	require.Len(t, host.VMs(), 2)
	vm := host.VMs()[0]
	require.Equal(t, types.MicroVMStatus_PENDING, vm.Status.State)
	require.Len(t, vm.Spec.GetUid(), 26)
	require.Nil(t, vm.Spec.Labels)
	require.Nil(t, vm.Spec.Provider)
	require.Nil(t, vm.Spec.AdditionalVolumes[0].MountPoint)
	require.Equal(t, "eth0", vm.Spec.Interfaces[0].DeviceId)
	require.Contains(t, vm.Spec.Metadata, "vendor-data")
	var instance map[string]string
	require.NoError(t, flintlocksim.Decode(vm.Spec, "meta-data", &instance))
	require.Equal(t, vm.Spec.GetUid(), instance["instance_id"])
}

func TestRefusalsHaveCodeUnknown(t *testing.T) {
	_, api := connect(t, flintlocksim.Options{})
	for want, edit := range map[string]func(*types.MicroVMSpec){
		"validation failures found: VCPU":            func(s *types.MicroVMSpec) { s.Vcpu = 65 },
		"validation failures found: Kernel.Filename": func(s *types.MicroVMSpec) { s.Kernel.Filename = nil },
		"validation failures found: RootVolume":      func(s *types.MicroVMSpec) { s.RootVolume = nil },
		"validation failures found: StaticAddress.Gateway": func(s *types.MicroVMSpec) {
			s.Interfaces[0].Address = &types.StaticAddress{Address: "192.0.2.5/24", Gateway: new("192.0.2.1")}
		},
		"macvtap": func(s *types.MicroVMSpec) { s.Interfaces[0].Type = types.NetworkInterface_MACVTAP },
	} {
		_, err := api.CreateMicroVM(t.Context(), request(edit))
		require.Equal(t, codes.Unknown, status.Code(err))
		require.ErrorContains(t, err, want)
	}
	_, err := api.GetMicroVM(t.Context(), &microvmv1.GetMicroVMRequest{Uid: "X"})
	require.Equal(t, codes.Unknown, status.Code(err))
	require.ErrorContains(t, err, "microvm spec //X not found")
	_, err = api.DeleteMicroVM(t.Context(), &microvmv1.DeleteMicroVMRequest{})
	require.Equal(t, codes.InvalidArgument, status.Code(err))
}

func TestListsFilterExactlyAndTheStreamIgnoresName(t *testing.T) {
	host, api := connect(t, flintlocksim.Options{})
	host.Add(&types.MicroVMSpec{Namespace: "ns", Id: "vm"})
	host.Add(&types.MicroVMSpec{Namespace: "ns2", Id: "vm"})
	listed, err := api.ListMicroVMs(t.Context(), &microvmv1.ListMicroVMsRequest{Namespace: "ns"})
	require.NoError(t, err)
	require.Len(t, listed.Microvm, 1)
	for namespace, want := range map[string]codes.Code{"ns": codes.OK, "": codes.InvalidArgument} {
		stream, err := api.ListMicroVMsStream(t.Context(), &microvmv1.ListMicroVMsRequest{Namespace: namespace, Name: new("other")})
		require.NoError(t, err)
		_, err = stream.Recv()
		require.Equal(t, want, status.Code(err))
	}
}

func TestFailedStartsEndInFailedAfterTenRetries(t *testing.T) {
	host, _ := connect(t, flintlocksim.Options{Delay: time.Millisecond, RetryDelay: time.Millisecond})
	host.Change(func(b *flintlocksim.Behaviour) { b.FailStarts = true })
	host.Add(&types.MicroVMSpec{Id: "vm"})
	harness.Eventually(t, func(c require.TestingT) { require.Equal(c, types.MicroVMStatus_FAILED, host.VMs()[0].Status.State) })
	require.EqualValues(t, 11, host.VMs()[0].Status.Retry)
}

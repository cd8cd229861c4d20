package infra

import (
	"fmt"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/require"
	"golang.org/x/crypto/ssh"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	infrav1 "flotilla.dev/infra-operator/api/v1alpha1"
	"flotilla.dev/pkg/conditions"
	"flotilla.dev/test/cloudsim"
	"flotilla.dev/test/harness"
)

func TestScenario01_TheExampleRuns(t *testing.T) {
	onBothClouds(t, func(t *testing.T, a *account) {
		infra := a.running()
		require.Equal(t, infrav1.Running, infra.Status.Phase)
		require.EqualValues(t, 1, infra.Generation)
		require.NotEmpty(t, infra.Status.AvailabilityZone)

		system := &corev1.Namespace{ObjectMeta: metav1.ObjectMeta{Name: metav1.NamespaceSystem}}
		a.Refresh(t, system)
		state := a.requireExample(2)
		require.Equal(t, []string{"flotilla-" + string(infra.UID)}, state.KeyPairs)
		for _, instance := range state.Instances {
			require.Subset(t, instance.Tags, map[string]string{"flotilla:cluster": string(system.UID), "flotilla:uid": string(infra.UID), "flotilla:roles": "master"})
			require.Equal(t, state.KeyPairs[0], instance.KeyPair)
		}
		for ordinal, machine := range infra.Status.Hosts[0].Machines {
			data := dataVolumes(state)[fmt.Sprintf("0-%d/dev/sdf", ordinal)]
			require.Equal(t, 34, data.Size)
			require.Equal(t, []string{data.InstanceID, "running", data.ID}, []string{machine.ID, machine.State, machine.DiskIDs[1]})
			require.Len(t, machine.Addresses, 2)
			require.Equal(t, ordinal == 0, machine.Labels.Master0 == "true")
		}

		secret := &corev1.Secret{ObjectMeta: metav1.ObjectMeta{Namespace: a.namespace, Name: "demo-ssh"}}
		a.Refresh(t, secret)
		require.True(t, metav1.IsControlledBy(secret, infra))
		require.Equal(t, "ubuntu", string(secret.Data["user"]))
		key, err := ssh.ParsePrivateKey(secret.Data[corev1.SSHAuthPrivateKey])
		require.NoError(t, err)
		require.Equal(t, ssh.FingerprintSHA256(key.PublicKey()), infra.Status.KeyFingerprint)
		require.NotContains(t, a.Kubectl(t, "get", "infras,events", "-n", a.namespace, "-o", "yaml")+fmt.Sprint(a.cloud.Calls()), "PRIVATE KEY")

		a.remove(infra)
		require.Zero(t, a.cloud.State())
	})
}

func TestScenario02_Admission(t *testing.T) {
	t.Parallel()
	namespace := shared.Namespace(t, "api")
	large := strings.Repeat("  - {roles: [a], count: 100, flavor: f, image: ami-1, disks: [{capacity: 1}, {capacity: 1}]}\n", 10)
	for _, c := range []struct{ file, from, to, refusal string }{
		{"infra.yaml", "user: ubuntu", "passwd: hunter2", "must be empty"},
		{"infra.yaml", "user: ubuntu", "pkData: key", "must be empty"},
		{"infra.yaml", "device: /dev/sdf", "type: root", "at most one disk may be the root"},
		{"infra.yaml", "type: root", "device: /dev/sdf", "same device"},
		{"infra.yaml", "type: root", "volumeType: cloud_essd", "belongs to the other platform"},
		{"infra.yaml", cloudsim.Image, "resolve:ssm:/latest", "must be an AMI's ID"},
		{"infra.yaml", "count: 2", "count: 101", "less than or equal to 100"},
		{"infra.yaml", "  hosts:\n", "  hosts:\n" + large, "at most 4,000"},
		{"infra.yaml", "platform: aws", "regionIDs: [example.com/]", "regionIDs"},
		{"prices.yaml", `unit: "10"`, `unit: "0"`, "must be a positive quantity"},
		{"prices.yaml", `unit: "10"`, `unit: 0`, "must be a positive quantity"},
		{"prices.yaml", "price: 55", "price: -1", "greater than or equal to 0"},
		{"prices.yaml", "infra/CPU", "infra/cpu", "the keys must be"},
		{"prices.yaml", "interval: 60", "retention: 7d", "must be at least 1h"},
		{"prices.yaml", "interval: 60", "retention: 59m", "must be at least 1h"},
	} {
		err := shared.TryApply(t, namespace, harness.Example(t, binary, c.file, c.from, c.to))
		require.ErrorContains(t, err, c.refusal, c.to)
		require.NotContains(t, err.Error(), "hunter2")
	}

	// Sealos wrote its observations into the spec, and those are accepted.
	shared.Apply(t, namespace, harness.Example(t, binary, "infra.yaml", "user: ubuntu", `passwd: "", pk: /root/.ssh/id_rsa`,
		"count: 2", `count: 2
    resources: {cpu: 2, memory: 4Gi}
    metadata: [{id: i-1, status: running, diskId: [vol-1], labels: {Name: a}, ipaddress: [{ipType: private, ipValue: 10.0.0.1}]}]`,
		"capacity: 34", "capacity: 34, id: [vol-1]"))
	for from, to := range map[string]string{"aws": "aliyun", "user: ubuntu": "pkName: other", "platform: aws": "subnetID: subnet-1", "ssh: {user: ubuntu}": "regionIDs: [eu-west-1]"} {
		require.ErrorContains(t, shared.TryApply(t, namespace, harness.Example(t, binary, "infra.yaml", from, to)), "immutable", to)
	}
}

func TestScenario03_ScalingKeepsDataUnlessAllowed(t *testing.T) {
	onBothClouds(t, func(t *testing.T, a *account) {
		infra := a.running(count(3))
		master0, before := infra.Status.Hosts[0].Machines[0], dataVolumes(a.requireExample(3))

		a.change(infra, infrav1.ReasonRunning, count(1))
		require.Equal(t, []string{master0.ID}, instanceIDs(a.cloud.State()))
		require.ElementsMatch(t, []string{before["0-1/dev/sdf"].ID, before["0-2/dev/sdf"].ID}, infra.Status.UnusedVolumes)

		a.change(infra, infrav1.ReasonRunning, count(3))
		require.Equal(t, master0, infra.Status.Hosts[0].Machines[0])
		require.Empty(t, infra.Status.UnusedVolumes)
		for place, volume := range dataVolumes(a.requireExample(3)) {
			require.Equal(t, before[place].ID, volume.ID)
		}

		a.change(infra, infrav1.ReasonRunning, func(spec *infrav1.InfraSpec) { spec.AllowDataLoss, spec.Hosts[0].Count = true, 1 })
		require.Equal(t, before["0-0/dev/sdf"], dataVolumes(a.requireExample(1))["0-0/dev/sdf"])
	})
}

func TestScenario11_DeletionDuringAHiddenLaunch(t *testing.T) {
	onBothClouds(t, func(t *testing.T, a *account) {
		a.cloud.Plant("other", map[string]string{"Name": "untagged"})
		a.manager.Kill()
		infra := a.add("demo", func(spec *infrav1.InfraSpec) { spec.SSH.PkName = "ours" })
		a.cloud.Plant("ours", map[string]string{"flotilla:cluster": "another", "flotilla:uid": string(infra.UID), "flotilla:slot": "0-0"})
		before := a.cloud.State()

		a.cloud.Change(func(f *cloudsim.Faults) { f.Lag, f.DropReplies = 10*time.Second, 1 })
		a.manager.Restart(a.t)
		harness.Eventually(t, func(c require.TestingT) { require.GreaterOrEqual(c, len(a.calls(time.Time{}, "RunInstances")), 2) })
		a.Delete(t, infra)
		a.manager.Restart(a.t)
		a.WaitGone(t, infra)
		require.Equal(t, before, a.cloud.State())
	})
}

func TestALostOrForeignSecretIsNeverOverwritten(t *testing.T) {
	a, _ := onEC2(t)
	foreign := &corev1.Secret{ObjectMeta: metav1.ObjectMeta{Namespace: a.namespace, Name: "demo-ssh"}, StringData: map[string]string{"note": "mine"}}
	a.Create(t, foreign)
	infra := a.add("demo", count(1))
	a.WaitReason(t, infra, conditions.Ready, infrav1.ReasonKeyUnavailable)
	require.Zero(t, a.cloud.State())
	a.Delete(t, foreign)
	a.WaitReady(t, infra)

	secret := &corev1.Secret{ObjectMeta: metav1.ObjectMeta{Namespace: a.namespace, Name: "demo-ssh"}}
	a.Refresh(t, secret)
	a.Delete(t, secret)
	require.Contains(t, a.change(infra, infrav1.ReasonKeyUnavailable, count(2)), "restore it")
	a.requireExample(1)
	a.Create(t, &corev1.Secret{ObjectMeta: metav1.ObjectMeta{Namespace: a.namespace, Name: secret.Name}, Data: secret.Data})
	a.WaitReady(t, infra)
	a.requireExample(2)
}

func TestProblemsFailOnlyTheirOwnInfra(t *testing.T) {
	a, _ := onEC2(t)
	for reason, edit := range map[string]func(*infrav1.InfraSpec){
		infrav1.ReasonPlatformUnavailable: func(spec *infrav1.InfraSpec) { spec.Platform = infrav1.Aliyun },
		infrav1.ReasonInvalidFlavor:       func(spec *infrav1.InfraSpec) { spec.Hosts[0].Flavor = "t2.imaginary" },
		infrav1.ReasonInvalidSpec:         func(spec *infrav1.InfraSpec) { spec.SubnetID = "subnet-00000000" },
		infrav1.ReasonLaunchFailed:        func(spec *infrav1.InfraSpec) { spec.Hosts[0].Image = "ami-00000000" },
	} {
		infra := a.add(strings.ToLower(reason), edit)
		a.WaitReason(t, infra, conditions.Ready, reason)
		require.Equal(t, infrav1.Failed, infra.Status.Phase)
		defer a.remove(infra)
	}
	a.WaitReady(t, a.add(strings.Repeat("n", 253), count(1)))
	a.requireExample(1)
}

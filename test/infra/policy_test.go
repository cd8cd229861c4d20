package infra

import (
	"encoding/json"
	"os"
	"testing"

	"github.com/stretchr/testify/require"

	infrav1 "flotilla.dev/infra-operator/api/v1alpha1"
	"flotilla.dev/test/cloudsim"
	"flotilla.dev/test/harness"
)

func policyActions(t *testing.T) (actions []string) {
	text, err := os.ReadFile(harness.Path(binary, "config", "iam", "aws-policy.json"))
	require.NoError(t, err)
	var policy struct{ Statement []struct{ Action []string } }
	require.NoError(t, json.Unmarshal(text, &policy))
	for _, statement := range policy.Statement {
		actions = append(actions, statement.Action...)
	}
	return actions
}

// Every test on EC2 checks that the policy allows its calls. This one checks that it allows no others.
func TestPolicyHoldsOnlyCallsThatAreMade(t *testing.T) {
	a, ec2 := onEC2(t)
	inSubnet := a.add("in-subnet", count(1), func(spec *infrav1.InfraSpec) { spec.SubnetID = infrav1.ID(ec2.DefaultSubnet(cloudsim.Region + "c")) })
	infra := a.running(count(1))
	a.change(infra, infrav1.ReasonRunning, func(spec *infrav1.InfraSpec) {
		group := &spec.Hosts[0]
		spec.AllowDataLoss, group.Flavor, group.Disks = true, "t2.large", []infrav1.Disk{{Type: infrav1.RootDisk, Capacity: 50}}
	})
	a.remove(infra)
	a.WaitReady(t, inSubnet)
	require.Equal(t, cloudsim.Region+"c", inSubnet.Status.AvailabilityZone)
	require.ElementsMatch(t, policyActions(t), actionsOf(ec2.Calls()))
}

package infra

import (
	"fmt"

	"github.com/stretchr/testify/require"

	"flotilla.dev/test/cloudsim"
	"flotilla.dev/test/harness"
)

// Demo plans and runs the example, and deletes a second Infra.
func Demo(t harness.T, stage harness.Stage) {
	stage.Say("EC2 is simulated by Moto, so no machine boots and nothing is charged.")
	stage.Install(t, binary)
	a := startAccount(t, stage.Cluster, cloudsim.StartMoto(t).NewAccount(t))
	a.WaitReady(t, a.addPrices("prices", 60))

	plan := a.plan(a.example())
	require.Zero(t, plan.ExitCode, plan.Stderr)
	fmt.Fprintf(stage.Out, "$ infra-operator plan -f infra-operator/examples/infra.yaml\n%s", plan.Stdout)

	kept, scratch := a.add("demo"), a.add("scratch")
	a.WaitReady(t, kept, scratch)
	a.say(stage, "Applied it twice.", 2)
	stage.Show(t, "get", "infras,secrets", "-n", a.namespace)

	a.remove(scratch)
	a.say(stage, "Deleted one, which left only its bill.", 1)
	require.NotEmpty(t, a.records())
	stage.Show(t, "get", "infras,infrausages", "-n", a.namespace)
}

// say checks that the cloud holds what some copies of the example need, and nothing else.
func (a *account) say(stage harness.Stage, text string, copies int) {
	state := a.cloud.State()
	require.Equal(a.t, []int{2 * copies, 4 * copies, copies}, []int{len(state.Instances), len(state.Volumes), len(state.KeyPairs)})
	stage.Say("%s The cloud holds instances: %d, volumes: %d, key pairs: %d.", text, len(state.Instances), len(state.Volumes), len(state.KeyPairs))
}

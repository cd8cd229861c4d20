// Package infra holds infra-operator's demo, benchmarks and integration tests.
package infra

import (
	"fmt"
	"regexp"
	"slices"
	"strings"
	"time"

	"github.com/stretchr/testify/require"
	"sigs.k8s.io/controller-runtime/pkg/client"

	infrav1 "flotilla.dev/infra-operator/api/v1alpha1"
	"flotilla.dev/pkg/manifest"
	"flotilla.dev/test/cloudsim"
	"flotilla.dev/test/harness"
)

const binary = "infra-operator"

// AddToScheme registers the kinds that the demo and the tests use.
var AddToScheme = infrav1.AddToScheme

// account is a simulated cloud account, with a namespace and a manager of its own.
type account struct {
	*harness.Cluster
	t         harness.T
	cloud     cloudsim.Cloud
	namespace string
	manager   *harness.Operator
}

func startAccount(t harness.T, cluster *harness.Cluster, cloud cloudsim.Cloud, args ...string) *account {
	a := &account{Cluster: cluster, t: t, cloud: cloud, namespace: cluster.Namespace(t, "infra")}
	a.manager = cluster.StartOperator(t, harness.OperatorCommand{Binary: binary, Subcommand: "manager", Env: cloud.Env(), Args: slices.Concat(a.flags(), args)})
	return a
}

// flags are those that the manager and plan share.
func (a *account) flags() []string {
	return append(a.cloud.Args(), "--namespace", a.namespace, "--metering-namespace", a.namespace)
}

// example returns the example's text for the account's cloud, after replacements.
func (a *account) example(oldnew ...string) string {
	if _, aliyun := a.cloud.(*cloudsim.ECS); aliyun {
		oldnew = append(oldnew, "platform: aws", "platform: aliyun", "t2.medium", "ecs.c7.large", cloudsim.Image, "debian_12_x64.vhd")
	}
	return harness.Example(a.t, binary, "infra.yaml", oldnew...)
}

// add creates the example Infra under a name, after edits.
func (a *account) add(name string, edits ...func(*infrav1.InfraSpec)) *infrav1.Infra {
	infra := &infrav1.Infra{}
	a.decode(a.example(), infra)
	infra.Name = name
	for _, edit := range edits {
		edit(&infra.Spec)
	}
	a.Create(a.t, infra)
	return infra
}

// addPrices creates the example price list.
func (a *account) addPrices(name string, minutes int32) *infrav1.InfraResource {
	prices := &infrav1.InfraResource{}
	a.decode(harness.Example(a.t, binary, "prices.yaml"), prices)
	prices.Name, prices.Spec.Interval = name, minutes
	a.Create(a.t, prices)
	return prices
}

func (a *account) decode(text string, object client.Object) {
	documents, err := manifest.Read("example", strings.NewReader(text))
	require.NoError(a.t, err)
	require.NoError(a.t, documents[0].Decode(object))
	object.SetNamespace(a.namespace)
}

func (a *account) remove(infra *infrav1.Infra) {
	a.t.Helper()
	a.Delete(a.t, infra)
	a.WaitGone(a.t, infra)
}

func (a *account) planCommand(manifest string, args ...string) harness.Command {
	args = slices.Concat([]string{"plan", "-f", "-", "--kubeconfig", a.Kubeconfig}, a.flags(), args)
	return harness.Command{Path: harness.Binary(a.t, binary), Args: args, Env: a.cloud.Env(), Stdin: manifest}
}

func (a *account) plan(manifest string, args ...string) harness.Result {
	return a.planCommand(manifest, args...).Run(a.t)
}

// records returns the usage records, the oldest first.
func (a *account) records() []infrav1.InfraUsage {
	var records infrav1.InfraUsageList
	require.NoError(a.t, a.Client.List(a.t.Context(), &records, client.InNamespace(a.namespace)))
	return records.Items
}

// backdate makes an Infra's metering look as if the manager had been down since
// a time, with the quantities unchanged.
func (a *account) backdate(infra *infrav1.Infra, since time.Time) {
	a.manager.Kill()
	a.EditStatus(a.t, infra, func() {
		m := &infra.Status.Metering
		m.WindowStart.Time, m.Since.Time, m.Accrued = since, since, infrav1.Quantities{}
	})
	a.manager.Restart(a.t)
}

// calls returns the calls since a time whose action matches a pattern.
func (a *account) calls(since time.Time, pattern string) []cloudsim.Call {
	wanted := regexp.MustCompile(pattern)
	return slices.DeleteFunc(a.cloud.Calls(), func(call cloudsim.Call) bool { return call.At.Before(since) || !wanted.MatchString(call.Action) })
}

// callsPerPass returns the average number of calls between the starts of the next listings.
func (a *account) callsPerPass(passes int) float64 {
	since := time.Now()
	var starts []cloudsim.Call
	for pass := range passes + 1 {
		harness.Eventually(a.t, func(c require.TestingT) {
			starts = slices.DeleteFunc(a.calls(since, "DescribeInstances"), func(call cloudsim.Call) bool { return call.Params.Has("NextToken") })
			require.Greater(c, len(starts), pass)
		})
	}
	return float64(len(slices.DeleteFunc(a.calls(starts[0].At, ""), func(call cloudsim.Call) bool { return !call.At.Before(starts[passes].At) }))) / float64(passes)
}

// addFleet creates Infras that share a key pair.
func (a *account) addFleet(key string, infras int, machines int32) {
	a.cloud.Plant(key, map[string]string{"Name": "bystander"})
	for i := range infras {
		a.add(fmt.Sprint(key, "-", i), func(spec *infrav1.InfraSpec) {
			spec.SSH.PkName, spec.Hosts[0].Count, spec.Hosts[0].Disks = key, machines, nil
		})
	}
}

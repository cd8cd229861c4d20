package e2e

import (
	"github.com/stretchr/testify/require"
	corev1 "k8s.io/api/core/v1"

	infrav1 "flotilla.dev/infra-operator/api/v1alpha1"
	"flotilla.dev/test/cloudsim"
	"flotilla.dev/test/harness"
)

func launchInstances(t harness.T, s *site) live {
	const operator, metering = "infra-operator", "infra-system"
	cloud := cloudsim.StartMoto(t).NewAccount(t)
	env := []string{"ALIBABA_CLOUD_ECS_METADATA_DISABLED=true"}
	for _, variable := range cloud.Env() {
		env = append(env, fromPods(variable))
	}
	s.install(t, operator, settings{env: env})
	s.Create(t, &corev1.Namespace{ObjectMeta: named("", metering)})
	s.Apply(t, metering, harness.Example(t, operator, "prices.yaml"))
	infra := &infrav1.Infra{ObjectMeta: named(s.Namespace(t, "infra"), "demo")}
	s.Apply(t, infra.Namespace, harness.Example(t, operator, "infra.yaml"))
	s.WaitReady(t, infra)
	launched := cloud.State()
	require.Len(t, launched.Instances, 2)
	return live{
		intact: func() {
			s.waitMetrics(t, operator, `flotilla_infra_cloud_calls_total\{action="DescribeInstances",outcome="done"`, `flotilla_infra_orphans\{.*\} 0`)
			s.WaitReady(t, infra)
			require.Equal(t, launched, cloud.State())
		},
		remove: func() {
			s.Delete(t, infra)
			s.WaitGone(t, infra)
			require.Empty(t, cloud.State().Instances)
			require.Empty(t, cloud.State().Volumes)
			require.NotEmpty(t, s.Kubectl(t, "get", "infrausages", "--namespace", metering, "--output", "name"))
		},
	}
}

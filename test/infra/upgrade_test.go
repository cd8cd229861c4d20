package infra

import (
	"fmt"
	"testing"

	"github.com/stretchr/testify/require"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	infrav1 "flotilla.dev/infra-operator/api/v1alpha1"
	"flotilla.dev/test/harness"
)

func TestInfrasStoredWithFreeFormSealosFieldsStillWork(t *testing.T) {
	t.Parallel()
	cluster := harness.StartCluster(t, AddToScheme)
	cluster.Install(t, binary)
	const crd = "infras.infra.flotilla.dev"
	cluster.ReplaceSchema(t, crd, "[]", "spec.hosts[]/x-kubernetes-validations")
	cluster.ReplaceSchema(t, crd, harness.AnyValue, "spec.hosts[].resources", "spec.hosts[].metadata", "spec.hosts[].disks[].id")
	a := startAccount(t, cluster, moto.NewAccount(t))
	a.manager.Kill()

	var infras []*infrav1.Infra
	var text string
	for i, odd := range []struct{ resources, metadata, id string }{
		{`{cpu: 0.5, memory: {gib: 4}, gpu: true}`, `[{id: 7, labels: [a], ips: [10.0.0.1]}, null, 7]`, `[1, {a: b}]`},
		{`[1, 2]`, `{id: i-1}`, `{a: b}`},
		{`large`, `7`, `vol-1`},
	} {
		infra := &infrav1.Infra{ObjectMeta: metav1.ObjectMeta{Namespace: a.namespace, Name: fmt.Sprint("odd-", i)}}
		text = a.example("name: demo", "name: "+infra.Name, "capacity: 34", "capacity: 34, id: "+odd.id,
			"count: 2", fmt.Sprintf("count: 1\n    resources: %s\n    metadata: %s", odd.resources, odd.metadata))
		cluster.WaitAccepted(t, a.namespace, text)
		infras = append(infras, infra)
	}
	cluster.Install(t, binary)
	cluster.WaitRefused(t, a.namespace, text, "spec.hosts[0].metadata in body must be of type array")

	a.manager.Restart(t)
	for _, infra := range infras {
		a.WaitReady(t, infra)
		require.Contains(t, infra.Finalizers, infrav1.Finalizer)
	}
	require.Len(t, a.cloud.State().Instances, len(infras))
	for _, infra := range infras {
		a.Delete(t, infra)
	}
	for _, infra := range infras {
		a.WaitGone(t, infra)
	}
	require.Empty(t, a.cloud.State().Instances)
}

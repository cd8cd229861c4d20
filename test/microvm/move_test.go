package microvm

import (
	"fmt"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/require"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/runtime/schema"
	"k8s.io/apimachinery/pkg/types"
	clusterv1 "sigs.k8s.io/cluster-api/api/core/v1beta2"
	"sigs.k8s.io/controller-runtime/pkg/client"

	infrav1 "flotilla.dev/microvm-operator/api/v1alpha1"
	"flotilla.dev/pkg/conditions"
	"flotilla.dev/test/clusterapi"
	"flotilla.dev/test/flintlocksim"
	"flotilla.dev/test/harness"
)

const deleteForMove = "clusterctl.cluster.x-k8s.io/delete-for-move"

func TestScenario11_PausedObjectsAndCopiesKeepTheirVMs(t *testing.T) {
	s := prepare(t, 1)
	moved, doomed := s.create().running("moved"), s.running("doomed")
	annotated := s.add("annotated", func(m machine) { m.Annotations = map[string]string{clusterv1.PausedAnnotation: ""} })
	s.WaitReason(t, annotated.MicrovmMachine, clusterv1.PausedCondition, clusterv1.PausedReason)
	s.Edit(t, s.owner, func() { s.owner.Spec.Paused = new(true) })
	waiting := s.add("waiting")
	for _, object := range []harness.Object{s.infra, moved.MicrovmMachine, doomed.MicrovmMachine, waiting.MicrovmMachine} {
		s.WaitReason(t, object, clusterv1.PausedCondition, clusterv1.PausedReason)
	}
	s.Delete(t, doomed.MicrovmMachine)

	// As restoring a backup does: a copy with a new UID and no status takes the original's place.
	s.Edit(t, moved.MicrovmMachine, func() { moved.Finalizers = nil })
	s.Delete(t, moved.MicrovmMachine, moved.owner)
	copied := s.add("moved", func(m machine) { m.Annotations, m.Spec = moved.Annotations, moved.Spec })
	harness.Consistently(t, 3*time.Second, func() {
		require.Equal(t, 2, s.hosts.counts().Creates)
		require.Zero(t, s.hosts.counts().Deletes)
	})

	s.Edit(t, s.owner, func() { s.owner.Spec.Paused = new(false) })
	s.ready(copied, waiting)
	s.WaitGone(t, doomed.MicrovmMachine)
	require.Equal(t, moved.Spec.ProviderID, copied.Spec.ProviderID)
	require.Contains(t, copied.Finalizers, infrav1.MachineFinalizer)
	require.True(t, copied.Status.Initialization.Provisioned)
	s.requireVMsOf(t, copied, waiting)
}

// clusterctl pauses the Cluster first, but a manager may see the deletion before the pause.
func TestADeletionForAMoveKeepsTheVMWithoutAPause(t *testing.T) {
	s := prepare(t, 1)
	moved := s.create().running("moved")
	s.Edit(t, moved.MicrovmMachine, func() { moved.Annotations = map[string]string{deleteForMove: ""} })
	s.Delete(t, moved.MicrovmMachine)
	require.Contains(t, s.WaitReason(t, moved.MicrovmMachine, clusterv1.PausedCondition, clusterv1.PausedReason).Message, deleteForMove)
	require.Zero(t, s.hosts.counts().Deletes)

	s.Edit(t, moved.MicrovmMachine, func() { moved.Annotations = nil })
	s.WaitGone(t, moved.MicrovmMachine)
	require.Empty(t, s.hosts.vms())
}

// looseCRDs returns a file of CRDs that stand in for another project's: they store whatever they are given.
func looseCRDs(t *testing.T, api schema.GroupVersion, kinds ...string) string {
	var crds []byte
	for _, kind := range kinds {
		crds = fmt.Appendf(crds, `
apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata: {name: %[4]s.%[1]s}
spec:
  group: %[1]s
  names: {kind: %[3]s, plural: %[4]s}
  scope: Namespaced
  versions:
  - name: %[2]s
    served: true
    storage: true
    subresources: {status: {}}
    schema: {openAPIV3Schema: {type: object, x-kubernetes-preserve-unknown-fields: true}}
---`, api.Group, api.Version, kind, strings.ToLower(kind)+"s")
	}
	return harness.WriteFile(t, "crds.yaml", crds)
}

func TestScenario12_PredecessorsObjectsKeepTheirVMs(t *testing.T) {
	t.Parallel()
	cluster := harness.StartCluster(t, AddToScheme)
	cluster.InstallCRDs(t, clusterapi.CRD(t, "clusters"), clusterapi.CRD(t, "machines"), looseCRDs(t, infrav1.GroupVersion, "MicrovmCluster", "MicrovmMachine"))
	s := newSite(t, cluster, startPool(t, 1, flintlocksim.Options{}))
	s.owner.Spec.Paused = new(true)
	host := s.create().hosts[0]
	uid := host.Add(foreignVM(s.namespace, "old", "{platform: liquid_metal, local_hostname: old}")).Spec.GetUid()
	old := s.add("old", func(m machine) {
		m.Finalizers, m.Spec.ProviderID = []string{infrav1.MachineFinalizer}, infrav1.ProviderID(host.Endpoint, uid)
	})
	storeStatus := func(kind, name, fields string) {
		object := &unstructured.Unstructured{}
		object.SetGroupVersionKind(infrav1.GroupVersion.WithKind(kind))
		object.SetNamespace(s.namespace)
		object.SetName(name)
		patch := `{"status": {"ready": true, "conditions": [{"type": "Ready", "status": "True", "lastTransitionTime": "2024-01-01T00:00:00Z"},` + fields + `}}`
		require.NoError(t, s.Client.Status().Patch(t.Context(), object, client.RawPatch(types.MergePatchType, []byte(patch))))
	}
	storeStatus("MicrovmMachine", "old", `{"type": "MicrovmReady", "status": "True", "lastTransitionTime": "2024-01-01T00:00:00Z"}], "vmState": "running"`)
	storeStatus("MicrovmCluster", "pool", `{"type": "LoadBalancerAvailable", "status": "False", "severity": "Info", "reason": "LoadBalancerNotAvailable",
		"lastTransitionTime": "2024-01-01T00:00:00Z"}], "failureDomains": {"`+host.Endpoint+`": {"controlPlane": true}}`)

	s.Kubectl(t, "apply", "--server-side", "--force-conflicts", "-k", harness.Path(binary, "config", "crd"))
	s.Install(t, binary)
	s.StartManager(t, binary)
	s.WaitReason(t, s.infra, clusterv1.PausedCondition, clusterv1.PausedReason)
	s.WaitReason(t, old.MicrovmMachine, clusterv1.PausedCondition, clusterv1.PausedReason)
	s.Edit(t, s.owner, func() { s.owner.Spec.Paused = new(false) })

	s.WaitReady(t, s.infra, old.MicrovmMachine)
	s.WaitEvent(t, old.MicrovmMachine, "MicrovmAdopted")
	require.Equal(t, infrav1.FailureDomains{{Name: host.Endpoint, ControlPlane: new(true)}}, s.infra.Status.FailureDomains)
	require.Empty(t, s.infra.Status.Hosts[0].Orphans)
	require.Equal(t, metav1.ConditionTrue, conditions.Get(old, infrav1.MicrovmReady).Status)
	s.requireVMsOf(t, old)
	s.remove(old)
	require.Empty(t, host.VMs())
	require.Zero(t, host.Counts().Creates)
}

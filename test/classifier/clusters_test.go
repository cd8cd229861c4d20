package classifier

import (
	"fmt"
	"path/filepath"
	"testing"
	"time"

	"github.com/stretchr/testify/require"
	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/types"
	clientcmdapi "k8s.io/client-go/tools/clientcmd/api"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"flotilla.dev/classifier-operator/api/v1alpha1"
	"flotilla.dev/pkg/conditions"
	"flotilla.dev/pkg/predicates"
	"flotilla.dev/test/clusterapi"
	"flotilla.dev/test/harness"
)

// custom creates an object in the test's namespace, given its other members in YAML.
func (f *fixture) custom(cluster *harness.Cluster, apiVersion, kind, name, members string) *unstructured.Unstructured {
	f.Helper()
	// A kind that has only just been installed may not be served yet.
	harness.Eventually(f, func(c require.TestingT) {
		require.NoError(c, cluster.TryApply(f, f.namespace, fmt.Sprintf("apiVersion: %s\nkind: %s\nmetadata: {name: %s}\n%s", apiVersion, kind, name, members)))
	})
	object := &unstructured.Unstructured{}
	object.SetAPIVersion(apiVersion)
	object.SetKind(kind)
	object.SetNamespace(f.namespace)
	object.SetName(name)
	return object
}

func mergePatch(json string) client.Patch { return client.RawPatch(types.MergePatchType, []byte(json)) }

func TestScenario01_EachTypeIsLabelledThoughItsCRDComesLate(t *testing.T) {
	f := shared(t)
	all, kubeconfig := f.classify("all", ""), managed.AdminKubeconfig(f)
	f.waitLabel(f.register("plain"), "all", "yes")

	management.InstallCRDs(f, clusterapi.CRD(f, "clusters"))
	capi := f.custom(management, "cluster.x-k8s.io/v1beta2", "Cluster", "capi", "spec: {paused: false}")
	f.discard(capi)
	f.waitResult(capi, all, "NotReady")
	require.NoError(f, management.Client.Status().Patch(f.Context(), capi, mergePatch(`{"status": {"initialization": {"controlPlaneInitialized": true}}}`)))
	require.Contains(f, f.waitResult(capi, all, "InvalidKubeconfig"), "capi-kubeconfig does not exist")
	management.Create(f, &corev1.Secret{ObjectMeta: f.meta("capi-kubeconfig"), Data: map[string][]byte{"value": kubeconfig}})
	f.waitLabel(capi, "all", "yes")
	require.Contains(f, management.WaitEvent(f, capi, "LabelAdded"), "matches")

	// The SveltosCluster CRD is a stand-in with Sveltos's names and no schema. It comes, goes and comes again.
	management.Create(f, &corev1.Secret{ObjectMeta: f.meta("keys"), Data: map[string][]byte{"a": []byte("other"), "b": kubeconfig}})
	for range 2 {
		crd := management.InstallKind(f, "lib.projectsveltos.io", "v1beta1", "SveltosCluster")
		sveltos := f.custom(management, "lib.projectsveltos.io/v1beta1", "SveltosCluster", "sveltos", "spec: {kubeconfigName: keys}\nstatus: {ready: true}")
		f.waitResult(sveltos, all, "InvalidKubeconfig")
		require.NoError(f, management.Client.Patch(f.Context(), sveltos, mergePatch(`{"spec": {"kubeconfigKeyName": "b"}}`)))
		f.waitLabel(sveltos, "all", "yes")
		report := waitReport(f, management, sveltos, exists)
		management.Delete(f, crd)
		management.WaitGone(f, crd, report)
	}
	management.RequireNothingForbidden(f, operator.Account)
}

func TestScenario11_PausedClusterIsFrozen(t *testing.T) {
	f := exclusive(t) // The pause would hold up the deletion of other tests' Classifiers.
	cluster, object := f.register("c"), f.configMap("there")
	going, coming := f.classify("going", having(f.configMaps("name: there"))), f.classify("coming", having(f.configMaps("name: later")))
	deleted := f.classify("deleted", "")
	f.waitLabel(cluster, "going", "yes")
	f.waitLabel(cluster, "deleted", "yes")

	management.Edit(f, cluster, func() { cluster.Annotations[predicates.PausedAnnotation] = "" })
	f.waitResult(cluster, going, "Paused")
	frozen := cluster.ResourceVersion
	managed.Delete(f, object)
	f.configMap("later")
	management.Delete(f, deleted)
	require.Contains(f, management.WaitReason(f, deleted, conditions.Ready, "RemovingLabels").Message, f.namespace+"/c")
	f.waitResult(cluster, coming, "Paused")
	harness.Consistently(f, time.Second, func() {
		management.Refresh(f, cluster)
		require.Equal(f, frozen, cluster.ResourceVersion)
	})

	management.Edit(f, cluster, func() { delete(cluster.Annotations, predicates.PausedAnnotation) })
	f.waitLabel(cluster, "going", "")
	f.waitLabel(cluster, "coming", "yes")
	management.WaitGone(f, deleted)
	require.Empty(f, f.label(cluster, "deleted"))
}

func TestScenario12_KubeconfigRotatesAndUnsafeOnesAreRefused(t *testing.T) {
	f := shared(t)
	good := managed.AdminKubeconfig(f)
	const wrongToken = "not-a-valid-token"
	cluster := f.registerWith("c", editKubeconfig(f, good, func(_ *clientcmdapi.Cluster, user *clientcmdapi.AuthInfo) {
		*user = clientcmdapi.AuthInfo{Token: wrongToken}
	}))
	classifier := f.classify("all", "")
	rotate := func(kubeconfig []byte) { management.Edit(f, cluster, func() { cluster.Data["value"] = kubeconfig }) }
	require.Contains(f, f.waitResult(cluster, classifier, "Unreachable"), "401")
	rotate(good)
	f.waitLabel(cluster, "all", "yes")

	// Each would work, or leave a trace, if it were used.
	trace := filepath.Join(harness.TempDir(f), "ran")
	for _, c := range []struct {
		field  string
		change func(*clientcmdapi.Cluster, *clientcmdapi.AuthInfo)
	}{
		{"exec", func(_ *clientcmdapi.Cluster, user *clientcmdapi.AuthInfo) {
			*user = clientcmdapi.AuthInfo{Exec: &clientcmdapi.ExecConfig{
				APIVersion: "client.authentication.k8s.io/v1", InteractiveMode: clientcmdapi.NeverExecInteractiveMode, Command: "touch", Args: []string{trace},
			}}
		}},
		{"client-key", func(_ *clientcmdapi.Cluster, user *clientcmdapi.AuthInfo) {
			user.ClientKey, user.ClientKeyData = harness.WriteFile(f, "key", user.ClientKeyData), nil
		}},
		{"certificate-authority", func(server *clientcmdapi.Cluster, _ *clientcmdapi.AuthInfo) {
			server.CertificateAuthority, server.CertificateAuthorityData = harness.WriteFile(f, "ca", server.CertificateAuthorityData), nil
		}},
	} {
		rotate(editKubeconfig(f, good, c.change))
		require.Contains(f, f.waitResult(cluster, classifier, "UnsafeKubeconfig"), c.field)
		require.Equal(f, "yes", f.label(cluster, "all"))
		rotate(good)
		f.waitResult(cluster, classifier, "Match")
	}
	require.NoFileExists(f, trace)
	require.NotContains(f, operator.Log(f), wrongToken)
}

func TestReportsFollowTheirClusters(t *testing.T) {
	f := shared(t)
	other := newFixture(t, management, managed)
	mine, namesake, classifier := f.register("c"), other.register("c"), f.classify("all", "")
	f.waitResult(namesake, classifier, "Match")
	f.waitResult(mine, classifier, "Match")
	kept, deleted := waitReport(f, management, namesake, exists), waitReport(f, management, mine, exists)

	management.Delete(f, deleted)
	waitReport(f, management, mine, func(c require.TestingT, report *v1alpha1.ClassifierReport) {
		require.NotEqual(c, deleted.UID, report.UID)
		require.Contains(c, report.Status.ManagedLabels, v1alpha1.ManagedLabel{Key: f.name("all"), ClassifierName: classifier.Name})
	})
	management.Edit(f, mine, func() { delete(mine.Labels, v1alpha1.ClusterLabel) })
	management.WaitGone(f, deleted)
	require.Equal(f, kept.UID, waitReport(f, management, namesake, exists).UID)
}

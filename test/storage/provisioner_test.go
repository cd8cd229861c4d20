package storage

import (
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"flotilla.dev/pkg/conditions"
	"flotilla.dev/storage-operator/api/v1alpha1"
	"flotilla.dev/test/harness"
	"flotilla.dev/test/node"
)

// helperPodsCreated returns the names of the pods that the manager has started for a volume.
func helperPodsCreated(t *testing.T, v volume) (names []string) {
	t.Helper()
	for _, request := range shared.Requests(t, time.Time{}, func(r harness.Request) bool {
		return r.Verb == "create" && r.Resource == "pods" && r.Code == 201 && strings.HasPrefix(r.Name, v.pv.Name)
	}) {
		names = append(names, request.Name[len(v.pv.Name)+len("-12345-"):])
	}
	return names
}

func waitNoHelperPods(t *testing.T, v volume) {
	t.Helper()
	harness.Eventually(t, func(c require.TestingT) {
		for _, pod := range podsIn(t, harness.SystemNamespace) {
			require.NotContains(c, pod.Name, v.pv.Name)
		}
	})
}

// applyPodProvisioner applies the example under the namespace's name, and returns its root.
func applyPodProvisioner(t *testing.T, namespace, image string, oldnew ...string) string {
	t.Helper()
	shared.Apply(t, "", harness.Example(t, binary, "pod-provisioner.yaml", append(oldnew, "scripted", namespace, "busybox:1.37", image)...))
	return "/var/lib/" + namespace + "-volumes"
}

func TestScenario04_PodProvisioner(t *testing.T) {
	t.Parallel()
	namespace := onRealNode(t)
	const owner = `$(HOSTNAME) $$ ${STORAGE_PV_NAME} "; exit 1`
	failOnce := `[sh, -ec, 'cd /volumes; test -e tried || { touch tried; exit 3; }; mkdir -m 0777 $STORAGE_PV_NAME; printf %s "$$OWNER" > $STORAGE_PV_NAME/owner']`
	root := applyPodProvisioner(t, namespace, node.Image,
		`[mkdir, -p, -m, "0777", "/volumes/${STORAGE_PV_NAME}"]`, failOnce,
		"type: Pod", "type: Pod\n  env: [{name: OWNER, annotation: example.com/owner}]")
	claim := newClaim(namespace, "data", namespace)
	pod := podFor(claim, "cat owner")
	shared.Create(t, claim, pod)
	waitEvent(t, claim, "ProvisioningFailed", "needs the annotation example.com/owner")
	shared.Edit(t, claim, func() { metav1.SetMetaDataAnnotation(&claim.ObjectMeta, "example.com/owner", owner) })

	waitEvent(t, claim, "ProvisioningFailed", "ended with status 3")
	v := shared.waitBound(t, claim)
	assert.Equal(t, filepath.Join(root, v.pv.Name), v.path)
	waitPhase(t, pod, corev1.PodSucceeded)
	assert.Equal(t, owner, logsOf(t, namespace, pod.Name))
	waitNoHelperPods(t, v)

	shared.Delete(t, provisionerNamed(namespace), pod)
	shared.release(t, v)
	assert.NoDirExists(t, v.path)
	waitNoHelperPods(t, v)
	assert.Equal(t, []string{"provisioner-0", "provisioner-1", "deprovisioner-0"}, helperPodsCreated(t, v))
}

func TestMendingAPodProvisionerFreesItsClaims(t *testing.T) {
	t.Parallel()
	namespace := onRealNode(t)
	applyPodProvisioner(t, namespace, "localhost/absent\n      imagePullPolicy: Never")
	claim := newClaim(namespace, "data", namespace, selectedNode, node.Name)
	shared.Create(t, claim)
	waitEvent(t, claim, "ProvisioningFailed", "ErrImageNeverPull")

	applyPodProvisioner(t, namespace, node.Image)
	v := shared.waitBound(t, claim)
	info, err := os.Stat(v.path)
	require.NoError(t, err)
	assert.Equal(t, os.ModeDir|0o777, info.Mode())
	waitNoHelperPods(t, v)
}

func TestScenario05_OldestDuplicateServes(t *testing.T) {
	t.Parallel()
	h, namespace := newHost(t), shared.Namespace(t, "test")
	older := newProvisioner(v1alpha1.TypeLocal, host{node: h.node, root: h.root + "/older"})
	class := serve(t, older)
	time.Sleep(time.Second) // Creation times are whole seconds.
	newer := newProvisioner(v1alpha1.TypeLocal, host{node: h.node, root: h.root + "/newer"})
	newer.Name, newer.Spec.Name = "a-"+newer.Name, older.Spec.Name
	shared.Create(t, newer)
	assert.Contains(t, shared.WaitReason(t, newer, conditions.Ready, "Duplicate").Message, older.Name)
	first := h.bind(t, newClaim(namespace, "first", class))
	assert.Contains(t, first.path, "/older/")

	shared.Delete(t, older)
	shared.WaitReady(t, newer)
	assert.Contains(t, h.bind(t, newClaim(namespace, "second", class)).path, "/newer/")
	shared.release(t, first)
	assert.NoDirExists(t, first.path)
}

func TestAStatusThatArrivesLateIsCorrected(t *testing.T) {
	t.Parallel()
	h := newHost(t)
	p := newProvisioner(v1alpha1.TypeLocal, h)
	v := h.bind(t, newClaim(shared.Namespace(t, "test"), "data", serve(t, p)))
	v.write(t, "kept", "whole")
	shared.RequireCorrected(t, p, v.record)
	assert.Equal(t, map[string]string{"kept": "whole"}, v.files(t))
}

func TestProvisionersSayWhyTheyDoNotServe(t *testing.T) {
	t.Parallel()
	namespace := shared.Namespace(t, "test")
	elsewhere := newProvisioner(v1alpha1.TypeLocal)
	elsewhere.Namespace = namespace
	shared.Create(t, elsewhere)
	shared.WaitReason(t, elsewhere, conditions.Ready, "WrongNamespace")

	applyPodProvisioner(t, namespace, "${IMAGE}")
	assert.Contains(t, shared.WaitReason(t, provisionerNamed(namespace), conditions.Ready, "InvalidSpec").Message, "unknown variable ${IMAGE}")
	claim := newClaim(namespace, "data", namespace)
	shared.Create(t, claim)
	waitEvent(t, claim, "ProvisioningFailed", "unknown variable ${IMAGE}")
}

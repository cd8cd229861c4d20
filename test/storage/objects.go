package storage

import (
	"github.com/stretchr/testify/require"
	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/api/resource"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"flotilla.dev/storage-operator/api/v1alpha1"
	"flotilla.dev/test/harness"
)

const selectedNode = "volume.kubernetes.io/selected-node"

func meta(namespace, name string) metav1.ObjectMeta {
	return metav1.ObjectMeta{Namespace: namespace, Name: name}
}

func provisionerNamed(name string) *v1alpha1.StorageProvisioner {
	return &v1alpha1.StorageProvisioner{ObjectMeta: meta(harness.SystemNamespace, name)}
}

// newClaim returns a claim with annotations, given as keys and values in turn.
func newClaim(namespace, name, class string, annotations ...string) *corev1.PersistentVolumeClaim {
	claim := &corev1.PersistentVolumeClaim{ObjectMeta: meta(namespace, name), Spec: corev1.PersistentVolumeClaimSpec{
		StorageClassName: &class,
		AccessModes:      []corev1.PersistentVolumeAccessMode{corev1.ReadWriteOnce},
		Resources:        corev1.VolumeResourceRequirements{Requests: corev1.ResourceList{corev1.ResourceStorage: resource.MustParse("1Gi")}},
	}}
	for i := 0; i < len(annotations); i += 2 {
		metav1.SetMetaDataAnnotation(&claim.ObjectMeta, annotations[i], annotations[i+1])
	}
	return claim
}

// newPod returns a pod that runs a script in the claim's volume.
func newPod(claim *corev1.PersistentVolumeClaim, name, image, script string) *corev1.Pod {
	return &corev1.Pod{ObjectMeta: meta(claim.Namespace, name), Spec: corev1.PodSpec{
		RestartPolicy:                 corev1.RestartPolicyNever,
		AutomountServiceAccountToken:  new(false),
		TerminationGracePeriodSeconds: new(int64(1)),
		Containers: []corev1.Container{{
			Name: "main", Image: image, Command: []string{"sh", "-ec", script}, WorkingDir: "/volume",
			VolumeMounts: []corev1.VolumeMount{{Name: "volume", MountPath: "/volume"}},
		}},
		Volumes: []corev1.Volume{{Name: "volume", VolumeSource: corev1.VolumeSource{
			PersistentVolumeClaim: &corev1.PersistentVolumeClaimVolumeSource{ClaimName: claim.Name},
		}}},
	}}
}

// volume is a bound claim with all that stands behind it.
type volume struct {
	claim  *corev1.PersistentVolumeClaim
	pv     *corev1.PersistentVolume
	record *v1alpha1.NodeVolume
	// path is where its content is on its node.
	path string
}

// volumeOf names the objects of a claim that has been created.
func volumeOf(claim *corev1.PersistentVolumeClaim) volume {
	name := meta("", "pvc-"+string(claim.UID))
	return volume{claim: claim, pv: &corev1.PersistentVolume{ObjectMeta: name}, record: &v1alpha1.NodeVolume{ObjectMeta: name}}
}

func (s site) waitBound(t harness.T, claim *corev1.PersistentVolumeClaim) volume {
	t.Helper()
	s.WaitFor(t, claim, func(c require.TestingT) {
		require.Equal(c, corev1.ClaimBound, claim.Status.Phase, "claim %s/%s", claim.Namespace, claim.Name)
	})
	v := volumeOf(claim)
	s.Refresh(t, v.pv)
	s.Refresh(t, v.record)
	if local := v.pv.Spec.Local; local != nil {
		v.path = local.Path
	} else {
		v.path = v.pv.Spec.HostPath.Path
	}
	return v
}

// bind creates a claim that already names its node, and waits for its volume.
func (s site) bind(t harness.T, node string, claim *corev1.PersistentVolumeClaim) volume {
	t.Helper()
	metav1.SetMetaDataAnnotation(&claim.ObjectMeta, selectedNode, node)
	s.Create(t, claim)
	return s.waitBound(t, claim)
}

func (s site) waitReclaimed(t harness.T, v volume) {
	t.Helper()
	s.WaitGone(t, v.claim, v.pv, v.record)
}

// release deletes a claim and waits until its volume is reclaimed.
func (s site) release(t harness.T, v volume) {
	t.Helper()
	s.Delete(t, v.claim)
	s.waitReclaimed(t, v)
}

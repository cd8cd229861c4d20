package storage

import (
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	appsv1 "k8s.io/api/apps/v1"
	corev1 "k8s.io/api/core/v1"
	policyv1 "k8s.io/api/policy/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"flotilla.dev/test/harness"
)

func requireKept(t *testing.T, claim *corev1.PersistentVolumeClaim) {
	t.Helper()
	harness.Consistently(t, 2*time.Second, func() {
		shared.Refresh(t, claim)
		require.Nil(t, claim.DeletionTimestamp)
	})
}

func TestScenario07_ClaimOutlivesItsFirstPod(t *testing.T) {
	t.Parallel()
	namespace := onRealNode(t)

	t.Run("another pod", func(t *testing.T) {
		t.Parallel()
		claim := cacheClaim(namespace, "two-pods")
		slow, quick := podFor(claim, "until test -e go; do sleep 0.2; done"), podFor(claim, "true")
		shared.Create(t, claim, slow, quick)
		v := shared.waitBound(t, claim)
		waitPhase(t, quick, corev1.PodSucceeded)
		requireKept(t, claim)
		v.write(t, "go", "")
		shared.waitReclaimed(t, v)
	})

	t.Run("Job retry", func(t *testing.T) {
		t.Parallel()
		claim := cacheClaim(onRealNode(t), "retry")
		job := jobFor(claim, "test -e tried || { touch tried; exit 1; }")
		job.Spec.BackoffLimit = new(int32(1))
		shared.Create(t, claim, job)
		waitComplete(t, job)
		assert.EqualValues(t, 1, job.Status.Failed)
		shared.waitReclaimed(t, volumeOf(claim))
		waitGeneration(t, claim.Namespace, 1)
	})

	t.Run("eviction", func(t *testing.T) {
		t.Parallel()
		claim, labels := cacheClaim(onRealNode(t), "server"), map[string]string{"app": "server"}
		template := corev1.PodTemplateSpec{ObjectMeta: metav1.ObjectMeta{Labels: labels}, Spec: podFor(claim, "echo started >> log; sleep infinity").Spec}
		template.Spec.RestartPolicy = corev1.RestartPolicyAlways
		deployment := &appsv1.Deployment{ObjectMeta: meta(claim.Namespace, "server"), Spec: appsv1.DeploymentSpec{
			Selector: &metav1.LabelSelector{MatchLabels: labels}, Template: template,
		}}
		// The quota keeps the replacement away, so that for a while no pod at all needs the claim.
		quota := &corev1.ResourceQuota{ObjectMeta: meta(claim.Namespace, "no-pods")}
		quota.Spec.Hard = corev1.ResourceList{corev1.ResourcePods: {}}
		shared.Create(t, claim, deployment)
		v := shared.waitBound(t, claim)
		pod := &podsIn(t, claim.Namespace)[0]
		waitPhase(t, pod, corev1.PodRunning)
		shared.Create(t, quota)
		shared.WaitFor(t, quota, func(c require.TestingT) { require.NotEmpty(c, quota.Status.Hard) })

		require.NoError(t, shared.Client.SubResource("eviction").Create(t.Context(), pod, &policyv1.Eviction{}))
		shared.WaitGone(t, pod)
		requireKept(t, claim)
		shared.Delete(t, quota)
		harness.Eventually(t, func(c require.TestingT) { require.Equal(c, "started\nstarted\n", v.files(t)["log"]) })
	})
}

func TestAJobThatIsDeletedAtOnceStillCommits(t *testing.T) {
	t.Parallel()
	claim := cacheClaim(onRealNode(t), "build")
	job := jobFor(claim, "touch built")
	job.Spec.TTLSecondsAfterFinished = new(int32(0))
	shared.Create(t, claim, job)
	shared.WaitGone(t, job)
	shared.waitReclaimed(t, volumeOf(claim))
	waitGeneration(t, claim.Namespace, 1)
}

func TestAnEphemeralClaimCommitsWithItsPodsDeletion(t *testing.T) {
	t.Parallel()
	claim := cacheClaim(onRealNode(t), "build-volume")
	pod := podFor(claim, "touch built")
	pod.Name = "build"
	pod.Spec.Volumes[0].VolumeSource = corev1.VolumeSource{Ephemeral: &corev1.EphemeralVolumeSource{
		VolumeClaimTemplate: &corev1.PersistentVolumeClaimTemplate{ObjectMeta: metav1.ObjectMeta{Annotations: claim.Annotations}, Spec: claim.Spec},
	}}
	shared.Create(t, pod)
	waitPhase(t, pod, corev1.PodSucceeded)
	requireKept(t, claim)
	shared.Delete(t, pod)
	shared.waitReclaimed(t, volumeOf(claim))
	waitGeneration(t, claim.Namespace, 1)
}

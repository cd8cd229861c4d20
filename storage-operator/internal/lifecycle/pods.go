package lifecycle

import (
	"fmt"
	"slices"
	"strings"

	batchv1 "k8s.io/api/batch/v1"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
)

// Finished reports whether a pod will never run again.
func Finished(pod *corev1.Pod) bool {
	return pod.Status.Phase == corev1.PodSucceeded || pod.Status.Phase == corev1.PodFailed
}

// Failure says why a pod has failed. It leaves out the pod's own output, which could hold secrets.
func Failure(pod *corev1.Pod) string {
	for _, container := range containerStatuses(pod) {
		if ended := container.State.Terminated; ended != nil && ended.ExitCode != 0 {
			return fmt.Sprintf("container %s ended with status %d (%s)", container.Name, ended.ExitCode, ended.Reason)
		}
	}
	return strings.TrimSpace(pod.Status.Reason + " " + pod.Status.Message)
}

// StartFailure says why none of a pod's containers can start, or returns "".
func StartFailure(pod *corev1.Pod) (failure string) {
	for _, container := range containerStatuses(pod) {
		waiting := container.State.Waiting
		if waiting == nil {
			return ""
		}
		if failure == "" && !slices.Contains([]string{"", "ContainerCreating", "PodInitializing"}, waiting.Reason) {
			failure = waiting.Reason + ": " + waiting.Message
		}
	}
	return failure
}

func containerStatuses(pod *corev1.Pod) []corev1.ContainerStatus {
	return slices.Concat(pod.Status.InitContainerStatuses, pod.Status.ContainerStatuses)
}

// JobFinished reports whether a Job will never start another pod.
func JobFinished(job *batchv1.Job) bool {
	return slices.ContainsFunc(job.Status.Conditions, func(c batchv1.JobCondition) bool {
		return (c.Type == batchv1.JobComplete || c.Type == batchv1.JobFailed) && c.Status == corev1.ConditionTrue
	})
}

// Claims returns the names of a pod's claims.
func Claims(pod *corev1.Pod) []string {
	var claims []string
	for _, volume := range pod.Spec.Volumes {
		if claim := claimOf(pod, volume); claim != "" {
			claims = append(claims, claim)
		}
	}
	return claims
}

func claimOf(pod *corev1.Pod, volume corev1.Volume) string {
	switch {
	case volume.PersistentVolumeClaim != nil:
		return volume.PersistentVolumeClaim.ClaimName
	case volume.Ephemeral != nil:
		return pod.Name + "-" + volume.Name
	default:
		return ""
	}
}

func mountsWritable(pod *corev1.Pod, claim string) bool {
	writable := writableVolumes(pod)
	return slices.ContainsFunc(pod.Spec.Volumes, func(volume corev1.Volume) bool {
		readOnly := volume.PersistentVolumeClaim != nil && volume.PersistentVolumeClaim.ReadOnly
		return claimOf(pod, volume) == claim && !readOnly && slices.Contains(writable, volume.Name)
	})
}

func writableVolumes(pod *corev1.Pod) []string {
	var names []string
	for _, container := range slices.Concat(pod.Spec.InitContainers, pod.Spec.Containers) {
		for _, mount := range container.VolumeMounts {
			if !mount.ReadOnly {
				names = append(names, mount.Name)
			}
		}
		for _, device := range container.VolumeDevices {
			names = append(names, device.Name)
		}
	}
	return names
}

// finishTime is never before the pod's creation, whatever the node's clock says.
func finishTime(pod *corev1.Pod) metav1.Time {
	latest := pod.CreationTimestamp
	for _, container := range containerStatuses(pod) {
		if ended := container.State.Terminated; ended != nil && latest.Before(&ended.FinishedAt) {
			latest = ended.FinishedAt
		}
	}
	return latest
}

func jobOf(pod *corev1.Pod) string { return controllerOf(pod, "batch/v1", "Job") }

func controllerOf(object metav1.Object, apiVersion, kind string) string {
	if owner := metav1.GetControllerOfNoCopy(object); owner != nil && owner.APIVersion == apiVersion && owner.Kind == kind {
		return owner.Name
	}
	return ""
}

// TrimPod returns a pod with only what this package reads, to keep in memory.
func TrimPod(pod *corev1.Pod) *corev1.Pod {
	trimmed := &corev1.Pod{ObjectMeta: trimMeta(pod.ObjectMeta)}
	if len(Claims(pod)) == 0 {
		return trimmed
	}
	trimmed.OwnerReferences = pod.OwnerReferences
	trimmed.Spec.RestartPolicy, trimmed.Spec.NodeName = pod.Spec.RestartPolicy, pod.Spec.NodeName
	for _, volume := range pod.Spec.Volumes {
		if claimOf(pod, volume) != "" {
			trimmed.Spec.Volumes = append(trimmed.Spec.Volumes, volume)
		}
	}
	var container corev1.Container
	for _, name := range writableVolumes(pod) {
		container.VolumeMounts = append(container.VolumeMounts, corev1.VolumeMount{Name: name})
	}
	trimmed.Spec.Containers = []corev1.Container{container}
	trimmed.Status.Phase = pod.Status.Phase
	trimmed.Status.ContainerStatuses = []corev1.ContainerStatus{{
		State: corev1.ContainerState{Terminated: &corev1.ContainerStateTerminated{FinishedAt: finishTime(pod)}},
	}}
	return trimmed
}

// TrimJob is TrimPod for a Job.
func TrimJob(job *batchv1.Job) *batchv1.Job {
	return &batchv1.Job{ObjectMeta: trimMeta(job.ObjectMeta), Status: batchv1.JobStatus{Conditions: job.Status.Conditions}}
}

func trimMeta(meta metav1.ObjectMeta) metav1.ObjectMeta {
	return metav1.ObjectMeta{
		Namespace: meta.Namespace, Name: meta.Name, UID: meta.UID,
		ResourceVersion: meta.ResourceVersion, CreationTimestamp: meta.CreationTimestamp,
	}
}

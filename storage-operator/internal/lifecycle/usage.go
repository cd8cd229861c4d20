package lifecycle

import (
	"cmp"
	"slices"
	"time"

	corev1 "k8s.io/api/core/v1"

	"flotilla.dev/storage-operator/api/v1alpha1"
)

// Observe brings the record of a claim's pods up to date. pods are those that name the claim.
func Observe(usage v1alpha1.Usage, claim *corev1.PersistentVolumeClaim, pods []corev1.Pod) v1alpha1.Usage {
	var writers []*corev1.Pod
	for i := range pods {
		pod := &pods[i]
		if usedNamesake(pod, claim) {
			continue
		}
		usage.Server = usage.Server || pod.Spec.RestartPolicy == corev1.RestartPolicyAlways
		if mountsWritable(pod, claim.Name) {
			writers = append(writers, pod)
		}
	}
	last := usage.LastPod
	var records []v1alpha1.PodRecord
	if last.UID == "" || slices.ContainsFunc(writers, func(pod *corev1.Pod) bool { return v1alpha1.UID(pod.UID) == last.UID }) {
		last = v1alpha1.PodRecord{}
	}
	for _, pod := range writers {
		if record := recordOf(pod); last.UID == "" || supersedes(pod, record, last) {
			records = append(records, record)
		}
	}
	if len(records) > 0 {
		usage.LastPod = slices.MaxFunc(records, compareRecords)
	}
	return usage
}

// supersedes reports whether a pod had the volume after one that no longer exists.
func supersedes(pod *corev1.Pod, record, gone v1alpha1.PodRecord) bool {
	if gone.Phase == corev1.PodRunning && record.Phase != corev1.PodRunning {
		return gone.Since.Before(&pod.CreationTimestamp)
	}
	return record.Phase == corev1.PodRunning || compareRecords(record, gone) > 0
}

// compareRecords orders pods by when they let go of the volume. Times are whole
// seconds, and in a tie the failure counts as the later.
func compareRecords(a, b v1alpha1.PodRecord) int {
	is := func(record v1alpha1.PodRecord, phase corev1.PodPhase) int {
		if record.Phase == phase {
			return 1
		}
		return 0
	}
	return cmp.Or(
		is(a, corev1.PodRunning)-is(b, corev1.PodRunning),
		a.Since.Compare(b.Since.Time),
		is(a, corev1.PodFailed)-is(b, corev1.PodFailed),
		cmp.Compare(a.UID, b.UID),
	)
}

func recordOf(pod *corev1.Pod) v1alpha1.PodRecord {
	record := v1alpha1.PodRecord{Name: pod.Name, UID: v1alpha1.UID(pod.UID), Phase: corev1.PodRunning, Since: pod.CreationTimestamp, Job: jobOf(pod)}
	if Finished(pod) {
		record.Phase, record.Since = pod.Status.Phase, finishTime(pod)
	}
	return record
}

// usedNamesake reports whether a pod was done before the claim was created.
func usedNamesake(pod *corev1.Pod, claim *corev1.PersistentVolumeClaim) bool {
	return Finished(pod) && finishTime(pod).Time.Before(claim.CreationTimestamp.Time)
}

// Completed reports whether a claim is to be deleted as soon as its Jobs have finished.
func Completed(volume *v1alpha1.NodeVolume, usage v1alpha1.Usage, claim *corev1.PersistentVolumeClaim, pods []corev1.Pod) bool {
	singleNode := !slices.Contains(claim.Spec.AccessModes, corev1.ReadWriteMany) && !slices.Contains(claim.Spec.AccessModes, corev1.ReadOnlyMany)
	return volume.Spec.Provisioner.DeprovisionOnPodCompletion &&
		claim.Status.Phase == corev1.ClaimBound && singleNode && controllerOf(claim, "v1", "Pod") == "" &&
		!usage.Server && usage.LastPod.UID != "" && usage.LastPod.Phase != corev1.PodRunning &&
		!slices.ContainsFunc(pods, func(pod corev1.Pod) bool { return !Finished(&pod) })
}

// Jobs returns the names of the Jobs that may start another pod on the claim.
func Jobs(usage v1alpha1.Usage, pods []corev1.Pod) []string {
	jobs := []string{usage.LastPod.Job}
	for i := range pods {
		jobs = append(jobs, jobOf(&pods[i]))
	}
	slices.Sort(jobs)
	return slices.DeleteFunc(slices.Compact(jobs), func(job string) bool { return job == "" })
}

// StragglerAnnotation marks a NodeVolume one of whose pods went without being
// seen to finish. A force-deleted pod's containers run on for a while.
const StragglerAnnotation = "storage.flotilla.dev/straggler"

// LeavesStraggler reports whether a pod has gone without being seen to finish.
// usage is from before Observe, and departed are the pods that have just been deleted.
func LeavesStraggler(usage v1alpha1.Usage, pods, departed []corev1.Pod) bool {
	isLast := func(pod corev1.Pod) bool { return v1alpha1.UID(pod.UID) == usage.LastPod.UID }
	return slices.ContainsFunc(departed, func(pod corev1.Pod) bool { return pod.Spec.NodeName != "" && !Finished(&pod) }) ||
		usage.LastPod.Phase == corev1.PodRunning && !slices.ContainsFunc(slices.Concat(pods, departed), isLast)
}

// MayBeLive reports whether a container could still be writing to a released volume.
func MayBeLive(volume *v1alpha1.NodeVolume) bool {
	last := volume.Status.Usage.LastPod.Phase
	return last != corev1.PodSucceeded && last != corev1.PodFailed || volume.Annotations[StragglerAnnotation] != ""
}

// Voucher returns the pod whose success will let a cache volume be committed, if there is one.
func Voucher(volume *v1alpha1.NodeVolume) v1alpha1.UID {
	if last := volume.Status.Usage.LastPod; volume.Spec.CacheRef != nil && volume.Spec.Commit == v1alpha1.CommitOnSuccess && last.Phase == corev1.PodSucceeded {
		return last.UID
	}
	return ""
}

// MayBeTorn reports whether the Voucher ended before the node booted. After a power
// cut, the files that it wrote last can be empty or cut short, unless they were flushed.
func MayBeTorn(volume *v1alpha1.NodeVolume, booted time.Time) bool {
	return Voucher(volume) != "" && volume.Status.Usage.LastPod.Since.Time.Before(booted)
}

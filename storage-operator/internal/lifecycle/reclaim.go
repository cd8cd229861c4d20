// Package lifecycle decides when a claim is finished with and what becomes of
// its volume. It does no I/O.
package lifecycle

import (
	"slices"

	corev1 "k8s.io/api/core/v1"

	"flotilla.dev/storage-operator/api/v1alpha1"
	"flotilla.dev/storage-operator/internal/provisioner"
)

// Volume is all that is known of one volume. What does not exist is nil.
type Volume struct {
	Record *v1alpha1.NodeVolume
	PV     *corev1.PersistentVolume
	// Claim is the very claim that Record was made for, not a namesake.
	Claim *corev1.PersistentVolumeClaim
	// Successor is another claim that an administrator has given the PersistentVolume to.
	Successor *corev1.PersistentVolumeClaim
	// NodeLost is true once the node has been absent for long enough to give up on.
	NodeLost bool
}

// Step is the next thing to do for a volume.
type Step int

// The steps.
const (
	Wait Step = iota
	// MarkPublished records that the PersistentVolume has existed.
	MarkPublished
	// Commit and Discard ask for the data to be removed.
	Commit
	Discard
	// DeletePV deletes the PersistentVolume, whose data is gone or out of reach.
	DeletePV
	// ReleasePV lets a deleted PersistentVolume go.
	ReleasePV
	// DeleteRecord deletes the NodeVolume.
	DeleteRecord
)

// Next returns the next step. Data goes first, then the PersistentVolume, then the NodeVolume.
func (v Volume) Next() Step {
	switch {
	case v.PV == nil && v.Record == nil:
		return Wait
	case v.PV == nil:
		return v.nextWithoutPV()
	case v.PV.Status.Phase == corev1.VolumePending && v.PV.DeletionTimestamp == nil:
		return Wait // No pod can have it yet, and in a burst other claims need the API server more.
	case v.Record != nil && !v.Record.IsPublished():
		return MarkPublished
	case v.PV.Status.Phase == corev1.VolumeBound:
		return Wait
	case !v.released() || v.retained():
		return v.releaseIfDeleted(Wait)
	case v.Record == nil || v.Record.IsReclaimed() || v.outOfReach():
		return v.releaseIfDeleted(DeletePV)
	case v.Record.Spec.Action != v1alpha1.ActionProvide:
		return Wait
	case v.commits(v.Record.Status.Usage):
		return Commit
	default:
		return Discard
	}
}

func (v Volume) nextWithoutPV() Step {
	providing := v.Record.Spec.Action == v1alpha1.ActionProvide
	switch {
	case providing && v.claimWantsIt():
		return Wait
	case v.Record.IsReclaimed() || v.outOfReach():
		return DeleteRecord
	case providing && !v.Record.IsPublished():
		return Discard
	default:
		// Either the data is on its way out, or its PersistentVolume was deleted
		// without asking for that, and the record stays to say where it is.
		return Wait
	}
}

// outOfReach reports whether nothing is left that could remove the data.
func (v Volume) outOfReach() bool { return v.NodeLost && provisioner.RemovalNeedsNode(v.Record) }

// releaseIfDeleted returns otherwise for a PersistentVolume that has not been deleted.
func (v Volume) releaseIfDeleted(otherwise Step) Step {
	switch {
	case v.PV.DeletionTimestamp == nil:
		return otherwise
	case slices.Contains(v.PV.Finalizers, v1alpha1.Finalizer):
		return ReleasePV
	default:
		return Wait
	}
}

func (v Volume) claimWantsIt() bool {
	if v.Claim == nil {
		return false
	}
	if v.Claim.Spec.VolumeName != "" {
		return v.Claim.Spec.VolumeName == provisioner.VolumeName(v.Claim)
	}
	return v.Claim.DeletionTimestamp == nil
}

// released does not go by the phase alone, which still says Released for a
// while after an administrator has offered the volume to another claim.
func (v Volume) released() bool {
	phase, holder := v.PV.Status.Phase, v.PV.Spec.ClaimRef
	succeeded := v.Successor != nil && (v.Successor.Spec.VolumeName == "" || v.Successor.Spec.VolumeName == v.PV.Name)
	abandoned := (phase == corev1.VolumeReleased || phase == corev1.VolumeFailed) && holder != nil && holder.UID != ""
	return !v.claimWantsIt() && !succeeded && (abandoned || v.PV.DeletionTimestamp != nil)
}

// retained is false once removal has begun, when it is too late to change the policy.
func (v Volume) retained() bool {
	return v.PV.Spec.PersistentVolumeReclaimPolicy != corev1.PersistentVolumeReclaimDelete &&
		(v.Record == nil || v.Record.Spec.Action == v1alpha1.ActionProvide)
}

func (v Volume) commits(usage v1alpha1.Usage) bool {
	spec, holder := v.Record.Spec, v.PV.Spec.ClaimRef
	if spec.CacheRef == nil || holder == nil || v1alpha1.UID(holder.UID) != spec.ClaimRef.UID {
		return false // An administrator may have given the volume to another namespace.
	}
	return spec.Commit == v1alpha1.CommitAlways || spec.Commit == v1alpha1.CommitOnSuccess && usage.LastPod.Phase == corev1.PodSucceeded
}

// CommitPending reports whether the volume is committing, or is about to
// without anybody's help. pods are those that name its claim.
func (v Volume) CommitPending(pods []corev1.Pod) bool {
	if v.Record.Spec.Action != v1alpha1.ActionProvide {
		return v.Record.Spec.Action == v1alpha1.ActionCommit && !v.Record.IsReclaimed()
	}
	if v.PV == nil || v.retained() {
		return false
	}
	usage := v.Record.Status.Usage
	if v.Claim != nil {
		usage = Observe(usage, v.Claim, pods)
		leaving := v.Claim.DeletionTimestamp != nil && len(pods) == 0
		if !leaving && !Completed(v.Record, usage, v.Claim, pods) {
			return false
		}
	}
	return v.commits(usage)
}

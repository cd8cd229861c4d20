package storage

import (
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/stretchr/testify/require"
	corev1 "k8s.io/api/core/v1"
	apimeta "k8s.io/apimachinery/pkg/api/meta"
	"k8s.io/apimachinery/pkg/runtime"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"flotilla.dev/storage-operator/api/v1alpha1"
)

// objects returns the objects of list's kind, by name.
func (s *soakSubject) objects(list client.ObjectList) map[string]client.Object {
	require.NoError(s.rig, s.Client.List(s.rig.Context(), list))
	byName := map[string]client.Object{}
	require.NoError(s.rig, apimeta.EachListItem(list, func(item runtime.Object) error {
		byName[item.(client.Object).GetName()] = item.(client.Object)
		return nil
	}))
	return byName
}

// Check also lets the jobs whose volumes have come do their work.
func (s *soakSubject) Check() error {
	claims, records := s.objects(&corev1.PersistentVolumeClaimList{}), s.objects(&v1alpha1.NodeVolumeList{})
	var open []*soakJob
	for _, job := range s.jobs {
		claim, exists := claims[job.claim.Name].(*corev1.PersistentVolumeClaim)
		switch {
		case job.stage == ended && !exists && records[volumeOf(job.claim).record.Name] == nil:
			if job.commit != nil {
				job.commit.done = s.tick()
			}
			continue
		case job.stage != ended && !exists:
			return fmt.Errorf("the claim %s was deleted while in use", job.claim.Name)
		case job.stage == running && !slices.Equal(job.tree, job.read(s.rig)):
			return fmt.Errorf("the volume of %s changed while in use", job.claim.Name)
		case job.stage == pending && claim.Status.Phase == corev1.ClaimBound:
			job.stage, job.path = running, job.host.path(s.waitBound(s.rig, claim).path)
			if err := job.checkStart(job.read(s.rig)); err != nil {
				return err
			}
			job.work(s.rig, s.rig.Rand)
		}
		open = append(open, job)
	}
	s.jobs = open
	return nil
}

// Settled ends the jobs, reads every cache on every node, and then looks at the disks.
func (s *soakSubject) Settled() error {
	if len(s.jobs) == 0 && !s.audited {
		s.audited = true
		for _, cache := range s.caches {
			for _, host := range s.hosts {
				s.begin(host, cache, v1alpha1.CommitNever)
			}
		}
	}
	for _, job := range s.jobs {
		if job.stage == running {
			s.end(job)
		}
	}
	if len(s.jobs) > 0 {
		job := s.jobs[0]
		return fmt.Errorf("the volume %s of %s is not %s", volumeOf(job.claim).pv.Name, job.claim.Name, map[jobStage]string{pending: "bound", ended: "reclaimed"}[job.stage])
	}
	for _, list := range []client.ObjectList{&corev1.PersistentVolumeList{}, &v1alpha1.NodeVolumeList{}} {
		for name, object := range s.objects(list) {
			return fmt.Errorf("the %T %s has no claim", object, name)
		}
	}
	for name, cache := range s.objects(&v1alpha1.CacheList{}) {
		if !slices.ContainsFunc(s.caches, func(c *soakCache) bool { return c.Name == name }) {
			// A manager that heard late of a claim may have created it again.
			require.NoError(s.rig, client.IgnoreNotFound(s.Client.Delete(s.rig.Context(), cache)))
			return fmt.Errorf("the deleted Cache %s is still there", name)
		}
	}
	for _, host := range s.hosts {
		if err := s.checkDisk(host); err != nil {
			return fmt.Errorf("node %s %w", host.node, err)
		}
	}
	return nil
}

// checkDisk wants nothing on a node without volumes but the snapshots of the caches that exist.
func (s *soakSubject) checkDisk(host simulatedHost) error {
	mounts, err := os.ReadFile(filepath.Join("/proc", host.mounts.pid, "mounts"))
	require.NoError(s.rig, err)
	for line := range strings.Lines(string(mounts)) {
		if point := strings.Fields(line)[1]; strings.HasPrefix(point, host.root+"/") {
			return fmt.Errorf("has the stray mount %s", point)
		}
	}

	var needed []string
	for _, cache := range s.caches {
		dir := filepath.Join(host.root, "caches", string(cache.UID))
		var snapshot struct{ Layers []string }
		if text, err := os.ReadFile(filepath.Join(dir, "snapshot.json")); err == nil {
			require.NoError(s.rig, json.Unmarshal(text, &snapshot))
		}
		needed = append(needed, dir)
		for _, layer := range snapshot.Layers {
			needed = append(needed, filepath.Join(dir, "layers", layer))
		}
	}
	for _, pattern := range []string{"volumes/*", "caches/*", "caches/*/layers/*"} {
		found, err := filepath.Glob(filepath.Join(host.root, pattern))
		require.NoError(s.rig, err)
		for _, path := range found {
			// The files beside a layer bear its name.
			if owner, _, _ := strings.Cut(filepath.Base(path), "."); !slices.Contains(needed, filepath.Join(filepath.Dir(path), owner)) {
				return fmt.Errorf("has the stray path %s", strings.TrimPrefix(path, host.root+"/"))
			}
		}
	}
	return nil
}

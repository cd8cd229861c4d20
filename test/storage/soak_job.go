package storage

import (
	"fmt"
	"math/rand/v2"
	"os"
	"path/filepath"
	"slices"
	"time"

	"github.com/stretchr/testify/require"
	corev1 "k8s.io/api/core/v1"

	"flotilla.dev/storage-operator/api/v1alpha1"
	"flotilla.dev/storage-operator/roottest"
	"flotilla.dev/test/harness"
)

type jobStage int

const (
	pending jobStage = iota
	running
	ended
)

// soakJob stands in for a pod: it reads its volume, changes it, and deletes the claim.
type soakJob struct {
	claim *corev1.PersistentVolumeClaim
	host  simulatedHost
	// cache is nil for a local volume.
	cache   *soakCache
	commits bool

	stage jobStage
	began int
	// path is the way to the volume once it is bound, and tree what the job left in it.
	path   string
	tree   []string
	commit *soakCommit
}

// soakCache is a Cache, and every tree that it has been asked to commit.
type soakCache struct {
	*v1alpha1.Cache
	class   string
	commits []*soakCommit
}

// soakCommit is a tree that was committed on a node, or the empty one that all nodes start with.
type soakCommit struct {
	name, node string
	tree       []string
	// It took effect between these readings of the clock; done is zero until that is known.
	asked, done int
}

// read describes what is in the volume, with times, owners and modes.
func (j *soakJob) read(t harness.T) []string {
	return roottest.Describe(t, j.path, time.Now().Add(time.Hour))[1:]
}

// work adds, overwrites and deletes enough files for a kill to land inside a copy, a squash or a push.
func (j *soakJob) work(t harness.T, random *rand.Rand) {
	dir := func() string { return filepath.Join(j.path, fmt.Sprint("dir-", random.IntN(4))) }
	require.NoError(t, os.RemoveAll(dir()))
	for range 2 {
		into := dir()
		require.NoError(t, os.MkdirAll(into, 0o755))
		for range 40 {
			require.NoError(t, os.WriteFile(filepath.Join(into, fmt.Sprint(random.IntN(80))), content(random.Uint64(), 4096), 0o644))
		}
	}
	require.NoError(t, os.WriteFile(filepath.Join(j.path, "last-job"), []byte(j.claim.Name), 0o644))
	j.tree = j.read(t)
}

// checkStart judges what a new volume holds.
func (j *soakJob) checkStart(found []string) error {
	if j.cache == nil {
		if len(found) > 0 {
			return fmt.Errorf("the local volume of %s started with %d files", j.claim.Name, len(found))
		}
		return nil
	}
	what := fmt.Sprintf("%s (%s, %s) gave %s on node %s", j.cache.Name, j.cache.Spec.Mode, j.cache.class, j.claim.Name, j.host.node)
	i := slices.IndexFunc(j.cache.commits, func(c *soakCommit) bool { return slices.Equal(c.tree, found) })
	if i < 0 {
		return fmt.Errorf("%s %d files that are not any one commit", what, len(found))
	}
	// Nodes may differ, but none goes back behind a commit of its own.
	base := j.cache.commits[i]
	for _, later := range j.cache.commits {
		replaces := base.node == "" || base.node == later.node && base.done != 0 && base.done < later.asked
		if later.node == j.host.node && replaces && later.done != 0 && later.done < j.began {
			return fmt.Errorf("%s the tree of %s, although %s had committed there since", what, base.name, later.name)
		}
	}
	return nil
}

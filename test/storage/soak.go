package storage

import (
	"fmt"
	"os"
	"slices"

	"github.com/stretchr/testify/require"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"flotilla.dev/storage-operator/api/v1alpha1"
	"flotilla.dev/test/harness"
	"flotilla.dev/test/registry"
	"flotilla.dev/test/soak"
)

// Soak runs jobs on local volumes and caches of two simulated nodes, and resets caches.
var Soak = soak.Scenario{Operator: binary, Promise: "every cache equals one whole commit; no stray mount or directory", Start: startSoak}

// soakJobs is the most claims that exist at a time.
const soakJobs = 12

type soakSubject struct {
	site
	rig       *soak.Rig
	namespace string
	hosts     []simulatedHost
	caches    []*soakCache
	jobs      []*soakJob
	// clock orders the jobs' starts and ends, and numbers the objects.
	clock int
	// audited means that each cache has been asked for on each node since the last change.
	audited bool
}

func startSoak(r *soak.Rig) soak.Subject {
	require.Zero(r, os.Geteuid(), "storage-operator's soak mounts file systems, and so needs root")
	cluster := harness.StartCluster(r, AddToScheme)
	cluster.Install(r, binary)
	s := &soakSubject{site: site{Cluster: r.Attach(cluster)}, rig: r, namespace: cluster.Namespace(r, "soak")}
	cluster.StartControllerManager(r, binderControllers...)

	images := *registry.Start(r)
	proxy := r.StartProxy(soak.Upstream{Name: "registry", URL: "https://" + images.Host, Transport: images.Transport})
	r.Add(proxy.Outages()...)
	images.Host = proxy.Host
	trust := []string{"SSL_CERT_FILE=" + harness.WriteFile(r, "ca.pem", proxy.CA)}
	s.Create(r, &corev1.Secret{
		ObjectMeta: meta(harness.SystemNamespace, "cache-registry"), Type: corev1.SecretTypeDockerConfigJson,
		Data: map[string][]byte{corev1.DockerConfigJsonKey: images.DockerConfig(registry.Password)},
	})

	var agents []*harness.Operator
	var roots []v1alpha1.NodeRoot
	for _, name := range []string{"one", "two"} {
		host := s.startHost(r, name, trust...)
		s.hosts, agents, roots = append(s.hosts, host), append(agents, host.agent), append(roots, v1alpha1.NodeRoot{Name: host.node, Path: host.root})
	}
	r.AddAgents(agents...)
	s.Apply(r, "", harness.Example(r, binary, "classes.yaml"))
	s.Apply(r, "", harness.Example(r, binary, "roots.yaml"))
	s.Apply(r, "", harness.Example(r, binary, "registry.yaml", "registry.example.com", images.Host))
	for _, name := range []string{"local", "cache", "shared-cache"} {
		p := provisionerNamed(name)
		s.Edit(r, p, func() { p.Spec.Nodes = roots })
	}
	r.StartManagers(s.Cluster, binary, trust)

	for _, class := range []string{"cache", "shared-cache"} {
		s.caches = append(s.caches, s.newCache(class, v1alpha1.ModeOverlay), s.newCache(class, v1alpha1.ModeDirectory))
	}
	return s
}

func (s *soakSubject) tick() int {
	s.clock++
	return s.clock
}

func (s *soakSubject) newCache(class string, mode v1alpha1.CacheMode) *soakCache {
	cache := &v1alpha1.Cache{ObjectMeta: meta(s.namespace, fmt.Sprint("cache-", s.tick())), Spec: v1alpha1.CacheSpec{Mode: mode, MaxLayers: 3}}
	s.Create(s.rig, cache)
	return &soakCache{Cache: cache, class: class, commits: []*soakCommit{{name: "the empty start"}}}
}

// Change starts or ends a job, or now and then deletes a cache under its jobs.
func (s *soakSubject) Change() {
	s.audited = false
	random := s.rig.Rand
	oldest := slices.IndexFunc(s.jobs, func(j *soakJob) bool { return j.stage == running })
	switch choice := random.IntN(60); {
	case choice == 0:
		s.replaceCache(random.IntN(len(s.caches)))
	case oldest >= 0 && (choice%2 == 0 || len(s.jobs) >= soakJobs):
		s.end(s.jobs[oldest])
	case len(s.jobs) >= soakJobs:
		s.end(soak.Pick(s.rig, s.jobs))
	case choice < 8:
		s.begin(soak.Pick(s.rig, s.hosts), nil, v1alpha1.CommitNever)
	case choice < 16:
		s.begin(soak.Pick(s.rig, s.hosts), soak.Pick(s.rig, s.caches), v1alpha1.CommitNever)
	default:
		s.begin(soak.Pick(s.rig, s.hosts), soak.Pick(s.rig, s.caches), v1alpha1.CommitAlways)
	}
}

func (s *soakSubject) replaceCache(i int) {
	old := s.caches[i]
	// A claim that is yet to be served would bring the Cache back.
	if !slices.ContainsFunc(s.jobs, func(j *soakJob) bool { return j.cache == old && j.path == "" }) {
		s.Delete(s.rig, old.Cache)
		s.caches[i] = s.newCache(old.class, old.Spec.Mode)
	}
}

// begin creates a claim of a cache or, given none, of a local volume.
func (s *soakSubject) begin(host simulatedHost, cache *soakCache, policy v1alpha1.CommitPolicy) {
	job := &soakJob{host: host, cache: cache, commits: policy == v1alpha1.CommitAlways, began: s.tick()}
	job.claim = newClaim(s.namespace, fmt.Sprint("job-", job.began), "local", selectedNode, host.node)
	if cache != nil {
		job.claim.Spec.StorageClassName = &cache.class
		metav1.SetMetaDataAnnotation(&job.claim.ObjectMeta, v1alpha1.CacheNameAnnotation, cache.Name)
		metav1.SetMetaDataAnnotation(&job.claim.ObjectMeta, v1alpha1.CommitAnnotation, string(policy))
	}
	s.Create(s.rig, job.claim)
	s.jobs = append(s.jobs, job)
}

// end deletes a job's claim, even if that is still Pending.
func (s *soakSubject) end(job *soakJob) {
	if job.stage == ended {
		return
	}
	if job.stage == running && job.commits {
		job.commit = &soakCommit{name: job.claim.Name, node: job.host.node, tree: job.tree, asked: s.tick()}
		job.cache.commits = append(job.cache.commits, job.commit)
	}
	job.stage = ended
	s.Delete(s.rig, job.claim)
}

func (s *soakSubject) Clear() {
	for _, cache := range s.caches {
		s.Delete(s.rig, cache.Cache)
	}
	s.caches = nil
}

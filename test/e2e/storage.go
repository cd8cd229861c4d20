package e2e

import (
	"fmt"
	"path/filepath"
	"strings"

	"github.com/stretchr/testify/require"
	corev1 "k8s.io/api/core/v1"

	"flotilla.dev/storage-operator/api/v1alpha1"
	"flotilla.dev/test/harness"
	"flotilla.dev/test/node"
)

const storageOperator = "storage-operator"

// buildWithCache leaves two pods running, one on a local volume and one on a mounted cache.
func buildWithCache(t harness.T, s *site) live {
	s.install(t, storageOperator, settings{})
	namespace, builds := s.Namespace(t, "storage"), 1
	s.build(t, namespace, builds)
	classes := []string{"local", "cache"}
	for _, class := range classes {
		annotations := map[string]string{"cache": v1alpha1.CacheNameAnnotation + ": my-app"}[class]
		s.Apply(t, namespace, harness.Example(t, storageOperator, "local.yaml",
			"PersistentVolumeClaim\nmetadata:", "PersistentVolumeClaim\nmetadata:\n  annotations: {"+annotations+"}",
			"notes", class, "storageClassName: local", "storageClassName: "+class, "busybox:1.37", node.Image,
			"/notes/greeting", "/"+class+"/greeting; trap exit TERM; sleep infinity & wait"))
		s.Kubectl(t, "wait", "pod/"+class, "--namespace", namespace, "--for=condition=Ready", "--timeout", harness.Timeout.String())
	}
	return live{
		intact: func() {
			builds++
			s.build(t, namespace, builds)
			for _, class := range classes {
				require.Equal(t, "hello\n", s.Kubectl(t, "exec", class, "--namespace", namespace, "--", "cat", "/"+class+"/greeting"))
			}
			s.waitMetrics(t, storageOperator,
				`flotilla_storage_commits_total\{outcome="committed"\} [1-9]`, "flotilla_storage_provision_duration_seconds_bucket", "flotilla_storage_unknown_directories 0")
		},
		remove: func() {
			paths := strings.Fields(s.Kubectl(t, "get", "persistentvolumes", "--output", "jsonpath={.items[*].spec.local.path} {.items[*].spec.hostPath.path}"))
			require.Len(t, paths, len(classes))
			s.Kubectl(t, "delete", "pods,persistentvolumeclaims", "--all", "--namespace", namespace, "--wait=false")
			s.waitVolumes(t, func(c require.TestingT, names string) { require.Empty(c, names) })
			for _, path := range paths {
				require.NoDirExists(t, filepath.Dir(path))
			}
		},
	}
}

// build runs the example Job, which must find a line from each earlier one, and waits until its volume is gone.
func (s *site) build(t harness.T, namespace string, number int) {
	name := fmt.Sprint("build-", number)
	s.Apply(t, namespace, harness.Example(t, storageOperator, "cache-job.yaml", "build-1", name, "busybox:1.37", node.Image))
	claim := &corev1.PersistentVolumeClaim{ObjectMeta: named(namespace, name)}
	s.Refresh(t, claim)
	s.Kubectl(t, "wait", "job/"+name, "--namespace", namespace, "--for=condition=Complete", "--timeout", harness.Timeout.String())
	require.Len(t, strings.Fields(s.Kubectl(t, "logs", "job/"+name, "--namespace", namespace)), number)
	s.waitVolumes(t, func(c require.TestingT, names string) { require.NotContains(c, names, string(claim.UID)) })
}

func (s *site) waitVolumes(t harness.T, check func(c require.TestingT, names string)) {
	harness.Eventually(t, func(c require.TestingT) {
		check(c, s.Kubectl(t, "get", "persistentvolumes,nodevolumes", "--output", "name"))
	})
}

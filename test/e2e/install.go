package e2e

import (
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"strings"

	"github.com/stretchr/testify/require"
	corev1 "k8s.io/api/core/v1"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"flotilla.dev/test/charts"
	"flotilla.dev/test/harness"
)

// settings are a user's choices, for either way to install.
type settings struct {
	// values are in the form of Helm's --set.
	values []string
	// components and args make the same choices in a kustomization.
	components, args []string
	// env is the manager's, as NAME=value.
	env []string
}

func (c settings) envJSON(t harness.T) string {
	variables := []corev1.EnvVar{}
	for _, pair := range c.env {
		name, value, _ := strings.Cut(pair, "=")
		variables = append(variables, corev1.EnvVar{Name: name, Value: value})
	}
	text, err := json.Marshal(variables)
	require.NoError(t, err)
	return string(text)
}

type installer func(t harness.T, s *site, operator string, chosen settings)

// install installs or reconfigures an operator, with monitoring, and waits for its manager.
func (s *site) install(t harness.T, operator string, chosen settings) {
	s.settings.Store(operator, chosen)
	s.installer(t, s, operator, chosen)
	s.waitRollout(t, operator, operator)
}

func (s *site) settingsOf(operator string) settings {
	chosen, _ := s.settings.Load(operator)
	return chosen.(settings)
}

func (s *site) waitRollout(t harness.T, operator, deployment string) {
	s.Kubectl(t, "rollout", "status", "deployment/"+deployment, "--namespace", charts.Namespace(operator), "--timeout", harness.Timeout.String())
}

func (s *site) helm(t harness.T, command, operator string, args ...string) string {
	args = append([]string{command, operator, "--kubeconfig", s.Kubeconfig, "--namespace", charts.Namespace(operator)}, args...)
	return harness.Command{Path: harness.Program(t, "helm"), Args: args, Dir: harness.TempDir(t)}.Output(t)
}

func (s *site) packagedChart(operator string) string {
	return harness.Path(".cache", "e2e", operator+"-"+s.release.Version+".tgz")
}

func installChart(t harness.T, s *site, operator string, chosen settings) {
	values := strings.Join(append([]string{"serviceMonitor.enabled=true"}, chosen.values...), ",")
	notes := s.helm(t, "upgrade", operator, s.packagedChart(operator), "--install", "--create-namespace",
		"--set", values, "--set-json", "extraEnv="+chosen.envJSON(t))
	require.Contains(t, notes, "kubectl rollout status")
}

// upgradeChart upgrades to a copy of the chart with another image tag, and with CRDs that have another category.
func (s *site) upgradeChart(t harness.T, operator string) {
	dir, category := harness.TempDir(t), "upgraded-"+operator
	harness.Command{Path: "tar", Args: []string{"-xzf", s.packagedChart(operator)}, Dir: dir}.Output(t)
	crds, err := filepath.Glob(filepath.Join(dir, operator, "files", "crds", "*.yaml"))
	require.NoError(t, err)
	for _, path := range crds {
		text, err := os.ReadFile(path)
		require.NoError(t, err)
		require.NoError(t, os.WriteFile(path, []byte(strings.Replace(string(text), "    categories:\n", "    categories:\n    - "+category+"\n", 1)), 0o600))
	}
	s.helm(t, "upgrade", operator, filepath.Join(dir, operator), "--reuse-values", "--set", "image.tag="+nextTag, "--wait")
	categories := s.Kubectl(t, "get", "customresourcedefinitions", "--output", "jsonpath={.items[*].spec.names.categories}")
	require.Equal(t, len(crds), strings.Count(categories, category))
	harness.Eventually(t, func(c require.TestingT) {
		for _, pod := range s.pods(t, client.MatchingLabels{"app.kubernetes.io/name": operator}) {
			require.Equal(c, s.release.image(operator)+":"+nextTag, append(pod.Spec.InitContainers, pod.Spec.Containers...)[0].Image)
		}
	})
}

// installKustomization applies a user's kustomization from outside the checkout. It sees only what is committed.
func installKustomization(t harness.T, s *site, operator string, chosen settings) {
	remote := func(path string) string {
		return fmt.Sprintf("%q", "file://"+harness.Path()+"//"+operator+"/config/"+path+"?ref=HEAD")
	}
	components := []string{remote("components/monitoring")}
	for _, component := range chosen.components {
		components = append(components, remote("components/"+component))
	}
	const manager = "/spec/template/spec/containers/0"
	patch := []string{fmt.Sprintf("{op: test, path: %s/name, value: manager}", manager)}
	for _, arg := range chosen.args {
		patch = append(patch, fmt.Sprintf("{op: add, path: %s/args/-, value: %q}", manager, arg))
	}
	if chosen.env != nil {
		patch = append(patch, fmt.Sprintf("{op: add, path: %s/env, value: %s}", manager, chosen.envJSON(t)))
	}
	file := harness.WriteFile(t, "kustomization.yaml", fmt.Appendf(nil, `
resources: [%s]
components: [%s]
images:
- {name: localhost/flotilla/%[3]s, newName: %[4]q, newTag: %[5]q}
- {name: docker.io/library/haproxy, newName: %[6]s, newTag: %[7]s}
patches:
- target: {kind: Deployment, name: %[3]s}
  patch: %[8]q
`, remote("default"), strings.Join(components, ", "), operator, s.release.image(operator), s.release.Version,
		haproxyRepository, haproxyTag, "- "+strings.Join(patch, "\n- ")))
	apply := s.KubectlCommand(t, "apply", "--server-side", "--kustomize", filepath.Dir(file))
	apply.Env = []string{"SUDO_UID=" + os.Getenv("SUDO_UID")} // Under sudo, git needs it to trust the checkout.
	apply.Output(t)
}

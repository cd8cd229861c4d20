package charts

import (
	"encoding/json"
	"fmt"
	"os"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"
	appsv1 "k8s.io/api/apps/v1"
	corev1 "k8s.io/api/core/v1"
	rbacv1 "k8s.io/api/rbac/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"

	"flotilla.dev/pkg/manifest"
	"flotilla.dev/test/harness"
)

const (
	crdKind   = "CustomResourceDefinition"
	agentMode = "agents.enabled=true,agents.controlPlaneEndpoint=https://127.0.0.1:6443"
)

// objects holds manifests by Kind/name.
type objects map[string]*unstructured.Unstructured

func index(t *testing.T, documents []manifest.Document, err error) objects {
	t.Helper()
	require.NoError(t, err)
	all := objects{}
	for _, document := range documents {
		object := &unstructured.Unstructured{}
		require.NoError(t, object.UnmarshalJSON(document.JSON))
		key := object.GetKind() + "/" + object.GetName()
		require.NotContains(t, all, key)
		all[key] = object
	}
	return all
}

func render(t *testing.T, operator string, flags ...string) objects {
	t.Helper()
	documents, err := Render(operator, operator, flags...)
	return index(t, documents, err)
}

func kustomize(t *testing.T, path ...string) objects {
	t.Helper()
	text := harness.Command{Path: harness.Program(t, "kubectl"), Args: []string{"kustomize", harness.Path(path...)}}.Output(t)
	documents, err := manifest.Read("kustomization", strings.NewReader(text))
	return index(t, documents, err)
}

// decode refuses unknown fields.
func decode[T any](t *testing.T, object *unstructured.Unstructured) (typed T) {
	t.Helper()
	require.NotNil(t, object)
	text, err := json.Marshal(object)
	require.NoError(t, err)
	require.NoError(t, manifest.Document{Source: object.GetName(), JSON: text}.Decode(&typed))
	return typed
}

// everything returns the flags that turn all variants on.
func everything(operator string) (flags []string) {
	for _, variant := range Variants(operator) {
		flags = append(flags, "--set", variant.Values)
	}
	return flags
}

func forEachOperator(t *testing.T, test func(t *testing.T, operator string)) {
	for _, operator := range Operators {
		t.Run(operator, func(t *testing.T) {
			t.Parallel()
			test(t, operator)
		})
	}
}

func TestLint(t *testing.T) {
	forEachOperator(t, func(t *testing.T, operator string) {
		args := append([]string{"lint", "--strict", harness.Path("charts", operator)}, everything(operator)...)
		result := harness.Command{Path: harness.Program(t, "helm"), Args: args}.Run(t)
		require.Zero(t, result.ExitCode, result.Stdout)
	})
}

func TestEachOperatorHasAnImage(t *testing.T) {
	dockerfile, err := os.ReadFile(harness.Path("Dockerfile"))
	require.NoError(t, err)
	for _, operator := range Operators {
		require.Regexp(t, fmt.Sprintf(`AS %[1]s\n(.+\n)*COPY \$TARGETARCH/%[1]s /%[1]s\nENTRYPOINT \["/%[1]s"\]`, operator), string(dockerfile))
	}
}

func TestKustomizationsInstallWhatChartsDo(t *testing.T) {
	forEachOperator(t, func(t *testing.T, operator string) {
		compare := func(chart, kustomization objects) {
			require.Contains(t, kustomization, "Namespace/"+Namespace(operator))
			require.Len(t, kustomization, len(chart)+1)
			for key, object := range chart {
				require.Contains(t, kustomization, key)
				if object.GetKind() == crdKind {
					require.Equal(t, "keep", object.GetAnnotations()["helm.sh/resource-policy"], key)
					object.SetAnnotations(kustomization[key].GetAnnotations())
				}
				require.Equal(t, object.Object, kustomization[key].Object, key)
			}
		}
		compare(render(t, operator), kustomize(t, operator, "config", "default"))
		for _, variant := range Variants(operator) {
			compare(render(t, operator, "--set", variant.Values), kustomize(t, operator, "config", "overlays", variant.Name))
		}
	})
}

func TestRolesHaveNoWildcardsAndReachNoOtherAccount(t *testing.T) {
	forEachOperator(t, func(t *testing.T, operator string) {
		all := render(t, operator, everything(operator)...)
		for key, object := range all {
			switch object.GetKind() {
			case "Role", "ClusterRole":
				require.NotContains(t, fmt.Sprint(decode[rbacv1.Role](t, object).Rules), "*", key)
				require.NotContains(t, fmt.Sprint(object.GetLabels()), "aggregate-to", key)
			case "RoleBinding", "ClusterRoleBinding":
				binding := decode[rbacv1.RoleBinding](t, object)
				require.Contains(t, all, binding.RoleRef.Kind+"/"+binding.RoleRef.Name)
				require.Contains(t, all, "ServiceAccount/"+binding.Name)
				require.Equal(t, []rbacv1.Subject{{Kind: "ServiceAccount", Namespace: Namespace(operator), Name: binding.Name}}, binding.Subjects)
			}
		}
	})
}

func TestNodesCannotReadAnotherOperatorsSecrets(t *testing.T) {
	agents := kustomize(t, "storage-operator", "config", "default")["Role/storage-operator-agent"].GetNamespace()
	for _, operator := range Operators {
		manager := kustomize(t, operator, "config", "default")["Deployment/"+operator]
		require.Equal(t, operator == "storage-operator", manager.GetNamespace() == agents, operator)
	}
}

func TestOnlyAgentModeMayIssueCredentials(t *testing.T) {
	const operator, binding = "classifier-operator", "ClusterRoleBinding/classifier-operator-agent-issuer"
	require.NotContains(t, render(t, operator), binding)
	for _, values := range []string{agentMode, "agents.removing=true"} {
		all := render(t, operator, "--set", values)
		require.Equal(t, operator+"-manager", decode[rbacv1.RoleBinding](t, all[binding]).Subjects[0].Name)
		require.Contains(t, all, "ClusterRole/classifier-operator-agent")
		require.NotContains(t, all, "ClusterRoleBinding/classifier-operator-agent")
	}
}

func TestBadValuesAreRefused(t *testing.T) {
	for _, c := range []struct{ operator, values, cause string }{
		{"microvm-operator", "allowPlainTextHosts=true", "allowPlainTextHosts"},
		{"microvm-operator", "replicas=two", "replicas"},
		{"infra-operator", "image.repo=x", "repo"},
		{"infra-operator", "resources.limit.cpu=1", "limit"},
		{"classifier-operator", "agents.enabled=true", "needs agents.controlPlaneEndpoint"},
		{"storage-operator", "agent.replicas=2", "replicas"},
		{"storage-operator", "agent.roots={/}", "roots"},
		{"dns-monitor", "proxies.ci.port=443", "port"},
		{"dns-monitor", "proxies.ci.ports.api=8443", "the agent itself listens on 8443"},
	} {
		_, err := Render(c.operator, c.operator, "--set", c.values)
		require.ErrorContains(t, err, c.cause, c.values)
	}
}

func TestPodValuesReachEveryWorkload(t *testing.T) {
	const pod = `resources: {limits: {memory: 1Gi}}, nodeSelector: {pool: a}, tolerations: [{key: b}], affinity: {nodeAffinity: {}},
  priorityClassName: high, podLabels: {team: c}, podAnnotations: {note: "d: {{ e }}"}, extraArgs: [--log-level=debug],
  extraEnv: [{name: F, value: "1"}], extraEnvFrom: [{secretRef: {name: g}}], extraVolumes: [{name: h, emptyDir: {}}],
  extraVolumeMounts: [{name: h, mountPath: /h}], serviceAccount: {annotations: {role: i}}`
	forEachOperator(t, func(t *testing.T, operator string) {
		values, workloads := "image: {repository: example.com/j, tag: k}, imagePullSecrets: [{name: l}], "+pod, []string{"Deployment/" + operator}
		if agent := map[string]string{"dns-monitor": "Deployment/dns-monitor-proxy-ci", "storage-operator": "DaemonSet/storage-operator-agent"}[operator]; agent != "" {
			values, workloads = values+", agent: {"+pod+"}", append(workloads, agent)
		}
		all := render(t, operator, append(everything(operator), "--values", harness.WriteFile(t, "values.yaml", []byte("{"+values+"}")))...)
		for _, key := range workloads {
			template := podTemplate(t, all[key])
			spec := template.Spec
			container := append(spec.InitContainers, spec.Containers...)[0]
			require.Equal(t,
				[]string{"example.com/j:k", "1Gi", "a", "b", "high", "c", "d: {{ e }}", "--log-level=debug", "F", "g", "h", "/h", "i", "l"},
				[]string{
					container.Image, container.Resources.Limits.Memory().String(), spec.NodeSelector["pool"], spec.Tolerations[0].Key, spec.PriorityClassName,
					template.Labels["team"], template.Annotations["note"], last(container.Args), last(container.Env).Name, last(container.EnvFrom).SecretRef.Name,
					last(spec.Volumes).Name, last(container.VolumeMounts).MountPath, all["ServiceAccount/"+spec.ServiceAccountName].GetAnnotations()["role"],
					spec.ImagePullSecrets[0].Name,
				}, key)
			require.NotNil(t, spec.Affinity.NodeAffinity)
		}
	})
}

func podTemplate(t *testing.T, workload *unstructured.Unstructured) corev1.PodTemplateSpec {
	t.Helper()
	if workload.GetKind() == "DaemonSet" {
		return decode[appsv1.DaemonSet](t, workload).Spec.Template
	}
	return decode[appsv1.Deployment](t, workload).Spec.Template
}

func last[T any](list []T) T { return list[len(list)-1] }

package manual

import (
	"fmt"
	"strconv"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"flotilla.dev/test/harness"
)

// filler makes a part of a manifest in a given size.
type filler func(size int) string

func text(size int) string { return strings.Repeat("a", size) }

func digits(size int) string { return strings.Repeat("1", size) }

// entries repeats an entry of a list or a map, with its number for each #.
func entries(entry string) filler {
	return func(size int) string {
		all := make([]string, size)
		for i := range all {
			all[i] = strings.ReplaceAll(entry, "#", strconv.Itoa(i))
		}
		return strings.Join(all, ", ")
	}
}

// Each kind's smallest manifest, with room for the field under test.
const (
	microvmCluster = "apiVersion: infrastructure.cluster.x-k8s.io/v1alpha1, kind: MicrovmCluster, spec: {%s}"
	microvmMachine = `apiVersion: infrastructure.cluster.x-k8s.io/v1alpha1, kind: MicrovmMachine, spec: {vcpu: 1, memoryMb: 1024,
		kernel: {image: k}, rootVolume: {id: r, image: r}, networkInterfaces: [{guestDeviceName: eth1, type: tap}], %s}`
	clusterTemplate = `apiVersion: infrastructure.cluster.x-k8s.io/v1alpha1, kind: MicrovmClusterTemplate,
		spec: {template: {spec: {placement: {staticPool: {hosts: [{endpoint: "h:1"}]}}}, %s}}`
	classifier = `apiVersion: classifier.flotilla.dev/v1alpha1, kind: Classifier, spec: {classifierLabels: [{key: k}],
		deployedResourceConstraint: {resourceSelectors: [{group: "", version: v1, kind: Node, %s}]}}`
	sniProxy    = "apiVersion: dns.flotilla.dev/v1alpha1, kind: SNIProxy, spec: {adminNamespace: a, allowedNetworks: [10.0.0.0/8], %s}"
	sniRoute    = "apiVersion: dns.flotilla.dev/v1alpha1, kind: SNIRoute, spec: {proxyName: p, domain: example.com, %s}"
	provisioner = "apiVersion: storage.flotilla.dev/v1alpha1, kind: StorageProvisioner, spec: {name: p, podTemplate: {}, persistentVolumeTemplate: {}, %s}"
	podTemplate = "apiVersion: storage.flotilla.dev/v1alpha1, kind: StorageProvisioner, spec: {name: p, podTemplate: {%s}, persistentVolumeTemplate: {}}"
	pvTemplate  = "apiVersion: storage.flotilla.dev/v1alpha1, kind: StorageProvisioner, spec: {name: p, podTemplate: {}, persistentVolumeTemplate: {%s}}"
	nodeVolume  = `apiVersion: storage.flotilla.dev/v1alpha1, kind: NodeVolume, spec: {nodeName: a, path: /a, action: Provide,
		claimRef: {namespace: a, name: a, uid: a}, provisioner: {name: p, podTemplate: {%s}, persistentVolumeTemplate: {}}}`
	hostGroup = "apiVersion: infra.flotilla.dev/v1alpha1, kind: Infra, spec: {hosts: [{roles: [a], flavor: f, image: ami-1, %s}]}"
	infra     = "apiVersion: infra.flotilla.dev/v1alpha1, kind: Infra, spec: {%s}"
	prices    = "apiVersion: infra.flotilla.dev/v1alpha1, kind: InfraResource, spec: {%s}"

	tooLong = "Too long: may not be more than %d"
	tooMany = "must have at most %d items"
)

// testLimitsAreExact applies each field at its limit, and then one past it.
func testLimitsAreExact(t *testing.T, cluster *harness.Cluster) {
	for i, c := range []struct {
		kind, field   string
		fill          filler
		limit         int
		path, refusal string
	}{
		{microvmCluster, "placement: {staticPool: {hosts: [%s]}}", entries(`{endpoint: "h#:1"}`), 100, "staticPool.hosts", tooMany},
		{microvmMachine, "kernelCmdline: {%s}", entries("k#: v"), 128, "spec.kernelCmdline", tooMany},
		{microvmMachine, "kernelCmdline: {root: %s}", text, 4096, "spec.kernelCmdline.root", tooLong},
		{microvmMachine, "labels: {%s: v}", text, 317, "spec.labels", "each key has at most %d characters"},
		{clusterTemplate, "metadata: {labels: {k: %s}}", text, 63, "metadata.labels.k", tooLong},
		{clusterTemplate, "metadata: {annotations: {k: %s}}", text, 262144, "metadata.annotations.k", tooLong},
		{classifier, "evaluate: %s", text, 65536, "resourceSelectors[0].evaluate", tooLong},
		{classifier, "evaluateCEL: [{name: r, rule: %s}]", text, 65536, "evaluateCEL[0].rule", tooLong},
		{classifier, "selector: {matchLabels: {%s}}", entries("k#: v"), 64, "selector.matchLabels", tooMany},
		{classifier, "selector: {matchExpressions: [{key: k, operator: In, values: [%s]}]}", entries("v#"), 256, "matchExpressions[0].values", tooMany},
		{sniProxy, "listeners: [%s]", entries("{name: l#, port: 1#, targetPort: 1}"), 16, "spec.listeners", tooMany},
		{sniProxy, "discovery: {baseDomain: example.com, envVar: %s}", text, 253, "discovery.envVar", tooLong},
		{sniRoute, "addresses: [%s]", entries("10.0.0.#"), 16, "spec.addresses", tooMany},
		{provisioner, "nodes: [%s]", entries("{name: n#}"), 256, "spec.nodes", tooMany},
		{provisioner, "containers: {provisioner: {command: [%s]}}", text, 32768, "provisioner.command[0]", tooLong},
		{provisioner, "containers: {provisioner: {env: [{name: A, value: %s}]}}", text, 32768, "env[0].value", tooLong},
		{provisioner, "containers: {provisioner: {env: [{name: A, valueFrom: {secretKeyRef: {name: %s, key: k}}}]}}", text, 253, "secretKeyRef.name", tooLong},
		{podTemplate, "containers: [%s]", entries("{name: c#}"), 64, "podTemplate.containers", tooMany},
		{podTemplate, "volumes: [%s]", entries("{name: v#}"), 256, "podTemplate.volumes", tooMany},
		{podTemplate, "containers: [{env: [%s]}]", entries("{name: V#}"), 256, "containers[0].env", tooMany},
		{podTemplate, "containers: [{command: [sh, -c, %s]}]", text, 131072, "containers[0].command[2]", tooLong},
		{podTemplate, "initContainers: [{args: [%s]}]", text, 131072, "initContainers[0].args[0]", tooLong},
		{podTemplate, "containers: [{env: [{value: %s}]}]", text, 131072, "env[0].value", tooLong},
		{podTemplate, "containers: [{lifecycle: {preStop: {exec: {command: [%s]}}}}]", text, 131072, "preStop.exec.command[0]", tooLong},
		{podTemplate, "containers: [{image: %s}]", text, 4096, "containers[0].image", tooLong},
		{podTemplate, `containers: [{resources: {limits: {cpu: "%s"}}}]`, digits, 64, "limits.cpu", tooLong},
		{podTemplate, "nodeSelector: {%s}", entries("k#: v"), 64, "podTemplate.nodeSelector", tooMany},
		{podTemplate, "nodeSelector: {%s: v}", text, 317, "podTemplate.nodeSelector", "each key has at most %d characters"},
		{pvTemplate, "mountOptions: [%s]", entries("o#"), 256, "persistentVolumeTemplate.mountOptions", tooMany},
		{pvTemplate, "hostPath: {path: %s}", text, 4096, "hostPath.path", tooLong},
		{nodeVolume, "containers: [{command: [%s]}]", text, 131072, "containers[0].command[0]", tooLong},
		{hostGroup, "resources: {%s}", entries("r#: 1"), 64, "hosts[0].resources", tooMany},
		{hostGroup, `resources: {cpu: "%s"}`, digits, 64, "resources.cpu", tooLong},
		{hostGroup, "metadata: [%s]", entries("{id: i-#}"), 256, "hosts[0].metadata", tooMany},
		{hostGroup, "metadata: [{labels: {Name: %s}}]", text, 256, "labels.Name", tooLong},
		{hostGroup, "resources: {%s: 1}", text, 317, "spec.hosts[0]", "each key of resources has at most %d characters"},
		{hostGroup, "metadata: [{labels: {%s: v}}]", text, 317, "spec.hosts[0]", "each key of labels has at most %d characters"},
		{hostGroup, "disks: [{capacity: 1, id: [%s]}]", entries("vol-#"), 256, "disks[0].id", tooMany},
		{infra, "hosts: [%s]", entries("{roles: [a], flavor: f, image: ami-1}"), 20, "spec.hosts", tooMany},
		{infra, "ssh: {pkName: %s}", text, 255, "ssh.pkName", tooLong},
		{prices, `resources: {infra/CPU: {price: 1, unit: "%s"}}`, digits, 24, "infra/CPU.unit", tooLong},
	} {
		apply := func(size int) error {
			object := fmt.Sprintf(c.kind, fmt.Sprintf(c.field, c.fill(size)))
			return cluster.TryApply(t, "default", fmt.Sprintf("{metadata: {name: row-%d-size-%d}, %s}", i, size, object))
		}
		require.NoError(t, apply(c.limit), c.field)
		refusal := fmt.Sprint(apply(c.limit + 1))
		assert.Contains(t, refusal, c.path+": ", c.field)
		assert.Contains(t, refusal, fmt.Sprintf(c.refusal, c.limit), c.field)
	}
}

package provisioner

import (
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	corev1 "k8s.io/api/core/v1"
	storagev1 "k8s.io/api/storage/v1"
	"k8s.io/apimachinery/pkg/api/resource"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"pgregory.net/rapid"
	"sigs.k8s.io/yaml"

	"flotilla.dev/storage-operator/api/v1alpha1"
)

const podProvisioner = `
name: example.com/pod
type: Pod
containers:
  provisioner:
    command: [make, "$STORAGE_NODE_PATH/${STORAGE_PV_NAME}", "$$HOME $(OWNER) 5$"]
    env: [{name: MODE, value: create}, {name: OWNER, value: nobody}]
env: [{name: OWNER, annotation: example.com/owner, required: false}]
podTemplate:
  containers:
  - {name: main, image: tool, command: [remove], env: [{name: MODE, value: template}, {name: CLAIM, value: "${STORAGE_PVC_NAMESPACE}/${STORAGE_PVC_NAME}"}]}
persistentVolumeTemplate:
  accessModes: [ReadWriteOnce, ReadWriteMany]
  hostPath: {path: "/data/${STORAGE_NODE_NAME}"}
`

func podSpec(t *testing.T, oldnew ...string) *v1alpha1.StorageProvisionerSpec {
	t.Helper()
	spec := &v1alpha1.StorageProvisionerSpec{}
	require.NoError(t, yaml.UnmarshalStrict([]byte(strings.NewReplacer(oldnew...).Replace(podProvisioner)), spec))
	return spec
}

func claimWith(annotations map[string]string) *corev1.PersistentVolumeClaim {
	claim := &corev1.PersistentVolumeClaim{ObjectMeta: metav1.ObjectMeta{Namespace: "ns", Name: "claim", UID: "uid", Annotations: annotations}}
	metav1.SetMetaDataAnnotation(&claim.ObjectMeta, SelectedNodeAnnotation, "node")
	claim.Spec.AccessModes = []corev1.PersistentVolumeAccessMode{corev1.ReadWriteOnce}
	claim.Spec.Resources.Requests = corev1.ResourceList{corev1.ResourceStorage: resource.MustParse("2Gi")}
	return claim
}

func TestPodSpec(t *testing.T) {
	request, err := NewRequest(claimWith(map[string]string{"example.com/owner": "$(X) ${STORAGE_PV_NAME}"}), &storagev1.StorageClass{}, podSpec(t))
	require.NoError(t, err)
	pod, err := PodSpec(request.Volume, Provision)
	require.NoError(t, err)
	assert.Equal(t, "node", pod.NodeName)
	assert.Equal(t, []string{"make", v1alpha1.DefaultRoot + "/pvc-uid", "$HOME $(OWNER) 5$"}, pod.Containers[0].Command)
	assert.Equal(t, []corev1.EnvVar{
		{Name: "OWNER", Value: "$$(X) $${STORAGE_PV_NAME}"}, {Name: "CLAIM", Value: "ns/claim"}, {Name: "MODE", Value: "create"},
	}, pod.Containers[0].Env)

	pod, err = PodSpec(request.Volume, Deprovision)
	require.NoError(t, err)
	assert.Equal(t, []string{"remove"}, pod.Containers[0].Command)
}

func TestAnOverrideTakesEverySourceOfAVariable(t *testing.T) {
	const sources = `{secretKeyRef: {name: s, key: k, optional: true}, configMapKeyRef: {name: c, key: k}, fieldRef: {apiVersion: v1, fieldPath: spec.nodeName},
      resourceFieldRef: {containerName: main, resource: limits.memory, divisor: 1Mi}, fileKeyRef: {volumeName: v, path: p, key: k, optional: true}}`
	var want corev1.EnvVarSource
	require.NoError(t, yaml.UnmarshalStrict([]byte(sources), &want))
	pod, err := PodSpec(&v1alpha1.NodeVolume{Spec: v1alpha1.NodeVolumeSpec{Provisioner: *podSpec(t, "value: create", "valueFrom: "+sources)}}, Provision)
	require.NoError(t, err)
	assert.Contains(t, pod.Containers[0].Env, corev1.EnvVar{Name: "MODE", ValueFrom: &want})
}

func TestAVolumeHasOnlyTheFractionsQuoted(t *testing.T) {
	spec := podSpec(t, "command: [remove]", `command: ['a\', 'sleep "1.5" 2.5'], ports: [{containerPort: 80}], resources: {limits: {cpu: 0.5}}`)
	request, err := NewRequest(claimWith(nil), &storagev1.StorageClass{}, spec)
	require.NoError(t, err)
	assert.Equal(t, strings.Replace(string(spec.PodTemplate.Raw), `"cpu":0.5`, `"cpu":"0.5"`, 1), string(request.Volume.Spec.Provisioner.PodTemplate.Raw))
	assert.Contains(t, string(spec.PodTemplate.Raw), `"cpu":0.5`)
}

func TestExpansionKeepsTextAsText(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		text := rapid.OneOf(rapid.String(), rapid.StringOf(rapid.SampledFrom([]rune(`$"\{}(V`))))
		literal, value := text.Draw(t, "literal"), text.Draw(t, "value")
		var expanded []string
		require.NoError(t, variables{"V": value}.decode("field", []string{strings.ReplaceAll(literal, "$", "$$") + "${V}", "$V"}, &expanded))
		require.Equal(t, []string{literal + value, value}, expanded)
	})
}

func TestValidateNamesTheFault(t *testing.T) {
	require.NoError(t, Validate(podSpec(t)))
	for message, change := range map[string][2]string{
		"unknown variable $HOME":                    {"$$HOME", "$HOME"},
		"unknown variable ${STORAGE_CAPACITY}":      {"STORAGE_NODE_NAME", "STORAGE_CAPACITY"},
		"unknown variable ${STORAGE_PV_NAME;":       {"${STORAGE_PV_NAME}", "${STORAGE_PV_NAME"},
		"needs a container called main":             {"name: main", "name: other"},
		"at most 256 KiB":                           {"[remove]", "[" + strings.Repeat("x", maxTemplateBytes) + "]"},
		"needs an image":                            {"image: tool, ", ""},
		"must have no args":                         {"command: [remove]", "args: [remove]"},
		"in containers.deprovisioner":               {"command: [remove], ", ""},
		`podTemplate: unknown field "containers[0]`: {"image: tool", "image: tool, Image: tool"},
		"needs accessModes and a source":            {"hostPath: {path", "capacity: {storage: 1Gi} #"},
		"nodes[0].name":                             {"type: Pod", "type: Pod\nnodes: [{name: '[', path: /a}]"},
	} {
		require.ErrorContains(t, Validate(podSpec(t, change[0], change[1])), message)
	}
	for repository, valid := range map[string]bool{
		"host.test/caches": true, "host.test:5000": true, "host.test/caches/": true,
		"caches": false, "https://host.test/caches": false, "host.test/Caches": false, "host.test/caches:tag": false, "me:secret@host.test": false,
	} {
		err := Validate(&v1alpha1.StorageProvisionerSpec{Registry: &v1alpha1.Registry{Repository: repository}})
		assert.Equal(t, valid, err == nil, repository)
	}
}

func TestRootTakesTheFirstMatch(t *testing.T) {
	spec := &v1alpha1.StorageProvisionerSpec{Nodes: []v1alpha1.NodeRoot{{Name: "SSD-*", Path: "/fast"}, {Name: "*-1", Path: "/slow"}}}
	for node, want := range map[string]string{"ssd-1": "/fast", "hdd-1": "/slow", "hdd-2": ""} {
		assert.Equal(t, want, Root(spec, node))
	}
}

func TestCacheAnnotations(t *testing.T) {
	const name, legacy, commit = v1alpha1.CacheNameAnnotation, v1alpha1.LegacyCacheNameAnnotation, v1alpha1.CommitAnnotation
	cache := Resolve(nil, "storage.flotilla.dev/cache")
	request, err := NewRequest(claimWith(map[string]string{legacy: "app", commit: "always\n"}), &storagev1.StorageClass{}, cache)
	require.NoError(t, err)
	assert.Equal(t, "app", request.CacheName)
	assert.Equal(t, v1alpha1.CommitAlways, request.Volume.Spec.Commit)

	for message, annotations := range map[string]map[string]string{
		"needs the annotation":   {},
		"name different caches":  {name: "a", legacy: "b"},
		"DNS subdomain":          {name: "App"},
		"OnSuccess, Always or N": {name: "a", commit: "false"},
	} {
		_, err := NewRequest(claimWith(annotations), &storagev1.StorageClass{}, cache)
		require.ErrorContains(t, err, message)
	}
}

func TestPersistentVolumeStartsFromItsTemplate(t *testing.T) {
	build := func(classPolicy corev1.PersistentVolumeReclaimPolicy, extra string) (*corev1.PersistentVolume, error) {
		claim, class := claimWith(nil), &storagev1.StorageClass{ReclaimPolicy: &classPolicy}
		request, err := NewRequest(claim, class, podSpec(t, "  hostPath:", "  "+extra+"\n  hostPath:"))
		if err != nil {
			return nil, err
		}
		return PersistentVolume(request.Volume, claim, class, "host")
	}
	pv, err := build("Delete", "")
	require.NoError(t, err)
	assert.Equal(t, "/data/node", pv.Spec.HostPath.Path)
	assert.Equal(t, "2Gi", pv.Spec.Capacity.Storage().String())
	assert.Equal(t, corev1.PersistentVolumeReclaimDelete, pv.Spec.PersistentVolumeReclaimPolicy)
	assert.Equal(t, []string{"host"}, pv.Spec.NodeAffinity.Required.NodeSelectorTerms[0].MatchExpressions[0].Values)

	for classPolicy, templatePolicy := range map[corev1.PersistentVolumeReclaimPolicy]string{"Retain": "Delete", "Delete": "Retain"} {
		pv, err = build(classPolicy, "persistentVolumeReclaimPolicy: "+templatePolicy)
		require.NoError(t, err)
		assert.Equal(t, corev1.PersistentVolumeReclaimRetain, pv.Spec.PersistentVolumeReclaimPolicy)
	}
	_, err = build("Delete", "persistentVolumeReclaimPolicy: retain")
	require.ErrorContains(t, err, "must be Retain or Delete")

	pv, err = build("Delete", "capacity: {storage: 5Gi}")
	require.NoError(t, err)
	assert.Equal(t, "5Gi", pv.Spec.Capacity.Storage().String())
	_, err = build("Delete", "capacity: {storage: 1Gi}")
	require.ErrorContains(t, err, "asks for 2Gi")
}

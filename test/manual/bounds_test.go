package manual

import (
	"maps"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	apiextensionsv1 "k8s.io/apiextensions-apiserver/pkg/apis/apiextensions/v1"
	"sigs.k8s.io/yaml"

	"flotilla.dev/test/charts"
	"flotilla.dev/test/harness"
)

// freeForm lists the fields without a schema, which neither limits nor CEL can see into.
var freeForm = []string{
	// Kubernetes' own types, with variables in their strings. The manager refuses one of over 256 KiB.
	"StorageProvisioner.spec.podTemplate",
	"StorageProvisioner.spec.persistentVolumeTemplate",
	// The manager's copies of those, made once they have passed.
	"NodeVolume.spec.provisioner.podTemplate",
	"NodeVolume.spec.provisioner.persistentVolumeTemplate",
	// Accepted in any shape so that Sealos's manifests apply, and never read.
	"Infra.spec.hosts[].resources",
	"Infra.spec.hosts[].metadata",
	"Infra.spec.hosts[].disks[].id",
}

// unbounded returns the paths of the strings, lists and maps that have no limit.
func unbounded(path string, schema Schema) (paths []string) {
	if !bounded(schema) {
		paths = append(paths, path)
	}
	if element := Element(schema); element != nil {
		paths = append(paths, unbounded(path+"[]", *element)...)
	}
	for _, name := range slices.Sorted(maps.Keys(schema.Properties)) {
		paths = append(paths, unbounded(path+"."+name, schema.Properties[name])...)
	}
	return paths
}

func bounded(schema Schema) bool {
	switch {
	case schema.XPreserveUnknownFields != nil:
		return false
	case schema.Type == "string", schema.XIntOrString:
		return schema.MaxLength != nil || len(schema.Enum) > 0 || schema.Format == "date-time"
	case schema.Type == "array":
		return schema.MaxItems != nil
	case schema.AdditionalProperties != nil:
		// Only CEL can limit a map's keys.
		return schema.MaxProperties != nil && slices.ContainsFunc(schema.XValidations, func(v apiextensionsv1.ValidationRule) bool {
			return strings.HasPrefix(v.Rule, "self.all(key, ")
		})
	default:
		return true
	}
}

func TestEveryFieldHasALimit(t *testing.T) {
	var found []string
	for _, operator := range charts.Operators {
		crds, err := CRDs(harness.Path(), operator)
		require.NoError(t, err)
		require.NotEmpty(t, crds, operator)
		for _, crd := range crds {
			for _, version := range crd.Spec.Versions {
				found = append(found, unbounded(crd.Spec.Names.Kind, Fields(version))...)
			}
		}
	}
	assert.ElementsMatch(t, freeForm, found, "CONTRIBUTING.md says how to give a field its limit")
}

func TestEachKindOfMissingLimitIsFound(t *testing.T) {
	var schema Schema
	require.NoError(t, yaml.UnmarshalStrict([]byte(`properties:
  free: {x-kubernetes-preserve-unknown-fields: true}
  items: {type: array, maxItems: 1, items: {properties: {text: {type: string}}}}
  keys: {maxProperties: 1, additionalProperties: {type: integer}}
  list: {type: array, items: {type: string, enum: [a]}}
  map: {additionalProperties: {type: string}, x-kubernetes-validations: [{rule: "self.all(key, size(key) < 9)"}]}
  quantity: {x-kubernetes-int-or-string: true}
  time: {type: string, format: date-time}`), &schema))
	assert.Equal(t, []string{".free", ".items[].text", ".keys", ".list", ".map", ".map[]", ".quantity"}, unbounded("", schema))
}

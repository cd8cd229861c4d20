package manual

import (
	"encoding/json"
	"maps"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	apiextensionsv1 "k8s.io/apiextensions-apiserver/pkg/apis/apiextensions/v1"
	"k8s.io/apimachinery/pkg/api/validation"
	"sigs.k8s.io/yaml"

	"flotilla.dev/test/charts"
	"flotilla.dev/test/harness"
)

// unbounded returns the paths of the strings, lists and maps that have no limit.
// outer holds the rules of the fields around schema.
func unbounded(path string, schema Schema, outer ...apiextensionsv1.ValidationRule) (paths []string) {
	rules := slices.Concat(outer, schema.XValidations)
	if !bounded(path, schema, outer) {
		paths = append(paths, path)
	}
	if element := Element(schema); element != nil {
		paths = append(paths, unbounded(path+"[]", *element, rules...)...)
	}
	for _, name := range slices.Sorted(maps.Keys(schema.Properties)) {
		paths = append(paths, unbounded(path+"."+name, schema.Properties[name], rules...)...)
	}
	return paths
}

func bounded(path string, schema Schema, outer apiextensionsv1.ValidationRules) bool {
	switch {
	case schema.XPreserveUnknownFields != nil:
		return false
	case schema.Type == "string", schema.XIntOrString:
		return schema.MaxLength != nil || len(schema.Enum) > 0 || schema.Format == "date-time"
	case schema.Type == "array":
		return schema.MaxItems != nil
	case schema.AdditionalProperties != nil:
		// Only CEL can limit a map's keys.
		name := path[strings.LastIndex(path, "."):]
		return schema.MaxProperties != nil && (mentions(schema.XValidations, "self.all(key, ") || mentions(outer, name+".all(key, "))
	default:
		return true
	}
}

func mentions(rules apiextensionsv1.ValidationRules, text string) bool {
	return slices.ContainsFunc(rules, func(v apiextensionsv1.ValidationRule) bool { return strings.Contains(v.Rule, text) })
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
	assert.Empty(t, found, "CONTRIBUTING.md says how to give a field its limit")
}

// kubectl apply, unless it is server-side, keeps a copy of each CRD in an annotation.
func TestEveryCRDFitsIntoAnAnnotation(t *testing.T) {
	for _, operator := range charts.Operators {
		crds, err := CRDs(harness.Path(), operator)
		require.NoError(t, err)
		for _, crd := range crds {
			text, err := json.Marshal(crd)
			require.NoError(t, err)
			assert.Less(t, len(text), validation.TotalAnnotationSizeLimitB, crd.Name)
		}
	}
}

func TestEachKindOfMissingLimitIsFound(t *testing.T) {
	var schema Schema
	require.NoError(t, yaml.UnmarshalStrict([]byte(`properties:
  free: {x-kubernetes-preserve-unknown-fields: true}
  items: {type: array, maxItems: 1, items: {properties: {text: {type: string}}}}
  keys: {maxProperties: 1, additionalProperties: {type: integer}}
  list: {type: array, items: {type: string, enum: [a]}}
  map: {additionalProperties: {type: string}, x-kubernetes-validations: [{rule: "self.all(key, size(key) < 9)"}]}
  outer:
    x-kubernetes-validations: [{rule: "self.a.all(key, size(key) < 9)"}]
    properties: {a: &map {maxProperties: 1, additionalProperties: {type: integer}}, b: *map}
  quantity: {x-kubernetes-int-or-string: true}
  time: {type: string, format: date-time}`), &schema))
	assert.Equal(t, []string{".free", ".items[].text", ".keys", ".list", ".map", ".map[]", ".outer.b", ".quantity"}, unbounded("", schema))
}

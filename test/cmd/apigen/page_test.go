package main

import (
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	apiextensionsv1 "k8s.io/apiextensions-apiserver/pkg/apis/apiextensions/v1"
	"sigs.k8s.io/yaml"
)

const boats = `
group: example.com
scope: Cluster
names: {kind: Boat, plural: boats}
versions:
- name: v1
  schema:
    openAPIV3Schema:
      required: [bow]
      properties:
        metadata: {type: object}
        bow: &end
          type: object
          properties:
            depth: {type: integer, default: 3, minimum: 1, maximum: 2147483647, description: "is <a>\nor b|c."}
        stern: *end
        hull: {type: object, externalDocs: {description: Hull, url: "https://example.com/hull"}, properties: {plank: {type: string}}}
        flags:
          type: array
          maxItems: 4
          items: {type: string, maxLength: 9, pattern: a|b, x-kubernetes-validations: [{rule: "true", message: must fly}]}
`

func TestAPageHasEachFieldOnceWithItsLimits(t *testing.T) {
	var crd apiextensionsv1.CustomResourceDefinition
	require.NoError(t, yaml.UnmarshalStrict([]byte(boats), &crd.Spec))
	text := render("boat-operator", []apiextensionsv1.CustomResourceDefinition{crd})
	for _, line := range []string{
		"`apiVersion: example.com/v1`, scope Cluster, `kubectl get boats`.",
		"| `bow` | [object](#boatbow) | required |  |  |",
		"| `stern` | [object](#boatbow) |  |  |  |",
		"| `flags` | list of string |  | at most 4 items<br>each: at most 9 characters<br>each: matches `a\\|b`<br>each: “must fly” |  |",
		"| `hull` | [Hull](https://example.com/hull) |  |  |  |",
		"### Boat.bow",
		"| `depth` | integer | `3` | 1 to 2147483647 | is \\<a> or b\\|c. |",
	} {
		assert.Equal(t, 1, strings.Count(text, "\n"+line+"\n"), line)
	}
	assert.NotContains(t, text, "metadata")
	assert.NotContains(t, text, "plank")
}

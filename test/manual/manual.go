// Package manual tests what users are told: that the pages are true of the
// checkout, and that every field of the APIs has a limit.
package manual

import (
	"path/filepath"
	"regexp"
	"strings"

	apiextensionsv1 "k8s.io/apiextensions-apiserver/pkg/apis/apiextensions/v1"

	"flotilla.dev/pkg/manifest"
)

// Schema describes one field.
type Schema = apiextensionsv1.JSONSchemaProps

// CRDs returns an operator's generated CRDs, from the checkout at root.
func CRDs(root, operator string) ([]apiextensionsv1.CustomResourceDefinition, error) {
	files, err := filepath.Glob(filepath.Join(root, operator, "config", "crd", "bases", "*.yaml"))
	if err != nil {
		return nil, err
	}
	crds := make([]apiextensionsv1.CustomResourceDefinition, len(files))
	for i, file := range files {
		documents, err := manifest.ReadFile(file, nil)
		if err != nil {
			return nil, err
		}
		if err := documents[0].Decode(&crds[i]); err != nil {
			return nil, err
		}
	}
	return crds, nil
}

// Fields returns a version's schema without the fields that every object has.
func Fields(version apiextensionsv1.CustomResourceDefinitionVersion) Schema {
	schema := version.Schema.OpenAPIV3Schema.DeepCopy()
	for _, name := range []string{"apiVersion", "kind", "metadata"} {
		delete(schema.Properties, name)
	}
	return *schema
}

// Element returns the schema of a list's items or a map's values, and otherwise nil.
func Element(schema Schema) *Schema {
	switch {
	case schema.Items != nil:
		return schema.Items.Schema
	case schema.AdditionalProperties != nil:
		return schema.AdditionalProperties.Schema
	default:
		return nil
	}
}

var punctuation = regexp.MustCompile(`[^\pL\pN _-]`)

// Anchor returns the fragment by which GitHub links to a heading.
func Anchor(heading string) string {
	return strings.ReplaceAll(punctuation.ReplaceAllString(strings.ToLower(heading), ""), " ", "-")
}

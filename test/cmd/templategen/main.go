// Command templategen gives the templates in storage-operator's CRDs, which
// controller-gen leaves free-form, a schema with limits. Run it with 'make generate'.
package main

import (
	"fmt"
	"os"
	"path/filepath"
	"reflect"

	corev1 "k8s.io/api/core/v1"
	apiextensionsv1 "k8s.io/apiextensions-apiserver/pkg/apis/apiextensions/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"sigs.k8s.io/yaml"

	"flotilla.dev/test/manual"
)

const (
	operator  = "storage-operator"
	reference = "https://pkg.go.dev/k8s.io/api/core/v1#"
)

var templates = map[string]reflect.Type{
	"podTemplate":              reflect.TypeFor[corev1.PodSpec](),
	"persistentVolumeTemplate": reflect.TypeFor[corev1.PersistentVolumeSpec](),
}

func main() {
	if err := rewrite(); err != nil {
		fmt.Fprintf(os.Stderr, "templategen: %v\n", err)
		os.Exit(1)
	}
}

func rewrite() error {
	crds, err := manual.CRDs(".", operator)
	if err != nil {
		return err
	}
	for _, crd := range crds {
		for _, version := range crd.Spec.Versions {
			fill(version.Schema.OpenAPIV3Schema.Properties)
		}
		if err := write(crd); err != nil {
			return err
		}
	}
	return nil
}

// fill replaces the free-form templates among fields, and below them.
func fill(fields map[string]manual.Schema) {
	for name, field := range fields {
		kind, isTemplate := templates[name]
		if !isTemplate || field.XPreserveUnknownFields == nil {
			fill(field.Properties)
			continue
		}
		schema := schemaOf(kind, name)
		schema.Description = field.Description + "\n" + statement
		schema.ExternalDocs = &apiextensionsv1.ExternalDocumentation{Description: kind.Name(), URL: reference + kind.Name()}
		fields[name] = schema
	}
}

// write replaces a CRD's file, which has no status.
func write(crd apiextensionsv1.CustomResourceDefinition) error {
	text, err := yaml.Marshal(struct {
		metav1.TypeMeta `json:",inline"`
		Metadata        metav1.ObjectMeta                            `json:"metadata"`
		Spec            apiextensionsv1.CustomResourceDefinitionSpec `json:"spec"`
	}{crd.TypeMeta, crd.ObjectMeta, crd.Spec})
	if err != nil {
		return err
	}
	file := filepath.Join(operator, "config", "crd", "bases", crd.Spec.Group+"_"+crd.Spec.Names.Plural+".yaml")
	return os.WriteFile(file, append([]byte("---\n"), text...), 0o644)
}

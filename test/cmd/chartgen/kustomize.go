package main

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"sigs.k8s.io/yaml"

	"flotilla.dev/pkg/manifest"
	"flotilla.dev/test/charts"
)

const (
	header        = "# Generated from the chart by 'make generate'. Do not edit.\n"
	kustomization = header + "apiVersion: kustomize.config.k8s.io/v1beta1\nkind: Kustomization\n"
	component     = header + "apiVersion: kustomize.config.k8s.io/v1alpha1\nkind: Component\n"

	// The roles get the chart's labels, so that a selector finds all but the CRDs and the namespace.
	rbacBody    = "namespace: %[2]s\nresources: [role.yaml]\nlabels:\n- pairs: {app.kubernetes.io/name: %[1]s, app.kubernetes.io/instance: %[1]s}\n"
	defaultBody = "resources: [namespace.yaml, ../crd, ../rbac, resources.yaml]\n"
	overlayBody = "resources: [../../default]\ncomponents: [../../components/%s]\n"
	namespace   = header + "apiVersion: v1\nkind: Namespace\nmetadata: {name: %s}\n"
)

// object is what the generator reads of a manifest.
type object struct {
	Kind     string
	Metadata struct{ Name string }
	Spec     struct{ Replicas int }
	json     []byte
}

func writeKustomizations(operator string) error {
	config := filepath.Join(operator, "config")
	roles, rolesErr := objectsOf(manifest.ReadFile(filepath.Join(config, "rbac", "role.yaml"), nil))
	defaults, err := objectsOf(charts.Render(operator, operator, "--set", "crds.install=false"))
	if err := errors.Join(rolesErr, err); err != nil {
		return err
	}
	err = errors.Join(
		writeCRDList(filepath.Join(config, "crd")),
		writeFile(filepath.Join(config, "rbac", "kustomization.yaml"), kustomization+fmt.Sprintf(rbacBody, operator, charts.Namespace(operator))),
		writeFile(filepath.Join(config, "default", "namespace.yaml"), fmt.Sprintf(namespace, charts.Namespace(operator))),
		writeDirectory(filepath.Join(config, "default"), kustomization+defaultBody, defaults, roles),
	)
	for _, variant := range charts.Variants(operator) {
		err = errors.Join(err, writeVariant(operator, variant, defaults))
	}
	return err
}

func writeCRDList(dir string) error {
	crds, err := os.ReadDir(filepath.Join(dir, "bases"))
	if err != nil {
		return err
	}
	text := []byte(kustomization + "resources:\n")
	for _, crd := range crds {
		text = fmt.Appendf(text, "- bases/%s\n", crd.Name())
	}
	return writeFile(filepath.Join(dir, "kustomization.yaml"), string(text))
}

// writeVariant expresses added objects and changed replicas. The charts' tests catch any other difference.
func writeVariant(operator string, variant charts.Variant, defaults []object) error {
	objects, err := objectsOf(charts.Render(operator, operator, "--set", "crds.install=false,"+variant.Values))
	if err != nil {
		return err
	}
	text := []byte(component + "resources: [resources.yaml]\n")
	for _, o := range objects {
		if i := slices.IndexFunc(defaults, o.is); i >= 0 && defaults[i].Spec.Replicas != o.Spec.Replicas {
			text = fmt.Appendf(text, "replicas:\n- {name: %s, count: %d}\n", o.Metadata.Name, o.Spec.Replicas)
		}
	}
	return errors.Join(
		writeDirectory(filepath.Join(operator, "config", "components", variant.Name), string(text), objects, defaults),
		writeFile(filepath.Join(operator, "config", "overlays", variant.Name, "kustomization.yaml"), kustomization+fmt.Sprintf(overlayBody, variant.Name)),
	)
}

// writeDirectory writes a kustomization, and the objects that do not come from elsewhere.
func writeDirectory(dir, kustomizationText string, objects, elsewhere []object) error {
	resources := []string{header}
	for _, o := range objects {
		if slices.ContainsFunc(elsewhere, o.is) {
			continue
		}
		text, err := yaml.JSONToYAML(o.json)
		if err != nil {
			return err
		}
		resources = append(resources, string(text))
	}
	return errors.Join(writeFile(filepath.Join(dir, "kustomization.yaml"), kustomizationText), writeFile(filepath.Join(dir, "resources.yaml"), strings.Join(resources, "---\n")))
}

func objectsOf(documents []manifest.Document, err error) ([]object, error) {
	objects := make([]object, len(documents))
	for i, document := range documents {
		err = errors.Join(err, yaml.Unmarshal(document.JSON, &objects[i]))
		objects[i].json = document.JSON
	}
	return objects, err
}

func (o object) is(other object) bool { return o.Kind == other.Kind && o.Metadata == other.Metadata }

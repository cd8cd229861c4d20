package main

import (
	"fmt"
	"maps"
	"reflect"
	"slices"
	"strings"

	apiextensionsv1 "k8s.io/apiextensions-apiserver/pkg/apis/apiextensions/v1"

	"flotilla.dev/test/manual"
)

const preamble = `<!-- Generated from the CRDs by 'make generate'. Do not edit. -->

# %[1]s: API reference

The API server refuses what breaks a limit or a rule below. The [guide](../%[1]s.md) shows the kinds in use.

`

// section is the table of an object's fields.
type section struct {
	title  string
	schema manual.Schema
}

type page struct {
	strings.Builder
	// sections holds every table so far, so that a shape that recurs has only one.
	sections []section
}

func render(operator string, crds []apiextensionsv1.CustomResourceDefinition) string {
	var p page
	fmt.Fprintf(&p, preamble, operator)
	for _, crd := range crds {
		fmt.Fprintf(&p, "- %s\n", link(crd.Spec.Names.Kind, crd.Spec.Names.Kind))
	}
	for _, crd := range crds {
		for _, version := range crd.Spec.Versions {
			p.kind(crd.Spec, version)
		}
	}
	return p.String()
}

func (p *page) kind(crd apiextensionsv1.CustomResourceDefinitionSpec, version apiextensionsv1.CustomResourceDefinitionVersion) {
	root := section{crd.Names.Kind, manual.Fields(version)}
	fmt.Fprintf(p, "\n## %s\n\n%s\n\n", root.title, prose(root.schema.Description))
	fmt.Fprintf(p, "`apiVersion: %s/%s`, scope %s, `kubectl get %s`.\n", crd.Group, version.Name, crd.Scope,
		strings.Join(append([]string{crd.Names.Plural}, crd.Names.ShortNames...), "` or `"))
	for _, rule := range rules(root.schema) {
		fmt.Fprintf(p, "\n%s\n", rule)
	}
	p.table(root)
}

// table writes an object's fields, and then the tables of those that are new objects.
func (p *page) table(s section) {
	known := len(p.sections)
	p.WriteString("\n| Field | Type | Default | Limits and rules | Description |\n|---|---|---|---|---|\n")
	for _, name := range slices.Sorted(maps.Keys(s.schema.Properties)) {
		field, fallback := s.schema.Properties[name], ""
		if field.Default != nil {
			fallback = code(string(field.Default.Raw))
		} else if slices.Contains(s.schema.Required, name) {
			fallback = "required"
		}
		fmt.Fprintf(p, "| %s | %s | %s | %s | %s |\n",
			code(name), p.typeOf(s.title+"."+name, field), fallback, strings.Join(limits(field), "<br>"), prose(field.Description))
	}
	for _, child := range slices.Clone(p.sections[known:]) {
		fmt.Fprintf(p, "\n### %s\n", child.title)
		p.table(child)
	}
}

func (p *page) typeOf(path string, field manual.Schema) string {
	switch element := manual.Element(field); {
	case field.Type == "array":
		return "list of " + p.typeOf(path, *element)
	case element != nil:
		return "map of " + p.typeOf(path, *element)
	case field.ExternalDocs != nil:
		return "[" + field.ExternalDocs.Description + "](" + field.ExternalDocs.URL + ")"
	case len(field.Properties) > 0:
		return link("object", p.titleOf(section{path, field}))
	case field.XIntOrString:
		return "quantity"
	case field.Format == "date-time":
		return "time"
	default:
		return field.Type
	}
}

// titleOf returns the title of the first section with the same fields, which may be s itself.
func (p *page) titleOf(s section) string {
	for _, earlier := range p.sections {
		if reflect.DeepEqual(earlier.schema.Properties, s.schema.Properties) && slices.Equal(earlier.schema.Required, s.schema.Required) {
			return earlier.title
		}
	}
	p.sections = append(p.sections, s)
	return s.title
}

func link(text, heading string) string { return "[" + text + "](#" + manual.Anchor(heading) + ")" }

func code(text string) string { return "`" + strings.ReplaceAll(text, "|", `\|`) + "`" }

var markup = strings.NewReplacer("<", `\<`, "*", `\*`, "|", `\|`, "[", `\[`)

// prose puts plain text on one line of Markdown.
func prose(text string) string { return markup.Replace(strings.Join(strings.Fields(text), " ")) }

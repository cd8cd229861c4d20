package main

import (
	"fmt"
	"maps"
	"reflect"
	"slices"
	"strings"

	apiextensionsv1 "k8s.io/apiextensions-apiserver/pkg/apis/apiextensions/v1"
	"k8s.io/apimachinery/pkg/api/resource"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/util/intstr"

	"flotilla.dev/test/manual"
)

const (
	maxString     = 4096      // Linux's longest path.
	maxScript     = 128 << 10 // Linux starts no program with a longer argument or variable.
	maxQuantity   = 64
	maxItems      = 256
	maxShortItems = 64
	maxEntries    = 64
	maxKey        = 317 // A label's.
)

var (
	scripts = []string{"command", "args", "value", "annotations", "userAnnotations", "volumeAttributes", "options"}
	// The cost of a map's rule is multiplied by the limits of the lists around it.
	shortLists = []string{"containers", "initContainers", "ephemeralContainers", "sources"}

	statement = fmt.Sprintf("A string has at most %d characters, or %d in %s; a quantity or a port has %d. "+
		"A list has at most %d items, or %d for %s. A map has at most %d entries, with keys of at most %d characters.",
		maxString, maxScript, strings.Join(scripts, ", "), maxQuantity,
		maxItems, maxShortItems, strings.Join(shortLists, ", "), maxEntries, maxKey)
)

// schemaOf returns the shape and the limits of a field of one of Kubernetes' types.
// It has no patterns, enumerations or defaults, because any string may hold a
// variable, and no descriptions, which would not fit into kubectl's annotation.
func schemaOf(kind reflect.Type, field string) manual.Schema {
	switch kind {
	case reflect.TypeFor[resource.Quantity](), reflect.TypeFor[intstr.IntOrString]():
		return manual.Schema{XIntOrString: true, MaxLength: new(int64(maxQuantity))}
	case reflect.TypeFor[metav1.Time]():
		return manual.Schema{Type: "string", Format: "date-time"}
	}
	switch kind.Kind() {
	case reflect.Pointer:
		return schemaOf(kind.Elem(), field)
	case reflect.Bool:
		return manual.Schema{Type: "boolean"}
	case reflect.Int32, reflect.Int64:
		return manual.Schema{Type: "integer", Format: kind.Kind().String()}
	case reflect.String:
		return manual.Schema{Type: "string", MaxLength: limit(field, maxString, scripts, maxScript)}
	case reflect.Slice:
		return manual.Schema{
			Type: "array", MaxItems: limit(field, maxItems, shortLists, maxShortItems),
			Items: &apiextensionsv1.JSONSchemaPropsOrArray{Schema: new(schemaOf(kind.Elem(), field))},
		}
	case reflect.Map:
		return manual.Schema{
			Type: "object", MaxProperties: new(int64(maxEntries)),
			AdditionalProperties: &apiextensionsv1.JSONSchemaPropsOrBool{Allows: true, Schema: new(schemaOf(kind.Elem(), field))},
			XValidations: apiextensionsv1.ValidationRules{{
				Rule:    fmt.Sprintf("self.all(key, size(key) <= %d)", maxKey),
				Message: fmt.Sprintf("each key has at most %d characters", maxKey),
			}},
		}
	case reflect.Struct:
		return manual.Schema{Type: "object", Properties: fieldsOf(kind)}
	default:
		panic(fmt.Sprintf("%s has the type %s, for which schemaOf needs a case", field, kind))
	}
}

func fieldsOf(kind reflect.Type) map[string]manual.Schema {
	fields := map[string]manual.Schema{}
	for field := range kind.Fields() {
		switch name, _, _ := strings.Cut(field.Tag.Get("json"), ","); name {
		case "":
			maps.Copy(fields, fieldsOf(field.Type))
		case "managedFields": // Free-form, and refused by Kubernetes in a pod's claim template.
		default:
			fields[name] = schemaOf(field.Type, name)
		}
	}
	return fields
}

func limit(field string, usual int64, exceptions []string, theirs int64) *int64 {
	if slices.Contains(exceptions, field) {
		return &theirs
	}
	return &usual
}

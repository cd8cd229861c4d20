package provisioner

import (
	"encoding/json"
	"errors"
	"fmt"
	"regexp"
	"strings"

	"k8s.io/apimachinery/pkg/runtime"

	"flotilla.dev/pkg/manifest"
	"flotilla.dev/storage-operator/api/v1alpha1"
)

// reference matches $$, $NAME and ${NAME}. It also matches a brace that is
// never closed, so that it can be reported.
var reference = regexp.MustCompile(`\$(\$|[A-Za-z_]\w*|\{\w*\}?)`)

// stringOrFraction matches whole JSON strings, so that it finds no fraction inside one.
var stringOrFraction = regexp.MustCompile(`"(\\.|[^"\\])*"|-?\d+\.\d+(e[-+]?\d+)?`)

// quoteFractions makes a stored template with a quantity such as cpu: 0.5 fit
// for a new NodeVolume, whose schema takes only whole numbers and strings.
func quoteFractions(template *runtime.RawExtension) *runtime.RawExtension {
	if template == nil {
		return nil
	}
	return &runtime.RawExtension{Raw: stringOrFraction.ReplaceAllFunc(template.Raw, func(match []byte) []byte {
		if match[0] == '"' {
			return match
		}
		return fmt.Appendf(nil, "%q", match)
	})}
}

// variables are the values that templates can refer to.
type variables map[string]string

func variablesOf(volume *v1alpha1.NodeVolume) variables {
	return variables{
		"STORAGE_NODE_NAME":     volume.Spec.NodeName,
		"STORAGE_NODE_PATH":     volume.Spec.Path,
		"STORAGE_PV_NAME":       volume.Name,
		"STORAGE_PVC_NAME":      volume.Spec.ClaimRef.Name,
		"STORAGE_PVC_NAMESPACE": volume.Spec.ClaimRef.Namespace,
	}
}

// decode fills into from the JSON form of a template, with its strings
// expanded. In JSON a dollar sign can stand only inside a string, so a value
// that is escaped as one cannot change the structure.
func (v variables) decode(field string, template, into any) error {
	text, err := json.Marshal(template)
	if err != nil {
		return fmt.Errorf("%s: %w", field, err)
	}
	var unknown error
	text = reference.ReplaceAllFunc(text, func(match []byte) []byte {
		name := string(match[1:])
		if name == "$" {
			return []byte(name)
		}
		if strings.HasSuffix(name, "}") {
			name = strings.Trim(name, "{}")
		}
		value, known := v[name]
		if !known && unknown == nil {
			unknown = fmt.Errorf("%s: unknown variable %s; write $$ for a dollar sign that a shell should see", field, match)
		}
		quoted, _ := json.Marshal(value) // Strings always marshal.
		return quoted[1 : len(quoted)-1]
	})
	return errors.Join(unknown, manifest.Document{Source: field, JSON: text}.Decode(into))
}

// Command chartgen writes the links, the shared values and the schema of each chart,
// and then the kustomizations that install the same. Run it with 'make generate'.
package main

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strings"

	"sigs.k8s.io/yaml"

	"flotilla.dev/test/charts"
)

const sharedValuesMark = "# The rest is the same in every chart. It is generated from charts/library/shared-values.yaml.\n"

func main() {
	for _, operator := range charts.Operators {
		for _, write := range []func(string) error{writeLinks, writeValues, writeSchema, writeKustomizations} {
			if err := write(operator); err != nil {
				fmt.Fprintf(os.Stderr, "chartgen: %s: %v\n", operator, err)
				os.Exit(1)
			}
		}
	}
}

// writeLinks leads a chart to the library, and to its operator's CRDs and roles.
func writeLinks(operator string) (err error) {
	config := filepath.Join("..", "..", "..", operator, "config")
	for name, target := range map[string]string{
		"charts/library":  filepath.Join("..", "..", "library"),
		"files/crds":      filepath.Join(config, "crd", "bases"),
		"files/role.yaml": filepath.Join(config, "rbac", "role.yaml"),
	} {
		link := filepath.Join("charts", operator, name)
		if old, _ := os.Readlink(link); old != target {
			err = errors.Join(err, os.RemoveAll(link), os.MkdirAll(filepath.Dir(link), 0o755), os.Symlink(target, link))
		}
	}
	return err
}

// readParts returns the library's part of a file, and the chart's own.
func readParts(operator, file string) (shared, own string, err error) {
	sharedText, sharedErr := os.ReadFile(filepath.Join("charts", "library", "shared-"+file))
	ownText, ownErr := os.ReadFile(filepath.Join("charts", operator, file))
	return string(sharedText), string(ownText), errors.Join(sharedErr, ownErr)
}

func writeValues(operator string) error {
	shared, own, err := readParts(operator, "values.yaml")
	if err != nil {
		return err
	}
	own, _, _ = strings.Cut(own, sharedValuesMark)
	head := strings.TrimLeft(strings.TrimSpace(own)+"\n\n"+sharedValuesMark, "\n")
	return writeFile(filepath.Join("charts", operator, "values.yaml"), head+"\n"+strings.ReplaceAll(shared, "OPERATOR", operator))
}

func writeSchema(operator string) error {
	shared, own, err := readParts(operator, "schema.yaml")
	if err != nil {
		return err
	}
	var schema map[string]json.RawMessage
	if err := yaml.Unmarshal([]byte(shared+own), &schema); err != nil {
		return err
	}
	delete(schema, "shared")
	text, err := json.MarshalIndent(schema, "", "  ")
	if err != nil {
		return err
	}
	return writeFile(filepath.Join("charts", operator, "values.schema.json"), string(text)+"\n")
}

// writeFile leaves a file alone that is already right.
func writeFile(path, text string) error {
	if old, err := os.ReadFile(path); err == nil && bytes.Equal(old, []byte(text)) {
		return nil
	}
	if err := os.MkdirAll(filepath.Dir(path), 0o755); err != nil {
		return err
	}
	return os.WriteFile(path, []byte(text), 0o644)
}

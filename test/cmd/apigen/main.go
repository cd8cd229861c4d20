// Command apigen writes docs/api, a page per operator, from the generated CRDs.
// Run it with 'make generate'.
package main

import (
	"fmt"
	"os"
	"path/filepath"

	"flotilla.dev/test/charts"
	"flotilla.dev/test/manual"
)

func main() {
	for _, operator := range charts.Operators {
		if err := write(operator); err != nil {
			fmt.Fprintf(os.Stderr, "apigen: %s: %v\n", operator, err)
			os.Exit(1)
		}
	}
}

func write(operator string) error {
	crds, err := manual.CRDs(".", operator)
	if err != nil {
		return err
	}
	return os.WriteFile(filepath.Join("docs", "api", operator+".md"), []byte(render(operator, crds)), 0o644)
}

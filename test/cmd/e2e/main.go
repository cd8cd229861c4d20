// Command e2e installs the operators on a throw-away node. Run it with 'make e2e'.
package main

import (
	"context"
	"fmt"
	"os"

	"flotilla.dev/test/e2e"
	"flotilla.dev/test/harness"
	"flotilla.dev/test/node"
)

func main() {
	if len(os.Args) != 4 || e2e.Suites[os.Args[1]] == nil {
		fmt.Fprintln(os.Stderr, "usage: e2e helm|kustomize IMAGE_REPOSITORY VERSION")
		os.Exit(2)
	}
	node.Isolate()
	release := e2e.Release{Repository: os.Args[2], Version: os.Args[3]}
	if !harness.Run(context.Background(), func(t harness.T) { e2e.Suites[os.Args[1]](t, release) }) {
		os.Exit(1)
	}
}

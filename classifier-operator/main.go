// Command classifier-operator labels clusters by their version and contents.
package main

import (
	"flotilla.dev/classifier-operator/internal/cmd"
	"flotilla.dev/pkg/cli"
)

func main() {
	cli.Main("classifier-operator", "Label a fleet's clusters by their Kubernetes version and contents",
		cmd.Manager(), cmd.Agent(), cmd.Explain(), cmd.ScriptWorker())
}

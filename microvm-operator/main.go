// Command microvm-operator is a Cluster API provider for flintlock microVMs.
package main

import (
	"flotilla.dev/microvm-operator/internal/cmd"
	"flotilla.dev/pkg/cli"
)

func main() {
	cli.Main("microvm-operator", "Cluster API provider for flintlock microVMs", cmd.Manager())
}

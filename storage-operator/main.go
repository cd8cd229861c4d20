// Command storage-operator provisions node-local volumes and build caches.
package main

import (
	"flotilla.dev/pkg/cli"
	"flotilla.dev/storage-operator/internal/cmd"
)

func main() {
	cli.Main("storage-operator", "Node-local volumes and copy-on-write build caches", cmd.Manager(), cmd.Agent(), cmd.Layerfs())
}

// Command infra-operator keeps cloud machines as specified, and meters their use.
package main

import (
	"flotilla.dev/infra-operator/internal/cmd"
	"flotilla.dev/pkg/cli"
)

func main() {
	cli.Main("infra-operator", "Cloud machines on AWS and Aliyun, with metering", cmd.Manager(), cmd.Plan())
}

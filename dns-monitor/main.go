// Command dns-monitor passes TLS connections through HAProxy to clusters that
// it finds from their installer pods and DNS.
package main

import (
	"flotilla.dev/dns-monitor/internal/cmd"
	"flotilla.dev/pkg/cli"
)

func main() {
	cli.Main("dns-monitor", "Route TLS connections to private clusters by server name", cmd.Manager(), cmd.Agent(), cmd.Convert())
}

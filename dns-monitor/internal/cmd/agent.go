package cmd

import (
	"errors"
	"fmt"
	"net"
	"net/netip"

	"github.com/spf13/cobra"
	ctrl "sigs.k8s.io/controller-runtime"

	"flotilla.dev/dns-monitor/internal/agent"
	"flotilla.dev/dns-monitor/internal/haproxy"
	"flotilla.dev/pkg/operator"
)

// Agent returns the agent command.
func Agent() *cobra.Command {
	var (
		a   agent.Agent
		dir string
	)
	cmd := operator.AgentCommand(operator.Config{
		Summary:     "Keep one HAProxy equal to an SNIProxy and its routes",
		Concurrency: 1,
		Thrifty:     true,
		Schemes:     schemes,
		Requires:    kinds,
		Setup:       a.SetupWithManager,
		Configure: func(options *ctrl.Options) (err error) {
			if err := checkProxyName("--proxy", a.ProxyName); err != nil {
				return err
			}
			if !a.BindAddress.IsValid() || a.BindAddress.Zone() != "" {
				return errors.New("--bind-address must be an IP address without a zone")
			}
			if a.Dir, err = haproxy.OpenDir(dir); err != nil {
				return fmt.Errorf("--dir: %w", err)
			}
			a.OwnPorts = ports(options.Metrics.BindAddress, options.HealthProbeBindAddress, options.PprofBindAddress)
			a.CacheOnlyOwn(&options.Cache)
			return nil
		},
	})
	cmd.Long = cmd.Short + `.

Start HAProxy 2.6 or later in --dir, as the same user, once /healthz passes:

  haproxy -W -db -S unix@master.sock,mode,600 -f haproxy.cfg`
	flags := cmd.Flags()
	flags.StringVar(&a.ProxyName, "proxy", "", "Name of the SNIProxy to serve (required)")
	flags.StringVar(&dir, "dir", "", "Directory that is shared with HAProxy (required)")
	flags.TextVar(&a.BindAddress, "bind-address", netip.IPv4Unspecified(), "`IP` address that HAProxy listens on; :: is all of IPv4 and IPv6")
	cobra.CheckErr(errors.Join(cmd.MarkFlagRequired("proxy"), cmd.MarkFlagRequired("dir"), cmd.MarkFlagDirname("dir")))
	cobra.CheckErr(flags.MarkHidden("concurrency")) // One HAProxy takes one writer.
	return cmd
}

// ports returns the ports of those bind addresses that are not turned off.
func ports(addresses ...string) []int32 {
	var found []int32
	for _, address := range addresses {
		if _, service, err := net.SplitHostPort(address); err == nil {
			port, _ := net.LookupPort("tcp", service) // The flag has checked it.
			found = append(found, int32(port))
		}
	}
	return found
}

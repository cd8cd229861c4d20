package operator

import (
	"fmt"
	"net"

	"github.com/spf13/pflag"

	"flotilla.dev/pkg/cli"
	"flotilla.dev/pkg/logging"
)

type flags struct {
	kubeconfig     cli.Kubeconfig
	logging        logging.Options
	metricsAddress bindAddress
	probeAddress   bindAddress
	profileAddress bindAddress
	concurrency    int
	leaderElect    bool
	leaseNamespace string
}

func (f *flags) addFlags(set *pflag.FlagSet, concurrency int) {
	f.kubeconfig.AddFlags(set)
	f.logging.AddFlags(set)
	f.metricsAddress, f.probeAddress, f.profileAddress = ":8443", ":8081", "0"
	set.Var(&f.metricsAddress, "metrics-bind-address",
		"Where to serve /metrics, over TLS with Kubernetes authentication; 0 is off")
	set.Var(&f.probeAddress, "health-probe-bind-address", "Where to serve /healthz and /readyz; 0 is off")
	set.Var(&f.profileAddress, "pprof-bind-address", "Where to serve Go's profiles, without authentication; 0 is off")
	set.IntVar(&f.concurrency, "concurrency", concurrency, "Workers per controller")
}

func (f *flags) addElectionFlags(set *pflag.FlagSet) {
	set.BoolVar(&f.leaderElect, "leader-elect", true, "Work only while holding a lease, so that other replicas can stand by")
	set.StringVar(&f.leaseNamespace, "leader-election-namespace", "",
		"Namespace of the lease (default: that of the pod or the kubeconfig)")
}

// bindAddress is a flag that holds [host]:port, or 0 for none.
type bindAddress string

func (a *bindAddress) String() string { return string(*a) }
func (a *bindAddress) Type() string   { return "address" }

func (a *bindAddress) Set(value string) error {
	if value != "0" {
		_, port, err := net.SplitHostPort(value)
		if err == nil {
			_, err = net.LookupPort("tcp", port)
		}
		if err != nil {
			return fmt.Errorf("want [host]:port or 0: %w", err)
		}
	}
	*a = bindAddress(value)
	return nil
}

// Package placement chooses the hosts of new machines.
package placement

import (
	"cmp"
	"errors"
	"fmt"
	"strings"

	infrav1 "flotilla.dev/microvm-operator/api/v1alpha1"
	"flotilla.dev/microvm-operator/internal/flintlock"
)

// Need is what a machine asks of a host.
type Need struct {
	Size         flintlock.Size
	ControlPlane bool
	// FailureDomain, if set, is the only endpoint that will do.
	FailureDomain string
}

// Admits reports whether a host is within the failure domain.
func (n Need) Admits(host infrav1.Host) bool {
	return n.FailureDomain == "" || flintlock.Canonical(n.FailureDomain) == flintlock.Canonical(host.Endpoint)
}

// Candidate is a host in the pool.
type Candidate struct {
	infrav1.Host
	Answering bool
	// Used counts the VMs on the host and those on their way to it.
	Used flintlock.Size
	// Siblings counts the machines on it that share the new one's control plane or MachineDeployment.
	Siblings int
}

// obstacle returns why the host cannot take the machine, or "".
func (c Candidate) obstacle(need Need) string {
	total := c.Used.Plus(need.Size)
	switch {
	case need.ControlPlane && !c.AllowsControlPlane():
		return "does not allow control planes"
	case !c.Answering:
		return "does not answer"
	case c.Capacity.VCPU != nil && total.VCPU > *c.Capacity.VCPU:
		return "has too few vCPUs left"
	case c.Capacity.MemoryMB != nil && total.MemoryMB > *c.Capacity.MemoryMB:
		return "has too little memory left"
	default:
		return ""
	}
}

// Choose returns the endpoint of the eligible host with the fewest siblings and
// then the fewest VMs. The error says what stands in the way of each host.
func Choose(need Need, candidates []Candidate) (string, error) {
	var best *Candidate
	var obstacles []string
	for i := range candidates {
		c := &candidates[i]
		if !need.Admits(c.Host) {
			continue
		}
		if obstacle := c.obstacle(need); obstacle != "" {
			obstacles = append(obstacles, c.String()+" "+obstacle)
		} else if best == nil || cmp.Or(cmp.Compare(c.Siblings, best.Siblings), cmp.Compare(c.Used.VMs, best.Used.VMs)) < 0 {
			best = c
		}
	}
	switch {
	case best != nil:
		return best.Endpoint, nil
	case len(obstacles) == 0:
		return "", fmt.Errorf("the Machine's failure domain %s is not in the pool", need.FailureDomain)
	default:
		return "", errors.New(strings.Join(obstacles, "; "))
	}
}

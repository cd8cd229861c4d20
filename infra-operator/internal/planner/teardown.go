package planner

import (
	infrav1 "flotilla.dev/infra-operator/api/v1alpha1"
	"flotilla.dev/infra-operator/internal/cloud"
)

// tearDown removes all that bears the Infra's tags. Creations that have not
// been listed yet hold it up through their journal entries.
func (p *planning) tearDown() {
	for _, instance := range p.Inventory.Instances {
		if !instance.Ended() {
			p.want(termination(instance))
		} else if instance.State != cloud.Terminated {
			p.wait("Waiting for %s to terminate", instance.ID)
		}
	}
	for _, volume := range p.Inventory.Volumes {
		p.discard(volume)
	}
	// ECS keeps a key pair that an instance uses.
	if p.Waiting == "" && p.Infra.Spec.SSH.PkName == "" && p.Journal.KeyPair != infrav1.KeyPairDeleted {
		p.want(cloud.Action{Verb: cloud.DeleteKey, KeyName: KeyName(p.Infra)})
	}
}

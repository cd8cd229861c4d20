package soak

import (
	"regexp"

	"github.com/stretchr/testify/require"
	coordinationv1 "k8s.io/api/coordination/v1"
	"k8s.io/utils/ptr"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"flotilla.dev/test/harness"
)

var crash = regexp.MustCompile(`(?m)(^panic: |^fatal error: |Observed a panic)(?s:.{0,1000})`)

// forbidCrashes fails the run if a process ever panics, which a restart would hide.
func (r *Rig) forbidCrashes(operator *harness.Operator) {
	r.Cleanup(func() { require.Empty(r, crash.FindString(operator.Log(r)), "%s panicked", operator) })
}

// revive starts a process that has ended until it is ready, as a kubelet would.
// It may end again, since nothing can start while its API calls fail.
func (r *Rig) revive(operator *harness.Operator) {
	if !operator.Exited() {
		return
	}
	harness.Eventually(r, func(c require.TestingT) {
		if operator.Exited() {
			operator.Start(r)
		}
		harness.RequireOK(c, operator.ProbeURL+"/readyz")
	})
}

// AddAgents keeps agents running, and adds the fault that kills one.
func (r *Rig) AddAgents(agents ...*harness.Operator) {
	for _, agent := range agents {
		r.forbidCrashes(agent)
		r.keepers = append(r.keepers, func() { r.revive(agent) })
	}
	r.Add(Fault{Name: "agent: killed", Weight: 20, Inject: func() func() {
		Pick(r, agents).Kill()
		return nil
	}})
}

// managers are two replicas with leader election. Neither is started until the
// other holds the lease, which is how the leader is known.
type managers struct {
	rig             *Rig
	cluster         *harness.Cluster
	leader, standby *harness.Operator
	// holder is the leader's name in the lease.
	holder string
	// patient leaves the next dead leader's lease to expire.
	patient bool
}

// StartManagers runs a leader and a standby, and adds the faults that change the leader.
func (r *Rig) StartManagers(cluster *harness.Cluster, binary string, env []string, args ...string) {
	command := harness.OperatorCommand{Binary: binary, Subcommand: "manager", Env: env, Args: append(args, "--leader-elect")}
	m := &managers{rig: r, cluster: cluster, leader: cluster.StartOperator(r, command)}
	harness.Eventually(r, m.requireNewHolder)
	m.standby = cluster.StartOperator(r, command)
	r.forbidCrashes(m.leader)
	r.forbidCrashes(m.standby)
	r.keepers = append(r.keepers, m.keep)

	ending := func(name string, weight int, end func(*harness.Operator), patient bool) Fault {
		return Fault{Name: "leader: " + name, Weight: weight, Inject: func() func() {
			end(m.leader)
			m.patient = patient
			return nil
		}}
	}
	r.Add(
		ending("stopped", 7, (*harness.Operator).Stop, false),
		ending("killed, lease freed", 16, (*harness.Operator).Kill, false),
		ending("killed, lease left to expire", 0, (*harness.Operator).Kill, true),
	)
}

// keep replaces a leader that has ended, as one also does that cannot renew its lease.
func (m *managers) keep() {
	if m.leader.Exited() {
		harness.Eventually(m.rig, m.handOver)
		m.leader, m.standby, m.patient = m.standby, m.leader, false
	}
	m.rig.revive(m.standby)
}

func (m *managers) handOver(c require.TestingT) {
	lease := m.lease(c)
	if m.standby.Exited() {
		m.holder = holderOf(lease) // Both are dead, and either may have led last.
		m.standby.Start(m.rig)
	}
	if holder := holderOf(lease); holder != "" && holder == m.holder && !m.patient {
		lease.Spec.HolderIdentity = nil
		require.NoError(c, m.cluster.Client.Update(m.rig.Context(), lease))
	}
	m.requireNewHolder(c)
}

func (m *managers) requireNewHolder(c require.TestingT) {
	holder := holderOf(m.lease(c))
	require.NotContains(c, []string{"", m.holder}, holder, "no manager has taken the lease")
	m.holder = holder
}

func (m *managers) lease(c require.TestingT) *coordinationv1.Lease {
	var leases coordinationv1.LeaseList
	require.NoError(c, m.cluster.Client.List(m.rig.Context(), &leases, client.InNamespace(harness.SystemNamespace)))
	require.Len(c, leases.Items, 1)
	return &leases.Items[0]
}

func holderOf(lease *coordinationv1.Lease) string { return ptr.Deref(lease.Spec.HolderIdentity, "") }
